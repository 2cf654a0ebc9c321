"""Fixtures for the tests of the Python package, which is found through PYTHONPATH or is installed."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # Tests run side by side.
ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("KRIGE", ROOT / "build/krige")).resolve()


def ground(count, dims=2, seed=1):
    """Points, and a smooth field with noise."""
    chance = np.random.default_rng(seed)
    points = chance.uniform(0, 1000, (count, dims))
    return points, np.sin(points / 150).sum(axis=1) + chance.normal(0, 0.2, count)


@pytest.fixture
def meuse(tmp_path, monkeypatch):
    """Points and zinc. The test runs in a folder of its own, with meuse.csv in it."""
    monkeypatch.chdir(tmp_path)
    table = np.genfromtxt(shutil.copy(ROOT / "data/meuse.csv", tmp_path), delimiter=",", names=True)
    return np.c_[table["x"], table["y"]], table["zinc"]


@pytest.fixture
def command():
    """Runs krige, and returns its JSON."""
    return lambda *words: json.loads(subprocess.check_output([PROGRAM, *map(str, words), "--json", "-q"]))
