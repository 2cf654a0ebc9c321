"""The default model on ground that breaks its assumptions."""

from collections.abc import Callable
from functools import partial

import hard_grounds
import numpy as np
from hard_grounds import Survey
from harness import Array, Bench, read_columns, rms
from jobs_accuracy import TELLUS
from scipy.interpolate import griddata
from scipy.spatial import KDTree
from sklearn.ensemble import RandomForestRegressor

ELEMENTS = ["As", "Ba", "Co", "Cr", "Cu", "Ni", "Pb", "Rb", "Sr", "Zn"]


def predicted(bench: Bench, project: str, targets: Array, *flags: object) -> Array:
    """The mean, and the ends of the 95% interval."""
    bench.krige("predict", project, bench.save("targets.csv", targets), "--out", "got.csv", *flags)
    return bench.read("got.csv", "mean", "lower", "upper")


def fit_and_predict(bench: Bench, survey: Survey, *flags: object) -> Array:
    bench.krige("fit", bench.load(survey.places, survey.values), "--value", "v", *flags)
    return predicted(bench, "samples.gpkg", survey.targets)


def holds(found: Array, truth: Array) -> Array:
    return np.asarray((found[:, 1] <= truth) & (truth <= found[:, 2]), float)


def interval_score(found: Array, truth: Array) -> float:
    outside = np.maximum(0, np.maximum(found[:, 1] - truth, truth - found[:, 2]))
    return float(np.mean(found[:, 2] - found[:, 1] + 40 * outside))


def barren_trial(bench: Bench, seed: int, in_holes: bool, infill: bool) -> list[float]:
    ground = hard_grounds.barren(seed, in_holes, infill)
    project = bench.load(ground.places(ground.sampled), ground.values)
    bench.krige("fit", project, "--value", "v")
    layout = "--size", "32,32,20" if in_holes else "80,80", "--extent", ",".join(map(str, ground.extent))
    bench.krige("blocks", project, *layout, "--out", "blocks.csv")
    rock = "--units", "m", "--density", 1, "--grade-unit", "pct", *([] if in_holes else ["--thickness", 1])
    row = bench.krige("tonnage", project, *rock, "--cutoffs", 0, "--out", "t.csv").report["rows"][0]
    truth = float(ground.grades.mean())
    return [row["grade"], truth, row["reported_grade_p10"] <= truth <= row["reported_grade_p90"]]


def barren(bench: Bench) -> None:
    """Ground that is 50 to 90% barren: 100 seeds of each layout"""
    for in_holes in False, True:
        for infill in False, True:
            name = f"{'holes' if in_holes else '2D'}, {'with infill' if infill else 'on a grid'}"
            estimate, truth, held = bench.each_seed(
                100, partial(barren_trial, in_holes=in_holes, infill=infill)
            ).T
            bench.figure(f"{name}: metal over the truth", estimate.sum() / truth.sum(), 0.97, 1.03)
            bench.figure(f"{name}: share within P10 to P90", held.mean(), 0.7, 0.9)


def bounded_survey(bench: Bench, seed: int, over_range: bool) -> list[float]:
    """Lognormal ground. In the east the limit of detection is higher; or a third of the holes stop short."""
    rng = np.random.default_rng([seed, over_range])
    read = hard_grounds.surface(rng, rng.uniform(150, 400))
    places = rng.uniform(0, 2000, (2300, 2))
    scores = read(places) + 0.25 * rng.normal(size=len(places))
    truth = 20 * np.exp(0.4 * scores) if over_range else np.exp(scores)
    if over_range:
        limits = np.quantile(truth, rng.uniform(0.35, 1, len(places)))
        cells = [f">{limit}" if value > limit else value for value, limit in zip(truth, limits, strict=True)]
    else:
        limits = np.where(places[:, 0] > 1000, *np.quantile(truth, [0.7, 0.3]))
        cells = [f"<{limit}" if value < limit else value for value, limit in zip(truth, limits, strict=True)]
    table = bench.table("s.csv", x=places[:300, 0], y=places[:300, 1], v=cells[:300])
    bench.krige("import", "p.gpkg", table, "--crs", "none")
    bench.krige("fit", "p.gpkg", "--value", "v")
    judged = (np.arange(len(places)) >= 300) & (over_range | (places[:, 0] > 1000))
    cutoff = float(np.median(truth))
    found = predicted(bench, "p.gpkg", places[judged], "--also", f"above:{cutoff}")
    column = (bench.folder / "got.csv").read_text().partition("\n")[0].split(",")[-1]
    chances, exceeds = bench.read("got.csv", column)[:, 0], truth[judged] > cutoff
    fifths = np.minimum(5 * chances, 4).astype(int)
    gaps, counts = np.bincount(fifths, chances - exceeds, 5), np.bincount(fifths, minlength=5)
    return [found[:, 0].mean(), truth[judged].mean(), holds(found, truth[judged]).mean(), *gaps, *counts]


