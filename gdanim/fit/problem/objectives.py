"""Costs with their derivatives. `cost` and `gradient` take one point, or a stack of points along leading axes."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from gdanim.arrays import Array, differences
from gdanim.errors import SceneError
from gdanim.formula import Formula


class Objective(Protocol):
    def cost(self, w: Array) -> Array: ...

    def gradient(self, w: Array) -> Array: ...

    def hessian(self, w: Array) -> Array: ...


class Ridge(NamedTuple):
    """An objective plus Σ (strength / 2) · w²."""

    objective: Objective
    strengths: Array

    def cost(self, w: Array) -> Array:
        return self.objective.cost(w) + np.square(w) @ self.strengths / 2

    def gradient(self, w: Array) -> Array:
        return self.objective.gradient(w) + self.strengths * w

    def hessian(self, w: Array) -> Array:
        return self.objective.hessian(w) + np.diag(self.strengths)


class Lasso(NamedTuple):
    """An objective plus Σ strength · |w|."""

    objective: Objective
    strengths: Array

    def cost(self, w: Array) -> Array:
        return self.objective.cost(w) + np.abs(w) @ self.strengths

    def gradient(self, w: Array) -> Array:
        return self.objective.gradient(w) + self.strengths * np.sign(w)

    def hessian(self, w: Array) -> Array:
        return self.objective.hessian(w)


class Through(NamedTuple):
    """An objective as a function of u, where its own parameters are matrix·u."""

    objective: Objective
    matrix: Array

    def cost(self, w: Array) -> Array:
        return self.objective.cost(w @ self.matrix.T)

    def gradient(self, w: Array) -> Array:
        return self.objective.gradient(w @ self.matrix.T) @ self.matrix

    def hessian(self, w: Array) -> Array:
        return self.matrix.T @ self.objective.hessian(w @ self.matrix.T) @ self.matrix


class Tilted(NamedTuple):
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


class FormulaValue(NamedTuple):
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


class CallableValue(NamedTuple):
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
