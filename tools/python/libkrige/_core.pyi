from collections.abc import Callable

from ._arrays import Array

_Flags = list[tuple[str, bytes]]
_Answer = tuple[float, Array, str]
_Result = tuple[str, str]

VERSION: str
MOST_COORDINATES: int
LARGEST_COORDINATE: float

class Error(ValueError): ...
class UsageError(Error): ...

class Sites:
    def __init__(
        self,
        places: Array,
        directions: Array | None,
        drifts: list[Array],
        batches: list[int],
        stencil: Array | None,
        /,
    ) -> None: ...

class Samples:
    rows: list[int]
    def __init__(self, sites: Sites, values: Array, errors: Array | None, groups: list[int], /) -> None: ...

class Prediction:
    mean: Array
    variance: Array
    def quantile(self, probability: float, /) -> Array: ...
    def chance_above(self, cutoff: float, /) -> Array: ...
    def model_sd(self) -> Array: ...

class Posterior:
    def predict(self, targets: Sites, /) -> Prediction: ...
    def covariance(self, targets: Sites, /) -> Array: ...
    def blocks(self, blocks: Sites, /) -> tuple[Array, Array]: ...
    def simulate(self, targets: Sites, first: int, count: int, seed: int, prior: bool, /) -> Array: ...
    def jitter(self) -> float: ...

class Hole:
    candidate: int
    score: float
    cost: float
    mean: float
    variance: float
    reason: str

class Bound:
    def __init__(self, low: float, high: float, integer: bool, log: bool, name: str, /) -> None: ...

class OptimiseOptions:
    def __init__(
        self, minimise: bool, search: str, criterion: str, initial: int | None, budget: int, seed: int, /
    ) -> None: ...

class Experiment:
    place: Array
    value: float
    failure: str

class BestFound:
    place: Array
    value: float
    evaluations: list[Experiment]

class Optimiser:
    def __init__(self, bounds: list[Bound], options: OptimiseOptions, /) -> None: ...
    def ask(self, count: int, /) -> Array: ...
    def tell(self, place: Array, answer: _Answer, /) -> None: ...
    def best(self) -> BestFound: ...

def optimise(
    function: Callable[[Array], _Answer], bounds: list[Bound], options: OptimiseOptions, /
) -> BestFound: ...
def set_threads(count: int | None, /) -> None: ...
def read_kernel(expression: str, /) -> str: ...
def evaluate_kernel(expression: str, a: Sites, b: Sites | None, /) -> Array: ...
def prepare(samples: Samples, duplicates: str, /) -> tuple[Samples, _Result]: ...
def fit(samples: Samples, flags: _Flags, batch_names: list[str], /) -> tuple[str, _Result]: ...
def condition(record: str, samples: Samples, exact: bool, /) -> Posterior: ...
def validate(
    record: str,
    samples: Samples,
    folds: str,
    spatial: bool,
    holdout: float | None,
    refit: bool,
    exact: bool,
    seed: int,
    /,
) -> tuple[_Result, list[Array]]: ...
def jitter_warning(jitter: float, /) -> str: ...
def default_block_points(dims: int, /) -> list[int]: ...
def block_stencil(size: Array, counts: list[int], /) -> Array: ...
def plan(
    posterior: Posterior,
    candidates: Sites,
    costs: Array | None,
    blocks: Sites,
    weights: Array,
    pending: Sites | None,
    flags: _Flags,
    seed: int,
    /,
) -> tuple[str, list[Hole], list[str]]: ...
def run_verb(name: str, flags: _Flags, progress: Callable[[str, float], object] | None, /) -> _Result: ...
