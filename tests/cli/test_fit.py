from pathlib import Path

import numpy as np
import pytest
from fields import FIXED, fit, ground, holes, lattice, load, predict, save, scatter
from numpy.testing import assert_allclose
from projects import files_under, write

FREE = "matern() + nugget()"
PLACES = scatter(150)
TARGETS = scatter(30, seed=2)


def parameter(report, name, shape="matern"):
    return next(each for each in report["parameters"] if (each["shape"], each["name"]) == (shape, name))


def said(report):
    return " ".join(report["notes"] + report["warnings"] + report["rules"]["notes"])


def test_the_summary_is_in_plain_words(krige, project):
    text = krige.text("fit", project, "--value", "ZINC")
    for words in (
        "column 'zinc' in layer 'meuse'",
        "range",
        "length",
        "±",
        "Second best",
        "--kernel",
        "--floor 0",
    ):
        assert words in text


def test_range_and_length_have_errors_in_proportion(krige):
    report = fit(krige, PLACES, ground(PLACES), kernel="exponential() + nugget(sill=0.04)")
    reach, length = (parameter(report, name, "exponential") for name in ("range", "length"))
    assert_allclose(
        [reach["value"], reach["standard_error"]], [3 * length["value"], 3 * length["standard_error"]]
    )
    assert not parameter(report, "sill", "nugget")["fitted"]
    assert (report["likelihood"], report["trend"], report["transform"], report["floor"]) == (
        "ml",
        "constant",
        "none",
        None,
    )


@pytest.mark.parametrize(
    "flags",
    [
        ["--value", "zinc"],
        ["--value", "om", "--transform", "nscore", "--where", "soil <> 3", "--offset-by", "ffreq"],
        ["--value", "lead", "--transform", "boxcox", "--shift", "5", "--drift", "dist", "--error", "cadmium"],
        [
            "--value",
            "elev",
            "--kernel",
            "matern(nu=?, anisotropic) + linear() + nugget()",
            "--mean",
            "8",
            "--priors",
        ],
    ],
)
def test_the_printed_flags_repeat_the_model_exactly(krige, project, meuse, flags):
    first = krige("fit", project, *flags)
    krige("predict", project, meuse, "--out", "first.csv")
    assert krige("fit", project, *first["flags"], "--name", "again")["kernel"] == first["kernel"]
    krige("predict", project, meuse, "--out", "again.csv")
    assert Path("first.csv").read_text() == Path("again.csv").read_text()


def test_replicates_are_kept_and_row_order_does_not_matter(krige):
    places = np.r_[PLACES, PLACES[:1], PLACES[1] + 1e-9 * np.arange(10)[:, None]]
    values = ground(places)
    first = fit(krige, places, values, kernel=FREE)
    order = np.random.default_rng(1).permutation(len(places))
    second = fit(krige, places[order], values[order], kernel=FREE, name="q")
    assert (first["samples"], first["places"], first["kernel"]) == (161, 150, second["kernel"])
    assert np.isfinite(predict(krige, places)["variance"]).all()


def test_each_sample_listed_twice_counts_once(krige):
    once = fit(krige, PLACES, ground(PLACES), kernel=FREE)
    twice = fit(krige, np.r_[PLACES, PLACES], np.tile(ground(PLACES), 2), kernel=FREE, name="q")
    assert (twice["kernel"], twice["rules"]["duplicates"]) == (once["kernel"], 150)
    assert krige("fit", "q.gpkg", "--value", "v", "--kernel", FIXED, "--duplicates", "keep")["samples"] == 300


def test_surveys_at_different_levels(krige):
    places = np.r_[PLACES, PLACES[:5]]
    survey = np.array(["old"] * 140 + ["new"] * 15)
    values = ground(places) + np.where(survey == "new", 30, 0)
    assert "--offset-by" in said(fit(krige, places, values, survey=survey))
    report = krige("fit", "p.gpkg", "--value", "v", "--kernel", FREE, "--offset-by", "survey")
    assert report["coefficients"][1]["name"] == "survey old"
    assert_allclose(predict(krige, TARGETS)["mean"], ground(TARGETS, noise=0) + 15, atol=0.7)


