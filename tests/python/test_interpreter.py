"""Threads, signals and processes."""

import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ground
from numpy.testing import assert_array_equal

import libkrige as lk

KERNEL = "matern(sill=1, length=200) + nugget(sill=0.1)"


def means(seed=2):
    return lk.fit(*ground(600), KERNEL).predict(ground(3000, seed=seed)[0]).mean


@pytest.mark.parametrize("work", ["fit", "predict"])
def test_another_thread_runs_during_long_work_and_ctrl_c_ends_it(work):
    # Left alone, either call would take minutes.
    model, targets = lk.fit(*ground(3000), KERNEL, exact=True), ground(3_000_000)[0]
    model.predict(targets[:1])
    calls = {
        "fit": lambda: lk.fit(*ground(400_000), neighbours=100),
        "predict": lambda: model.predict(targets),
    }
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        calls[work]()
    assert model.predict(targets[:5]).mean.shape == (5,)


def test_threads_share_a_model_and_their_number_changes_nothing():
    model, targets = lk.fit(*ground(600), KERNEL), ground(3000, seed=2)[0]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: model.predict(targets).mean, range(8)))
    lk.set_threads(1)
    alone = means()
    lk.set_threads(None)
    assert_array_equal(answers, [alone] * 8)


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_forked_process_can_work_after_its_parent_has():
    expected = means()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(means).get(timeout=60), expected)
