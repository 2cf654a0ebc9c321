"""Many elements at once, and anomalies."""

import numpy as np
from harness import Array, Bench

SURVEY_SIDE = 10_000


def suite(bench: Bench) -> None:
    """Forty Tellus elements in one run, against forty runs"""
    file = bench.real("tellus/GSI_Tellus_2013*.csv")
    with file.open(encoding="utf-8-sig") as lines:
        elements = lines.readline().strip().split(",")[3:][: bench.count(40, least=4)]
    flags = ("run", file, "--crs", "EPSG:29903")
    together = bench.krige(*flags, "--value", ",".join(elements), "--out", "suite")
    apart = sum(
        bench.krige(*flags, "--value", name, "--out", f"one{k}").seconds for k, name in enumerate(elements)
    )
    bench.figure("elements that failed", len(together.report["failed"]), most=0)
    bench.figure("seconds together", together.seconds)
    bench.figure("peak MB", together.megabytes)
    bench.figure("share of the time of single runs", together.seconds / apart, most=1 / 3)


def planted(seed: int, count: int = 3000) -> tuple[Array, Array, Array]:
    """Places, three elements, and 1 for each planted sample. The background has waves and a contact."""
    chance = np.random.default_rng(seed)
    places = chance.uniform(0, SURVEY_SIDE, (count, 2))
    x, y = places.T
    centres = chance.uniform(0, SURVEY_SIDE, (15, 2))
    is_planted = (np.linalg.norm(places[:, None] - centres, axis=2) < 220).any(axis=1)
    shared = chance.normal(size=count)
    logs = [
        np.sin(x / 1500 + chance.uniform(0, 6)) * np.cos(y / 2000 + chance.uniform(0, 6))
        + 0.7 * (x + 0.3 * y > chance.uniform(4000, 9000))
        + 0.3 * (0.5 * shared + 0.87 * chance.normal(size=count))
        + 0.9 * is_planted
        for _ in range(3)
    ]
    return places, 20 * np.exp(np.column_stack(logs)), is_planted.astype(float)


def share_found(scores: Array, is_planted: Array) -> float:
    """At the cut that one barren sample in a hundred passes."""
    return float(np.mean(scores[is_planted > 0] > np.quantile(scores[is_planted == 0], 0.99)))


def anomalies(bench: Bench) -> None:
    """Anomalies planted in a varying background, against a top percentile at 1% false alarms"""

    def trial(own: Bench, seed: int) -> list[float]:
        places, values, is_planted = planted(seed)
        columns = dict(zip("xyABC", np.c_[places, values].T, strict=True))
        own.krige("import", "site.gpkg", own.table("samples.csv", **columns), "--crs", "none")
        own.krige("fit", "site.gpkg", "--value", "A,B,C", "--kernel", "exponential(range=2000) + nugget()")
        figures = []
        for models, logs in (("A", np.log(values[:, :1])), ("A,B,C", np.log(values))):
            own.krige("anomalies", "site.gpkg", "--model", models, "--all", "--out", "found.csv")
            found = own.read("found.csv", "row", "score")
            scores = found[np.argsort(found[:, 0]), 1]
            plain = (logs / logs.std(axis=0)).sum(axis=1)
            figures += [share_found(scores, is_planted), share_found(plain, is_planted)]
            figures.append(float(np.mean(scores[is_planted == 0] >= 3)))
        return figures

    means = bench.each_seed(6, trial).mean(axis=0).reshape(2, 3)
    for name, (ours, plain, alarms) in zip(("one element", "three elements"), means, strict=True):
        bench.figure(f"{name}: share found by a top percentile", plain)
        bench.figure(f"{name}: share found", ours, least=plain)
        bench.figure(f"{name}: barren samples that score 3, in a thousand", 1000 * alarms)


JOBS = {"suite": suite, "anomalies": anomalies}
