"""Simulated ground that breaks the model's assumptions, with its truth."""

from dataclasses import dataclass

import numpy as np
from harness import Array
from numpy.typing import NDArray

Cells = NDArray[np.intp]


def gaussian_field(rng: np.random.Generator, shape: tuple[int, ...], lengths: list[float], rough: bool) -> Array:
    """A unit field on a lattice, exponential or Matérn 3/2 with these lengths in cells, by circulant embedding."""
    lags = [np.minimum(np.arange(2 * n), 2 * n - np.arange(2 * n)) / a for n, a in zip(shape, lengths, strict=True)]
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
        return [0.0] * len(self.step) + [n * step for n, step in zip(self.grades.shape, self.step, strict=True)]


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


def porphyry(seed: int, composite: int = 1) -> Ground:
    """Rough, rich pipes in a halo that fades to calm, barren rock. Holes crowd about the pipes, and each sample is
    `composite` cells long."""
    rng = np.random.default_rng([seed, 2])
    shape, step = (80, 80, 60), [15.0, 15.0, 6.0]
    east, north, up = np.meshgrid(*(np.linspace(-1, 1, n) for n in shape), indexing="ij", sparse=True)
    pipes = rng.normal(0, 0.2, (4, 2))
    warp = 0.05 * gaussian_field(rng, shape, [6, 6, 20], rough=False)
    to_pipe = np.min([np.hypot(east - x + 0.1 * up, north - y) for x, y in pipes], axis=0) + warp
    halo = np.exp(-((np.hypot(east, north) + 3 * warp) ** 2) / 0.3 - (up - 0.2) ** 2 / 1.5)
    mean = 0.01 + 0.3 * halo**2 + 1.2 * (to_pipe < 0.08) * (up > -0.6)
    spread = 0.25 + 0.7 * np.minimum(mean / 0.3, 1)
    scatter = 0.7 * gaussian_field(rng, shape, [1.5, 1.5, 3], rough=True) + 0.7 * rng.normal(size=shape)
    grades = np.round(mean * np.exp(spread * scatter - spread**2 / 2), 3)
    centres = np.r_[pipes[rng.integers(4, size=130)] + rng.normal(0, 0.09, (130, 2)), rng.normal(0, 0.4, (110, 2))]
    collars = np.unique(np.clip((centres + 1) * 40, 0, 79).astype(int), axis=0)
    cells = [(i, j, k) for i, j in collars for k in range(rng.integers(0, 35), shape[2], composite)]
    return Ground(grades, step, np.array(cells))
