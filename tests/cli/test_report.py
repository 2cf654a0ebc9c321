"""The report, as a reader sees it in Chromium."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest
from browser import Browser
from osgeo import gdal
from projects import sql, write
from selenium.webdriver.support.ui import Select

HOSTILE = "<img src=x onerror=alert(1)></script>"
KERNEL = "exponential(sill=1,length=60)+nugget(sill=0.05)"


@pytest.fixture(scope="module")
def browser():
    started = Browser()
    yield started
    started.driver.quit()


@pytest.fixture
def ran(krige, meuse):
    flags = ["--value", "zinc", "--crs", "EPSG:28992", "--cutoff", 500, "--also", "model-sd,above:500"]
    return krige("run", meuse, *flags, "--out", "out")


def reading(browser, map_number=0, right=0, down=0):
    """The two coordinates under the pointer, and the lines below them."""
    browser.point_at(browser.all(".map")[map_number], right, down).perform()
    place, *lines = browser.all(".readout")[map_number].text.splitlines()
    return [float(number) for number in re.findall(r"-?[\d.]+", place)], lines


def number_in(line):
    return float(line.rpartition(": ")[2].replace(",", "").rstrip("%"))


def cells_around(raster, x, y):
    source = gdal.Open(raster)
    west, width, _, north, _, height = source.GetGeoTransform()
    columns = sorted({int((x + nudge - west) / width) for nudge in (-0.5, 0.5)})
    rows = sorted({int((y + nudge - north) / height) for nudge in (-0.5, 0.5)})
    return source.ReadAsArray()[np.ix_(rows, columns)]


def chart(browser, title):
    """Each series' label and points."""
    canvas = browser.one(f'canvas[aria-label="{title}"]')
    return browser.script(
        "return Chart.getChart(arguments[0]).data.datasets.map(d => [d.label, d.data])", canvas
    )


def test_it_opens_with_the_answer(ran, browser):
    browser.open("out/report.html")
    first = ran["recommend"]["holes"][0]
    opening = browser.text(".opening")
    assert "Drill first at easting {:.0f}, northing {:.0f}".format(*first["place"]) in opening
    assert first["reason"].lower() in opening
    assert ran["validate"]["verdict"] in browser.text(".notice.passed")
    assert len(browser.all(".opening .map .hole")) == 10
    assert ran["fit"]["kernel"] in browser.text()
    assert "--value zinc --crs EPSG:28992 --cutoff 500" in browser.text()
    assert "Permission is hereby granted" in browser.text("footer")
    assert "Redistributions of source code" in browser.text("footer")

    assert chart(browser, "Gain against holes")[0][1][-1]["y"] == pytest.approx(
        100 * ran["recommend"]["gain"] / ran["recommend"]["attainable"]
    )
    calibration = {point["x"]: point["y"] for point in chart(browser, "Can the intervals be trusted?")[1][1]}
    assert calibration[0.95] == pytest.approx(ran["validate"]["coverage"])
    errors = [point["y"] - point["x"] for point in chart(browser, "Predicted against observed")[1][1]]
    assert np.sqrt(np.mean(np.square(errors))) == pytest.approx(ran["validate"]["rmse"], rel=1e-5)
    assert sum(point["y"] for point in chart(browser, "Histogram")[0][1]) == 2 * 155
    (worst,) = sql(
        "out/project.gpkg", "SELECT row FROM residuals_zinc ORDER BY abs(standardised) DESC LIMIT 1"
    )
    assert browser.all("table")[-1].text.splitlines()[1].split()[0] == f"{worst[0]:.0f}"


