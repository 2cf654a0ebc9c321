"""The default model on ground that breaks its assumptions. The benchmark has the same with many seeds."""

import sys

import numpy as np
import pytest
from conftest import ROOT
from fields import fit, ground, lattice, load, predict, raster, save, save_raster, scatter
from numpy.testing import assert_allclose
from scipy.interpolate import griddata

sys.path.append(str(ROOT / "tools/bench"))
import hard_grounds

PLACES = scatter(300)
TARGETS = scatter(1000, seed=2)


def rms(errors):
    return np.sqrt(np.mean(errors**2))


def coverage(found, truth):
    return np.mean((found["lower"] <= truth) & (truth <= found["upper"]))


def assert_flags_repeat(krige, report, targets, **columns):
    before = predict(krige, targets, **columns)
    krige("fit", "p.gpkg", *report["flags"])
    assert_allclose(predict(krige, targets, **columns)["mean"], before["mean"], rtol=1e-6)


def test_barren_ground_keeps_its_metal(krige):
    ratios = []
    for seed in range(4):
        made = hard_grounds.barren(seed, in_holes=False, infill=False)
        report = fit(krige, made.places(made.sampled), made.values, kernel=None, name=f"p{seed}")
        assert (report["transform"], report["floor"]) == ("nscore", 0)
        found = predict(krige, scatter(3000, side=1920), project=f"p{seed}.gpkg")
        ratios.append(found["mean"].mean() / made.values.mean())
    assert np.mean(ratios) == pytest.approx(1, abs=0.05)


def test_percentages_stay_under_100(krige):
    recovery = np.round(100 - 8 * np.exp(ground(PLACES[:60])), 1)
    load(krige, PLACES[:60], Recovery_pct=recovery)
    assert krige("fit", "p.gpkg", "--value", "Recovery_pct")["ceiling"] == 100
    assert predict(krige, TARGETS)["upper"].max() <= 100


def test_intervals_follow_calm_and_rough_ground(krige):
    places = scatter(1500)
    noise = np.where(places[:, 0] > 500, 1, 0.1) * np.random.default_rng(1).normal(size=1500)
    values = ground(places, noise=0) + noise
    report = fit(krige, places[:500], values[:500], kernel=None)
    assert "local=" in report["kernel"]
    found = predict(krige, places[500:])
    for side in places[500:, 0] < 400, places[500:, 0] > 600:
        assert coverage(found[side], values[500:][side]) > 0.91
    calm, rough = (np.sqrt(found["variance"][side]).mean() for side in (found["x"] < 300, found["x"] > 700))
    assert calm < rough / 3
    assert krige("validate", "p.gpkg")["intervals"] != "too narrow"
    assert_flags_repeat(krige, report, TARGETS)

    krige("fit", "p.gpkg", "--value", "v", "--kernel", "matern() + nugget()")
    scores = krige("validate", "p.gpkg")
    assert {part["by"] for part in scores["parts"]} == {"distance", "region", "roughness", "grade"}
    assert scores["intervals"] == "too narrow"


@pytest.mark.parametrize("make", [hard_grounds.flight_lines, hard_grounds.contours, hard_grounds.clusters])
def test_crowded_samples_are_chosen_and_validated_at_the_distances_of_the_map(krige, make):
    survey = make(3)
    report = fit(krige, survey.places, survey.values, kernel=None)
    assert ("shared(" in report["kernel"]) == (make is hard_grounds.flight_lines)
    assert not report["warnings"]
    triangles = griddata(survey.places, survey.values, survey.targets)
    inside = np.isfinite(triangles)
    found, truth = predict(krige, survey.targets[inside]), survey.truth[inside]
    assert rms(found["mean"] - truth) < rms(triangles[inside] - truth)
    assert coverage(found, truth) > 0.9
    scores = krige("validate", "p.gpkg")
    assert scores["method"] == "buffered"
    assert 1 / 1.5 < scores["rmse"] / rms(found["mean"] - truth) < 1.5


def test_three_lines_allow_no_verdict(krige):
    places = lattice([0, 300, 600], range(0, 1000, 10))
    fit(krige, places, ground(places))
    scores = krige("validate", "p.gpkg")
    assert scores["intervals"] == "unknown"
    assert "only 3 lines" in scores["verdict"]


def test_a_left_out_sample_takes_the_domain_of_the_nearest(krige):
    is_east = PLACES[:, 0] > 500
    fit(krige, PLACES, ground(PLACES) + 50 * is_east, "--domain", "side", side=np.where(is_east, "E", "W"))
    found = predict(krige, TARGETS)
    error = rms(found["mean"] - ground(TARGETS) - 50 * (TARGETS[:, 0] > 500))
    assert 1 / 1.5 < krige("validate", "p.gpkg")["rmse"] / error < 1.5


