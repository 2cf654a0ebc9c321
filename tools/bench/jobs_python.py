"""The Python package against the C++ library, on the same arrays."""

import importlib
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import ground
import numpy as np
from harness import Array, Bench, SkippedError

FREE_KERNEL = "matern(nu=1.5) + nugget()"
REALISATIONS = 100


def package(bench: Bench) -> Any:  # noqa: ANN401
    folder = bench.settings.krige.parent / "python"
    if not folder.is_dir():
        raise SkippedError("no Python package beside krige; configure with -DKRIGE_PYTHON_MODULE=ON")
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    return importlib.import_module("libkrige")


def cell_centres(side: int) -> Array:
    steps = (np.arange(side) + 0.5) * ground.SIDE / side
    return np.column_stack([axis.ravel() for axis in np.meshgrid(steps, steps)])


def compare(bench: Bench, task: str, kernel: str, arrays: list[Array], work: Callable[[], float]) -> None:
    for name, array in zip(("places", "values", "targets"), arrays, strict=True):
        array.tofile(bench.folder / f"{name}.bin")
    command = [str(bench.settings.krige.parent / "krige_in_memory"), task, kernel, str(REALISATIONS)]
    environment = {"GOMP_SPINCOUNT": "1000", **os.environ}  # As the package sets it.
    native, python = [], []
    for _ in range(bench.settings.repeats):
        seconds, expected = map(
            float, subprocess.check_output(command, cwd=bench.folder, env=environment).split()
        )
        native.append(seconds)
        start = time.perf_counter()
        answer = work()
        python.append(time.perf_counter() - start)
    bench.figure("C++, seconds", statistics.median(native))
    bench.figure("Python, seconds", statistics.median(python))
    bench.figure("Python over C++", statistics.median(python) / statistics.median(native), most=1.1)
    bench.figure("difference in an answer", abs(answer - expected), most=0)


def fit(bench: Bench) -> None:
    """Fit sill, length and nugget to 100,000 samples"""
    libkrige = package(bench)
    places, values = ground.samples(bench.count(100_000))
    compare(
        bench,
        "fit",
        FREE_KERNEL,
        [places, values, places],
        lambda: float(libkrige.fit(places, values, FREE_KERNEL).summary["log_likelihood"]),
    )


def predict(bench: Bench) -> None:
    """Means and variances at a million points, from 100,000 samples"""
    places, values = ground.samples(bench.count(100_000))
    targets = cell_centres(bench.side(1000))
    model = package(bench).fit(places, values, ground.KERNEL)

    def work() -> float:
        prediction = model.condition(places, values).predict(targets)
        assert len(prediction.variance) == len(targets)
        return float(prediction.mean[-1])

    compare(bench, "predict", ground.KERNEL, [places, values, targets], work)


def simulate(bench: Bench) -> None:
    """100 realisations at 250,000 points, from 10,000 samples"""
    places, values = ground.samples(bench.count(10_000))
    targets = cell_centres(bench.side(500))
    model = package(bench).fit(places, values, ground.KERNEL)
    compare(
        bench,
        "simulate",
        ground.KERNEL,
        [places, values, targets],
        lambda: float(model.condition(places, values).simulate(targets, REALISATIONS)[0, 0]),
    )


JOBS = {"python_fit": fit, "python_predict": predict, "python_simulate": simulate}
