"""Costs with their derivatives. `cost` and `gradient` take one point, or a stack of points along leading axes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Protocol

import numpy as np

from gdanim.arrays import Array, Mask, differences
from gdanim.errors import SceneError
from gdanim.fit.problem.losses import Loss
from gdanim.fit.problem.models import Model
from gdanim.fit.problem.penalties import Penalty
from gdanim.formula import Formula

CHUNK = 20_000  # rows at a time, which stay in the processor's cache and bound the memory


class Objective(Protocol):
    def cost(self, w: Array) -> Array: ...

    def gradient(self, w: Array) -> Array: ...

    def hessian(self, w: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class RowCost:
    """weight · Σ loss, over some rows."""

    model: Model
    loss: Loss
    inputs: Array
    y: Array
    weight: float

    def cost(self, w: Array) -> Array:
        return self._total(lambda inputs, y: self.loss.value(self.model.outputs(w, inputs), y).sum(-1))

    def gradient(self, w: Array) -> Array:
        return self._total(lambda inputs, y: self.model.gradient(w, inputs, self.loss, y))

    def hessian(self, w: Array) -> Array:
        return self._total(lambda inputs, y: self.model.hessian(w, inputs, self.loss, y))

    def _total(self, of_rows: Callable[[Array, Array], Array]) -> Array:
        if len(self.y) <= CHUNK:
            return self.weight * of_rows(self.inputs, self.y)
        parts = (
            of_rows(self.inputs[:, at : at + CHUNK], self.y[at : at + CHUNK]) for at in range(0, len(self.y), CHUNK)
        )
        return self.weight * reduce(np.add, parts)


@dataclass(frozen=True, eq=False)
class Penalised:
    objective: Objective
    penalty: Penalty
    weights: Mask  # the parameters that it applies to

    def cost(self, w: Array) -> Array:
        return self.objective.cost(w) + self.penalty.value(w * self.weights)

    def gradient(self, w: Array) -> Array:
        gradient, (l2, l1) = self.objective.gradient(w), self._strengths
        return gradient + (l2 * w + l1 * np.sign(w) if self.penalty.l1 else l2 * w)

    def hessian(self, w: Array) -> Array:
        return np.asarray(self.objective.hessian(w) + np.diag(self._strengths[0]))

    @cached_property
    def _strengths(self) -> tuple[Array, Array]:
        return self.penalty.l2 * self.weights, self.penalty.l1 * self.weights


@dataclass(frozen=True, eq=False)
class Through:
    """An objective as a function of u, where its own parameters are matrix·u."""

    objective: Objective
    matrix: Array

    def cost(self, w: Array) -> Array:
        return self.objective.cost(w @ self.matrix.T)

    def gradient(self, w: Array) -> Array:
        return self.objective.gradient(w @ self.matrix.T) @ self.matrix

    def hessian(self, w: Array) -> Array:
        return self.matrix.T @ self.objective.hessian(w @ self.matrix.T) @ self.matrix


@dataclass(frozen=True, eq=False)
class Tilted:
    """An objective plus a plane."""

    objective: Objective
    slope: Array
    height: float

    @classmethod
    def to_match(cls, objective: Objective, other: Objective, w: Array) -> "Tilted":
        """With the other's cost and gradient at `w`."""
        slope = other.gradient(w) - objective.gradient(w)
        return cls(objective, slope, float(other.cost(w) - objective.cost(w) - w @ slope))

    def cost(self, w: Array) -> Array:
        return self.objective.cost(w) + w @ self.slope + self.height

    def gradient(self, w: Array) -> Array:
        return self.objective.gradient(w) + self.slope

    def hessian(self, w: Array) -> Array:
        return self.objective.hessian(w)


@dataclass(frozen=True, eq=False)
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
            gradient[j] = slopes.get(name, 0.0)
        return gradient.T

    def hessian(self, w: Array) -> Array:
        names = self.formula.names
        curvatures = self.formula.curvatures(dict(zip(names, w, strict=True)), names)
        return np.array([[curvatures[a, b] for b in names] for a in names], float)


@dataclass(frozen=True, eq=False)
class CallableValue:
    """A Python function of one array. Its derivatives are central differences, good to about nine digits."""

    function: Callable[[Array], float]

    def cost(self, w: Array) -> Array:
        return np.reshape([self._at(point) for point in w.reshape(-1, w.shape[-1])], w.shape[:-1])

    def gradient(self, w: Array) -> Array:
        points = w.reshape(-1, w.shape[-1])
        return np.reshape([differences(self.cost, p, 6e-6 * np.maximum(np.abs(p), 1)) for p in points], w.shape)

    def hessian(self, w: Array) -> Array:
        matrix = differences(self.gradient, w, 1e-4 * np.maximum(np.abs(w), 1))
        return (matrix + matrix.T) / 2

    def _at(self, point: Array) -> float:
        try:
            value = np.asarray(self.function(point.copy()))
        except (ArithmeticError, ValueError):  # how the math module says that a point is outside the domain
            return np.nan
        except IndexError:
            raise SceneError(f"function: it needs more than {len(point)} values. Give a longer start.") from None
        if value.size != 1 or value.dtype.kind not in "iuf":
            raise SceneError(f"function: it must return one real number, not {value!r:.60}.")
        return float(value.item())