def bounds(bench: Bench) -> None:
    """Half the values undetected under two limits; a third of the holes stopped short; their time"""
    rows = bench.each_seed(60, partial(bounded_survey, over_range=False)).sum(axis=0)
    bench.figure("mean under the higher limit, over the truth", rows[0] / rows[1], 0.95, 1.05)
    bench.figure(
        "chances, worst error of a fifth in points", 100 * np.abs(rows[3:8] / rows[8:]).max(), most=3
    )
    rows = bench.each_seed(60, partial(bounded_survey, over_range=True)).mean(axis=0)
    bench.figure("stopped short: volume over the truth", rows[0] / rows[1], 0.97, 1.03)
    bench.figure("stopped short: coverage", rows[2], 0.93, 0.97)
    rng = np.random.default_rng(1)
    for count in bench.count(2000), bench.count(50_000):
        places = rng.uniform(0, 2000, (count, 2))
        values = np.exp(hard_grounds.surface(rng, 100)(places) + 0.3 * rng.normal(size=count))
        limit = np.quantile(values, 0.6)
        cells = [f"<{limit}" if value < limit else value for value in values]
        table = bench.table("s.csv", x=places[:, 0], y=places[:, 1], exact=values, bounded=cells)
        bench.krige("import", f"{count}.gpkg", table, "--crs", "none", "--layer", "s")
        exact, bounded = (
            bench.timed("fit", f"{count}.gpkg", "--value", column).seconds
            + bench.timed(
                "map", f"{count}.gpkg", "--resolution", 2000 / bench.side(500), "--out", "map"
            ).seconds
            for column in ("exact", "bounded")
        )
        bench.figure(f"{count} samples, 60% bounded: time over that with none", bounded / exact, most=3)


def deposits(bench: Bench) -> None:
    """Blocks of real deposits against their nearest composites"""
    for folder, assays, rules, size, grades in (
        ("babbitt", "assay*", ["--length", 20, "--unassayed", 0], "200,200,40", ["CU"]),
        ("wolfpass", "Wolfpass*assay*", ["--length", 10], "25,25,25", ["CU_pct", "AU_gpt"]),
    ):
        project = f"{folder}.gpkg"
        patterns = {"--collar": "*collar*", "--survey": "*survey*", "--assay": assays}
        tables = [word for flag, name in patterns.items() for word in (flag, bench.real(f"{folder}/{name}"))]
        bench.krige("import-holes", project, "--crs", "none", *tables)
        bench.krige("composite", project, *rules)
        for grade in grades:
            bench.krige("fit", project, "--value", grade)
            scores = bench.krige("validate", project, "--folds", "hole", "--out", "left.csv").report
            bench.krige("blocks", project, "--size", size, "--out", "blocks.csv")
            blocks, known = (
                bench.read("blocks.csv", *"xyz", "mean"),
                bench.read("left.csv", *"xyz", "observed"),
            )
            distance, nearest = KDTree(known[:, :3]).query(blocks[:, :3])
            excess = [
                float(blocks[rows, 3].mean() / known[nearest[rows], 3].mean() - 1)
                for rows in [np.arange(len(blocks)), *np.array_split(np.argsort(distance), 3)]
            ]
            sides = np.array(size.split(","), float)
            among = KDTree(blocks[:, :3] / sides).query(known[:, :3] / sides, p=np.inf)[0] <= 0.5
            name = f"{folder} {grade}"
            bench.figure(f"{name}: % above the nearest composite", 100 * excess[0], -5, 5)
            bench.figure(f"{name}: the same in the worst third", 100 * max(excess[1:], key=abs), -10, 10)
            bench.figure(f"{name}: % of composites among the blocks", 100 * among.mean(), least=99)
            bench.figure(f"{name}: RMSE of left-out holes", scores["rmse"])


def tellus_trial(bench: Bench, k: int) -> list[float]:
    pattern, x, y = TELLUS
    rows = read_columns(bench.real(pattern), x, y, f"{ELEMENTS[k]}_mgkg")
    is_test = np.arange(len(rows)) % 5 == 0
    train, test = rows[~is_test], rows[is_test]
    found = fit_and_predict(bench, Survey(train[:, :2], train[:, 2], test[:, :2], test[:, 2]))
    roughness = train[KDTree(train[:, :2]).query(test[:, :2], 10)[1], 2].std(axis=1)
    fifths = np.array_split(holds(found, test[:, 2])[np.argsort(roughness)], 5)
    return [fifths[0].mean(), fifths[-1].mean(), np.log(interval_score(found, test[:, 2]))]


def rough(bench: Bench) -> None:
    """Ten Tellus elements with a fifth held out, in calm and rough ground"""
    calm, roughest, score = bench.each_seed(len(ELEMENTS), tellus_trial).mean(axis=0)
    bench.figure("coverage in the calmest fifth", calm, 0.93, 0.97)
    bench.figure("coverage in the roughest fifth", roughest, 0.93, 0.97)
    bench.figure("interval score, geometric mean", np.exp(score))


