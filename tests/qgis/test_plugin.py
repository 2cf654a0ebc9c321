"""The plugin and the styles in a real QGIS. KRIGE_PICTURES names a folder that gets the rendered map."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from qgis import core, utils
from qgis.PyQt.QtCore import QSize, Qt

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("KRIGE", ROOT / "build/krige")).resolve()
HOSTILE = "<img src=x onerror=alert(1)></script>"


@pytest.fixture(scope="session")
def application(tmp_path_factory):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    started = core.QgsApplication([], True, str(tmp_path_factory.mktemp("profile")))
    started.initQgis()
    sys.path += [f"{started.pkgDataPath()}/python/plugins", str(ROOT / "tools/qgis")]

    from processing.core.Processing import Processing

    Processing.initialize()
    utils.plugin_paths = [str(ROOT / "tools/qgis")]
    utils.updateAvailablePlugins()
    assert utils.pluginMetadata("krige_processing", "hasProcessingProvider") == "yes"
    assert utils.loadPlugin("krige_processing")
    assert utils.startPlugin("krige_processing")
    yield started
    assert utils.unloadPlugin("krige_processing")
    assert started.processingRegistry().providerById("krige") is None


@pytest.fixture(autouse=True)
def _fresh(application, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{PROGRAM.parent}:{os.environ['PATH']}")
    yield
    core.QgsProject.instance().clear()


class Feedback(core.QgsProcessingFeedback):
    def __init__(self):
        super().__init__()
        self.errors = []

    def reportError(self, error, _fatal=False):
        self.errors.append(error)


def run(verb, feedback=None, **values):
    """Returns the results and the layers that QGIS would add to the map; or the error and nothing."""
    feedback = feedback or Feedback()
    context = core.QgsProcessingContext()
    context.setProject(core.QgsProject.instance())
    algorithm = core.QgsApplication.processingRegistry().createAlgorithmById(f"krige:{verb}")
    assert algorithm.checkParameterValues(values, context)[0]
    results, succeeded = algorithm.run(values, context, feedback)
    if not succeeded:
        return feedback.errors[-1], {}
    from processing.gui.Postprocessing import handleAlgorithmResults

    before = set(core.QgsProject.instance().mapLayers())
    assert handleAlgorithmResults(algorithm, context, feedback, False)
    layers = core.QgsProject.instance().mapLayers()
    return results, {layer.name(): layer for key, layer in layers.items() if key not in before}


def table_layer(file, name="meuse"):
    source = f"{Path(file).resolve().as_uri()}?xField=x&yField=y&crs=EPSG:28992"
    return core.QgsProject.instance().addMapLayer(core.QgsVectorLayer(source, name, "delimitedtext"))


def render(layers, name):
    """Returns the function from a place to its colour."""
    settings = core.QgsMapSettings()
    settings.setLayers(layers)
    settings.setDestinationCrs(layers[-1].crs())
    settings.setExtent(layers[-1].extent())
    settings.setOutputSize(QSize(700, 900))
    job = core.QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    image = job.renderedImage()
    if folder := os.environ.get("KRIGE_PICTURES"):
        image.save(f"{folder}/{name}.png")

    def colour_at(point):
        pixel = settings.mapToPixel().transform(point)
        return image.pixelColor(int(pixel.x()), int(pixel.y()))

    return colour_at


@pytest.fixture
def ran():
    return run(
        "run", SAMPLES=table_layer(ROOT / "data/meuse.csv"), VALUE="zinc", CUTOFF=500, COUNT=5, OUT="out"
    )


def test_run_adds_styled_layers(ran):
    results, layers = ran
    assert sorted(layers) == ["meuse", "next_holes", "zinc: mean"]
    assert Path(results["REPORT"]).is_file()
    samples, plan, mean = (layers[name] for name in sorted(layers))
    assert (samples.featureCount(), plan.featureCount(), mean.crs().authid()) == (155, 5, "EPSG:28992")
    assert plan.labelsEnabled()
    assert plan.labeling().settings().fieldName == "rank"
    by_zinc = [row.geometry().asPoint() for row in sorted(samples.getFeatures(), key=lambda row: row["zinc"])]
    for shown, name in ([mean], "mean"), ([samples], "samples"), ([plan, samples, mean], "map"):
        colour_at = render(shown, name)
        low, high = colour_at(by_zinc[1]), colour_at(by_zinc[-3])
        assert low.blue() > low.green()
        assert high.green() > 200 > 100 > high.blue()
    residuals = core.QgsVectorLayer(f"{results['PROJECT']}|layername=residuals_zinc")
    assert residuals.renderer().type() == "graduatedSymbol"
    variance = core.QgsRasterLayer(results["VARIANCE"])
    assert variance.renderer().type() == "singlebandpseudocolor"
    render([residuals, variance], "residuals")


def test_fit_map_and_recommend_while_the_project_is_open(ran):
    project = ran[0]["PROJECT"]
    fitted, _ = run("fit", PROJECT=project, VALUE="lead", KERNEL="spherical() + nugget()", TRANSFORM="log")
    assert fitted["MODEL"] == "lead"
    assert fitted["FITTED_KERNEL"].startswith("spherical(")

    extent = "179000,180000,330000,331000 [EPSG:28992]"
    _, layers = run("map", PROJECT=project, RESOLUTION=50, EXTENT=extent, ALSO="above:200", OUT="lead")
    assert sorted(layers) == ["lead: above_200", "lead: mean"]
    assert layers["lead: mean"].extent() == core.QgsRectangle(179000, 330000, 180000, 331000)

    lease = core.QgsVectorLayer("Polygon?crs=EPSG:28992", "lease", "memory")
    feature, box = core.QgsFeature(), core.QgsRectangle(179200, 330200, 179800, 330800)
    feature.setGeometry(core.QgsGeometry.fromRect(box))
    lease.dataProvider().addFeatures([feature])
    _, layers = run("recommend", PROJECT=project, COUNT=3, WITHIN=lease, OUT="infill.csv")
    assert [box.contains(hole.geometry().asPoint()) for hole in layers["infill"].getFeatures()] == [True] * 3

    _, layers = run("predict", PROJECT=project, TARGETS=lease, OUT="lease.gpkg")
    assert [row["area"] for row in layers["lead: estimates"].getFeatures()] == pytest.approx([box.area()])
    assert layers["lead: estimates"].renderer().type() == "graduatedSymbol"
    _, layers = run("map", PROJECT=project, RESOLUTION=50, CONTOURS="100,200", OUT="contoured")
    assert layers["lead: contours"].labelsEnabled()
    bands = layers["lead: contour_bands"].renderer()
    assert len({bands.symbolForValue(upper).color().name() for upper in (100, 200, 300)}) == 3

    _, layers = run("map", PROJECT=project, RESOLUTION=0.001, OUT_CRS="EPSG:4326", OUT="degrees")
    assert layers["lead: mean"].crs().authid() == "EPSG:4326"
    _, layers = run("recommend", PROJECT=project, COUNT=3, AVOID=lease, AVOID_DISTANCE=300, OUT="far.shp")
    assert min(hole.geometry().distance(feature.geometry()) for hole in layers["far"].getFeatures()) > 300


def test_only_the_selected_samples_are_used():
    Path("odd.csv").write_text((ROOT / "data/meuse.csv").read_text().replace("zinc", HOSTILE))
    layer = table_layer("odd.csv", HOSTILE)
    layer.selectByExpression("y > 331000")
    selection = core.QgsProcessingFeatureSourceDefinition(layer.id(), True)
    _, layers = run("run", SAMPLES=selection, VALUE=HOSTILE, OUT="TEMPORARY_OUTPUT")
    assert f"{HOSTILE}: mean" in layers
    counts = [each.featureCount() for each in layers.values() if isinstance(each, core.QgsVectorLayer)]
    assert sorted(counts) == [10, layer.selectedFeatureCount()]


def test_kriges_own_message_is_shown(ran):
    project = ran[0]["PROJECT"]
    said = subprocess.run(
        [PROGRAM, "fit", project, "--value", "gold"], capture_output=True, text=True, check=False
    )
    assert said.stderr == f"error: {run('fit', PROJECT=project, VALUE='gold')[0]}\n"
    assert "--overwrite" in run("map", PROJECT=project, OUT="out")[0]


def test_layers_on_the_map_follow_their_files(ran):
    project, mean, plan = ran[0]["PROJECT"], ran[1]["zinc: mean"], ran[1]["next_holes"]
    render([plan, mean], "before")
    run("fit", PROJECT=project, VALUE="elev")
    assert run("map", PROJECT=project, OUT="out", OVERWRITE=True)[1] == {}
    assert mean.name() == "elev: mean"
    assert 5 < mean.dataProvider().sample(core.QgsPointXY(180000, 331000), 1)[0] < 11
    assert mean.renderer().classificationMax() < 12
    run("recommend", PROJECT=project, COUNT=2, OUT="out/next_holes.csv", OVERWRITE=True)
    assert len(list(plan.getFeatures())) == 2


def test_a_missing_program_is_named(ran, monkeypatch):
    monkeypatch.setenv("PATH", "nowhere")
    assert "krige is not installed" in run("fit", PROJECT=ran[0]["PROJECT"], VALUE="lead")[0]


def test_progress_and_cancel(ran):
    feedback, seen = Feedback(), []

    def cancel_once_under_way(percent):
        seen.append(percent)
        if percent > 0:
            feedback.cancel()

    feedback.progressChanged.connect(cancel_once_under_way, Qt.DirectConnection)
    error, _ = run("map", feedback, PROJECT=ran[0]["PROJECT"], RESOLUTION=0.25, OUT="large")
    assert "Cancelled" in error
    assert 0 < seen[-1] < 100
    assert list(Path().glob("large/*")) == []


def test_faults_and_polygons_of_domains_reach_the_fit():
    subprocess.run([PROGRAM, "import", "p.gpkg", ROOT / "data/meuse.csv", "--crs", "EPSG:28992"], check=True)
    faults, zones = (str(ROOT / f"data/meuse_{name}.geojson") for name in ("fault", "zones"))
    kernel = "exponential(sill=1, length=300) + nugget(sill=0.1)"
    run(
        "fit",
        PROJECT="p.gpkg",
        VALUE="zinc",
        KERNEL=kernel,
        FAULTS=faults,
        DOMAIN_POLYGONS=zones,
        DOMAIN="zone",
    )
    said = subprocess.run([PROGRAM, "validate", "p.gpkg"], check=True, capture_output=True, text=True).stdout
    assert "cut by 1 fault" in said
    assert "Domain north" in said


def test_a_suite_is_mapped_and_searched_for_anomalies():
    samples = table_layer(ROOT / "data/meuse.csv")
    results, _ = run(
        "run", SAMPLES=samples, VALUE="zinc", SUITE="lead", KERNEL="exponential() + nugget()", OUT="out"
    )
    assert Path("out/lead/mean.tif").exists()
    _, layers = run(
        "anomalies", PROJECT=results["PROJECT"], MODEL="zinc,lead", THRESHOLD=1.5, OUT="high.gpkg"
    )
    assert layers["Anomalous samples"].featureCount() >= layers["Anomalous areas"].featureCount() > 0


def test_other_variables_and_batches_reach_the_fit():
    subprocess.run([PROGRAM, "import", "p.gpkg", ROOT / "data/meuse.csv", "--crs", "EPSG:28992"], check=True)
    given = {"PROJECT": "p.gpkg", "VALUE": "zinc", "KERNEL": "exponential() + nugget()"}
    run("fit", **given, WITH="lead,copper", MORE="--name together")
    run("fit", **given, OFFSET_BY="soil", REFERENCE="2")
    said = subprocess.run([PROGRAM, "info", "p.gpkg"], check=True, capture_output=True, text=True).stdout
    for flag in "--with=lead,copper", "--offset-by=soil", "--reference=2":
        assert flag in said