def test_a_step_between_surveys_is_noticed_and_levelled(krige):
    survey = np.where(np.arange(300) % 3 == 0, "old", "new")
    values = 20 * np.exp(0.5 * ground(PLACES)) * np.where(survey == "old", 1.5, 1)
    assert "--offset-by survey" in fit(krige, PLACES, values, kernel=None, survey=survey)["warnings"][0]
    levelled = "--value", "v", "--offset-by", "survey", "--reference"
    report = krige("fit", "p.gpkg", *levelled, "NEW")
    new, old = report["levels"]
    assert (new["name"], new["value"], old["confounded"], report["warnings"]) == ("survey new", 0, False, [])
    assert old["value"] == pytest.approx(0.5 * np.median(values), rel=0.15)
    at_new = predict(krige, TARGETS)["mean"]
    assert at_new.mean() == pytest.approx(20 * np.exp(0.5 * ground(TARGETS)).mean(), rel=0.03)
    assert_flags_repeat(krige, report, TARGETS)
    assert "new, old" in krige.fails("fit", "p.gpkg", *levelled, "other")


def test_a_level_with_no_overlap_cannot_be_told_from_geology(krige):
    places = PLACES[np.abs(PLACES[:, 0] - 500) > 150]
    report = fit(krige, places, ground(places), "--offset-by", "s", s=np.where(places[:, 0] > 500, "E", "W"))
    assert all(level["confounded"] for level in report["levels"])
    assert "cannot be told from geology" in report["warnings"][0]


def test_one_wild_sample_changes_nothing_far_from_it(krige):
    values = 100 + 10 * ground(PLACES)
    fit(krige, PLACES, values, kernel=None, name="clean")
    clean = predict(krige, TARGETS, project="clean.gpkg")
    values[7] = 5000
    report = fit(krige, PLACES, values, kernel=None)
    assert "row 8 (5000)" in report["warnings"][0]
    found = predict(krige, TARGETS)
    far = np.linalg.norm(TARGETS - PLACES[7], axis=1) > 300
    assert_allclose(found["mean"][far], clean["mean"][far], atol=0.5)
    assert_allclose(found["variance"][far], clean["variance"][far], rtol=0.15)
    assert found["mean"].mean() > clean["mean"].mean() + 4
    assert_flags_repeat(krige, report, TARGETS)


def test_drifts_bend_are_dropped_if_useless_and_do_not_run_away(krige):
    places = np.r_[PLACES, TARGETS]
    chance = np.random.default_rng(3)
    drifts = {"useful": np.exp(1.5 * chance.normal(size=1300)), "useless": chance.normal(size=1300)}
    values = drifts["useful"] ** 0.7 * np.exp(0.4 * ground(places))
    train, test = (
        {name: each[rows] for name, each in drifts.items()} for rows in (slice(300), slice(300, None))
    )
    report = fit(krige, PLACES, values[:300], "--drift", "useful", "--drift", "useless", kernel=None, **train)
    assert any("no effect: useless" in note for note in report["notes"])
    assert np.median(np.abs(predict(krige, TARGETS, **test)["mean"] / values[300:] - 1)) < 0.08
    assert predict(krige, TARGETS[:1], useful=[1e6], useless=[0])["mean"] < 3 * values.max()
    assert_flags_repeat(krige, report, TARGETS, **test)


def test_a_raster_of_classes_is_a_drift(krige):
    codes = np.random.default_rng(1).choice([1, 2, 3, 7, 40], (10, 10))
    effects = {1: 0, 2: 9, 3: -4, 7: 5, 40: 1}

    def truth(places):
        rows, columns = 9 - (places[:, 1] // 100).astype(int), (places[:, 0] // 100).astype(int)
        return np.array([effects[code] for code in codes[rows, columns]]) + ground(places)

    fit(
        krige,
        PLACES,
        truth(PLACES),
        "--drift",
        f"rock={save_raster('rock.tif', codes, 0, 1000, 100)}",
        kernel=None,
    )
    assert rms(predict(krige, TARGETS)["mean"] - truth(TARGETS)) < 0.3
    krige("map", "p.gpkg", "--like", "rock.tif", "--out", "map")
    assert np.isfinite(raster("map/mean.tif")).all()


def test_intervals_from_thirty_samples_allow_for_doubt(krige):
    held = []
    for seed in range(12):
        survey = hard_grounds.few_samples(seed)
        report = fit(krige, survey.places, survey.values, kernel=None, name=f"p{seed}")
        assert sum(rival["weight"] for rival in report["runners_up"]) < 0.7
        test = save("test.csv", survey.targets, v=survey.truth)
        held.append(krige("validate", f"p{seed}.gpkg", "--against", test)["coverage"])
    assert 0.925 < np.mean(held) < 0.975
