#!/usr/bin/python3
"""Runs krige and the installed peers side by side, and prints ratios, peak memory and accuracy.

krige is timed as a whole process, a peer by its computing time alone. To add a group of jobs, write a file
jobs_NAME.py beside this one, whose JOBS maps each job's name to a function of a Bench.
"""

import argparse
import importlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import Bench, FailedError, Settings, SkippedError

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def all_groups() -> dict[str, dict[str, Callable[[Bench], None]]]:
    files = sorted(HERE.glob("jobs_*.py"))
    return {file.stem.removeprefix("jobs_"): importlib.import_module(file.stem).JOBS for file in files}


def main() -> int:
    groups = all_groups()
    jobs = {name: job for group in groups.values() for name, job in group.items()}
    listing = "\n".join(
        f"{group}:\n" + "\n".join(f"  {name:<14}{job.__doc__}" for name, job in members.items())
        for group, members in groups.items()
    )
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=listing, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("jobs", nargs="*", metavar="JOB", help="jobs or groups (default: all)")
    parser.add_argument("--krige", type=Path, default=ROOT / "build/krige", help="the program")
    parser.add_argument(
        "--python", default=sys.executable, help="an interpreter with PyKrige and scikit-learn"
    )
    parser.add_argument("--rscript", default="Rscript", help="an Rscript with gstat and GpGp")
    parser.add_argument(
        "--unset", action="append", default=[], metavar="NAME", help="hide a variable from --python"
    )
    parser.add_argument("--no-peers", action="store_true", help="run krige alone")
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("KRIGE_REAL_DATA", ROOT.parent / "shared/data"),
        help="the real data sets",
    )
    parser.add_argument(
        "--scale",
        type=float,
        default=1,
        help="shrink samples and cells to this share; targets are then not judged",
    )
    parser.add_argument("--repeats", type=int, default=3, help="krige's time is the median of this many runs")
    given = parser.parse_args()
    names = [name for word in given.jobs or groups for name in groups.get(word, [word])]
    if unknown := [name for name in names if name not in jobs]:
        parser.error(f"no job {', '.join(unknown)}; --help lists them")
    if not 0 < given.scale <= 1 or given.repeats < 1:
        parser.error("--scale is above 0 and at most 1, and --repeats is at least 1")
    if not given.krige.is_file() or not shutil.which("time"):
        parser.error("this needs a built krige (--krige), and GNU time (the package `time`)")
    settings = Settings(
        given.krige.resolve(),
        given.python,
        given.rscript,
        given.unset,
        not given.no_peers,
        given.data.resolve(),
        given.scale,
        given.repeats,
    )

    missing: set[str] = set()
    troubles: list[str] = []
    for name in names:
        print(f"\n{name}: {jobs[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory(prefix="krige-bench-") as folder:
            bench = Bench(settings, Path(folder))
            try:
                jobs[name](bench)
            except SkippedError as reason:
                print(f"  skipped: {reason}")
            except FailedError as reason:
                print(f"  FAILED: {reason}")
                troubles.append(f"{name} failed")
            missing |= bench.missing_peers
            troubles += [f"{name} missed: {measure}" for measure in bench.missed]
    print(f"\nPeers not found: {', '.join(sorted(missing))}" if missing else "", *troubles, sep="\n")
    return 1 if troubles else 0


if __name__ == "__main__":
    sys.exit(main())
