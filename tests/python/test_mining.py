"""Domains, composites, blocks, tonnage and inclined holes from arrays, against the command."""

import json
import pickle
import sqlite3
import subprocess
from contextlib import closing

import numpy as np
import pytest
from conftest import PROGRAM, ROOT, ground
from numpy.testing import assert_allclose, assert_array_equal

import libkrige as lk

KERNEL = "exponential(length=60) + nugget()"
FIXED = "exponential(sill=1, length=200) + nugget(sill=0.1)"
HOLES = ROOT / "data/holes"
POINTS, VALUES = ground(90)
SIDES = np.where(POINTS[:, 0] < 600, "west", "east")
FLAT = lk.fit(POINTS, VALUES + 5 * (SIDES == "east"), FIXED, domains=SIDES)
PLAIN = lk.fit(POINTS, VALUES, FIXED)
ONE_HOLE = {
    "collars": (["A"], [10], [20], [100]),
    "surveys": (["A"], [0], [90], [-30]),
    "assays": (["A"] * 3, [0, 2, 4], [2, 4, 8]),
    "grades": {"Au": [1, 9, np.nan]},
    "length": 4,
}

pytestmark = pytest.mark.filterwarnings("ignore::libkrige.KrigeWarning")


def read(path):
    return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")


def columns(name):
    table = read(HOLES / f"{name}.csv")
    return [table[column] for column in table.dtype.names]


@pytest.fixture(scope="module")
def composites():
    *assays, copper, density = columns("assay")
    copper = [float(text[1:]) / 2 if text[0] == "<" else float(text) for text in copper]
    return lk.composite(
        columns("collar"),
        columns("survey"),
        assays,
        {"Cu_pct": copper, "density": density},
        12,
        geology=columns("geology"),
        caps={"Cu_pct": {"andesite": 0.5}},
    )


@pytest.fixture(scope="module")
def model(composites):
    return composites.fit("Cu_pct", KERNEL)


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    """Runs a verb on a project that has the same composites and model. Gives its JSON, or its table."""
    folder = tmp_path_factory.mktemp("mine")

    def run(verb, *words, out=None):
        line = [
            PROGRAM,
            verb,
            "p.gpkg",
            *map(str, words),
            *(["--out", out, "--overwrite"] if out else []),
            "--json",
            "-q",
        ]
        said = json.loads(subprocess.check_output(line, cwd=folder))
        return read(folder / out) if out else said

    tables = [f"--{name}={HOLES / name}.csv" for name in ("collar", "survey", "assay", "geology")]
    run("import-holes", *tables, "--crs", "EPSG:32750")
    run(
        "composite", "--length", 12, "--domain", "rock", "--cap", "Cu_pct:andesite=0.5", "--unassayed", "omit"
    )
    run.fitted = run("fit", "--value", "Cu_pct", "--kernel", KERNEL, "--domain", "rock")
    run.project = folder / "p.gpkg"
    return run


def places(table):
    return np.c_[table["x"], table["y"], table["z"]]


def test_composites_are_those_of_the_command(composites, mine):
    with closing(sqlite3.connect(mine.project)) as project:
        rows = project.execute("SELECT * FROM composites")
        table = dict(zip([name for name, *_ in rows.description], zip(*rows, strict=True), strict=True))
    assert_allclose(
        composites.points, [np.frombuffer(point[-24:], "<f8") for point in table["geom"]], rtol=1e-12
    )
    assert_array_equal(composites.holes, table["hole"])
    assert_array_equal(composites.domains, table["rock"])
    assert_allclose(composites.depth_from, table["depth_from"])
    assert_allclose(composites.depth_to, table["depth_to"])
    assert_allclose(composites.lengths["Cu_pct"], table["length"])
    for name, grades in composites.grades.items():
        assert_allclose(grades, np.array(table[name], dtype=float), rtol=1e-9)
    assert composites.summary["grades"][0]["capped"] > 0


