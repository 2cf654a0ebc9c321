"""Runs the commands that the manual shows: each page's in order, in a folder that looks like a checkout."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = ["docs/tutorial.md", "docs/coming-from.md"]
CALLS_KRIGE = re.compile(r"^(?:mpirun .*)?(?:build/)?krige ", re.MULTILINE)
SETS_UP = ("tools/", "git ", "cd ", "sudo ", "pip ", "cmake ")


def script_of(page):
    """The blocks that call krige, without their lines that build or install it."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    shown = "".join(text for language, text in blocks if language in ("", "sh") and CALLS_KRIGE.search(text))
    return "\n".join(line for line in shown.splitlines() if not line.startswith(SETS_UP))


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_run(krige, page):
    script = script_of(page)
    assert CALLS_KRIGE.search(script)
    Path("data").symlink_to(ROOT / "data")
    Path("build").symlink_to(krige.program.parent)
    environment = {
        **os.environ,
        "PATH": f"{krige.program.parent}:{os.environ['PATH']}",
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
    }
    done = subprocess.run(
        ["bash", "-exc", script], env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr


def test_the_cpp_example_is_the_one_that_is_built():
    assert (ROOT / "tests/package/main.cpp").read_text() in (ROOT / "docs/installing.md").read_text()
