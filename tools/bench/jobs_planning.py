"""The planner's speed, what it saves on known ground, and the optimiser."""

import json
import subprocess
from statistics import median

from ground import SIDE
from harness import Bench, SkippedError
from jobs_speed import fixed_model

WALKER_KERNEL = "exponential(sill=58000, length=20) + nugget(sill=9000)"


def recommend(bench: Bench) -> None:
    """20 holes by value of information: 10,000 samples, blocks and candidates"""
    size = SIDE / bench.side(100)
    site = "--extent", f"0,0,{SIDE},{SIDE}", "--size", size, "--step", size, "--spacing", 0
    ours = bench.timed("recommend", fixed_model(bench, 10_000), "--count", 20, "--cutoff", 0.5, *site)
    bench.figure("blocks", ours.report["blocks"])
    bench.figure("candidates", ours.report["candidates"])
    bench.figure("krige, seconds", ours.seconds, most=3)
    bench.figure("krige, peak MB", ours.megabytes, most=1000)


def replay_walker(bench: Bench, fit_flags: list[str], flags: list[str]) -> None:
    bench.krige("import", "walker.gpkg", bench.real("walker/walker_sample.csv"), "--crs", "none")
    bench.krige("fit", "walker.gpkg", "--value", "V", *fit_flags)
    holes = bench.count(120, least=10)
    ground = (
        "--truth",
        bench.real("walker/walker_exhaustive.csv"),
        "--size",
        "10,10",
        "--cutoff",
        "300,500,700",
    )
    campaign = "--start-grid", 56, "--batch", 10, "--holes", holes, "--starts", bench.count(8, least=1)
    run = bench.krige("backtest", "walker.gpkg", *ground, *campaign, *flags)
    lost = {each["strategy"]: 100 * each["losses"][-1]["loss"] for each in run.report["strategies"]}
    for name in "random", "gap", "grid":
        bench.figure(f"% of profit lost with {2 * holes} holes, {name}", lost[name])
    bench.figure(
        f"% of profit lost with {holes} planned holes", lost["voi"], most=min(lost["gap"], lost["grid"])
    )
    for saving in run.report["savings"]:
        bench.figure(
            f"planned holes to match {saving['baseline_holes']}, {saving['baseline']}", saving["holes"]
        )
    bench.cost(run)


def walker(bench: Bench) -> None:
    """Campaigns on Walker Lake from 56 grid holes, with a fixed kernel"""
    replay_walker(bench, ["--kernel", WALKER_KERNEL], [])


def walker_refit(bench: Bench) -> None:
    """The same, with the default model refitted after each batch"""
    replay_walker(bench, [], ["--refit"])


def optimise(bench: Bench) -> None:
    """Test functions with noise: the true value at the returned point, median of ten seeds"""
    program = bench.settings.krige.with_name("bench_optimise")
    if not program.is_file():
        raise SkippedError("build the target bench_optimise")
    for name, full in ("branin", 50), ("hartmann6", 150), ("ackley51", 300):
        budget = bench.count(full, least=25)
        command = [str(program), name, str(budget), str(bench.count(10, least=1))]
        answer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        found = {search: median(values) for search, values in answer.items()}
        bench.figure(f"{name}, the centre of the box", found["centre"])
        bench.figure(f"{name}, grid search, {budget} evaluations", found["grid"])
        bench.figure(f"{name}, response surface, {budget}", found["surface"])
        bench.figure(f"{name}, random search, {5 * budget}", found["random"])
        bench.figure(f"{name}, krige, {budget}", found["kriging"], most=found["random"])


JOBS = {job.__name__.replace("_", "-"): job for job in (recommend, walker, walker_refit, optimise)}
