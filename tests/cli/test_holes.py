"""import-holes and composite."""

from pathlib import Path

import numpy as np
import pytest
from drillholes import EXAMPLE, EXAMPLE_FLAGS, composites, read, tables, traces
from numpy.testing import assert_allclose
from projects import assert_valid_geopackage, files_under, rows, write

ONE = "A,1000,2000,500"


def problems(report):
    return [(each["kind"], each["hole"], each["table"], each["line"]) for each in report["problems"]]


def test_the_example_is_stored_as_it_is(krige):
    report = krige("import-holes", "p.gpkg", *EXAMPLE_FLAGS, "--crs", "EPSG:32750", "--problems", "list.csv")
    given = read(EXAMPLE / "assay.csv")
    assert (report["holes"], report["intervals"]) == (36, len(given["hole"]))
    assert [row["Cu_pct_text"] or f"{row['Cu_pct']:.2f}" for row in rows("p.gpkg", "hole_assays")] == list(
        given["Cu_pct"]
    )
    assert list(read("list.csv")["kind"]) == ["overlap"]
    assert len(traces("p.gpkg")) == 36
    assert_valid_geopackage("p.gpkg")
    assert "composite" in krige.fails("fit", "p.gpkg", "--value", "Cu_pct")
    assert "--append" in krige.fails("import-holes", "p.gpkg", *EXAMPLE_FLAGS)
    krige("info", "p.gpkg")


@pytest.mark.parametrize(("dip", "down"), [(-60, "negative"), (60, "positive")])
def test_either_dip_convention(krige, dip, down):
    report = krige("import-holes", "p.gpkg", *tables(collar=ONE, survey=f"A,0,90,{dip}", assay="A,0,100,1"))
    assert report["dip_down"] == down
    assert_allclose(traces("p.gpkg")["A"][-1], [1050, 2000, 413.40], atol=0.005)


def test_holes_that_go_up_stay_up_and_a_convention_that_cannot_be_told_is_refused(krige):
    def holes(*dips):
        return tables(
            collar="hole,x,y,z,depth " + " ".join(f"H{k},{k}000,2000,500,100" for k in range(len(dips))),
            survey=" ".join(f"H{k},0,0,{dip}" for k, dip in enumerate(dips)),
        )

    assert "--dip-down" in krige.fails("import-holes", "p.gpkg", *holes(-60, 30))
    assert not Path("p.gpkg").exists()
    krige("import-holes", "p.gpkg", *holes(-60, 30), "--dip-down", "negative")
    assert problems(krige("import-holes", "q.gpkg", *holes(-60, 30, -60, -70, -50))) == [
        ("upward", "H1", "collar", 3)
    ]
    assert_allclose([traces(project)["H1"][-1, 2] for project in ("p.gpkg", "q.gpkg")], 550)


def test_sparse_and_odd_surveys(krige):
    names = "none", "late", "north", "short", "coded"
    report = krige(
        "import-holes", "p.gpkg",
        *tables(
            collar=" ".join(f"{name},1000,2000,500" for name in names),
            survey="late,40,90,-30 north,0,359,-30 north,100,1,-30 "
            "short,10,90,-30 short,0,90,-30 coded,90000,90,-30",
            assay=" ".join(f"{name},0,100,1" for name in names),
        ),
    )  # fmt: skip
    toes = {name: line[-1] - [1000, 2000, 500] for name, line in traces("p.gpkg").items()}
    assert_allclose(toes["none"], [0, 0, -100])
    assert_allclose(toes["north"], [0, 86.6, -50], atol=0.01)
    assert_allclose([toes[name] for name in ("late", "short", "coded")], [[86.6, 0, -50]] * 3, atol=0.01)
    assert report["problem_counts"] == {"no_survey": 1, "survey_past_end": 1}


