import math
from pathlib import Path

import pytest
from osgeo import gdal, ogr
from projects import assert_valid_geopackage, files_under, rows, sql, write


def test_a_project_is_a_geopackage_with_every_column(krige, meuse):
    report = krige("import", "site.gpkg", meuse, "--crs", "EPSG:28992")
    assert (report["layer"], report["rows"], report["skipped"], report["crs"]) == (
        "meuse",
        155,
        0,
        "EPSG:28992",
    )
    assert_valid_geopackage("site.gpkg")
    first = rows("site.gpkg", "meuse")[0]
    assert (first["place"], first["zinc"], first["landuse"]) == ((181072, 333611), 1022, "Ah")
    assert first["source"] == "meuse.csv"
    source = ogr.Open("site.gpkg")
    assert source.GetLayerByName("meuse").GetSpatialRef().GetAuthorityCode(None) == "28992"
    assert [layer.GetName() for layer in source] == ["meuse", "krige_models", "layer_styles"]
    assert source.GetLayerByName("meuse").GetExtent() == (178605, 181390, 329714, 333611)
    assert sql("site.gpkg", "PRAGMA user_version") == [(10300,)]


def test_laboratory_text_is_kept_and_never_read_as_zero(krige):
    cells = ["1.5", "<0.01", ">10", "BDL", "NS", "", "-9999", "oops"]
    write("a.csv", "x,y,Au,hole\n" + "".join(f"{100 + i},500,{cell},00{i}\n" for i, cell in enumerate(cells)))
    gold = krige("import", "p.gpkg", "a.csv")["columns"][2]
    assert [gold[key] for key in ("numbers", "below_detection", "above_limit", "missing", "unreadable")] == [
        2,
        2,
        1,
        2,
        1,
    ]
    stored = rows("p.gpkg", "a")
    assert [row["Au"] for row in stored] == [1.5, None, None, None, None, None, -9999, None]
    assert [row["Au_text"] for row in stored] == [None, "<0.01", ">10", "BDL", "NS", None, None, "oops"]
    assert stored[7]["hole"] == "007"
    assert_valid_geopackage("p.gpkg")


def test_rows_without_coordinates_are_counted_and_named(krige):
    report = krige("import", "p.gpkg", write("a.csv", "x,y,v\n100,200,1\n,200,2\n\n300,400,3\nTotal,,6\n"))
    assert (report["rows"], report["skipped"]) == (2, 2)
    assert "line 3" in report["warnings"][0]
    assert "line 6" in report["warnings"][0]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Y,EASTING,NORTHING,Zn", ["EASTING", "NORTHING"]),
        ("Y_ppm,X,Y,Zn", ["X", "Y"]),
        ("Au,North (m),East (m),elev", ["East (m)", "North (m)"]),
        ("Au,MGA_E,MGA_N,RL", ["MGA_E", "MGA_N"]),
        ("Au,XCOLLAR,YCOLLAR,ZCOLLAR", ["XCOLLAR", "YCOLLAR", "ZCOLLAR"]),
        ("Au,POINT_X,POINT_Y,Zn", ["POINT_X", "POINT_Y"]),
        ("id,x,y,z", ["x", "y"]),
    ],
)
def test_usual_coordinate_names_are_recognised(krige, header, expected):
    assert (
        krige("import", "p.gpkg", write("a.csv", f"{header}\n1,500,600,7\n2,510,610,8\n"))["coordinates"]
        == expected
    )


def test_unclear_coordinates_are_asked_for(krige):
    assert "--x" in krige.fails("import", "p.gpkg", write("a.csv", "a,b,c\n1,2,3\n"))
    assert "--x" in krige.fails("import", "p.gpkg", write("b.csv", "x_old,y_old,x_new,y_new\n1,2,3,4\n"))
    assert "a, b, c" in krige.fails("import", "p.gpkg", "a.csv", "--x", "a", "--y", "north")
    krige.fails("import", "p.gpkg", "a.csv", "--x", "a", status=2)


