"""What calls return."""

import json
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core
from ._arrays import Array

Progress = Callable[[str, float], object]


class KrigeWarning(UserWarning):
    """Something to distrust in a result. The command prints the same warnings."""


class Summary(dict[str, Any]):
    """What the command gives with --json. `text`, which `print` shows, is what it says to people."""

    text = ""

    def __str__(self) -> str:
        return self.text


def warn(messages: Iterable[str], stacklevel: int = 3) -> None:
    for message in messages:
        warnings.warn(message, KrigeWarning, stacklevel=stacklevel)


def summary_of(result: tuple[str, str], stacklevel: int = 4) -> Summary:
    summary = Summary(json.loads(result[0]))
    summary.text = result[1]
    warn(summary["warnings"], stacklevel)
    return summary


class Prediction:
    """A new sample at each point, in the data's units. Its variance includes the nugget."""

    def __init__(self, core: _core.Prediction) -> None:
        self._core = core

    @cached_property
    def mean(self) -> Array:
        return self._core.mean

    @cached_property
    def variance(self) -> Array:
        return self._core.variance

    @cached_property
    def sd(self) -> Array:
        return np.sqrt(self.variance)

    @cached_property
    def lower(self) -> Array:
        """Of the 95% interval."""
        return self.quantile(0.025)

    @cached_property
    def upper(self) -> Array:
        return self.quantile(0.975)

    @cached_property
    def model_sd(self) -> Array:
        """The ground's standard deviation in the model's units, without the nugget: where we know least."""
        return self._core.model_sd()

    def quantile(self, probability: float) -> Array:
        return self._core.quantile(_arrays.number("probability", probability))

    def chance_above(self, cutoff: float) -> Array:
        return self._core.chance_above(_arrays.number("cutoff", cutoff))


class Estimate(NamedTuple):
    """Of each block's average, in which the nugget averages out."""

    mean: Array
    variance: Array


@dataclass(frozen=True)
class Validation:
    """`scores` has rmse, mae, crps, interval_score, coverage and bias.

    The arrays follow the samples as they were given, with NaN for one that was not tested.
    """

    scores: Summary
    mean: Array
    variance: Array
    lower: Array
    upper: Array
    standardised: Array

    def __str__(self) -> str:
        return self.scores.text


@dataclass(frozen=True)
class Plan:
    """Holes, best first. `index` is their rows among the candidates. A score allows for earlier holes."""

    criterion: str
    index: NDArray[np.intp]
    points: Array
    score: Array
    cost: Array
    mean: Array
    variance: Array
    reasons: list[str]