def few_trial(bench: Bench, seed: int) -> list[float]:
    survey = hard_grounds.few_samples(seed)
    bench.krige("fit", bench.load(survey.places, survey.values), "--value", "v")
    bench.save("test.csv", survey.targets, survey.truth)
    # It scores a value on a floor or ceiling by the chance that its Gaussian value is in the interval.
    return [bench.krige("validate", "samples.gpkg", "--against", "test.csv").report["coverage"]]


def few(bench: Bench) -> None:
    """140 fits to 30 samples: Gaussian, lognormal, half zeros and percentages"""
    bench.figure("coverage", bench.each_seed(140, few_trial)[:, 0].mean(), 0.94, 0.96)


def layout_trial(bench: Bench, seed: int, make: Callable[[int], Survey]) -> list[float]:
    survey = make(seed)
    found = fit_and_predict(bench, survey)
    triangles = griddata(survey.places, survey.values, survey.targets)
    inside = np.isfinite(triangles)
    error = rms((found[:, 0] - survey.truth)[inside])
    said = bench.krige("validate", "samples.gpkg").report["rmse"]
    return [
        error / rms((triangles - survey.truth)[inside]),
        holds(found, survey.truth)[inside].mean(),
        said / error,
    ]


def layouts(bench: Bench) -> None:
    """Lines with level errors, contours and clusters: 12 seeds of each"""
    for make in hard_grounds.flight_lines, hard_grounds.contours, hard_grounds.clusters:
        ratio, coverage, said = bench.each_seed(12, partial(layout_trial, make=make)).mean(axis=0)
        name = make.__name__.replace("_", " ")
        bench.figure(f"{name}: RMSE over that of triangles", ratio, most=1)
        bench.figure(f"{name}: coverage", coverage, least=0.9)
        bench.figure(f"{name}: RMSE of validate over the map's", said, 1 / 1.5, 1.5)


def drift_errors(bench: Bench, rows: Array, folds: int) -> list[float]:
    """RMSE with the drifts, with none, with useless ones, and of a forest. Rows are x, y, v, drifts."""

    count = rows.shape[1] - 3
    rows = np.c_[rows, np.exp(np.random.default_rng(1).normal(size=(len(rows), count)))]
    names = ["x", "y", "v", *(f"d{k}" for k in range(2 * count))]
    errors: list[Array] = []
    for fold in range(folds):
        is_test = np.arange(len(rows)) % 5 == fold
        train, test = rows[~is_test], rows[is_test]
        bench.table("test.csv", **dict(zip(names, test.T, strict=True)))
        bench.krige(
            "import",
            "p.gpkg",
            bench.table("s.csv", **dict(zip(names, train.T, strict=True))),
            "--crs",
            "none",
        )
        found = []
        for drifts in (names[3 : 3 + count], names[:0], names[3 + count :]):
            bench.krige(
                "fit", "p.gpkg", "--value", "v", *(word for name in drifts for word in ("--drift", name))
            )
            bench.krige("predict", "p.gpkg", "test.csv", "--out", "got.csv")
            found.append(bench.read("got.csv", "mean")[:, 0])
        (bench.folder / "p.gpkg").unlink()
        inputs = [0, 1, *range(3, 3 + count)]
        forest = RandomForestRegressor(max_features=0.5, random_state=1, n_jobs=-1).fit(
            train[:, inputs], train[:, 2]
        )
        errors.append(np.array([*found, forest.predict(test[:, inputs])]) - test[:, 2])
    return [rms(each) for each in np.concatenate(errors, axis=1)]


def drifts(bench: Bench) -> None:
    """Covariates against a random forest with the same inputs, and useless ones against none"""
    pattern, x, y = TELLUS
    oxides = [f"{name}_%" for name in ("MgO", "Al2O3", "SiO2", "K2O", "CaO", "TiO2", "MnO", "Fe2O3")]
    cases: dict[str, tuple[str, ...]] = {
        f"Meuse {metal}": ("meuse/meuse.csv", "x", "y", metal, "dist") for metal in ("zinc", "copper")
    }
    for element in ("Ni", "Zn", "Cu"):
        others = [f"{name}_mgkg" for name in [*ELEMENTS, "V", "Y", "Zr"] if name != element]
        cases[f"Tellus {element}"] = (pattern, x, y, f"{element}_mgkg", *oxides, *others)
    for name, (file, *columns) in cases.items():
        rows = read_columns(bench.real(file), *columns)
        ours, none, useless, forest = drift_errors(
            bench, rows[: bench.count(len(rows))], 5 if len(rows) < 500 else 1
        )
        bench.figure(f"{name}: RMSE over the forest's", ours / forest, most=1)
        bench.figure(f"{name}: with useless drifts, over none", useless / none, most=1.02)


JOBS = {job.__name__: job for job in (barren, bounds, deposits, rough, few, layouts, drifts)}
