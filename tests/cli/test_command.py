"""What holds for every verb."""

import re

import pytest
from conftest import SCHEMAS


def test_each_verb_has_an_example_and_a_schema(krige):
    verbs = re.findall(r"^  (\S+)", krige.text("--help").split("Verbs:")[1], re.MULTILINE)
    assert "import" in verbs
    for verb in verbs:
        assert f"Example:\n  krige {verb} " in krige.text(verb, "--help")
        assert f"{verb}.json" in SCHEMAS


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("improt", "import, "),
        ("import p.gpkg", "FILE"),
        ("info p.gpkg --colour", "--colour"),
        ("info p.gpkg --threads 0", "--threads"),
        ("info p.gpkg --seed -1", "--seed"),
        ("import p.gpkg a.csv --decimal dot", "point comma"),
        ("import p.gpkg a.csv --crs 4326 --crs 3857", "--crs"),
        ("import a.csv p.gpkg", ".gpkg"),
    ],
)
def test_bad_usage_exits_with_2(krige, words, cause):
    assert cause in krige.fails(*words.split(), status=2)


def test_results_go_to_stdout_and_the_rest_to_stderr(krige, project, meuse):
    done = krige.raw("import", project, meuse, "--append", "-q", "--threads", 1, "--seed", 7)
    assert done.stdout.startswith("Appended 155 rows")
    assert done.stderr.startswith("warning: ")
    failed = krige.raw("info", "none.gpkg")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "krige import none.gpkg" in failed.stderr


def test_info_shows_the_command_that_repeats_the_work(krige, meuse):
    krige.text("import", "p.gpkg", "meuse.csv", "--layer", "it's mine")
    source = krige("info", "p.gpkg")["layers"][0]["sources"][0]
    assert (source["path"], source["command"]) == (
        "meuse.csv",
        "krige import p.gpkg meuse.csv --layer 'it'\\''s mine'",
    )
