import json
import os
from pathlib import Path

import numpy as np
import pytest
from fields import (
    FIXED,
    centres,
    distances,
    fit,
    ground,
    lattice,
    moved,
    predict,
    raster,
    save,
    save_raster,
    scatter,
)
from numpy.testing import assert_allclose, assert_array_equal
from osgeo import gdal
from projects import files_under, write

PLACES = scatter(150)


@pytest.fixture
def fitted(krige, project):
    krige(
        "fit",
        project,
        "--value",
        "zinc",
        "--kernel",
        "exponential(sill=0.7, length=450) + nugget(sill=0.05)",
        "--transform",
        "log",
    )
    return project


def make_map(krige, *flags, project="p.gpkg", out="out"):
    return krige("map", project, "--out", out, "--overwrite", *flags)


def test_rasters_are_north_up_with_values_at_centres(krige):
    places = lattice(range(0, 101, 10), range(0, 101, 10))
    peak = np.exp(-((places - [15, 85]) ** 2).sum(axis=1) / 200)
    fit(krige, places, places[:, 0], "--trend", "linear", peak=peak)
    make_map(krige, "--extent", "0,0,100,100", "--resolution", 10)
    assert_allclose(raster("out/mean.tif"), np.tile(np.arange(5, 100, 10), (10, 1)), atol=1e-4)
    krige("fit", "p.gpkg", "--value", "peak", "--kernel", "sqexp(sill=1, length=10) + nugget(sill=0.001)")
    make_map(krige, "--extent", "0,0,100,100", "--resolution", 10)
    assert np.unravel_index(raster("out/mean.tif").argmax(), (10, 10)) == (1, 1)
    assert make_map(krige, "--extent", "0,0,0.3,0.3", "--resolution", 0.1)["grid"]["columns"] == 3


def test_rasters_describe_themselves(krige, fitted):
    make_map(krige, "--resolution", 20, project=fitted)
    info = gdal.Info("out/variance.tif", format="json")
    (band,) = info["bands"]
    assert "28992" in info["coordinateSystem"]["wkt"]
    assert (band["description"], band["block"], info["metadata"][""]["MODEL"]) == (
        "Variance of zinc",
        [256, 256],
        "zinc",
    )
    assert info["metadata"]["IMAGE_STRUCTURE"]["COMPRESSION"] == "DEFLATE"
    assert_allclose(band["maximum"], np.nanmax(raster("out/variance.tif")), rtol=1e-6)


def test_predict_agrees_with_map_for_every_quantity(krige):
    places = scatter(1500)
    fit(krige, places, np.exp(ground(places)), "--transform", "log")
    also = "--also", "sd,median,p2.5,above:2,model-sd,distance"
    report = make_map(krige, "--resolution", 25, "--mask", "none", *also)
    cells = centres("out/mean.tif")
    got = predict(krige, cells, *also)
    assert not report["exact"]
    for file in report["files"]:
        column = file["name"].replace(".", "").replace("-", "")
        assert_allclose(raster(file["path"]).ravel(), got[column], rtol=1e-6, atol=1e-30)
    assert_allclose(got["distance"], distances(cells, places).min(axis=1))
    assert_allclose([got["p25"], got["sd"] ** 2], [got["lower"], got["variance"]])


def test_nothing_depends_on_the_threads_or_the_grid(krige):
    places = scatter(3000)
    kernel = fit(krige, places, ground(places), "--threads", 1, kernel="matern() + nugget()")["kernel"]
    assert (
        krige("fit", "p.gpkg", "--value", "v", "--kernel", "matern() + nugget()", "--threads", 3)["kernel"]
        == kernel
    )
    for threads in 1, 2, 5:
        make_map(krige, "--extent", "0,0,1000,1000", "--resolution", 1.25, "--threads", threads, out=threads)
        assert Path(f"{threads}/variance.tif").read_bytes() == Path("1/variance.tif").read_bytes()
        assert Path(f"{threads}/mean.tif").read_bytes() == Path("1/mean.tif").read_bytes()
    make_map(krige, "--extent", "300,600,400,700", "--resolution", 1.25)
    assert_allclose(raster("out/mean.tif"), raster("1/mean.tif")[240:320, 240:320], atol=1e-6)


def test_a_centre_on_a_sample_makes_no_spike(krige):
    places = lattice(range(5, 1000, 100), range(5, 1000, 100))
    fit(krige, places, ground(places))
    on, beside = predict(krige, [(505, 505), (505.001, 505)])
    assert_allclose([on["mean"], on["variance"]], [beside["mean"], beside["variance"]], atol=1e-4)
    krige("fit", "p.gpkg", "--value", "v", "--kernel", "exponential(sill=1, length=200)")
    make_map(krige, "--extent", "0,0,1000,1000", "--resolution", 10)
    assert (raster("out/variance.tif") >= 0).all()


