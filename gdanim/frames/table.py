"""A run's frames as arrays, and how far two of them may differ and still be the same numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gdanim.fit.descent import Trajectory
from gdanim.fit.objectives import Array
from gdanim.fit.problem import Problem

TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Frames:
    """`values` has a row for each step: the parameters, the cost, then the gradient, all in data units."""

    steps: list[int]
    values: Array

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, problem: Problem, start: Array, trajectory: Trajectory, snapshots: Sequence[int]) -> "Frames":
        last = len(trajectory.path) - 1
        steps = [*(step for step in snapshots if step < last), last]
        path = trajectory.path[steps]
        params = np.vstack([start, problem.to_data(path[1:])])
        gradients = np.array([problem.data_gradient(w) for w in path])
        return cls(steps, np.column_stack([params, trajectory.costs[steps], gradients]) + 0.0)  # no −0.0


def field_names(parameters: Sequence[str]) -> list[str]:
    return [*parameters, "cost", *(f"the gradient in {name}" for name in parameters)]


@np.errstate(all="ignore")
def differing(problem: Problem, expected: Array, actual: Array, tolerance: float) -> NDArray[np.bool_]:
    """Which values differ by more than `tolerance` of themselves, and by more than rounding noise.

    A value that has decayed to nothing still carries the noise of the larger numbers that it came from. So
    noise is a thousandth of the tolerance, of the largest that the parameters or the gradient have been so
    far: never of what they grow to later, which would blind the check to a diverging run's first steps.
    """
    n = len(problem.parameters)
    params, gradient = np.abs(expected[:, :n]), np.abs(expected[:, n + 1 :])
    scale = problem.scale(expected[0, :n])
    size = np.maximum.accumulate((params / scale).max(axis=1, initial=1e-4))[:, None] * scale
    steepness = np.maximum.accumulate((gradient * scale).max(axis=1))[:, None] / scale
    steepness = np.maximum(steepness, size @ np.abs(problem.hessian(expected[0, :n])))
    height = ((gradient + 1e-3 * steepness) * size).sum(axis=1)
    noise = 1e-3 * np.nan_to_num(np.column_stack([size, height, steepness]), posinf=0)
    return np.asarray(np.abs(actual - expected) > tolerance * np.abs(expected) + tolerance * noise)
