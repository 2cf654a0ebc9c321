"""Runs clang-tidy on every source file: tidy.py BUILD [FOLDER...]

Most of its time goes on library headers, so the files of a folder are checked as one unit. Files that do
not compile together, because two of them use one private name, are split into smaller units.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

ROOT = Path(__file__).resolve().parents[1]


@dataclass
class Unit:
    flags: tuple[str, ...]
    files: list[Path]


def sources_in(compiled: Path) -> list[Path]:
    """The file itself, or those that CMake has joined in it."""
    if compiled.suffix != ".cxx":
        return [compiled]
    return [Path(name) for name in re.findall(r'#include "(.+)"', compiled.read_text())]


def find_units(build: Path, folders: list[str]) -> list[Unit]:
    groups: defaultdict[tuple[Path, tuple[str, ...]], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = tuple(word for word in words[1 : words.index("-o")] if not word.startswith("-W"))
        for source in sources_in(Path(entry["file"])):
            # Highway's files include themselves.
            files = groups[source if "HWY_TARGET_INCLUDE" in source.read_text() else source.parent, flags]
            if source not in files and any(source.is_relative_to(Path(name).resolve()) for name in folders):
                files.append(source)
    units = [Unit(flags, files) for (_, flags), files in groups.items() if files]
    return sorted(units, key=lambda unit: -len(unit.files))


def check(unit: Unit) -> str:
    """Returns the findings, or nothing if there are none."""
    with NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{file}"\n' for file in unit.files)
        joined.flush()
        command = [
            "clang-tidy",
            "--quiet",
            f"--config-file={ROOT / '.clang-tidy'}",
            joined.name,
            "--",
            *unit.flags,
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if "[clang-diagnostic-error]" in done.stdout and len(unit.files) > 1:
        return "".join(check(Unit(unit.flags, unit.files[start::2])) for start in (0, 1))
    return "" if done.returncode == 0 else done.stdout + done.stderr or f"clang-tidy failed on {unit.files}\n"


def main() -> int:
    units = find_units(Path(sys.argv[1]), sys.argv[2:] or [str(ROOT)])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        findings = "".join(pool.map(check, units))
    print(findings or f"clang-tidy: no findings in {len(units)} units")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
