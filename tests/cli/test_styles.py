"""The styles that QGIS reads. tests/qgis checks that it does."""

from pathlib import Path
from xml.etree import ElementTree

from osgeo import gdal
from projects import assert_valid_geopackage, sql, write

KERNEL = ["--kernel", "exponential(length=300)+nugget()"]
MAP = ["--out", "maps", "--resolution", 50]


def stops(file):
    return [float(item.get("value")) for item in ElementTree.parse(file).iter("item")]


def test_a_rasters_style_comes_and_goes_with_it(krige, project):
    krige("fit", project, "--value", "zinc", *KERNEL)
    krige("map", project, *MAP, "--also", "above:500")
    assert stops("maps/above_500.qml") == [k / 8 for k in range(9)]
    krige("fit", project, "--value", "elev", *KERNEL)
    krige("map", project, *MAP, "--overwrite")
    assert sorted(file.name for file in Path("maps").iterdir()) == [
        "mean.qml",
        "mean.tif",
        "variance.qml",
        "variance.tif",
    ]
    cells = gdal.Open("maps/mean.tif").ReadAsArray()
    cells, scale = cells[cells > 0], stops("maps/mean.qml")
    assert ((cells >= scale[0]) & (cells <= scale[-1])).mean() > 0.98
    assert scale[-1] - scale[0] < 1.5 * cells.ptp()


def test_a_style_without_its_raster_is_no_obstacle(krige, project):
    Path("maps").mkdir()
    write("maps/mean.qml", "the user's own")
    for value in "zinc", "elev":
        krige("fit", project, "--value", value, *KERNEL)
        krige("map", project, *MAP)
        for raster in Path("maps").glob("*.tif"):
            raster.unlink()
    assert Path("maps/mean.qml").read_text() == "the user's own"
    assert stops("maps/variance.qml")[-1] < 10


def test_layers_have_styles_and_the_users_default_stays(krige, project):
    def defaults():
        return dict(sql(project, "SELECT f_table_name, styleQML FROM layer_styles WHERE useAsDefault"))

    name = 'a "b" <c> & d'
    krige(
        "import",
        project,
        write("odd.csv", 'x,y,"a ""b"" <c> & d"\n0,0,1\n90,0,2\n0,90,4\n70,70,3\n'),
        "--crs",
        "none",
    )
    krige("fit", project, "--value", name, "--kernel", "exponential(sill=1,length=50)")
    krige("validate", project)
    krige("recommend", project, "--count", 1, "--out", "plan.csv")
    styles = {layer: ElementTree.fromstring(qml) for layer, qml in defaults().items()}
    assert sorted(styles) == ["meuse", "odd", "plan", f"residuals_{name}"]
    assert '"a ""b"" <c> & d"' in styles["odd"].find("renderer-v2").get("attr")
    assert_valid_geopackage(project)

    sql(project, "UPDATE layer_styles SET styleQML = 'mine' WHERE f_table_name = 'meuse'")
    krige("fit", project, "--layer", "meuse", "--value", "zinc", *KERNEL)
    assert defaults()["meuse"] == "mine"
    assert "layer_styles" in krige.fails(
        "import", project, "odd.csv", "--crs", "none", "--layer", "layer_styles"
    )
