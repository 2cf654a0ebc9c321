"""A fitted model with its samples."""

from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _core, _flags
from ._arrays import Array
from ._data import Data
from ._kernels import Kernel
from ._results import Estimate, Plan, Prediction, Summary, Validation, summary_of, warn

MOST_BLOCK_POINTS = 1000


class Model:
    """What `fit` returns. It never changes, threads may share it, and it can be pickled.

    A model with drifts needs `drifts` at every place that it is asked about.
    """

    def __init__(self, record: str, summary: Summary, data: Data, exact: bool) -> None:
        self.summary = summary
        self.kernel = Kernel(summary["kernel"])
        self._record = record
        self._data = data
        self._exact = exact

    def predict(
        self, points: ArrayLike, *, drifts: ArrayLike | None = None, directions: ArrayLike | None = None
    ) -> Prediction:
        """Estimates at `points` (m, d). With `directions` (m, d), estimates the slope along each."""
        places = self._places("points", points)
        along = None if directions is None else _arrays.table("directions", directions, *places.shape)
        prediction = self._posterior.predict(self._sites(places, drifts, directions=along))
        self._warn_of_jitter()
        return Prediction(prediction)

    def predict_blocks(
        self,
        centres: ArrayLike,
        size: ArrayLike,
        *,
        discretise: ArrayLike | None = None,
        drifts: ArrayLike | None = None,
    ) -> Estimate:
        """Estimates the average over blocks of `size`, each from `discretise` points along each side.

        The default is that of `krige blocks`: 4, but 2 up a 3D block.
        """
        if discretise is None:
            discretise = _core.default_block_points(self._data.dims)
        blocks = self._sites(
            self._places("centres", centres), drifts, stencil=self._stencil("size", size, discretise)
        )
        estimate = Estimate(*self._posterior.blocks(blocks))
        self._warn_of_jitter()
        return estimate

    def covariance(self, points: ArrayLike, *, drifts: ArrayLike | None = None) -> Array:
        """The (m, m) covariance of the ground at `points`, in the model's units and without the nugget."""
        return self._posterior.covariance(self._sites(self._places("points", points), drifts))

    def simulate(
        self,
        points: ArrayLike,
        count: int = 1,
        *,
        seed: int = 1,
        prior: bool = False,
        drifts: ArrayLike | None = None,
    ) -> Array:
        """(count, m) realisations in the data's units, nugget included. `prior` ones ignore the samples."""
        places = self._places("points", points)
        sites = self._sites(places, drifts)
        count, seed = _arrays.whole("count", count, 1), _arrays.whole("seed", seed)
        # Drawing needs several times the memory of what is drawn, so it goes in batches.
        step = min(128, 1 + 50_000_000 // (len(places) + 1))
        if count <= step:
            realisations = self._posterior.simulate(sites, 0, count, seed, bool(prior))
        else:
            realisations = np.empty((count, len(places)))
            for first in range(0, count, step):
                batch = realisations[first : first + step]
                batch[:] = self._posterior.simulate(sites, first, len(batch), seed, bool(prior))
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
        result, columns = _core.validate(
            self._record,
            self._samples,
            "" if folds is None else str(folds),
            bool(spatial),
            None if holdout is None else _arrays.number("holdout", holdout),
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
        seed: int = 1,
    ) -> Plan:
        """Chooses holes from `candidates` (m, d). Keywords shared with `krige recommend` mean the same.

        Holes are valued by what they teach about `blocks`, which default to the candidates. Blocks are points
        unless they have a `block_size`, and each one's gain is multiplied by its weight, such as its tonnes.
        """
        places = self._places("candidates", candidates)
        sites = self._sites(places, drifts)
        if blocks is None:
            blocks, block_drifts = places, drifts
        centres = self._places("blocks", blocks)
        stencil = (
            None
            if block_size is None
            else self._stencil("block_size", block_size, 4 if self._data.dims < 3 else 2)
        )
        flags = _flags.joined(
            _flags.text("--count", count),
            _flags.text("--cutoff", cutoff),
            _flags.text("--criterion", criterion),
            _flags.switch("--minimise", minimise),
            _flags.text("--confidence", confidence),
            _flags.text("--margin", margin),
            _flags.text("--spacing", spacing),
            _flags.text("--budget", budget),
        )
        name, holes, warnings = _core.plan(
            self._posterior,
            sites,
            None
            if costs is None
            else _arrays.not_negative("costs", _arrays.column("costs", costs, len(places), may_share=True)),
            self._sites(centres, block_drifts, "block_drifts", stencil=stencil),
            _arrays.not_negative(
                "block_weights", _arrays.column("block_weights", block_weights, len(centres), may_share=True)
            ),
            None
            if pending is None
            else self._sites(self._places("pending", pending), pending_drifts, "pending_drifts"),
            flags,
            _arrays.whole("seed", seed),
        )
        warn(warnings)
        index = np.array([hole.candidate for hole in holes], dtype=np.intp)
        score, cost, mean, variance = np.array([(h.score, h.cost, h.mean, h.variance) for h in holes]).T
        return Plan(name, index, places[index], score, cost, mean, variance, [hole.reason for hole in holes])

    def condition(
        self,
        points: ArrayLike,
        values: ArrayLike,
        *,
        errors: ArrayLike | None = None,
        drifts: ArrayLike | None = None,
        directions: ArrayLike | None = None,
        holes: ArrayLike | None = None,
        batches: ArrayLike | None = None,
    ) -> "Model":
        """The same parameters, with these samples in place of its own. `summary` still describes the fit."""
        own = self._data
        data = Data(points, values, errors, drifts, directions, holes, batches, own.duplicates, own.dims)
        return Model(self._record, self.summary, data, self._exact)

    def __str__(self) -> str:
        return self.summary.text

    def __repr__(self) -> str:
        return f"<Model of {len(self._data.values)} samples: {self.summary['description']}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._record, self.summary, self._data, self._exact)

    @cached_property
    def _samples(self) -> _core.Samples:
        return self._data.samples()[0]

    @cached_property
    def _posterior(self) -> _core.Posterior:
        return _core.condition(self._record, self._samples, self._exact)

    def _places(self, name: str, given: ArrayLike) -> Array:
        return _arrays.places(name, given, self._data.dims)

    def _sites(
        self,
        places: Array,
        drifts: ArrayLike | None,
        name: str = "drifts",
        directions: Array | None = None,
        stencil: Array | None = None,
    ) -> _core.Sites:
        count = self._data.drift_count
        if (drifts is None) != (count == 0):
            raise ValueError(
                f"{name} must have the shape ({len(places)}, {count}), as the model has {count} drifts"
            )
        table = None if drifts is None else _arrays.table(name, drifts, len(places), count)
        return _arrays.sites(places, table, directions, stencil=stencil)

    def _stencil(self, name: str, size: ArrayLike, discretise: ArrayLike) -> Array:
        sides = _arrays.not_negative(
            name,
            _arrays.column(
                name, _arrays.numbers(name, size, _core.LARGEST_COORDINATE), self._data.dims, may_share=True
            ),
        )
        counts = _arrays.column("discretise", discretise, self._data.dims, may_share=True)
        if (counts < 1).any() or (counts % 1).any() or counts.prod() > MOST_BLOCK_POINTS:
            raise ValueError(
                f"discretise must be whole numbers that give 1 to {MOST_BLOCK_POINTS} points in a block"
            )
        return _core.block_stencil(sides, counts.astype(int).tolist())

    def _warn_of_jitter(self) -> None:
        if (jitter := self._posterior.jitter()) > self.summary["jitter"]:
            warn([_core.jitter_warning(jitter)], 4)
