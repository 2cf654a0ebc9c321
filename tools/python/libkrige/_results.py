"""What calls return."""

import inspect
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


def warn(messages: Iterable[str]) -> None:
    """At the line that called into the package."""
    frame, stacklevel = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, stacklevel = frame.f_back, stacklevel + 1
    for message in messages:
        warnings.warn(message, KrigeWarning, stacklevel=stacklevel)


def summary_of(result: tuple[str, str]) -> Summary:
    summary = Summary(json.loads(result[0]))
    summary.text = result[1]
    warn(summary["warnings"])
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

    def chance_below(self, cutoff: float) -> Array:
        """The rest of the chance, so a value on the cut-off counts as below it."""
        return self._core.chance_below(_arrays.number("cutoff", cutoff))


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


@dataclass(frozen=True)
class DrillPlan:
    """Straight holes, best first. Dips are negative downward. `mean` and `variance` are over its samples."""

    criterion: str
    collars: Array
    toes: Array
    azimuth: Array
    dip: Array
    length: Array
    score: Array
    cost: Array
    mean: Array
    variance: Array
    reasons: list[str]


def plan_columns(plan: _core.Plan) -> tuple[Array, Array, Array, Array, list[str]]:
    """The last fields of either kind of plan. It also gives the plan's warnings."""
    warn(plan.warnings)
    holes = plan.holes
    score, cost, mean, variance = np.array([(h.score, h.cost, h.mean, h.variance) for h in holes]).T
    return score, cost, mean, variance, [hole.reason for hole in holes]


@dataclass(frozen=True)
class Tonnage:
    """A row for each cut-off, lowest first, of the blocks whose estimate reaches it.

    `content` is tonnes times grade: for tonnes of metal, divide by 100 if grades are in percent. The
    percentiles are P10, P50 and P90, and are NaN with no realisations. The `reported_` ones are of what those
    same blocks truly hold. The others are for perfect selection: of the blocks whose true grade reaches the
    cut-off. `domains` has the same for each domain.
    """

    cutoffs: Array
    tonnes: Array
    grade: Array
    content: Array
    tonnes_percentiles: Array
    grade_percentiles: Array
    content_percentiles: Array
    domains: dict[str, "Tonnage"]
    reported_grade_percentiles: Array
    reported_content_percentiles: Array

    def __str__(self) -> str:
        headings = (
            "cut-off",
            "tonnes",
            "grade",
            "content",
            "true P10",
            "P50",
            "P90",
            "perfect P10",
            "P50",
            "P90",
        )
        lines = ["".join(f"{heading:>13}" for heading in headings)]
        for name, part in [("all", self), *self.domains.items()]:
            lines += [name] if self.domains else []
            table = np.c_[
                part.cutoffs,
                part.tonnes,
                part.grade,
                part.content,
                part.reported_content_percentiles,
                part.content_percentiles,
            ]
            lines += ["".join(f"{number:13.4g}" for number in row) for row in table]
        return "\n".join(lines)
