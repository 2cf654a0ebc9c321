"""Several variables at once."""

import shutil
import subprocess

import numpy as np
from hard_grounds import surface
from harness import HERE, Array, Bench, SkippedError, rms
from jobs_accuracy import TELLUS

WINDARLING = "windarling/windarling.csv", "Easting", "Northing"
PARTS = ["Fe", "SiO2", "Al2O3", "P", "Mn", "LOI"]


def real_columns(bench: Bench, pattern: str, *columns: str) -> Array:
    """NaN for a blank."""
    table = np.genfromtxt(bench.real(pattern), delimiter=",", dtype=str)
    names = [name.strip('"\ufeff') for name in table[0]]
    cells = table[1:, [names.index(column) for column in columns]]
    return np.where(np.isin(cells, ["", "NA"]), "nan", cells).astype(float)


def load_variables(bench: Bench, rows: Array, names: list[str]) -> str:
    (bench.folder / "p.gpkg").unlink(missing_ok=True)
    cells = np.where(np.isnan(rows), "", rows.astype(str))
    bench.table("samples.csv", **dict(zip(["x", "y", *names], cells.T, strict=True)))
    bench.krige("import", "p.gpkg", "samples.csv", "--crs", "none")
    return "p.gpkg"


def gstat(bench: Bench, how: str) -> float:
    """The seconds that its prediction took."""
    program = shutil.which(bench.settings.rscript)
    if program is None or not bench.settings.uses_peers:
        raise SkippedError("it needs gstat")
    done = subprocess.run(
        [program, HERE / "cokriging.R", how], cwd=bench.folder, stdout=subprocess.PIPE, check=True
    )
    return float(done.stdout.split()[-1])


def sparse_target(bench: Bench, source: tuple[str, ...], *columns: str) -> tuple[Array, Array]:
    """The first column is kept at a fifth of the places, and is the truth at the rest."""
    rows = real_columns(bench, *source, *columns)
    rows = rows[: bench.count(len(rows))]
    hidden = np.arange(len(rows)) % 5 != 0
    test = rows[hidden, :3]
    rows[hidden, 2] = np.nan
    return rows, test


def sparse(bench: Bench) -> None:
    """A sparse variable with denser ones, against gstat's fit.lmc and against that variable alone"""
    cases = {
        "Tellus Ni": sparse_target(bench, TELLUS, "Ni_mgkg", "Cr_mgkg", "Co_mgkg"),
        "Tellus Zn": sparse_target(bench, TELLUS, "Zn_mgkg", "Fe2O3_%", "MnO_%", "Pb_mgkg"),
        "Tellus Rb": sparse_target(bench, TELLUS, "Rb_mgkg", "K2O_%", "Al2O3_%"),
        "Windarling Fe": sparse_target(bench, WINDARLING, "Fe", "SiO2", "Al2O3"),
        "Windarling Al2O3": sparse_target(bench, WINDARLING, "Al2O3", "Fe", "LOI"),
        "Walker U": (
            real_columns(bench, "walker/walker_sample.csv", *"XYUV"),
            real_columns(bench, "walker/walker_exhaustive.csv", *"XYU")[::37],
        ),
    }
    ratios = []
    for name, (rows, test) in cases.items():
        names = list("abcd"[: rows.shape[1] - 2])
        project, errors = load_variables(bench, rows, names), []
        for is_cokriged in True, False:
            flags = ["--with", ",".join(names[1:])] if is_cokriged else []
            bench.krige("fit", project, "--value", "a", *flags)
            bench.krige("predict", project, bench.save("targets.csv", test[:, :2]), "--out", "got.csv")
            errors.append(rms(bench.read("got.csv", "mean")[:, 0] - test[:, 2]))
        for how in "raw", "log":
            gstat(bench, how)
            errors.append(rms(bench.read("peer.csv", "mean")[:, 0] - test[:, 2]))
        ratios.append(errors[0] / min(errors[2:]))
        bench.figure(f"{name}: RMSE over that of it alone", errors[0] / errors[1], most=1.02)
        bench.figure(f"{name}: RMSE over gstat's better one", ratios[-1])
    bench.figure("over gstat's, geometric mean", float(np.exp(np.log(ratios).mean())), most=0.92)


def cokriging_map(bench: Bench) -> None:
    """Three variables of 10,000 samples to a million cells, and the distance from --exact"""
    rng = np.random.default_rng(1)
    fields = [surface(rng, length, rough=True) for length in (60, 250, 120)]

    def variables_at(count: int) -> Array:
        places = rng.uniform(0, 2000, (count, 2))
        ground = np.array([field(places) for field in fields] + list(0.4 * rng.normal(size=(3, count))))
        mixing = np.array([[1, 1, 0, 1, 0, 0], [0.8, 0.5, 0.5, 0.6, 0.8, 0], [-0.5, 0.7, 1, 0, 0.5, 1]])
        return np.asarray(np.c_[places, (mixing @ ground).T])

    project, side = load_variables(bench, variables_at(bench.count(10_000)), list("abc")), bench.side(1000)
    bench.figure("fit, seconds", bench.krige("fit", project, "--value", "a,b,c", "--joint").seconds)
    ours = bench.timed(
        "map", project, "--extent", "0,0,2000,2000", "--resolution", 2000 / side, "--out", "map"
    )
    bench.cost(ours, most_megabytes=1000)
    # gstat solves each cell anew, so a hundredth of them gives its time.
    bench.save("targets.csv", rng.uniform(0, 2000, (side * side // 100, 2)))
    bench.figure("times faster than gstat", 100 * gstat(bench, "raw") / ours.seconds, least=30)

    rows = variables_at(bench.count(2000))
    rows[np.arange(len(rows)) % 5 != 0, 2] = np.nan
    bench.krige("fit", load_variables(bench, rows, list("abc")), "--value", "a", "--with", "b,c")
    found = []
    for is_exact in False, True:
        flags = ["--exact"] if is_exact else []
        bench.krige("predict", project, "targets.csv", "--out", "got.csv", "--also", "model-sd", *flags)
        found.append(bench.read("got.csv", "mean", "model-sd"))
    bench.figure(
        "from --exact, in standard deviations", rms((found[0] - found[1])[:, 0] / found[1][:, 1]), most=0.1
    )


def composition(bench: Bench) -> None:
    """Windarling's parts and the rest of the whole, jointly"""
    rows = real_columns(bench, *WINDARLING, *PARTS)
    rows, names = np.c_[rows, 1 - rows[:, 2:].sum(axis=1)], [*PARTS, "rest"]
    project = load_variables(bench, rows, names)
    bench.krige("fit", project, "--value", ",".join(names), "--joint", "--total", 1)
    bench.save("targets.csv", rows[:, :2] + 1)
    drawn = []
    for name in names:
        bench.krige(
            "simulate", project, "--model", name, "--points", "targets.csv", "--count", 10, "--out", "got.csv"
        )
        drawn.append(np.loadtxt(bench.folder / "got.csv", delimiter=",", skiprows=1)[:, -10:].ravel())
    bench.figure(
        "largest departure from the total", float(np.abs(np.sum(drawn, axis=0) - 1).max()), most=1e-6
    )
    gaps = np.abs(np.corrcoef(drawn) - np.corrcoef(rows[:, 2:].T))[np.triu_indices(len(names), 1)]
    bench.figure("correlations, mean departure from the samples'", gaps.mean())
    bench.figure("correlations, largest departure", gaps.max(), most=0.05)


JOBS = {job.__name__.replace("_", "-"): job for job in (sparse, cokriging_map, composition)}
