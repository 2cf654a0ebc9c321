"""Faults and mapped domains."""

import json

import numpy as np
from harness import Array, Bench, read_columns, rms
from osgeo import gdal


def save_lines(bench: Bench, lines: list[Array]) -> str:
    features = [
        {
            "type": "Feature",
            "properties": {},
            "geometry": {"type": "LineString", "coordinates": line.tolist()},
        }
        for line in lines
    ]
    (bench.folder / "faults.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    return "faults.geojson"


def predict(bench: Bench, project: str, targets: Array, *flags: object) -> Array:
    bench.krige("predict", project, bench.save("targets.csv", targets), "--out", "got.csv", *flags)
    return bench.read("got.csv", "mean", "variance", "lower", "upper")


def seam(bench: Bench) -> None:
    """A seam with a throw of 35 m, in 120 boreholes. The files are in cases/grounds, beside --data."""
    holes = bench.real("../cases/grounds/boreholes.csv")
    raster = gdal.Open(str(holes.with_name("seam_top_truth.tif")))
    west, width, _, north, _, height = raster.GetGeoTransform()
    truth = raster.ReadAsArray()
    rows, columns = np.indices(truth.shape).reshape(2, -1) + 0.5
    targets = np.c_[west + columns * width, north + rows * height]
    table = read_columns(holes, "Easting", "Northing", "seam_top")
    bench.krige(
        "import", "seam.gpkg", bench.save("seam.csv", table[:, :2], table[:, 2]), "--crs", "EPSG:29903"
    )
    fault = save_lines(bench, [np.array([[300900, 230000], [301300, 232000]])])
    for name, flags in {
        "with nothing": (),
        "with its fault": ("--faults", fault),
        "with its blocks": ("--domain", f"block={holes.with_name('fault_blocks.geojson')}"),
    }.items():
        bench.krige("fit", "seam.gpkg", "--value", "v", *flags)
        errors = predict(bench, "seam.gpkg", targets)[:, 0] - truth.ravel()
        bench.figure(f"{name}, RMSE", rms(errors[np.isfinite(truth.ravel())]), most=0.3 if flags else None)


def faulted_ground(count: int, length: float) -> tuple[list[Array], Array, Array]:
    """Straight faults whose throws die out along and away from them, at 6,000 places in a 10 km square."""
    random = np.random.default_rng(count)
    places = random.uniform(0, 10_000, (6000, 2))
    waves = random.normal(0, 1 / 1500, (2, 200))
    values = np.cos(places @ waves + random.uniform(0, 2 * np.pi, 200)).sum(axis=1) / 2
    lines = []
    for centre, angle in zip(
        random.uniform(0, 10_000, (count, 2)), random.uniform(0, np.pi, count), strict=True
    ):
        half = length / 2 * np.array([np.cos(angle), np.sin(angle)])
        along, across = ((places - centre) @ np.c_[half, [-half[1], half[0]]] / (half @ half)).T
        values += random.normal(0, 10) * np.sign(across) * np.maximum(0, 1 - along**2) * np.exp(-(across**2))
        lines.append(np.array([centre - half, centre + half]))
    return lines, places, values + random.normal(0, 0.1, len(values))


def swarms(bench: Bench) -> None:
    """Faults that end inside the map: the gain from giving them, and the default path against --exact."""
    for count, length in (5, 5000), (200, 600):
        lines, places, values = faulted_ground(count, length)
        known = bench.count(2000, least=600)
        bench.krige(
            "import", f"{count}.gpkg", bench.save("s.csv", places[:known], values[:known]), "--crs", "none"
        )
        project, targets, truth = f"{count}.gpkg", places[2000:], values[2000:]
        for name, flags in ("without", ()), ("with", ("--faults", save_lines(bench, lines))):
            seconds = bench.krige("fit", project, "--value", "v", *flags).seconds
            found = predict(bench, project, targets)
            held = float(np.mean((found[:, 2] <= truth) & (truth <= found[:, 3])))
            bench.row(
                f"{count} faults, {name} them", {"RMSE": rms(found[:, 0] - truth), "held": held, "s": seconds}
            )
        exact = predict(bench, project, targets, "--exact")
        gaps = np.abs(found[:, 0] - exact[:, 0]) / np.sqrt(exact[:, 1])
        bench.row("from --exact, in sd", {"RMS": rms(gaps), "worst": float(gaps.max())})


JOBS = {"seam": seam, "swarms": swarms}
