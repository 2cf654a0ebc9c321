"""Every verb leaves valid GeoPackages, also after a GIS has indexed each layer."""

from pathlib import Path

import pytest
from drillholes import EXAMPLE_FLAGS, KERNEL
from osgeo import ogr
from projects import assert_valid_geopackage, sql, write

FLAT = [
    "fit --value zinc --kernel exponential(sill=1e5,length=300)+nugget(sill=1e4)",
    "predict at.csv --out at.gpkg",
    "validate --out residuals.gpkg",
    "map --resolution 200 --of GPKG --out maps",
    "simulate --points at.csv --count 2 --out draws.gpkg",
    "blocks --size 200,200 --out blocks.gpkg",
    "recommend --count 2 --size 300 --out plan.gpkg",
    "backtest --size 400 --holes 2 --starts 1",
    "variogram --out lags.csv",
    "report --resolution 200 --out report.html",
    "import at.csv --append",
]
SOLID = [
    "composite --length 50 --domain rock --unassayed omit",
    f"fit --value Cu_pct --kernel {KERNEL.replace(' ', '')}",
    "blocks --size 80,80,80 --out blocks.gpkg",
    "tonnage --density 3 --cutoffs 0 --realisations 2 --out tonnes.csv",
    "recommend --count 1 --step 300 --length 99 --out plan.gpkg",
    "import-holes --append --survey more.csv --problems problems.gpkg",
]


def index_every_layer(project):
    source = ogr.Open(str(project), update=1)
    for layer in source:
        if layer.GetGeometryColumn() and not layer.TestCapability(ogr.OLCFastSpatialFilter):
            source.ReleaseResultSet(
                source.ExecuteSQL(f"SELECT CreateSpatialIndex('{layer.GetName()}', 'geom')")
            )


def run_twice(krige, project, commands):
    for _ in range(2):
        for command in commands:
            verb, *flags = command.split()
            krige(verb, project, *flags, "--overwrite")
            assert_valid_geopackage(project)
        for file in Path().rglob("*.gpkg"):
            assert_valid_geopackage(file)
        index_every_layer(project)
    assert sql(project, "SELECT count(*) FROM gpkg_extensions")[0][0] > 2


@pytest.mark.parametrize("crs", ["EPSG:28992", "none"])
def test_samples(krige, meuse, crs):
    krige("import", "p.gpkg", meuse, "--crs", crs)
    write("at.csv", "x,y,zinc,note\n180000,331000,<5,a\n,,3,no place\n180500,332000,7,\n")
    run_twice(krige, "p.gpkg", FLAT)


def test_drillholes(krige):
    krige("import-holes", "p.gpkg", *EXAMPLE_FLAGS, "--crs", "EPSG:32750")
    write("more.csv", "hole,depth,azimuth,dip\nSIM001,75,10,-85\nnowhere,0,0,-90\n")
    run_twice(krige, "p.gpkg", SOLID)
