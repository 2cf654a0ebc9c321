"""Kernels. Each is held as its expression, which the core reads and checks."""

import numbers
from collections.abc import Iterable
from typing import Protocol

from numpy.typing import ArrayLike

from . import _arrays, _core
from ._arrays import Array

Parameter = float | str


class Kernel:
    """A covariance function, from an expression such as "matern(nu=1.5) + nugget()".

    Kernels add and multiply. `str` gives the expression, which the krige command takes too.
    """

    def __init__(self, expression: str) -> None:
        if not isinstance(expression, str):
            raise TypeError(f"expression must be text, not {type(expression).__name__}")
        self._expression = _core.read_kernel(expression)

    def __add__(self, other: "Kernel") -> "Kernel":
        return Kernel(f"{self} + {other}") if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: "Kernel") -> "Kernel":
        return Kernel(f"({self}) * ({other})") if isinstance(other, Kernel) else NotImplemented

    def __call__(self, points: ArrayLike, others: ArrayLike | None = None) -> Array:
        """The covariance of `points` with `others`; or among themselves, with the nugget on the diagonal."""
        first = _arrays.places("points", points)
        second = None if others is None else _arrays.sites(_arrays.places("others", others, first.shape[1]))
        return _core.evaluate_kernel(self._expression, _arrays.sites(first), second)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Kernel) and self._expression == other._expression

    def __hash__(self) -> int:
        return hash(self._expression)

    def __str__(self) -> str:
        return self._expression

    def __repr__(self) -> str:
        return f"Kernel({self._expression!r})"


class Shape(Protocol):
    def __call__(
        self, *, anisotropic: bool = False, **parameters: Parameter | Iterable[Parameter] | None
    ) -> Kernel: ...


def _written(name: str, value: object) -> str:
    if isinstance(value, str | numbers.Real):
        return str(value)
    if isinstance(value, Iterable):
        return f"[{', '.join(_written(name, item) for item in value)}]"
    raise TypeError(f'{name} must be a number, a list of them, or text such as "?500", not {value!r}')


def _shape(name: str) -> Shape:
    def make(*, anisotropic: bool = False, **parameters: Parameter | Iterable[Parameter] | None) -> Kernel:
        given = [f"{key}={_written(key, value)}" for key, value in parameters.items() if value is not None]
        return Kernel(f"{name}({', '.join(given + ['anisotropic'] * bool(anisotropic))})")

    make.__name__ = make.__qualname__ = name
    make.__doc__ = f"""The kernel {name}(...), with the parameters of its expression as keywords.

    A number fixes a parameter. "?" fits it, and "?500" fits it from 500. A sill or range that is left out
    is fitted.
    """
    return make


sqexp = _shape("sqexp")
matern = _shape("matern")
exponential = _shape("exponential")
spherical = _shape("spherical")
cubic = _shape("cubic")
gammaexp = _shape("gammaexp")
ratquad = _shape("ratquad")
linear = _shape("linear")
polynomial = _shape("polynomial")
brownian = _shape("brownian")
constant = _shape("constant")
nugget = _shape("nugget")
shared = _shape("shared")
