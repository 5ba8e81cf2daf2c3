"""Lines and planes among a problem's parameters, and the ways to choose one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array
from gdanim.fit.problem.base import Problem
from gdanim.fit.problem.scaling import moments, ranges
from gdanim.fit.problem.table import TableProblem
from gdanim.recording.landscape import Direction

MOST_CURVED = 200  # parameters; for more, the Hessian costs too much
ON_IT = 0.9999  # of a run's movement: the rest is a hundredth of its way
MOST_POINTS = 120  # of each path, that decide its plane


class Plane(NamedTuple):
    directions: tuple[Direction, ...]
    origin: Array
    basis: Array  # a row for each axis: how all the parameters move along it
    dual: Array  # a column for each axis: how far each parameter moves a point along it
    units: Array  # lengths along the axes that descent takes as equal

    def place(self, w: Array) -> Array:
        return (w - self.origin) @ self.dual

    def lifted(self, points: Array) -> Array:
        return self.origin + points @ self.basis


def of_parameters(problem: Problem, anchor: Array, dimensions: int) -> Plane | None:
    """In the units of the data, if there are just so many parameters, or two weights and an intercept.

    The intercept is then at its best for the weights, which is where the height at the mean x is the anchor's.
    """
    count = len(anchor)
    task = problem.task if isinstance(problem, TableProblem) else None
    is_straight = task is not None and task.model.has_intercept and task.model.form.kind != "poly"
    if count > dimensions + (is_straight and dimensions == 2):
        return None
    axes, units, directions = np.eye(count), np.ones(count), [Direction("parameter", j) for j in range(count)]
    if task and is_straight and (problem.scaled or count > dimensions):
        is_minmax = problem.scaling == "minmax"  # which leaves a valley, so its map must not be drawn round
        zero, width = (ranges if is_minmax else moments)(task.features.T)
        axes[1:, 0] = task.features.mean(axis=0) if count > dimensions else zero
        units[1:] = 1 / width if problem.scaled else 1
        directions[0] = Direction("height", x=float(zero[0]), is_mean=not is_minmax)
    elif problem.scaled:
        units[:] = problem.data_scale(anchor)
    dual = problem.to_data(np.eye(count)) @ axes
    basis, hidden = np.linalg.inv(dual), count - dimensions
    origin = anchor @ dual[:, :hidden] @ basis[:hidden]
    return Plane(tuple(directions[hidden:]), origin, basis[hidden:], dual[:, hidden:], units[hidden:])


def leaning(plane: Plane, paths: Sequence[Array], anchor: Array, scale: Array) -> Plane:
    """With the same two weights as axes, but with the intercept that the paths have, if they keep to such a plane.

    Without scaling, the intercept may hardly move. Only then does the map show the valley that holds the run up.
    """
    points = np.vstack([_thinned(path) for path in paths])
    astray, sizes = points - plane.lifted(plane.place(points)), np.linalg.norm(plane.basis / scale, axis=1)
    lean = np.linalg.lstsq((plane.place(points) - plane.place(anchor)) * sizes, astray, rcond=1e-3)[0] * sizes[:, None]
    leant = plane._replace(origin=plane.origin - plane.place(anchor) @ lean, basis=plane.basis + lean)
    return leant if share_of(leant, paths, scale) > ON_IT else plane


def principal(paths: Sequence[Array], anchor: Array, scale: Array) -> Plane:
    """The plane through the anchor in which the paths move most. The first start is at the upper left."""
    offsets = (np.vstack([_thinned(path) for path in paths]) - anchor) / scale
    # The small extra rows give a path that keeps to a line, or never moves, a second direction.
    spare = 1e-9 * (np.abs(offsets).max() or 1) * np.eye(3, len(anchor))[::-1]
    axes = np.linalg.svd(np.vstack([offsets, spare]), full_matrices=False)[2][:2]
    axes *= np.where(axes @ offsets[0] > 0, -1, 1)[:, None] * [[1], [-1]]
    return Plane(
        (Direction("principal", 0), Direction("principal", 1)), anchor, axes * scale, (axes / scale).T, np.ones(2)
    )


def across_the_valley(problem: Problem, paths: Sequence[Array], anchor: Array) -> Plane:
    """The line from the start to the anchor or, if steps overshoot across the steepest one, that."""
    way = anchor - paths[0][0]

    def line(kind: Direction, direction: Array) -> Plane:
        return Plane((kind,), anchor, direction[None], direction[:, None], np.ones(1))

    along = line(Direction("path"), way / (np.linalg.norm(way) or 1))
    if way.any() and (len(anchor) > MOST_CURVED or share_of(along, paths, np.ones(len(way))) > 1 - 1e-10):
        return along
    steepest = np.linalg.eigh(problem.hessian(anchor))[1][:, -1]
    steepest *= 1 if way @ steepest >= 0 else -1
    overshoots = any(((path - anchor) @ steepest).max() > 0.01 * way @ steepest for path in paths)
    return line(Direction("valley"), steepest) if overshoots or not way.any() else along


def share_of(plane: Plane, paths: Sequence[Array], scale: Array) -> float:
    """How much of the paths' squared distance from where they end lies in the plane."""
    if len(plane.basis) == len(scale):
        return 1.0
    points = np.vstack([_thinned(path) for path in paths])
    astray = np.square((points - plane.lifted(plane.place(points))) / scale).sum()
    within = np.square((plane.place(points) - plane.place(points[-1])) @ plane.basis / scale).sum()
    return float(within / (within + astray)) if astray else 1.0


def _thinned(path: Array) -> Array:
    """More of the first steps, which are the long ones."""
    return np.asarray(path[np.unique(np.geomspace(1, len(path), MOST_POINTS).round().astype(int) - 1)])
