"""Projects that are old, busy, read-only, edited or damaged."""

import os
import random
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest
from osgeo import gdal, ogr
from projects import assert_valid_geopackage, files_under, rows, sql, write

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture
def fitted(krige):
    """Three samples in layer `soil`, a model of `Au`, and a plan."""
    return Path(shutil.copy(FORMATS / "1.gpkg", "old.gpkg"))


def test_every_stored_format_opens(krige):
    for number in range(1, len(list((FORMATS.parents[2] / "schemas/migrations").glob("*.sql"))) + 1):
        shutil.copy(FORMATS / f"{number}.gpkg", "old.gpkg")
        report = krige("info", "old.gpkg")
        assert [(layer["name"], layer["rows"]) for layer in report["layers"]] == [("soil", 3), ("plan", 1)]
        assert [item["stale"] for item in report["models"] + report["outputs"]] == [False, False]
        krige("import", "old.gpkg", write("more.csv", "x,y,Au\n180500,331000,<0.2\n"), "--append")
        assert_valid_geopackage("old.gpkg")


def test_a_newer_format_is_refused_untouched(krige, project, meuse):
    sql(project, "UPDATE krige_store SET format = format + 1")
    before = files_under()
    assert "newer" in krige.fails("info", project)
    assert "newer" in krige.fails("import", project, meuse, "--append")
    assert files_under() == before


def test_another_geopackage_is_not_taken_over(krige, project, meuse):
    gdal.VectorTranslate("theirs.gpkg", str(project), options="meuse")
    before = files_under()
    assert "not a krige project" in krige.fails("import", "theirs.gpkg", meuse)
    assert files_under() == before


def test_staleness_follows_content(krige, fitted):
    def edit(statement):
        source = ogr.Open(str(fitted), update=1)
        source.ExecuteSQL(statement)
        del source
        report = krige("info", fitted)
        assert report["outputs"][0]["stale"] == report["models"][0]["stale"]
        return report["models"][0]["stale"]

    assert not edit("SELECT CreateSpatialIndex('soil', 'geom')")
    assert not edit("ALTER TABLE soil ADD COLUMN remark TEXT")
    assert not edit("UPDATE soil SET remark = 'seen'")
    assert edit("UPDATE soil SET Au = 9 WHERE fid = 1")
    assert not edit("UPDATE soil SET Au = 1.5 WHERE fid = 1")
    assert edit("UPDATE soil SET geom = (SELECT geom FROM plan) WHERE fid = 1")
    assert edit("DROP TABLE soil")


def test_a_spatial_index_and_an_open_gis_are_tolerated(krige, project):
    source = ogr.Open(str(project), update=1)
    source.ExecuteSQL("SELECT CreateSpatialIndex('meuse', 'geom')")
    del source
    with closing(sqlite3.connect(project)) as gis:
        gis.execute("PRAGMA journal_mode = WAL")
        gis.execute("SELECT count(*) FROM meuse").fetchall()
        krige("import", project, write("more.csv", "x,y,zinc\n170000,330000,5\n"), "--append")
        subprocess.run(["cp", project, "copy.gpkg"], check=True)
    assert sql("copy.gpkg", "SELECT id FROM rtree_meuse_geom WHERE maxx < 175000") == [(156,)]
    assert_valid_geopackage("copy.gpkg")


def test_commands_wait_for_each_other(krige, project, meuse):
    command = [krige.program, "import", project, meuse, "--append"]
    running = [
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(4)
    ]
    assert [process.wait() for process in running] == [0] * 4
    assert len(rows(project, "meuse")) == 5 * 155


