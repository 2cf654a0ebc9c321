"""Kriging as a scikit-learn estimator."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import validation

from ._arrays import Array
from ._data import Duplicates
from ._fit import Likelihood, Method, Transform, Trend, fit
from ._kernels import Kernel

# The method became a function in scikit-learn 1.6.
_validate_data = getattr(validation, "validate_data", None) or BaseEstimator._validate_data


class KrigingRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The parameters are those of `libkrige.fit`, but for `value_transform`, which is its `transform`.

    Two or three features are taken as east, north and up, in one unit. Otherwise give `mixed_units=True`.
    After `fit`, `model_` is the `libkrige.Model` and `kernel_` its kernel.
    """

    def __init__(
        self,
        kernel: Kernel | str | None = None,
        *,
        trend: Trend | None = None,
        mean: float | None = None,
        value_transform: Transform | None = None,
        lambda_: float | None = None,
        shift: float | None = None,
        floor: float | None = None,
        ceiling: float | None = None,
        wild: Literal["keep", "restrict"] | None = None,
        likelihood: Likelihood | None = None,
        priors: bool | None = None,
        method: Method | None = None,
        neighbours: int | None = None,
        mixed_units: bool = False,
        exact: bool = False,
        duplicates: Duplicates = "once",
    ) -> None:
        self.kernel = kernel
        self.trend = trend
        self.mean = mean
        # scikit-learn takes anything with an attribute named `transform` for a transformer.
        self.value_transform = value_transform
        self.lambda_ = lambda_
        self.shift = shift
        self.floor = floor
        self.ceiling = ceiling
        self.wild = wild
        self.likelihood = likelihood
        self.priors = priors
        self.method = method
        self.neighbours = neighbours
        self.mixed_units = mixed_units
        self.exact = exact
        self.duplicates = duplicates

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        errors: ArrayLike | None = None,
        lower: ArrayLike | None = None,
        upper: ArrayLike | None = None,
    ) -> "KrigingRegressor":
        """`errors` holds each sample's standard deviation. A `y` within its bounds stands for them."""
        X, y = _validate_data(self, X, y, y_numeric=True, ensure_min_samples=2)
        options: dict[str, Any] = self.get_params(deep=False)
        options["transform"] = options.pop("value_transform")
        self.model_ = fit(X, y, errors=errors, lower=lower, upper=upper, **options)
        self.kernel_ = self.model_.kernel
        return self

    def __sklearn_is_fitted__(self) -> bool:
        # Otherwise `lambda_` would count as a fitted attribute, by its last letter.
        return hasattr(self, "model_")

    def predict(self, X: ArrayLike, return_std: bool = False) -> Array | tuple[Array, Array]:
        """The mean; with `return_std`, also the standard deviation of a new sample, nugget included."""
        validation.check_is_fitted(self)
        prediction = self.model_.predict(_validate_data(self, X, reset=False))
        return (prediction.mean, prediction.sd) if return_std else prediction.mean

    def sample_y(self, X: ArrayLike, n_samples: int = 1, random_state: int = 0) -> Array:
        """Realisations, with a row for each point."""
        validation.check_is_fitted(self)
        return np.transpose(
            self.model_.simulate(_validate_data(self, X, reset=False), n_samples, seed=random_state)
        )
