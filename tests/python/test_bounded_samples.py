"""Bounds, lengths and lost core, from arrays."""

import pickle

import numpy as np
import pytest
from conftest import ground
from numpy.testing import assert_allclose, assert_array_equal

import libkrige as lk

FIXED = "exponential(sill=1, length=200) + nugget(sill=0.1)"
POINTS, VALUES = ground(60)
GRADES = np.exp((VALUES - VALUES.mean()) / VALUES.std())
IS_LOW = GRADES < 0.6
NAN = np.nan


def test_a_blank_and_a_stand_in_are_the_same_bound():
    blank = lk.fit(POINTS, np.where(IS_LOW, NAN, GRADES), FIXED, upper=0.6)
    mean = blank.predict(POINTS).mean
    assert mean[IS_LOW].mean() < 0.6
    limits = np.where(IS_LOW, 0.6, np.inf)
    filled = np.where(IS_LOW, 0.01, GRADES)
    for model in (
        lk.fit(POINTS, filled, FIXED, upper=limits),
        blank.condition(POINTS, filled, upper=limits),
        pickle.loads(pickle.dumps(blank)),
    ):
        assert_allclose(model.predict(POINTS).mean, mean, atol=1e-6)


def test_bounds_that_cannot_be_are_refused():
    values = np.r_[1, NAN, GRADES[2:]]
    with pytest.raises(lk.Error, match="Row 1 has a lower bound of 3, above its upper bound of 2"):
        lk.fit(POINTS, values, FIXED, lower=np.r_[NAN, 3, np.full(58, NAN)], upper=2)
    with pytest.raises(lk.Error, match="Row 1 has nan"):
        lk.fit(POINTS, values, FIXED, upper=NAN)
    with pytest.raises(lk.Error, match="no detected value"):
        lk.fit(POINTS, np.full(60, NAN), FIXED, upper=GRADES)
    with pytest.raises(ValueError, match="lengths must be above zero"):
        lk.fit(POINTS, GRADES, FIXED, lengths=np.arange(60))


def test_composites_keep_bounds_and_pass_over_lost_core():
    made = lk.composite(
        (["A"], [0], [0], [0]),
        None,
        (["A"] * 5, [0, 4, 6, 8, 12], [4, 6, 8, 12, 13]),
        {"Mo": [1, NAN, 3, NAN, 5]},
        4,
        upper={"Mo": [NAN, 1, NAN, 2, NAN]},
        geology=(["A"] * 4, [0, 1, 2, 12], [1, 2, 12, 13], ["ore", "core loss", "ore", "dyke"]),
    )
    assert made.domains.tolist() == ["ore", "ore", "ore", "dyke"]
    assert_array_equal(made.grades["Mo"], [1, 1.75, 1, 5])
    assert_array_equal(made.lower["Mo"], [NAN, 1.5, -np.inf, NAN])
    assert_array_equal(made.upper["Mo"], [NAN, 2, 2, NAN])
    kernel = "exponential(sill=1, length=5) + nugget(sill=0.5)"
    same = lk.fit(
        made.points,
        [1, NAN, NAN, 5],
        kernel,
        lower=made.lower["Mo"],
        upper=made.upper["Mo"],
        lengths=[8, 8, 8, 2],
    )
    assert_allclose(
        made.fit("Mo", kernel, domains=None).predict(made.points).mean, same.predict(made.points).mean
    )


def test_a_void_gets_no_model_unless_asked():
    labels = np.where(POINTS[:, 0] < np.median(POINTS[:, 0]), "Void", "ore")
    with pytest.warns(UserWarning, match="no domains: Void"):
        assert lk.fit(POINTS, GRADES, FIXED, domains=labels).domains == ("ore",)
    assert set(lk.fit(POINTS, GRADES, FIXED, domains=labels, no_core="none").domains) == {"Void", "ore"}


def test_levels_shared_errors_and_curved_drifts_reach_arrays():
    chance = np.random.default_rng(1)
    points, drift = chance.uniform(0, 1000, (240, 2)), chance.uniform(-2, 2, 240)
    survey, batch = np.array(["a", "b"] * 120), np.arange(240) // 20
    truth = np.sin(points[:, 0] / 150) + drift**2
    values = truth + 3 * (survey == "b") + chance.normal(0, 0.3, 12)[batch] + chance.normal(0, 0.05, 240)
    model = lk.fit(points, values, drifts=drift, batches=survey, reference="a", shared_by=batch)
    assert "shared(" in str(model.kernel)
    assert model.summary["levels"][1]["value"] == pytest.approx(3, abs=0.1)
    errors = model.predict(points + 1, drifts=drift).mean - truth
    assert abs(errors.mean()) < 0.25
    assert errors.std() < 0.1
