"""Samples that are bounds, from cells, from columns and from composites; and the lengths of composites."""

import json

import pytest
from projects import rows, sql, write

KERNEL = "exponential(range=300, sill=1) + nugget(sill=0.1)"


def table(krige, header, special, usual):
    """A lattice of 36 rows in p.gpkg, whose first are `special`."""
    cells = [*special, *(usual(k) for k in range(len(special), 36))]
    lines = [f"{100 * (k % 6)},{100 * (k // 6)},{cell}" for k, cell in enumerate(cells)]
    krige("import", "p.gpkg", write("t.csv", "\n".join([f"x,y,{header}", *lines])), "--crs", "none")


def silver(krige):
    table(krige, "Ag_ppm", ["<0.1", "<50", "BDL", "-0.2", ">10"], lambda k: 1 + k % 7 / 4)


def fit(krige, value, *flags):
    return krige("fit", "p.gpkg", "--value", value, *flags)


def flag(report, name):
    return report["flags"][report["flags"].index(name) + 1]


def holes(krige, assays, geology=None, count=1):
    """Vertical holes that are all alike."""
    names = [f"H{k}" for k in range(count)]
    collars = "".join(f"{name},{50 * (k % 3)},{50 * (k // 3)},100\n" for k, name in enumerate(names))
    words = ["--collar", write("collar.csv", "hole,x,y,z\n" + collars)]
    for kind, column, lines in (("assay", "Mo_pct", assays), ("geology", "rock", geology)):
        if lines:
            body = "".join(f"{name},{line}\n" for name in names for line in lines)
            words += [f"--{kind}", write(f"{kind}.csv", f"hole,from,to,{column}\n{body}")]
    krige("import-holes", "p.gpkg", *words, "--crs", "none")


def composites(*names):
    return [tuple(row[name] for name in names) for row in rows("p.gpkg", "composites")]


def test_limits_are_bounds_unless_a_kernel_is_given(krige):
    silver(krige)
    chosen = fit(krige, "Ag_ppm")
    assert (chosen["samples"], chosen["rules"]["bounded"]) == (36, 5)
    assert flag(chosen, "--below-detection") == "bound"
    assert krige("fit", "p.gpkg", *chosen["flags"])["rules"]["bounded"] == 5
    given = fit(krige, "Ag_ppm", "--kernel", KERNEL)
    assert (given["samples"], given["rules"]["bounded"]) == (36, 0)
    assert flag(given, "--below-detection") == "half"
    assert fit(krige, "Ag_ppm", "--kernel", KERNEL, "--below-detection", "omit")["samples"] == 32
    column = krige("stats", "p.gpkg", "--value", "Ag_ppm")["columns"][0]
    assert (column["count"], column["min"], column["max"]) == (36, 0.05, 25)


def test_a_column_with_no_detected_value_is_refused(krige):
    table(krige, "Au", [">10"], lambda k: f"<{1 + k % 2}")
    for flags in ([], ["--kernel", KERNEL], ["--below-detection", "omit"]):
        assert "column 'Au' has no detected value" in krige.fails("fit", "p.gpkg", "--value", "Au", *flags)


def test_total_depth_bounds_only_the_holes_that_stopped_short(krige):
    special = [",30", "not reached,15", ">25,25", "-9999,20", ",", "12,12"]
    table(krige, "rockhead,total_depth", special, lambda k: f"{5 + k % 7},{8 + k % 7}")
    report = fit(krige, "rockhead", "--lower", "TOTAL_DEPTH", "--kernel", KERNEL)
    counts = [report["rules"][key] for key in ("bounded", "missing", "nodata", "unreadable")]
    assert (report["samples"], counts) == (35, [4, 1, 0, 0])
    assert flag(report, "--lower") == "total_depth"
    write("new.csv", "x,y,rockhead,total_depth\n50,50,,30\n150,50,7,9\n250,50,,\n350,50,>12,12\n")
    assert krige("validate", "p.gpkg", "--against", "new.csv")["count"] == 3
    sql("p.gpkg", "UPDATE t SET total_depth = 31 WHERE fid = 1")
    assert krige("info", "p.gpkg")["models"][0]["stale"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (",5,3", "Row 2 has a lower bound of 5, above its upper bound of 3"),
        ("9,1,3", "Row 2 has the value 9"),
    ],
)
def test_bounds_that_cannot_be_are_refused_by_row(krige, cells, message):
    table(krige, "v,lo,hi", [",1,2", cells], lambda k: f"{k % 7},,")
    assert message in krige.fails("fit", "p.gpkg", "--value", "v", "--lower", "lo", "--upper", "hi")


def test_an_older_model_halves_its_non_detects_and_is_due_a_refit(krige):
    silver(krige)
    fit(krige, "Ag_ppm", "--kernel", KERNEL)
    assert not krige("info", "p.gpkg")["models"][0]["refit_due"]
    older = "json_set(json_remove(query, '$.lower', '$.upper'), '$.below_detection', '')"
    sql("p.gpkg", f"UPDATE krige_models SET query = {older}")
    assert "were bounds, so a refit is due" in krige.text("info", "p.gpkg")
    report = krige("validate", "p.gpkg")
    assert report["rules"]["bounded"] == 0
    assert "taken as half the limit" in json.dumps(report["rules"]["notes"])


