"""Lists of values and of models, against the same verbs on one at a time."""

import csv
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from osgeo import gdal, ogr
from scipy.stats import spearmanr

KERNEL = ("--kernel", "exponential() + nugget()", "--transform", "log")


def column(file, name):
    with Path(file).open(encoding="utf-8-sig") as lines:
        return np.array([float(row[name] or "nan") for row in csv.DictReader(lines)])


def write(file, **columns):
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    Path(file).write_text("\n".join([",".join(columns), *rows, ""]))
    return file


@pytest.fixture
def suite(krige, project):
    fitted = krige("fit", project, "--value", "zinc,nothing,lead", *KERNEL)
    assert fitted["models"] == ["zinc", "lead"]
    assert [each["name"] for each in fitted["failed"]] == ["nothing"]
    return project


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (("predict", "site.gpkg", "meuse.csv"), "mean"),
        (("predict", "site.gpkg", ROOT / "data/meuse_licence.geojson"), "total"),
        (("validate", "site.gpkg"), "residual"),
        (("blocks", "site.gpkg", "--size", "200,200"), "variance"),
        (("simulate", "site.gpkg", "--points", "meuse.csv"), "sim_1"),
    ],
)
def test_a_table_has_each_models_own_numbers(krige, suite, words, name):
    krige(*words, "--model", "zinc,lead", "--out", "both.csv")
    krige("fit", suite, "--value", "lead", "--name", "alone", *KERNEL)
    krige(*words, "--out", "one.csv")
    assert sorted(column("both.csv", f"lead_{name}")) == pytest.approx(sorted(column("one.csv", name)))


def test_maps_share_a_grid_and_each_follows_its_own_model(krige, suite):
    krige("fit", suite, "--value", "copper", "--where", "y < 331000", *KERNEL)
    krige("map", suite, "--model", "copper,zinc", "--resolution", 50, "--out", "maps")
    krige("map", suite, "--model", "zinc", "--like", "maps/copper/mean.tif", "--out", "alone")
    copper, zinc, alone = (
        gdal.Open(f"{folder}/mean.tif") for folder in ("maps/copper", "maps/zinc", "alone")
    )
    assert copper.GetGeoTransform() == zinc.GetGeoTransform() == alone.GetGeoTransform()
    has_value = zinc.GetRasterBand(1).GetMaskBand().ReadAsArray() > 0
    assert has_value.sum() > (copper.GetRasterBand(1).GetMaskBand().ReadAsArray() > 0).sum()
    assert zinc.ReadAsArray()[has_value] == pytest.approx(alone.ReadAsArray()[has_value], rel=1e-5)
    outputs = krige("info", suite)["outputs"]
    assert {each["model"] for each in outputs if "maps/zinc" in str(each)} == {"zinc"}


def test_a_model_that_cannot_be_mapped_leaves_no_files(krige, suite):
    krige("fit", suite, "--value", "copper", "--drift", "dist", *KERNEL)
    mapped = krige("map", suite, "--model", "copper,zinc", "--resolution", 100, "--out", "maps")
    assert "drift" in mapped["failed"][0]["error"]
    assert [folder.name for folder in Path("maps").iterdir()] == ["zinc"]
    assert "no model" in krige.fails("map", suite, "--model", "a,b", "--out", "none")


def test_a_plan_sums_each_elements_share_of_what_it_can_gain(krige, suite):
    write("pad.csv", x=[179_900], y=[331_500])

    def share(models):
        flags = ("--candidates", "pad.csv", "--count", 1, "--size", 200, "--overwrite")
        plan = krige("recommend", suite, "--model", models, *flags)
        plan = plan.get("recommend", plan)
        return plan["gain"] / plan["attainable"]

    assert share("zinc,lead") == pytest.approx((share("zinc") + share("lead")) / 2, rel=1e-3)
    krige("fit", suite, "--value", "twice=2*lead,thrice=3*lead", *KERNEL)
    assert share("zinc,lead,twice,thrice") == pytest.approx((share("zinc") + 3 * share("lead")) / 4, rel=1e-3)


def test_run_makes_one_plan_and_one_report(krige, meuse):
    done = krige("run", meuse, "--value", "zinc,no,r=lead/zinc", *KERNEL, "--resolution", 100, "--out", "all")
    assert done["planned_for"] == ["zinc", "r"]
    assert done["failed"][0]["name"] == "no"
    assert {file.name for file in Path("all").iterdir()} == {
        "zinc",
        "r",
        "next_holes.csv",
        "report.html",
        "project.gpkg",
    }
    zinc, lead = column(meuse, "zinc"), column(meuse, "lead")
    assert done["correlations"][0][1] == pytest.approx(spearmanr(zinc, lead / zinc)[0])
    assert (
        krige("report", "all/project.gpkg", "--model", "r,zinc", "--resolution", 100, "--out", "r.html")[
            "failed"
        ]
        == []
    )


def test_a_formula_carries_bounds_and_counts_what_it_cannot_do(krige):
    a = ["<2", "10", "<2", "5", "-9999", "6", "8", "3", "7", "9"]
    b = ["10", "<2", "<2", "0", "4", "3", "2", "6", "4", "3"]
    places = {"x": range(10), "y": [k * k % 7 for k in range(10)]}
    write("lab.csv", **places, Cu=a, **{"Fe2O3_%": b})
    hand = {"v": ["<0.2", ">5", "", "", "", 2, 4, 0.5, 1.75, 3]}
    flags = ("--kernel", "exponential(range=5, sill=2) + nugget(sill=0.1)", "--below-detection", "bound")
    for name, file, value in (
        ("a", "lab.csv", "v=Cu/[Fe2O3_%]"),
        ("b", write("hand.csv", **places, **hand), "v"),
    ):
        krige("import", f"{name}.gpkg", file, "--crs", "none")
        fitted = krige("fit", f"{name}.gpkg", "--value", value, *flags)
        krige("predict", f"{name}.gpkg", "lab.csv", "--out", f"{name}.csv")
        assert value in fitted["flags"]
        assert ("v: 1 row left out, for a division by zero." in fitted["warnings"]) == (name == "a")
    assert column("a.csv", "mean") == pytest.approx(column("b.csv", "mean"))
    assert "closing bracket" in krige.fails("stats", "a.gpkg", "--value", "r=(Cu", status=2)


