"""Every verb, through the command, C++ and Python, on uneven surveys, beside the fastest peer that has it."""

import contextlib
import shutil
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import surveys
from ground import LENGTH, NUGGET, SIDE, SILL, grid_flags
from harness import Array, Bench, Run, SkippedError
from jobs_drillholes import LARGE, save
from jobs_python import package
from jobs_speed import FREE

PROJECT = "site.gpkg"
SLOW_PEER, QUICK = 2.0, 0.2  # Seconds.
MOST_PEER_BLOCKS = 20_000
# The column, the flags of fit, and GpGp's kernel for the same job.
MODELS: dict[str, tuple[str, list[str], str | None]] = {
    "plain": ("v", ["--kernel", FREE], "fit"),
    "anisotropic": ("v", ["--kernel", "exponential(anisotropic) + nugget()"], "anisotropic"),
    "product": ("v", ["--kernel", "matern() * sqexp() + nugget()"], None),
    "normal scores": ("Cu_pct", ["--kernel", FREE, "--transform", "nscore"], "fit"),
    "default": ("Cu_pct", [], "fit"),
}
FULLY_TIMED = ("plain", "default")


@dataclass(frozen=True)
class Step:
    name: str
    words: Sequence[object]
    peer: Callable[[], Run | None] | None = None
    makes: str = ""  # What must be removed before it can run again.


def step(verb: str, *flags: object, peer: Callable[[], Run | None] | None = None, name: str = "") -> Step:
    return Step(name or verb, [verb, PROJECT, *flags], peer)


def in_python(bench: Bench, verb: str, subject: str, *words: str) -> float:
    arguments = [subject]
    keywords: dict[str, object] = {"overwrite": True}
    pending = list(words)
    while pending:
        word = pending.pop(0)
        if word.startswith("--"):
            keywords[word[2:].replace("-", "_")] = pending.pop(0)
        else:
            arguments.append(word)
    function = getattr(package(bench).verbs, "import_" if verb == "import" else verb.replace("-", "_"))
    with contextlib.chdir(bench.folder), warnings.catch_warnings(action="ignore"):
        start = time.perf_counter()
        function(*arguments, **keywords)
        return time.perf_counter() - start


def seconds_by_way(bench: Bench, job: Step) -> dict[str, float]:
    """The command is a whole process. In C++ and Python, the call alone is timed."""
    words = [str(word) for word in job.words]
    ways: dict[str, Callable[[], float]] = {
        "command": lambda: bench.krige(*words).seconds,
        "C++": lambda: bench.in_library(*words),
        "Python": lambda: in_python(bench, *words),
    }
    found = {}
    for way, seconds in ways.items():
        times = []
        with contextlib.suppress(SkippedError):
            if way != "command":
                package(bench)  # Both are built with it.
            for _ in range(bench.settings.repeats):
                if job.makes:
                    shutil.rmtree(bench.folder / job.makes, ignore_errors=True)
                    (bench.folder / job.makes).unlink(missing_ok=True)
                times.append(seconds())
            found[way] = float(np.median(times))
    return found


def time_steps(bench: Bench, steps: Iterator[Step]) -> None:
    for job in steps:
        times = seconds_by_way(bench, job)
        bench.row(f"{job.name}, seconds", times)
        peer = job.peer() if job.peer else None
        if peer is None:
            continue
        least = 10 if peer.seconds > SLOW_PEER else 1 if times["command"] >= QUICK else None
        measure = f"{job.name}, times faster than {peer.name}'s {peer.seconds:.3g} s"
        bench.figure(measure, peer.seconds / times["command"], least=least)


def centres(size: Sequence[float], extent: Sequence[float]) -> Array:
    axes = [np.arange(side / 2, end, side) for side, end in zip(size, extent, strict=True)]
    return np.column_stack([axis.ravel() for axis in np.meshgrid(*axes)])


@dataclass(frozen=True)
class Site:
    """What is asked of a survey."""

    extent: Sequence[float]  # From the origin.
    cells: int  # Along a map's side.
    block: Sequence[float]
    points: int
    variogram: Sequence[float]  # For gstat.


