"""How near a point is to a minimum: `at_minimum` to three digits, or `in_sight` to the eye."""

import numpy as np

from gdanim.fit.arrays import Array, Mask, Rows
from gdanim.fit.models import Network
from gdanim.fit.problem import Problem

TOLERANCE = 1e-3
NEARBY = 0.03  # of the way from the start
VISIBLE = 0.1  # of the problem's scale: however long the way was, a greater distance shows


def known_minimum(problem: Problem, w: Array) -> Array | None:
    """The nearest of those that need no search. On a level floor, the nearest point of it."""
    solution = problem.solution
    if not solution.minima:
        return None
    best = min(solution.minima, key=lambda minimum: float(np.abs(minimum - w).max()))
    if len(solution.level):
        best = best + np.linalg.lstsq(solution.level.T, w - best)[0] @ solution.level
    return best


def distances(problem: Problem, path: Array, minimum: Array) -> Array:
    """In units of the problem's scale."""
    return np.asarray(np.linalg.norm((path - minimum) / problem.scale(minimum), axis=-1))


def remaining(problem: Problem, path: Array, minimum: Array) -> Array:
    """The share of the way that is left at each step."""
    distance = distances(problem, path, minimum)
    return np.asarray(distance / np.maximum(distance[0], TOLERANCE))


def in_sight(problem: Problem, path: Array, minimum: Array) -> Mask:
    distance = distances(problem, path, minimum)
    return np.asarray(distance <= np.clip(NEARBY * distance[0], NEARBY * TOLERANCE, VISIBLE))


def at_minimum(problem: Problem, path: Array, minimum: Array, zero: float = TOLERANCE) -> Mask:
    """Whether every parameter is within 0.1%: of its optimum or, if that is all but zero, of its scale."""
    target, scale = np.abs(problem.to_data(minimum)), problem.data_scale(minimum)
    allowed = TOLERANCE * np.where(target < zero * scale, scale, target)
    return np.asarray((np.abs(problem.to_data(path - minimum)) <= allowed).all(axis=-1))


def at_the_bottom(problem: Problem, cost: float, minimum: Array) -> bool:
    """Far from zero, 0.1% of a parameter can be half way up the wall."""
    nudges = np.diag(NEARBY * problem.scale(minimum))
    walls = np.maximum(*problem.costs(minimum + np.array([nudges, -nudges])))
    return not cost > walls.min()


def may_stop(problem: Problem, path: Array, minimum: Array) -> Mask:
    """Where a clip has no more to show: at the minimum, small parameters too. Round a kink, at its cost."""
    if problem.task and problem.task.sharp:
        lowest = problem.cost(minimum)
        wall = problem.costs(minimum + np.diag(problem.scale(minimum))).max() - lowest
        return np.asarray(problem.costs(path) - lowest <= TOLERANCE * max(lowest, NEARBY * wall))
    close = (np.abs(path - minimum) <= TOLERANCE * problem.scale(minimum)).all(axis=-1)
    return np.asarray(at_minimum(problem, path, minimum, zero=1e-6) & close)


def has_learned(problem: Problem, costs: Array) -> Mask:
    """Whether a network is all but on every row, where no minimum could look any different."""
    task = problem.task
    if task is None or not isinstance(task.model, Network):
        return np.zeros(len(costs), bool)
    if classes := task.data.y.classes:
        return np.asarray(costs <= NEARBY / 3 * np.log(len(classes)))
    off = np.full(1, NEARBY * task.reach)
    return np.asarray(costs <= task.loss.value(off, 0 * off) * task.loss.weight(len(task.y)) * len(task.y))


def staying_from(holds: Mask) -> Rows:
    """The first step from which something holds to the end; the length if it fails at the end."""
    return np.asarray(len(holds) - np.logical_and.accumulate(holds[::-1]).sum(axis=0))