def test_domains_are_fitted_and_validated_as_by_the_command(model, mine):
    parts = mine.fitted["domains"]
    assert len(parts) > 1
    assert model.domains == tuple(part["domain"] for part in parts)
    assert [part["kernel"] for part in model.summary["domains"]] == [part["kernel"] for part in parts]
    assert_allclose(model.validate().scores["crps"], mine("validate")["crps"])


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ([], {}),
        (
            [
                "--rotate",
                30,
                "--origin",
                "5,5,2",
                "--discretise",
                "2,2,1",
                "--max-distance",
                70,
                "--topo",
                "none",
            ],
            {
                "rotate": 30,
                "origin": [5, 5, 2],
                "discretise": [2, 2, 1],
                "max_distance": 70,
                "surface": "none",
            },
        ),
        (
            ["--extent", "512100,7420100,300,512400,7420400,520"],
            {"extent": [512100, 7420100, 300, 512400, 7420400, 520]},
        ),
    ],
)
def test_blocks_and_tonnage_are_those_of_the_command(model, mine, flags, keywords):
    table = mine("blocks", "--size", "60,60,20", *flags, out="blocks.csv")
    blocks = pickle.loads(pickle.dumps(model)).block_model([60, 60, 20], **keywords)
    assert_allclose(blocks.centres, places(table), rtol=1e-9)
    assert_array_equal(blocks.domains, table["domain" if "domain" in table.dtype.names else "rock"])
    assert_array_equal(blocks.volumes, 72_000)
    for name in ("mean", "variance", "holes"):
        assert_allclose(getattr(blocks, name), table[name], rtol=1e-5)
    for name in ("distance", "slope", "efficiency"):
        assert_allclose(getattr(blocks, name), table[name], atol=1e-4)

    density = dict.fromkeys(model.domains, 2.7) | {"andesite": 2.5}
    words = "--density", "2.7,andesite=2.5", "--cutoffs", "0,0.3", "--realisations", 9, "--seed", 4
    table = mine("tonnage", *words, out="tonnage.csv")
    found = blocks.tonnage([0.3, 0], density, realisations=9, seed=4)
    for domain, part in {"all": found, **found.domains}.items():
        rows = table[table["domain"] == domain]
        assert_array_equal(part.cutoffs, rows["cutoff"])
        for ours, theirs, unit in (("tonnes", "tonnes", 1), ("grade", "grade", 1), ("content", "metal", 100)):
            assert_allclose(getattr(part, ours) / unit, rows[theirs], rtol=1e-6)
            spread = np.transpose([rows[f"{theirs}_p{percent}"] for percent in (10, 50, 90)])
            assert_allclose(getattr(part, f"{ours}_percentiles") / unit, spread, rtol=1e-6)
            if ours != "tonnes":
                spread = np.transpose([rows[f"reported_{theirs}_p{percent}"] for percent in (10, 50, 90)])
                assert_allclose(getattr(part, f"reported_{ours}_percentiles") / unit, spread, rtol=1e-6)


def test_every_domain_has_percentiles_around_its_estimate(model):
    found = model.block_model([60, 60, 20]).tonnage(-9, 2.7, realisations=20)
    for part in (found, *found.domains.values()):
        low, _, high = part.content_percentiles[0]
        assert low < part.content[0] < high


def test_inclined_holes_are_those_of_the_command(model, mine):
    mine("blocks", "--size", "80,80,40", out="blocks.csv")
    rig = "--dip", 60, "--azimuth", "90,180", "--length", "120,200", "--step", 160
    money = "--metre-cost", 10, "--pad-cost", 500, "--budget", 7000
    table = mine("recommend", "--cutoff", 0.4, *rig, *money, out="plan.csv")
    plan = model.block_model([80, 80, 40]).plan(
        cutoff=0.4,
        dips=-60,
        azimuths=[90, 180],
        lengths=[120, 200],
        step=160,
        metre_cost=10,
        pad_cost=500,
        budget=7000,
    )
    assert_allclose(plan.collars, places(table))
    for name in ("azimuth", "dip", "length", "cost", "score"):
        assert_allclose(getattr(plan, name), table[name], rtol=1e-5)
    assert_allclose(plan.collars[:, 2] - plan.toes[:, 2], plan.length * np.sin(np.pi / 3))


def test_cover_that_was_logged_but_not_assayed_gets_no_estimate(model, composites):
    collar = np.array([[512033.6, 7420039.4, 485.0]])
    assert model.domain_at(collar).tolist() == [""]
    assert np.isnan(model.predict(collar).mean[0])
    assert model.predict(collar, domains="andesite").mean[0] > 0
    assert model.plan(np.r_[collar, collar + [40, 40, -100]], 1).index.tolist() == [1]
    assert composites.fit("Cu_pct", FIXED, domains=None).predict(collar).mean[0] > 0


def test_one_hole_by_hand():
    made = lk.composite(**ONE_HOLE, caps={"Au": 5}, unassayed={"Au": 0.5})
    assert_allclose(made.grades["Au"], [3, 0.5])
    assert_allclose(made.points, [[10 + depth * np.sqrt(0.75), 20, 100 - depth / 2] for depth in (2, 6)])
    assert (made.domains, made.problems) == (None, [])
    assert lk.composite(**ONE_HOLE).grades["Au"].tolist() == [5]


