"""How time and memory grow with the job, and fall with threads, processes and vector width."""

import os
import shutil

import ground
from ground import grid_flags
from harness import Bench, Run, SkippedError
from jobs_speed import FREE, fixed_model


def main_job(bench: Bench, count: int, cells: int) -> dict[str, Run]:
    name = f"samples{count}"
    table = bench.save(f"{name}.csv", *ground.samples(bench.count(count)))
    project = f"{name}.gpkg"
    measure = bench.timed if count < 2_000_000 else bench.krige
    return {
        "import": bench.krige("import", project, table, "--crs", "none"),
        "fit": measure("fit", project, "--value", "v"),
        "map": measure("map", project, "--out", name, *grid_flags(bench.side(cells))),
    }


def growth(bench: Bench) -> None:
    """From 100,000 samples and a million cells to ten times each, with default methods"""
    small, large = main_job(bench, 100_000, 1000), main_job(bench, 1_000_000, 3162)
    for verb, run in large.items():
        bench.figure(f"{verb}, times as long", run.seconds / small[verb].seconds, most=13)
        bench.figure(f"{verb}, times the memory", run.megabytes / small[verb].megabytes, most=11)


def ten_million(bench: Bench) -> None:
    """Ten million samples: import, fit with choice of model, and map 10,000 x 10,000"""
    runs = main_job(bench, 10_000_000, 10_000)
    for verb, run in runs.items():
        bench.figure(f"{verb}, seconds", run.seconds)
        bench.figure(f"{verb}, peak MB", run.megabytes, most=4096)
    bench.figure("all three, seconds", sum(run.seconds for run in runs.values()), most=300)


def large_jobs(bench: Bench) -> dict[str, list[object]]:
    few = fixed_model(bench, 10_000)
    many = bench.load(*ground.samples(bench.count(1_000_000)), name="many")
    scored = bench.load(*ground.samples(bench.count(10_000)), name="scored")
    bench.krige("fit", scored, "--value", "v", "--kernel", FREE, "--transform", "nscore")
    return {
        "fit": ["fit", many, "--value", "v", "--kernel", "matern(nu=?, anisotropic) + nugget()"],
        "map": ["map", few, "--out", "map", *grid_flags(bench.side(6000))],
        "blocks": ["blocks", scored, "--size", "5,5", "--out", "blocks.tif"],
        "simulate": ["simulate", few, "--count", 20, "--out", "draws.tif", *grid_flags(bench.side(2000))],
    }


def sharing(bench: Bench) -> None:
    """Two threads, and two single-threaded processes, against one"""
    if not shutil.which("mpirun"):
        raise SkippedError("no mpirun")
    mpirun = ["mpirun", *(["--allow-run-as-root"] if os.geteuid() == 0 else []), "-n", "2"]
    for verb, words in large_jobs(bench).items():
        one = bench.timed(*words, "--threads", 1)
        bench.figure(f"{verb}, seconds on one thread", one.seconds)
        threads = bench.timed(*words, "--threads", 2)
        bench.figure(f"{verb}, times faster on two threads", one.seconds / threads.seconds, least=1.8)
        processes = bench.timed(*words, "--threads", 1, launcher=mpirun)
        bench.figure(f"{verb}, times faster on two processes", one.seconds / processes.seconds, least=1.7)


def vectors(bench: Bench) -> None:
    """The headline jobs on AVX2, against the processor's best instruction set"""
    few = fixed_model(bench, 2000)
    many = bench.load(*ground.samples(bench.count(100_000)), name="many")
    jobs: dict[str, list[object]] = {
        "fit 100,000": ["fit", many, "--value", "v", "--kernel", FREE],
        "map 100,000": ["map", many, "--out", "map", *grid_flags(bench.side(1000))],
        "exact map": ["map", few, "--out", "exact", "--exact", *grid_flags(bench.side(500))],
    }
    for name, words in jobs.items():
        best = bench.timed(*words)
        narrow = bench.timed(*words, launcher=["env", "KRIGE_SIMD=AVX2"])
        bench.figure(f"{name}, seconds", best.seconds)
        bench.figure(f"{name}, times as long on AVX2", narrow.seconds / best.seconds)


JOBS = {job.__name__.replace("_", "-"): job for job in (growth, ten_million, sharing, vectors)}
