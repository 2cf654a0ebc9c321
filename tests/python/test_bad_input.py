"""A refusal is an ordinary exception that names the argument."""

import numpy as np
import pytest
from conftest import ground

import libkrige as lk

POINTS, VALUES = ground(30)
KERNEL = "exponential(sill=1, length=200) + nugget(sill=0.1)"
MODEL = lk.fit(POINTS, VALUES, KERNEL)
WITH_NAN = np.where(np.arange(60).reshape(30, 2) == 7, np.nan, POINTS)


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({"points": WITH_NAN}, ValueError, r"points\[3, 1\] is nan"),
        ({"points": POINTS * 1e200}, ValueError, r"points\[0, 0\] is 5"),
        ({"points": POINTS[None]}, ValueError, "points must have the shape"),
        ({"points": POINTS[:0]}, ValueError, "points has no rows"),
        ({"points": POINTS[:, :0]}, ValueError, "points must have"),
        ({"points": [[1, 2], [3]]}, ValueError, "points"),
        ({"points": None}, TypeError, "points"),
        ({"points": {"x": 1}}, TypeError, "points"),
        ({"values": VALUES[1:]}, ValueError, r"values must have the shape \(30,\)"),
        ({"values": VALUES + np.inf}, ValueError, r"values\[0\] is inf"),
        ({"values": VALUES.astype(str)}, TypeError, "values"),
        ({"values": VALUES * 1j}, TypeError, "values"),
        ({"values": np.ma.masked_less(VALUES, 0)}, ValueError, "values has masked"),
        ({"values": np.ones(30)}, lk.Error, "constant"),
        ({"errors": -1}, ValueError, "errors"),
        ({"drifts": VALUES[1:]}, ValueError, "drifts"),
        ({"directions": VALUES}, ValueError, "directions"),
        ({"holes": [1]}, ValueError, "holes"),
        ({"kernel": "matern("}, lk.UsageError, "kernel"),
        ({"kernel": object()}, TypeError, "kernel"),
        ({"trend": "cubic"}, ValueError, "trend"),
        ({"mean": np.nan}, ValueError, "mean"),
        ({"neighbours": -1}, ValueError, "neighbours"),
        ({"priors": "no"}, TypeError, "priors"),
        ({"duplicates": "drop"}, ValueError, "duplicates"),
    ],
)
@pytest.mark.filterwarnings("ignore:Creating an ndarray from ragged")
def test_fit(given, error, message):
    with pytest.raises(error, match=message):
        lk.fit(**{"points": POINTS, "values": VALUES, **given})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MODEL.predict([1, 2]), r"points must have the shape \(n, 2\)"),
        (lambda: MODEL.predict(WITH_NAN), "points"),
        (lambda: MODEL.predict(POINTS, drifts=VALUES), "drifts"),
        (lambda: lk.fit(POINTS, VALUES, KERNEL, drifts=POINTS).predict(POINTS), "drifts"),
        (lambda: MODEL.predict(POINTS).quantile(1), "probability"),
        (lambda: MODEL.predict(POINTS).chance_above("high"), "cutoff"),
        (lambda: MODEL.predict_blocks(POINTS, [1, 2, 3]), "size"),
        (lambda: MODEL.predict_blocks(POINTS, 5, discretise=10**6), "discretise"),
        (lambda: MODEL.simulate(POINTS, 0), "count"),
        (lambda: MODEL.simulate(POINTS, 2.5), "count"),
        (lambda: MODEL.simulate(POINTS, seed=-1), "seed"),
        (lambda: MODEL.validate(1), "folds"),
        (lambda: MODEL.validate(holdout=2), "holdout"),
        (lambda: MODEL.plan(WITH_NAN), "candidates"),
        (lambda: MODEL.plan(POINTS[:0]), "candidate"),
        (lambda: MODEL.plan(POINTS + 1, 0), "count"),
        (lambda: MODEL.plan(POINTS + 1, blocks=POINTS[:0]), "blocks"),
        (lambda: MODEL.plan(POINTS + 1, costs=[1, 2]), "costs"),
        (lambda: MODEL.plan(POINTS + 1, criterion="luck"), "luck"),
        (lambda: MODEL.condition(POINTS[:, 0], VALUES), "points"),
        (lambda: lk.matern(sill=-1), "sill"),
        (lambda: lk.matern(range=[None]), "range"),
        (lambda: lk.matern()(POINTS), "fitted"),
        (lambda: lk.matern() + 1, "Kernel"),
        (lambda: lk.set_threads(0), "threads"),
    ],
)
def test_other_calls(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
