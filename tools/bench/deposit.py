#!/usr/bin/python3
"""Simulated deposits, and holes drilled into them. Run with a folder, it writes the example in data/holes."""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import Array

WAVES = 2000


def direction(azimuth: float | Array, plunge: float | Array) -> Array:
    """East, north and up, for degrees clockwise from north and below horizontal."""
    a, p = np.broadcast_arrays(np.radians(azimuth), np.radians(plunge))
    return np.stack([np.cos(p) * np.sin(a), np.cos(p) * np.cos(a), -np.sin(p)], axis=-1)


@dataclass(frozen=True)
class Structure:
    """An exponential kernel with a nugget."""

    sill: float
    lengths: tuple[float, float, float]
    azimuth: float
    plunge: float
    nugget: float

    @property
    def kernel(self) -> str:
        shape = f"length={list(self.lengths)}, azimuth={self.azimuth}, plunge={self.plunge}"
        return f"exponential(sill={self.sill}, {shape}) + nugget(sill={self.nugget})"


class Field:
    """A sum of waves with a structure's covariance, and a mean of zero."""

    def __init__(self, structure: Structure, seed: int) -> None:
        self.structure = structure
        self.chance = chance = np.random.default_rng(seed)
        major, minor = direction(structure.azimuth, structure.plunge), direction(structure.azimuth + 90, 0)
        axes = np.array([major, minor, np.cross(major, minor)]) / np.array(structure.lengths)[:, None]
        self.waves = (chance.normal(size=(WAVES, 3)) / np.abs(chance.normal(size=(WAVES, 1)))) @ axes
        self.weights = (chance.normal(size=WAVES) + 1j * chance.normal(size=WAVES)) * np.sqrt(
            structure.sill / WAVES
        )

    def assay(self, places: Array) -> Array:
        """With the nugget."""
        parts = np.array_split(places, 1 + len(places) // 2000)
        ground = [
            np.cos(part @ self.waves.T + np.angle(self.weights)) @ np.abs(self.weights) for part in parts
        ]
        return np.asarray(
            np.concatenate(ground) + self.chance.normal(0, np.sqrt(self.structure.nugget), len(places))
        )

    def lattice(self, x: Array, y: Array, z: Array) -> Array:
        """Without the nugget, indexed by z, y and x."""
        east, north, up = (np.exp(1j * np.outer(axis, self.waves[:, k])) for k, axis in enumerate((x, y, z)))
        return np.array([((north * level * self.weights) @ east.T).real for level in up])


def example_rock(place: Array) -> str:
    """A plunging stock in older rock, under barren cover."""
    x, y, z = place
    if z > example_surface(x, y) - 22 - 8 * np.sin(x / 90):
        return "cover"
    return "porphyry" if np.hypot((x - 250 - 0.35 * (400 - z)) / 130, (y - 250) / 170) < 1 else "andesite"


def example_surface(x: float, y: float) -> float:
    return float(480 + 0.06 * x + 18 * np.sin(y / 140))


def write_example(folder: Path) -> None:
    """36 holes that flatten with depth. The cover was not assayed, and one hole has an overlap."""
    field = Field(Structure(0.45, (90, 60, 45), 30, 20, 0.05), seed=5)
    chance = np.random.default_rng(5)
    tables = {
        "collar": ["hole,easting,northing,elevation,depth"],
        "survey": ["hole,depth,azimuth,dip"],
        "assay": ["hole,from,to,Cu_pct,density"],
        "geology": ["hole,from,to,rock"],
    }
    for number, (row, column) in enumerate(np.ndindex(6, 6), 1):
        hole = f"SIM{number:03}"
        x, y = np.round(np.array([40 + 80 * column, 50 + 80 * row]) + chance.normal(0, 8, 2), 1)
        z, length = round(example_surface(x, y), 1), 4 * int(chance.integers(50, 70))
        azimuth, plunge = (90, 65) if row % 2 else (0, 90)
        depths = np.arange(length + 1)
        plunges = np.asarray(plunge - (0.02 if plunge < 90 else 0) * depths, dtype=float)
        path = np.array([x, y, z]) + np.cumsum(direction(azimuth, plunges), axis=0)
        rocks = [example_rock(place) for place in path[:length]]
        tables["collar"].append(f"{hole},{512000 + x:.1f},{7420000 + y:.1f},{z},{length}")
        tables["survey"] += [f"{hole},{at},{azimuth},{-plunges[at]:g}" for at in range(0, length, 50)]
        contacts = [0, *(at for at in range(1, length) if rocks[at] != rocks[at - 1]), length]
        for top, bottom in zip(contacts, contacts[1:], strict=False):
            rock = rocks[top]
            tables["geology"].append(f"{hole},{top},{bottom},{rock}")
            starts = np.arange(top, bottom, 4) if rock != "cover" else np.arange(0)
            for start, score in zip(starts, field.assay(path[starts + 1]), strict=True):
                grade = np.exp(score) * (0.5 if rock == "porphyry" else 0.08)
                density = chance.normal(2.62 if rock == "porphyry" else 2.78, 0.04)
                end = min(start + 4, bottom) + (number == 17 and start == starts[0] and rock == "porphyry")
                cells = [
                    f"{grade:.2f}" if grade >= 0.02 else "<0.02",
                    f"{density:.2f}" if start % 5 == 0 else "",
                ]
                tables["assay"].append(",".join([hole, str(start), str(end), *cells]))
    folder.mkdir(exist_ok=True)
    for name, lines in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write_example(Path(sys.argv[1]))
