"""The command's verbs, as functions."""

import inspect
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM

import libkrige as lk
from libkrige import verbs


def helped(*words):
    return subprocess.check_output([PROGRAM, *words, "--help"], text=True)


def test_every_verb_and_flag_is_there():
    names = re.findall(r"^  (\S+)", helped().split("Verbs:")[1], re.MULTILINE)
    assert "run" in names
    for name in names:
        function = getattr(verbs, "import_" if name == "import" else name.replace("-", "_"))
        keywords = {word.rstrip("_").replace("_", "-") for word in inspect.signature(function).parameters}
        assert set(re.findall(r"^  --([a-z-]+)", helped(name), re.MULTILINE)) - keywords == {"json"}


def test_run_gives_the_json_and_files_of_the_command(meuse, command):
    flags = ["--value", "zinc", "--crs", "28992", "--kernel", "matern() + nugget()", "--count", 2]
    expected = command("run", "meuse.csv", *flags, "--out", "out")
    Path("out").rename("before")
    stages = set()
    got = verbs.run(
        Path("meuse.csv"),
        value="zinc",
        crs=28992,
        kernel=lk.matern() + lk.nugget(),
        count=np.int64(2),
        out="out",
        progress=lambda stage, done: stages.add(stage),
    )
    assert got == expected
    assert "mean.tif" in str(got)
    assert "Fitting" in stages
    for name in ("mean.tif", "next_holes.csv"):
        assert Path("out", name).read_bytes() == Path("before", name).read_bytes()


def test_lists_repeats_and_switches(meuse):
    verbs.import_("p.gpkg", "meuse.csv", crs="none", rename={"zinc": "Zn", "lead": "Pb"})
    assert verbs.fit("p.gpkg", value="Zn", priors=False, trend="constant", transform="log")["priors"] is False
    extent = np.array([179_000.0, 330_000, 180_000, 332_000])
    grid = verbs.map("p.gpkg", out="maps", extent=extent, resolution=100, also=["sd", "p10"], exact=False)[
        "grid"
    ]
    assert (grid["columns"], grid["rows"]) == (10, 20)
    assert Path("maps/p10.tif").exists()
    source = verbs.info("p.gpkg")["layers"][0]["sources"][0]
    assert source["command"] == "krige import p.gpkg meuse.csv --rename zinc=Zn --rename lead=Pb --crs none"


def test_failures_and_warnings_are_ordinary(meuse):
    verbs.import_("p.gpkg", "meuse.csv", crs="none")
    with pytest.warns(lk.KrigeWarning) as caught:
        verbs.import_("p.gpkg", "meuse.csv", append=True)
    assert caught[0].filename == __file__
    with pytest.raises(lk.Error, match="gold"):
        verbs.fit("p.gpkg", value="gold")
    with pytest.raises(lk.Error, match="missing"):
        verbs.info("missing\udcff.gpkg")
    with pytest.raises(lk.UsageError, match="trend"):
        verbs.fit("p.gpkg", value="zinc", trend="wavy")
    with pytest.raises(TypeError, match="value"):
        verbs.fit("p.gpkg", value=None)
    with pytest.raises(ValueError, match="project"):
        verbs.info("p.gpkg\0x")


def test_an_exception_in_progress_cancels_and_changes_nothing(meuse):
    verbs.import_("p.gpkg", "meuse.csv", crs="none")
    with pytest.raises(ZeroDivisionError):
        verbs.fit("p.gpkg", value="zinc", progress=lambda stage, done: 1 / 0)
    assert verbs.info("p.gpkg")["models"] == []