def test_a_smooth_kernel_with_no_nugget_on_close_points(krige):
    places = lattice(range(10), range(10))
    report = fit(krige, places, np.sin(places[:, 0] / 20), kernel="sqexp(sill=1, range=50)")
    assert "jitter" in said(report)
    assert_allclose(predict(krige, [(4.5, 4.5)])["mean"], np.sin(4.5 / 20), atol=1e-3)


@pytest.mark.parametrize("scale", [1e-7, 1e6])
def test_shifted_coordinates_and_scaled_values(krige, scale):
    plain = fit(krige, PLACES, ground(PLACES), kernel=FREE)
    other = fit(krige, PLACES + 1e7, scale * ground(PLACES), kernel=FREE, name="q")
    assert_allclose(
        parameter(other, "sill")["value"], scale**2 * parameter(plain, "sill")["value"], rtol=1e-3
    )
    assert_allclose(parameter(other, "range")["value"], parameter(plain, "range")["value"], rtol=1e-3)


@pytest.mark.parametrize(
    ("places", "words"),
    [
        (np.linspace(0, 1000, 60)[:, None] * [1, 2], ["one line", "collinear"]),
        (lattice(range(0, 1000, 100), range(0, 1000, 100)), []),
        (np.c_[PLACES, np.full(150, 7)], ["one elevation", "collinear"]),
    ],
)
def test_degenerate_layouts_fit_with_a_word(krige, places, words):
    krige(
        "import",
        "p.gpkg",
        save("p.csv", places, v=ground(places)),
        "--crs",
        "none",
        "--z",
        "z" if places.shape[1] == 3 else "none",
    )
    report = krige(
        "fit", "p.gpkg", "--value", "v", "--kernel", "matern(anisotropic) + nugget()", "--trend", "linear"
    )
    assert all(word in said(report) for word in words)
    assert np.isfinite(predict(krige, places)["mean"]).all()


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("0,0,3\n500,0,3\n0,500,3\n", "constant"),
        ("500,500,3\n", "one sample"),
        ("500,500,1\n500,500,2\n500,500,3\n", "one place"),
        ("0,0,\n500,0,\n0,500,\n", "No sample"),
        ("0,0,1\n500,0,2\n0,500,3\n", "too few"),
    ],
)
def test_samples_that_cannot_support_a_model(krige, rows, reason):
    krige("import", "p.gpkg", write("p.csv", "x,y,gold\n" + rows), "--crs", "none")
    before = files_under()
    message = krige.fails("fit", "p.gpkg", "--value", "gold")
    assert reason in message
    assert "'gold'" in message
    assert files_under() == before


def test_pure_noise_is_called_so(krige):
    values = np.random.default_rng(3).normal(size=150)
    values[41] = 6
    report = fit(krige, PLACES, values, kernel=None)
    assert report["pure_noise"]
    assert report["outliers"][0]["row"] == 42
    assert "No spatial structure" in said(report)


def test_a_plane_plus_slight_noise(krige):
    values = PLACES[:, 0] + np.random.default_rng(1).normal(0, 0.01, 150)
    report = fit(krige, PLACES, values, kernel=FREE)
    assert any(each["at_bound"] for each in report["parameters"])
    assert "bound" in said(report)
    assert_allclose(predict(krige, TARGETS)["mean"], TARGETS[:, 0], atol=1)


def test_the_lognormal_back_transform(krige):
    flags = "--transform", "log", "--mean", np.exp(0.5)
    fit(
        krige,
        PLACES,
        np.exp(ground(PLACES)),
        *flags,
        kernel="spherical(sill=0.8, range=10) + nugget(sill=0.2)",
    )
    (far,) = predict(krige, [(1500, 1500)], "--also", "median,above:1")
    assert_allclose(
        [far[name] for name in ("mean", "variance", "median", "upper", "above_1")],
        [1.6487, 4.6708, 1, 7.099, 0.5],
        rtol=1e-4,
    )


@pytest.mark.parametrize("values", [np.maximum(ground(PLACES), 0), np.r_[100, np.zeros(149)]])
def test_zeros_give_no_negative_grades(krige, values):
    fit(krige, PLACES, values, kernel=None)
    got = predict(krige, scatter(300, seed=5))
    assert min(got["mean"].min(), got["lower"].min()) >= 0
    assert krige("fit", "p.gpkg", "--value", "v", "--transform", "log")["shift"] > 0