def test_one_list_gives_every_problem_by_hole_and_row(krige):
    report = krige(
        "import-holes", "p.gpkg",
        *tables(
            collar="hole,x,y,z,depth 007,1000,2000,500,10 7,1100,2000,500,10 "
            "007,1005,2000,500,10 B,,2000,500,10",
            survey="007,0,0,-60 007,5,40,-60 7,0,0,-90 7,5,0,-120",
            assay="007,0,1.001,1 007,1,2,3 007,4,6,1 007,5,7,3 007,8,8,9 7,0,12,2 C,0,1,5",
        ),
    )  # fmt: skip
    assert problems(report) == [
        ("unusable", "B", "collar", 5),
        ("unusable", "7", "survey", 5),
        ("unusable", "007", "assay", 6),
        ("orphan", "C", "assay", 8),
        ("repeated_collar", "007", "collar", 4),
        ("overlap", "007", "assay", 5),
        ("past_end", "7", "assay", 7),
        ("dogleg", "007", "survey", 3),
        ("gap", "007", "assay", 4),
        ("rounding", "007", "assay", 2),
    ]
    assert len(rows("p.gpkg", "hole_traces")) == 2
    made = krige("composite", "p.gpkg", "--length", 4)
    assert made["problem_counts"] == {"unusable": 1, "orphan": 1, "overlap": 1, "rounding": 1}
    assert (
        composites("p.gpkg", "hole", "length", "Cu_pct") == [("007", 2, 2), ("007", 3, 2)] + [("7", 4, 2)] * 3
    )


def test_depths_in_feet_on_a_grid_in_metres(krige):
    given = tables(collar="A,512000,7420000,500", assay="A,0,100,1")
    krige("import-holes", "p.gpkg", *given, "--crs", "EPSG:32750", "--units", "ft")
    krige("composite", "p.gpkg", "--length", 100)
    assert_allclose(rows("p.gpkg", "composites")[0]["place"], [512000, 7420000, 500 - 15.24])
    in_metres = tables(collar="B,512100,7420000,500", assay="hole,from_m,to_m,Cu_pct B,0,30.48,1")
    krige("import-holes", "p.gpkg", *in_metres, "--append")
    assert_allclose(composites("p.gpkg", "length"), 100)


def test_azimuths_turn_with_the_grid(krige):
    given = tables(collar="hole,lon,lat,z A,119.9,-60,500", survey="A,0,0,-30", assay="A,0,1000,1")
    krige("import-holes", "p.gpkg", *given, "--crs", "EPSG:4326", "--to-crs", "EPSG:32750")
    east, north, _ = np.ptp(traces("p.gpkg")["A"], axis=0)
    assert np.degrees(np.arctan2(east, north)) == pytest.approx(2.9 * np.sin(np.radians(60)), abs=0.01)


def test_other_names_and_ways_of_saving(krige):
    write("c.csv", "Collars\r\n\r\nSondage;Est;Nord;Cote\r\nA1;1000,5;2000,5;500\r\n", "utf-16")
    write("s.txt", "Hole ID\tDepth (m)\tInclination\tBearing\na1\t0\t60\t90\n")
    write("a.csv", "BHID;SampleID;Depth From;Depth To;Au g/t\nA1;1001;0;1,5;<0,02\nA1;1002;1,5;3;0,99\n")
    given = (
        "--collar",
        "c.csv",
        "--survey",
        "s.txt",
        "--assay",
        "a.csv",
        "--x",
        "Est",
        "--y",
        "Nord",
        "--z",
        "Cote",
    )
    assert "--hole" in krige.fails("import-holes", "p.gpkg", *given)
    assert krige("import-holes", "p.gpkg", *given, "--hole", "Sondage")["problem_counts"] == {
        "letter_case": 1
    }
    assert [grade["name"] for grade in krige("composite", "p.gpkg", "--length", 3)["grades"]] == ["Au g/t"]
    assert composites("p.gpkg", "Au g/t") == [(pytest.approx(0.5),)]


def test_appended_holes_reach_the_composites_and_a_name_is_never_reused(krige):
    krige("import-holes", "p.gpkg", *tables(collar=ONE, survey="A,0,0,-90", assay="A,0,4,9"))
    krige("composite", "p.gpkg", "--length", 4, "--cap", "Cu_pct=5")
    more = tables(collar="bhid,east,north,rl B,1100,2000,500", survey="B,0,0,90", assay="B,0,4,7")
    assert krige("import-holes", "p.gpkg", *more, "--append")["composited"] == ["composites"]
    assert composites("p.gpkg", "hole", "Cu_pct", "place") == [
        ("A", 5, (1000, 2000, 498)),
        ("B", 5, (1100, 2000, 498)),
    ]
    clash = tables(collar="A,1500,2000,500", assay="A,0,4,1")
    before = files_under()
    assert "another name" in krige.fails("import-holes", "p.gpkg", *clash, "--append")
    assert files_under() == before


