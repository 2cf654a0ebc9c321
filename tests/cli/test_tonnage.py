"""Tonnes, grade and metal, and their uncertainty."""

from pathlib import Path

import numpy as np
import pytest
from drillholes import EVEN_BLOCKS, KERNEL, even_ground, example, read, stencil
from fields import save
from numpy.testing import assert_allclose
from projects import write


@pytest.mark.parametrize(("units", "metres"), [("m", 1), ("ft", 0.3048)])
@pytest.mark.parametrize(
    ("column", "share"), [("Cu_pct", 1e-2), ("Au_ppm", 1e-6), ("Au_g/t", 1e-6), ("Pt_ppb", 1e-9)]
)
def test_tonnes_and_metal_in_each_unit(krige, units, metres, column, share):
    project = even_ground(krige, "--units", units, column=column)
    krige("blocks", project, *EVEN_BLOCKS)
    krige("tonnage", project, "--density", 2.5, "--cutoffs", "3,1", "--out", "t.csv")
    found, tonnes = read("t.csv"), 150 * 150 * 100 * metres**3 * 2.5
    assert_allclose(found["tonnes"], [tonnes, 0])
    assert_allclose(
        [found[name] for name in ("metal", "metal_p10", "metal_p90", "reported_metal_p50")],
        [[2 * share * tonnes, 0]] * 4,
        rtol=1e-4,
    )


def test_tonnage_refuses_until_the_user_has_settled_what_changes_it(krige):
    project = even_ground(krige, column="Cu", assayed=(0, 60))
    krige("blocks", project, *EVEN_BLOCKS)
    flags = "tonnage", project, "--cutoffs", 1, "--out", "t.csv"
    message = krige.fails(*flags, "--density", 2.5)
    assert all(flag in message for flag in ("--unassayed", "--units", "--grade-unit"))
    krige("composite", project, "--length", 10, "--unassayed", "omit")
    settled = *flags, "--units", "m", "--grade-unit", "pct"
    assert "t/m³" in krige.fails(*settled, "--density", 2500, status=2)
    assert krige(*settled, "--density", 2.5)["rows"][0]["tonnes"] == 150 * 150 * 100 * 2.5


def test_gold_in_ounces_a_short_ton(krige):
    project = even_ground(krige, "--units", "m", column="Au_opt")
    krige("blocks", project, *EVEN_BLOCKS)
    flags = "--cutoffs", 0, "--out", "t.csv", "--overwrite"
    row = krige("tonnage", project, "--density", 2.5, *flags)["rows"][0]
    assert [row["metal_oz"], row["metal_oz_p50"]] == pytest.approx(
        [2 * row["tonnes"] / 0.90718474] * 2, rel=1e-4
    )
    assert "opt" in krige("tonnage", project, "--density", 2.5, "--grade-unit", "ppm", *flags)["warnings"][-1]
    assert "tonnage factor" in krige.fails("tonnage", project, "--density", 12.5, *flags, status=2)


def test_a_density_of_zero_was_not_measured(krige):
    rows = "".join(f"{k % 5 * 10},{k // 5 * 10},{np.sin(k) + 2},{0 if k % 4 else 2.5}\n" for k in range(25))
    krige("import", "p.gpkg", write("s.csv", "x,y,Cu_pct,SG\n" + rows), "--crs", "EPSG:32750")
    krige("fit", "p.gpkg", "--value", "Cu_pct", "--kernel", KERNEL)
    krige("blocks", "p.gpkg", "--size", "10,10", "--out", "b.csv")
    report = krige("tonnage", "p.gpkg", "--density", "SG", "--thickness", 1, "--cutoffs", 0, "--out", "t.csv")
    assert report["density"] == pytest.approx(2.5)


def test_sub_blocks_count_for_their_own_volume(krige):
    project = even_ground(krige, "--units", "m")
    own = (
        "XC,YC,ZC,XINC,YINC,ZINC\n1070,2070,450,20,20,10\n1085,2065,450,10,10,10\n1085,2075,447.5,10,10,{}\n"
    )
    flags = "--size", "20,20,10", "--onto", "own.csv", "--out", "b.vtk", "--overwrite"
    write("own.csv", own.format(5))
    krige("blocks", project, *flags)
    report = krige("tonnage", project, "--density", 2, "--cutoffs", 0, "--out", "t.csv")
    assert report["rows"][0]["tonnes"] == pytest.approx(2 * (4000 + 1000 + 500))
    points = Path("b.vtk").read_bytes().partition(b"POINTS 24 double\n")[2]
    corners = np.frombuffer(points, ">f8", 72).reshape(3, 8, 3)
    assert np.ptp(corners, axis=1).tolist() == [[20, 20, 10], [10, 10, 10], [10, 10, 5]]
    for side in (20, 0, ""):
        write("own.csv", own.format(side))
        assert "zinc" in krige.fails("blocks", project, *flags).lower()


