"""Samples that stand above their local background."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _core
from ._arrays import Array


@dataclass(frozen=True)
class Anomalies:
    """What `anomalies` returns. Each array has a row for each sample.

    `score` is in standard deviations above the local background, for the elements together. `confidence` is
    the share of the samples that score as high which is not expected by chance. `anomaly` is the rank of the
    sample's anomalous area, from 1, or 0. `background` and `element_scores` have the shape of the values.
    """

    score: Array
    confidence: Array
    anomaly: NDArray[np.int64]
    background: Array
    element_scores: Array


def anomalies(
    points: ArrayLike, values: ArrayLike, *, neighbours: int = 50, threshold: float = 3
) -> Anomalies:
    """Scores each sample against the median of its `neighbours`, as `krige anomalies` does.

    `values` is (n,) for one element, or (n, k) for several that rise together. NaN is a missing assay.
    """
    places = _arrays.places("points", points)
    cells = _arrays.numbers("values", values, may_lack=True)
    if cells.ndim not in (1, 2) or len(cells) != len(places) or cells.size == 0:
        raise ValueError(
            f"values must have the shape ({len(places)},) or ({len(places)}, k), not {cells.shape}"
        )
    score, confidence, ranks, *own = _core.anomalies(
        places,
        list(np.ascontiguousarray(cells.reshape(len(places), -1).T)),
        _arrays.whole("neighbours", neighbours),
        _arrays.number("threshold", threshold),
    )
    background, scores = (np.column_stack(own[k::2]).reshape(cells.shape) for k in (0, 1))
    return Anomalies(score, confidence, np.nan_to_num(ranks).astype(np.int64), background, scores)
