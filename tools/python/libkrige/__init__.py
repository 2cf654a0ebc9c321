"""Kriging from samples to maps and drill plans.

`fit` and `composite` work on arrays, `libkrige.verbs` on files and projects as the krige command
does, and `libkrige.sklearn` holds a scikit-learn estimator.
"""

from . import _load  # noqa: F401

# isort: split
import libkrige.verbs as verbs

from . import _core
from ._anomalies import Anomalies, anomalies
from ._blocks import BlockModel
from ._cokriging import cokrige, fit_joint
from ._composite import Composites, Problem, composite
from ._core import Error, UsageError
from ._fit import fit
from ._kernels import (
    Kernel,
    brownian,
    constant,
    cubic,
    exponential,
    gammaexp,
    linear,
    matern,
    nugget,
    polynomial,
    ratquad,
    shared,
    spherical,
    sqexp,
)
from ._model import Model
from ._optimise import Bound, Optimiser, Optimum, optimise
from ._polygons import PolygonEstimate
from ._results import DrillPlan, Estimate, KrigeWarning, Plan, Prediction, Summary, Tonnage, Validation

__version__ = _core.VERSION
__all__ = [
    "Anomalies",
    "BlockModel",
    "Bound",
    "Composites",
    "DrillPlan",
    "Error",
    "Estimate",
    "Kernel",
    "KrigeWarning",
    "Model",
    "Optimiser",
    "Optimum",
    "Plan",
    "PolygonEstimate",
    "Prediction",
    "Problem",
    "Summary",
    "Tonnage",
    "UsageError",
    "Validation",
    "anomalies",
    "brownian",
    "cokrige",
    "composite",
    "constant",
    "cubic",
    "exponential",
    "fit",
    "fit_joint",
    "gammaexp",
    "linear",
    "matern",
    "nugget",
    "optimise",
    "polynomial",
    "ratquad",
    "set_threads",
    "shared",
    "spherical",
    "sqexp",
    "verbs",
]


def set_threads(count: int | None) -> None:
    """How many threads each call may use. None restores the default, one for each core."""
    _core.set_threads(count)
