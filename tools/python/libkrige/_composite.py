"""Composites from drillholes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import Array, Labels
from ._fit import fit
from ._holes import Drillholes, Table
from ._kernels import Kernel
from ._model import Model
from ._results import Summary, summary_of


class Problem(NamedTuple):
    """A fault in a table, and what was done about it. Rows count from 0, as do the lines in `text`."""

    kind: str
    table: str
    row: int
    hole: str
    text: str


@dataclass(frozen=True, eq=False)
class Composites:
    """Each array has a row for each composite. `points` are the middles of their core.

    By each grade's name, `grades` has its mean, or NaN, and `lengths` the core that the mean stands for.
    `lower` and `upper` bound a mean that has core beyond a limit, and are NaN for an exact one.
    `domains` is None with no geology, and "" where none was logged.
    """

    points: Array
    holes: Labels
    depth_from: Array
    depth_to: Array
    grades: dict[str, Array]
    lengths: dict[str, Array]
    domains: Labels | None
    problems: list[Problem]
    summary: Summary
    _drillholes: Drillholes = field(repr=False)
    lower: dict[str, Array]
    upper: dict[str, Array]

    def fit(self, grade: str, kernel: Kernel | str | None = None, **options: Any) -> Model:  # noqa: ANN401
        """`libkrige.fit` of those that have this grade, by hole, and by domain unless `domains=None`.

        The model remembers the collars for its surface, and the logs for the domains of other places.
        """
        _refuse_unknown("grade", [grade], self.grades)
        rows = ~np.isnan(self.grades[grade])
        uses_logs = "domains" not in options and self.domains is not None
        if uses_logs and self.domains is not None:
            options["domains"] = self.domains[rows]
        options.setdefault("holes", self.holes[rows])
        options.setdefault("no_core", self._drillholes.no_core)
        for name in ("lengths", "lower", "upper"):
            if grade in (by_grade := getattr(self, name, {})):
                options.setdefault(name, by_grade[grade][rows])
        model = fit(self.points[rows], self.grades[grade][rows], kernel, **options)
        return model._from_holes(self._drillholes, uses_logs)

    def __str__(self) -> str:
        return f"{len(self.points)} composites.\n{self.summary}"


def composite(
    collars: Table,
    surveys: Table | None,
    assays: Table,
    grades: Mapping[str, ArrayLike],
    length: float,
    *,
    lower: Mapping[str, ArrayLike] | None = None,
    upper: Mapping[str, ArrayLike] | None = None,
    geology: Table | None = None,
    no_core: Sequence[str] = (),
    caps: Mapping[str, float | Mapping[Any, float]] | None = None,
    unassayed: Mapping[str, float | Literal["omit"]] | None = None,
) -> Composites:
    """Checks and desurveys the holes, and averages their assays over `length`, as `krige composite` does.

    Each table is a tuple of columns. Depths and coordinates are in one unit.

    collars
        (hole, x, y, z), and perhaps each hole's length.
    surveys
        (hole, depth, azimuth, dip), in degrees. Azimuths are clockwise from the y axis, and dips are negative
        downward. A hole with no survey is vertical.
    assays
        (hole, from, to).
    grades
        By name, a value for each assay, with NaN for none.
    lower, upper
        By grade, bounds for its assays, as `fit` takes them. An assay of <0.01 is NaN, with 0.01 in `upper`.
    geology
        (hole, from, to, domain). Composites end where the domain changes.
    no_core
        More codes for lost core or a void, which is no domain; or "none" to keep NC, VOID and their like.
    caps
        By grade, its top cut, or one for each of some domains. Assays are cut before they are averaged.
    unassayed
        By grade, what core with no value counts as. The default is "omit".
    """
    holes = Drillholes(collars, surveys, assays, geology, no_core)
    if not isinstance(grades, Mapping) or not grades or not all(isinstance(name, str) for name in grades):
        raise TypeError('grades must map names to arrays, as in {"Cu": values}')
    caps, unassayed = _by_grade("caps", caps, grades), _by_grade("unassayed", unassayed, grades)
    sides = {"lower": _by_grade("lower", lower, grades), "upper": _by_grade("upper", upper, grades)}
    columns, none = [], np.empty(0)
    for name, given in grades.items():
        values = _arrays.column(f"grades[{name!r}]", given, holes.assay_count, may_lack=True)
        least, most = (
            _arrays.bounds(f"{side}[{name!r}]", each.get(name), holes.assay_count)
            for side, each in sides.items()
        )
        if np.isnan(values).all() and least is None and most is None:
            raise ValueError(f"grades[{name!r}] has no value")
        limits = (
            _arrays.by_domain(f"caps[{name!r}]", caps[name], holes.domains, np.inf) if name in caps else none
        )
        rule = unassayed.get(name, "omit")
        fill = (
            None if isinstance(rule, str) and rule == "omit" else _arrays.number(f"unassayed[{name!r}]", rule)
        )
        columns.append(
            (
                name,
                values,
                none if least is None else least,
                none if most is None else most,
                limits,
                name in unassayed,
                fill,
            )
        )
    result, points, (rows, codes, tops, bottoms, *rest) = holes.core.composite(
        columns, _arrays.number("length", length)
    )
    count = len(grades)
    means, lengths, lows, highs = (
        dict(zip(grades, rest[k * count : (k + 1) * count], strict=True)) for k in range(4)
    )
    return Composites(
        points,
        np.array(holes.names)[rows.astype(int)],
        tops,
        bottoms,
        means,
        lengths,
        None if geology is None else np.array(holes.domains)[codes.astype(int)],
        [Problem(*problem) for problem in holes.core.problems()],
        summary_of(result),
        holes,
        lows,
        highs,
    )


def _by_grade(name: str, given: Mapping[str, Any] | None, grades: Mapping[str, object]) -> Mapping[str, Any]:
    if not isinstance(given, Mapping | None):
        raise TypeError(f"{name} must be by grade, as in {{{next(iter(grades))!r}: {given!r}}}")
    _refuse_unknown(name, list(given or {}), grades)
    return given or {}


def _refuse_unknown(name: str, given: list[str], grades: Mapping[str, object]) -> None:
    for grade in given:
        if grade not in grades:
            raise ValueError(f"{name}: {grade!r} is not among the grades, which are {list(grades)}")
