"""Several variables in one model."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from fields import ground, load, predict, save, scatter, table
from numpy.testing import assert_allclose

PLACES = scatter(300)
NOISE = np.random.default_rng(5).normal(size=(3, 300))
A = ground(PLACES, noise=0) + 0.5 * NOISE[0]
B = 50 + 10 * (A + 0.2 * NOISE[1] + 0.3 * ground(PLACES, noise=0, seed=2))
SPARSE = np.where(np.arange(300) % 5 == 0, A, np.nan)
MATRICES = [[[1, 7], [7, 110]], [[0.25, 2], [2, 30]]]
GSTAT = """
suppressMessages(library(gstat))
known <- read.csv("p.csv")
at <- read.csv("at.csv")
g <- gstat(NULL, "a", a ~ 1, ~ x + y, na.omit(known), model = vgm(1, "Exp", 200, 0.25))
g <- gstat(g, "b", b ~ 1, ~ x + y, known[c("x", "y", "b")], model = vgm(110, "Exp", 200, 30))
g <- gstat(g, c("a", "b"), model = vgm(7, "Exp", 200, 2))
write.csv(predict(g, at, debug.level = 0)[c("a.pred", "a.var")], "gstat.csv", row.names = FALSE)
"""


def rms(errors):
    return np.sqrt(np.mean(errors**2))


def fix(krige, matrices=MATRICES, run=None):
    Path("lmc.json").write_text(json.dumps({"matrices": matrices}))
    fixed = "--kernel", "exponential(length=200) + nugget()", "--coregionalisation", "lmc.json"
    return (run or krige)("fit", "p.gpkg", "--value", "a,b", "--joint", *fixed)


def test_a_fixed_coregionalisation_is_that_of_gstat(krige):
    load(krige, PLACES, a=SPARSE, b=B)
    assert_allclose(fix(krige)["coregionalisation"]["matrices"], MATRICES)
    found = predict(krige, np.r_[scatter(20, seed=2), PLACES[1:5]], "--exact")
    subprocess.run(["Rscript", "-e", GSTAT], check=True)
    mean, variance = np.loadtxt("gstat.csv", delimiter=",", skiprows=1).T
    assert_allclose(found["mean"], mean, atol=1e-6)
    assert_allclose(found["variance"], variance, atol=1e-6)


def test_the_default_path_is_near_the_exact_one(krige):
    places = scatter(900)
    values = ground(places)
    load(krige, places, a=np.where(np.arange(900) % 4, np.nan, values), b=7 * values + ground(places, seed=2))
    fix(krige)
    fast, exact = (predict(krige, scatter(200, seed=2), *flags) for flags in ([], ["--exact"]))
    assert rms((fast["mean"] - exact["mean"]) / np.sqrt(exact["variance"] - 0.25)) < 0.1


def test_a_dense_variable_in_another_layer_helps_a_sparse_one_in_every_verb(krige):
    load(krige, PLACES[::5], a=A[::5])
    krige("import", "p.gpkg", save("xrf.csv", PLACES, b=B), "--crs", "none")
    report = krige("fit", "p.gpkg", "--layer", "p", "--value", "a", "--with", "xrf.b")
    assert report["coregionalisation"]["error_ratio"] < 0.7
    hidden = np.isnan(SPARSE)
    found = predict(krige, PLACES[hidden])
    assert rms(found["mean"] - A[hidden]) < 0.3
    assert np.mean((found["lower"] < A[hidden]) & (A[hidden] < found["upper"])) > 0.88
    krige("simulate", "p.gpkg", "--points", save("few.csv", PLACES[1:4]), "--count", 300, "--out", "sim.csv")
    drawn = np.loadtxt("sim.csv", delimiter=",", skiprows=1)[:, -300:]
    assert_allclose(drawn.mean(axis=1), found["mean"][:3], atol=0.06)
    assert_allclose(drawn.var(axis=1), found["variance"][:3], rtol=0.3)
    # A map's cell has no other variable of its own, and so neither has a left-out sample.
    assert krige("validate", "p.gpkg")["rmse"] > 0.4
    (cross,) = (
        each
        for each in krige("variogram", "p.gpkg", "--out", "v.csv")["directions"]
        if each["name"] == "cross b"
    )
    assert 0.5 < sum(lag["gamma"] for lag in cross["lags"]) / sum(lag["model"] for lag in cross["lags"]) < 2
    assert len(krige("recommend", "p.gpkg", "--count", 3, "--cutoff", 0, "--step", 100)["holes"]) == 3
    krige("blocks", "p.gpkg", "--size", "100,100", "--out", "b.csv")
    blocks = table("b.csv")
    assert rms(blocks["mean"] - ground(np.c_[blocks["x"], blocks["y"]], noise=0)) < 0.35
    krige("report", "p.gpkg", "--out", "report.html")
    krige("import", "p.gpkg", save("more.csv", PLACES[:2] + 1, b=B[:2]), "--append", "--layer", "xrf")
    assert "'b' have changed" in krige("validate", "p.gpkg")["warnings"][0]


def test_joint_realisations_keep_their_correlation_and_total(krige):
    parts = np.exp([0.4 * A, 0.04 * (B - 50), 0.3 * ground(PLACES, seed=3)])[:, :150]
    parts *= 100 / parts.sum(axis=0)
    load(krige, PLACES[:150], **dict(zip("abc", parts, strict=True)))
    krige("fit", "p.gpkg", "--value", "a,b,c", "--joint", "--total", 100)
    targets, drawn = scatter(300, seed=2), []
    for name in "abc":
        krige(
            "simulate",
            "p.gpkg",
            "--model",
            name,
            "--points",
            save("t.csv", targets),
            "--count",
            10,
            "--out",
            f"{name}.csv",
        )
        drawn.append(np.loadtxt(f"{name}.csv", delimiter=",", skiprows=1)[:, -10:].ravel())
    assert_allclose(np.sum(drawn, axis=0), 100, rtol=1e-6)
    assert_allclose(np.corrcoef(drawn), np.corrcoef(parts), atol=0.05)
    assert_allclose(
        sum(predict(krige, targets[:5], "--model", name)["mean"] for name in "abc"), 100, rtol=1e-3
    )
    assert "not to the --total" in krige.fails("fit", "p.gpkg", "--value", "a,b", "--joint", "--total", 100)


@pytest.mark.parametrize("matrices", [[[[1, 11], [11, 110]], MATRICES[1]], [[[1, 7], [6, 110]], MATRICES[1]]])
def test_a_matrix_must_be_a_covariance(krige, matrices):
    load(krige, PLACES[:30], a=A[:30], b=B[:30])
    assert "Matrix 1" in fix(krige, matrices, krige.fails)


def test_variables_that_share_no_ground_are_refused(krige):
    load(krige, PLACES[:40], a=A[:40])
    krige("import", "p.gpkg", save("far.csv", PLACES[:50] + 9000, b=B[:50]), "--crs", "none")
    assert "None of the 50 samples" in krige.fails(
        "fit", "p.gpkg", "--layer", "p", "--value", "a", "--with", "far.b"
    )
