"""Averages over polygons."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _arrays, _core
from ._arrays import Array
from ._results import warn


@dataclass(frozen=True)
class PolygonEstimate:
    """A row for each polygon. `lower` and `upper` bound the 95% interval of its average.

    `total` is the mean times the area that has a model, whose share is `covered`.
    """

    area: Array
    covered: Array
    mean: Array
    variance: Array
    lower: Array
    upper: Array
    total: Array
    total_p10: Array
    total_p90: Array


def _rings(name: str, given: Any) -> list[tuple[Array, bool]]:  # noqa: ANN401
    """Each with whether it is a hole."""
    if hasattr(given, "__geo_interface__"):
        given = given.__geo_interface__["coordinates"]
    depth, first = 0, given
    while isinstance(first, list | tuple | np.ndarray) and len(first) > 0:
        depth, first = depth + 1, first[0]
    if depth not in (2, 3, 4):
        raise ValueError(f"{name} must be an (n, 2) array of corners, a list of rings, or a list of those")
    parts = [[given]] if depth == 2 else [given] if depth == 3 else given
    return [(_arrays.places(name, ring, 2), k > 0) for part in parts for k, ring in enumerate(part)]


def average_polygons(
    mixture: _core.Mixture, polygons: Iterable[Any], locate: Callable[[Array], _core.Sites] | None
) -> PolygonEstimate:
    rings = [_rings(f"polygons[{k}]", polygon) for k, polygon in enumerate(polygons)]
    columns, faults = _core.average_polygons(mixture, rings, np.array([0.025, 0.975, 0.1, 0.9]), locate)
    area, covered, mean, variance, lower, upper, p10, p90 = columns
    if invalid := [k for k, fault in enumerate(faults) if fault]:
        first = f"polygons[{invalid[0]}]: {faults[invalid[0]]}"
        warn([f"{len(invalid)} of {len(rings)} polygons are invalid, and get NaN. The first is {first}."])
    if partial := np.count_nonzero((covered < 1) & (area > 0)):
        warn([f"{partial} of {len(rings)} polygons have ground with no model, which is left out."])
    ground = area * covered
    return PolygonEstimate(
        area, covered, mean, variance, lower, upper, mean * ground, p10 * ground, p90 * ground
    )
