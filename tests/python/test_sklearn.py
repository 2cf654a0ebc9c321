"""The estimator, in scikit-learn's own tools and against its own Gaussian process."""

import inspect

import numpy as np
import pytest
from conftest import ground
from libkrige.sklearn import KrigingRegressor
from numpy.testing import assert_allclose
from sklearn.exceptions import NotFittedError
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import libkrige as lk


# The table of docs/coming-from.md.
@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (kernels.RBF(200), lk.sqexp(sill=2, length=200)),
        (kernels.RBF([300, 100]), lk.sqexp(sill=2, length=[300, 100], azimuth=90)),
        (kernels.Matern(200, nu=0.5), lk.exponential(sill=2, length=200)),
        (kernels.Matern(200, nu=2.5), lk.matern(sill=2, length=200, nu=2.5)),
        (kernels.Matern(200, nu=0.8), lk.matern(sill=2, length=200, nu=0.8)),
        (kernels.RationalQuadratic(200, alpha=3), lk.ratquad(sill=2, length=200, alpha=3)),
    ],
)
def test_a_fixed_kernel_gives_scikit_learns_numbers(theirs, ours):
    (points, values), targets = ground(80), ground(20, seed=2)[0]
    peer = GaussianProcessRegressor(2 * theirs + kernels.WhiteKernel(0.1), alpha=0.04, optimizer=None).fit(
        points, values
    )
    estimator = KrigingRegressor(ours + lk.nugget(sill=0.1), mean=0).fit(points, values, errors=0.2)
    assert_allclose(
        estimator.predict(targets, return_std=True), peer.predict(targets, return_std=True), atol=1e-6
    )
    assert_allclose(
        estimator.model_.summary["log_likelihood"], peer.log_marginal_likelihood_value_, atol=1e-5
    )


def test_it_works_in_a_pipeline_and_a_search():
    points, values = ground(150)
    pipeline = make_pipeline(StandardScaler(), KrigingRegressor())
    choices = [lk.linear() + lk.nugget(), lk.matern() + lk.nugget()]
    search = GridSearchCV(pipeline, {"krigingregressor__kernel": choices}, cv=3, error_score="raise").fit(
        points, values
    )
    assert search.best_estimator_[-1].kernel == choices[1]
    assert search.best_score_ > 0.85


def test_misuse_raises_scikit_learns_errors():
    points, values = ground(30)
    with pytest.raises(NotFittedError):
        KrigingRegressor().predict(points)
    estimator = KrigingRegressor("matern() + nugget()").fit(points, values)
    assert estimator.sample_y(points, 3).shape == (30, 3)
    with pytest.raises(ValueError, match="features"):
        estimator.predict(np.c_[points, points])


def test_it_takes_every_option_of_fit():
    arrays = {"points", "values", "errors", "drifts", "directions", "holes", "batches", "domains"}
    arrays |= {"lower", "upper", "lengths", "shared_by", "faults", "no_core", "reference", "drift_form"}
    options = set(inspect.signature(lk.fit).parameters) - arrays - {"transform"}
    assert set(KrigingRegressor().get_params()) == options | {"value_transform"}
    points, values = ground(40)
    estimator = KrigingRegressor(value_transform="boxcox", lambda_=0.5, shift=5, floor=0, ceiling=1)
    found = estimator.fit(points, values).predict(points + 5)
    assert 0 <= found.min() < 0.05
    assert 0.95 < found.max() <= 1
    assert estimator.model_.summary["lambda"] == 0.5