@pytest.mark.parametrize(
    ("places", "least", "most"),
    [
        (lattice(range(0, 1001, 50), range(0, 1001, 50)), 50, 50),
        (np.tile(lattice(range(0, 1001, 50), range(0, 1001, 50)), (3, 1)), 50, 50),
        (lattice(range(0, 1001, 200), range(0, 1001, 2)) + scatter(3006, side=0.5), 198, 202),
        (scatter(2500), 18, 26),
        (
            np.tile(lattice(range(0, 1001, 100), range(0, 1001, 100)), (10, 1)) + scatter(1210, side=3),
            94,
            100,
        ),
    ],
    ids=["grid", "replicates", "lines", "random", "subsamples"],
)
def test_even_sampling_leaves_no_holes(krige, places, least, most):
    fit(krige, places, ground(places))
    reach = make_map(krige, "--resolution", 10)["grid"]["max_distance"]
    assert 3 * least <= reach <= 3 * most
    cells = centres("out/mean.tif")
    # Random samples may stop a spacing or two short of the square's edge.
    assert np.isfinite(raster("out/mean.tif").ravel()[(np.abs(cells - 500) < 480).all(axis=1)]).all()


def test_ground_far_from_clusters_stays_blank_unless_it_is_named(krige):
    places = np.r_[scatter(60, side=500), scatter(60, seed=2, side=500) + 5000]
    fit(krige, places, ground(places))
    make_map(krige, "--resolution", 50)
    away = distances(centres("out/mean.tif"), places).min(axis=1)
    is_mapped = np.isfinite(raster("out/mean.tif")).ravel()
    assert is_mapped[away < 45].all()
    assert away[is_mapped].max() < 150
    make_map(krige, "--resolution", 50, "--max-distance", 700, "--extent", "0,0,6000,6000")
    near = distances(centres("out/mean.tif"), places).min(axis=1) <= 700
    assert_array_equal(np.isfinite(raster("out/mean.tif")).ravel(), near)
    for flags in ["--mask", "none"], ["--extent", "0,0,6000,6000"]:
        make_map(krige, "--resolution", 50, *flags)
        assert np.isfinite(raster("out/mean.tif")).all()
    make_map(krige, "--resolution", 50, "--mask", "hull")
    assert np.isfinite(raster("out/mean.tif")[55, 55])
    assert np.isnan(raster("out/mean.tif")[0, 0])


def test_masks_extents_and_grids_in_another_crs(krige, fitted):
    ring = moved([(179500, 331000), (180500, 331000), (179500, 332000), (179500, 331000)], 28992, 4326)
    write("lease.geojson", json.dumps({"type": "Polygon", "coordinates": [ring.tolist()]}))
    assert make_map(krige, "--mask", "lease.geojson", "--resolution", 10, project=fitted)["grid"][
        "cells"
    ] == pytest.approx(5000, abs=60)
    box = ",".join(map(str, [*ring.min(axis=0), *ring.max(axis=0)]))
    assert "--extent-crs" in krige.fails("map", fitted, "--out", "new", "--extent", box)
    report = make_map(krige, "--extent", box, "--extent-crs", "EPSG:4326", "--resolution", 10, project=fitted)
    assert_allclose(report["grid"]["extent"], [179500, 331000, 180500, 332000], atol=25)
    make_map(
        krige, "--like", save_raster("like.tif", np.zeros((4, 5)), 5.73, 50.98, 0.002, 4326), project=fitted
    )
    assert_array_equal(centres("out/mean.tif"), centres("like.tif"))
    assert gdal.Open("out/mean.tif").GetSpatialRef().GetAuthorityCode(None) == "4326"
    assert_allclose(
        raster("out/mean.tif").ravel(),
        predict(krige, centres("like.tif"), "--crs", "EPSG:4326", project=fitted)["mean"],
        rtol=1e-6,
    )


def test_degrees_are_worked_in_metres_with_no_seam(krige):
    metres = scatter(150, side=20_000) - 10_000
    degrees = np.c_[(metres[:, 0] / 55_800 + 360) % 360 - 180, 60 + metres[:, 1] / 111_400]
    fit(
        krige,
        degrees,
        ground(metres, 4000),
        kernel="sqexp(sill=1, length=4000) + nugget(sill=0.04)",
        crs="EPSG:4326",
    )
    west, south, east, north = make_map(krige, "--mask", "hull", "--resolution", 200)["grid"]["extent"]
    assert_allclose([east - west, north - south], 20_000, atol=600)
    got = predict(krige, [(179.9999, 60), (-179.9999, 60)])["mean"]
    assert_allclose(got, ground(np.zeros((1, 2)), 4000, 0)[0], atol=0.3)
    assert abs(got[0] - got[1]) < 0.01


