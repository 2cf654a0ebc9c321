"""Looks into projects without the program's help."""

import sqlite3
from contextlib import closing
from pathlib import Path

from osgeo import ogr
from osgeo_utils.samples import validate_gpkg


def write(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def sql(project, statement):
    with closing(sqlite3.connect(project)) as database, database:
        return database.execute(statement).fetchall()


def rows(project, layer):
    """Each feature as GDAL reads it: its fields, and its geometry as `place`."""
    source = ogr.Open(str(project))
    return [
        {**feature.items(), "place": feature.GetGeometryRef().GetPoints()[0]}
        for feature in source.GetLayerByName(layer)
    ]


def assert_valid_geopackage(path):
    assert validate_gpkg.check(str(path), abort_at_first_error=False, extra_checks=True) == []


def files_under(folder="."):
    """Every file's bytes, hidden ones too, by its path."""
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}
