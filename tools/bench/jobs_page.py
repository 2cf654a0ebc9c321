"""The report's cost: to write, to send and to open."""

import importlib
import shutil
import sys
import time

import ground
import numpy as np
from harness import HERE, Bench, SkippedError


def seconds_to_open(bench: Bench, page: str) -> float:
    """From asking a running browser for the page until it has painted its maps and charts."""
    if not shutil.which("chromedriver"):
        raise SkippedError("opening the page needs chromium, chromium-driver and python3-selenium")
    sys.path.append(str(HERE.parents[1] / "tests/cli"))
    browser = importlib.import_module("browser").Browser()
    times = []
    try:
        for _ in range(bench.settings.repeats):
            browser.driver.get("about:blank")
            start = time.perf_counter()
            browser.open(bench.folder / page)
            browser.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
            times.append(time.perf_counter() - start)
    finally:
        browser.driver.quit()
    return float(np.median(times))


def report(bench: Bench) -> None:
    """The report on 100,000 samples and a million cells"""
    project = bench.load(*ground.samples(bench.count(100_000)))
    bench.krige("fit", project, "--value", "v", "--kernel", ground.KERNEL)
    bench.krige("recommend", project, "--cutoff", 0.5)
    ours = bench.timed("report", project, "--out", "report.html", *ground.grid_flags(bench.side(1000)))
    bench.figure("seconds to write", ours.seconds, most=3)
    bench.figure("peak MB", ours.megabytes)
    bench.figure("MB of the file", (bench.folder / "report.html").stat().st_size / 1e6, most=10)
    bench.figure("seconds to open", seconds_to_open(bench, "report.html"), most=2)


JOBS = {"report": report}