def test_a_project_that_stays_locked_is_called_busy(krige, project, meuse):
    with closing(sqlite3.connect(project)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert krige("info", project)["layers"][0]["rows"] == 155
        assert "busy" in krige.fails("import", project, meuse, "--append")


@pytest.fixture
def visitor(krige):
    """A folder that anyone can reach, and options that run the program as one whom permissions bind."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        krige.program = shutil.copy(krige.program, folder)
        (folder / "100% #1?").mkdir()
        yield folder / "100% #1?", {"cwd": folder, "user": "nobody" if os.geteuid() == 0 else None}


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o555), (0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_project_can_be_read(krige, project, meuse, visitor, journal, file_mode, folder_mode):
    folder, options = visitor
    krige("fit", project, "--value", "zinc", "--kernel", "exponential(sill=1e5,length=300)+nugget(sill=1e4)")
    sql(project, f"PRAGMA journal_mode = {journal}")
    project, meuse = (Path(shutil.copy(file, folder)) for file in (project, meuse))
    project.chmod(file_mode)
    folder.chmod(folder_mode)
    before = files_under(folder)
    assert krige("info", project, **options)["layers"][0]["rows"] == 155
    for verb, *flags in (
        ["predict", meuse, "--out", "at.csv"],
        ["map", "--resolution", 200, "--out", "maps"],
        ["validate", "--out", "left.csv"],
        ["variogram", "--out", "lags.csv"],
        ["simulate", "--resolution", 200, "--out", "draws.tif"],
        ["blocks", "--size", "200,200", "--out", "blocks.csv"],
        ["report", "--resolution", 200, "--out", "report.html"],
    ):
        assert any("read-only" in warning for warning in krige(verb, project, *flags, **options)["warnings"])
        assert (folder.parent / flags[-1]).exists()
    assert "read-only" in krige.fails("import", project, meuse, "--append", **options)
    if folder_mode == 0o555:
        assert "Choose a folder" in krige.fails("import", folder / "new.gpkg", meuse, **options)
    assert files_under(folder) == before


def test_a_read_only_project_is_not_read_without_its_journal(krige, project, visitor):
    folder, options = visitor
    with closing(sqlite3.connect(project)) as killed:
        killed.execute("PRAGMA cache_size = 1")
        killed.execute("UPDATE meuse SET source = zeroblob(9999)")
        subprocess.run(["cp", project, f"{project}-journal", folder], check=True)
    (folder / project).chmod(0o444)
    folder.chmod(0o555)
    assert "-journal. Copy both" in krige.fails("info", folder / project, **options)


def test_a_project_stays_locked_when_it_is_also_an_input(krige, project):
    krige("fit", project, "--value", "zinc", "--kernel", "exponential(sill=1e5,length=300)+nugget(sill=1e4)")
    lease = (
        '{"type": "Polygon", "coordinates": [[[5.7, 50.9], [5.8, 50.9], [5.8, 51], [5.7, 51], [5.7, 50.9]]]}'
    )
    gdal.VectorTranslate(str(project), write("lease.geojson", lease), options="-update -nln lease")
    words = ["map", project, "--mask", project, "--resolution", "1", "--exact", "--out", "maps"]
    with subprocess.Popen([krige.program, *words], stderr=subprocess.DEVNULL) as mapping:
        while not any(file.stat().st_size for file in Path().glob("maps/*/mean.tif")):
            assert mapping.poll() is None
            time.sleep(0.01)
        with closing(sqlite3.connect(project, timeout=0)) as other, pytest.raises(sqlite3.OperationalError):
            other.execute("BEGIN IMMEDIATE")
        mapping.terminate()


def test_damage_gets_a_message_and_not_a_crash(krige, fitted):
    whole = fitted.read_bytes()
    used = [i for i, byte in enumerate(whole) if byte]
    chance = random.Random(1)
    refusals = 0
    for case in range(30):
        damaged = bytearray(whole[: chance.randrange(len(whole))] if case < 5 else whole)
        for position in chance.sample(used, 0 if case < 5 else 5):
            damaged[position] = chance.randrange(128)
        fitted.write_bytes(damaged)
        done = krige.raw("info", fitted, errors="replace")
        assert done.returncode == 0 or (done.returncode == 1 and done.stderr.startswith("error: ")), (
            done.stderr
        )
        refusals += done.returncode
    assert refusals >= 5
