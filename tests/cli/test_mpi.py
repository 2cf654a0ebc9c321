"""Under mpirun, results equal those of one process, and a fault leaves everything whole."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from projects import files_under, sql

KERNEL = "matern(anisotropic) + nugget()"


def start(krige, processes, *words):
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    command = ["mpirun", *as_root, "--oversubscribe", "-n", processes, krige.program, *words]
    return subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def shared(krige, *words):
    job = start(krige, 3, *words, "--json")
    out, err = job.communicate(timeout=120)
    assert job.returncode == 0, err
    return json.loads(out)


def cells(path):
    return gdal.Open(path).ReadAsArray()


@pytest.fixture
def survey(krige):
    chance = np.random.default_rng(1)
    x, y = chance.uniform(0, 1000, (2, 5000))
    v = np.sin(x / 90) * np.cos(y / 40) + chance.normal(0, 0.2, x.size)
    np.savetxt("survey.csv", np.c_[x, y, v], delimiter=",", header="x,y,v", comments="")
    krige("import", "p.gpkg", "survey.csv", "--crs", "none")
    return krige("fit", "p.gpkg", "--value", "v", "--kernel", KERNEL)


def test_a_fit_is_the_same(krige, survey):
    assert shared(krige, "fit", "p.gpkg", "--value", "v", "--kernel", KERNEL) == survey
    assert sql("p.gpkg", "SELECT count(*) FROM krige_models") == [(1,)]


def test_rasters_and_realisations_are_the_same(krige, survey):
    one = krige("map", "p.gpkg", "--out", "one", "--resolution", 0.8, "--also", "p90")
    three = shared(krige, "map", "p.gpkg", "--out", "three", "--resolution", 0.8, "--also", "p90")
    assert three["grid"] == one["grid"]
    for name in ("mean", "variance", "p90"):
        assert np.array_equal(cells(f"one/{name}.tif"), cells(f"three/{name}.tif"), equal_nan=True)

    krige("simulate", "p.gpkg", "--count", 3, "--resolution", 1.5, "--out", "one.tif")
    shared(krige, "simulate", "p.gpkg", "--count", 3, "--resolution", 1.5, "--out", "three.tif")
    assert np.array_equal(cells("one.tif"), cells("three.tif"), equal_nan=True)


def test_all_take_the_jitter_that_one_of_them_needs(krige, survey):
    kernel = "matern(nu=2.5, sill=1, length=10)"
    krige("fit", "p.gpkg", "--value", "v", "--kernel", kernel)
    Path("twins.csv").write_text("x,y,v\n" + "".join(f"{990 + k / 1000},990,0.1\n" for k in range(5)))
    krige("import", "p.gpkg", "twins.csv", "--append")
    one = krige("map", "p.gpkg", "--out", "one", "--extent", "0,0,100,100")
    assert any("jitter" in warning for warning in one["warnings"])
    three = shared(krige, "map", "p.gpkg", "--out", "three", "--extent", "0,0,100,100")
    assert three["warnings"] == one["warnings"]
    assert np.array_equal(cells("one/mean.tif"), cells("three/mean.tif"))


def test_a_backtest_is_the_same(krige, survey):
    site = "--extent", "0,0,300,300", "--size", 30, "--step", 15
    words = "backtest", "p.gpkg", *site, "--cutoff", 0, "--start-grid", 9, "--holes", 6, "--starts", 3
    assert shared(krige, *words)["strategies"] == krige(*words)["strategies"]


def test_domains_blocks_and_levels_are_the_same(krige):
    holes = Path(__file__).parents[2] / "data/holes"
    tables = [f"--{name}={holes / name}.csv" for name in ("collar", "survey", "assay", "geology")]
    krige("import-holes", "p.gpkg", "--crs", "EPSG:32750", *tables)
    krige("composite", "p.gpkg", "--length", 8, "--domain", "rock", "--unassayed", 0)
    model = "--domain", "rock", "--kernel", "exponential() + nugget()", "--transform", "log"
    fit = "fit", "p.gpkg", "--value", "Cu_pct", *model
    assert shared(krige, *fit) == krige(*fit)
    for name, run in ("one", krige), ("three", lambda *words: shared(krige, *words)):
        run("blocks", "p.gpkg", "--size", "20,20,10", "--out", f"{name}.csv")
        run("map", "p.gpkg", "--level", 400, "--out", name)
    assert Path("one.csv").read_bytes() == Path("three.csv").read_bytes()
    assert np.array_equal(cells("one/mean.tif"), cells("three/mean.tif"), equal_nan=True)


def test_another_verb_runs_once(krige, survey):
    assert shared(krige, "import", "p.gpkg", "survey.csv", "--append")["rows"] == 5000
    assert sql("p.gpkg", "SELECT count(*) FROM survey") == [(10000,)]


@pytest.mark.parametrize("flags", [("--value", "gold"), ("--value", "v", "--kernel", "matren()")])
def test_an_error_is_said_once(krige, survey, flags):
    job = start(krige, 3, "fit", "p.gpkg", *flags)
    _, err = job.communicate(timeout=60)
    assert job.returncode != 0
    assert err.count("error: ") == 1
    assert "another process" not in err


@pytest.mark.parametrize("victim", [0, 2])
def test_a_death_ends_the_job_and_changes_nothing(krige, survey, victim):
    krige("map", "p.gpkg", "--out", "maps")
    before = files_under()
    job = start(krige, 3, "map", "p.gpkg", "--out", "maps", "--resolution", 0.05, "--overwrite")
    deadline = time.monotonic() + 60
    while not list(Path("maps").glob(".krige-staging*/*.tif")):
        assert job.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.05)
    for child in subprocess.check_output(["pgrep", "-P", str(job.pid)], text=True).split():
        if f"OMPI_COMM_WORLD_RANK={victim}\0".encode() in Path(f"/proc/{child}/environ").read_bytes():
            os.kill(int(child), signal.SIGKILL)
    _, err = job.communicate(timeout=30)
    assert job.returncode != 0
    assert f"rank {victim}" in err
    assert {path: held for path, held in files_under().items() if ".krige-staging" not in str(path)} == before
