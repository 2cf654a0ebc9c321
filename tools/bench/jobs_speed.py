"""Speed and memory on simulated ground."""

from functools import partial

import ground
from ground import KERNEL, LENGTH, NUGGET, SIDE, SILL, grid_flags
from harness import Bench, Run

FREE = "matern(nu=1.5) + nugget()"
TRUTH = SIDE, SILL, LENGTH, NUGGET


def fixed_model(bench: Bench, count: int) -> str:
    project = bench.load(*ground.samples(bench.count(count)))
    bench.krige("fit", project, "--value", "v", "--kernel", KERNEL)
    return project


def compare_fits(bench: Bench, ours: Run, peer: Run | None) -> None:
    found = {(each["shape"], each["name"]): each for each in ours.report["parameters"]}
    for name, key, truth in (
        ("sill", ("matern", "sill"), SILL),
        ("length", ("matern", "length"), LENGTH),
        ("nugget", ("nugget", "sill"), NUGGET),
    ):
        value, error = found[key]["value"], found[key]["standard_error"]
        bench.figure(f"{name} (true {truth:g}), krige", value)
        if peer is not None:
            bench.figure(f"{name} (true {truth:g}), {peer.name}", peer.report[name])
        bench.figure(
            f"{name}, standard errors from the truth", abs(value - truth) / (error or float("nan")), most=3
        )


def fit(bench: Bench) -> None:
    """Matérn 3/2 + nugget, 100,000 samples, 30 neighbours"""
    project = bench.load(*ground.samples(bench.count(100_000)))
    ours = bench.timed("fit", project, "--value", "v", "--kernel", FREE, "--method", "vecchia")
    bench.cost(ours, most_megabytes=300)
    peer = bench.peer("GpGp", "fit")
    bench.race(ours, peer, 75)
    compare_fits(bench, ours, peer)


def race_maps(bench: Bench, count: int, targets: dict[str, float]) -> None:
    cells = bench.side(1000)
    ours = bench.timed("map", fixed_model(bench, count), "--out", "map", *grid_flags(cells))
    bench.cost(ours)
    for name, target in targets.items():
        bench.race(ours, bench.peer(name, "map", cells, *TRUTH), target)


def map_10k(bench: Bench) -> None:
    """10,000 samples to 1000 x 1000; peers use 32 neighbours and their fastest kernel, the exponential"""
    race_maps(bench, 10_000, {"PyKrige": 60, "gstat": 45})


def map_100k(bench: Bench) -> None:
    """The same from 100,000 samples"""
    race_maps(bench, 100_000, {"gstat": 40})


def exact_fit(bench: Bench) -> None:
    """The exact likelihood of 2,000 samples"""
    project = bench.load(*ground.samples(bench.count(2000)))
    ours = bench.timed("fit", project, "--value", "v", "--kernel", FREE, "--method", "exact")
    bench.cost(ours)
    peer = bench.peer("scikit-learn", "fit", SIDE)
    bench.race(ours, peer, 8)
    compare_fits(bench, ours, peer)


def exact_map(bench: Bench) -> None:
    """2,000 samples to 500 x 500, solved exactly"""
    cells = bench.side(500)
    ours = bench.timed("map", fixed_model(bench, 2000), "--out", "map", "--exact", *grid_flags(cells))
    bench.cost(ours)
    bench.race(ours, bench.peer("scikit-learn", "map", cells, *TRUTH), 2)


def huge_map(bench: Bench) -> None:
    """The memory for 10,000 x 10,000 cells"""
    ours = bench.krige("map", fixed_model(bench, 10_000), "--out", "map", *grid_flags(bench.side(10_000)))
    bench.cost(ours, most_megabytes=500)


def simulate(bench: Bench) -> None:
    """100 conditional realisations from 2,000 samples, 500 x 500"""
    cells = bench.side(500)
    ours = bench.timed(
        "simulate", fixed_model(bench, 2000), "--count", 100, "--out", "draws.tif", *grid_flags(cells)
    )
    bench.cost(ours, most_megabytes=500)
    bench.race(ours, bench.peer("gstat", "simulate", cells, *TRUTH, 100), 25)


def run(bench: Bench) -> None:
    """The whole job on 500 samples, choice of model included"""
    table = bench.save("samples.csv", *ground.samples(bench.count(500)))
    run_once = partial(bench.krige, "run", table, "--value", "v", "--crs", "none", "--out")
    times = sorted(run_once(f"out{repeat}").seconds for repeat in range(bench.settings.repeats))
    bench.figure("krige, seconds", times[len(times) // 2], most=2)


def shapes(bench: Bench) -> None:
    """Each stationary shape + nugget: fit 100,000 samples and map 1000 x 1000, against Matérn 3/2"""
    project = bench.load(*ground.samples(bench.count(100_000)))

    def seconds(shape: str) -> tuple[float, float]:
        fitted = bench.timed("fit", project, "--value", "v", "--kernel", f"{shape} + nugget()")
        return fitted.seconds, bench.timed(
            "map", project, "--out", "map", *grid_flags(bench.side(1000))
        ).seconds

    usual = seconds("matern(nu=1.5)")
    matern = [f"matern(nu={nu})" for nu in (2.5, 0.8, "?")]
    for shape in *matern, "exponential()", "sqexp()", "spherical()", "cubic()", "gammaexp()", "ratquad()":
        for step, own, base in zip(("fit", "map"), seconds(shape), usual, strict=True):
            bench.figure(f"{shape}, {step}, times as long", own / base, most=3)


JOBS = {
    job.__name__.replace("_", "-"): job
    for job in (fit, map_10k, map_100k, exact_fit, exact_map, huge_map, simulate, run, shapes)
}
