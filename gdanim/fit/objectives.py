"""Costs and their exact gradients. Each takes one point, or a stack of points along leading axes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from gdanim.formula import Formula

Array = NDArray[np.float64]

# What Σr² is multiplied by, given the number of rows.
CONVENTIONS: dict[str, Callable[[int], float]] = {
    "half-mse": lambda m: 1 / (2 * m),
    "mse": lambda m: 1 / m,
    "half-sse": lambda m: 1 / 2,
}


class Objective(Protocol):
    def cost(self, w: Array) -> Array: ...

    def gradient(self, w: Array) -> Array: ...


@dataclass(frozen=True)
class SquaredError:
    """weight · (‖Aw − b‖² + rest): the rows themselves, or their QR reduction with the residual as `rest`."""

    a: Array
    b: Array
    weight: float
    rest: float = 0.0

    def cost(self, w: Array) -> Array:
        return np.asarray(self.weight * (np.square(w @ self.a.T - self.b).sum(-1) + self.rest))

    def gradient(self, w: Array) -> Array:
        return (w @ self.a.T - self.b) @ self.a * (2 * self.weight)


@dataclass(frozen=True)
class LogLoss:
    """The mean of −y log h − (1 − y) log(1 − h), with h = σ(Aw).

    `signed` is A with the rows of class 1 negated. Each term is then log(1 + eᶻ) of z = signed·w, which keeps its
    digits where h is all but 0 or 1.
    """

    signed: Array

    def cost(self, w: Array) -> Array:
        z = w @ self.signed.T
        return np.asarray((np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))).mean(-1))

    def gradient(self, w: Array) -> Array:
        return sigmoid(w @ self.signed.T) @ self.signed / len(self.signed)


@dataclass(frozen=True)
class FormulaError:
    """weight · Σ(h − y)² for a typed model h of `features`, whose other names are the parameters."""

    formula: Formula
    parameters: tuple[str, ...]
    features: dict[str, Array]
    y: Array
    weight: float

    def evaluate(self, w: Array, slopes: bool) -> tuple[Array, dict[str, Array]]:
        values = {name: w[..., j, None] for j, name in enumerate(self.parameters)}
        return self.formula(values | self.features, self.parameters if slopes else ())

    def cost(self, w: Array) -> Array:
        return np.asarray(self.weight * np.square(self.evaluate(w, slopes=False)[0] - self.y).sum(-1))

    def gradient(self, w: Array) -> Array:
        h, slopes = self.evaluate(w, slopes=True)
        pull = 2 * self.weight * (h - self.y)
        return np.stack([(pull * slopes[name]).sum(-1) for name in self.parameters], axis=-1)


@dataclass(frozen=True)
class FormulaValue:
    """A typed function of its own variables."""

    formula: Formula

    def cost(self, w: Array) -> Array:
        return np.transpose(self.formula(dict(zip(self.formula.names, w.T, strict=True)))[0])

    def gradient(self, w: Array) -> Array:
        names, columns = self.formula.names, w.T
        slopes = self.formula({name: columns[j] for j, name in enumerate(names)}, names)[1]
        gradient = np.empty(columns.shape)
        for j, name in enumerate(names):
            gradient[j] = slopes[name]
        return gradient.T


def sigmoid(z: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(np.minimum(-z, 709))))


def hessian(objective: Objective, w: Array, scale: Array) -> Array:
    """Central differences of the exact gradient, over a small share of each parameter's scale."""
    nudges = 1e-5 * np.maximum(scale, 1e-3 * np.abs(w))
    rises = objective.gradient(w + np.diag(nudges)) - objective.gradient(w - np.diag(nudges))
    matrix = rises / (2 * nudges[:, None])
    return np.nan_to_num((matrix + matrix.T) / 2, nan=0, posinf=0, neginf=0)
