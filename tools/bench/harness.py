"""Runs and measures krige and its peers, and prints a job's figures."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
HERE = Path(__file__).resolve().parent
R_PEERS = ("gstat", "GpGp")
NOT_INSTALLED = 77  # The exit status by which a peer's script says so.


class SkippedError(Exception):
    """A job lacks its data."""


class FailedError(Exception):
    """A program ended with an error."""


@dataclass(frozen=True)
class Settings:
    krige: Path
    python: str
    rscript: str
    unset: list[str]
    uses_peers: bool
    data: Path
    scale: float
    repeats: int
    threads: tuple[str, ...] = ()


@dataclass(frozen=True)
class Run:
    name: str
    seconds: float
    megabytes: float
    report: dict[str, Any]


class Bench:
    """One job's scratch folder, in which all programs run, and its figures."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self.settings = settings
        self.folder = folder
        self.missing_peers: set[str] = set()
        self.missed: list[str] = []

    def count(self, full: int, least: int = 200) -> int:
        """A number of samples, under --scale."""
        return min(full, max(least, round(full * self.settings.scale)))

    def side(self, full: int) -> int:
        """The cells along a grid's side, under --scale."""
        return max(10, round(full * float(np.sqrt(self.settings.scale))))

    def real(self, pattern: str) -> Path:
        for file in self.settings.data.glob(pattern):
            return file
        raise SkippedError(f"no {pattern} in {self.settings.data}; give --data")

    def save(self, name: str, places: Array, values: Array | None = None) -> str:
        """Writes x, y, perhaps z, and perhaps v."""
        axes = ",".join("xyz"[: places.shape[1]])
        cells, header = (places, axes) if values is None else (np.c_[places, values], f"{axes},v")
        np.savetxt(self.folder / name, cells, fmt="%.12g", delimiter=",", header=header, comments="")
        return name

    def table(self, name: str, **columns: Iterable[object]) -> str:
        """Writes any columns."""
        rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
        (self.folder / name).write_text("\n".join([",".join(columns), *rows, ""]))
        return name

    def each_seed(self, count: int, trial: Callable[["Bench", int], Sequence[float]]) -> Array:
        """A row of figures for each seed. Trials run side by side on one thread each, so do not time them."""

        def in_own_folder(seed: int) -> Sequence[float]:
            with tempfile.TemporaryDirectory(dir=self.folder) as folder:
                return trial(Bench(replace(self.settings, threads=("--threads", "1")), Path(folder)), seed)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return np.array(list(pool.map(in_own_folder, range(self.count(count, least=2)))))

    def read(self, name: str, *columns: str) -> Array:
        return read_columns(self.folder / name, *columns)

    def load(self, places: Array, values: Array, name: str = "samples") -> str:
        """Writes NAME.csv, which the peers read, and imports it. Gives the project."""
        self.krige("import", f"{name}.gpkg", self.save(f"{name}.csv", places, values), "--crs", "none")
        return f"{name}.gpkg"

    def krige(self, *words: object, launcher: Sequence[str] = ()) -> Run:
        """Runs it once, through any launcher such as mpirun."""
        command = [*launcher, str(self.settings.krige), *map(str, words), "--json", "--overwrite", "-q"]
        command += self.settings.threads
        run = self._measure("krige", command, dict(os.environ))
        assert run is not None
        return run

    def in_library(self, *words: object) -> float:
        """The seconds that a verb's call takes in C++."""
        command = [str(self.settings.krige.with_name("krige_in_library")), *map(str, words), "--overwrite"]
        run = self._measure("C++", command, dict(os.environ))
        assert run is not None
        return float(run.report["seconds"])

    def timed(self, *words: object, launcher: Sequence[str] = ()) -> Run:
        """The run with the median time."""
        runs = sorted(
            (self.krige(*words, launcher=launcher) for _ in range(self.settings.repeats)),
            key=lambda run: run.seconds,
        )
        return runs[len(runs) // 2]

    def peer(self, name: str, task: str, *words: object) -> Run | None:
        """Runs a task of peers.R or peers.py on samples.csv. None if that peer is not installed."""
        settings = self.settings
        if not settings.uses_peers:
            return None
        program, script = (settings.rscript, "peers.R") if name in R_PEERS else (settings.python, "peers.py")
        hidden = [] if name in R_PEERS else settings.unset
        environment = {key: value for key, value in os.environ.items() if key not in hidden}
        found = shutil.which(program)
        command = [os.path.abspath(found or program), str(HERE / script), name, task, *map(str, words)]
        run = self._measure(name, command, environment) if found else None
        if run is None:
            print(f"  {name} was not found")
            self.missing_peers.add(name)
            return None
        return Run(name, run.report["seconds"], run.megabytes, run.report)

    def figure(
        self, measure: str, value: float, least: float | None = None, most: float | None = None
    ) -> None:
        """Prints a number, and whether it meets its target."""
        bounds = [
            f"{word} {bound:g}"
            for word, bound in (("at least", least), ("at most", most))
            if bound is not None
        ]
        is_met = (least is None or value >= least) and (most is None or value <= most)
        verdict = ""
        if bounds and self.settings.scale == 1:
            verdict = f"{'met' if is_met else 'MISSED'}: {', '.join(bounds)}"
            self.missed += [] if is_met else [measure]
        print(f"  {measure:<58}{value:>10.4g}  {verdict}".rstrip(), flush=True)

    def row(self, measure: str, values: dict[str, float]) -> None:
        """Prints several numbers that have no target."""
        cells = "  ".join(f"{value:>10.3f} {name}" for name, value in values.items())
        print(f"  {measure:<58}{cells}", flush=True)

    def cost(self, run: Run, most_megabytes: float | None = None) -> None:
        self.figure(f"{run.name}, seconds", run.seconds)
        self.figure(f"{run.name}, peak MB", run.megabytes, most=most_megabytes)

    def race(self, ours: Run, peer: Run | None, target: float) -> None:
        if peer is not None:
            self.cost(peer)
            self.figure(f"times faster than {peer.name}", peer.seconds / ours.seconds, least=target)

    def _measure(self, name: str, command: list[str], environment: dict[str, str]) -> Run | None:
        # GNU time, since a child of this process would inherit its peak memory.
        memory = self.folder / "peak.txt"
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", "-o", memory, *command],
            cwd=self.folder,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        seconds = time.perf_counter() - start
        if done.returncode == NOT_INSTALLED:
            return None
        if done.returncode != 0:
            raise FailedError(f"{' '.join(command)}\n{done.stderr.strip()}")
        return Run(name, seconds, int(memory.read_text()) / 1024, json.loads(done.stdout))


def read_columns(file: Path, *columns: str) -> Array:
    with file.open(encoding="utf-8-sig") as lines:
        names = [name.strip('"') for name in lines.readline().strip().split(",")]
        return np.loadtxt(lines, delimiter=",", usecols=[names.index(name) for name in columns], ndmin=2)


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))