def test_the_pointer_reads_the_rasters_and_the_controls_work(ran, browser):
    browser.open("out/report.html")
    for number, (name, factor) in enumerate([("mean", 1), ("model-sd", 1), ("above_500", 100)]):
        place, lines = reading(browser, number, -25, 40)
        nearby = factor * cells_around(f"out/{name}.tif", *place)
        assert np.abs(nearby - number_in(lines[0])).min() <= (0.7 if factor > 1 else 0.006 * nearby.max())
    assert reading(browser, 0, -200, -200)[1] == ["No estimate here"]

    def span(number=0):
        return reading(browser, number, 50)[0][0] - reading(browser, number, -50)[0][0]

    whole, whole_other, centre = span(), span(1), reading(browser)[0]
    bar = browser.one(".leaflet-control-scale-line")
    length, unit = bar.text.split()
    assert float(length) * {"m": 1, "km": 1000}[unit] == pytest.approx(
        whole * bar.size["width"] / 100, rel=0.04
    )
    browser.one(".leaflet-control-zoom-in").click()
    assert (span(), span(1)) == pytest.approx((whole / 2, whole_other / 2), rel=0.02)
    drag = browser.point_at(browser.one(".map")).click_and_hold()
    # The first move only starts the drag.
    drag.move_by_offset(5, 0).move_by_offset(100, 0).pause(0.3).release().perform()
    assert reading(browser)[0][0] == pytest.approx(centre[0] - whole / 2, abs=10)
    browser.one(".whole a").click()
    assert reading(browser)[0] == pytest.approx(centre, abs=10)

    def marks():
        return browser.script("return arguments[0].toDataURL()", browser.one(".leaflet-marks-pane canvas"))

    with_samples = marks()
    for box in browser.all(".opening .keys input"):
        box.click()
    assert marks() != with_samples
    assert browser.all(".opening .map .hole") == []
    browser.assert_quiet()

    browser.open("out/report.html", width=380)
    assert browser.script("return document.documentElement.scrollWidth") <= 380


def test_results_of_an_earlier_model_are_left_out(krige, project, browser):
    krige("fit", project, "--value", "zinc")
    krige("recommend", project, "--count", 3, "--cutoff", 400, "--out", "plan.csv")

    backtest = krige("backtest", project, "--starts", 2, "--holes", 4, "--batch", 2, "--size", 250)
    report = krige("report", project, "--out", "a.html")
    assert (report["cutoff"], report["includes"]) == (400, ["import", "fit", "recommend", "backtest"])
    browser.open("a.html")
    drawn = {label: points[-1]["y"] for label, points in chart(browser, "Loss against holes")}
    assert drawn == {each["strategy"]: each["losses"][-1]["loss"] for each in backtest["strategies"]}

    commands = [line.text.split()[1] for line in browser.all("pre") if line.text.startswith("krige ")]
    assert commands == ["import", "fit", "recommend", "backtest", "report"]

    krige("import", project, write("new.csv", "x,y,zinc\n180000,331000,<100\n"), "--append")
    report = krige("report", project, "--out", "b.html")
    assert report["includes"] == ["import", "fit"]
    browser.open("b.html")
    assert browser.all(".hole") == []
    assert "Run recommend again" in browser.text()
    assert "a refit is due" in browser.text()
    assert report["rules"]["notes"][0] in browser.text()


def test_a_model_that_is_too_sure_does_not_pass(krige, project):
    krige("fit", project, "--value", "zinc", "--kernel", "exponential(sill=100,length=300)+nugget(sill=10)")
    assert krige("report", project, "--out", "r.html")["validation"] == "failed"
    assert (
        "did not pass validation" in re.search("<noscript>.*</noscript>", Path("r.html").read_text(), re.S)[0]
    )


