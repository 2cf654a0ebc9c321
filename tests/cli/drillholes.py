"""Drillhole tables for the tests."""

import csv
from pathlib import Path

import numpy as np
from osgeo import ogr
from projects import rows, write

EXAMPLE = Path(__file__).resolve().parents[2] / "data/holes"
EXAMPLE_FLAGS = [
    word
    for name in ("collar", "survey", "assay", "geology")
    for word in (f"--{name}", EXAMPLE / f"{name}.csv")
]
KERNEL = "exponential(sill=0.1, length=60) + nugget(sill=0.02)"
EVEN_BLOCKS = "--size", "50,50,10", "--extent", "1000,2000,400,1150,2150,600", "--out", "b.csv"
HEADERS = {
    "collar": "hole,x,y,z",
    "survey": "hole,depth,azimuth,dip",
    "assay": "hole,from,to,Cu_pct",
    "geology": "hole,from,to,rock",
}


def tables(**given):
    """Writes each table, by default under the usual header, and gives the flags. Spaces split the rows."""
    flags = []
    for name, text in given.items():
        lines = text.split()
        header = [] if lines[0].lower().startswith(("hole,", "bhid,")) else [HEADERS[name]]
        flags += [f"--{name}", write(f"{name}.csv", "\n".join(header + lines) + "\n")]
    return flags


def traces(project, layer="hole_traces"):
    """Each hole's vertices."""
    source = ogr.Open(str(project))
    return {
        each["hole"]: np.array(each.GetGeometryRef().GetPoints()) for each in source.GetLayerByName(layer)
    }


def composites(project, *columns):
    return [tuple(row[name] for name in columns) for row in rows(project, "composites")]


def read(file):
    """A CSV file's columns: as numbers, with NaN for a blank, where they can be."""
    with open(file, encoding="utf-8") as lines:
        header, *cells = csv.reader(lines)
    columns = {}
    for name, column in zip(header, zip(*cells, strict=True), strict=True):
        try:
            columns[name] = np.array([float(cell or "nan") for cell in column])
        except ValueError:
            columns[name] = np.array(column)
    return columns


def stencil(size, azimuth=0):
    east, north, up = (((np.array(list(np.ndindex(4, 4, 2))) + 0.5) / [4, 4, 2] - 0.5) * size).T
    cosine, sine = np.cos(np.radians(azimuth)), np.sin(np.radians(azimuth))
    return np.c_[east * cosine + north * sine, north * cosine - east * sine, up]


def example(krige, *fit_flags, project="mine.gpkg"):
    """The example's holes as composites of 12 m, with a fixed model."""
    krige("import-holes", project, *EXAMPLE_FLAGS, "--crs", "EPSG:32750")
    krige("composite", project, "--length", 12, "--domain", "rock")
    krige("fit", project, "--value", "Cu_pct", "--kernel", KERNEL, *fit_flags)
    return project


def even_ground(krige, *flags, column="Cu_pct", assayed=(0, 100), project="even.gpkg"):
    """Nine vertical holes 50 apart, from 500 down to 400, of a grade that is all but 2."""
    nodes = list(enumerate(np.ndindex(3, 3)))
    collar = " ".join(f"H{k},{1025 + 50 * i},{2025 + 50 * j},500,100" for k, (i, j) in nodes)
    assay = " ".join(
        f"H{k},{top},{top + 10},{2 + 1e-6 * np.sin(k + top)}" for k, _ in nodes for top in range(*assayed, 10)
    )
    given = tables(collar="hole,x,y,z,depth " + collar, assay=f"hole,from,to,{column} " + assay)
    krige("import-holes", project, *given, *flags)
    krige("composite", project, "--length", 10)
    krige(
        "fit",
        project,
        "--value",
        column,
        "--kernel",
        "exponential(sill=1e-10, length=50) + nugget(sill=1e-11)",
    )
    return project
