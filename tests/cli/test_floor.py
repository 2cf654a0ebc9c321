"""The floor and the ceiling of estimates."""

import numpy as np
from fields import fit, ground, load, predict, scatter
from numpy.testing import assert_allclose

PLACES = scatter(150)
TARGETS = scatter(400, seed=2)


def test_a_small_domain_takes_a_floor_only_if_it_was_given_or_holds(krige):
    small = np.arange(150) < 10
    values = np.where(small, -20, 10) + ground(PLACES)
    rock = np.where(small, "B", "A")
    fit(krige, PLACES, values, "--domain", "rock", kernel=None, rock=rock)
    found = predict(krige, TARGETS[:5], rock=["B"] * 5)
    assert_allclose(found["mean"], -20, atol=3)
    assert (found["lower"] < found["mean"]).all()
    krige("fit", "p.gpkg", "--value", "v", "--domain", "rock", "--floor", -5)
    assert_allclose(predict(krige, TARGETS[:5], rock=["B"] * 5)["mean"], -5)


def test_a_default_floor_gives_way_to_samples_that_are_added_below_it(krige):
    assert fit(krige, PLACES, 10 + ground(PLACES), "--transform", "none", kernel=None)["floor"] == 0
    far = TARGETS[:40] + 5000
    load(krige, far, "more", v=ground(far) - 20)
    krige("import", "p.gpkg", "more.csv", "--append", "--layer", "p")
    assert predict(krige, far + 1)["mean"].max() < -5


def test_estimates_of_two_values_stay_between_them(krige):
    report = fit(krige, PLACES, 1.0 * (ground(PLACES, noise=0) > 0), kernel=None)
    assert (report["floor"], report["ceiling"]) == (0, 1)
    found = predict(krige, TARGETS)
    assert 0 <= found["mean"].min() < 0.01
    assert 0.99 < found["mean"].max() <= 1
    assert (found["lower"].min(), found["upper"].max()) == (0, 1)
    krige("fit", "p.gpkg", *report["flags"])
    assert_allclose(predict(krige, TARGETS)["mean"], found["mean"])
    assert krige("fit", "p.gpkg", "--value", "v", "--kernel", report["kernel"])["ceiling"] is None
    assert predict(krige, TARGETS)["mean"].max() > 1
    assert "above the floor" in krige.fails("fit", "p.gpkg", "--value", "v", "--ceiling", -1, status=2)
