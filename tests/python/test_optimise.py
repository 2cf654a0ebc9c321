"""The optimiser, on functions whose optimum is known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import libkrige as lk

BOX = [(-2, 2), (-2, 2)]


def bowl(point):
    return ((point - [0.7, -0.4]) ** 2).sum()


def test_it_finds_a_minimum_within_its_budget():
    best = lk.optimise(bowl, BOX, 25)
    assert_allclose(best.point, [0.7, -0.4], atol=0.1)
    assert_array_equal(best.values, [bowl(point) for point in best.points])
    assert (len(best.points), best.failures) == (25, {})
    assert bowl(best.point) < bowl(lk.optimise(bowl, BOX, 25, search="grid").point)


def test_gradients_guide_it():
    best = lk.optimise(lambda point: (bowl(point), 2 * (point - [0.7, -0.4])), BOX, 10)
    assert_allclose(best.point, [0.7, -0.4], atol=0.1)
    assert not np.array_equal(best.points, lk.optimise(bowl, BOX, 10).points)


def test_log_and_integer_bounds_when_maximising():
    bounds = [lk.Bound(1e-5, 1, log=True), lk.Bound(1, 9, integer=True)]
    best = lk.optimise(lambda p: -((np.log10(p[0]) + 3) ** 2) - (p[1] - 3) ** 2, bounds, 30, minimise=False)
    assert_allclose([np.log10(best.point[0]), best.point[1]], [-3, 3], atol=0.3)
    assert not (best.points[:, 1] % 1).any()


def test_ask_and_tell_is_the_same_search():
    optimiser = lk.Optimiser(BOX)
    for _ in range(12):
        (point,) = optimiser.ask()
        optimiser.tell(point, bowl(point))
    assert_array_equal(optimiser.best().points, lk.optimise(bowl, BOX, 12).points)
    assert len(np.unique(np.r_[optimiser.ask(3), optimiser.ask(2)], axis=0)) == 5


def test_a_failure_is_kept_but_ctrl_c_stops_the_search():
    with pytest.warns(lk.KrigeWarning, match="ZeroDivisionError"):
        best = lk.optimise(lambda point: bowl(point) if point[0] > -1 else 1 / 0, BOX, 15)
    assert list(best.failures) == np.flatnonzero(best.points[:, 0] <= -1).tolist()
    calls = []

    def interrupted(point):
        calls.append(point)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lk.optimise(interrupted, BOX, 15)
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lk.optimise(3, BOX, 5), "function"),
        (lambda: lk.optimise(lambda point: None, BOX, 5), "what function returns"),
        (lambda: lk.optimise(lambda point: (1, [1]), BOX, 5), "gradient"),
        (lambda: lk.optimise(lambda point: np.nan, BOX, 5), "No evaluation"),
        (lambda: lk.optimise(bowl, BOX, 0), "budget"),
        (lambda: lk.optimise(bowl, BOX, 5, search="luck"), "luck"),
        (lambda: lk.Optimiser([0, 1]), "bounds"),
        (lambda: lk.Optimiser([]), "bounds"),
        (lambda: lk.Optimiser([(0, 1), (1, 0)]), r"bounds\[1\]"),
        (lambda: lk.Optimiser([(0, np.nan)]), "bounds"),
        (lambda: lk.Optimiser(BOX).tell([0], 1), "point"),
        (lambda: lk.Optimiser(BOX).ask(-1), "count"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
