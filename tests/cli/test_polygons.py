"""Averages over polygons, against a dense solve and against the program's points and realisations."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from fields import fit, ground, lattice, load, predict, scatter, table
from osgeo import ogr
from scipy.stats import norm


def box(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def write_polygons(*shapes, name="areas.geojson"):
    """Each shape is a list of parts, and each part a list of rings."""
    features = [
        {
            "type": "Feature",
            "properties": {"licence": f"EL {k}", "mean": k},
            "geometry": shape and {"type": "MultiPolygon", "coordinates": shape},
        }
        for k, shape in enumerate(shapes)
    ]
    Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return name


def average(krige, *shapes, flags=()):
    report = krige("predict", "p.gpkg", write_polygons(*shapes), "--out", "a.csv", "--overwrite", *flags)
    return table("a.csv"), report


def centres(west, south, east, north, count):
    shares = (np.arange(count) + 0.5) / count
    return lattice(west + shares * (east - west), south + shares * (north - south))


def posterior(places, values, points):
    """Ordinary kriging under the kernel FIXED."""

    def prior(a, b):
        return np.exp(-np.hypot(a[:, None, 0] - b[:, 0], a[:, None, 1] - b[:, 1]) / 200)

    ones = np.ones((len(places), 1))
    system = np.block([[prior(places, places) + 0.1 * np.eye(len(places)), ones], [ones.T, 0]])
    right = np.r_[prior(places, points), np.ones((1, len(points)))]
    weights = np.linalg.inv(system) @ right
    return values @ weights[:-1], prior(points, points) - right.T @ weights


@pytest.mark.parametrize("transform", ["none", "log"])
def test_any_size_and_shape_matches_a_dense_solve(krige, transform):
    places = scatter(410)
    values = ground(places)
    fit(krige, places, np.exp(values) if transform == "log" else values, "--transform", transform)
    frame = centres(200, 200, 600, 600, 24)
    frame = np.r_[frame[np.abs(frame - 400).max(axis=1) > 100], centres(800, 800, 900, 900, 6)]
    cases = [
        ([[box(500, 500, 510, 510)]], centres(500, 500, 510, 510, 12), 100),
        (
            [[box(200, 200, 600, 600), box(300, 300, 500, 500)], [box(800, 800, 900, 900)[::-1]]],
            frame,
            130_000,
        ),
        ([[box(0, 0, 1000, 1000)]], centres(0, 0, 1000, 1000, 45), 1e6),
    ]
    rows, _ = average(krige, *(case[0] for case in cases))
    for row, (_, points, area) in zip(rows, cases, strict=True):
        means, joint = posterior(places, values, points)
        if transform == "log":
            means = np.exp(means + (np.diag(joint) + 0.1) / 2)
            joint = np.outer(means, means) * np.expm1(joint)
        assert row["area"] == pytest.approx(area)
        assert row["mean"] == pytest.approx(means.mean(), abs=0.1 * np.sqrt(joint.mean()))
        assert row["variance"] == pytest.approx(joint.mean(), rel=0.1)
        assert row["total"] == pytest.approx(area * row["mean"])
        assert row["lower"] < row["total_p10"] / area < row["mean"] < row["total_p90"] / area < row["upper"]


@pytest.mark.parametrize("flags", [("--transform", "log"), ("--transform", "none", "--floor", 0)])
def test_percentiles_match_averages_of_gaussian_draws(krige, flags):
    places = scatter(30)
    values = 0.05 + 0.2 * np.abs(ground(places))
    fit(krige, places, values if "--floor" in flags else np.exp(values), *flags)
    means, joint = posterior(places, values, centres(300, 300, 600, 600, 16))
    drawn = means + np.random.default_rng(1).normal(size=(4000, len(means))) @ np.linalg.cholesky(joint).T
    if "--floor" in flags:
        scores = drawn / np.sqrt(0.1)
        drawn = (drawn * norm.cdf(scores) + np.sqrt(0.1) * norm.pdf(scores)).mean(axis=1)
    else:
        drawn = np.exp(drawn + 0.1 / 2).mean(axis=1)
    (row,), _ = average(
        krige, [[box(300, 300, 600, 600)]], flags=("--also", f"below:{np.quantile(drawn, 0.3)}")
    )
    assert row["variance"] == pytest.approx(drawn.var(), rel=0.1)
    found = [row["mean"], row["lower"], row["total_p10"] / row["area"], row["total_p90"] / row["area"]]
    assert found == pytest.approx(
        [drawn.mean(), *np.quantile(drawn, [0.025, 0.1, 0.9])], abs=0.1 * drawn.std()
    )
    assert row[-1] == pytest.approx(0.3, abs=0.03)


def test_domains_and_a_wild_value_average_as_the_points_do(krige):
    places = scatter(200)
    is_east = places[:, 0] > 500
    values = 5 + 0.5 * ground(places) + 4 * is_east
    values[np.argmin(np.hypot(*(places - 400).T))] = 3000
    flags = "--domain", "rock", "--wild", "restrict", "--transform", "log"
    kernel = "exponential(sill=0.01, length=200) + nugget(sill=0.001)"
    fit(krige, places, values, *flags, kernel=kernel, rock=np.where(is_east, "east", "west"))
    shapes = (300, 300, 700, 500), (400, 700, 600, 900)
    rows, _ = average(krige, *([[box(*shape)]] for shape in shapes))
    for row, shape in zip(rows, shapes, strict=True):
        points = predict(krige, centres(*shape, 150))["mean"]
        assert row["mean"] == pytest.approx(points.mean(), abs=0.1 * np.sqrt(row["variance"]))


def test_bad_polygons_are_counted_and_keep_their_rows(krige):
    places = scatter(80)
    fit(krige, places, ground(places))
    bow_tie = [[[[100, 100], [300, 300], [300, 100], [100, 300], [100, 100]]]]
    shapes = (
        [[box(400, 400, 500, 500)]],
        bow_tie,
        None,
        [[box(5000, 0, 5100, 100)]],
        [[box(500, 500, 2000, 600)]],
    )
    rows, report = average(krige, *shapes)
    counts = [
        report[key] for key in ("rows", "predicted", "invalid", "without_shape", "outside", "partly_outside")
    ]
    assert counts == [5, 3, 1, 1, 1, 1]
    assert np.isnan(rows["mean"]).tolist() == [False, True, True, False, False]
    assert any("1 of 5 polygons (row 2) invalid" in warning for warning in report["warnings"])
    with open("a.csv") as file:
        assert [(row["licence"], row["mean_input"]) for row in csv.DictReader(file)] == [
            (f"EL {k}", str(k)) for k in range(5)
        ]
    assert "for points" in krige.fails(
        "predict", "p.gpkg", "areas.geojson", "--gradient", "--out", "g.csv", status=2
    )


def test_polygons_come_back_from_every_format(krige, project):
    krige("fit", project, "--value", "zinc", "--kernel", "exponential() + nugget()")
    source = write_polygons([[box(179200, 330200, 179800, 330800), box(179400, 330400, 179500, 330500)]])
    krige("predict", project, source, "--out", "first.csv")
    for name in "a.gpkg", "a.shp", "a.geojson", "a.kml":
        krige("predict", project, source, "--out", name)
        krige(
            "predict", project, "a.gpkg:a" if name == "a.gpkg" else name, "--out", "again.csv", "--overwrite"
        )
        with open("again.csv") as file:
            (row,) = csv.DictReader(file)
        assert float(row["area"]) == pytest.approx(350_000, rel=1e-4)
        assert float(row["mean"]) == pytest.approx(table("first.csv")["mean"][0], rel=1e-3)
    written = ogr.Open("a.gpkg")
    assert written.GetLayer("a").GetNextFeature()["licence"] == "EL 0"


def test_a_modelled_thickness_gives_the_volume_and_its_spread(krige):
    places = scatter(60)
    load(
        krige, places, crs="EPSG:32750", thick=10 + ground(places), share=0.3 + 1e-4 * ground(places, seed=2)
    )
    for column, sill in ("thick", 1), ("share", 1e-8):
        kernel = f"exponential(sill={sill}, length=200) + nugget(sill={sill / 10})"
        krige("fit", "p.gpkg", "--value", column, "--kernel", kernel)
    krige("blocks", "p.gpkg", "--size", "100,100", "--extent", "200,200,800,800", "--out", "b.csv")
    flags = (
        "--density",
        2,
        "--cutoffs",
        0,
        "--grade-unit",
        "fraction",
        "--out",
        "t.csv",
        "--thickness",
        "thick",
    )
    assert "both" in krige.fails("tonnage", "p.gpkg", *flags[:5], "pct", *flags[6:], "--model", "thick")
    assert "not a fraction" in krige.fails("tonnage", "p.gpkg", *flags, "--model", "thick")
    (row,) = krige("tonnage", "p.gpkg", *flags, "--realisations", 500)["rows"]
    (volume,), _ = average(krige, [[box(200, 200, 800, 800)]], flags=("--model", "thick"))
    wanted = 2 * np.array([volume["total"], volume["total_p10"], volume["total_p90"]])
    margin = 0.1 * (wanted[2] - wanted[1])
    assert [row["tonnes"], row["tonnes_p10"], row["tonnes_p90"]] == pytest.approx(wanted, abs=margin)
    metal = [row["metal"], row["reported_metal_p10"], row["reported_metal_p90"]]
    assert metal == pytest.approx(0.3 * wanted, abs=0.3 * margin)
    assert row["reported_grade_p90"] == pytest.approx(0.3, abs=1e-3)