@pytest.mark.parametrize("dims", [1, 3, 51])
def test_any_number_of_coordinates(krige, dims):
    names = [f"c{i}" for i in range(dims)]
    write("a.csv", ",".join([*names, "v"]) + "\n" + ",".join(map(str, range(1, dims + 2))) + "\n")
    assert krige("import", "p.gpkg", "a.csv", "--coords", ",".join(names))["coordinates"] == names
    assert rows("p.gpkg", "a")[0]["place"] == ((1, 0) if dims == 1 else (1, 2, 3))
    assert_valid_geopackage("p.gpkg")


def test_names_and_text_stay_text(krige):
    name = "a\"; DROP TABLE krige_layers; --'"
    quoted = name.replace('"', '""')
    write("a.csv", f'x,y,"{quoted}",fid,source,v,V\n100,200,"{quoted}",7,lab,1,2\n')
    krige("import", "p.gpkg", "a.csv", "--layer", name)
    row = rows("p.gpkg", name)[0]
    assert [row[key] for key in (name, "fid_input", "source_input", "v", "V_2")] == [name, 7, "lab", 1, 2]


@pytest.mark.parametrize("name", ["a.gpkg", "a.shp", "a.geojson", "a.fgb"])
def test_gis_formats_bring_their_crs(krige, project, name):
    gdal.VectorTranslate(name, str(project), options="-select zinc,dist,landuse meuse")
    assert krige("import", "p.gpkg", name)["crs"] == "EPSG:28992"

    def content(stored):
        return sorted((row["place"], row["zinc"], row["dist"], row["landuse"] or "") for row in stored)

    assert content(rows("p.gpkg", "a")) == content(rows(project, "meuse"))


def test_samples_are_never_replaced(krige, project, meuse):
    before = files_under()
    assert "--append" in krige.fails("import", project, meuse, "--overwrite")
    assert files_under() == before


def test_a_failure_leaves_no_new_project_or_folder(krige, meuse):
    before = files_under()
    assert "EPSG:99999" in krige.fails("import", "new/deep/p.gpkg", meuse, "--crs", "EPSG:99999")
    assert "missing.csv" in krige.fails("import", "p.gpkg", "missing.csv")
    assert files_under() == before


def test_append_reprojects_matches_columns_and_records_the_source(krige, project):
    write("more.csv", "lon,lat,Zn,COPPER,lab\n5.758536,50.991562,<5,7,B\n")
    report = krige("import", project, "more.csv", "--append", "--crs", "EPSG:4326", "--rename", "zn=zinc")
    assert (report["layer"], report["rows"], report["new_columns"]) == ("meuse", 1, ["lab"])
    assert "lead" in report["absent_columns"]
    stored = rows(project, "meuse")
    assert math.dist(stored[-1]["place"], stored[0]["place"]) < 2
    assert (stored[-1]["x"], stored[-1]["y"]) == pytest.approx(stored[-1]["place"])
    assert (stored[-1]["zinc_text"], stored[-1]["copper"], stored[-1]["source"]) == ("<5", 7, "more.csv")
    assert_valid_geopackage(project)


def test_append_asks_which_layer(krige, project, meuse):
    krige("import", project, meuse, "--layer", "second")
    assert "--layer" in krige.fails("import", project, meuse, "--append")
    report = krige("import", project, meuse, "--append", "--layer", "MEUSE")
    assert "already imported" in report["warnings"][0]
    layers = krige("info", project)["layers"]
    assert [(layer["name"], layer["rows"]) for layer in layers if layer["default"]] == [("meuse", 310)]


def test_append_refuses_another_unit(krige):
    krige("import", "p.gpkg", write("a.csv", "x,y,Au\nm,m,ppm\n100,200,1\n"))
    assert "ppb" in krige.fails(
        "import", "p.gpkg", write("b.csv", "x,y,Au\nm,m,ppb\n100,300,900\n"), "--append"
    )


def test_swapped_arguments_leave_the_table_alone(krige, project, meuse):
    before = Path(meuse).read_bytes()
    assert "comes first" in krige.fails("import", meuse, project)
    assert Path(meuse).read_bytes() == before
