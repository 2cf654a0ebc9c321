"""How near the default predictor comes to the exact solve."""

import ground
import numpy as np
from harness import Array, Bench, read_columns, rms


def both_ways(bench: Bench, project: str, targets: Array) -> tuple[Array, Array]:
    """The default and the exact answer: columns of mean, variance, and distance to a sample."""
    answers = []
    for is_exact in False, True:
        flags = ["--exact"] if is_exact else []
        bench.krige(
            "predict",
            project,
            bench.save("at.csv", targets),
            "--out",
            "got.csv",
            "--also",
            "distance",
            *flags,
        )
        answers.append(bench.read("got.csv", "mean", "variance", "distance"))
    return answers[0], answers[1]


def errors(found: Array, exact: Array) -> tuple[float, float]:
    """The mean's in posterior standard deviations, and the variance's as a share; both RMS."""
    return rms(np.asarray((found[:, 0] - exact[:, 0]) / np.sqrt(exact[:, 1]), float)), rms(
        np.asarray(found[:, 1] / exact[:, 1] - 1, float)
    )


def from_nearest(places: Array, values: Array, target: Array, count: int = 32) -> tuple[float, float]:
    """Ordinary kriging."""
    distances = np.linalg.norm(places - target, axis=1)
    near = np.argpartition(distances, count)[:count]
    system = np.ones((count + 1, count + 1))
    system[-1, -1] = 0
    apart = np.linalg.norm(places[near, None] - places[near], axis=2)
    system[:-1, :-1] = ground.covariance(apart) + ground.NUGGET * np.eye(count)
    right = np.append(ground.covariance(distances[near]), 1)
    weights = np.linalg.solve(system, right)
    return float(weights[:-1] @ values[near]), float(ground.SILL + ground.NUGGET - weights @ right)


def even(bench: Bench) -> None:
    """10,000 even samples: at least as near to exact as kriging from the 32 nearest"""
    places, values = ground.samples(bench.count(10_000, least=1000))
    project = bench.load(places, values)
    bench.krige("fit", project, "--value", "v", "--kernel", ground.KERNEL)
    targets = ground.uniform(bench.count(3000), seed=4)
    default, exact = both_ways(bench, project, targets)
    nearest = np.array([from_nearest(places, values, target) for target in targets])
    for name, ours, theirs in zip(
        ("mean", "variance"), errors(default, exact), errors(nearest, exact), strict=True
    ):
        bench.figure(f"error of the {name}", ours)
        bench.figure(f"error of the {name}, over that of 32 neighbours", ours / theirs, most=1)


def judge_gaps(bench: Bench, project: str, targets: Array, least_distance: float) -> None:
    default, exact = both_ways(bench, project, targets)
    in_gap = exact[:, 2] > least_distance
    mean, variance = errors(default[in_gap], exact[in_gap])
    bench.figure("targets inside gaps", int(in_gap.sum()))
    bench.figure("error of the mean, in posterior standard deviations (RMS)", mean, most=0.1)
    bench.figure("error of the variance, as a share (RMS)", variance, most=0.1)
    bench.figure(
        "error of the variance, as a share (worst)",
        float(np.abs(default[in_gap, 1] / exact[in_gap, 1] - 1).max()),
    )


def clusters(bench: Bench) -> None:
    """Inside the gaps between 40 simulated clusters of 10,000 samples in all"""
    count = bench.count(10_000, least=1000)
    places = ground.uniform(40)[np.arange(count) % 40] + np.random.default_rng(5).normal(0, 150, (count, 2))
    project = bench.load(places, ground.assay(places))
    bench.krige("fit", project, "--value", "v", "--kernel", ground.KERNEL)
    judge_gaps(bench, project, ground.uniform(bench.count(3000), seed=4), 50)


def clouds(bench: Bench) -> None:
    """Inside the gaps in 10,000 samples of the satellite training data, with the default model"""
    train = read_columns(bench.real("satellite/*train.csv"), "Lon", "Lat", "Temp")
    count = min(len(train), bench.count(10_000, least=1000))
    low, high = train[:, :2].min(axis=0), train[:, :2].max(axis=0)
    chance = np.random.default_rng(6)

    def piece(centre: Array) -> Array:
        return np.asarray(train[np.argsort(np.abs(train[:, :2] - centre).max(axis=1))[:count]])

    # The widest piece holds the most gap.
    pieces = [piece(chance.uniform(low, high)) for _ in range(30)]
    chosen = max(pieces, key=lambda rows: float(np.ptp(rows[:, :2], axis=0).prod()))
    project = bench.load(chosen[:, :2], chosen[:, 2])
    bench.krige("fit", project, "--value", "v")
    spacing = bench.krige("stats", project, "--value", "v").report["columns"][0]["spacing"]
    targets = chance.uniform(chosen[:, :2].min(axis=0), chosen[:, :2].max(axis=0), (bench.count(6000), 2))
    judge_gaps(bench, project, targets, 1.5 * spacing)


JOBS = {job.__name__: job for job in (even, clusters, clouds)}
