"""Whether the printed numbers are those of the minimum. This is the `status` of frame data, which baselines hold."""

import numpy as np

from gdanim.arrays import Array, Mask
from gdanim.fit.problem.base import Problem

TOLERANCE = 1e-3
UP_THE_WALL = 0.03  # scales from the minimum


def is_converged(problem: Problem, w: Array, cost: float, minimum: Array) -> bool:
    """The cost counts too, because far from zero 0.1% of a parameter can be half way up the wall."""
    if not _agree(problem, w, minimum, zero=TOLERANCE):
        return False
    nudges = np.diag(UP_THE_WALL * problem.scale(minimum))
    walls = np.maximum(*problem.costs(minimum + np.array([nudges, -nudges])))
    return not cost > walls.min()


def have_stopped(problem: Problem, path: Array, minimum: Array) -> Mask:
    """True where every parameter, a small one too, has its last three digits."""
    close = (np.abs(path - minimum) <= TOLERANCE * problem.scale(minimum)).all(axis=-1)
    return np.asarray(_agree(problem, path, minimum, zero=1e-6) & close)


def _agree(problem: Problem, path: Array, minimum: Array, zero: float) -> Mask:
    """Whether every parameter is within 0.1%: of its optimum or, if that is all but zero, of its scale."""
    target, scale = np.abs(problem.to_data(minimum)), problem.data_scale(minimum)
    allowed = TOLERANCE * np.where(target < zero * scale, scale, target)
    return np.asarray((np.abs(problem.to_data(path - minimum)) <= allowed).all(axis=-1))
