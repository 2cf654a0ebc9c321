"""Polygons as arrays, against blocks and points."""

import numpy as np
import pytest
from conftest import ground

import libkrige
from libkrige import verbs

KERNEL = "matern(nu=1.5, sill=1, length=200) + nugget(sill=0.05)"
SQUARE = np.array([[300, 300], [500, 300], [500, 500], [300, 500]])


def test_a_square_with_a_drift_is_a_block():
    points, values = ground(100)
    model = libkrige.fit(points, values + points[:, 0] / 100, kernel=KERNEL, drifts=points[:, 0])
    hole = (SQUARE + 400) / 2
    with pytest.warns(libkrige.KrigeWarning, match="1 of 4 polygons are invalid"):
        found = model.predict_polygons(
            [SQUARE, [SQUARE, hole], [[hole]], SQUARE[[0, 2, 1, 3]]], drifts=lambda at: at[:, 0]
        )
    block = model.predict_blocks([[400, 400]], 200, discretise=20, drifts=[400])
    assert found.mean[0] == pytest.approx(block.mean[0], abs=0.1 * np.sqrt(block.variance[0]))
    assert found.variance[0] == pytest.approx(block.variance[0], rel=0.1)
    assert found.total[0] == pytest.approx(found.total[1] + found.total[2], rel=1e-3)
    assert np.isnan(found.mean[3])


def test_a_thickness_multiplies_the_tonnes():
    points, values = ground(60)
    blocks = libkrige.fit(points, values + 9, kernel=KERNEL).block_model(200)
    thickness = libkrige.fit(points, 20 - values, kernel=KERNEL)
    each = thickness.predict_blocks(blocks.centres, 200).mean
    found = blocks.tonnage([0], 2, 10, thickness=thickness)
    assert found.tonnes == pytest.approx(2 * each @ blocks.volumes)


def test_chance_below_and_a_list_of_one_contour(meuse):
    estimate = libkrige.fit(*meuse, kernel="exponential() + nugget()").predict(meuse[0][:1] + 30)
    assert estimate.chance_below(estimate.quantile(0.2)[0]) == pytest.approx(0.2)
    made = verbs.run(
        "meuse.csv", value="zinc", kernel="exponential() + nugget()", out="m", contours=[500], resolution=50
    )
    assert made["map"]["contours"]["levels"] == [500]
