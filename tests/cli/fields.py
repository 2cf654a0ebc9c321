"""Makes samples, and reads what the verbs write, without the program's help."""

import numpy as np
from osgeo import gdal, osr

FIXED = "exponential(sill=1, length=200) + nugget(sill=0.1)"


def scatter(count, dims=2, seed=1, side=1000):
    return np.random.default_rng(seed).uniform(0, side, (count, dims))


def lattice(xs, ys):
    return np.array([(x, y) for x in xs for y in ys], float)


def ground(places, length=200, noise=0.2, seed=1):
    """A smooth field of sill 1, plus noise."""
    chance = np.random.default_rng(seed)
    waves = chance.normal(size=(200, places.shape[1])) / length
    field = np.cos(places @ waves.T + chance.uniform(0, 2 * np.pi, 200)).sum(axis=1) / 10
    return field + noise * chance.normal(size=len(places))


def save(name, places, **columns):
    columns = {**dict(zip("xyz", np.transpose(places), strict=False)), **columns}
    with open(name, "w") as file:
        file.write(",".join(columns) + "\n")
        for row in zip(*columns.values(), strict=True):
            file.write(",".join(str(cell).replace("nan", "") for cell in row) + "\n")
    return name


def load(krige, places, name="p", crs="none", **columns):
    """Imports the samples into NAME.gpkg."""
    krige("import", f"{name}.gpkg", save(f"{name}.csv", places, **columns), "--crs", crs)
    return f"{name}.gpkg"


def fit(krige, places, values, *flags, name="p", kernel=FIXED, crs="none", **columns):
    project = load(krige, places, name, crs, v=values, **columns)
    return krige("fit", project, "--value", "v", *(["--kernel", kernel] if kernel else []), *flags)


def table(name):
    return np.atleast_1d(np.genfromtxt(name, delimiter=",", names=True))


def predict(krige, places, *flags, project="p.gpkg", **columns):
    krige("predict", project, save("at.csv", places, **columns), "--out", "got.csv", "--overwrite", *flags)
    return table("got.csv")


def raster(name):
    """The first band, with NaN for no data."""
    dataset = gdal.Open(str(name))
    band = dataset.GetRasterBand(1)
    cells = band.ReadAsArray()
    return np.where(cells == np.float32(band.GetNoDataValue()), np.nan, cells.astype(float))


def centres(name):
    """Of every cell, row by row."""
    dataset = gdal.Open(str(name))
    west, width, _, north, _, height = dataset.GetGeoTransform()
    rows, columns = np.indices((dataset.RasterYSize, dataset.RasterXSize)) + 0.5
    return np.c_[west + width * columns.ravel(), north + height * rows.ravel()]


def reference(code):
    crs = osr.SpatialReference()
    crs.ImportFromEPSG(code)
    crs.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return crs


def moved(places, source, target):
    change = osr.CoordinateTransformation(reference(source), reference(target))
    return np.array(change.TransformPoints(np.asarray(places, float).tolist()))[:, :2]


def save_raster(name, cells, west, north, size, code=None):
    dataset = gdal.GetDriverByName("GTiff").Create(name, *cells.shape[::-1], 1, gdal.GDT_Float64)
    dataset.SetGeoTransform((west, size, 0, north, 0, -size))
    if code:
        dataset.SetSpatialRef(reference(code))
    dataset.GetRasterBand(1).WriteArray(cells)
    return name


def distances(a, b):
    return np.linalg.norm(a[:, None] - b[None], axis=2)


def holes(side=6, depth=30, gap=50):
    """Vertical holes sampled each metre: the places, and each one's hole."""
    places = np.array(
        [(gap * i, gap * j, -z) for i in range(side) for j in range(side) for z in range(depth)]
    )
    return places.astype(float), [f"H{i // depth}" for i in range(len(places))]
