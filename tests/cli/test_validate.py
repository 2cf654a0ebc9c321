import numpy as np
import pytest
from fields import FIXED, distances, fit, ground, holes, predict, save, scatter, table
from numpy.testing import assert_allclose
from projects import assert_valid_geopackage, rows

PLACES = scatter(200)
TRUE = "sqexp(sill=1, length=200) + nugget(sill=0.04)"
SCORES = "rmse", "mae", "crps", "interval_score", "coverage", "bias"


def residuals(krige, *flags):
    report = krige("validate", "p.gpkg", "--out", "left.csv", "--overwrite", *flags)
    return report, table("left.csv")


def test_as_many_folds_as_places_is_the_closed_form(krige):
    places = np.r_[PLACES[:40], PLACES[:10]]
    fit(krige, places, np.exp(ground(places)), "--transform", "log", "--error", "e", e=np.full(50, 0.1))
    closed, by_folds = krige("validate", "p.gpkg"), krige("validate", "p.gpkg", "--folds", 40)
    assert (closed["method"], closed["refitted"], by_folds["folds"]) == ("loo", False, 40)
    assert_allclose([closed[key] for key in SCORES], [by_folds[key] for key in SCORES], rtol=1e-8)


def test_whole_places_are_left_out(krige):
    values = np.random.default_rng(1).normal(size=200)
    fit(
        krige,
        np.r_[PLACES, PLACES],
        np.r_[values, values + 0.001],
        kernel="exponential(sill=1, length=1) + nugget(sill=0.001)",
    )
    for flags in [], ["--folds", 5], ["--holdout", 0.5], ["--spatial"]:
        assert krige("validate", "p.gpkg", *flags)["rmse"] > 0.7


@pytest.mark.parametrize("named", [True, False])
def test_whole_holes_are_left_out(krige, named):
    places, names = holes(depth=10)
    fit(
        krige,
        places,
        ground(places, 15, 0.05),
        kernel="sqexp(sill=1, length=15) + nugget(sill=0.0025)",
        **({"hole": names} if named else {}),
    )
    by_hole, by_sample = krige("validate", "p.gpkg"), krige("validate", "p.gpkg", "--folds", "loo")
    assert by_hole["method"] == "hole"
    assert by_hole["rmse"] > 5 * by_sample["rmse"]
    assert "flatters" in by_sample["warnings"][0]
    folds = residuals(krige, "--folds", 4)[1]["fold"].reshape(36, 10)
    assert (folds == folds[:, :1]).all()


def test_against_a_file_scores_what_predict_gives(krige):
    fit(krige, PLACES, ground(PLACES), kernel=TRUE)
    targets = np.r_[scatter(100, seed=2, side=800) + 100, [(1900, 1900)]]
    truth = ground(targets)
    got = predict(krige, targets)
    report = krige(
        "validate",
        "p.gpkg",
        "--against",
        save("test.csv", np.r_[targets, [(1, 1), (2, 2)]], V=[*truth, "NS", -9999]),
    )
    miss = np.maximum(0, np.maximum(got["lower"] - truth, truth - got["upper"]))
    error = got["mean"] - truth
    assert (report["count"], report["outside"]) == (101, 1)
    assert_allclose(
        [report[key] for key in ("rmse", "bias", "coverage", "interval_score")],
        [
            np.sqrt(np.mean(error**2)),
            error.mean(),
            np.mean(miss == 0),
            np.mean(got["upper"] - got["lower"] + 40 * miss),
        ],
    )
    assert "flatters" in krige("validate", "p.gpkg", "--against", "p.csv")["warnings"][0]
    assert "no column 'v'" in krige.fails("validate", "p.gpkg", "--against", "at.csv")