def test_a_formula_follows_precedence_and_its_columns(krige, project, meuse):
    (found,) = krige("stats", project, "--value", "e=-zinc+2*(lead-copper)/4-1e1")["columns"]
    zinc, lead, copper = (column(meuse, name) for name in ("zinc", "lead", "copper"))
    assert found["mean"] == pytest.approx(np.mean(-zinc + 2 * (lead - copper) / 4 - 10))
    krige("fit", project, "--value", "r=lead/zinc", *KERNEL)
    krige("validate", project, "--against", meuse)
    ogr.Open(str(project), update=1).ExecuteSQL("UPDATE meuse SET zinc = 1 WHERE fid = 3")
    assert "refit is due" in str(krige("validate", project)["warnings"])


def test_a_join_adds_columns_by_id_and_overwrites_nothing(krige):
    write("field.csv", id=["A1", "A2", "A3", "A3"], x=[0, 1, 2, 3], y=[0, 5, 1, 2], Cu=[1, 2, 3, 4])
    krige("import", "p.gpkg", "field.csv", "--crs", "none")
    write("lab.csv", LabNo=["a3", "A1", "STD"], Au=["<0.01", 0.5, 9])
    counts = krige("import", "p.gpkg", "lab.csv", "--join", "id=LabNo")["joined"]
    assert [counts[key] for key in ("unmatched_rows", "unmatched_samples", "repeated_in_layer")] == [1, 1, 1]
    assert "1 key" in krige.fails(
        "import", "p.gpkg", write("t.csv", id=["A2", "A2"], Au=[1, 2]), "--join", "id"
    )
    assert "1 sample" in krige.fails(
        "import", "p.gpkg", write("t.csv", id=["A1", "A2"], Au=[1, 2]), "--join", "id"
    )
    krige("import", "p.gpkg", write("t.csv", id=["A2"], Au=[7]), "--join", "id")
    source = ogr.Open("p.gpkg")
    cells = [(row["Au"], row["Au_text"]) for row in source.GetLayerByName("field")]
    assert cells == [(0.5, None), (7, None), (None, "<0.01"), (None, "<0.01")]


def test_appending_matches_an_element_where_its_unit_allows(krige):
    places = {"x": [0, 1, 2], "y": [0, 5, 1]}
    grades = {name: [10, 20, 30] for name in ("Cu_mgkg", "Zn_mgkg", "Au_ppb", "Pb_mgkg")}
    krige("import", "p.gpkg", write("old.csv", **places, **grades), "--crs", "none")
    write("new.csv", **places, CU=[15, 25, 9], Zn_ppm=[1, 2, 3], Au_ppm=[1, 2, 3], PB=[0.001, 0.002, 0.003])
    added = krige("import", "p.gpkg", "new.csv", "--append")
    assert added["new_columns"] == ["Au_ppm", "PB"]
    assert "'CU' is appended to 'Cu_mgkg'" in str(added["warnings"])


def test_an_anomaly_in_low_ground_is_outlined_and_followed_up(krige):
    chance = np.random.default_rng(3)
    x, y = chance.uniform(0, 1000, (2, 500))
    is_planted = np.hypot(x - 250, y - 500) < 55
    grades = np.exp(x / 300 + 0.2 * chance.normal(size=(2, 500)) + 1.2 * is_planted)
    assert grades[:, is_planted].max() < np.quantile(grades, 0.9)
    ids = np.array([f"S{k}" for k in range(500)])
    krige(
        "import",
        "p.gpkg",
        write("s.csv", SampleID=ids, x=x, y=y, Cu=grades[0], As=grades[1]),
        "--crs",
        "none",
    )
    krige("fit", "p.gpkg", "--value", "Cu,As", *KERNEL)
    best = krige("anomalies", "p.gpkg", "--model", "Cu,As", "--out", "a.csv")["anomalies"][0]
    assert set(ids[is_planted]) <= set(best["ids"])
    assert best["samples"] <= is_planted.sum() + 2
    assert column("a.csv", "Cu_background")[0] == pytest.approx(
        np.exp(column("a.csv", "x")[0] / 300), rel=0.2
    )
    plan = krige("recommend", "p.gpkg", "--within", "a_outlines.gpkg", "--count", 2)
    source = ogr.Open("a_outlines.gpkg")
    for hole in plan["holes"]:
        point = ogr.CreateGeometryFromWkt("POINT({} {})".format(*hole["place"]))
        assert any(area.geometry().Contains(point) for area in source.GetLayer())
    assert krige("anomalies", "p.gpkg", "--threshold", 50, "--out", "none.csv")["anomalies"] == []


def test_a_joint_run_maps_and_plans_for_every_element(krige, project):
    ran = krige(
        "run",
        "meuse.csv",
        "--crs",
        "EPSG:28992",
        "--value",
        "zinc,lead",
        "--joint",
        *KERNEL,
        "--out",
        "joint",
    )
    assert ran["planned_for"] == ["zinc", "lead"]
    assert Path("joint/lead/mean.tif").exists()
    assert "give --joint" in krige.fails("fit", project, "--value", "zinc,lead", "--with", "copper", status=2)
