"""Finding the best settings of a costly, perhaps noisy function."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _core
from ._arrays import Array
from ._results import warn

Search = Literal["kriging", "random", "grid", "response-surface"]
_NO_GRADIENT = np.empty(0)


class Bound(NamedTuple):
    """The values that a coordinate may take, both ends included. With `log`, equal ratios are equal steps."""

    low: float
    high: float
    log: bool = False
    integer: bool = False


Bounds = Iterable[Bound | tuple[float, float]]


@dataclass(frozen=True)
class Optimum:
    """The best `point` that was evaluated, and the model's estimate there, in which noise averages out.

    `points` and `values` hold every evaluation in order, and `failures` says by position why any failed.
    """

    point: Array
    value: float
    points: Array
    values: Array
    failures: dict[int, str]


class Optimiser:
    """Ask for places, evaluate them anywhere, and tell the results. The keywords are those of `optimise`."""

    def __init__(
        self,
        bounds: Bounds,
        *,
        minimise: bool = True,
        criterion: str = "ei",
        initial: int | None = None,
        search: Search = "kriging",
        budget: int = 100,
        seed: int = 1,
    ) -> None:
        limits = _bounds(bounds)
        self._dims = len(limits)
        self._core = _core.Optimiser(limits, _options(minimise, search, criterion, initial, budget, seed))
        self._lock = threading.Lock()

    def ask(self, count: int = 1) -> Array:
        """(count, d) places. Those not yet told of count as pending, so several workers may ask in turn."""
        with self._lock:
            return self._core.ask(_arrays.whole("count", count, 0, 100_000))

    def tell(self, point: ArrayLike, value: float, gradient: ArrayLike | None = None) -> None:
        """The point need not have been asked for. A value of NaN is a failure, which the search avoids."""
        place = _arrays.column("point", point, self._dims, may_share=self._dims == 1)
        with self._lock:
            self._core.tell(place, _answer("value", value, gradient, self._dims))

    def best(self) -> Optimum:
        with self._lock:
            return _optimum(self._core.best())


def optimise(
    function: Callable[[Array], float | tuple[float, ArrayLike]],
    bounds: Bounds,
    budget: int,
    *,
    minimise: bool = True,
    criterion: str = "ei",
    initial: int | None = None,
    search: Search = "kriging",
    seed: int = 1,
) -> Optimum:
    """Calls `function` `budget` times within `bounds`: a (low, high) or a `Bound` for each coordinate.

    The function returns a number, or a number and its gradient. If it raises or returns NaN, that is kept as
    a failure and the search goes on. `initial` evaluations are spread evenly before a model guides the rest.
    Searches other than "kriging" are baselines to compare with.
    """
    if not callable(function):
        raise TypeError(f"function must be callable, not {type(function).__name__}")
    limits = _bounds(bounds)

    def evaluate(point: Array) -> tuple[float, Array, str]:
        try:
            answer = function(point)
        except Exception as error:
            return np.nan, _NO_GRADIENT, ascii(error)
        value, gradient = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, None)
        return _answer("what function returns", value, gradient, len(limits))

    best = _optimum(
        _core.optimise(evaluate, limits, _options(minimise, search, criterion, initial, budget, seed))
    )
    if best.failures:
        first = next(iter(best.failures.values()))
        warn([f"{len(best.failures)} of {len(best.values)} evaluations failed. The first: {first}"])
    return best


def _bounds(bounds: Bounds) -> list[_core.Bound]:
    try:
        given = [Bound(*bound) for bound in bounds]
    except TypeError:
        raise TypeError("bounds must hold a (low, high) or a Bound for each coordinate") from None
    if not 1 <= len(given) <= _core.MOST_COORDINATES:
        raise ValueError(f"bounds must have 1 to {_core.MOST_COORDINATES} pairs, not {len(given)}")
    ends = _arrays.table("bounds", [(bound.low, bound.high) for bound in given], columns=2)
    return [
        _core.Bound(ends[k, 0], ends[k, 1], bool(bound.integer), bool(bound.log), f"bounds[{k}]")
        for k, bound in enumerate(given)
    ]


def _options(
    minimise: bool, search: str, criterion: str, initial: int | None, budget: int, seed: int
) -> _core.OptimiseOptions:
    return _core.OptimiseOptions(
        bool(minimise),
        str(search),
        str(criterion),
        None if initial is None else _arrays.whole("initial", initial, 1, 1_000_000),
        _arrays.whole("budget", budget, 1),
        _arrays.whole("seed", seed),
    )


def _answer(name: str, value: object, gradient: ArrayLike | None, dims: int) -> tuple[float, Array, str]:
    number = np.asarray(value)
    if number.size != 1 or number.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be a number, not {value!r}")
    if gradient is None or not np.isfinite(number):
        return number.item(), _NO_GRADIENT, ""
    return number.item(), _arrays.column("gradient", gradient, dims, may_share=dims == 1), ""


def _optimum(found: _core.BestFound) -> Optimum:
    tried = found.evaluations
    return Optimum(
        found.place,
        found.value,
        np.array([each.place for each in tried]),
        np.array([each.value for each in tried]),
        {index: each.failure for index, each in enumerate(tried) if each.failure},
    )