def test_models_side_by_side_and_the_verdict(krige):
    fit(krige, PLACES, ground(PLACES), "--name", "true", kernel=TRUE)
    assert krige("validate", "p.gpkg")["intervals"] == "trustworthy"
    krige(
        "fit",
        "p.gpkg",
        "--value",
        "v",
        "--name",
        "part",
        "--where",
        "x < 500",
        "--kernel",
        "nugget(sill=0.01)",
    )
    report = krige("validate", "p.gpkg", "--model", "true", "--compare", "all", "--folds", 5)
    assert [(each["model"], each["count"]) for each in report["models"]] == [
        (name, (PLACES[:, 0] < 500).sum()) for name in ("true", "part")
    ]
    assert report["best"] == "true"
    assert report["spread"]["rmse"] > 0
    assert "cannot be trusted" in krige("validate", "p.gpkg")["verdict"]
    outputs = {each["layer"]: each["model"] for each in krige("info", "p.gpkg")["outputs"]}
    assert outputs == {"residuals_true": "true", "residuals_part": "part"}


def test_a_refit_sees_only_the_other_folds(krige):
    values = ground(PLACES)
    fit(krige, PLACES, values, kernel="matern() + nugget()")
    report, left = residuals(krige, "--holdout", 0.25, "--refit")
    assert (report["refitted"], report["count"]) == (True, 50)
    known = np.setdiff1d(np.arange(200), left["row"].astype(int) - 1)
    fit(krige, PLACES[known], values[known], kernel="matern() + nugget()", name="q")
    assert_allclose(
        left["mean"], predict(krige, np.c_[left["x"], left["y"]], project="q.gpkg")["mean"], atol=1e-9
    )


def test_spatial_folds_are_blocks_and_the_seed_counts(krige):
    fit(krige, PLACES, ground(PLACES))
    nearest = (distances(PLACES, PLACES) + np.diag(np.full(200, np.inf))).argmin(axis=1)
    blocks, first, again, other = (
        residuals(krige, "--folds", 4, *flags)[1]["fold"] for flags in (["--spatial"], [], [], ["--seed", 2])
    )
    assert np.mean(blocks == blocks[nearest]) > 0.75 > 0.4 > np.mean(first == first[nearest])
    assert list(first) == list(again) != list(other)


def test_residuals_are_a_layer_that_is_never_the_default(krige, project):
    krige("fit", project, "--value", "zinc", "--kernel", FIXED)
    stored = rows(project, krige("validate", project)["residuals"])
    assert (len(stored), stored[0]["observed"], stored[0]["place"]) == (155, 1022, (181072, 333611))
    assert stored[0]["residual"] == pytest.approx(1022 - stored[0]["mean"])
    assert_valid_geopackage(project)
    assert krige("stats", project, "--value", "zinc")["layer"] == "meuse"


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--folds", "1"], 2, "from 2"),
        (["--folds", "500"], 1, "200 places"),
        (["--folds", "hole"], 1, "--hole"),
        (["--holdout", "20"], 2, "0.2"),
        (["--holdout", "0.2", "--folds", "5"], 2, "one of"),
        (["--compare", "other"], 1, "no model 'other'"),
    ],
)
def test_bad_requests(krige, flags, status, words):
    fit(krige, PLACES, ground(PLACES))
    assert words in krige.fails("validate", "p.gpkg", *flags, status=status)


def test_long_lines_are_left_out_in_stretches_or_else_whole(krige):
    places = np.c_[np.tile(np.arange(2100.0), 12), np.repeat(50.0 * np.arange(12), 2100)]
    fit(krige, places, ground(places), "--hole", "line", line=places[:, 1])
    stretches, whole = krige("validate", "p.gpkg"), krige("validate", "p.gpkg", "--folds", "hole")
    assert (stretches["method"], stretches["count"]) == ("buffered", len(places))
    assert (whole["method"], whole["count"]) == ("hole", len(places))
    assert stretches["rmse"] < whole["rmse"]
    _, left = residuals(krige, "--folds", 10)
    assert len(set(zip(left["y"], left["fold"], strict=True))) == 12
