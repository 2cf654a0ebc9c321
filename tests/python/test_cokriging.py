"""Several variables, from arrays."""

import pickle

import numpy as np
from numpy.testing import assert_allclose

import libkrige as lk

CHANCE = np.random.default_rng(1)
POINTS = CHANCE.uniform(0, 1000, (200, 2))
GOLD = np.sin(POINTS[:, 0] / 150) + CHANCE.normal(0, 0.5, 200)
ARSENIC = 3 * GOLD + CHANCE.normal(0, 0.3, 200)


def test_a_sparse_variable_draws_on_a_dense_one():
    sparse = np.where(np.arange(200) % 4 == 0, GOLD, np.nan)
    model = pickle.loads(pickle.dumps(lk.cokrige({"Au": (POINTS, sparse), "As": (POINTS, ARSENIC)})))
    assert_allclose(model.predict(POINTS[1::4]).mean, GOLD[1::4], atol=0.4)


def test_joint_models_draw_together():
    models = lk.fit_joint({"Au": (POINTS, GOLD), "As": {"points": POINTS, "values": ARSENIC}})
    gold, arsenic = (model.simulate([[500, 500]], 200).ravel() for model in models.values())
    assert np.corrcoef(gold, arsenic)[0, 1] > 0.95