def test_density_from_a_column(krige):
    project = example(krige, "--domain", "rock")
    krige("blocks", project, "--size", "50,50,30", "--out", "b.csv")
    flags = "--cutoffs", 0, "--realisations", 0, "--out", "t.csv", "--overwrite"
    report = krige("tonnage", project, "--density", "density", *flags)
    counts = dict(zip(*np.unique(read("b.csv")["domain"], return_counts=True), strict=True))
    densities = {row["domain"]: row["tonnes"] / counts[row["domain"]] / 75_000 for row in report["rows"][1:]}
    assert densities == pytest.approx({"porphyry": 2.62, "andesite": 2.78}, abs=0.01)
    write("own.csv", "x,y,z,sg\n512200,7420200,400,2\n512210,7420200,400,4\n")
    krige("blocks", project, "--size", "10,10,10", "--onto", "own.csv", "--out", "o.csv", "--name", "own")
    assert krige("tonnage", project, "--density", "sg", *flags)["rows"][0]["tonnes"] == 6000
    assert [each["name"] for each in krige("info", project)["blocks"]] == ["blocks", "own"]


def test_the_true_metal_is_within_p10_to_p90_eight_times_in_ten(krige):
    # As domains, one project holds sixty independent deposits.
    chance, count = np.random.default_rng(3), 60
    blocks = np.array(list(np.ndindex(4, 4, 2))) * 20.0 + 10
    points = (blocks[:, None] + stencil([20, 20, 20])).reshape(-1, 3)
    holes = np.array([(x, y, z) for x in (15, 61) for y in (21, 67) for z in range(2, 40, 4)])
    places = np.r_[holes, points]
    factor = np.linalg.cholesky(0.5 * np.exp(-np.linalg.norm(places[:, None] - places, axis=2) / 30))
    fields = (factor @ chance.normal(size=(len(places), count))).T
    assays = np.exp(fields[:, :40] + chance.normal(0, np.sqrt(0.1), (count, 40)))
    truth = np.exp(fields[:, 40:] + 0.05).reshape(count, -1, 32).mean(axis=2)
    for name, each, extra in ("s.csv", holes, {"Cu_pct": assays.ravel()}), ("own.csv", blocks, {}):
        shifted = np.concatenate([each + np.array([0, 0, 100 * k]) for k in range(count)])
        save(name, shifted, deposit=np.repeat(np.arange(count), len(each)), **extra)
    krige("import", "p.gpkg", "s.csv", "--z", "z", "--crs", "none")
    model = "--kernel", "exponential(sill=0.5, length=30) + nugget(sill=0.1)", "--transform", "log"
    krige("fit", "p.gpkg", "--value", "Cu_pct", "--domain", "deposit", *model)
    krige("blocks", "p.gpkg", "--size", "20,20,20", "--onto", "own.csv", "--out", "b.csv")
    report = krige(
        "tonnage", "p.gpkg", "--density", 2.5, "--units", "m", "--cutoffs", "0,1.2", "--out", "t.csv"
    )
    hits, reported_hits = [], []
    estimates = read("b.csv")["mean"].reshape(count, -1)
    for row in report["rows"][2:]:
        grades = truth[int(row["domain"])]
        hits.append(row["metal_p10"] <= grades[grades >= row["cutoff"]].sum() * 200 <= row["metal_p90"])
        reported = grades[estimates[int(row["domain"])] >= row["cutoff"]]
        if len(reported) > 0:
            low, high = row["reported_metal_p10"], row["reported_metal_p90"]
            reported_hits.append(low <= reported.sum() * 200 <= high)
            assert low < row["metal"] < high
    assert 0.7 <= np.mean(hits) <= 0.9
    assert 0.7 <= np.mean(reported_hits) <= 0.9