def test_drillholes_with_hostile_names(krige, browser):
    random = np.random.default_rng(1)
    holes = [(HOSTILE + str(k), 50 * (k % 4), 50 * (k // 4)) for k in range(16)]
    tables = {
        "collar": [("hole", "x", "y", "z"), *[(*hole, 100) for hole in holes]],
        "survey": [("hole", "depth", "azimuth", "dip"), *[(hole[0], 0, 90, -75) for hole in holes]],
        "assay": [("hole", "from", "to", HOSTILE)]
        + [
            (name, d, d + 5, 1 + x / 50 + d / 40 + random.random())
            for name, x, _ in holes
            for d in range(0, 80, 5)
        ],
    }
    flags = []
    for name, rows in tables.items():
        with open(f"{name}.csv", "w", newline="") as file:
            csv.writer(file).writerows(rows)
        flags += [f"--{name}", f"{name}.csv"]
    krige("import-holes", "p.gpkg", *flags, "--crs", "none", "--units", "m")
    krige("composite", "p.gpkg", "--length", 5, "--name", HOSTILE)
    krige("fit", "p.gpkg", "--value", HOSTILE, "--kernel", KERNEL)
    blocks = krige("blocks", "p.gpkg", "--size", "25,25,20", "--out", "blocks.csv")
    flags = ["--density", 2.7, "--cutoffs", "0,3,4", "--grade-unit", "pct", "--realisations", 10]
    tonnage = krige("tonnage", "p.gpkg", *flags, "--out", "t.csv")
    plan = krige("recommend", "p.gpkg", "--count", 2, "--cutoff", 3, "--dip", 60, "--length", 50)
    first = plan["holes"][0]
    assert np.linalg.norm(np.subtract(plan["toes"][0], first["place"])) == pytest.approx(50)
    krige("report", "p.gpkg", "--out", "r.html")
    assert HOSTILE not in Path("r.html").read_text()

    browser.open("r.html")
    assert browser.text("h1") == f"{HOSTILE} in {HOSTILE}"
    assert any(cell.text.startswith(HOSTILE) for cell in browser.all("td.words"))
    assert browser.all("img") == []
    assert f"azimuth {first['azimuth']:g}, dip -60 and length 50" in browser.text(".opening")
    assert browser.text(".section option").startswith("Planned hole 1")
    assert "1" in [marker.text for marker in browser.all(".section .map .hole")]
    series = dict(chart(browser, "Tonnes above the cut-off"))
    assert [point["y"] for point in series["Estimated blocks"]] == [row["tonnes"] for row in tonnage["rows"]]
    assert [point["y"] for point in series["P10 to P90"]] == [row["tonnes_p90"] for row in tonnage["rows"]]
    band = dict(chart(browser, "Grade above the cut-off"))["Their true grade: P10 to P90"]
    assert band[0]["y"] == tonnage["rows"][0]["reported_grade_p90"]
    swaths = [swath["mean"] for swath in blocks["swaths"] if swath["axis"] == "z"]
    assert [point["y"] for point in chart(browser, "By elevation")[0][1]] == swaths

    # The first level, and the last section, which faces west.
    for chooser, option, map_number, normal in [(0, 0, 0, 2), (1, -1, 3, 0)]:
        choice = Select(browser.all("select")[chooser])
        name = choice.options[option].text
        choice.select_by_visible_text(name)
        place, lines = reading(browser, map_number)
        place.insert(normal, float(re.search(r"-?[\d.]+", name)[0]))
        write("at.csv", "x,y,z\n{},{},{}\n".format(*place))
        krige("predict", "p.gpkg", "at.csv", "--out", "got.csv", "--overwrite")
        assert number_in(lines[0]) == pytest.approx(
            np.genfromtxt("got.csv", delimiter=",", names=True)["mean"], abs=0.06
        )
    browser.assert_quiet()


@pytest.mark.parametrize("axes", ["a", "a,b", "a,b,c,d"])
def test_settings_in_any_number_of_dimensions(krige, browser, axes):
    rows = np.random.default_rng(2).random((40, 4)) * [1, 1000, 1, 1]
    np.savetxt("s.csv", np.c_[rows, np.sin(4 * rows[:, 0])], delimiter=",", header="a,b,c,d,v", comments="")
    krige("import", "p.gpkg", "s.csv", "--coords", axes, "--crs", "none")
    krige("fit", "p.gpkg", "--value", "v")
    krige("report", "p.gpkg", "--out", "r.html")
    browser.open("r.html")
    assert len(browser.all(".map")) == (3 if axes == "a,b" else 0)
    assert browser.all(".leaflet-control-scale") == []
    if axes == "a,b":
        (a, b), lines = reading(browser, 0, 130, -130)
        assert (a, b / 1000) == pytest.approx((0.75, 0.75), abs=0.06)
        assert number_in(lines[0]) == pytest.approx(np.sin(4 * a), abs=0.05)
    assert len(chart(browser, "Predicted against observed")[1][1]) == 40


def test_refusals(krige, project):
    assert "krige fit" in krige.fails("report", project, "--out", "r.html")
    krige("fit", project, "--value", "zinc", "--kernel", KERNEL, "--drift", "dist")
    assert ".html" in krige.fails("report", project, "--out", "r.pdf", status=2)
    assert "--drift dist=RASTER" in krige("report", project, "--out", "r.html")["warnings"][0]
    assert "--overwrite" in krige.fails("report", project, "--out", "r.html")
