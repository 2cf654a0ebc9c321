import math

import pytest
from osgeo import ogr
from projects import assert_valid_geopackage, rows, write


def distance(krige, text, *flags):
    report = krige("import", "p.gpkg", write("a.csv", text), *flags)
    assert_valid_geopackage("p.gpkg")
    first, second = rows("p.gpkg", "a")
    return math.dist(first["place"], second["place"]), report


# Lengths of a degree on the WGS 84 ellipsoid: 55,800 m of longitude at 60 N, and 111,319 m at the equator.
@pytest.mark.parametrize(
    ("points", "metres"),
    [
        ("25,60\n25.1,60", 5580.0),
        ("179.9,0\n-179.9,0", 22263.9),
        ("359.9,0\n0.1,0", 22263.9),
        ("0,89.9\n180,89.9", 22338.8),
    ],
)
def test_degrees_are_worked_in_metres(krige, points, metres):
    measured, report = distance(krige, f"lon,lat\n{points}\n", "--crs", "EPSG:4326")
    assert measured == pytest.approx(metres, rel=1e-4)
    assert (report["input_crs"], report["unit"]) == ("EPSG:4326", "metre")
    source = ogr.Open("p.gpkg")
    assert source.GetLayerByName("a").GetSpatialRef().IsProjected()


def test_web_mercator_is_not_trusted_for_distances(krige):
    measured, report = distance(krige, "x,y\n2782987.27,8399737.89\n2794119.22,8399737.89\n", "--crs", "3857")
    assert measured == pytest.approx(5580.0, rel=1e-4)
    assert "distorts" in report["warnings"][0]


def test_feet_stay_feet_unless_asked(krige):
    text = "x,y\n6500000,1850000\n6501000,1850000\n"
    measured, report = distance(krige, text, "--crs", "EPSG:2229")
    assert (measured, report["unit"], report["warnings"]) == (1000, "US survey foot", [])
    assert (
        krige("import", "q.gpkg", "a.csv", "--crs", "EPSG:2229", "--to-crs", "EPSG:26911")["crs"]
        == "EPSG:26911"
    )
    assert math.dist(*(row["place"] for row in rows("q.gpkg", "a"))) == pytest.approx(304.8, rel=1e-3)


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("x,y\n8e6,10\n", ["--crs", "EPSG:4326"], "line 2"),
        ("x,y\n-34.3018,118.2116\n", ["--crs", "EPSG:4326"], "swapped"),
        ("x,y\n9e8,9e9\n", ["--crs", "EPSG:32633"], "impossible"),
        ("X,Y\n118.2116,-34.3018\n118.3,-34.2\n", [], "--crs"),
        ("lon,lat\n5,50\n", [], "--crs"),
        ("lon,lat\n5,50\n", ["--crs", "EPSG:28992"], "--crs"),
        ("x,y\n500,600\n", ["--to-crs", "EPSG:28992"], "--crs"),
        ("x,y\n5,50\n", ["--crs", "EPSG:4326", "--to-crs", "EPSG:4326"], "degrees"),
    ],
)
def test_the_impossible_is_refused(krige, text, flags, cause):
    assert cause in krige.fails("import", "p.gpkg", write("a.csv", text), *flags)


def test_a_local_grid_is_left_alone(krige):
    measured, report = distance(krige, "lon,lat\n10000003.125,4\n10000000.125,0\n", "--crs", "none")
    assert (measured, report["crs"], report["warnings"]) == (5, None, [])
