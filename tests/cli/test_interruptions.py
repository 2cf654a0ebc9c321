"""Each writing verb is all or nothing when it is killed, interrupted or out of space.

KRIGE_KILLS sets how many times each case is stopped. To cover another verb, add it to CASES.
"""

import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from drillholes import EXAMPLE

IMPORT = "import p.gpkg ../many.csv --crs none"
MODEL = "--value v --kernel exponential(sill=1,length=100)+nugget(sill=0.1) --where x<500"
FIT = f"fit p.gpkg {MODEL}"
MAP = "map p.gpkg --out maps --resolution 10"
HOLES = "import-holes p.gpkg --collar ../holes/collar.csv --survey ../holes/survey.csv --units m"
ASSAYED = HOLES + " --assay ../holes/assay.csv"
COMPOSITE = "composite p.gpkg --length 12 --unassayed omit"
SOLID = [
    ASSAYED,
    COMPOSITE,
    "fit p.gpkg --value Cu_pct --kernel exponential(sill=1,length=60)+nugget(sill=1)",
]
BLOCKS = "blocks p.gpkg --size 40,40,40 --out blocks.gslib"

# The commands that prepare a folder, and the one that is stopped.
CASES = {
    "import": ([], IMPORT),
    "second layer": ([IMPORT], IMPORT + " --layer second"),
    "append": ([IMPORT], IMPORT + " --append"),
    "fit": ([IMPORT], FIT),
    "map over a map": ([IMPORT, FIT, MAP + " --also sd", FIT + " --mean 4"], MAP + " --overwrite"),
    "predict": ([IMPORT, FIT], "predict p.gpkg ../many.csv --out at.csv"),
    "recommend": ([IMPORT, FIT], "recommend p.gpkg --count 2 --size 100 --step 100 --out next.csv"),
    "simulate": ([IMPORT, FIT], "simulate p.gpkg --count 2 --resolution 20 --out draws.tif"),
    "validate": ([IMPORT, FIT], "validate p.gpkg --holdout 0.5 --out left.csv"),
    "variogram": ([IMPORT, FIT], "variogram p.gpkg --out lags.csv"),
    "report": ([IMPORT, FIT], "report p.gpkg --resolution 10 --out report.html"),
    "import-holes": ([], ASSAYED + " --problems problems.csv"),
    "composite": ([ASSAYED], COMPOSITE),
    "blocks": (SOLID, BLOCKS),
    "tonnage": ([*SOLID, BLOCKS], "tonnage p.gpkg --density 3 --cutoffs 0 --realisations 2 --out tonnes.csv"),
    "inclined holes": ([*SOLID, BLOCKS], "recommend p.gpkg --count 1 --step 300 --length 99 --out plan.csv"),
    "run": ([], f"run ../many.csv --crs none {MODEL} --resolution 20 --count 1 --size 500 --out out"),
}


def content(file):
    """A GeoPackage's tables, without the times in them, or any other file's bytes."""
    if file.suffix != ".gpkg":
        return file.read_bytes()
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        tables = {}
        for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            names = [row[1] for row in database.execute(f'PRAGMA table_info("{table}")')]
            columns = ", ".join(
                f'"{name}"' for name in names if name not in ("made", "last_change", "content")
            )
            tables[table] = hash(tuple(database.execute(f'SELECT {columns} FROM "{table}"')))
        return tables


def state():
    """What a user sees: a killed command may leave a hidden folder, and SQLite's journal."""
    files = [file for file in Path("work").rglob("*") if file.is_file() and ".krige-staging" not in str(file)]
    return {file: content(file) for file in files if not file.name.endswith("-journal")}


class Trial:
    def __init__(self, krige, preparation, command):
        chance = random.Random(1)
        cells = ((chance.uniform(0, 1e4), chance.uniform(0, 1e4), chance.gauss(5, 1)) for _ in range(40_000))
        Path("many.csv").write_text("x,y,v\n" + "".join(f"{x},{y},{v}\n" for x, y, v in cells))
        shutil.copytree(EXAMPLE, "holes")
        Path("work").mkdir()
        for step in preparation:
            krige(*step.split(), cwd="work")
        shutil.copytree("work", "prepared")
        self.command = [krige.program, *command.split()]
        self.before = state()
        sizes = {file: file.stat().st_size for file in self.before}
        start = time.monotonic()
        assert self.start().wait() == 0
        self.seconds = time.monotonic() - start
        self.after = state()
        # A project that does not grow is changed in place, and only its journal needs room: a page or more.
        changed = [file for file in self.after if self.after[file] != self.before.get(file)]
        self.largest = max(
            4096 if file.suffix == ".gpkg" and file.stat().st_size == sizes.get(file) else file.stat().st_size
            for file in changed
        )

    def reset(self):
        shutil.rmtree("work")
        shutil.copytree("prepared", "work")

    def start(self, **options):
        return subprocess.Popen(
            self.command, cwd="work", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
        )


@pytest.fixture(params=CASES)
def trial(krige, request):
    return Trial(krige, *CASES[request.param])


def test_killed_at_random_moments(trial):
    chance = random.Random(2)
    for _ in range(int(os.environ.get("KRIGE_KILLS", "8"))):
        trial.reset()
        process = trial.start()
        time.sleep(chance.uniform(0.2, 1.1) * trial.seconds)
        process.send_signal(chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGTERM]))
        process.wait()
        now = state()
        # A kill can fall between two renames, so each file is judged by itself.
        for file in {*now, *trial.before, *trial.after}:
            assert now.get(file) in (trial.before.get(file), trial.after.get(file)), file
        assert process.returncode != 0 or now == trial.after
        assert process.returncode != 1 or now == trial.before


def test_the_next_command_clears_up_after_a_killed_one(krige, meuse):
    Path(".krige-staging-abcdef").mkdir()
    Path(".krige-staging-abcdef/p.gpkg").write_text("half")
    krige("import", "p.gpkg", meuse)
    assert sorted(os.listdir()) == ["meuse.csv", "p.gpkg"]


def test_out_of_space_at_several_sizes(trial):
    for share in (0, 0.01, 0.3, 0.7, 0.999):
        trial.reset()
        limit = int(share * trial.largest)
        process = trial.start(
            preexec_fn=lambda limit=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        )
        assert process.wait() == 1
        assert state() == trial.before
        assert not list(Path("work").rglob(".krige-staging*"))


@pytest.mark.skipif(
    "KRIGE_FULL_DISK" not in os.environ, reason="mounts a tmpfs: set KRIGE_FULL_DISK, as root"
)
def test_a_disk_that_really_fills(trial):
    def mount(*options):
        subprocess.run(["mount", *options, "tmpfs", "work"], check=True)

    trial.reset()
    mount("-t", "tmpfs")
    statuses = []
    try:
        for share in (0, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 1.02, 1.1, 1.3, 1.6, 2, 3, 100):
            mount("-o", "remount,size=1g")
            for old in Path("work").iterdir():
                shutil.rmtree(old) if old.is_dir() else old.unlink()
            shutil.copytree("prepared", "work", dirs_exist_ok=True)
            mount("-o", f"remount,size={shutil.disk_usage('work').used + max(1, int(share * trial.largest))}")
            statuses.append(trial.start().wait())
            assert state() == {0: trial.after, 1: trial.before}[statuses[-1]], share
            assert not list(Path("work").rglob(".krige-staging*"))
    finally:
        subprocess.run(["umount", "work"], check=True)
    assert (statuses[0], statuses[-1]) == (1, 0)
