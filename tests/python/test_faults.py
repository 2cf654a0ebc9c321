"""Faults on arrays."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import libkrige as lk

KERNEL = lk.exponential(sill=1, length=200) + lk.nugget(sill=0.1)


def test_an_island_is_kriged_from_its_own_samples():
    random = np.random.default_rng(1)
    points, values = random.uniform(0, 1000, (120, 2)), random.normal(size=120)
    inside = (np.abs(points - 500) < 200).all(axis=1)
    coast = [[300, 300], [700, 300], [700, 700], [300, 700], [300, 300]]
    model = pickle.loads(pickle.dumps(lk.fit(points, values + 20 * inside, KERNEL, faults=[coast])))
    targets = random.uniform(301, 699, (30, 2))
    alone = lk.fit(points[inside], values[inside] + 20, KERNEL).predict(targets)
    assert_allclose(model.predict(targets).mean, alone.mean)
    assert_allclose(model.predict(targets).variance, alone.variance)
    with pytest.raises(Exception, match="Fault 1 has no length"):
        lk.fit(points, values, KERNEL, faults=[[[1, 1], [1, 1]]])
