import numpy as np
import pytest

import libkrige


def test_barren_scores_are_standard_normal_whatever_the_order():
    chance = np.random.default_rng(1)
    points = chance.uniform(0, 1000, (3000, 2))
    noise = chance.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], 3000)
    values = np.exp(points[:, :1] / 500 + 0.3 * noise)
    values[:500, 1] = np.nan
    values[7, 0] *= 20
    found = libkrige.anomalies(points, values)
    assert found.score.std() == pytest.approx(1, abs=0.07)
    assert found.anomaly[7] == 1
    assert np.flatnonzero(found.confidence > 0.99).tolist() == [7]
    assert np.median(found.background[:, 0] / np.exp(points[:, 0] / 500)) == pytest.approx(1, abs=0.03)
    np.testing.assert_array_equal(libkrige.anomalies(points[::-1], values[::-1]).score[::-1], found.score)


def test_too_few_samples_are_refused():
    with pytest.raises(libkrige.Error, match="at least 10"):
        libkrige.anomalies([[0, 0], [1, 1], [2, 0]], [1, 2, 3])
