"""Turns what users pass into what the core takes. Every refusal names the argument."""

import operator
import sys
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Array = NDArray[np.float64]


def numbers(name: str, given: ArrayLike, largest: float = sys.float_info.max) -> Array:
    """Finite numbers, in any shape."""
    if np.ma.is_masked(given):  # type: ignore[no-untyped-call]
        raise ValueError(f"{name} has masked entries. Leave those rows out")
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from None
    try:
        if array.dtype.kind not in "biufO" or given is None:
            raise TypeError(type(given).__name__ if array.ndim == 0 else array.dtype)
        array = np.asarray(array, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"{name} must hold real numbers, not: {error}") from None
    if not -largest <= array.min(initial=0) <= array.max(initial=0) <= largest:
        where = tuple(int(index) for index in np.argwhere(~(np.abs(array) <= largest))[0])
        label = f"{name}{list(where)}" if where else name
        raise ValueError(f"{label} is {array[where]}. Correct it or leave it out")
    return np.require(array, requirements="A")


def number(name: str, given: float) -> float:
    array = numbers(name, given)
    if array.ndim != 0:
        raise TypeError(f"{name} must be one number, not an array of shape {array.shape}")
    return float(array)


def whole(name: str, given: SupportsIndex, least: int = 0, most: int = 2**63 - 1) -> int:
    try:
        value = operator.index(given)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {given!r}") from None
    if not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return value


def table(name: str, given: ArrayLike, rows: int | None = None, columns: int | None = None) -> Array:
    """A row for each place. A flat array is one column."""
    array = numbers(name, given, _core.LARGEST_COORDINATE)
    shape = array.shape
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2 or rows not in (None, len(array)) or columns not in (None, array.shape[1]):
        wanted = f"({'n' if rows is None else rows}, {'d' if columns is None else columns})"
        raise ValueError(f"{name} must have the shape {wanted}, not {shape}")
    return array


def places(name: str, given: ArrayLike, dims: int | None = None) -> Array:
    array = table(name, given, columns=dims)
    if not 1 <= array.shape[1] <= _core.MOST_COORDINATES:
        raise ValueError(
            f"{name} must have a row for each place and 1 to {_core.MOST_COORDINATES} columns, "
            f"not the shape {array.shape}"
        )
    return array


def column(name: str, given: ArrayLike, rows: int, *, may_share: bool = False) -> Array:
    """A number for each place. With `may_share`, one number serves for all."""
    array = numbers(name, given)
    if may_share and array.ndim == 0:
        return np.full(rows, array)
    if array.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"{name} must have the shape ({rows},), not {array.shape}")
    return array.reshape(rows)


def not_negative(name: str, array: Array) -> Array:
    if (array < 0).any():
        raise ValueError(f"{name} cannot be negative, but holds {array.min()}")
    return array


def labels(name: str, given: ArrayLike | None, rows: int) -> tuple[list[int], list[str]]:
    """Each row's position among the distinct labels, and those labels."""
    if given is None:
        return [], []
    array: NDArray[Any] = np.asarray(given)
    if array.shape != (rows,):
        raise ValueError(f"{name} must have the shape ({rows},), not {array.shape}")
    distinct, codes = np.unique(array.astype(str), return_inverse=True)
    return codes.tolist(), distinct.tolist()


def sites(
    points: Array,
    drifts: Array | None = None,
    directions: Array | None = None,
    batches: list[int] | None = None,
    stencil: Array | None = None,
) -> _core.Sites:
    columns = [] if drifts is None else list(np.ascontiguousarray(drifts.T))
    return _core.Sites(points, directions, columns, batches or [], stencil)
