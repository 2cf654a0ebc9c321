"""The four tables of a drilling database."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _core
from ._arrays import Array

Table = Sequence[ArrayLike]


def _columns(
    name: str, table: Table, headings: Sequence[str], optional: int = 0
) -> list[tuple[str, ArrayLike]]:
    """Each column, with its name for messages."""
    if not isinstance(table, tuple | list) or not 0 <= len(headings) - len(table) <= optional:
        raise TypeError(f"{name} must be a tuple of the columns ({', '.join(headings)})")
    return [(f"the {heading} of {name}", column) for heading, column in zip(headings, table, strict=False)]


def _rows(
    hole: tuple[str, ArrayLike], *columns: tuple[str, ArrayLike], blank: int | None = None
) -> tuple[list[str], Array]:
    """The holes' names, and four numbers for each. Only the column at `blank` may hold NaN."""
    names = _arrays.names(*hole).tolist()
    numbers = np.full((len(names), 4), np.nan)
    for k, (name, column) in enumerate(columns):
        numbers[:, k] = _arrays.column(
            name, column, len(names), largest=_core.LARGEST_COORDINATE, may_lack=k == blank
        )
    return names, numbers


class Drillholes:
    """Checked copies of the user's tables, which can be pickled."""

    no_core: Sequence[str] = ("none",)

    def __init__(
        self,
        collars: Table,
        surveys: Table | None,
        assays: Table,
        geology: Table | None,
        no_core: Sequence[str],
    ) -> None:
        self.no_core = _arrays.words("no_core", no_core)
        self.names, numbers = _rows(
            *_columns("collars", collars, ("hole", "x", "y", "z", "length"), 1), blank=3
        )
        self._places = numbers[:, :3].copy()
        numbers[:, 1] = numbers[:, 3]
        numbers[:, [0, 2, 3]] = np.nan

        headings = "hole", "depth", "azimuth", "dip"
        holes, stations = _rows(
            *_columns("surveys", [[]] * 4 if surveys is None else surveys, headings), blank=1
        )
        stations = np.ascontiguousarray(
            stations[:, [0, 3, 1, 2]] * [1, 1, 1, -1]
        )  # A plunge is positive downward.

        intervals = _rows(*_columns("assays", assays, ("hole", "from", "to")))
        self.assay_count = len(intervals[0])

        *logged, domain = _columns(
            "geology", [[]] * 4 if geology is None else geology, ("hole", "from", "to", "domain")
        )
        logs = _rows(*logged)
        # The blank sorts first, and so has the code 0 that the core expects.
        distinct, codes = np.unique(np.append(_arrays.names(*domain, len(logs[0])), ""), return_inverse=True)
        self.domains: list[str] = distinct.tolist()
        self._codes: list[int] = codes[:-1].tolist()
        self._tables = [(self.names, numbers), (holes, stations), intervals, logs]

    @cached_property
    def core(self) -> _core.Drillholes:
        lost = _core.no_core(self.domains, list(self.no_core))
        return _core.Drillholes(self._tables, self._places, self._codes, lost)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "core"}
