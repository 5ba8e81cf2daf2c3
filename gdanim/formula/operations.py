"""What a formula can do, and the slope of each thing it does."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gdanim.arrays import sigmoid, softplus

Value = Any  # a float64, or an array of them

SMALL_POWERS = range(3, 9)
MANY = 256  # values, from which a few products cost less than one general power


class Operation(NamedTuple):
    apply: Callable[..., Value]
    slopes: tuple[str, ...]  # in each operand, as a formula of the operands u and v and the result r
    smooth: bool = True
    has_edge: bool = False  # whether some stretch of its first operand is outside its domain


def _power(u: Value, v: Value) -> Value:
    if type(u) is np.ndarray and u.size >= MANY and np.ndim(v) == 0 and v in SMALL_POWERS:
        result = u * u
        for _ in range(int(v) - 2):
            result *= u
        return result
    return u**v


def _chain(outer: Value, inner: Value) -> Value:
    """The chain rule where 0·∞ is 0: √(a·x) does not depend on a in a row where x is 0."""
    product = outer * inner
    return np.where(inner == 0, 0.0, product)[()] if np.isnan(product).any() else product


# At a corner the slopes are those of PyTorch: 0 for abs and relu, a half each for max and min.
FUNCTIONS = {
    "sin": Operation(np.sin, ("cos(u)",)),
    "cos": Operation(np.cos, ("-sin(u)",)),
    "tan": Operation(np.tan, ("1 + r*r",)),
    "arcsin": Operation(np.arcsin, ("1/sqrt(1 - u*u)",), has_edge=True),
    "arccos": Operation(np.arccos, ("-1/sqrt(1 - u*u)",), has_edge=True),
    "atan": Operation(np.arctan, ("1/(1 + u*u)",)),
    "sinh": Operation(np.sinh, ("cosh(u)",)),
    "cosh": Operation(np.cosh, ("sinh(u)",)),
    "tanh": Operation(np.tanh, ("1 - r*r",)),
    "exp": Operation(np.exp, ("r",)),
    "log": Operation(np.log, ("1/u",), has_edge=True),
    "ln": Operation(np.log, ("1/u",), has_edge=True),
    "log2": Operation(np.log2, ("1/(u*log(2))",), has_edge=True),
    "log10": Operation(np.log10, ("1/(u*log(10))",), has_edge=True),
    "log1p": Operation(np.log1p, ("1/(1 + u)",), has_edge=True),
    "sqrt": Operation(np.sqrt, ("0.5/r",), has_edge=True),
    "sigmoid": Operation(sigmoid, ("r*(1 - r)",)),
    "softplus": Operation(softplus, ("sigmoid(u)",)),
    "abs": Operation(abs, ("sign(u)",), smooth=False),
    "relu": Operation(lambda u: np.maximum(u, 0.0), ("sign(r)",), smooth=False),
    "sign": Operation(np.sign, ("0",), smooth=False),
    "floor": Operation(np.floor, ("0",), smooth=False),
    "ceil": Operation(np.ceil, ("0",), smooth=False),
    "max": Operation(np.maximum, ("(1 + sign(u - v))/2", "(1 - sign(u - v))/2"), smooth=False),
    "min": Operation(np.minimum, ("(1 - sign(u - v))/2", "(1 + sign(u - v))/2"), smooth=False),
}
OPERATIONS = FUNCTIONS | {
    "negative": Operation(operator.neg, ("-1",)),
    "+": Operation(operator.add, ("1", "1")),
    "-": Operation(operator.sub, ("1", "-1")),
    "*": Operation(operator.mul, ("v", "u")),
    "/": Operation(operator.truediv, ("1/v", "-r/v")),
    # The sign keeps u⁰ from 0·∞, and the tiny term keeps 0ᵛ from log 0.
    "^": Operation(_power, ("v*u^(v - abs(sign(v)))", "r*log(u + 1e-200)"), has_edge=True),
    "square": Operation(lambda u: u * u, ("2*u",)),
    "chain": Operation(_chain, ()),  # only in derivatives, where the tape knows its slopes
}
