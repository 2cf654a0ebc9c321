"""stats and variogram."""

import numpy as np
import pytest
from fields import distances, fit, ground, holes, lattice, load, scatter, table
from numpy.testing import assert_allclose


def lags(report, name, key):
    (direction,) = (each for each in report["directions"] if each["name"] == name)
    return np.array([lag[key] for lag in direction["lags"]])


def test_counts_and_quantiles(krige):
    places = lattice(range(0, 1000, 100), range(0, 1000, 100))
    values = np.exp(ground(places))
    load(krige, places, Cu=["NS", "<0.02", *values[2:]], rock=["a", "b"] * 50, blank=[""] * 100)
    (column,) = krige("stats", "p.gpkg", "--value", "cu", "--by", "rock")["columns"]
    used = np.r_[0.01, values[2:]]
    assert [column[key] for key in ("count", "missing", "below_detection", "spacing")] == [99, 1, 1, 100]
    assert_allclose(
        [column[key] for key in ("mean", "sd", "p5", "median", "max")],
        [used.mean(), used.std(ddof=1), *np.percentile(used, [5, 50, 100])],
    )
    assert [(group["group"], group["count"]) for group in column["groups"]] == [("a", 49), ("b", 50)]
    assert krige("stats", "p.gpkg")["columns"][0]["value"] == "Cu"
    assert krige("stats", "p.gpkg", "--value", "blank")["columns"][0]["mean"] is None


def test_infill_in_rich_ground_does_not_raise_the_declustered_mean(krige):
    coarse = lattice(range(50, 1000, 100), range(50, 1000, 100))
    places = np.r_[coarse, lattice(range(410, 600, 25), range(410, 600, 25))]
    values = np.where((np.abs(places - 500) < 100).all(axis=1), 26, 1)
    load(krige, places, v=values)
    nearest = distances(lattice(range(2, 1000, 5), range(2, 1000, 5)), places).argmin(axis=1)
    (column,) = krige("stats", "p.gpkg", "--value", "v")["columns"]
    assert column["mean"] > 10
    assert column["declustered_mean"] == pytest.approx(values[nearest].mean(), rel=0.05)


@pytest.mark.parametrize("lean", [0, 0.7])
def test_spacing_is_between_holes_and_never_along_one(krige, lean):
    places = holes(depth=60)[0]
    places[:, 0] += lean * places[:, 2]
    load(krige, places, v=ground(places))
    assert krige("stats", "p.gpkg")["columns"][0]["spacing"] == pytest.approx(50, rel=0.05)


def test_declustering_holes_discounts_infill_and_does_not_favour_their_ends(krige):
    coarse, infill = holes(side=8, depth=40)[0], holes(side=6, depth=40, gap=10)[0] + [152, 152, 0]
    places = np.r_[coarse, infill]
    is_end = np.isin(places[:, 2], [0, -39])
    load(krige, places, rich=1.0 * (np.arange(len(places)) >= len(coarse)), ends=1.0 * is_end)
    rich, ends = krige("stats", "p.gpkg")["columns"]
    assert rich["declustered_mean"] < rich["mean"] / 3
    assert ends["declustered_mean"] < 2 * ends["mean"]


def test_walker_lake_declusters_to_near_its_true_mean(krige, real_data):
    krige("import", "p.gpkg", real_data / "walker/walker_sample.csv", "--crs", "none")
    truth = table(real_data / "walker/walker_exhaustive.csv")["V"].mean()
    assert krige("stats", "p.gpkg", "--value", "V")["columns"][0]["declustered_mean"] == pytest.approx(
        truth, rel=0.05
    )


def test_the_curve_follows_the_models_axes_transform_and_trend(krige):
    places = scatter(300)
    field = ground(places)
    kernel = "exponential(sill=1, length=[300,100], azimuth=30) + nugget(sill=0.1)"
    fit(
        krige,
        places,
        np.exp(field + places[:, 0] / 50),
        "--transform",
        "log",
        "--trend",
        "linear",
        kernel=kernel,
    )
    report = krige("variogram", "p.gpkg", "--value", "v", "--out", "v.csv")
    for name, length in ("major", 300), ("minor", 100):
        assert_allclose(lags(report, name, "model"), 1.1 - np.exp(-lags(report, name, "distance") / length))
    assert lags(report, "all", "gamma").max() < 2
    assert len(table("v.csv")) == sum(len(each["lags"]) for each in report["directions"])
    raw = krige("variogram", "p.gpkg", "--raw", "--out", "raw.csv")
    assert raw["model"] is None
    assert lags(raw, "all", "gamma").min() > 1e6


def test_lags_down_holes(krige):
    places, names = holes()
    load(krige, places, v=places[:, 2], hole=names)
    report = krige("variogram", "p.gpkg", "--value", "v", "--out", "v.csv")
    steps = np.arange(1, 16)
    assert_allclose(
        [lags(report, "downhole", key) for key in ("distance", "gamma", "pairs")],
        [steps, steps**2 / 2, 36 * (30 - steps)],
    )


def test_pairs_are_sampled_on_large_data(krige):
    places = scatter(20_000)
    load(krige, places, v=places[:, 0])
    report = krige(
        "variogram", "p.gpkg", "--value", "v", "--azimuths", 90, "--tolerance", 5, "--out", "v.csv"
    )
    assert report["sampled"]
    assert lags(report, "all", "pairs").sum() < 1.1e7
    assert_allclose(
        lags(report, "azimuth 90", "gamma")[3:],
        lags(report, "azimuth 90", "distance")[3:] ** 2 / 2,
        rtol=0.02,
    )


def test_bad_requests(krige, project):
    assert "Its columns are" in krige.fails("stats", project, "--value", "gold")
    assert "--value" in krige.fails("variogram", project, "--out", "v.csv", status=2)
    assert "--lags" in krige.fails(
        "variogram", project, "--value", "zinc", "--lags", 0, "--out", "v.csv", status=2
    )
