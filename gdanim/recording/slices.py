"""A problem's cost on the line or the plane that shows its runs best."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.arrays import Array
from gdanim.fit.descent.setup import Setup
from gdanim.fit.problem.base import Problem
from gdanim.fit.problem.functions import FunctionProblem
from gdanim.recording.basins import NONE, Basins
from gdanim.recording.landscape import BasinMap, Landscape
from gdanim.recording.planes import ON_IT, Plane, across_the_valley, leaning, of_parameters, principal, share_of
from gdanim.recording.run import Run

QUICK_WORK = 300  # rows × units
LONGEST_OUTLINE = 1e3  # times its width: along an intercept, which has no penalty, a penalty's outline is a band


def slice_of(problem: Problem, setups: Mapping[Run, Setup], dimensions: int, without_penalty: bool) -> Landscape:
    """A run's path is in the coordinates of its own setup's problem."""
    runs = {run: setup.problem for run, setup in setups.items()}
    paths = [_moved(run.path[: max(run.framed, 3 * (dimensions == 1))], own, problem) for run, own in runs.items()]
    minima = _minima(problem, runs)
    anchor = _anchor(problem, runs, minima)
    count, scale = len(anchor), problem.scale(anchor)
    if dimensions < min(count, 2):
        plane = across_the_valley(problem, paths, anchor)
    else:
        plane = of_parameters(problem, anchor, dimensions) or principal(paths, anchor, scale)
    if count > dimensions == 2 and plane.directions[0].kind == "parameter" and not (problem.scaled or without_penalty):
        plane = leaning(plane, paths, anchor, scale)
    if count > dimensions:
        minima = [w for w in minima if w is anchor]
    is_python = isinstance(problem, FunctionProblem) and problem.formula is None  # so it is called point by point
    return Slice(
        runs=tuple(runs),
        directions=plane.directions,
        minima=plane.place(np.reshape(minima, (-1, count))),
        anchor=plane.place(anchor),
        scale=1 / np.linalg.norm(plane.basis / scale, axis=1),
        units=plane.units,
        share=share_of(plane, paths, scale),
        window=problem.window if isinstance(problem, FunctionProblem) else (),
        is_convex=problem.solution.convex,
        is_quadratic=problem.quadratic is not None,
        is_quick=not is_python and problem.sample.work < QUICK_WORK,
        without_penalty=without_penalty,
        problem=problem,
        setups=setups,
        problems=runs,
        plane=plane,
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Slice(Landscape):
    problem: Problem
    setups: Mapping[Run, Setup]
    problems: Mapping[Run, Problem]
    plane: Plane

    def costs(self, points: Array) -> Array:
        return self.problem.sample.costs(self.plane.lifted(points))

    def place(self, run: Run, w: Array) -> Array:
        return self.plane.place(_moved(w, self.problems[run], self.problem))

    def is_true_of(self, run: Run) -> bool:
        return run in self._staying

    @cached_property
    def _staying(self) -> set[Run]:
        scale = self.problem.scale(self.plane.lifted(self.anchor))
        paths = {run: _moved(run.path[: run.framed], own, self.problem) for run, own in self.problems.items()}
        return {run for run, path in paths.items() if share_of(self.plane, [path], scale) > ON_IT}

    def is_descended_by(self, run: Run) -> bool:
        return self.problems[run] is self.problem and self._is_orthogonal and self.is_true_of(run)

    @cached_property
    def _is_orthogonal(self) -> bool:
        """Whether right angles and equal lengths among the parameters are so on its axes too."""
        axes = self.plane.basis * self.units[:, None]
        products = axes @ axes.T
        return bool(np.allclose(products / products[0, 0], np.eye(len(axes)), atol=1e-6))

    def downhill(self, points: Array) -> Array:
        slopes = self.problem.sample.gradient(self.plane.lifted(points)) @ self.plane.basis.T
        return np.asarray(-slopes * np.square(self.units))

    def start_at(self, point: Array) -> tuple[float, ...]:
        return tuple(self.problem.to_data(self.plane.lifted(point)).tolist())

    def basins(self, run: Run, corners: Array) -> BasinMap:
        own = self.problems[run]
        basins = Basins(self.setups[run], run.last)
        numbers = basins.over(lambda points: _moved(self.plane.lifted(points), self.problem, own), corners)
        ends = {each: NONE if each.minimum is None else basins.number_of(each.minimum) for each in self.runs}
        return BasinMap(numbers, self.place(run, np.reshape(basins.minima, (-1, len(own.parameters)))), ends)

    def heights(self, run: Run) -> Array:
        own = self.problems[run]
        return run.costs if own is self.problem else self.problem.sample.costs(_moved(run.path, own, self.problem))

    @cached_property
    def unit_ring(self) -> Array | None:
        if not len(self.minima):
            return None
        basis = self.plane.basis
        try:
            if quadratic := self.problem.quadratic:  # whose root keeps the digits that its square would lose
                return np.asarray(np.linalg.inv(np.linalg.qr(quadratic.root @ basis.T, mode="r")))
            curvature = basis @ self.problem.hessian(self.plane.lifted(self.anchor)) @ basis.T
            return np.asarray(np.linalg.inv(np.linalg.cholesky(curvature).T))
        except np.linalg.LinAlgError:
            return None

    def penalty_of(self, run: Run) -> Array | None:
        """A circle for l2 and a diamond for l1, on the weights that the penalty acts on."""
        fit, best = run.fit, run.fit.best if run.fit and run.fit.best is not None else run.minimum
        is_named = all(direction.kind in ("parameter", "height") for direction in self.directions)
        if not (fit and fit.penalty and is_named) or best is None or run.scaled != self.problem.scaled:
            return None
        weights = fit.weights[[direction.number for direction in self.directions]]
        optimum, penalty = self.place(run, best) / self.units, fit.penalty
        if not (level := penalty.value(optimum * weights)):
            return None
        angles = np.linspace(0, 2 * np.pi, 121)
        ways = np.column_stack([np.cos(angles), np.sin(angles)])
        square, straight = penalty.l2 * np.square(ways) @ weights, penalty.l1 * np.abs(ways) @ weights
        radii = 2 * level / (straight + np.sqrt(straight**2 + 2 * square * level))
        radii = np.minimum(radii, LONGEST_OUTLINE * max(radii.min(), np.abs(optimum).max()))
        return np.asarray(ways * radii[:, None] * self.units)


def _moved(w: Array, own: Problem, other: Problem) -> Array:
    """From the coordinates of one problem to those of another with the same parameters."""
    return w if other is own or not (own.scaled or other.scaled) else other.from_data(own.to_data(w))


def _minima(problem: Problem, runs: Mapping[Run, Problem]) -> list[Array]:
    """The known ones or else, unless there is no single one, those that the runs were found to head for."""
    minima = list(problem.minima)
    if not minima and problem.solution.no_optimum not in ("duplicate", "separated"):
        for found in (run.minimum for run, own in runs.items() if own is problem and run.minimum is not None):
            if not any((abs(found - known) < 1e-3 * problem.scale(found)).all() for known in minima):
                minima.append(found)
    return minima


def _anchor(problem: Problem, runs: Mapping[Run, Problem], minima: list[Array]) -> Array:
    best = min(runs, key=lambda run: run.costs[: run.framed].min())
    lowest = _moved(best.path[best.costs[: best.framed].argmin()], runs[best], problem)
    return min(minima, key=lambda w: np.abs(w - lowest).max(), default=lowest)
