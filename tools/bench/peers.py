"""PEER TASK NUMBER...: runs a Python peer on samples.csv, and prints its computing time as JSON."""

import importlib.util
import json
import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harness import Array

NOT_INSTALLED = 77
MODULES = {"PyKrige": "pykrige", "scikit-learn": "sklearn"}


def centres(cells: float, side: float) -> list[float]:
    return [(k + 0.5) * side / cells for k in range(int(cells))]


def pykrige_map(
    samples: "Array", cells: float, side: float, sill: float, length: float, nugget: float
) -> dict[str, float]:
    from pykrige.ok import OrdinaryKriging

    start = time.perf_counter()
    parameters = {"psill": sill, "range": 3 * length, "nugget": nugget}
    model = OrdinaryKriging(*samples.T, variogram_model="exponential", variogram_parameters=parameters)
    model.execute("grid", centres(cells, side), centres(cells, side), backend="C", n_closest_points=32)
    return {"seconds": time.perf_counter() - start}


def sklearn_fit(samples: "Array", side: float) -> dict[str, float]:
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    start = time.perf_counter()
    kernel = kernels.ConstantKernel() * kernels.Matern(side / 10, nu=1.5) + kernels.WhiteKernel(0.5)
    found = GaussianProcessRegressor(kernel).fit(samples[:, :2], samples[:, 2] - samples[:, 2].mean()).kernel_
    return {
        "seconds": time.perf_counter() - start,
        "sill": found.k1.k1.constant_value,
        "length": found.k1.k2.length_scale,
        "nugget": found.k2.noise_level,
    }


def sklearn_map(
    samples: "Array", cells: float, side: float, sill: float, length: float, nugget: float
) -> dict[str, float]:
    import numpy as np
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    targets = np.array([(x, y) for y in centres(cells, side) for x in centres(cells, side)])
    start = time.perf_counter()
    kernel = kernels.ConstantKernel(sill) * kernels.Matern(length, nu=1.5) + kernels.WhiteKernel(nugget)
    model = GaussianProcessRegressor(kernel, optimizer=None).fit(samples[:, :2], samples[:, 2])
    for first in range(0, len(targets), 10_000):  # All at once would take tens of gigabytes.
        model.predict(targets[first : first + 10_000], return_std=True)
    return {"seconds": time.perf_counter() - start}


def main() -> int:
    peer, task, *numbers = sys.argv[1:]
    if importlib.util.find_spec(MODULES[peer]) is None:
        return NOT_INSTALLED
    import numpy as np

    samples = np.loadtxt("samples.csv", delimiter=",", skiprows=1)
    print(json.dumps(globals()[f"{MODULES[peer]}_{task}"](samples, *map(float, numbers))))
    return 0


if __name__ == "__main__":
    sys.exit(main())
