"""Turns keyword arguments into the command's flags, so that both are read by the same code."""

import numbers
import os
from collections.abc import Iterable, Mapping

from . import _core
from ._kernels import Kernel
from ._results import Progress, Summary, summary_of

Scalar = str | float | os.PathLike[str] | Kernel
Value = Scalar | Iterable[Scalar]
Flags = list[tuple[str, bytes]]


def _keyword(flag: str) -> str:
    return flag.lstrip("-").lower().replace("-", "_")


def _word(flag: str, value: object) -> bytes:
    if isinstance(value, bool):
        return b"yes" if value else b"no"
    if not isinstance(value, str | os.PathLike | Kernel | numbers.Real):
        raise TypeError(f"{_keyword(flag)} takes text, paths or numbers, not {type(value).__name__}")
    word = os.fsencode(value if isinstance(value, os.PathLike) else str(value))
    if b"\0" in word:
        raise ValueError(f"{_keyword(flag)} holds a null character")
    return word


def _items(value: object) -> list[object]:
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]


def each(flag: str, value: Value | None, *, required: bool = False) -> Flags:
    """A flag that may be repeated."""
    if value is None and not required:
        return []
    return [(flag, _word(flag, item)) for item in _items(value)]


def text(flag: str, value: Value | None, *, required: bool = False) -> Flags:
    """A flag with one value, or with a list."""
    if value is None and not required:
        return []
    # A lone contour level is told from a step by its comma.
    end = b"," if flag == "--contours" and isinstance(value, Iterable) and not isinstance(value, str) else b""
    return [(flag, b",".join(word for _, word in each(flag, value, required=True)) + end)]


def switch(flag: str, value: bool | None, opposite: str | None = None) -> Flags:
    if value is None:
        return []
    if value not in (True, False):
        raise TypeError(f"{_keyword(flag)} takes True or False, not {value!r}")
    chosen = flag if value else opposite
    return [] if chosen is None else [(chosen, b"")]


def joined(*flags: Flags) -> Flags:
    return [pair for pairs in flags for pair in pairs]


def call(verb: str, progress: Progress | None, *flags: Flags) -> Summary:
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function of the stage and the share done, not {progress!r}")
    return summary_of(_core.run_verb(verb, joined(*flags), progress))