def test_a_drift_raster_that_misses_some_cells(krige):
    save_raster("d.tif", np.tile(np.arange(5.0, 800, 10), (100, 1)), 0, 1000, 10)
    values = ground(PLACES) + PLACES[:, 0] / 100
    fit(krige, PLACES, values, "--drift", "d", d=PLACES[:, 0])
    assert "--drift d=RASTER" in krige.fails("map", "p.gpkg", "--out", "out")
    report = make_map(krige, "--drift", "d=d.tif", "--extent", "0,0,1000,1000", "--resolution", 50)
    assert (report["grid"]["cells"], report["grid"]["without_drift"]) == (320, 80)
    assert "80 cells" in report["warnings"][0]
    cells = centres("out/mean.tif")
    by_column = predict(krige, cells, d=np.where(cells[:, 0] < 800, cells[:, 0], -9999))
    assert_allclose(raster("out/mean.tif").ravel(), by_column["mean"], rtol=1e-5, atol=1e-6)
    report = krige("fit", "p.gpkg", "--value", "v", "--kernel", FIXED, "--drift", "other=d.tif")
    assert report["samples"] == (PLACES[:, 0] <= 800).sum()
    assert_array_equal(np.isnan(predict(krige, [(500, 500), (900, 500)])["mean"]), [False, True])


def test_a_replaced_raster_takes_its_side_cars_and_stale_extras_along(krige, fitted):
    make_map(krige, "--also", "sd", "--resolution", 50, project=fitted)
    assert "--overwrite" in krige.fails("map", fitted, "--out", "out")
    for name in "mean.tif.aux.xml", "mean.tif.ovr", "mean.tif.msk", "notes.txt":
        write(f"out/{name}", "old")
    krige("fit", fitted, "--value", "lead", "--kernel", FIXED)
    make_map(krige, "--resolution", 50, project=fitted)
    assert sorted(os.listdir("out")) == ["mean.qml", "mean.tif", "notes.txt", "variance.qml", "variance.tif"]


@pytest.mark.parametrize(
    ("driver", "name"), [("COG", "mean.tif"), ("AAIGrid", "mean.asc"), ("SAGA", "mean.sdat")]
)
def test_other_formats(krige, fitted, driver, name):
    make_map(krige, "--resolution", 50, project=fitted)
    make_map(krige, "--resolution", 50, "--of", driver, project=fitted, out="other")
    assert_allclose(raster(f"other/{name}"), raster("out/mean.tif"), rtol=1e-6)


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--extent", "329000,178000,334000,182000"], 1, "swapped"),
        (["--extent", "130000,280000,230000,380000", "--resolution", "0.1"], 1, "Try --resolution"),
        (["--extent", "1,2,3"], 2, "four numbers"),
        (["--resolution", "0"], 2, "above zero"),
        (["--max-distance", "-1"], 2, "above zero"),
        (["--max-distance", "0.001", "--resolution", "100"], 1, "no cell"),
        (["--extent", "0,0,1,1", "--extent-crs", "EPSG:1"], 1, "not a known"),
        (["--also", "p100"], 2, "percentile"),
        (["--of", "nonsense"], 2, "GTiff"),
        (["--like", "x.tif", "--resolution", "5"], 2, "--like"),
        (["--model", "lead"], 1, "Its models are: zinc"),
        (["--mask", "absent.shp"], 1, "absent.shp"),
    ],
)
def test_bad_requests_change_nothing(krige, fitted, flags, status, words):
    before = files_under()
    assert words in krige.fails("map", fitted, "--out", "out", *flags, status=status)
    assert files_under() == before


def test_no_model_and_no_folder(krige, project):
    assert "krige fit" in krige.fails("map", project, "--out", "out")
    krige("fit", project, "--value", "zinc", "--kernel", FIXED)
    assert "meuse.csv" in krige.fails("map", project, "--out", "meuse.csv/out")


def test_new_samples_are_used_without_a_refit(krige):
    fit(krige, PLACES, ground(PLACES))
    krige("import", "p.gpkg", save("more.csv", [(1500, 1500)], v=[9]), "--append")
    assert "refit is due" in make_map(krige, "--resolution", 50)["warnings"][0]
    assert predict(krige, [(1500, 1500)])["mean"] > 7
    krige("import", "p.gpkg", save("other.csv", PLACES, v=ground(PLACES) + 100), "--crs", "none")
    assert predict(krige, [(500, 500)])["mean"] < 5
    assert predict(krige, [(500, 500)], "--layer", "other")["mean"] > 95
