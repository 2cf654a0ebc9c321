"""Averages over polygons: against a dense solve, and beside a map."""

import json

import ground
import numpy as np
from harness import Array, Bench

Box = tuple[float, float, float, float]


def write_boxes(bench: Bench, boxes: list[Box]) -> str:
    rings = [[[w, s], [e, s], [e, n], [w, n], [w, s]] for w, s, e, n in boxes]
    features = [
        {"type": "Feature", "properties": {}, "geometry": {"type": "Polygon", "coordinates": [ring]}}
        for ring in rings
    ]
    (bench.folder / "boxes.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    return "boxes.geojson"


def between(a: Array, b: Array) -> Array:
    return ground.covariance(np.hypot(a[:, None, 0] - b[:, 0], a[:, None, 1] - b[:, 1]))


def gauss_points(box: Box, most: int) -> tuple[Array, Array]:
    """A Gauss-Legendre rule over the box."""
    axes = []
    for low, high in box[::2], box[1::2]:
        nodes, weights = np.polynomial.legendre.leggauss(int(min(12 + (high - low) / 40, most)))  # type: ignore[no-untyped-call]
        axes.append((low + (high - low) * (nodes + 1) / 2, weights / 2))
    (x, across), (y, up) = axes
    return np.c_[np.repeat(x, len(y)), np.tile(y, len(x))], np.outer(across, up).ravel()


def dense_averages(places: Array, values: Array, boxes: list[Box], is_log: bool) -> Array:
    """The mean and the variance of each, by ordinary kriging from all samples."""
    inverse = np.linalg.inv(between(places, places) + ground.NUGGET * np.eye(len(places)))
    ones = inverse.sum(axis=1)
    level = ones @ values / ones.sum()
    answers = []
    for box in boxes:
        points, weights = gauss_points(box, 90 if is_log else 150)
        slabs = np.array_split(np.arange(len(points)), len(points) // 500 + 1)
        cross = np.concatenate([between(points[rows], places) for rows in slabs])
        means, lack = level + cross @ (inverse @ (values - level)), (1 - cross @ ones) / np.sqrt(ones.sum())
        if is_log:
            solved = cross @ inverse
            spread = ground.SILL + ground.NUGGET - (solved * cross).sum(axis=1) + lack**2
            terms = weights * np.exp(means + spread / 2)
            joint = (
                between(points[i], points) - solved[i] @ cross.T + np.outer(lack[i], lack) for i in slabs
            )
            variance = sum(terms[i] @ np.expm1(slab) @ terms for i, slab in zip(slabs, joint, strict=True))
            answers.append((terms.sum(), variance))
        else:
            prior = sum(weights[i] @ between(points[i], points) @ weights for i in slabs)
            summed = weights @ cross
            answers.append((weights @ means, prior - summed @ inverse @ summed + (weights @ lack) ** 2))
    return np.array(answers)


def polygons(bench: Bench) -> None:
    """From a tenth of a spacing to the whole survey: the mean within 0.1 sd, and the variance within 10%"""
    random = np.random.default_rng(5)
    boxes: list[Box] = [(0, 0, ground.SIDE, ground.SIDE), (500, 4000, 9500, 4040), (9000, 9000, 12000, 12000)]
    for side in np.geomspace(15, 4000, 16):
        west, south = random.uniform(0, ground.SIDE - side, 2)
        boxes.append((west, south, west + side, south + side))
    for transform, count in ("none", 4000), ("log", 1600):
        places, values = ground.samples(bench.count(count, least=500))
        project = bench.load(places, np.exp(values) if transform == "log" else values, transform)
        bench.krige("fit", project, "--value", "v", "--kernel", ground.KERNEL, "--transform", transform)
        bench.krige("predict", project, write_boxes(bench, boxes), "--out", "got.csv")
        found = bench.read("got.csv", "mean", "variance")
        dense = dense_averages(places, values, boxes, transform == "log")
        errors = np.abs(found[:, 0] - dense[:, 0]) / np.sqrt(dense[:, 1])
        bench.figure(f"transform {transform}: worst error of the mean, in sd", errors.max(), most=0.1)
        shares = np.abs(found[:, 1] / dense[:, 1] - 1)
        bench.figure(f"transform {transform}: worst error of the variance", shares.max(), most=0.1)


def licences(bench: Bench) -> None:
    """A thousand polygons that tile 10,000 samples: under twice the time of a million-cell map"""
    places, values = ground.samples(bench.count(10_000))
    project = bench.load(places, np.exp(values))
    boxes: list[Box] = [
        (x, y, x + 250, y + 400) for x in range(0, ground.SIDE, 250) for y in range(0, ground.SIDE, 400)
    ]
    for transform in "none", "log":
        bench.krige("fit", project, "--value", "v", "--kernel", ground.KERNEL, "--transform", transform)
        averaged = bench.timed("predict", project, write_boxes(bench, boxes), "--out", "got.csv")
        mapped = bench.timed("map", project, "--out", "maps", *ground.grid_flags(bench.side(1000)))
        bench.figure(f"transform {transform}: seconds", averaged.seconds)
        bench.figure(f"transform {transform}: time over the map's", averaged.seconds / mapped.seconds, most=2)


JOBS = {job.__name__: job for job in (polygons, licences)}
