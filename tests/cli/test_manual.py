"""Runs the commands that the manual shows, in a folder that looks like a checkout.

A page's blocks that are marked `sh` run in order. Unmarked ones stand for a user's own files, and are run
only where this test makes such files.
"""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, ROOT
from fields import save, scatter
from osgeo import gdal

CALLS_KRIGE = re.compile(r"^(?:mpirun .*)?(?:build/)?krige ", re.MULTILINE)
SETS_UP = ("tools/", "git ", "cd ", "sudo ", "pip ", "cmake ")


def blocks_of(page, language):
    """Those that call krige. All of the README's count as marked."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    unmarked = "sh" if page.name == "README.md" else ""
    return [text for marked, text in blocks if (marked or unmarked) == language and CALLS_KRIGE.search(text)]


def run(shown):
    """All but the lines that build or install krige."""
    Path("data").symlink_to(ROOT / "data")
    Path("build").symlink_to(PROGRAM.parent)
    script = "\n".join(line for line in shown.splitlines() if not line.startswith(SETS_UP))
    environment = {
        **os.environ,
        "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}",
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
    }
    done = subprocess.run(
        ["bash", "-exc", script], env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr


PAGES = sorted(page for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")] if blocks_of(page, "sh"))
# The Walker Lake data may not be redistributed.
PLANNING = [text for text in blocks_of(ROOT / "docs/planning.md", "") if "walker" not in text]


def test_the_tutorials_are_among_the_pages():
    assert {"README.md", "tutorial.md", "drillholes.md"} <= {page.name for page in PAGES}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs(krige, page):
    run("".join(blocks_of(page, "sh")))


@pytest.mark.parametrize("shown", PLANNING, ids=lambda shown: shown.split()[1])
def test_an_example_of_planning_runs(krige, project, shown):
    krige("fit", project, "--value", "zinc", "--kernel", "matern() + nugget()", "--transform", "log")
    places = scatter(30) + [179_200, 330_300]
    save("pads.csv", places, dollars=np.linspace(1e5, 5e5, 30))
    save("sites.csv", places)
    save("assays.csv", places[:3], zinc=[200, 450, 700])
    outline = "POLYGON((179000 330000,180500 330000,180500 332000,179000 332000,179000 330000))"
    Path("lease.csv").write_text(f'id,WKT\n1,"{outline}"\n')
    gdal.VectorTranslate("lease.gpkg", "lease.csv", dstSRS="EPSG:28992", reproject=False)
    heat, rate, layers = scatter(15, 3, side=1).T
    settings = {"heat": 20 + 60 * heat, "rate": 10 ** (-4 * rate), "layers": np.ceil(12 * layers)}
    save("runs.csv", [], **settings, **{"yield": np.sin(3 * heat) + rate * layers})
    run(shown)


def test_the_cpp_example_is_the_one_that_is_built():
    assert (ROOT / "tests/package/main.cpp").read_text() in (ROOT / "docs/installing.md").read_text()
