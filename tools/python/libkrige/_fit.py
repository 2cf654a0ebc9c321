"""Fitting a model to arrays."""

from collections.abc import Sequence
from typing import Literal

from numpy.typing import ArrayLike

from . import _arrays, _core
from ._data import Data, Duplicates
from ._kernels import Kernel
from ._model import Model
from ._results import summary_of

Trend = Literal["constant", "linear", "quadratic"]
Transform = Literal["none", "log", "boxcox", "nscore"]
Likelihood = Literal["ml", "reml"]
Method = Literal["exact", "vecchia"]


def fit(
    points: ArrayLike,
    values: ArrayLike,
    kernel: Kernel | str | None = None,
    *,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    lengths: ArrayLike | None = None,
    errors: ArrayLike | None = None,
    drifts: ArrayLike | None = None,
    directions: ArrayLike | None = None,
    holes: ArrayLike | None = None,
    batches: ArrayLike | None = None,
    reference: str | int | None = None,
    shared_by: ArrayLike | None = None,
    domains: ArrayLike | None = None,
    faults: Sequence[ArrayLike] = (),
    no_core: Sequence[str] = (),
    duplicates: Duplicates = "once",
    trend: Trend | None = None,
    mean: float | None = None,
    transform: Transform | None = None,
    lambda_: float | None = None,
    shift: float | None = None,
    floor: float | None = None,
    ceiling: float | None = None,
    drift_form: Literal["linear", "curved"] | None = None,
    wild: Literal["keep", "restrict"] | None = None,
    likelihood: Likelihood | None = None,
    priors: bool | None = None,
    method: Method | None = None,
    neighbours: int | None = None,
    mixed_units: bool = False,
    exact: bool = False,
) -> Model:
    """Fits a model to `values` (n) at `points` (n, d), in projected coordinates: east, north, up.

    With no `kernel`, the kernel, trend and transform are chosen from the data.

    lower, upper
        Bounds, for each sample or one for all, with NaN on an open side. They bound the samples whose value
        is NaN or, if there are none, those whose value lies within them.
    lengths
        Each sample's length of core, in any unit. A shorter one counts for less.
    errors
        Each sample's standard deviation, or one for all.
    drifts
        (n, k) values that the mean follows.
    directions
        (n, d). A row that is not all zeros makes its value the slope along that vector.
    holes
        A label for each sample. Samples of one hole are left out together. By default, in three
        coordinates, those that share the first two form a hole.
    batches
        A label for each sample. Each survey or batch gets a level, and estimates are at their average,
        or at that of the `reference`.
    shared_by
        A label for each sample: the line or batch whose error it may share. By default its hole, or the line
        that the layout shows.
    domains
        A label for each sample, or "" to leave it out. Each gets its own model, with hard boundaries.
    faults
        Lines that nothing is smoothed across, each as (k, 2) corners. A ring ends at its first corner.
    exact
        Estimates solve with all samples at once.

    The other keywords are the flags of `krige fit`: see `help(libkrige.verbs.fit)`.
    """
    data = Data(
        points,
        values,
        errors,
        drifts,
        directions,
        holes,
        batches,
        domains,
        duplicates,
        lower=lower,
        upper=upper,
        lengths=lengths,
        no_core=no_core,
        shared_by=shared_by,
    )
    options = _core.FitOptions(
        str(kernel) if isinstance(kernel, Kernel) else _arrays.word("kernel", kernel),
        _arrays.word("trend", trend),
        _arrays.optional("mean", mean),
        _arrays.word("transform", transform),
        _arrays.optional("lambda_", lambda_),
        _arrays.optional("shift", shift),
        _arrays.optional("floor", floor),
        _arrays.optional("ceiling", ceiling),
        _arrays.word("likelihood", likelihood),
        _arrays.switch("priors", priors),
        _arrays.word("method", method),
        None if neighbours is None else _arrays.whole("neighbours", neighbours),
        bool(mixed_units),
        _arrays.word("drift_form", drift_form),
        _arrays.word("wild", wild),
    )
    lines = [_arrays.places(f"faults[{k}]", line, 2) for k, line in enumerate(faults)]
    names = data.domain_names
    samples, said = data.samples(names, keeps_blanks=True)
    repeats = summary_of(said)
    record, result = _core.fit(
        samples, options, data.batch_names, names, "" if reference is None else str(reference), lines
    )
    summary = summary_of(result)
    for part in (summary, *summary.get("domains", ())):
        part.pop("flags", None)  # They repeat a fit in a project.
    summary.text = repeats.text + summary.text
    summary["warnings"] += repeats["warnings"]
    return Model(record, summary, data, bool(exact))
