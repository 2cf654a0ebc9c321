"""A fitted model with its samples."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _core
from ._arrays import Array, Labels
from ._blocks import BlockModel, plan_options
from ._data import Data
from ._holes import Drillholes
from ._kernels import Kernel
from ._polygons import PolygonEstimate, average_polygons
from ._results import Estimate, Plan, Prediction, Summary, Validation, plan_columns, summary_of, warn

Surface = ArrayLike | Literal["collars", "none"]


class Model:
    """What `fit` returns. It never changes, threads may share it, and it can be pickled.

    A model with drifts needs `drifts` at every place that it is asked about.

    A model with `domains` lists them largest first, and its `kernel` is that of the largest that has its own.
    Calls take a label for each place, which defaults to `domain_at` it. A place in no domain gets NaN.
    """

    def __init__(
        self,
        record: str,
        summary: Summary,
        data: Data,
        exact: bool,
        holes: Drillholes | None = None,
        uses_logs: bool = False,
        variables: Sequence[Data | None] = (),
    ) -> None:
        self.summary = summary
        self.kernel = Kernel(summary["kernel"])
        present = data.domain_names
        self.domains: tuple[str, ...] = tuple(
            part["domain"] for part in summary.get("domains", ()) if part["domain"] in present
        )
        self._record = record
        self._data = data
        self._exact = exact
        self._holes = holes
        self._uses_logs = uses_logs
        self._variables = variables  # Under co-kriging, with None for its own.

    def domain_at(self, points: ArrayLike) -> Labels:
        """That of the nearest sample; or after `Composites.fit`, of the nearest logged core.

        It is "" where that core is of a domain with no samples, such as barren cover.
        """
        if not self.domains:
            raise ValueError("the model has no domains. Fit it with domains=")
        codes = self._nearest.at(self._places("points", points))
        return np.array([*self.domains, ""]).take(codes.astype(int))

    def predict(
        self,
        points: ArrayLike,
        *,
        drifts: ArrayLike | None = None,
        directions: ArrayLike | None = None,
        domains: ArrayLike | None = None,
    ) -> Prediction:
        """Estimates at `points` (m, d). With `directions` (m, d), estimates the slope along each."""
        places = self._places("points", points)
        along = None if directions is None else _arrays.table("directions", directions, *places.shape)
        prediction = self._mixture.predict(self._sites(places, drifts, domains, directions=along))
        self._warn_of_jitter()
        return Prediction(prediction)

    def predict_blocks(
        self,
        centres: ArrayLike,
        size: ArrayLike,
        *,
        discretise: ArrayLike | None = None,
        drifts: ArrayLike | None = None,
        domains: ArrayLike | None = None,
    ) -> Estimate:
        """Estimates the average over blocks of `size`, each from `discretise` points along each side.

        The default is that of `krige blocks`: 4, but 2 up a 3D block.
        """
        if discretise is None:
            discretise = _core.default_block_points(self._data.dims)
        blocks = self._sites(
            self._places("centres", centres), drifts, domains, stencil=self._stencil("size", size, discretise)
        )
        estimate = Estimate(*self._mixture.blocks(blocks))
        self._warn_of_jitter()
        return estimate

    def predict_polygons(
        self,
        polygons: Iterable[Any],
        *,
        drifts: Callable[[Array], ArrayLike] | None = None,
        domains: Callable[[Array], ArrayLike] | None = None,
    ) -> PolygonEstimate:
        """Estimates the average and the total over each polygon, as `krige predict` does.

        polygons
            Each is an (n, 2) array of corners; or a list of such rings, the outer one and then its holes; or
            a list of those lists; or an object with `__geo_interface__`, as Shapely's are.
        drifts, domains
            Functions that give them for (m, 2) places. Several threads may call them.
        """
        needs_sites = self.domains or self._data.drift_count or drifts is not None or domains is not None
        locate = self._locator(drifts, domains)
        estimate = average_polygons(self._mixture, polygons, locate if needs_sites else None)
        self._warn_of_jitter()
        return estimate

    def block_model(
        self,
        size: ArrayLike,
        *,
        extent: ArrayLike | None = None,
        origin: ArrayLike | None = None,
        rotate: float = 0,
        discretise: ArrayLike | None = None,
        max_distance: float | None = None,
        surface: Surface | None = None,
        drifts: Callable[[Array], ArrayLike] | None = None,
        domains: Callable[[Array], ArrayLike] | None = None,
    ) -> BlockModel:
        """Lays blocks of `size` over the sampled ground and estimates them, as `krige blocks` does.

        extent
            The lowest corner, then the highest.
        origin, rotate
            Where the corners of blocks meet, and degrees clockwise about it.
        max_distance
            Blocks further from a sample are left out. By default they keep to the sampled ground.
        surface
            (m, 3) points of the ground's surface, "collars" or "none". The default is the collars after
            `Composites.fit`, and otherwise none. Other models take each hole's highest sample for its collar.
        drifts, domains
            Functions that give them for (m, d) places.
        """
        dims = self._data.dims
        locate = self._locator(drifts, domains)
        if json.loads(self._record)["request"]["mixed_units"]:
            raise ValueError("blocks need coordinates that are lengths, but the model has mixed_units")
        largest = _core.LARGEST_COORDINATE
        options = _core.BlockOptions(
            _arrays.column("size", size, dims, may_share=True, largest=largest),
            np.empty(0)
            if extent is None
            else _arrays.column("extent", _arrays.numbers("extent", extent, largest).ravel(), 2 * dims),
            np.empty(0) if origin is None else _arrays.column("origin", origin, dims, largest=largest),
            _arrays.number("rotate", rotate),
            [] if discretise is None else self._block_points(discretise),
            _arrays.optional("max_distance", max_distance),
        )
        blocks = BlockModel(
            self._mixture, self._samples, self.domains, options, self._surface(surface), locate
        )
        self._warn_of_jitter()
        return blocks

    def covariance(
        self, points: ArrayLike, *, drifts: ArrayLike | None = None, domains: ArrayLike | None = None
    ) -> Array:
        """The (m, m) covariance of the ground at `points`, in the model's units and without the nugget."""
        return self._mixture.covariance(self._sites(self._places("points", points), drifts, domains))

    def simulate(
        self,
        points: ArrayLike,
        count: int = 1,
        *,
        seed: int = 1,
        prior: bool = False,
        drifts: ArrayLike | None = None,
        domains: ArrayLike | None = None,
    ) -> Array:
        """(count, m) realisations in the data's units, nugget included. `prior` ones ignore the samples."""
        places = self._places("points", points)
        sites = self._sites(places, drifts, domains)
        count, seed = _arrays.whole("count", count, 1), _arrays.whole("seed", seed)
        # Drawing needs several times the memory of what is drawn, so it goes in batches.
        step = min(128, 1 + 50_000_000 // (len(places) + 1))
        if count <= step:
            realisations = self._mixture.simulate(sites, 0, count, seed, bool(prior))
        else:
            realisations = np.empty((count, len(places)))
            for first in range(0, count, step):
                batch = realisations[first : first + step]
                batch[:] = self._mixture.simulate(sites, first, len(batch), seed, bool(prior))
        self._warn_of_jitter()
        return realisations

    def validate(
        self,
        folds: int | Literal["loo", "hole"] | None = None,
        *,
        spatial: bool = False,
        holdout: float | None = None,
        refit: bool = False,
        seed: int = 1,
    ) -> Validation:
        """Scores the model on samples that it did not see, as `krige validate` does."""
        text = "" if folds is None else str(folds).lower()
        if text not in ("", "loo", "hole") and not (text.isdecimal() and len(text) < 10):
            raise _core.UsageError(f"folds takes 'loo', 'hole' or a number of folds, not {folds!r}")
        result, columns = _core.validate(
            self._parts,
            self._samples,
            "" if text.isdecimal() else text,
            int(text) if text.isdecimal() else None,
            bool(spatial),
            _arrays.optional("holdout", holdout),
            bool(refit),
            self._exact,
            _arrays.whole("seed", seed),
        )
        table = np.full((len(columns), len(self._data.values)), np.nan)
        table[:, self._samples.rows] = columns
        table[:, np.isnan(table[0])] = np.nan
        return Validation(summary_of(result), *table)

    def plan(
        self,
        candidates: ArrayLike,
        count: int | None = None,
        *,
        cutoff: float | None = None,
        criterion: str | None = None,
        minimise: bool = False,
        confidence: float | None = None,
        margin: float | None = None,
        spacing: float | None = None,
        costs: ArrayLike | None = None,
        budget: float | None = None,
        drifts: ArrayLike | None = None,
        blocks: ArrayLike | None = None,
        block_size: ArrayLike | None = None,
        block_weights: ArrayLike = 1,
        block_drifts: ArrayLike | None = None,
        pending: ArrayLike | None = None,
        pending_drifts: ArrayLike | None = None,
        domains: ArrayLike | None = None,
        block_domains: ArrayLike | None = None,
        pending_domains: ArrayLike | None = None,
        seed: int = 1,
    ) -> Plan:
        """Chooses holes from `candidates` (m, d). Keywords shared with `krige recommend` mean the same.

        Holes are valued by what they teach about `blocks`, which default to the candidates. Blocks are points
        unless they have a `block_size`, and each one's gain is multiplied by its weight, such as its tonnes.
        """
        places = self._places("candidates", candidates)
        sites = self._sites(places, drifts, domains)
        if blocks is None:
            blocks, block_drifts, block_domains = places, drifts, domains
        centres = self._places("blocks", blocks)
        stencil = (
            None
            if block_size is None
            else self._stencil("block_size", block_size, 4 if self._data.dims < 3 else 2)
        )
        plan = _core.plan(
            self._mixture,
            sites,
            None
            if costs is None
            else _arrays.not_negative("costs", _arrays.column("costs", costs, len(places), may_share=True)),
            self._sites(centres, block_drifts, block_domains, "block_", stencil=stencil),
            _arrays.not_negative(
                "block_weights", _arrays.column("block_weights", block_weights, len(centres), may_share=True)
            ),
            None
            if pending is None
            else self._sites(self._places("pending", pending), pending_drifts, pending_domains, "pending_"),
            plan_options(count, criterion, minimise, cutoff, confidence, margin, spacing, budget, seed),
        )
        index = np.array([hole.candidate for hole in plan.holes], dtype=np.intp)
        return Plan(plan.criterion, index, places[index], *plan_columns(plan))

    def condition(
        self,
        points: ArrayLike,
        values: ArrayLike,
        *,
        lower: ArrayLike | None = None,
        upper: ArrayLike | None = None,
        lengths: ArrayLike | None = None,
        errors: ArrayLike | None = None,
        drifts: ArrayLike | None = None,
        directions: ArrayLike | None = None,
        holes: ArrayLike | None = None,
        batches: ArrayLike | None = None,
        shared_by: ArrayLike | None = None,
        domains: ArrayLike | None = None,
    ) -> "Model":
        """The same parameters, with these samples in place of its own. `summary` still describes the fit."""
        own = self._data
        if (domains is None) != (own.domains is None):
            raise ValueError("domains is needed for a model that has domains, and for no other")
        data = Data(
            points,
            values,
            errors,
            drifts,
            directions,
            holes,
            batches,
            domains,
            own.duplicates,
            own.dims,
            lower=lower,
            upper=upper,
            lengths=lengths,
            no_core=own.no_core,
            shared_by=shared_by,
        )
        if own.lengths is not None:
            data.usual_length = own.usual_length  # The nugget is that of this length.
        if data.domains is not None:
            _arrays.positions("domains", data.domains, [part["domain"] for part in self.summary["domains"]])
        return Model(self._record, self.summary, data, self._exact, variables=self._variables)

    def __str__(self) -> str:
        return self.summary.text

    def __repr__(self) -> str:
        what = f"domains {', '.join(self.domains)}" if self.domains else self.summary["description"]
        return f"<Model of {len(self._data.values)} samples: {what}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (
            self._record,
            self.summary,
            self._data,
            self._exact,
            self._holes,
            self._uses_logs,
            self._variables,
        )

    def _from_holes(self, holes: Drillholes, uses_logs: bool) -> "Model":
        return Model(self._record, self.summary, self._data, self._exact, holes, uses_logs)

    @cached_property
    def _samples(self) -> _core.Samples:
        return self._data.samples(self.domains)[0]

    @cached_property
    def _parts(self) -> _core.Record:
        record = _core.Record(self._record, self.domains, self._samples, self._data.batch_names)
        variables = [self._samples if data is None else data.samples(())[0] for data in self._variables]
        return _core.with_variables(record, variables) if variables else record

    @cached_property
    def _mixture(self) -> _core.Mixture:
        return _core.condition(self._parts, self._samples, self._exact)

    @cached_property
    def _nearest(self) -> _core.NearestDomain:
        if self._holes is None or not self._uses_logs:
            return _core.NearestDomain(self._samples)
        own = [self.domains.index(name) if name in self.domains else -1 for name in self._holes.domains]
        return self._holes.core.nearest_domain(own) or _core.NearestDomain(self._samples)

    def _surface(self, given: Surface | None) -> _core.Topography:
        choice = ("none" if self._holes is None else "collars") if given is None else given
        if not isinstance(choice, str):
            points = _arrays.places("surface", choice, 3)
            if len(points) == 0:
                raise ValueError("surface has no points")
        elif choice == "none":
            return _core.surface_through(np.empty((0, 3)))
        elif choice == "collars":
            collars = _core.Collars(self._samples) if self._holes is None else self._holes.core.collars()
            points = _core.surface_collars(collars)
        else:
            raise ValueError(f"surface must be points, 'collars' or 'none', not {choice!r}")
        if self._data.dims != 3:
            raise ValueError("surface needs a 3D model")
        surface = _core.surface_through(points)
        above = surface.share_above(self._data.points)
        if not surface.exists() or (given is None and above > _core.MOST_SHARE_ABOVE_SURFACE):
            warn(["The holes start underground, so their collars give no surface. Give its points."])
            return self._surface("none")
        if above > _core.MOST_SHARE_ABOVE_SURFACE:
            warn([f"About {above:.0%} of the samples lie above the surface. Check its unit and datum."])
        return surface

    def _locator(
        self, drifts: Callable[[Array], ArrayLike] | None, domains: Callable[[Array], ArrayLike] | None
    ) -> Callable[[Array], _core.Sites]:
        for name, function in (("drifts", drifts), ("domains", domains)):
            if function is not None and not callable(function):
                raise TypeError(f"{name} must be a function of places, which are not known yet")

        def locate(places: Array) -> _core.Sites:
            return self._sites(
                places,
                None if drifts is None else drifts(places.copy()),
                None if domains is None else domains(places.copy()),
            )

        return locate

    def _places(self, name: str, given: ArrayLike) -> Array:
        return _arrays.places(name, given, self._data.dims)

    def _sites(
        self,
        places: Array,
        drifts: ArrayLike | None,
        domains: ArrayLike | None,
        prefix: str = "",
        directions: Array | None = None,
        stencil: Array | None = None,
    ) -> _core.Sites:
        name, count = prefix + "drifts", self._data.drift_count
        if (drifts is None) != (count == 0):
            raise ValueError(
                f"{name} must have the shape ({len(places)}, {count}), as the model has {count} drifts"
            )
        table = None if drifts is None else _arrays.table(name, drifts, len(places), count)
        name = prefix + "domains"
        if domains is None:
            codes = self._nearest.at(places) if self.domains else None
        elif self.domains:
            each = np.full(len(places), domains) if np.isscalar(domains) else domains
            codes = _arrays.positions(name, _arrays.names(name, each, len(places)), self.domains)
        else:
            raise ValueError(f"{name} is given, but the model has none. Fit it with domains=")
        return _arrays.sites(places, table, directions, stencil=stencil, domains=codes)

    def _stencil(self, name: str, size: ArrayLike, discretise: ArrayLike) -> Array:
        sides = _arrays.column(name, size, self._data.dims, may_share=True, largest=_core.LARGEST_COORDINATE)
        return _core.block_stencil(_arrays.not_negative(name, sides), self._block_points(discretise))

    def _block_points(self, discretise: ArrayLike) -> list[int]:
        counts = _arrays.column("discretise", discretise, self._data.dims, may_share=True)
        if (counts < 1).any() or (counts % 1).any() or counts.prod() > _core.MOST_BLOCK_POINTS:
            raise ValueError(
                f"discretise must be whole numbers that give 1 to {_core.MOST_BLOCK_POINTS} points in a block"
            )
        return [int(count) for count in counts]

    def _warn_of_jitter(self) -> None:
        if (jitter := self._mixture.added_jitter()) > 0:
            warn([_core.jitter_warning(jitter)])
