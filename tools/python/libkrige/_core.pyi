from collections.abc import Callable, Sequence

from ._arrays import Array

_Flags = list[tuple[str, bytes]]
_Answer = tuple[float, Array, str]
_Result = tuple[str, str]

VERSION: str
MOST_COORDINATES: int
LARGEST_COORDINATE: float
MOST_BLOCK_POINTS: int
MOST_REALISATIONS: int
MOST_SHARE_ABOVE_SURFACE: float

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
        domains: Array | None,
        /,
    ) -> None: ...

class Samples:
    rows: list[int]
    def __init__(
        self,
        sites: Sites,
        values: Array,
        errors: Array | None,
        groups: list[int],
        lower: Array | None,
        upper: Array | None,
        lengths: Array | None,
        usual: float,
        sources: Sequence[int],
        /,
    ) -> None: ...

class FitOptions:
    def __init__(
        self,
        kernel: str | None,
        trend: str | None,
        mean: float | None,
        transform: str | None,
        lambda_: float | None,
        shift: float | None,
        floor: float | None,
        ceiling: float | None,
        likelihood: str | None,
        priors: bool | None,
        method: str | None,
        neighbours: int | None,
        mixed_units: bool,
        drift_form: str | None,
        wild: str | None,
        /,
    ) -> None: ...

class Record:
    def __init__(
        self, json: str, domains: Sequence[str], samples: Samples, batches: Sequence[str], /
    ) -> None: ...

class NearestDomain:
    def __init__(self, samples: Samples, /) -> None: ...
    def at(self, places: Array, /) -> Array: ...

class Prediction:
    mean: Array
    variance: Array
    def quantile(self, probability: float, /) -> Array: ...
    def chance_above(self, cutoff: float, /) -> Array: ...
    def chance_below(self, cutoff: float, /) -> Array: ...
    def model_sd(self) -> Array: ...

class Mixture:
    def predict(self, targets: Sites, /) -> Prediction: ...
    def covariance(self, targets: Sites, /) -> Array: ...
    def blocks(self, blocks: Sites, /) -> tuple[Array, Array]: ...
    def simulate(self, targets: Sites, first: int, count: int, seed: int, prior: bool, /) -> Array: ...
    def added_jitter(self) -> float: ...

class Collars:
    def __init__(self, samples: Samples, /) -> None: ...

class Drillholes:
    def __init__(
        self, tables: list[tuple[list[str], Array]], collars: Array, domains: list[int], no_core: list[int], /
    ) -> None: ...
    def problems(self) -> list[tuple[str, str, int, str, str]]: ...
    def composite(
        self, grades: list[tuple[str, Array, Array, Array, Array, bool, float | None]], length: float, /
    ) -> tuple[_Result, Array, list[Array]]: ...
    def collars(self) -> Collars: ...
    def nearest_domain(self, domains: list[int], /) -> NearestDomain | None: ...

class Topography:
    def exists(self) -> bool: ...
    def share_above(self, places: Array, /) -> float: ...

class BlockOptions:
    def __init__(
        self,
        size: Array,
        extent: Array,
        origin: Array,
        rotate: float,
        discretise: list[int],
        max_distance: float | None,
        /,
    ) -> None: ...

class BlockModel:
    def left_out(self) -> tuple[int, int, int, int]: ...

class PlanOptions:
    def __init__(
        self,
        count: int | None,
        criterion: str,
        minimise: bool,
        cutoff: float | None,
        confidence: float | None,
        margin: float | None,
        spacing: float | None,
        budget: float | None,
        seed: int,
        /,
    ) -> None: ...

class Hole:
    candidate: int
    score: float
    cost: float
    mean: float
    variance: float
    reason: str

class Plan:
    criterion: str
    holes: list[Hole]
    warnings: list[str]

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
def usual_length(lengths: Array, /) -> float: ...
def no_core(labels: list[str], given: list[str], /) -> list[int]: ...
def prepare(samples: Samples, duplicates: str, /) -> tuple[Samples, _Result]: ...
def fit(
    samples: Samples,
    options: FitOptions,
    batch_names: list[str],
    domain_names: list[str],
    reference: str,
    faults: list[Array],
    /,
) -> tuple[str, _Result]: ...
def fit_variables(
    samples: list[Samples],
    options: FitOptions,
    names: list[str],
    matrices: list[list[float]],
    is_joint: bool,
    total: float | None,
    /,
) -> list[tuple[str, _Result]]: ...
def with_variables(record: Record, variables: list[Samples], /) -> Record: ...
def condition(record: Record, samples: Samples, exact: bool, /) -> Mixture: ...
def validate(
    record: Record,
    samples: Samples,
    left_out: str,
    folds: int | None,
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
def surface_collars(collars: Collars, /) -> Array: ...
def surface_through(points: Array, /) -> Topography: ...
def lay_out_blocks(
    samples: Samples, options: BlockOptions, surface: Topography, locate: Callable[[Array], Sites], /
) -> BlockModel: ...
def average_polygons(
    mixture: Mixture,
    polygons: list[list[tuple[Array, bool]]],
    probabilities: Array,
    locate: Callable[[Array], Sites] | None,
    /,
) -> tuple[list[Array], list[str]]: ...
def grade_blocks(mixture: Mixture, samples: Samples, blocks: BlockModel, /) -> tuple[Array, list[Array]]: ...
def tonnage(
    mixture: Mixture,
    blocks: BlockModel,
    tonnes: Array,
    cutoffs: Array,
    realisations: int,
    seed: int,
    thickness: tuple[Mixture, Sites] | None,
    /,
) -> list[Array]: ...
def plan(
    mixture: Mixture,
    candidates: Sites,
    costs: Array | None,
    blocks: Sites,
    weights: Array,
    pending: Sites | None,
    options: PlanOptions,
    /,
) -> Plan: ...
def plan_drilling(
    mixture: Mixture,
    samples: Samples,
    blocks: BlockModel,
    weights: Array,
    azimuths: Array,
    plunges: Array,
    lengths: Array,
    pads: Array | None,
    step: float | None,
    metre_cost: float | None,
    pad_cost: float,
    options: PlanOptions,
    /,
) -> tuple[Plan, Array]: ...
def anomalies(places: Array, elements: list[Array], neighbours: int, threshold: float, /) -> list[Array]: ...
def run_verb(name: str, flags: _Flags, progress: Callable[[str, float], object] | None, /) -> _Result: ...