def test_contacts_short_ends_and_caps(krige):
    given = tables(collar=ONE, assay="A,0,5,1 A,5,6,20 A,6,15.5,2", geology="A,0,5.5,ox A,5.5,15.5,fresh")
    krige("import-holes", "p.gpkg", *given)
    report = krige("composite", "p.gpkg", "--length", 4, "--domain", "rock", "--cap", "Cu_pct:ox=10")
    assert composites("p.gpkg", "rock", "length") == [("ox", 5.5), ("fresh", 4), ("fresh", 4), ("fresh", 2)]
    assert_allclose(composites("p.gpkg", "Cu_pct"), [[10 / 5.5], [17 / 4], [2], [2]])
    grade = report["grades"][0]
    assert (report["joined"], grade["capped"], grade["capped_metal"], grade["assayed_metal"]) == (1, 1, 5, 44)
    assert "ox, fresh" in krige.fails(
        "composite", "p.gpkg", "--length", 4, "--domain", "rock", "--cap", "Cu_pct:x=1"
    )
    assert "longer" in krige.fails("composite", "p.gpkg", "--length", 1e-9)


def test_core_that_was_never_assayed(krige):
    assay = "hole,from,to,Cu_pct,density A,0,2,1,2.5 A,2,4,NS, A,6,8,3, A,8,10,-999,"
    krige("import-holes", "p.gpkg", *tables(collar=ONE, assay=assay))
    report = krige("composite", "p.gpkg", "--length", 10)
    assert (report["grades"][0]["mean_omitted"], report["grades"][0]["mean_as_zero"]) == (2, 0.8)
    assert any("--unassayed" in warning for warning in report["warnings"])
    assert composites("p.gpkg", "length", "Cu_pct", "density", "density_length") == [(4, 2, 2.5, 2)]
    krige("composite", "p.gpkg", "--length", 10, "--unassayed", 0)
    assert composites("p.gpkg", "length", "Cu_pct", "density") == [(10, pytest.approx(0.8), 2.5)]


def test_babbitt_keeps_its_totals(krige, real_data):
    given = [
        word
        for name in ("collar", "survey", "assay")
        for word in (f"--{name}", real_data / f"babbitt/{name}_BABBITT.csv")
    ]
    report = krige("import-holes", "p.gpkg", *given, "--units", "ft")
    assert (report["holes"], report["intervals"], report["problem_counts"]["survey_past_end"]) == (
        399,
        35616,
        70,
    )
    krige("composite", "p.gpkg", "--length", 20)
    length, grade = np.array([row for row in composites("p.gpkg", "length", "CU") if row[1] is not None]).T
    assert_allclose([length.sum(), length @ grade], [209074.2, 76059.76], atol=0.01)


def test_wolfpass_is_near_the_vendors_coordinates(krige, real_data):
    folder = real_data / "wolfpass"
    given = {"collar": "collar", "survey": "survey", "assay": "WP_assay", "geology": "WP_lith"}
    flags = [word for name, file in given.items() for word in (f"--{name}", folder / f"Wolfpass_{file}.csv")]
    krige("import-holes", "p.gpkg", *flags)
    vendor = read(folder / "WP_assay.csv")
    ours = np.array(
        [
            row["place"]
            for row in sorted(rows("p.gpkg", "hole_assays"), key=lambda row: (row["hole"], row["depth_from"]))
        ]
    )
    order = np.lexsort([-vendor["Z"], vendor["Hole ID"]])
    apart = np.linalg.norm(ours - np.c_[vendor["X"], vendor["Y"], vendor["Z"]][order], axis=1)
    assert np.median(apart) < 0.3
    assert apart.max() < 5
