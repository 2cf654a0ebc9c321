"""Simulated ground that breaks the model's assumptions, with its truth."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from harness import Array
from numpy.typing import NDArray
from scipy.ndimage import map_coordinates
from scipy.spatial import KDTree

Cells = NDArray[np.intp]


def gaussian_field(
    rng: np.random.Generator, shape: tuple[int, ...], lengths: list[float], rough: bool
) -> Array:
    """A unit field on a lattice, exponential or Matérn 3/2 with these lengths in cells, by FFT."""
    lags = [
        np.minimum(np.arange(2 * n), 2 * n - np.arange(2 * n)) / a
        for n, a in zip(shape, lengths, strict=True)
    ]
    distance = np.sqrt(sum(lag**2 for lag in np.meshgrid(*lags, indexing="ij", sparse=True)))
    covariance = np.exp(-distance) if rough else (1 + np.sqrt(3) * distance) * np.exp(-np.sqrt(3) * distance)
    root = np.sqrt(np.maximum(np.fft.rfftn(covariance).real, 0))
    field = np.fft.irfftn(root * np.fft.rfftn(rng.normal(size=covariance.shape)))
    return np.asarray(field[tuple(slice(n) for n in shape)])


@dataclass(frozen=True)
class Ground:
    """Grades on a lattice of cells that start at the origin, and the cells that were sampled."""

    grades: Array
    step: list[float]
    sampled: Cells

    def places(self, cells: Cells) -> Array:
        return np.asarray((cells + 0.5) * self.step)

    @property
    def values(self) -> Array:
        return np.asarray(self.grades[tuple(self.sampled.T)])

    @property
    def extent(self) -> list[float]:
        return [0.0] * len(self.step) + [
            n * step for n, step in zip(self.grades.shape, self.step, strict=True)
        ]


def lattice(first: int, step: int, end: int) -> Cells:
    return np.mgrid[first:end:step, first:end:step].reshape(2, -1).T


def barren(seed: int, in_holes: bool, infill: bool) -> Ground:
    """From 50 to 90% of it is zero. For odd seeds the grade rises from the ore's edge, as a censored Gaussian
    would have it. For even ones it is a lognormal field of its own, which starts at full strength."""
    rng = np.random.default_rng([seed, in_holes])
    shape, step, spacing = ((48, 48, 24), [8.0, 8.0, 5.0], 6) if in_holes else ((96, 96), [20.0, 20.0], 6)
    lengths = [rng.uniform(1, 2) * spacing] * 2 + [3.0] * in_holes

    def field() -> Array:
        nugget = rng.uniform(0.02, 0.2)
        smooth = gaussian_field(rng, shape, lengths, rough=rng.random() < 0.5)
        return np.asarray(np.sqrt(1 - nugget) * smooth + np.sqrt(nugget) * rng.normal(size=shape))

    ore = field()
    ore -= np.quantile(ore, rng.uniform(0.5, 0.9))
    grades = np.expm1(rng.uniform(0.4, 1.1) * ore) if seed % 2 else np.exp(rng.uniform(0.4, 0.9) * field())
    grades = np.round(np.where(ore > 0, grades, 0), 3)
    collars = lattice(spacing // 2, spacing, shape[0])
    if infill:
        seen = grades[tuple(collars.T)].reshape(len(collars), -1).mean(axis=1)
        richest = collars[np.argsort(-seen)[: len(collars) // 6]]
        around = richest[:, None] + lattice(-2, 2, 3)[::2]
        collars = np.unique(np.r_[collars, around.reshape(-1, 2)], axis=0)
    if in_holes:
        depths = np.arange(shape[2])
        collars = np.c_[np.repeat(collars, len(depths), axis=0), np.tile(depths, len(collars))]
    return Ground(grades, step, collars)


@dataclass(frozen=True)
class Survey:
    """Samples, and the truth at places that a user would map."""

    places: Array
    values: Array
    targets: Array
    truth: Array


def surface(rng: np.random.Generator, length: float, rough: bool = False) -> Callable[[Array], Array]:
    """A unit field on a square of side 2,000, to be read at any places."""
    nodes = gaussian_field(rng, (201, 201), [length / 10] * 2, rough)
    return lambda places: np.asarray(map_coordinates(nodes, places.T / 10, order=3, mode="nearest"))


def flight_lines(seed: int) -> Survey:
    """Eleven wavering lines, read every 15, each with a level error. Odd seeds have two tie lines too."""
    rng = np.random.default_rng([seed, 3])
    read = surface(rng, rng.uniform(250, 500))
    along = np.arange(100, 1900, 15.0)
    lines = [np.c_[x + 8 * np.sin(along / 200 + x), along] for x in np.linspace(100, 1900, 11)]
    lines += [np.c_[along + 4, np.full_like(along, y)] for y in (607, 1407) if seed % 2]
    level = rng.uniform(0.3, 1.5)
    values = [20 * read(line) + rng.normal(0, level) + rng.normal(0, 0.05, len(line)) for line in lines]
    targets = rng.uniform(100, 1900, (1500, 2))
    return Survey(
        np.concatenate(lines), 100.0 + np.concatenate(values, dtype=float), targets, 100 + 20 * read(targets)
    )


def contours(seed: int) -> Survey:
    """The places where a surface's contours, 20 apart, cross a lattice of 30."""
    rng = np.random.default_rng([seed, 4])
    field = surface(rng, rng.uniform(600, 1000))
    coarse = np.linspace(0, 2000, 26)
    nodes = field(np.stack(np.meshgrid(coarse, coarse, indexing="ij"), -1).reshape(-1, 2)).reshape(26, 26)

    def read(places: Array) -> Array:
        return np.asarray(300 + 30 * map_coordinates(nodes / nodes.std(), places.T / 80, mode="nearest"))

    places, values = [], []
    for across in np.arange(20, 2000, 30.0):
        for way in (1, -1):
            path = np.c_[np.full(2000, across), np.arange(2000.0)][:, ::way]
            steps = np.floor(read(path) / 20)
            crossed = np.flatnonzero(np.diff(steps))
            places.append((path[crossed] + path[crossed + 1]) / 2)
            values.append(20.0 * np.maximum(steps[crossed], steps[crossed + 1]))
    targets = rng.uniform(100, 1900, (1500, 2))
    return Survey(np.concatenate(places), np.concatenate(values), targets, read(targets))


