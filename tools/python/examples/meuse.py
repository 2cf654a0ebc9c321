"""From samples to a map and the next five holes: meuse.py [meuse.csv]"""

import sys

import numpy as np

import libkrige as lk

file = sys.argv[1] if len(sys.argv) > 1 else "data/meuse.csv"
table = np.loadtxt(file, delimiter=",", skiprows=1, usecols=(0, 1, 5))
points, zinc = table[:, :2], table[:, 2]

model = lk.fit(points, zinc, lk.matern(nu=1.5) + lk.nugget(), transform="log")
print(model)
print(model.validate())

# Cells of 50 m, within 150 m of a sample.
x, y = np.meshgrid(np.arange(178_500, 181_500, 50), np.arange(329_600, 333_700, 50))
cells = np.c_[x.ravel(), y.ravel()]
cells = cells[np.linalg.norm(cells[:, None] - points, axis=2).min(axis=1) < 150]

estimate = model.predict(cells)
print(f"Mean zinc over {len(cells)} cells: {estimate.mean.mean():.0f} ppm")

hectares = (model.simulate(cells, count=200) > 500).sum(axis=1) * 0.25
print(
    "Hectares above 500 ppm: P10 {:.0f}, P50 {:.0f}, P90 {:.0f}".format(
        *np.percentile(hectares, [10, 50, 90])
    )
)

plan = model.plan(cells, count=5, cutoff=500, block_size=50)
for (east, north), reason in zip(plan.points, plan.reasons, strict=True):
    print(f"Drill at {east:.0f}, {north:.0f}. {reason}")
