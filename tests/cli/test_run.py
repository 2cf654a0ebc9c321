import os
from pathlib import Path

import numpy as np
import pytest
from fields import raster
from projects import assert_valid_geopackage, files_under, rows, write

MEUSE = "--size", 200, "--value", "zinc", "--crs", "EPSG:28992", "--out", "out"


def test_one_command_equals_the_separate_ones(krige, project, meuse):
    text = krige.text("run", meuse, *MEUSE, "--resolution", 20, "--also", "sd")
    assert "can be trusted" in text.split("Summary")[1]
    assert {"mean.tif", "next_holes.csv", "project.gpkg", "sd.tif", "variance.tif"} <= set(os.listdir("out"))
    assert len(rows("out/project.gpkg", "next_holes")) == 10
    assert_valid_geopackage("out/project.gpkg")
    krige("fit", project, "--value", "zinc")
    krige("map", project, "--out", "steps", "--resolution", 20)
    assert Path("steps/mean.tif").read_bytes() == Path("out/mean.tif").read_bytes()
    assert not any(each["stale"] for each in krige("info", "out/project.gpkg")["outputs"])


def test_the_plan_takes_its_flags_and_stays_within_the_mask(krige, meuse):
    lease = write("lease.csv", "x,y\n179000,330000\n180000,330000\n180000,331000\n179000,331000\n")
    plan = krige("run", meuse, *MEUSE, "--mask", lease, "--count", 3, "--cutoff", 500)["recommend"]
    assert (plan["criterion"], plan["count"]) == ("voi", 3)
    assert (np.abs(np.array([hole["place"] for hole in plan["holes"]]) - [179500, 330500]) <= 500).all()


def test_overwrite_never_discards_samples(krige, meuse):
    krige("run", meuse, *MEUSE, "--resolution", 50)
    assert "--overwrite" in krige.fails("run", meuse, *MEUSE)
    assert krige("run", meuse, *MEUSE, "--resolution", 50, "--overwrite")["layer"] == "meuse"
    meuse.write_text("\n".join(meuse.read_text().splitlines()[:101]))
    report = krige("run", meuse, *MEUSE, "--resolution", 50, "--overwrite")
    assert (report["layer"], report["fit"]["samples"]) == ("meuse_2", 100)
    assert len(rows("out/project.gpkg", "meuse")) == 155


def test_a_failure_in_the_last_steps_leaves_nothing(krige, meuse):
    before = files_under()
    assert "swapped" in krige.fails("run", meuse, *MEUSE, "--extent", "329000,178000,334000,182000")
    assert "Its columns are" in krige.fails("run", meuse, "--value", "gold", "--out", "out")
    assert files_under() == before


@pytest.mark.parametrize(
    ("pattern", "flags", "most_mapped"),
    [
        ("meuse/meuse.csv", ["--value", "copper", "--crs", "EPSG:28992"], 0.7),
        ("tellus/regional*", ["--value", "Au", "--crs", "EPSG:29901"], 0.7),
        ("gswa/*.csv", ["--value", "Au_ppm", "--crs", "EPSG:4326"], 0.5),
        ("finland/*.gpkg", ["--value", "Cu_ppm_511"], 0.95),
    ],
)
def test_real_data(krige, real_data, pattern, flags, most_mapped):
    (file,) = real_data.glob(pattern)
    report = krige("run", file, *flags, "--count", 2, "--out", "out")
    mean, variance = raster("out/mean.tif"), raster("out/variance.tif")
    assert 0.2 < np.isfinite(mean).mean() < most_mapped
    assert (np.isfinite(mean) == np.isfinite(variance)).all()
    assert min(np.nanmin(mean), np.nanmin(variance)) >= 0
    assert report["validate"]["coverage"] > 0.9