def clusters(seed: int) -> Survey:
    """Thirty tight clusters of fifteen samples. The targets lie within 250 of some."""
    rng = np.random.default_rng([seed, 5])
    wide, fine = surface(rng, 500), surface(rng, 60, rough=True)
    places = (rng.uniform(100, 1900, (30, 1, 2)) + rng.normal(0, 15, (30, 15, 2))).reshape(-1, 2)
    targets = rng.uniform(100, 1900, (3000, 2))
    targets = targets[KDTree(places).query(targets)[0] < 250]
    values, truth = (
        50 + 10 * wide(at) + 3 * fine(at) + rng.normal(0, 0.5, len(at)) for at in (places, targets)
    )
    return Survey(places, values, targets, truth)


def few_samples(seed: int, count: int = 30) -> Survey:
    """By turns Gaussian, lognormal, half zeros, and percentages that reach 100."""
    rng = np.random.default_rng([seed, 6])
    read, nugget = surface(rng, rng.uniform(200, 700), rough=rng.random() < 0.5), rng.uniform(0.02, 0.3)
    places = rng.uniform(0, 2000, (count + 300, 2))
    scores = np.sqrt(1 - nugget) * read(places) + np.sqrt(nugget) * rng.normal(size=len(places))
    scores -= np.median(scores)
    values = [
        50 + 10 * scores,
        np.exp(scores),
        np.maximum(scores, 0) ** 1.5,
        np.minimum(92 + 7 * scores, 100),
    ]
    return Survey(places[:count], values[seed % 4][:count], places[count:], values[seed % 4][count:])
