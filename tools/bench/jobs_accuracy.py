"""The default model on held-out real data. Nothing may be tuned to these."""

import csv

import numpy as np
from harness import Array, Bench, Run, read_columns, rms

TELLUS = "tellus/GSI_Tellus_2013*", "Easting", "Northing"


def split(bench: Bench, case: str) -> tuple[Array, Array]:
    """A case of peer_scores.csv: x, y and the value, to train on and to test on."""
    if case == "sic97":
        train, test = (
            read_columns(bench.real(f"sic97/*_{part}.csv"), "X", "Y", "rainfall")
            for part in ("train", "test")
        )
        return train, test
    if case == "walker_V":
        train, truth = (
            read_columns(bench.real(f"walker/*_{part}.csv"), "X", "Y", "V")
            for part in ("sample", "exhaustive")
        )
        return train, truth[::37]
    source, value = case.split("_")
    pattern, x, y = TELLUS if source == "tellus13" else ("meuse/meuse.csv", "x", "y")
    column = value if source == "meuse" else value + ("_%" if value == "K2O" else "_mgkg")
    rows = read_columns(bench.real(pattern), x, y, column)
    is_test = np.arange(len(rows)) % 5 == 0
    return rows[~is_test], rows[is_test]


def fit_and_score(
    bench: Bench, train: Array, test: Array, name: str = "samples"
) -> tuple[Run, dict[str, float]]:
    """The cost of fit and predict together, and scores worked out here from what predict wrote."""
    kept = np.random.default_rng(1).permutation(len(train))[: bench.count(len(train))]
    project = bench.load(train[np.sort(kept), :2], train[np.sort(kept), 2], name)
    fit = bench.krige("fit", project, "--value", "v")
    predict = bench.krige("predict", project, bench.save("targets.csv", test[:, :2]), "--out", "got.csv")
    mean, lower, upper = bench.read("got.csv", "mean", "lower", "upper").T
    outside = np.maximum(0, np.maximum(lower - test[:, 2], test[:, 2] - upper))
    scores = {
        "rmse": rms(mean - test[:, 2]),
        "interval_score": float(np.mean(upper - lower + 40 * outside)),
        "coverage": float(np.mean(outside == 0)),
    }
    print(f"  {name}: {fit.report['description']}")
    return Run(
        "krige", fit.seconds + predict.seconds, max(fit.megabytes, predict.megabytes), fit.report
    ), scores


def splits(bench: Bench) -> None:
    """The small splits, against the peers' recorded scores"""
    recorded = list(csv.DictReader(bench.real("peer_scores.csv").read_text().splitlines()))
    ours = {}
    for case in dict.fromkeys(row["case"] for row in recorded):
        _, ours[case] = fit_and_score(bench, *split(bench, case), case)
        for measure, value in ours[case].items():
            bench.figure(f"  {measure}", value)
    for peer in dict.fromkeys(row["peer"] for row in recorded):
        for measure, most in ("rmse", 0.94), ("interval_score", 0.72):
            ratios = [
                ours[row["case"]][measure] / float(row[measure]) for row in recorded if row["peer"] == peer
            ]
            bench.figure(
                f"{measure} over that of {peer}, geometric mean",
                float(np.exp(np.log(ratios).mean())),
                most=most,
            )
    bench.figure(
        "coverage, mean over the splits",
        float(np.mean([each["coverage"] for each in ours.values()])),
        0.93,
        0.97,
    )


def satellite(bench: Bench) -> None:
    """The satellite split: fit with choice of model, then predict"""
    train, test = (
        read_columns(bench.real(f"satellite/*_{part}.csv"), "Lon", "Lat", "Temp")
        for part in ("train", "test")
    )
    test = test[:: len(test) // bench.count(len(test))]
    ours, scores = fit_and_score(bench, train, test)
    bench.figure("rmse", scores["rmse"], most=1.53)
    bench.figure("interval score", scores["interval_score"], most=7.0)
    bench.figure("coverage", scores["coverage"])
    bench.cost(ours, most_megabytes=1024)
    peer = bench.peer("GpGp", "predict")
    bench.race(ours, peer, 10)
    if peer is not None:
        bench.figure("rmse of GpGp", rms(bench.read("peer.csv", "mean")[:, 0] - test[:, 2]))


JOBS = {job.__name__: job for job in (splits, satellite)}
