"""Block models, tonnages and plans of inclined holes, on simulated deposits."""

import numpy as np
from deposit import Field, Structure, direction
from harness import Array, Bench, rms

LARGE = Structure(1.0, (120, 80, 40), 30, 20, 0.2)
LARGE_EXTENT = "0,0,0,1000,1000,400"

# A small deposit of lognormal grade, whose every block is known.
SMALL = Structure(0.7, (80, 50, 35), 30, 20, 0.1)
SHAPES_OF_ORE = {
    "scattered pods": SMALL,
    "broad bodies": Structure(0.7, (240, 150, 105), 30, 20, 0.1),
    "steep lodes": Structure(0.7, (120, 100, 20), 120, 70, 0.1),
}
SMALL_BLOCKS = "--size", "20,20,10", "--extent", "0,0,0,400,400,200", "--topo", "none"
MEDIAN, COMPOSITE, DENSITY = 0.3, 5, 2.5
CUTOFF = 0.6


def save(bench: Bench, name: str, header: str, cells: Array) -> str:
    np.savetxt(bench.folder / name, cells, fmt="%.10g", delimiter=",", header=header, comments="")
    return name


def large_model(bench: Bench) -> str:
    """200 holes of 100 composites, on a rough grid over a square kilometre, half of them inclined."""
    chance = np.random.default_rng(1)
    holes = bench.count(200, least=8)
    side = int(np.ceil(np.sqrt(holes)))
    nodes = chance.permutation(list(np.ndindex(side, side)))[:holes]
    collars = np.c_[(nodes + chance.uniform(0.2, 0.8, (holes, 2))) * 1000 / side, np.full(holes, 400)]
    ways = direction(chance.uniform(0, 360, holes), np.where(np.arange(holes) % 2, 90, 70))
    places = (collars[:, None] + ways[:, None] * np.arange(2, 400, 4)[:, None]).reshape(-1, 3)
    cells = np.c_[places, Field(LARGE, 1).assay(places), np.repeat(np.arange(holes), 100)]
    bench.krige(
        "import", "large.gpkg", save(bench, "samples.csv", "x,y,z,v,hole", cells), "--z", "z", "--crs", "none"
    )
    bench.krige("fit", "large.gpkg", "--value", "v", "--kernel", LARGE.kernel)
    return "large.gpkg"


def race_blocks(bench: Bench, with_exact: bool) -> None:
    project = large_model(bench)
    size = np.array([1000 / bench.side(100), 1000 / bench.side(100), 4])
    flags = "--size", ",".join(map(str, size)), "--max-distance", 2000
    run = bench.krige if with_exact else bench.timed
    ours = run("blocks", project, *flags, "--extent", LARGE_EXTENT, "--out", "blocks.csv")
    found = bench.read("blocks.csv", "x", "y", "z", "mean", "variance")
    share = np.random.default_rng(2).choice(
        len(found), min(len(found), 2000 if with_exact else 20_000), replace=False
    )
    some = found[np.sort(share)]
    save(bench, "targets.csv", "x,y,z", some[:, :3])
    save(
        bench, "stencil.csv", "x,y,z", ((np.array(list(np.ndindex(4, 4, 2))) + 0.5) / [4, 4, 2] - 0.5) * size
    )
    peer = bench.peer(
        "gstat", "blocks", LARGE.sill, *LARGE.lengths, LARGE.azimuth, LARGE.plunge, LARGE.nugget
    )
    if not with_exact:
        bench.cost(ours, most_megabytes=1000)
        if peer is not None:
            seconds = peer.seconds * len(found) / len(some)
            bench.figure(f"gstat, seconds for all, from {len(some)} blocks", seconds)
            bench.figure("times faster than gstat", seconds / ours.seconds, least=30)
        return
    bench.krige("blocks", project, *flags, "--onto", "targets.csv", "--exact", "--out", "exact.csv")
    for k, name in enumerate(("mean", "variance")):
        exact = bench.read("exact.csv", name)[:, 0]
        theirs = None if peer is None else rms(bench.read("peer.csv", name)[:, 0] - exact)
        if theirs is not None:
            bench.figure(f"{name}, RMS from --exact, gstat", theirs)
        bench.figure(f"{name}, RMS from --exact, krige", rms(some[:, 3 + k] - exact), most=theirs)


def blocks(bench: Bench) -> None:
    """A million blocks of 4 x 4 x 2 points from 20,000 composites; gstat uses 32 neighbours"""
    race_blocks(bench, with_exact=False)


def blocks_exact(bench: Bench) -> None:
    """How far 2,000 of those blocks are from --exact, which needs 7 GB"""
    race_blocks(bench, with_exact=True)