def test_laboratory_codes_follow_the_stored_rules(krige):
    values = [f"{value:.3f}" for value in np.exp(ground(PLACES))]
    values[:5] = ["", "NS", "<0.01", "-0.01", "-9999"]
    load(krige, PLACES, Au_ppm=values)
    report = krige("fit", "p.gpkg", "--value", "Au_ppm", "--kernel", FIXED)
    assert [report["samples"]] + [
        report["rules"][key] for key in ("missing", "nodata", "below_detection")
    ] == [147, 2, 1, 2]
    assert (
        krige("fit", "p.gpkg", "--value", "Au_ppm", "--kernel", FIXED, "--below-detection", "omit")["samples"]
        == 145
    )
    assert krige("validate", "p.gpkg")["count"] == 145


def test_turning_the_data_turns_the_answer(krige):
    places, targets = scatter(250, 3), scatter(20, 3, seed=2)
    azimuth, plunge = np.radians([30, 30])
    major = np.array([np.sin(azimuth) * np.cos(plunge), np.cos(azimuth) * np.cos(plunge), -np.sin(plunge)])
    values = ground(places - 0.8 * np.outer(places @ major, major), noise=0.05)
    turn = np.array([[np.cos(1), -np.sin(1), 0], [np.sin(1), np.cos(1), 0], [0, 0, 1]])
    kernel = "sqexp(anisotropic) + nugget()"
    first = fit(krige, places, values, kernel=kernel)
    fit(krige, places @ turn, values, kernel=kernel, name="q")
    assert_allclose([parameter(first, name, "sqexp")["value"] for name in ("azimuth", "plunge")], 30, atol=6)
    assert_allclose(
        predict(krige, targets)["mean"], predict(krige, targets @ turn, project="q.gpkg")["mean"], atol=2e-3
    )


def test_settings_in_mixed_units_each_get_a_scale(krige):
    unit = scatter(80, side=1)
    save(
        "runs.csv",
        [],
        heat=300 + 200 * unit[:, 0],
        dose=unit[:, 1] / 100,
        v=np.sin(4 * unit[:, 0]) + np.cos(3 * unit[:, 1]),
    )
    krige("import", "p.gpkg", "runs.csv", "--coords", "heat,dose")
    report = krige("fit", "p.gpkg", "--value", "v")
    assert (
        parameter(report, "length along heat")["value"]
        > 1000 * parameter(report, "length along dose")["value"]
    )
    assert krige("validate", "p.gpkg")["explained"] > 0.99
    assert krige("map", "p.gpkg", "--out", "out")["grid"]["rows"] == 400


def test_holes_are_found_by_name(krige):
    places, names = holes()
    load(krige, places, v=ground(places, 40), BHID=names)
    assert "holes by column 'BHID'" in krige.text(
        "fit", "p.gpkg", "--value", "v", "--kernel", FREE, "--method", "vecchia"
    )


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--value", "gold"], 1, "Its columns are"),
        (["--value", "v", "--kernel", "matern(nu=1.5) + + nugget()"], 2, "^"),
        (["--value", "v", "--transform", "log"], 1, "Row "),
        (["--value", "w", "--error", "v"], 1, "cannot be negative"),
        (["--value", "v", "--mean", "1", "--trend", "linear"], 2, "--mean"),
        (["--value", "v", "--trend", "cubic"], 2, "quadratic"),
        (["--value", "v", "--lambda", "0.5"], 2, "boxcox"),
        (["--value", "v", "--where", "w < 0"], 1, "no row"),
        (["--value", "v", "--dip", "w"], 2, "--dip-direction"),
        (["--value", "v", "--drift", "w=absent.tif"], 1, "absent.tif"),
    ],
)
def test_bad_requests(krige, flags, status, words):
    load(krige, PLACES, v=ground(PLACES), w=np.exp(ground(PLACES, seed=2)))
    assert words in krige.fails("fit", "p.gpkg", *flags, status=status)
