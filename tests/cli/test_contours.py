"""Contours, against the raster that they come from."""

import numpy as np
import pytest
from fields import fit, ground, predict, raster, scatter
from osgeo import ogr


def features(file, layer=0):
    source = ogr.Open(file)
    return [(row.items(), row.geometry().Clone()) for row in source.GetLayer(layer)]


@pytest.fixture
def fitted(krige):
    places = scatter(80)
    fit(krige, places, ground(places), kernel="matern(nu=2.5, sill=1, length=200) + nugget(sill=0.1)")
    return "map", "p.gpkg", "--out", "m", "--resolution", 10, "--overwrite"


def test_lines_lie_on_their_levels_and_bands_fill_the_map(krige, fitted):
    report = krige(*fitted, "--contours", 0.3, "--also", "above:0.2,below:0.2")
    mean = raster("m/mean.tif")
    known = mean[~np.isnan(mean)]
    assert report["contours"]["levels"] == [
        k * 3 / 10 for k in range(-30, 30) if known.min() < k * 0.3 < known.max()
    ]
    lines = features("m/contours.gpkg", "contours")
    middles = np.array([line.GetPoint_2D(line.GetPointCount() // 2) for _, line in lines])
    assert predict(krige, middles)["mean"] == pytest.approx([row["level"] for row, _ in lines], abs=0.02)
    bands = features("m/contours.gpkg", "contour_bands")
    assert sum(row["area"] for row, _ in bands) == pytest.approx(100 * len(known))
    for row, band in bands:
        assert band.IsValid()
        cells = np.count_nonzero((known >= row["lower"]) & (known <= row["upper"]))
        assert band.GetArea() == pytest.approx(100 * cells, rel=0.05, abs=1500)
    chances = raster("m/above_0.2.tif") + raster("m/below_0.2.tif")
    assert chances[~np.isnan(mean)] == pytest.approx(1, abs=1e-6)


def test_one_level_in_each_format(krige, fitted):
    lengths = []
    for kind in "gpkg", "shp", "dxf":
        made = krige(*fitted, "--contours", "0.5,", "--contour-format", kind)["contours"]
        assert (made["levels"], made["bands"]) == ([0.5], 2)
        lines = [
            line for row, line in features(made["path"]) if row.get("Layer", "CONTOUR_0_5") == "CONTOUR_0_5"
        ]
        lengths.append(sum(line.Length() for line in lines))
    assert lines[0].GetZ(0) == 0.5
    assert lengths == pytest.approx([lengths[0]] * 3)
    assert len(features("m/contour_bands.shp")) == 2


def test_bad_levels(krige, fitted):
    for levels in "0", "1,x":
        assert "--contours" in krige.fails(*fitted, "--contours", levels, status=2)
    assert "larger step" in krige.fails(*fitted, "--contours", 1e-6)
    krige(*fitted, "--contours", 1)
    report = krige(*fitted, "--contours", "50,60")
    assert (report["contours"]["lines"], report["contours"]["bands"]) == (0, 1)
    assert "2 levels" in report["warnings"][-1]
