"""Surveys that are not spread evenly. Each has a Gaussian value, v, and a lognormal one, Cu_pct."""

from collections.abc import Callable

import ground
import numpy as np
from deposit import Field, direction
from ground import SIDE
from harness import Array, Bench
from jobs_drillholes import LARGE, save

HOLE_LENGTH, ASSAY, COMPOSITE, HOLE_SPACING = 400, 2, 4, 50


def grade(values: Array) -> Array:
    return np.asarray(0.3 * np.exp(0.8 * values))


def clustered(count: int) -> Array:
    """In clusters from 20 m to 1 km across."""
    chance = np.random.default_rng(7)
    member = chance.integers(0, 60, count)
    widths = np.geomspace(10, 500, 60)[member, None]
    places = ground.uniform(60)[member] + widths * chance.normal(size=(count, 2))
    return np.asarray(np.c_[places, ground.assay(places)])


def flight_lines(count: int) -> Array:
    """On lines that wander a little, over ground whose range is three times as long one way."""
    lines = round(np.sqrt(count / 20))
    along = np.linspace(0, SIDE, count // lines)
    places = np.concatenate(
        [np.c_[along, (k + 0.5) * SIDE / lines + 15 * np.sin(along / 400 + k)] for k in range(lines)]
    )
    axes = np.array([direction(30, 0)[:2] / 3, direction(120, 0)[:2]])
    return np.asarray(np.c_[places, ground.assay(places @ axes.T)])


def write_points(bench: Bench, survey: Callable[[int], Array], count: int) -> None:
    """Writes samples.csv."""
    cells = survey(count)
    save(bench, "samples.csv", "x,y,v,Cu_pct", np.c_[cells, grade(cells[:, 2])])


def write_holes(bench: Bench, count: int) -> float:
    """Writes collar.csv, assay.csv and their composites as samples.csv. Gives the side of their square."""
    chance = np.random.default_rng(8)
    across = max(4, round(np.sqrt(count * COMPOSITE / HOLE_LENGTH)))
    holes = across**2
    nodes = (np.array(list(np.ndindex(across, across))) + chance.uniform(0.2, 0.8, (holes, 2))) * HOLE_SPACING
    collars = np.c_[nodes, np.full(holes, HOLE_LENGTH)]
    azimuths, plunges = chance.uniform(0, 360, holes), chance.choice([70, 80, 90], holes)
    tops = np.arange(0, HOLE_LENGTH, ASSAY)
    places = collars[:, None] + direction(azimuths, plunges)[:, None] * (tops[:, None] + ASSAY / 2)
    values = Field(LARGE, 8).assay(places.reshape(-1, 3))
    names, starts = np.repeat(np.arange(holes), len(tops)), np.tile(tops, holes)
    save(bench, "collar.csv", "hole,x,y,z,azimuth,dip", np.c_[np.arange(holes), collars, azimuths, -plunges])
    save(
        bench,
        "assay.csv",
        "hole,from,to,v,Cu_pct",
        np.c_[names, starts, starts + ASSAY, values, grade(values)],
    )
    cells = np.c_[places.reshape(-1, 3), values, grade(values), names]
    save(bench, "samples.csv", "x,y,z,v,Cu_pct,hole", cells.reshape(-1, COMPOSITE // ASSAY, 6).mean(axis=1))
    return float(across * HOLE_SPACING)
