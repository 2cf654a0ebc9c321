"""Faults, and domains from polygons."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from osgeo import gdal

FIXED = "exponential(sill=1, length=300) + nugget(sill=0.01)"
WEST = [[0, 0], [400, 0], [600, 1000], [0, 1000], [0, 0]]
EAST = [[400, 0], [1000, 0], [1000, 1000], [600, 1000], [400, 0]]
FAULT = [[400, 0], [600, 1000]]


def shapes(name, kind, *features):
    """Each feature is its rock and its corners."""
    features = [
        {
            "type": "Feature",
            "properties": {"rock": rock},
            "geometry": {"type": kind, "coordinates": [corners] if kind == "Polygon" else corners},
        }
        for rock, corners in features
    ]
    Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return name


def table(name, places, values=None):
    header = ",".join("xyz"[: places.shape[1]]) + ("" if values is None else ",v")
    np.savetxt(
        name, places if values is None else np.c_[places, values], delimiter=",", header=header, comments=""
    )
    return name


def is_west(places):
    return places[:, 0] < 400 + places[:, 1] / 5


def seam(places):
    return np.sin(places[:, 0] / 200) + np.cos(places[:, 1] / 150) + 35 * is_west(places) - 50


def survey(krige, places):
    krige("import", "p.gpkg", table("s.csv", places, seam(places)), "--crs", "none")
    return places


def scattered(count, seed=1, dims=2):
    return np.random.default_rng(seed).uniform(0, 1000, (count, dims))


def fit_fixed(krige, *flags):
    return krige("fit", "p.gpkg", "--value", "v", "--kernel", FIXED, *flags)


def predict(krige, targets, *flags):
    report = krige("predict", "p.gpkg", table("t.csv", targets), "--out", "o.csv", "--overwrite", *flags)
    return np.genfromtxt("o.csv", delimiter=",", names=True), report


def ordinary_kriging(places, values, targets):
    def covariance(a, b):
        return np.exp(-np.linalg.norm(a[:, None] - b, axis=2) / 300)

    among = covariance(places, places) + 0.01 * np.eye(len(places))
    weights = np.linalg.solve(among, np.ones(len(places)))
    level = weights @ values / weights.sum()
    return level + covariance(targets, places) @ np.linalg.solve(among, values - level)


@pytest.mark.parametrize(("flag", "dims"), [("--faults", 2), ("--faults", 3), ("--domain", 2)])
def test_each_side_is_kriged_from_its_own_samples(krige, flag, dims):
    places, targets = survey(krige, scattered(90, dims=dims)), scattered(200, 2, dims)
    lines = shapes("f.geojson", "LineString", ("", FAULT))
    polygons = shapes("d.geojson", "Polygon", ("w", WEST), ("e", EAST))
    fit_fixed(
        krige,
        flag,
        lines if flag == "--faults" else f"rock={polygons}",
    )
    found = predict(krige, targets)[0]["mean"]
    for side in True, False:
        own, wanted = places[is_west(places) == side], is_west(targets) == side
        assert_allclose(found[wanted], ordinary_kriging(own, seam(own), targets[wanted]), atol=1e-4)


def test_the_default_model_keeps_a_throw_in_every_verb(krige):
    survey(krige, scattered(100))
    fitted = krige(
        "fit", "p.gpkg", "--value", "v", "--faults", shapes("f.geojson", "LineString", ("", FAULT))
    )
    assert fitted["faults"] == 1
    targets = np.array([[499, 500], [501, 500], [439, 200], [441, 200]])
    assert_allclose(predict(krige, targets)[0]["mean"], seam(targets), atol=0.3)
    krige("validate", "p.gpkg", "--out", "left.csv")
    left = np.genfromtxt("left.csv", delimiter=",", names=True)
    assert np.abs(left["mean"] - seam(np.c_[left["x"], left["y"]])).max() < 1
    krige(
        "simulate",
        "p.gpkg",
        "--count",
        1,
        "--extent",
        "300,300,700,700",
        "--resolution",
        8,
        "--out",
        "drawn.tif",
    )
    rows, columns = np.indices((50, 50)).reshape(2, -1)
    centres = np.c_[304 + 8 * columns, 696 - 8 * rows]
    clear = np.abs(centres[:, 0] - 400 - centres[:, 1] / 5) > 0.01
    assert np.abs(gdal.Open("drawn.tif").ReadAsArray().ravel() - seam(centres))[clear].max() < 1
    krige("blocks", "p.gpkg", "--size", "200,200", "--out", "blocks.csv")
    krige("recommend", "p.gpkg", "--count", 2, "--out", "next.csv")


def test_a_sparse_side_is_not_crowded_out_by_a_dense_one(krige):
    places = scattered(3000)
    survey(krige, places[is_west(places) | (np.arange(3000) < 150)])
    fit_fixed(krige, "--faults", shapes("f.geojson", "LineString", ("", FAULT)))
    targets = scattered(500, 2) * [0.3, 1] + [350, 0]
    fast, exact = predict(krige, targets)[0], predict(krige, targets, "--exact")[0]
    assert np.abs((fast["mean"] - exact["mean"]) / np.sqrt(exact["variance"])).max() < 0.15


def test_validation_knows_a_mapped_domain(krige):
    survey(krige, scattered(100))
    polygons = shapes("d.geojson", "Polygon", ("w", WEST), ("e", EAST))
    fit_fixed(krige, "--domain", f"rock={polygons}")
    krige("validate", "p.gpkg", "--out", "left.csv")
    left = np.genfromtxt("left.csv", delimiter=",", names=True)
    assert np.abs(left["mean"] - seam(np.c_[left["x"], left["y"]])).max() < 2


def test_flawed_polygons_are_counted(krige):
    places = survey(krige, scattered(100))
    bow_tie = [[100, 100], [300, 300], [300, 100], [100, 300], [100, 100]]
    polygons = shapes("d.geojson", "Polygon", ("w", WEST), ("tie", bow_tie), ("", EAST))
    fitted = fit_fixed(krige, "--domain", f"rock={polygons}")
    assert fitted["without_domain"] == np.sum(~is_west(places))
    for words in "1 invalid polygon", "2 overlaps", "1 feature", "in no polygon":
        assert words in " ".join(fitted["warnings"])
    found, report = predict(krige, np.array([[50, 500], [900, 500]]))
    assert np.isnan(found["mean"]).tolist() == [False, True]
    assert "1 row left blank, in no polygon" in " ".join(report["warnings"])


def test_files_that_cannot_serve_are_refused(krige):
    survey(krige, scattered(40))
    fit = "fit", "p.gpkg", "--value", "v"
    far = shapes("far.geojson", "Polygon", ("w", (np.array(WEST) + 1e5).tolist()))
    assert "It has: rock" in krige.fails(*fit, "--domain", f"unit={far}")
    assert "none of the 40 samples" in krige.fails(*fit, "--domain", f"rock={far}")
    assert "misses the samples" in krige.fails(*fit, "--faults", far)
    assert "has no polygons" in krige.fails(
        *fit, "--domain", "rock=" + shapes("f.geojson", "LineString", ("", FAULT))
    )


def test_a_model_outlives_its_file_and_says_when_that_changes(krige):
    survey(krige, scattered(40))
    fit_fixed(krige, "--faults", shapes("f.geojson", "LineString", ("", FAULT)))
    targets = scattered(20, 2)
    before = predict(krige, targets)[0]["mean"]
    shapes("f.geojson", "LineString", ("", [[0, 500], [1000, 500]]))
    assert krige("info", "p.gpkg")["models"][0]["refit_due"]
    assert "f.geojson has changed" in " ".join(predict(krige, targets)[1]["warnings"])
    Path("f.geojson").unlink()
    assert not krige("info", "p.gpkg")["models"][0]["refit_due"]
    assert_allclose(predict(krige, targets)[0]["mean"], before)
