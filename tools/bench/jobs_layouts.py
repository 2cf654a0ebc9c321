"""Every 2D verb on samples that are not spread evenly, and on models that are not the headline's."""

from collections.abc import Callable
from functools import partial

import ground
import numpy as np
from ground import SIDE, grid_flags
from harness import Array, Bench
from jobs_speed import FREE, TRUTH

MODELS: dict[str, list[str]] = {
    "default model": [],
    "anisotropic": ["--kernel", "matern(anisotropic) + nugget()"],
    "product": ["--kernel", "matern() * sqexp() + nugget()"],
    "normal scores": ["--kernel", FREE, "--transform", "nscore"],
}


def clustered(count: int) -> Array:
    """Clusters from 20 m to 1 km across."""
    chance = np.random.default_rng(7)
    member = chance.integers(0, 60, count)
    widths = np.geomspace(10, 500, 60)[member, None]
    return np.asarray(ground.uniform(60)[member] + widths * chance.normal(size=(count, 2)))


def flight_lines(count: int) -> Array:
    """Fifty lines that wander a little."""
    along = np.linspace(0, SIDE, count // 50)
    lines = [np.c_[along, (k + 0.5) * SIDE / 50 + 15 * np.sin(along / 400 + k)] for k in range(50)]
    return np.concatenate(lines)


def layout(places_for: Callable[[int], Array], bench: Bench) -> None:
    places = places_for(bench.count(50_000))
    project = bench.load(places, ground.assay(places))
    cells = bench.side(700)
    grid = grid_flags(cells)
    fit = bench.timed("fit", project, "--value", "v", "--kernel", FREE)
    bench.figure("fit, seconds", fit.seconds)
    bench.race(fit, bench.peer("GpGp", "fit"), 10)
    mapped = bench.timed("map", project, "--out", "map", *grid)
    bench.figure("map, seconds", mapped.seconds)
    bench.race(mapped, bench.peer("gstat", "map", cells, *TRUTH), 10)

    targets = bench.save("targets.csv", ground.uniform(bench.count(100_000), seed=4))
    for verb, *flags in (
        ("predict", targets, "--out", "got.csv"),
        ("validate",),
        ("stats", "--value", "v"),
        ("variogram", "--value", "v", "--out", "lags.csv"),
        ("simulate", "--count", "10", "--out", "draws.tif", *map(str, grid)),
        ("recommend", "--count", "10", "--out", "holes.csv"),
    ):
        bench.figure(f"{verb}, seconds", bench.timed(verb, project, *flags).seconds)
    for name, options in MODELS.items():
        bench.figure(f"{name}, fit, seconds", bench.timed("fit", project, "--value", "v", *options).seconds)
        bench.figure(f"{name}, map, seconds", bench.timed("map", project, "--out", "map", *grid).seconds)


def job_for(places_for: Callable[[int], Array]) -> Callable[[Bench], None]:
    job = partial(layout, places_for)
    job.__doc__ = f"50,000 samples to 700 x 700. {places_for.__doc__}"
    return job


def small(bench: Bench) -> None:
    """Jobs that take a peer under two seconds: 200 samples to 100 x 100"""
    project = bench.load(*ground.samples(200))
    for verb, *flags in (
        ("fit", "--value", "v"),
        ("fit", "--value", "v", "--kernel", FREE),
        ("map", "--out", "map", *map(str, grid_flags(100))),
        ("predict", bench.save("targets.csv", ground.uniform(1000, seed=4)), "--out", "got.csv"),
        ("validate",),
        ("stats",),
        ("variogram", "--value", "v", "--out", "lags.csv"),
        ("simulate", "--count", "5", "--out", "draws.tif", *map(str, grid_flags(100))),
        ("info",),
    ):
        name = verb + (" with --kernel" if "--kernel" in flags else "")
        bench.figure(f"{name}, seconds", bench.timed(verb, project, *flags).seconds, most=0.2)


JOBS = {"clustered": job_for(clustered), "flight-lines": job_for(flight_lines), "small": small}
