"""Other people's files are only data."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from osgeo import gdal
from projects import write


@pytest.fixture
def server():
    """The address of a server that must get no request."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            requests.append(self.rfile.readline())

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{listener.server_port}"
        listener.shutdown()
    assert requests == []


def test_addresses_are_not_fetched(krige, server, meuse):
    for path in (f"{server}/a.geojson", f"/vsicurl/{server}/a.gpkg"):
        assert "on this computer" in krige.fails("import", "p.gpkg", path)
    for crs in (f"{server}/a.prj", f"/vsicurl/{server}/a.prj"):
        assert "not a known" in krige.fails("import", "p.gpkg", meuse, "--crs", crs)


def test_a_linked_crs_is_not_fetched(krige, server):
    point = {
        "type": "Feature",
        "properties": {"v": 1},
        "geometry": {"type": "Point", "coordinates": [181072, 333611]},
    }
    link = {"type": "link", "properties": {"href": f"{server}/crs", "type": "proj4"}}
    write("a.geojson", json.dumps({"type": "FeatureCollection", "crs": link, "features": [point]}))
    assert "--crs" in krige.fails("import", "p.gpkg", "a.geojson")
    assert krige("import", "p.gpkg", "a.geojson", "--crs", "EPSG:28992")["rows"] == 1


@pytest.mark.parametrize("name", ["a.shp", "a.gpkg", "a.xlsx"])
def test_a_file_cannot_point_at_another(krige, meuse, name):
    layer = f'<OGRVRTLayer name="meuse"><SrcDataSource>{meuse}</SrcDataSource></OGRVRTLayer>'
    assert "cannot open" in krige.fails(
        "import", "p.gpkg", write(name, f"<OGRVRTDataSource>{layer}</OGRVRTDataSource>")
    )


@pytest.mark.parametrize("side_car", [".msk", ".MSK", ".ovr"])
def test_a_rasters_side_cars_are_not_followed(krige, project, server, side_car):
    raster = gdal.GetDriverByName("GTiff").Create("a.tif", 1, 1)
    raster.SetGeoTransform([170000, 20000, 0, 340000, 0, -20000])
    raster.GetRasterBand(1).Fill(1)
    del raster
    write(
        "a.tif" + side_car,
        '<VRTDataset rasterXSize="1" rasterYSize="1">'
        '<Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>'
        f'<VRTRasterBand dataType="Byte" band="1"><SimpleSource><SourceFilename>/vsicurl/{server}/b.tif'
        "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
    )
    krige("fit", project, "--value", "zinc", "--kernel", "exponential(sill=1e5,length=300)+nugget(sill=1e4)")
    done = krige.raw("map", project, "--mask", "a.tif", "--resolution", 1000, "--out", "maps")
    assert done.returncode == (side_car == ".msk"), done.stderr
