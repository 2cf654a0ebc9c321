import numpy as np
from fields import FIXED, load, predict, save, scatter
from numpy.testing import assert_allclose

TARGETS = scatter(30, seed=2)


def surface(places):
    """Its height, and its slopes to the east and the north."""
    x, y = np.transpose(places) / 300
    return 100 * np.sin(x) + 60 * np.cos(y), np.cos(x) / 3, -np.sin(y) / 5


def test_each_way_of_giving_slopes_means_the_same(krige):
    places = scatter(30)
    height, east, north = surface(places)
    steepest = np.hypot(east, north)
    downhill = np.degrees(np.arctan2(-east, -north)) % 360
    height[3:] = np.nan
    load(
        krige,
        places,
        v=height,
        dx=east,
        dy=north,
        dip=np.degrees(np.arctan(steepest)),
        towards=downhill,
        fall=-steepest,
        ue=-2 * east,
        un=-2 * north,
    )

    def means(*flags):
        krige("fit", "p.gpkg", "--value", "v", "--kernel", "matern(nu=2.5, sill=10000, length=600)", *flags)
        return predict(krige, TARGETS)["mean"]

    by_axes = means("--gradient", "dx,dy")
    assert_allclose(by_axes, surface(TARGETS)[0], atol=8)
    assert_allclose(means("--dip", "dip", "--dip-direction", "towards"), by_axes, atol=1e-2)
    assert_allclose(
        means("--slope", "fall", "--direction", "towards"),
        means("--slope", "fall", "--direction", "ue,un"),
        atol=1e-2,
    )
    krige("import", "p.gpkg", save("more.csv", [(500, 500)], fall=[0.1], ue=[1], un=[0]), "--append")
    assert krige("info", "p.gpkg")["models"][0]["stale"]
    assert "exponential" in krige.fails(
        "fit", "p.gpkg", "--value", "v", "--kernel", FIXED, "--gradient", "dx,dy"
    )
    assert "Row 31" in krige.fails(
        "fit", "p.gpkg", "--value", "v", "--slope", "fall", "--direction", "towards"
    )


def test_slopes_keep_their_meaning_under_log_bounds(krige):
    def result(x, y):
        return -(np.log10(x) ** 2) - (y / 300 - 2) ** 2

    x, y = 10 ** (scatter(12)[:, 0] / 250 - 2), scatter(12)[:, 1]
    slopes = {"dx": -2 * np.log10(x) / (x * np.log(10)), "dy": -(y / 300 - 2) / 150}
    krige(
        "import",
        "p.gpkg",
        save("runs.csv", np.c_[x, y], v=result(x, y), **slopes),
        "--coords",
        "x,y",
        "--crs",
        "none",
    )
    krige("fit", "p.gpkg", "--value", "v", "--gradient", "dx,dy")
    plan = krige(
        "recommend", "p.gpkg", "--bounds", "0.01:100:log,0:1000", "--criterion", "mean", "--count", 1
    )
    assert result(*plan["holes"][0]["place"]) > -0.002
