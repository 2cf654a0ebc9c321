"""simulate and backtest."""

import numpy as np
import pytest
from fields import centres, fit, ground, lattice, predict, save, save_raster, scatter, table
from osgeo import gdal

GRID = "--extent", "0,0,1000,1000", "--resolution"
CAMPAIGN = "--size", 50, "--step", 50, "--start-grid", 16, "--holes", 30, "--starts", 4


def draws(krige, *flags):
    krige("simulate", "p.gpkg", "--out", "draws.tif", "--overwrite", *flags)
    return gdal.Open("draws.tif").ReadAsArray()


@pytest.fixture
def _model(krige):
    places = scatter(500)
    fit(krige, places, ground(places))


@pytest.mark.parametrize("transform", ["none", "log", "boxcox", "nscore"])
def test_realisations_have_the_map_s_mean_and_variance(krige, transform):
    places = scatter(60)
    fit(krige, places, np.exp(ground(places) / 2), "--transform", transform, kernel="matern() + nugget()")
    cells = draws(krige, "--count", 600, *GRID, 100).reshape(600, -1)
    mapped = predict(krige, centres("draws.tif"))
    assert np.all(np.abs(cells.mean(axis=0) - mapped["mean"]) < 4.5 * np.sqrt(mapped["variance"] / 600))
    assert np.mean(cells.var(axis=0) / mapped["variance"]) == pytest.approx(1, abs=0.06)


@pytest.mark.usefixtures("_model")
def test_a_seed_gives_the_same_ground_on_any_grid_threads_or_points(krige):
    whole = draws(krige, "--count", 3, *GRID, 2.5)
    assert np.array_equal(draws(krige, "--count", 3, *GRID, 2.5, "--threads", 1), whole)
    assert not np.allclose(draws(krige, "--count", 3, *GRID, 2.5, "--seed", 2), whole, atol=0.1)
    part = draws(krige, "--count", 2, "--extent", "500,250,750,500", "--resolution", 2.5)
    assert np.allclose(part, whole[:2, 200:300, 200:300], atol=1e-5)
    krige("simulate", "p.gpkg", "--points", save("at.csv", centres("draws.tif")[:5]), "--out", "got.csv")
    assert np.allclose(table("got.csv")["sim_1"], part[0, 0, :5], atol=1e-5)


@pytest.mark.usefixtures("_model")
def test_prior_realisations_have_the_model_s_variogram(krige):
    cells = draws(krige, "--count", 100, "--prior", *GRID, 10)
    for lag in 1, 5, 30:
        expected = 0.1 + 1 - np.exp(-10 * lag / 200)
        assert np.mean((cells[:, lag:] - cells[:, :-lag]) ** 2) / 2 == pytest.approx(expected, rel=0.08)


@pytest.mark.usefixtures("_model")
def test_bad_requests(krige):
    assert "--count" in krige.fails("simulate", "p.gpkg", "--count", 0, "--out", "a.tif", status=2)
    assert "--points" in krige.fails("simulate", "p.gpkg", "--out", "a.csv", status=2)
    assert "cut-off 99" in krige.fails("backtest", "p.gpkg", *CAMPAIGN, "--cutoff", 99)
    assert "--starts" in krige.fails("backtest", "p.gpkg", "--starts", 0, status=2)


def losses(report):
    return {
        each["strategy"]: {at["holes"]: at["loss"] for at in each["losses"]} for each in report["strategies"]
    }


@pytest.mark.usefixtures("_model")
def test_planned_holes_beat_the_baselines_on_realisations(krige):
    report = krige("backtest", "p.gpkg", *GRID[:2], *CAMPAIGN, "--cutoff", "0,0.5", "--out", "losses.csv")
    lost = losses(report)
    assert len({curve[0] for curve in lost.values()}) == 1
    assert lost["voi"][30] < min(lost[name][30] for name in ("random", "gap", "grid"))
    assert all(saving["saved"] > 0 for saving in report["savings"])
    assert table("losses.csv")["loss"][3] == pytest.approx(lost["voi"][30])


