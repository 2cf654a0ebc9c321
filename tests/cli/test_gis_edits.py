"""Layers that a GIS has saved again, and slips in imported tables."""

import shutil

import pytest
from osgeo import gdal, ogr, osr
from projects import files_under, rows, sql, write

KERNEL = "exponential(sill=100000,range=900)+nugget(sill=10000)"


def save_again(project, options, layer="meuse"):
    shutil.copy(project, "before.gpkg")
    gdal.VectorTranslate(str(project), "before.gpkg", options=f"-update -overwrite {options} {layer}")


def said(report, words):
    return [warning for warning in report["warnings"] if words in warning]


@pytest.fixture
def fitted(krige, project):
    krige("fit", project, "--value", "zinc", "--kernel", KERNEL)
    return project


@pytest.mark.parametrize("crs", ["EPSG:32631", "EPSG:4326"])
def test_a_reprojected_layer_is_refused(krige, fitted, meuse, crs):
    save_again(fitted, f"-t_srs {crs}")
    assert f"saved in {crs}" in krige.fails("map", fitted, "--out", "map")
    assert f"saved in {crs}" in krige.fails("import", fitted, meuse, "--append")
    assert f"saved in {crs}" in krige.text("info", fitted)
    assert krige("info", fitted)["layers"][0]["stale"]
    assert krige("import", "new.gpkg", fitted, "--sheet", "meuse")["rows"] == 155
    save_again(fitted, "-t_srs EPSG:28992")
    krige("stats", fitted, "--value", "zinc")


def test_the_same_crs_in_other_words_is_accepted(krige, fitted):
    crs = osr.SpatialReference()
    crs.ImportFromEPSG(28992)
    wkt = crs.ExportToWkt(["FORMAT=WKT1_ESRI"])
    sql(fitted, f"INSERT INTO gpkg_spatial_ref_sys VALUES ('RD', 300001, 'NONE', 300001, '{wkt}', '')")
    for table in ("gpkg_contents", "gpkg_geometry_columns"):
        sql(fitted, f"UPDATE {table} SET srs_id = 300001 WHERE table_name = 'meuse'")
    assert not krige("info", fitted)["models"][0]["stale"]


def test_a_local_projection_may_be_saved_again(krige):
    krige("import", "p.gpkg", write("a.csv", "lon,lat,v\n5.1,51,1\n5.2,51.1,2\n"), "--crs", "EPSG:4326")
    sql("p.gpkg", "UPDATE krige_layers SET frame = json_remove(frame, '$.declared')")
    assert not krige("info", "p.gpkg")["layers"][0]["stale"]
    save_again("p.gpkg", "", "a")
    assert not krige("info", "p.gpkg")["layers"][0]["stale"]


@pytest.mark.parametrize(
    "options", ["-nlt MULTIPOINT", "-dim XYZ -lco FID=OBJECTID -lco GEOMETRY_NAME=Shape"]
)
def test_a_layer_saved_in_another_form_is_read(krige, fitted, options):
    before = krige("info", fitted)["layers"][0]["columns"]
    save_again(fitted, options)
    report = krige("info", fitted)
    assert (report["layers"][0]["columns"], report["models"][0]["stale"]) == (before, False)
    krige("import", fitted, write("more.csv", "x,y,zinc\n180500,331000,7\n"), "--append")
    assert sql(fitted, "SELECT count(*) FROM meuse") == [(156,)]
    assert krige("info", fitted)["models"][0]["stale"]


def test_a_renamed_layer_is_named(krige, project):
    source = ogr.Open(str(project), update=1)
    source.ExecuteSQL("ALTER TABLE meuse RENAME TO soils")
    del source
    assert "--sheet soils" in krige.fails("stats", project, "--value", "zinc")
    assert said(krige("info", project), "--sheet soils")
    assert krige("import", project, project, "--sheet", "soils", "--layer", "again")["rows"] == 155


def test_other_layers_are_never_overwritten(krige, fitted, meuse):
    for _ in range(2):
        krige("predict", fitted, meuse, "--out", "gis.gpkg", "--overwrite")
    gdal.VectorTranslate("gis.gpkg", str(fitted), options="-update -nln wells meuse")
    before = files_under()
    assert "wells" in krige.fails("predict", fitted, meuse, "--out", "gis.gpkg", "--overwrite")
    assert files_under() == before


def test_a_rename_cannot_join_two_units(krige):
    krige("import", "p.gpkg", write("a.csv", "x,y,Zn_ppm,Cu\n,,,ppm\n500,600,2100,5\n"))
    write("b.csv", "x,y,Zn_pct,Cu_pct,Zn mg/kg\n510,600,0.21,0.1,2100\n")
    for rename in ("Zn_pct=Zn_ppm", "Cu_pct=Cu"):
        assert "is in %" in krige.fails("import", "p.gpkg", "b.csv", "--append", "--rename", rename)
    krige("import", "p.gpkg", "b.csv", "--append", "--rename", "Zn mg/kg=Zn_ppm")
    assert [row["Zn_ppm"] for row in rows("p.gpkg", "a")] == [2100, 2100]


def survey(x, y, step):
    return "x,y,v\n" + "".join(f"{x + step * (i % 4)},{y + step * (i // 4)},{i}\n" for i in range(12))


@pytest.mark.parametrize(("crs", "place"), [("28992", (180000, 331000, 100)), ("4326", (5.7, 50.9, 0.001))])
def test_standards_at_zero_have_no_place(krige, crs, place):
    write("a.csv", survey(*place) + "0,0,31\n" * 3)
    for flag in ("--layer=a", "--append"):
        report = krige("import", "p.gpkg", "a.csv", "--crs", crs, flag)
        assert (report["rows"], report["skipped"]) == (12, 3)
        assert said(report, "line 14 (0, 0)")
    krige("import", "clean.gpkg", write("b.csv", survey(*place)), "--crs", crs)
    assert rows("p.gpkg", "a")[0]["place"] == rows("clean.gpkg", "b")[0]["place"]


def test_the_origin_of_a_local_grid_is_a_place(krige):
    report = krige("import", "p.gpkg", write("a.csv", survey(0, 0, 500)))
    assert (report["rows"], report["warnings"]) == (12, [])


def test_a_far_row_is_named_and_kept(krige):
    write("a.csv", survey(180000, 331000, 100) + "331000,180000,5\n")
    report = krige("import", "p.gpkg", "a.csv", "--crs", "28992")
    assert report["rows"] == 13
    assert said(report, "line 14 (331000, 180000)")


def test_a_far_append_needs_its_crs(krige, project):
    write("utm.csv", survey(692000, 5650000, 100))
    assert "--crs" in krige.fails("import", project, "utm.csv", "--append")
    assert krige("import", project, "utm.csv", "--append", "--crs", "EPSG:32631")["rows"] == 12