def test_faults_in_the_tables_are_listed_and_warned_of():
    faulty = {"surveys": (["A"], [0], [90], [30]), "assays": (["A", "B", "A"], [0, 2, 4], [2, 4, 8])}
    with pytest.warns(lk.KrigeWarning) as caught:
        made = lk.composite(**ONE_HOLE | faulty, unassayed={"Au": "omit"})
    assert [problem[:4] for problem in made.problems] == [
        ("orphan", "assays", 1, "B"),
        ("upward", "collars", 0, "A"),
        ("gap", "assays", 2, "A"),
    ]
    assert [warning.filename for warning in caught] == [__file__] * 2


def test_each_domain_answers_from_its_own_samples():
    targets, east = ground(20, seed=2)[0], SIDES == "east"
    nearest = SIDES[np.linalg.norm(targets[:, None] - POINTS, axis=2).argmin(axis=1)]
    assert_array_equal(FLAT.domain_at(targets), nearest)
    alone, own = lk.fit(POINTS[east], VALUES[east] + 5, FIXED), nearest == "east"
    assert_allclose(FLAT.predict(targets, domains="east").mean, alone.predict(targets).mean)
    assert_allclose(FLAT.predict(targets).variance[own], alone.predict(targets[own]).variance)
    assert_allclose(FLAT.predict_blocks(targets, 30).mean[own], alone.predict_blocks(targets[own], 30).mean)
    # A left-out sample takes the domain of its nearest neighbour.
    neighbours = SIDES[np.linalg.norm(POINTS[:, None] - POINTS, axis=2).argsort(axis=1)[:, 1]]
    left_out, stays = FLAT.validate().mean[east], neighbours[east] == "east"
    assert_allclose(left_out[stays], alone.validate().mean[stays])
    assert_allclose(left_out[~stays], FLAT.predict(POINTS[east][~stays], domains="west").mean)
    covariance = FLAT.covariance(targets)
    assert_allclose(covariance[np.ix_(own, own)], alone.covariance(targets[own]))
    assert_array_equal(covariance[np.ix_(own, ~own)], 0)
    drawn = FLAT.simulate(targets, 120, domains=nearest[::-1]).mean(axis=0)
    assert_allclose(drawn, FLAT.predict(targets, domains=nearest[::-1]).mean, atol=0.4)
    only = FLAT.condition(POINTS[east], VALUES[east] + 5, domains=SIDES[east])
    assert_allclose(only.predict(targets).mean, alone.predict(targets).mean)
    plan = FLAT.plan(targets, 2, domains="east")
    assert_allclose(plan.score, alone.plan(targets, 2).score, rtol=1e-6)


def test_labels_may_be_numbers_or_blank():
    model = lk.fit(POINTS, VALUES, FIXED, domains=(SIDES == "east") * 1.0)
    assert model.domains == ("0", "1")
    assert_array_equal(model.predict(POINTS, domains=1).mean, model.predict(POINTS, domains="1").mean)
    with pytest.warns(lk.KrigeWarning, match="left out"):
        model = lk.fit(POINTS, VALUES, FIXED, domains=np.where(SIDES == "east", "", SIDES))
    assert_array_equal(np.isnan(model.validate().mean), SIDES == "east")
    assert model.predict(POINTS[:0]).mean.shape == model.domain_at(POINTS[:0]).shape == (0,)


