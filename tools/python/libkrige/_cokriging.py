"""Models of several variables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _core
from ._data import Data
from ._fit import Transform
from ._kernels import Kernel
from ._model import Model
from ._results import summary_of

Variables = Mapping[str, tuple[ArrayLike, ArrayLike] | Mapping[str, Any]]


def cokrige(
    variables: Variables,
    kernel: Kernel | str | None = None,
    *,
    transform: Transform | None = None,
    matrices: ArrayLike | None = None,
    exact: bool = False,
) -> Model:
    """A model of the first of `variables` that draws on the others, unless it validates better alone.

    Each is (points, values), or a dict of `points`, `values` and any of `lower`, `upper` and `errors`. Rows
    whose value is NaN, with no bound, are left out. `matrices` (terms, k, k) fixes one for each term of
    `kernel`.
    """
    return _fit(variables, kernel, transform, matrices, exact, False, None)[0]


def fit_joint(
    variables: Variables,
    kernel: Kernel | str | None = None,
    *,
    transform: Transform | None = None,
    matrices: ArrayLike | None = None,
    total: float | None = None,
    exact: bool = False,
) -> dict[str, Model]:
    """As `cokrige`, with a model of each. From one seed their realisations are joint, and keep `total`."""
    return dict(zip(variables, _fit(variables, kernel, transform, matrices, exact, True, total), strict=True))


def _data_of(given: tuple[ArrayLike, ArrayLike] | Mapping[str, Any]) -> Data:
    named = dict(given) if isinstance(given, Mapping) else dict(zip(("points", "values"), given, strict=True))
    points = _arrays.places("points", named.pop("points"))
    if unknown := named.keys() - {"values", "lower", "upper", "errors"}:
        raise TypeError(f"a variable takes points, values, lower, upper and errors, not {', '.join(unknown)}")
    lists = {
        name: _arrays.column(name, each, len(points), may_share=True, may_lack=True)
        for name, each in named.items()
    }
    known = ~np.isnan([each for name, each in lists.items() if name != "errors"]).all(axis=0)
    values, errors, lower, upper = (
        lists[name][known] if name in lists else None for name in ("values", "errors", "lower", "upper")
    )
    if values is None:
        raise TypeError("a variable needs values")
    return Data(
        points[known],
        values,
        errors,
        None,
        None,
        None,
        None,
        None,
        "once",
        lower=lower,
        upper=upper,
        lengths=None,
        no_core=(),
        shared_by=None,
    )


def _fit(
    variables: Variables,
    kernel: Kernel | str | None,
    transform: Transform | None,
    matrices: ArrayLike | None,
    exact: bool,
    is_joint: bool,
    total: float | None,
) -> list[Model]:
    data = [_data_of(each) for each in variables.values()]
    expression = str(kernel) if isinstance(kernel, Kernel) else _arrays.word("kernel", kernel)
    options = _core.FitOptions(
        expression,
        None,
        None,
        _arrays.word("transform", transform),
        None,
        None,
        None,
        None,
        None,
        None,
        None,
        None,
        False,
        None,
        None,
    )
    fixed = [] if matrices is None else [matrix.ravel().tolist() for matrix in np.asarray(matrices, float)]
    samples = [each.samples(())[0] for each in data]
    fits = _core.fit_variables(
        samples, options, list(map(str, variables)), fixed, is_joint, _arrays.optional("total", total)
    )
    models = []
    for own, (record, result) in zip(data, fits, strict=False):
        summary = summary_of(result)
        others = (
            [None if each is own else each for each in data] if summary["coregionalisation"]["used"] else []
        )
        models.append(Model(record, summary, own, bool(exact), variables=others))
    return models
