"""Candidates, block centres and known ground take the flags that the reader asks for."""

from pathlib import Path

import pytest
from drillholes import even_ground, read
from projects import write

CLEAN = "x,y,z,v\n1025.125,2025.125,450.125,1\n1075.125,2075.125,450.125,2\n"
ODD = "a;b;c;v\n1025,125;2025,125;450,125;1,000\n1075,125;2075,125;450,125;2,000\n"
FLAGS = ["--x", "a", "--y", "b", "--z", "c"]


def test_block_centres_are_read_the_same_way_by_later_verbs(krige):
    project = even_ground(krige, "--units", "m")

    def tonnes(name, text, *flags):
        krige(
            "blocks", project, "--size", "10,10,10", "--onto", write(name, text), "--out", "b" + name, *flags
        )
        krige("tonnage", project, "--density", 3, "--cutoffs", 0, "--out", "t" + name)
        return read("t" + name)["tonnes"][0]

    assert tonnes("odd.csv", ODD, *FLAGS) == tonnes("clean.csv", CLEAN) == pytest.approx(6000)


def test_pads_of_inclined_holes(krige):
    project = even_ground(krige, "--units", "m")
    plan = ["recommend", project, "--count", 1, "--size", "50,50,50", "--length", 40]
    krige(*plan, "--candidates", write("clean.csv", CLEAN), "--out", "a.csv")
    krige(*plan, "--candidates", write("odd.csv", ODD), "--out", "b.csv", *FLAGS)
    for name in ("x", "y", "z", "score"):
        assert read("a.csv")[name] == read("b.csv")[name]


def test_pads_with_ambiguous_numbers(krige, project):
    krige("fit", project, "--value", "zinc", "--kernel", "exponential(sill=1e5,length=300)+nugget(sill=1e4)")
    write("pads.csv", "x;y;cost\n179500;331000;1,500\n180500;332000;2,500\n")
    plan = ["recommend", project, "--count", 2, "--candidates", "pads.csv", "--out", "plan.csv"]
    assert "--decimal" in krige.fails(*plan)
    assert not Path("plan.csv").exists()
    krige(*plan, "--decimal", "comma")
    assert sorted(read("plan.csv")["cost"]) == [1.5, 2.5]


def test_the_aim_of_a_pad_is_never_passed_over(krige):
    project = even_ground(krige, "--units", "m")
    plan = [
        "recommend",
        project,
        "--count",
        1,
        "--size",
        "50,50,50",
        "--candidates",
        "a.csv",
        "--out",
        "b.csv",
    ]
    write("a.csv", "x,y,RL,Az,Dip (deg),Max depth (m)\n1040,2040,500,77,(61),43\n")
    assert "column 'Dip (deg)' has '(61)'" in krige.fails(*plan)
    write("a.csv", "x,y,RL,Az,Dip (deg),Max depth (m)\n1040,2040,500,77,-61,43\n")
    krige(*plan)
    assert [read("b.csv")[name][0] for name in ("azimuth", "dip", "length")] == [77, -61, 43]
