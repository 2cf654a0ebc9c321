"""Turns what users pass into what the core takes. Every refusal names the argument."""

import operator
import sys
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Array = NDArray[np.float64]
Labels = NDArray[np.str_]


def numbers(
    name: str, given: ArrayLike, largest: float = sys.float_info.max, may_lack: bool = False
) -> Array:
    """Finite numbers, in any shape. With `may_lack`, NaN is allowed too."""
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
    known = np.where(np.isnan(array), 0, array) if may_lack else array
    if not -largest <= known.min(initial=0) <= known.max(initial=0) <= largest:
        where = tuple(int(index) for index in np.argwhere(~(np.abs(known) <= largest))[0])
        label = f"{name}{list(where)}" if where else name
        raise ValueError(f"{label} is {array[where]}. Correct it or leave it out")
    return np.require(array, requirements="A")


def number(name: str, given: float) -> float:
    array = numbers(name, given)
    if array.ndim != 0:
        raise TypeError(f"{name} must be one number, not an array of shape {array.shape}")
    return float(array)


def optional(name: str, given: float | None) -> float | None:
    return None if given is None else number(name, given)


def word(name: str, given: str | None) -> str | None:
    if not isinstance(given, str | None):
        raise TypeError(f"{name} must be text, not {type(given).__name__}")
    return given


def switch(name: str, given: bool | None) -> bool | None:
    if given not in (True, False, None):
        raise TypeError(f"{name} takes True or False, not {given!r}")
    return None if given is None else bool(given)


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


def column(
    name: str,
    given: ArrayLike,
    rows: int,
    *,
    may_share: bool = False,
    may_lack: bool = False,
    largest: float = sys.float_info.max,
) -> Array:
    """A number for each place. With `may_share`, one number serves for all."""
    array = numbers(name, given, largest, may_lack)
    if may_share and array.ndim == 0:
        return np.full(rows, array)
    if array.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"{name} must have the shape ({rows},), not {array.shape}")
    return array.reshape(rows)


def bounds(name: str, given: ArrayLike | None, rows: int) -> Array | None:
    """One for each row, or one for all. NaN or an infinity is an open side."""
    if given is None:
        return None
    return column(name, given, rows, may_share=True, may_lack=True, largest=np.inf).copy()


def words(name: str, given: Sequence[str] | str) -> list[str]:
    if not isinstance(given, str | list | tuple):
        raise TypeError(f"{name} must be a list of codes, or 'none'")
    return [given] if isinstance(given, str) else list(map(str, given))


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


def names(name: str, given: ArrayLike, rows: int | None = None) -> Labels:
    """Labels as text, in which 1 and 1.0 are alike."""
    array: NDArray[Any] = np.asarray(given)
    if array.ndim != 1 or rows not in (None, len(array)):
        raise ValueError(f"{name} must have the shape ({'n' if rows is None else rows},), not {array.shape}")
    if isinstance(given, list | tuple):
        array = np.array(given, dtype=object)  # Otherwise NaN among text would become "nan".
    if np.ma.is_masked(given):  # type: ignore[no-untyped-call]
        raise ValueError(f'{name} has masked entries. Fill them, with "" for none')
    if array.dtype.kind not in "fO":
        return array.astype(str)
    items = array.tolist()
    for row, item in enumerate(items):
        if isinstance(item, float | np.floating) and float(item).is_integer():
            items[row] = int(item)
        elif not isinstance(item, str | bytes) and str(item) in ("nan", "None", "<NA>"):
            raise ValueError(f'{name}[{row}] is {item}. Give it a label, or "" for none')
    return np.array(items, dtype=str)


def positions(name: str, given: Labels, known: Sequence[str]) -> Array:
    """Each domain's position among the known ones, or -1 for a blank."""
    distinct, codes = np.unique(given, return_inverse=True)
    for label in distinct.tolist():
        if label and label not in known:
            raise ValueError(
                f"{name} has {label!r}, which is not among the domains: {[k for k in known if k]}"
            )
    return np.array([known.index(label) if label else -1 for label in distinct], dtype=np.float64)[codes]


def by_domain(name: str, given: float | Mapping[Any, float], known: Sequence[str], others: float) -> Array:
    """A number for each known domain, from one for all, or from some by name."""
    if not isinstance(given, Mapping):
        return np.full(len(known), number(name, given))
    found = np.full(len(known), others)
    for position, value in zip(positions(name, names(name, list(given)), known), given.values(), strict=True):
        if position < 0:
            raise ValueError(f"{name} has a domain with no name")
        found[int(position)] = number(name, value)
    return found


def sites(
    points: Array,
    drifts: Array | None = None,
    directions: Array | None = None,
    batches: list[int] | None = None,
    stencil: Array | None = None,
    domains: Array | None = None,
) -> _core.Sites:
    columns = [] if drifts is None else list(np.ascontiguousarray(drifts.T))
    return _core.Sites(points, directions, columns, batches or [], stencil, domains)