def test_blocks_take_drifts_domains_and_a_surface(model):
    drifted = lk.fit(POINTS, VALUES, FIXED, drifts=POINTS[:, 0] ** 2)
    blocks = drifted.block_model(100, drifts=lambda at: at[:, 0] ** 2)
    assert_allclose(
        blocks.mean, drifted.predict_blocks(blocks.centres, 100, drifts=blocks.centres[:, 0] ** 2).mean
    )
    found = blocks.tonnage(-99, 3, realisations=0)
    assert_allclose([found.tonnes[0], found.grade[0]], [3e4 * len(blocks), blocks.mean.mean()])
    blocks = FLAT.block_model(100, domains=lambda at: np.where(at[:, 1] < 500, "east", ""))
    assert (set(blocks.domains), blocks.centres[:, 1].max()) == ({"east"}, 450)
    with pytest.warns(lk.KrigeWarning, match="above the surface"):
        blocks = model.block_model([80, 80, 20], surface=[[512000, 7420000, 400], [513000, 7421000, 400]])
    assert blocks.centres[:, 2].max() == 390


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"collars": (["A"], [10], [20])}, "collars must be a tuple"),
        ({"collars": (["A"], [10], [20], [np.nan])}, r"z of collars\[0\] is nan"),
        ({"collars": ([], [], [], [])}, "no collar"),
        ({"collars": ([None], [10], [20], [100])}, "hole of collars"),
        ({"surveys": (["A"], [0, 1], [90], [-30])}, "depth of surveys"),
        ({"surveys": (["A"], [0], [np.inf], [-30])}, "azimuth of surveys"),
        ({"assays": (["A"] * 3, [0, np.nan, 4], [2, 4, 8])}, "from of assays"),
        ({"assays": None}, "assays"),
        ({"grades": [1, 2, 3]}, "grades must map"),
        ({"grades": {"Au": [1, 2]}}, r"grades\['Au'\] must have the shape \(3,\)"),
        ({"grades": {"Au": [np.nan] * 3}}, "no value"),
        ({"geology": (["A"] * 2, [0, 4], [4, 8], ["ore", np.nan])}, "domain of geology"),
        ({"geology": (["A"], [0], [8], [])}, "domain of geology"),
        ({"length": 0}, "length"),
        ({"length": 1e-9}, "length"),
        ({"caps": 5}, "caps must be by grade"),
        ({"caps": {"Ag": 5}}, "caps: 'Ag'"),
        ({"caps": {"Au": {"ore": 5}}}, "'ore', which is not among the domains"),
        ({"unassayed": {"Au": "zero"}}, "unassayed"),
    ],
)
def test_bad_tables(given, message):
    with pytest.raises((ValueError, TypeError), match=message):
        lk.composite(**ONE_HOLE | given)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lk.fit(POINTS, VALUES, domains=SIDES[1:]), r"domains must have the shape \(90,\)"),
        (lambda: lk.fit(POINTS, VALUES, domains=VALUES * np.nan), r"domains\[0\] is nan"),
        (lambda: lk.fit(POINTS, VALUES, domains=[""] * 90), "blank"),
        (lambda: lk.fit(*ground(300), domains=np.arange(300)), "limit"),
        (lambda: lk.composite(**ONE_HOLE).fit("Cu"), "'Cu' is not among the grades"),
        (lambda: FLAT.predict(POINTS, domains="north"), "'north', which is not among the domains"),
        (lambda: FLAT.simulate(POINTS, domains=SIDES[1:]), "domains must have the shape"),
        (lambda: FLAT.plan(POINTS + 9, blocks=POINTS, block_domains="north"), "block_domains"),
        (lambda: FLAT.plan(POINTS + 9, criterion="ei"), "one domain"),
        (lambda: FLAT.plan(POINTS + 9, domains=""), "no candidate"),
        (lambda: FLAT.condition(POINTS, VALUES), "domains"),
        (lambda: FLAT.condition(POINTS, VALUES, domains=["north"] * 90), "north"),
        (lambda: PLAIN.predict(POINTS, domains=SIDES), "model has none"),
        (lambda: PLAIN.plan(POINTS + 9, budget=1e6), "budget needs costs"),
        (lambda: PLAIN.validate("hole"), "no holes"),
        (lambda: PLAIN.validate("ten"), "folds"),
        (lambda: FLAT.block_model([1, 2, 3]), "size"),
        (lambda: FLAT.block_model(0), "size"),
        (lambda: FLAT.block_model(1e-6), "size"),
        (lambda: FLAT.block_model(100, extent=[0, 0, 9]), "extent"),
        (lambda: FLAT.block_model(100, origin=[0, np.nan]), "origin"),
        (lambda: FLAT.block_model(100, max_distance=-1), "distance"),
        (lambda: FLAT.block_model(100, surface=[[0, 0, 0]]), "3D"),
        (lambda: FLAT.block_model(100, surface="collars"), "no holes"),
        (lambda: FLAT.block_model(100, domains=SIDES), "function"),
        (lambda: FLAT.block_model(100, domains=lambda at: SIDES), "domains must have the shape"),
        (lambda: FLAT.block_model(100, domains=lambda at: ""), "no block is left"),
        (lambda: lk.fit(POINTS, VALUES, FIXED, drifts=VALUES**2).block_model(100), "drifts"),
        (lambda: lk.fit(POINTS, VALUES, FIXED, mixed_units=True).block_model(100), "mixed_units"),
        (lambda: FLAT.block_model(200).tonnage([], 2), "cutoffs"),
        (lambda: FLAT.block_model(200).tonnage(0, [2, 3]), "density"),
        (lambda: FLAT.block_model(200).tonnage(0, -2), "density"),
        (lambda: FLAT.block_model(200).tonnage(0, {"east": 2}), "nothing for domain 'west'"),
        (lambda: PLAIN.block_model(200).tonnage(0, {"east": 2}), "no domains"),
        (lambda: FLAT.block_model(200).tonnage(0, 2, realisations=10**9), "realisations"),
        (lambda: FLAT.block_model(200).plan(), "3D"),
    ],
)
def test_bad_calls(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