def test_a_backtest_s_loss_is_that_of_a_map_of_the_truth(krige):
    cells = lattice(np.arange(5, 1000, 10), np.arange(5, 1000, 10))
    truth = ground(cells, noise=0)
    rows = np.random.default_rng(1).choice(len(cells), 30, replace=False)
    fit(krige, cells[rows], truth[rows])
    save_raster("truth.tif", truth.reshape(100, 100).T[::-1], 0, 1000, 10)
    flags = "--size", 40, "--step", 50, "--holes", 3, "--starts", 1, "--cutoff", 0.2
    lost = losses(krige("backtest", "p.gpkg", "--truth", "truth.tif", *flags))
    assert losses(krige("backtest", "p.gpkg", "--truth", save("truth.csv", cells, v=truth), *flags))[
        "voi"
    ] == pytest.approx(lost["voi"])

    estimates, grades = (
        each.reshape(25, 4, 25, 4).mean(axis=(1, 3)) - 0.2 for each in (predict(krige, cells)["mean"], truth)
    )
    assert lost["voi"][0] == pytest.approx(1 - grades[estimates > 0].sum() / grades[grades > 0].sum())


def test_on_walker_lake_half_the_holes_lose_less(krige, real_data):
    krige("import", "p.gpkg", real_data / "walker/walker_sample.csv", "--crs", "none")
    krige(
        "fit", "p.gpkg", "--value", "V", "--kernel", "exponential(sill=58000, length=20) + nugget(sill=9000)"
    )
    truth = "--truth", real_data / "walker/walker_exhaustive.csv", "--size", "10,10"
    campaign = "--cutoff", "300,500,700", "--start-grid", 56, "--holes", 120, "--starts", 2
    lost = losses(krige("backtest", "p.gpkg", *truth, *campaign))
    assert lost["voi"][120] < min(lost["gap"][240], lost["grid"][240])


def test_known_ground_comes_in_any_format_and_for_one_domain(krige):
    cells = lattice(np.arange(10, 1000, 20), np.arange(10, 1000, 20))
    truth = ground(cells, noise=0)
    rock = np.where(cells[::37, 0] < 500, "A", "B")
    fit(krige, cells[::37], truth[::37], crs="EPSG:3857", rock=rock)
    save_raster("truth.tif", truth.reshape(50, 50).T[::-1], 0, 1000, 20, 3857)
    save("truth.csv", cells, v=truth)
    flags = "--size", 100, "--step", 50, "--extent", "0,0,1000,1000", "--holes", 2, "--starts", 1
    expected = losses(krige("backtest", "p.gpkg", "--truth", "truth.tif", *flags))["ivr"][0]
    for name, driver in ("tiles.gpkg", "GPKG"), ("grid.txt", "AAIGrid"), ("grid.bin", "ENVI"):
        gdal.Translate(name, "truth.tif", format=driver, outputType=gdal.GDT_Float32)
    points = gdal.OpenEx(
        "truth.csv", gdal.OF_VECTOR, open_options=["X_POSSIBLE_NAMES=x", "Y_POSSIBLE_NAMES=y"]
    )
    for name, driver in ("points.gpkg", "GPKG"), ("points.fgb", "FlatGeobuf"), ("points.kml", "KML"):
        gdal.VectorTranslate(
            name, points, format=driver, dstSRS="EPSG:3857", reproject=False, selectFields=["v"]
        )
    for name in "tiles.gpkg", "grid.txt", "grid.bin", "points.gpkg", "points.fgb", "points.kml":
        found = losses(krige("backtest", "p.gpkg", "--truth", name, *flags))["ivr"][0]
        assert found == pytest.approx(expected, rel=1e-3), name

    krige("fit", "p.gpkg", "--value", "v", "--domain", "rock")
    words = "backtest", "p.gpkg", "--truth", "truth.tif", "--criterion", "variance", *flags
    assert "--domain" in krige.fails(*words)
    assert "variance" in losses(krige(*words, "--domain", "A"))


@pytest.mark.parametrize(("lowest", "highest"), [("pmin", "pmax"), ("lcb", "ucb")])
def test_a_backtest_minimises_for_the_criteria_that_mean_it(krige, lowest, highest):
    places = scatter(30)
    fit(krige, places, ground(places))
    words = "backtest", "p.gpkg", "--size", 100, "--step", 100, "--holes", 3, "--starts", 1, "--cutoff", 0
    found = losses(krige(*words, "--criterion", lowest))[lowest]
    assert found == losses(krige(*words, "--criterion", highest, "--minimise"))[highest]
