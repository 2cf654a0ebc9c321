"""Domains, blocks, and cuts through a 3D model."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from drillholes import EVEN_BLOCKS, KERNEL, even_ground, example, read, stencil, tables
from fields import ground, save, scatter
from numpy.testing import assert_allclose
from osgeo import gdal
from projects import rows, write


def centres(columns):
    return np.c_[columns["x"], columns["y"], columns["z"]]


def solid(krige, *fit_flags):
    places = scatter(90, 3)
    save("solid.csv", places, v=np.exp(ground(places) / 2))
    krige("import", "p.gpkg", "solid.csv", "--z", "z", "--crs", "none")
    krige("fit", "p.gpkg", "--value", "v", *fit_flags)
    return places


@pytest.mark.skipif(not shutil.which("Rscript"), reason="no Rscript: install r-cran-gstat")
def test_rotated_blocks_under_rotated_anisotropy_match_gstat(krige):
    solid(
        krige,
        "--kernel",
        "spherical(sill=0.9, range=[800,400,200], azimuth=30, plunge=20, roll=15) + nugget(sill=0.1)",
    )
    krige("blocks", "p.gpkg", "--size", "200,150,100", "--rotate", 25, "--exact", "--out", "ours.csv")
    save("stencil.csv", stencil([200, 150, 100], 25))
    script = """library(gstat); model <- vgm(0.9, "Sph", 800, 0.1, anis = c(30, 340, 15, 0.5, 0.25))
        write.csv(krige(v ~ 1, ~ x + y + z, read.csv("solid.csv"), read.csv("ours.csv"), model = model,
                        block = read.csv("stencil.csv")), "theirs.csv")"""
    subprocess.run(["Rscript", "-e", script], check=True)
    ours, theirs = read("ours.csv"), read("theirs.csv")
    assert_allclose(
        [ours["mean"], ours["variance"]], [theirs["var1.pred"], theirs["var1.var"]], atol=1e-6, rtol=0
    )


def test_slope_and_efficiency_match_a_dense_solve(krige):
    places = solid(krige, "--kernel", "exponential(sill=1, length=100) + nugget(sill=0.3)")
    krige("blocks", "p.gpkg", "--size", "300,300,200", "--out", "b.csv")
    found, offsets = read("b.csv"), stencil([300, 300, 200])

    def covariance(a, b):
        return np.exp(-np.linalg.norm(a[:, None] - b, axis=2) / 100)

    among = covariance(places, places) + 0.3 * np.eye(90)
    system = np.block([[among, np.ones((90, 1))], [np.ones((1, 90)), 0]])
    for k, centre in enumerate(centres(found)):
        cross = covariance(places, centre + offsets).mean(axis=1)
        weights = np.linalg.solve(system, [*cross, 1])[:90]
        expected = (
            weights @ cross / (weights @ among @ weights),
            1 - found["variance"][k] / covariance(offsets, offsets).mean(),
        )
        assert_allclose([found["slope"][k], found["efficiency"][k]], expected, atol=1e-4)
        assert found["distance"][k] == pytest.approx(np.linalg.norm(places - centre, axis=1).min(), abs=1e-3)


@pytest.mark.parametrize(("flags", "tolerance"), [(["--exact"], 1e-9), ([], 0.01)])
def test_a_transformed_block_is_the_mean_of_its_points(krige, flags, tolerance):
    project = example(krige, "--transform", "log")
    box = "--extent", "512100,7420100,300,512300,7420300,320"
    krige("blocks", project, "--size", "20,20,10", *box, "--out", "b.csv", *flags)
    blocks = read("b.csv")
    save("points.csv", (centres(blocks)[:, None] + stencil([20, 20, 10])).reshape(-1, 3))
    krige("predict", project, "points.csv", "--out", "at.csv", *flags)
    assert_allclose(blocks["mean"], read("at.csv")["mean"].reshape(-1, 32).mean(axis=1), rtol=tolerance)


def test_every_format_holds_the_same_blocks(krige):
    project = example(krige, "--domain", "rock")
    for extension in "csv", "gslib", "vtk", "vtu", "tif":
        layout = krige("blocks", project, "--size", "60,40,30", "--rotate", 30, "--out", f"b.{extension}")[
            "layout"
        ]
    table, count = read("b.csv"), layout["blocks"]

    lines = Path("b.gslib").read_text().splitlines()
    cells = np.loadtxt(lines[2 + int(lines[1]) :])
    assert len(cells) == np.prod(layout["counts"])
    assert_allclose(cells[cells[:, 3] != -999, :4], np.c_[centres(table), table["mean"]])
    assert "1 = andesite" in lines[0]

    def after(content, heading, kind, number):
        return np.frombuffer(content, kind, number, content.index(b"\n", content.index(heading)) + 1)

    legacy = Path("b.vtk").read_bytes()
    corners = after(legacy, b"CELLS ", ">i4", 9 * count).reshape(-1, 9)[:, 1:]
    points = after(legacy, b"POINTS ", ">f8", 3 * (corners.max() + 1)).reshape(-1, 3)[corners]
    assert_allclose(points.mean(axis=1), centres(table))
    assert_allclose(np.linalg.det(points[:, [1, 3, 4]] - points[:, :1]), 60 * 40 * 30)
    assert_allclose(after(legacy, b"mean 1", ">f8", count), table["mean"])
    assert table["mean"].tobytes() in Path("b.vtu").read_bytes()

    raster = gdal.Open("b.tif")
    to_cell, values = gdal.InvGeoTransform(raster.GetGeoTransform()), raster.ReadAsArray()
    for (x, y, z), mean in zip(centres(table), table["mean"], strict=True):
        column, row = gdal.ApplyGeoTransform(to_cell, x, y)
        assert values[int((z - layout["origin"][2]) / 30), int(row), int(column)] == pytest.approx(mean)


def test_nothing_is_in_the_air_or_beyond_the_footprint(krige):
    project = even_ground(krige, "--units", "m")
    wide = "--size", "50,50,10", "--extent", "0,1000,0,2000,3000,900", "--out", "b.csv", "--overwrite"
    krige("blocks", project, *wide)
    assert (read("b.csv")["z"].max(), read("b.csv")["distance"].max()) == (495, pytest.approx(150, abs=3))
    write("topo.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 1000\ncellsize 1000\n460 460\n460 460\n")
    krige("blocks", project, *wide, "--topo", "topo.asc")
    assert read("b.csv")["z"].max() == 455
    krige("blocks", project, *wide, "--topo", "none")
    assert read("b.csv")["z"].max() > 600
    assert "--size" in krige.fails("blocks", project, "--size", "0.01,0.01,0.01", "--out", "huge.csv")


def test_blocks_end_with_the_holes_around_them(krige):
    """Holes 50 apart are 40 long, but 200 in the east. One short hole among those makes no dent."""
    lengths = {(i, j): 200 if i >= 8 and (i, j) != (9, 1) else 40 for i, j in np.ndindex(11, 3)}
    collar = " ".join(f"H{i}_{j},{50 * i + 25},{50 * j + 25},500" for i, j in lengths)
    assay = " ".join(
        f"H{i}_{j},{top},{top + 10},{2 + np.sin(i + 3 * j + top)}"
        for (i, j), length in lengths.items()
        for top in range(0, length, 10)
    )
    krige("import-holes", "p.gpkg", *tables(collar=collar, assay=assay), "--crs", "none", "--units", "m")
    krige("composite", "p.gpkg", "--length", 10)
    krige("fit", "p.gpkg", "--value", "Cu_pct", "--kernel", KERNEL)

    def lowest_by_x(*flags):
        krige("blocks", "p.gpkg", "--size", "50,50,10", *flags, "--out", "b.csv", "--overwrite")
        blocks = read("b.csv")
        return [blocks["z"][(blocks["x"] == x) & (blocks["y"] == 75)].min() for x in range(25, 550, 50)]

    assert lowest_by_x() == [465] * 6 + [455, 445] + [305] * 3
    assert max(lowest_by_x("--extent", "0,0,300,550,150,500")) <= 325


def test_short_holes_on_a_slope_give_a_skin_of_blocks(krige):
    nodes = list(np.ndindex(8, 4))
    collar = " ".join(f"H{i}_{j},{50 * i + 25},{50 * j + 25},{500 + 10 * i}" for i, j in nodes)
    assay = " ".join(
        f"H{i}_{j},{k},{k + 2},{2 + np.sin(i + 3 * j + k)}" for i, j in nodes for k in (0, 2, 4, 6)
    )
    krige("import-holes", "p.gpkg", *tables(collar=collar, assay=assay), "--crs", "none", "--units", "m")
    krige("composite", "p.gpkg", "--length", 2)
    krige("fit", "p.gpkg", "--value", "Cu_pct", "--kernel", KERNEL)
    flags = "--size", "50,50,2", "--out", "b.csv", "--overwrite"
    krige("blocks", "p.gpkg", *flags)
    blocks = read("b.csv")
    # The hole there ends at 522. The margin in plan takes in a little of the next one's depth.
    assert blocks["z"][(blocks["x"] == 175) & (blocks["y"] == 75)].tolist() == list(range(519, 530, 2))
    assert "deeper" in krige("blocks", "p.gpkg", *flags, "--extent", "0,0,450,400,200,600")["warnings"][0]


def test_spacing_in_a_steep_vein_is_between_holes(krige):
    """Only the vein was assayed, on three sections 100 apart."""
    nodes = list(np.ndindex(3, 3))
    collar = " ".join(f"H{i}_{j},0,{100 * i},{500 - 40 * j},90,-30" for i, j in nodes)
    assay = " ".join(f"H{i}_{j},{k},{k + 1},{2 + np.sin(i + j + k)}" for i, j in nodes for k in range(80, 92))
    given = tables(collar="hole,x,y,z,azimuth,dip " + collar, assay=assay)
    krige("import-holes", "p.gpkg", *given, "--crs", "none", "--units", "m")
    krige("composite", "p.gpkg", "--length", 1, "--unassayed", "omit")
    krige("fit", "p.gpkg", "--value", "Cu_pct", "--kernel", KERNEL)
    report = krige("blocks", "p.gpkg", "--size", "4,20,20", "--out", "b.csv")
    assert report["layout"]["max_distance"] == pytest.approx(300, rel=0.01)


def test_domains_have_hard_boundaries_in_every_verb(krige):
    nodes, chance = list(enumerate(np.ndindex(3, 3))), np.random.default_rng(1)
    given = tables(
        collar=" ".join(f"H{k},{1025 + 50 * i},{2025 + 50 * j},500" for k, (i, j) in nodes),
        assay=" ".join(
            f"H{k},{top},{top + 5},{(1 if top < 50 else 10) + chance.uniform(0, 0.1)}"
            for k, _ in nodes
            for top in range(10, 100, 5)
        ),
        geology=" ".join(
            f"H{k},0,10,soil H{k},10,50,low H{k},50,{90 if k < 2 else 100},high" for k, _ in nodes
        )
        + " H0,90,100,dyke",
    )
    krige("import-holes", "p.gpkg", *given, "--units", "m")
    krige("composite", "p.gpkg", "--length", 5, "--domain", "rock")
    fitted = krige(
        "fit", "p.gpkg", "--value", "Cu_pct", "--domain", "rock", "--kernel", "exponential() + nugget()"
    )
    assert [(each["domain"], each["borrowed"]) for each in fitted["domains"]] == [
        ("high", False),
        ("low", False),
        ("dyke", True),
    ]
    assert fitted["without_domain"] == 2

    write("at.csv", "x,y,z,rock\n1050,2050,450.5,\n1050,2050,449.5,\n1050,2050,449.5,low\n1050,2050,495,\n")
    krige("predict", "p.gpkg", "at.csv", "--out", "found.csv")
    assert_allclose(read("found.csv")["mean"], [1.05, 10.05, 1.05, np.nan], atol=0.05)
    krige("simulate", "p.gpkg", "--count", 1, "--points", "at.csv", "--out", "drawn.csv")
    assert_allclose(read("drawn.csv")["sim_1"], [1.05, 10.05, 1.05, np.nan], atol=0.2)
    krige("blocks", "p.gpkg", "--size", "10,10,10", "--onto", "at.csv", "--out", "onto.csv")
    assert_allclose(read("onto.csv")["mean"], [1.05, 10.05, 1.05, np.nan], atol=0.05)
    for flags in [], ["--folds", 3], ["--folds", 3, "--refit"]:
        validated = krige("validate", "p.gpkg", *flags)
        assert validated["rmse"] < 0.05
        assert [each["count"] for each in validated["domains"]] == [86, 72, 2]
    directions = krige("variogram", "p.gpkg", "--out", "v.csv")["directions"]
    assert {("high", "downhole"), ("low", "downhole")} <= {
        (each["domain"], each["name"]) for each in directions
    }

    cut = "--section", "1000,2075,1150,2075", "--extent", "0,400,150,520", "--resolution", 10
    krige("map", "p.gpkg", *cut, "--out", "section")
    raster = gdal.Open("section/mean.tif")
    column = raster.ReadAsArray()[:, 7]
    assert_allclose(
        column, [raster.GetRasterBand(1).GetNoDataValue()] * 3 + [1.05] * 4 + [10.05] * 5, atol=0.05
    )
    assert (
        krige("map", "p.gpkg", "--level", 470, "--out", "level", "--resolution", 20)["files"][0]["maximum"]
        < 1.1
    )
    assert "--level" in krige.fails("map", "p.gpkg", "--out", "flat")

    krige("blocks", "p.gpkg", *EVEN_BLOCKS)
    flags = "--cutoffs", 0, "--out", "t.csv"
    assert "dyke" in krige.fails("tonnage", "p.gpkg", "--density", "low=2,high=3", *flags)
    tonnes = {
        row["domain"]: row["tonnes"]
        for row in krige("tonnage", "p.gpkg", "--density", "low=2,3", *flags)["rows"]
    }
    assert tonnes == {"all": 36 * 5e4 + 45 * 7.5e4, "low": 36 * 5e4, "high": 44 * 7.5e4, "dyke": 7.5e4}


def test_a_biased_block_model_is_warned_of(krige):
    assert krige("blocks", even_ground(krige), *EVEN_BLOCKS)["warnings"] == []
    project = example(krige, "--mean", 1)
    report = krige("blocks", project, "--size", "50,50,30", "--out", "c.csv")
    doubts = [warning for warning in report["warnings"] if "over 5%" in warning]
    assert report["check"]["doubted"]
    assert doubts
    flags = "--density", 2.5, "--cutoffs", 0, "--realisations", 0, "--out", "t.csv"
    assert set(doubts) <= set(krige("tonnage", project, *flags)["warnings"])
    places, grades = zip(*((row["place"], row["Cu_pct"]) for row in rows(project, "composites")), strict=True)
    nearest = np.linalg.norm(centres(read("c.csv"))[:, None] - np.array(places), axis=2).argmin(axis=1)
    assert report["check"]["declustered_mean"] == pytest.approx(np.array(grades)[nearest].mean())
