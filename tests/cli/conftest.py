"""Fixtures for the tests that drive the built program."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
from osgeo import gdal

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("KRIGE", ROOT / "build/krige")).resolve()
SCHEMAS = {path.name: json.loads(path.read_text()) for path in (ROOT / "schemas/json").glob("*.json")}

gdal.UseExceptions()


def check_schema(name, report):
    schema = SCHEMAS[f"{name}.json"]
    resolver = jsonschema.RefResolver("", schema, store=SCHEMAS)
    jsonschema.Draft202012Validator(schema, resolver=resolver).validate(report)


class Krige:
    """Runs the program in the current folder."""

    program = PROGRAM

    def raw(self, *words, **options):
        command = [self.program, *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, **options)

    def __call__(self, verb, *words, **options):
        """Expects success, and returns the JSON after checking it against the verb's schema."""
        done = self.raw(verb, *words, "--json", **options)
        assert done.returncode == 0, done.stderr
        report = json.loads(done.stdout)
        is_suite = "members" in report and verb != "anomalies"
        check_schema("suite" if is_suite else verb, report)
        return report

    def text(self, *words, **options):
        """Expects success, and returns what a person reads."""
        done = self.raw(*words, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def fails(self, *words, status=1, **options):
        """Expects a refusal, and returns its message."""
        done = self.raw(*words, "--json", **options)
        assert done.returncode == status, done.stdout + done.stderr
        report = json.loads(done.stdout)
        check_schema("error", report)
        assert report["error"].splitlines()[0] in done.stderr
        return report["error"]


@pytest.fixture
def krige(tmp_path, monkeypatch):
    """The program. The test runs in an empty folder of its own."""
    monkeypatch.chdir(tmp_path)
    return Krige()


@pytest.fixture
def meuse(tmp_path):
    """A copy of the example table."""
    return Path(shutil.copy(ROOT / "data/meuse.csv", tmp_path))


@pytest.fixture
def project(krige, meuse):
    """A project with the example's samples in layer `meuse`."""
    krige("import", "site.gpkg", meuse, "--crs", "EPSG:28992")
    return Path("site.gpkg")


@pytest.fixture
def real_data():
    """The folder of real data sets, which may not be redistributed."""
    folder = Path(os.environ.get("KRIGE_REAL_DATA", ROOT.parent / "shared/data"))
    if not folder.is_dir():
        pytest.skip("no real data: set KRIGE_REAL_DATA")
    return folder
