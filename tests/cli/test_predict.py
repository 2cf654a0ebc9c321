from pathlib import Path

import numpy as np
from fields import fit, ground, predict, scatter, table
from numpy.testing import assert_allclose
from projects import rows, write

PLACES = scatter(150)


def test_every_row_comes_back_in_order(krige):
    fit(krige, PLACES, ground(PLACES))
    write("at.csv", "name,x,y,mean\n007,500,500,a\nlost,,,b\nfar,1900,500,c\n")
    report = krige("predict", "p.gpkg", "at.csv", "--out", "got.csv")
    assert [report[key] for key in ("rows", "predicted", "outside")] == [3, 2, 1]
    lines = Path("got.csv").read_text().splitlines()
    assert lines[0] == "name,x,y,mean_input,mean,variance,lower,upper"
    assert lines[1].startswith("007,500,500,a,")
    assert lines[2] == "lost,,,b,,,,"
    got = table("got.csv")
    assert_allclose(got["upper"] - got["mean"], 1.959964 * np.sqrt(got["variance"]), rtol=1e-6)
    krige("predict", "p.gpkg", write("one.csv", "x,y\n500,500\n"), "--out", "got.gpkg")
    assert rows("got.gpkg", "got")[0]["mean"] == got["mean"][0]


def test_gradients_are_the_slopes_of_the_mean(krige):
    fit(
        krige,
        PLACES,
        ground(PLACES),
        "--trend",
        "linear",
        kernel="matern(nu=2.5, sill=1, length=200) + nugget(sill=0.04)",
    )
    targets = scatter(10, seed=2)
    got = predict(krige, targets, "--gradient")
    for name, step in ("gradient_x", [0.01, 0]), ("gradient_y", [0, 0.01]):
        rise = predict(krige, targets + step)["mean"] - predict(krige, targets - step)["mean"]
        assert_allclose(got[name], rise / 0.02, atol=1e-6)
        assert (got[f"{name}_variance"] > 0).all()


def test_bad_requests(krige):
    fit(krige, PLACES, ground(PLACES))
    points = write("at.csv", "x,y\n500,500\n")
    assert "exponential" in krige.fails("predict", "p.gpkg", points, "--out", "got.csv", "--gradient")
    assert "a, b" in krige.fails("predict", "p.gpkg", write("odd.csv", "a,b\n1,2\n"), "--out", "got.csv")
    krige.fails("predict", "p.gpkg", points, "--out", points, "--overwrite")
    assert Path(points).read_text() == "x,y\n500,500\n"
    assert not Path("got.csv").exists()