@pytest.mark.parametrize(("least", "is_due"), [(0, True), (0.5, False)])
def test_an_older_model_is_due_a_refit_if_samples_touch_its_floor(krige, least, is_due):
    table(krige, "v", [least], lambda k: 1 + k % 7)
    fit(krige, "v", "--kernel", KERNEL, "--floor", 0)
    assert not krige("info", "p.gpkg")["models"][0]["refit_due"]
    sql("p.gpkg", "UPDATE krige_models SET query = json_remove(query, '$.lower', '$.upper')")
    assert krige("info", "p.gpkg")["models"][0]["refit_due"] == is_due


ASSAYS = ["0,4,1", "4,5,<3", "5,7,<0.5", "7,8,2", "8,10,<1", "10,12,<3", "12,14,>10", "14,16,2"]


def test_composites_keep_bounds_and_all_their_length(krige):
    holes(krige, ASSAYS)
    assert krige("composite", "p.gpkg", "--length", 4)["grades"][0]["bounded"] == 3
    assert composites("length", "Mo_pct", "Mo_pct_lower", "Mo_pct_upper") == [
        (4, 1, None, None),
        pytest.approx((4, 1, 0.5, 1.5)),
        (4, 1, None, 2),
        (4, 6, 6, None),
    ]
    krige("composite", "p.gpkg", "--length", 4, "--cap", "Mo_pct=8")
    assert composites("Mo_pct", "Mo_pct_lower", "Mo_pct_upper")[3] == (5, None, None)
    krige("composite", "p.gpkg", "--length", 4, "--cap", "Mo_pct=20")
    assert composites("Mo_pct", "Mo_pct_lower", "Mo_pct_upper")[3] == (6, 6, 11)
    krige("composite", "p.gpkg", "--length", 4, "--below-detection", "half")
    assert "Mo_pct_upper" not in rows("p.gpkg", "composites")[0]


def test_a_fit_finds_the_bounds_of_composites(krige):
    holes(krige, ASSAYS, count=9)
    krige("composite", "p.gpkg", "--length", 4)
    for rule, samples, bounded in (("bound", 36, 27), ("half", 36, 0), ("omit", 27, 0)):
        report = fit(krige, "Mo_pct", "--kernel", KERNEL, "--below-detection", rule)
        assert (report["samples"], report["rules"]["bounded"]) == (samples, bounded)
        assert flag(report, "--below-detection") == rule


def test_older_composites_of_non_detects_are_due_to_be_made_again(krige):
    holes(krige, ASSAYS, count=9)
    krige("composite", "p.gpkg", "--length", 4)
    assert "composite again" not in str(fit(krige, "Mo_pct", "--kernel", KERNEL)["warnings"])
    sql("p.gpkg", "UPDATE krige_records SET definition = json_remove(definition, '$.bounds')")
    assert "composite again" in str(fit(krige, "Mo_pct", "--kernel", KERNEL)["warnings"])
    assert krige("info", "p.gpkg")["models"][0]["refit_due"]


def test_samples_of_core_are_weighed_by_length(krige):
    holes(krige, ["0,4,1", "4,4.4,11", "4.4,8.4,2"], ["0,4,A", "4,4.4,B", "4.4,8.4,A"], count=9)
    krige("composite", "p.gpkg", "--length", 4, "--domain", "rock")
    for layer in ("composites", "hole_assays"):
        words = "p.gpkg", "--value", "Mo_pct", "--layer", layer
        assert "from 0.1 to 1 times the usual" in krige.text("fit", *words, "--kernel", KERNEL)
        assert krige("stats", *words)["columns"][0]["mean"] == pytest.approx(16.4 / 8.4)
    only = krige.text("fit", "p.gpkg", "--value", "Mo_pct", "--kernel", KERNEL, "--where", "rock = 'A'")
    assert "weighed" not in only


@pytest.mark.parametrize("code", ["NC", "Core loss", "CLOSS", "SGNCRLSS", "no_core", "VOID", "Old stope"])
def test_lost_core_is_no_domain(krige, code):
    holes(
        krige,
        ["0,4,1", "4,8,2", "8,12,", "12,16,3"],
        ["0,5,A", f"5,6,{code}", "6,8,A", f"8,12,{code}", "12,16,A"],
    )
    report = krige("composite", "p.gpkg", "--length", 4, "--domain", "rock", "--unassayed", 0)
    assert (report["no_core"], report["no_core_length"]) == ([code], 5)
    assert composites("rock", "length", "Mo_pct") == [("A", 4, 1), ("A", 4, 2), ("A", 4, 3)]


def test_lost_core_grows_no_blocks_unless_asked(krige):
    holes(krige, ["0,4,1", "4,8,2", "8,12,5", "12,16,3"], ["0,8,A", "8,12,VOID", "12,16,XX"], count=9)
    write("at.csv", "x,y,z\n0,0,91\n0,0,85\n")

    def domains(*flags):
        krige("composite", "p.gpkg", "--length", 4, "--domain", "rock", *flags)
        fit(krige, "Mo_pct", "--kernel", KERNEL, "--domain", "rock")
        krige("predict", "p.gpkg", "at.csv", "--out", "out.gpkg", "--overwrite")
        return [name for (name,) in sql("out.gpkg", "SELECT domain FROM out")]

    assert domains() == ["A", "XX"]
    assert domains("--no-core", "xx") == ["A", "A"]
    assert domains("--no-core", "none") == ["VOID", "XX"]


def test_voids_among_points_get_no_model(krige):
    table(krige, "v,rock", ["50,Cavity", "60,Cavity"], lambda k: f"{k % 7},lime")
    report = fit(krige, "v", "--kernel", KERNEL, "--domain", "rock")
    assert [part["domain"] for part in report["domains"]] == ["lime"]
    assert "Cavity (--no-core)" in report["warnings"][0]
