"""The simulated ground: a Matérn 3/2 field over a 10 km square, with a nugget."""

from functools import cache

import numpy as np
from harness import Array

SIDE = 10_000
SILL, LENGTH, NUGGET = 1.0, 300.0, 0.1
KERNEL = f"matern(nu=1.5, sill={SILL}, length={LENGTH}) + nugget(sill={NUGGET})"
NODES, STEP = 2048, 6.0  # The lattice wraps round, seven lengths beyond the square.


def covariance(distance: Array) -> Array:
    scaled = np.sqrt(3) * distance / LENGTH
    return np.asarray(SILL * (1 + scaled) * np.exp(-scaled))


@cache
def field() -> Array:
    """By circulant embedding."""
    lags = STEP * np.minimum(np.arange(NODES), NODES - np.arange(NODES))
    spectrum = np.fft.rfft2(covariance(np.hypot(lags[:, None], lags))).real
    noise = np.fft.rfft2(np.random.default_rng(1).normal(size=(NODES, NODES)))
    return np.asarray(np.fft.irfft2(np.sqrt(np.maximum(spectrum, 0)) * noise))


def assay(places: Array) -> Array:
    nodes = np.rint(places / STEP).astype(int) % NODES
    noise = np.random.default_rng(2).normal(0, np.sqrt(NUGGET), len(places))
    return np.asarray(field()[nodes[:, 0], nodes[:, 1]] + noise)


def uniform(count: int, seed: int = 3) -> Array:
    return np.random.default_rng(seed).uniform(0, SIDE, (count, 2))


def samples(count: int) -> tuple[Array, Array]:
    places = uniform(count)
    return places, assay(places)


def grid_flags(cells: int) -> list[object]:
    return ["--extent", f"0,0,{SIDE},{SIDE}", "--resolution", SIDE / cells]
