"""Arrays in and out, against dense algebra and against the command."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from conftest import ROOT, ground
from numpy.testing import assert_allclose, assert_array_equal

import libkrige as lk

FIXED = lk.exponential(sill=1, length=200) + lk.nugget(sill=0.1)


def exponential(a, b):
    return np.exp(-np.linalg.norm(a[:, None] - b, axis=2) / 200)


def read(name):
    return np.genfromtxt(name, delimiter=",", names=True)


def test_kernels_add_multiply_and_print():
    kernel = (lk.sqexp(length="?500") + lk.linear()) * lk.matern(
        nu=2.5, range=np.array([3.0, 2])
    ) + lk.nugget()
    assert kernel == lk.Kernel("(sqexp(length=?500) + linear()) * matern(nu=2.5, range=[3,2]) + nugget()")
    assert lk.Kernel(str(kernel)) == kernel == pickle.loads(pickle.dumps(kernel))
    assert "anisotropic" in str(lk.matern(anisotropic=True))
    points = ground(30)[0]
    assert_allclose(FIXED(points), exponential(points, points) + 0.1 * np.eye(30))
    product = lk.exponential(sill=3, length=200) * lk.exponential(length=200)
    assert_allclose(product(points, points[:7]), 3 * exponential(points, points[:7]) ** 2)


def test_every_shape_has_a_function():
    with pytest.raises(lk.UsageError, match="name here") as refusal:
        lk.Kernel("unknown()")
    for name in str(refusal.value).split("here: ")[1].split(".")[0].split(", "):
        assert str(getattr(lk, name)()).startswith(name)


def test_predictions_match_a_dense_solve():
    (points, values), targets = ground(60), ground(9, seed=2)[0]
    errors, drift, drift_there = np.linspace(0, 0.5, 60), points[:, 0] ** 2 / 1e6, targets[:, 0] ** 2 / 1e6
    model = lk.fit(points, values, FIXED, errors=errors, drifts=drift)
    terms = np.c_[np.ones(60), drift]
    system = np.block(
        [[exponential(points, points) + np.diag(0.1 + errors**2), terms], [terms.T, np.zeros((2, 2))]]
    )
    right = np.r_[exponential(points, targets), [np.ones(9), drift_there]]
    weights = np.linalg.solve(system, right)
    covariance = exponential(targets, targets) - weights.T @ right
    got = model.predict(targets, drifts=drift_there)
    assert_allclose(got.mean, values @ weights[:60])
    assert_allclose(got.variance, np.diag(covariance) + 0.1)
    assert_allclose(got.model_sd**2, np.diag(covariance))
    assert_allclose(got.upper, got.mean + 1.959964 * got.sd, atol=1e-6)
    assert_allclose(model.predict(targets, drifts=drift_there).chance_above(got.mean[0])[0], 0.5)
    assert_allclose(model.covariance(targets, drifts=drift_there), covariance, atol=1e-10)


def test_blocks_and_slopes_follow_from_points():
    model = lk.fit(*ground(80), "sqexp(sill=1, length=200) + nugget(sill=0.1)")
    centre = np.array([[400.0, 500.0]])
    inside = centre + [[-10, -5], [-10, 5], [10, -5], [10, 5]]
    block = model.predict_blocks(centre, [40, 20], discretise=2)
    assert_allclose(block.mean, model.predict(inside).mean.mean())
    assert_allclose(block.variance, model.covariance(inside).mean())
    ends = model.predict(centre + [[-0.05, 0], [0.05, 0]]).mean
    assert_allclose(model.predict(centre, directions=[[1, 0]]).mean, np.diff(ends) / 0.1, rtol=1e-4)


def test_batches_get_levels_and_holes_are_left_out_whole():
    points, values = ground(120)
    labs = np.array(["north", "south"] * 60)
    plain = lk.fit(points, values, FIXED, batches=labs).predict(points[:5]).mean
    shifted = lk.fit(points, values + 10 * (labs == "south"), FIXED, batches=labs).predict(points[:5]).mean
    assert_allclose(shifted, plain + 5)
    model = lk.fit(points, values, FIXED, holes=np.arange(120) // 10)
    assert_allclose(
        model.validate().mean[:10], model.condition(points[10:], values[10:]).predict(points[:10]).mean
    )


def test_the_command_gives_the_same_numbers(meuse, command):
    points, zinc = meuse
    targets = points[:40] + 31
    np.savetxt("at.csv", targets, delimiter=",", header="x,y", comments="")
    command("import", "p.gpkg", "meuse.csv", "--crs", "none")
    fitted = command("fit", "p.gpkg", "--value", "zinc")
    model = lk.fit(points, zinc)
    assert (str(model.kernel), model.summary["log_likelihood"]) == (
        fitted["kernel"],
        fitted["log_likelihood"],
    )

    command("predict", "p.gpkg", "at.csv", "--out", "got.csv")
    for name in ("mean", "variance", "lower", "upper"):
        assert_allclose(getattr(model.predict(targets), name), read("got.csv")[name], rtol=1e-9)
    for flags, keywords in [([], {}), (["--folds", 5, "--spatial"], {"folds": 5, "spatial": True})]:
        scores = command("validate", "p.gpkg", *flags)
        assert model.validate(**keywords).scores["crps"] == scores["crps"]

    command("simulate", "p.gpkg", "--points", "at.csv", "--count", 3, "--seed", 4, "--out", "drawn.csv")
    drawn = np.loadtxt("drawn.csv", delimiter=",", skiprows=1)[:, -3:]
    assert_allclose(model.simulate(targets, 3, seed=4).T, drawn, rtol=1e-9)

    command(
        "recommend",
        "p.gpkg",
        "--candidates",
        "at.csv",
        "--count",
        3,
        "--criterion",
        "ei",
        "--out",
        "plan.csv",
    )
    plan = model.plan(targets, 3, criterion="ei")
    assert_array_equal(plan.points[:, 0], read("plan.csv")["x"])
    assert_allclose(plan.score, read("plan.csv")["score"], rtol=1e-5)


def test_a_plan_gains_what_the_variance_loses_and_keeps_to_its_budget():
    (points, values), candidates = ground(40), ground(150, seed=2)[0]
    model = lk.fit(points, values, FIXED, mean=0)
    plan = model.plan(candidates, 1)
    covariance = model.covariance(candidates)
    gains = (covariance**2).sum(axis=0) / (np.diag(covariance) + 0.1)
    assert plan.index[0] == gains.argmax()
    assert_allclose(plan.score, gains.max(), rtol=0.01)
    assert plan.index[0] not in model.plan(candidates, 1, pending=plan.points).index
    assert 7 < model.plan(candidates, costs=np.linspace(1, 3, 150), budget=10).cost.sum() <= 10


def test_realisations_have_the_predicted_moments_and_do_not_depend_on_the_count():
    model, targets = lk.fit(*ground(40), FIXED), ground(5, seed=2)[0]
    drawn, expected = model.simulate(targets, 1500), model.predict(targets)
    assert_allclose(drawn.mean(axis=0), expected.mean, atol=0.08)
    assert_allclose(drawn.var(axis=0), expected.variance, rtol=0.15)
    assert_allclose(drawn[:3], model.simulate(targets, 3))
    assert len(np.unique(drawn[:, 0])) == 1500
    with pytest.raises(MemoryError):
        model.simulate(targets, 10**15)


def test_a_repeated_sample_counts_once():
    points, values = ground(50)
    twice = lk.fit(np.r_[points, points], np.r_[values, values], "matern() + nugget()")
    assert twice.kernel == lk.fit(points, values, "matern() + nugget()").kernel
    assert "50 rows left out" in str(twice)
    assert np.isnan(twice.validate().mean).tolist() == [False] * 50 + [True] * 50


def test_layout_and_type_of_arrays_do_not_matter():
    points, values = (np.round(10 * array) for array in ground(50))
    expected = lk.fit(points, values, FIXED).predict(points).mean
    for change in (
        np.asfortranarray,
        np.float32,
        np.int64,
        np.ndarray.tolist,
        lambda a: a.astype(">f8"),
        lambda a: np.repeat(a, 2, axis=0)[::2],
    ):
        assert_array_equal(
            lk.fit(change(points), change(values), FIXED).predict(change(points)).mean, expected
        )


def test_a_model_keeps_its_own_samples_and_can_be_pickled(meuse):
    points, zinc = meuse
    model = lk.fit(points, zinc, "spherical() + nugget()", transform="nscore")
    targets, original = points + 9, zinc.copy()
    zinc[:] = 0
    copy = pickle.loads(pickle.dumps(model))
    assert_array_equal(copy.predict(targets).mean, model.condition(points, original).predict(targets).mean)
    assert str(copy) == str(model)


def test_no_targets_give_empty_arrays():
    model, nowhere = lk.fit(*ground(30), FIXED), np.empty((0, 2))
    assert model.predict(nowhere).upper.shape == model.predict_blocks(nowhere, 5).mean.shape == (0,)
    assert (model.simulate(nowhere, 3).shape, model.covariance(nowhere).shape) == ((3, 0), (0, 0))


def test_the_example_runs():
    shown = subprocess.check_output([sys.executable, "tools/python/examples/meuse.py"], cwd=ROOT, text=True)
    assert shown.count("Drill at") == 5


def test_holes_and_blocks_in_3d_are_those_of_the_command(meuse, command):
    collars = np.repeat(ground(12)[0], 8, axis=0)
    points = np.c_[collars, np.tile(-10.0 * np.arange(8), 12)]
    values = np.sin(points / 150).sum(axis=1) + np.random.default_rng(1).normal(0, 0.2, 96)
    np.savetxt("holes.csv", np.c_[points, values], delimiter=",", header="x,y,z,v", comments="")
    command("import", "p.gpkg", "holes.csv", "--crs", "none")
    fitted = command("fit", "p.gpkg", "--value", "v")
    model = lk.fit(points, values)
    assert model.kernel == lk.Kernel(fitted["kernel"])
    assert_allclose(model.validate().scores["rmse"], command("validate", "p.gpkg")["rmse"])
    command("blocks", "p.gpkg", "--size", "200,200,40", "--out", "blocks.csv")
    blocks = read("blocks.csv")
    found = model.predict_blocks(np.c_[blocks["x"], blocks["y"], blocks["z"]], [200, 200, 40])
    assert_allclose(found.variance, blocks["variance"], rtol=1e-5)


def test_a_default_floor_does_not_clip_other_samples():
    points, values = ground(60)
    model = lk.fit(points, values + 10, transform="none")
    assert model.summary["floor"] == 0
    assert model.condition(points, values - 10).predict(points + 5).mean.max() < -5