def modelling_steps(bench: Bench, site: Site) -> Iterator[Step]:
    dims, side = len(site.extent), site.extent[0]
    header = ",".join("xyz"[:dims])
    points = np.random.default_rng(4).uniform(0, site.extent, (site.points, dims))
    save(bench, "points.csv", header, points)
    grid: list[object] = ["--extent", f"0,0,{side},{side}", "--resolution", side / site.cells]
    cells = centres([side / site.cells] * 2, [side] * 2)
    if dims == 3:
        grid += ["--level", site.extent[2] / 2]
        cells = np.c_[cells, np.full(len(cells), site.extent[2] / 2)]
    size = "--size", ",".join(map(str, site.block))
    layout = *size, "--extent", ",".join(map(str, [0] * dims + list(site.extent))), "--max-distance", 2 * side

    @cache
    def peer(name: str, task: str, *numbers: float) -> Run | None:
        return bench.peer(name, task, *numbers)

    @cache
    def gstat_at(what: str, draws: int = 0) -> Run | None:
        save(bench, "targets.csv", header, points if what == "points" else cells)
        return bench.peer("gstat", "predict", draws, *site.variogram)

    @cache
    def gstat_blocks() -> Run | None:
        blocks, counts = centres(site.block, site.extent), (4, 4, 2)[:dims]
        some = np.random.default_rng(5).permutation(blocks)[:MOST_PEER_BLOCKS]
        save(bench, "targets.csv", header, some)
        save(
            bench,
            "stencil.csv",
            header,
            centres(np.divide(site.block, counts).tolist(), site.block) - np.divide(site.block, 2),
        )
        run = bench.peer("gstat", "blocks", *site.variogram)
        return run and Run(run.name, run.seconds * len(blocks) / len(some), run.megabytes, run.report)

    yield step("stats", "--value", "v")
    yield step("variogram", "--value", "v", "--out", "lags.csv", peer=partial(peer, "gstat", "variogram"))
    for model, (value, flags, task) in MODELS.items():
        steps = [
            step("fit", "--value", value, *flags, peer=partial(peer, "GpGp", task) if task else None),
            step("map", "--out", "map", *grid, peer=partial(gstat_at, "cells")),
            step("blocks", *layout, "--out", "blocks.csv", peer=gstat_blocks),
        ]
        if model in FULLY_TIMED:
            folds = partial(peer, "gstat", "validate", 10, *site.variogram)
            thickness = ["--thickness", 10] if dims == 2 else []
            units = "--density", 2.7, "--units", "m", "--grade-unit", "pct", *thickness
            steps += [
                step("predict", "points.csv", "--out", "got.csv", peer=partial(gstat_at, "points")),
                step("validate"),
                step("validate", "--folds", 10, peer=folds, name="validate, ten folds"),
                step(
                    "simulate",
                    "--count",
                    10,
                    "--out",
                    "draws.tif",
                    *grid,
                    peer=partial(gstat_at, "cells", 10),
                ),
                step("tonnage", "--cutoffs", "0,0.5", *units, "--out", "tonnes.csv"),
                step("recommend", "--count", 10, "--cutoff", 0.5, "--out", "plan.csv"),
                *(
                    [step("backtest", "--cutoff", 0.5, "--start-grid", 100, "--holes", 20, "--starts", 2)]
                    if dims == 2
                    else []
                ),
                step("report", "--out", "report.html"),
            ]
        for each in steps:
            yield Step(f"{model}, {each.name}", each.words, each.peer)
    yield step("info")


def map_steps(bench: Bench, survey: Callable[[int], Array], count: int) -> Iterator[Step]:
    count = bench.count(count)
    surveys.write_points(bench, survey, count)
    cells = max(bench.side(100), round(np.sqrt(10 * count)))
    yield Step("import", ["import", PROJECT, "samples.csv", "--crs", "none"], makes=PROJECT)
    variogram = SILL, LENGTH, LENGTH, LENGTH, 0, 0, NUGGET
    yield from modelling_steps(
        bench, Site([SIDE] * 2, cells, [SIDE / (cells // 2)] * 2, 4 * count, variogram)
    )
    flags = "--value", "Cu_pct", "--crs", "none", *grid_flags(cells)
    yield Step("run", ["run", "samples.csv", *flags, "--out", "run"], makes="run")


def hole_steps(bench: Bench, count: int) -> Iterator[Step]:
    count = bench.count(count)
    side = surveys.write_holes(bench, count)
    tables = "--collar", "collar.csv", "--assay", "assay.csv", "--crs", "none", "--units", "m"
    yield Step("import-holes", ["import-holes", PROJECT, *tables], makes=PROJECT)
    yield step("composite", "--length", surveys.COMPOSITE)
    variogram = LARGE.sill, *LARGE.lengths, LARGE.azimuth, LARGE.plunge, LARGE.nugget
    extent = side, side, surveys.HOLE_LENGTH
    yield from modelling_steps(bench, Site(extent, round(side / 2), [12.5, 12.5, 10], 4 * count, variogram))


def clustered(bench: Bench) -> None:
    """50,000 samples in clusters from 20 m to 1 km across"""
    time_steps(bench, map_steps(bench, surveys.clustered, 50_000))


def flight_lines(bench: Bench) -> None:
    """50,000 samples on fifty lines, over anisotropic ground"""
    time_steps(bench, map_steps(bench, surveys.flight_lines, 50_000))


def holes(bench: Bench) -> None:
    """19,600 composites from 196 holes, in anisotropic ground"""
    time_steps(bench, hole_steps(bench, 20_000))


def small(bench: Bench) -> None:
    """The same three with 300, 500 and 1,600 samples"""
    for name, steps in (
        ("In clusters", map_steps(bench, surveys.clustered, 300)),
        ("On lines", map_steps(bench, surveys.flight_lines, 500)),
        ("In holes", hole_steps(bench, 1600)),
    ):
        print(f" {name}")
        time_steps(bench, steps)


JOBS = {job.__name__.replace("_", "-"): job for job in (small, clustered, flight_lines, holes)}