def inclined(bench: Bench) -> None:
    """10 inclined holes from 5,000 candidates over 100,000 blocks"""
    chance = np.random.default_rng(3)
    count = bench.count(5000)
    pads = np.repeat(chance.uniform(0, 1000, (count // 10, 2)), 10, axis=0)
    aims = chance.uniform([0, -85, 200], [360, -50, 400], (len(pads), 3))
    save(bench, "pads.csv", "x,y,z,azimuth,dip,length", np.c_[pads, np.full(len(pads), 400), aims])
    project, side = large_model(bench), 1000 / bench.side(50)
    layout = "--size", f"{side},{side},10", "--extent", LARGE_EXTENT, "--topo", "none"
    bench.krige("blocks", project, *layout, "--out", "blocks.csv")
    ours = bench.krige("recommend", project, "--count", 10, "--cutoff", 0.5, "--candidates", "pads.csv")
    for name in ("candidates", "blocks"):
        bench.figure(name, ours.report[name])
    bench.figure("krige, seconds", ours.seconds, most=30)
    bench.figure("krige, peak MB", ours.megabytes, most=2000)


class Campaign:
    """A project on a small deposit, to which holes are added."""

    def __init__(self, bench: Bench, name: str, seed: int, structure: Structure = SMALL) -> None:
        self.bench, self.project, self.holes, self.metres = bench, f"{name}{seed}.gpkg", 0, 0.0
        self.field = Field(structure, seed)

    def truth(self) -> Array:
        """Each block's grade, in the order of `krige blocks`."""
        plan, levels = np.arange(2.5, 400, 5), np.arange(2.5, 200, 5)
        grades = MEDIAN * np.exp(self.field.lattice(plan, plan, levels) + self.field.structure.nugget / 2)
        return np.asarray(grades.reshape(20, 2, 20, 4, 20, 4).mean(axis=(1, 3, 5)).ravel())

    def drill(self, aims: Array) -> None:
        """Each row is x, y, z, azimuth, dip and length."""
        names = self.holes + np.arange(len(aims))
        assays = []
        for name, (*collar, azimuth, dip, length) in zip(names, aims, strict=True):
            tops = np.arange(0, length - 1, COMPOSITE)
            scores = self.field.assay(collar + np.outer(tops + COMPOSITE / 2, direction(azimuth, -dip)))
            assays.append(np.c_[np.full(len(tops), name), tops, tops + COMPOSITE, MEDIAN * np.exp(scores)])
        collars = save(self.bench, "collar.csv", "hole,x,y,z,azimuth,dip", np.c_[names, aims[:, :5]])
        table = save(self.bench, "assay.csv", "hole,from,to,Cu_pct", np.concatenate(assays))
        flags = ["--append"] if self.holes else ["--crs", "none", "--units", "m"]
        self.bench.krige("import-holes", self.project, "--collar", collars, "--assay", table, *flags)
        if not self.holes:
            self.bench.krige("composite", self.project, "--length", COMPOSITE)
        self.holes += len(aims)
        self.metres += float(aims[:, 5].sum())

    def estimate(self, *flags: object) -> Array:
        self.bench.krige("fit", self.project, "--value", "Cu_pct", *flags)
        self.bench.krige("blocks", self.project, *SMALL_BLOCKS, "--out", "blocks.csv")
        return self.bench.read("blocks.csv", "mean")[:, 0]


def vertical_grid(count: int) -> Array:
    nodes = (np.array(list(np.ndindex(count, count))) + 0.5) * 400 / count
    return np.asarray(np.c_[nodes, np.tile([200, 0, -90, 200], (len(nodes), 1))])


def metal(bench: Bench) -> None:
    """How often the true metal is within P10 to P90: 25 deposits of 25 holes, with a chosen model"""
    hits = []
    for seed in range(bench.count(25, least=1)):
        campaign = Campaign(bench, "metal", seed)
        campaign.drill(vertical_grid(5))
        campaign.estimate()
        flags = "--density", DENSITY, "--cutoffs", f"0,{CUTOFF}", "--out", "tonnage.csv"
        rows = bench.krige("tonnage", campaign.project, *flags).report["rows"]
        truth = campaign.truth()
        metals = [truth[truth >= row["cutoff"]].sum() * 4000 * DENSITY / 100 for row in rows]
        hits.append(
            [row["metal_p10"] <= true <= row["metal_p90"] for row, true in zip(rows, metals, strict=True)]
        )
    # Two standard errors either side of 0.8.
    for cutoff, share in zip((0, CUTOFF), np.mean(hits, axis=0), strict=True):
        bench.figure(f"share within P10 to P90, cut-off {cutoff}", share, least=0.64, most=0.96)


def infill_profits(bench: Bench, name: str, structure: Structure, seed: int) -> list[float]:
    """The share of attainable profit with no infill, with the sparse and the full grid, and with the plan."""
    model = "--kernel", structure.kernel, "--transform", "log"
    sparse, grid, planned = (Campaign(bench, f"{name} {k}", seed, structure) for k in range(3))
    margins = grid.truth() - CUTOFF
    for campaign in (sparse, grid, planned):
        campaign.drill(vertical_grid(4))
    start, before = planned.metres, planned.estimate(*model)
    sparse.drill(vertical_grid(6))
    grid.drill(vertical_grid(8))
    rounds = bench.count(4, least=1)
    for left in range(rounds, 0, -1):
        budget = ((grid.metres - start) / 2 * rounds / 4 - (planned.metres - start)) / left
        flags = "--cutoff", CUTOFF, "--budget", budget, "--topo", "collars", "--out", "plan.csv"
        bench.krige("recommend", planned.project, *flags)
        planned.drill(bench.read("plan.csv", "x", "y", "z", "azimuth", "dip", "length"))
    estimates = before, *(campaign.estimate(*model) for campaign in (sparse, grid, planned))
    return [margins[each >= CUTOFF].sum() / margins[margins > 0].sum() for each in estimates]


def infill(bench: Bench) -> None:
    """After 16 holes: a vertical grid of 64 more, against half its metres in four plans; 3 x 4 deposits"""
    seeds = range(100, 100 + bench.count(4, least=1))
    for name, structure in SHAPES_OF_ORE.items():
        profits = [infill_profits(bench, name, structure, seed) for seed in seeds]
        none, of_sparse, of_grid, of_plan = np.mean(profits, axis=0)
        bench.figure(f"{name}: share of attainable profit, with no infill", none)
        bench.figure("with a grid of 36, at 56% of the metres", of_sparse)
        bench.figure("with the grid of 64", of_grid)
        bench.figure("with the plan, at half the metres", of_plan, least=of_grid)


JOBS = {
    "blocks": blocks,
    "blocks-exact": blocks_exact,
    "inclined": inclined,
    "metal": metal,
    "infill": infill,
}
