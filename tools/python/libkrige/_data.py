"""A model's samples."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _core
from ._results import warn

Duplicates = Literal["once", "keep"]


class Data:
    """Checked copies of the user's arrays, which can be pickled."""

    domains: _arrays.Labels | None = None
    lower: _arrays.Array | None = None
    upper: _arrays.Array | None = None
    lengths: _arrays.Array | None = None
    usual_length = 1.0
    sources: Sequence[int] = ()
    no_core: Sequence[str] = ("none",)

    def __init__(
        self,
        points: ArrayLike,
        values: ArrayLike,
        errors: ArrayLike | None,
        drifts: ArrayLike | None,
        directions: ArrayLike | None,
        holes: ArrayLike | None,
        batches: ArrayLike | None,
        domains: ArrayLike | None,
        duplicates: Duplicates,
        dims: int | None = None,
        *,
        lower: ArrayLike | None,
        upper: ArrayLike | None,
        lengths: ArrayLike | None,
        no_core: Sequence[str],
        shared_by: ArrayLike | None,
    ) -> None:
        self.points = _arrays.places("points", points, dims).copy()
        rows, self.dims = self.points.shape
        if rows == 0:
            raise ValueError("points has no rows. Kriging needs samples")
        self.lower, self.upper = _arrays.bounds("lower", lower, rows), _arrays.bounds("upper", upper, rows)
        is_bounded = lower is not None or upper is not None
        self.values = _arrays.column("values", values, rows, may_lack=is_bounded).copy()
        if lengths is not None:
            self.lengths = _arrays.column("lengths", lengths, rows, may_share=True).copy()
            if self.lengths.min() <= 0:
                raise ValueError(f"lengths must be above zero, but holds {self.lengths.min()}")
            self.usual_length = _core.usual_length(self.lengths)
        self.errors = None
        if errors is not None:
            self.errors = _arrays.not_negative(
                "errors", _arrays.column("errors", errors, rows, may_share=True)
            ).copy()
        self.drifts = None if drifts is None else _arrays.table("drifts", drifts, rows).copy()
        self.directions = (
            None if directions is None else _arrays.table("directions", directions, rows, self.dims).copy()
        )
        codes, names = _arrays.labels("holes", holes, rows)
        self.holes = [code if names[code] else -1 for code in codes]
        codes, names = _arrays.labels("shared_by", shared_by, rows)
        self.sources = [code if names[code] else -1 for code in codes]
        self.batches, self.batch_names = _arrays.labels("batches", batches, rows)
        self.no_core = _arrays.words("no_core", no_core)
        if domains is not None:
            self.domains = _arrays.names("domains", domains, rows)
            logged = self.domain_names
            if lost := [logged[k] for k in _core.no_core(logged, self.no_core)]:
                self.domains = np.where(np.isin(self.domains, lost), "", self.domains)
                warn([f"Lost core and voids are no domains: {', '.join(lost)} (no_core=)."])
            if (self.domains == "").all():
                raise ValueError("domains is blank for every sample")
        if duplicates not in ("once", "keep"):
            raise ValueError(f"duplicates must be 'once' or 'keep', not {duplicates!r}")
        self.duplicates = duplicates

    @property
    def drift_count(self) -> int:
        return 0 if self.drifts is None else self.drifts.shape[1]

    @property
    def domain_names(self) -> list[str]:
        return [] if self.domains is None else list(map(str, np.unique(self.domains)))

    def samples(
        self, domains: Sequence[str], keeps_blanks: bool = False
    ) -> tuple[_core.Samples, tuple[str, str]]:
        """Grouped into holes and without repeats, and what there is to say of those.

        Their domains are positions among `domains`. With `keeps_blanks`, a blank takes the first.
        """
        codes = None if self.domains is None else _arrays.positions("domains", self.domains, domains)
        if codes is not None and keeps_blanks:
            codes = np.maximum(codes, 0)
        sites = _arrays.sites(self.points, self.drifts, self.directions, self.batches, domains=codes)
        samples = _core.Samples(
            sites,
            self.values,
            self.errors,
            self.holes,
            self.lower,
            self.upper,
            self.lengths,
            self.usual_length,
            self.sources,
        )
        return _core.prepare(samples, self.duplicates)
