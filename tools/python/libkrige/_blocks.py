"""Block models, their tonnage, and the holes that would improve them."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _core
from ._arrays import Array
from ._results import DrillPlan, Tonnage, plan_columns

if TYPE_CHECKING:
    from ._model import Model


class BlockModel:
    """What `Model.block_model` returns. Each array has a row for each block.

    `volumes` are in the coordinates' unit, and in 2D are areas. `domains` is None for a model with none.
    `mean` and `variance` are of the block's average grade. `distance` is to the nearest sample of its domain,
    and `holes` counts those within `max_distance`. `slope` of regression and kriging `efficiency` are in the
    transform's units. `left_out` counts the other cells of the lattice, by reason.
    """

    def __init__(
        self,
        mixture: _core.Mixture,
        samples: _core.Samples,
        domains: tuple[str, ...],
        options: _core.BlockOptions,
        surface: _core.Topography,
        locate: Callable[[Array], _core.Sites],
    ) -> None:
        self._mixture, self._samples, self._names = mixture, samples, domains
        self._locate = locate  # The core only borrows it.
        self._core = _core.lay_out_blocks(samples, options, surface, locate)
        self.centres, (self.volumes, codes, *grades) = _core.grade_blocks(mixture, samples, self._core)
        self.mean, self.variance, self.distance, holes, self.slope, self.efficiency, _ = grades
        self.holes = holes.astype(int)
        self._codes = codes.astype(int)
        self.domains = np.array(domains)[self._codes] if domains else None
        reasons = "outside", "above_surface", "below_holes", "without_model"
        self.left_out = dict(zip(reasons, self._core.left_out(), strict=True))

    def tonnage(
        self,
        cutoffs: ArrayLike,
        density: ArrayLike | Mapping[Any, float],
        realisations: int = 100,
        seed: int = 1,
        *,
        thickness: "Model | None" = None,
    ) -> Tonnage:
        """What lies at or above each cut-off, as `krige tonnage` finds it.

        `density` is one number, one for each block, or one for each domain by name. It is tonnes for one unit
        of `volumes`: t/m³ if the coordinates are in metres, and in 2D that times the thickness.
        A `thickness` that is a model with no drifts multiplies it instead, and adds its uncertainty.
        """
        grades = np.atleast_1d(_arrays.numbers("cutoffs", cutoffs))
        if grades.ndim != 1:
            raise ValueError("cutoffs must be a list of grades")
        if isinstance(density, Mapping) and self.domains is not None:
            densities = _arrays.by_domain("density", density, self._names, np.nan)[self._codes]
            if np.isnan(densities).any():
                raise ValueError(f"density has nothing for domain '{self.domains[np.isnan(densities)][0]}'")
        elif isinstance(density, Mapping):
            raise ValueError("density is by domain, but the model has no domains")
        else:
            densities = _arrays.column("density", density, len(self), may_share=True)
        modelled = None
        if thickness is not None:
            if not hasattr(thickness, "_mixture") or self.centres.shape[1] != 2:
                raise TypeError("thickness takes a Model, for 2D blocks. Multiply density by a known one")
            centres = thickness._places("the blocks' centres", self.centres)
            modelled = thickness._mixture, thickness._sites(centres, None, None)
        total, *parts = _core.tonnage(
            self._mixture,
            self._core,
            _arrays.not_negative("density", densities) * self.volumes,
            grades,
            _arrays.whole("realisations", realisations, 0, _core.MOST_REALISATIONS),
            _arrays.whole("seed", seed),
            modelled,
        )
        return _tonnage(
            total, {name: _tonnage(part, {}) for name, part in zip(self._names, parts, strict=False)}
        )

    def plan(
        self,
        count: int | None = None,
        *,
        cutoff: float | None = None,
        criterion: str | None = None,
        azimuths: ArrayLike = (),
        dips: ArrayLike = (),
        lengths: ArrayLike = (),
        pads: ArrayLike | None = None,
        step: float | None = None,
        spacing: float | None = None,
        metre_cost: float | None = None,
        pad_cost: float | None = None,
        budget: float | None = None,
        block_weights: ArrayLike | None = None,
        seed: int = 1,
    ) -> DrillPlan:
        """Chooses straight holes through a 3D model, as `krige recommend` does, and with its defaults.

        Every mix of `azimuths`, `dips` (negative downward) and `lengths` is tried from each of `pads` (m, 3),
        or else from a lattice on the surface, `step` apart. `metre_cost` is for one unit of length. With no
        costs, a `budget` counts length. `block_weights` default to the volumes.
        """
        if metre_cost is None and (pad_cost is not None or budget is not None):
            metre_cost = 1 if pad_cost is None else 0
        costs = [_arrays.optional("metre_cost", metre_cost), _arrays.optional("pad_cost", pad_cost)]
        if min(cost or 0 for cost in costs) < 0:
            raise ValueError("metre_cost and pad_cost cannot be negative")
        if step is not None and _arrays.number("step", step) <= 0:
            raise ValueError(f"step must be above zero, not {step}")
        collars = None if pads is None else _arrays.places("pads", pads, 3)
        if collars is not None and len(collars) == 0:
            raise ValueError("pads has no rows")
        weights = self.volumes if block_weights is None else block_weights
        plan, table = _core.plan_drilling(
            self._mixture,
            self._samples,
            self._core,
            _arrays.not_negative(
                "block_weights", _arrays.column("block_weights", weights, len(self), may_share=True)
            ),
            _arrays.numbers("azimuths", azimuths).ravel(),
            -_arrays.numbers("dips", dips).ravel(),
            _arrays.numbers("lengths", lengths, _core.LARGEST_COORDINATE).ravel(),
            collars,
            _arrays.optional("step", step),
            costs[0],
            costs[1] or 0,
            plan_options(count, criterion, False, cutoff, None, None, spacing, budget, seed),
        )
        azimuth, plunge, length = table[:, 6:].T
        return DrillPlan(
            plan.criterion, table[:, :3], table[:, 3:6], azimuth, -plunge, length, *plan_columns(plan)
        )

    def __len__(self) -> int:
        return len(self.centres)

    def __repr__(self) -> str:
        return f"<BlockModel of {len(self)} blocks; left out: {self.left_out}>"


def plan_options(
    count: int | None,
    criterion: str | None,
    minimise: bool | None,
    cutoff: float | None,
    confidence: float | None,
    margin: float | None,
    spacing: float | None,
    budget: float | None,
    seed: int,
) -> _core.PlanOptions:
    return _core.PlanOptions(
        None if count is None else _arrays.whole("count", count),
        _arrays.word("criterion", criterion) or "",
        bool(_arrays.switch("minimise", minimise)),
        _arrays.optional("cutoff", cutoff),
        _arrays.optional("confidence", confidence),
        _arrays.optional("margin", margin),
        _arrays.optional("spacing", spacing),
        _arrays.optional("budget", budget),
        _arrays.whole("seed", seed),
    )


def _tonnage(table: Array, domains: dict[str, Tonnage]) -> Tonnage:
    cutoffs, tonnes, grade, content = table[:, :4].T
    return Tonnage(
        cutoffs,
        tonnes,
        grade,
        content,
        table[:, 4:7],
        table[:, 7:10],
        table[:, 10:13],
        domains,
        table[:, 13:16],
        table[:, 16:],
    )
