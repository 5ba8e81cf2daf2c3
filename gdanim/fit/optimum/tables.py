"""The problems of a task under each scaling, with their minima."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from gdanim.arrays import Array
from gdanim.errors import SceneError
from gdanim.fit.optimum.conditioning import curvature_root
from gdanim.fit.optimum.curve_search import lowest_curves
from gdanim.fit.optimum.linear import solve_linear
from gdanim.fit.problem.base import Solution
from gdanim.fit.problem.models import Linear, Model, Network, Typed
from gdanim.fit.problem.scaling import UNSCALED, moments, ranges, whitening
from gdanim.fit.problem.table import TableProblem
from gdanim.fit.problem.task import Task

MOST_WHITENED = 500  # parameters; past this, the features are whitened and not the Hessian


class Solver:
    """Each problem is solved once. `hints` are points, in data units, from which a search also starts."""

    def __init__(self, task: Task, hints: Sequence[Array] = ()) -> None:
        self.task, self._hints = task, hints
        self._posed: dict[str, TableProblem] = {}

    def pose(self, scaling: str) -> TableProblem:
        if scaling not in self._posed:
            self._posed[scaling] = self._whitened() if scaling == "whiten" else self._solved(scaling)
        return self._posed[scaling]

    @property
    def scalings(self) -> list[str]:
        """Those that gdanim may pick, from the mildest. A penalty needs features of one size to be fair to all."""
        task = self.task
        names = list(task.model.scalings)
        if task.penalty and "on" in names:
            names = names[names.index("on") :]
        has_no_round_bowl = task.penalty.l1 or not (task.model.linear or self.pose("off").minima)
        return [name for name in names if not (name == "whiten" and has_no_round_bowl)]

    def _solved(self, scaling: str) -> TableProblem:
        task, measure = self.task, ranges if scaling == "minmax" else moments
        model, coordinates = (
            (task.model, UNSCALED) if scaling == "off" else task.model.standardised(task.features, measure)
        )
        problem = TableProblem.of(task, model, scaling, coordinates)
        return replace(problem, solution=self._solution(problem, model))

    def _solution(self, problem: TableProblem, model: Model) -> Solution:
        match model:
            case Linear() if not self.task.penalty:
                known = self._orthonormal
                return known.solution.moved(lambda w: problem.from_data(known.to_data(w)))
            case Linear():
                return solve_linear(problem, model)
            case Typed():
                return lowest_curves(problem, model, self._hints)
        return Solution(no_optimum="countless")

    @cached_property
    def _orthonormal(self) -> TableProblem:
        """With no penalty, every scaling of a linear model has the same minima, and they are best found here."""
        assert isinstance(self.task.model, Linear)
        model, coordinates, duplicates = self.task.model.orthonormal(self.task.features)
        problem = TableProblem.of(self.task, model, "whiten", coordinates)
        return replace(problem, solution=solve_linear(problem, model, duplicates))

    def _whitened(self) -> TableProblem:
        task = self.task
        if isinstance(task.model, Network):
            model, coordinates = task.model.whitened(task.features, task.y if task.loss.link.is_identity else None)
            problem = TableProblem.of(task, model, "whiten", coordinates)
            return replace(problem, solution=self._solution(problem, model))
        if task.penalty.l1:
            raise SceneError("scale: whiten mixes the weights, so l1 could not take one to zero. Use --scale on.")
        base = self.pose("off") if not task.model.linear else self.pose("on") if task.penalty else self._orthonormal
        if not (base.solution.minima or task.model.linear):
            raise SceneError("scale: whiten needs the optimum, and none was found. Use --scale off and a --start.")
        if not base.solution.minima or len(base.parameters) > MOST_WHITENED:
            return replace(base, scaling="whiten")
        return _round_at_its_minimum(base)


def _round_at_its_minimum(base: TableProblem) -> TableProblem:
    best = base.solution.minima[0]
    root, level = curvature_root(base, best), base.solution.level.reshape(-1, len(best))
    forward = whitening(np.vstack([root, level]), 1e-13 if base.quadratic else 1e-8)[0]
    unit = np.sqrt(np.square(root * base.scale(best)).sum(axis=0).mean())
    scale = np.full(len(best), unit or 1.0)
    return base.whitened(forward, lambda w: scale)
