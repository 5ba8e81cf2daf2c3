"""The cost that a panel draws under its runs, and the plane of two parameters in which it does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
from gdanim.fit.arrays import Array
from gdanim.fit.equation import Equation
from gdanim.fit.models import Linear
from gdanim.fit.penalties import Penalty
from gdanim.fit.problem import SAMPLE_ROWS, Problem

QUICK_WORK = 300  # rows × units


@dataclass(frozen=True, eq=False)
class Terrain:
    picture: Picture
    problem: Problem
    company: tuple[StyledRun, ...]  # the runs to make room for, so that columns on one terrain are framed alike
    without_penalty: bool = False

    @classmethod
    def of(cls, picture: Picture, runs: Sequence[StyledRun], without_penalty: bool = False) -> "Terrain":
        """Where the runs descend or, if they differ in that, the first one's cost in the units of the data."""
        problems = [styled.run.problem for styled in runs]
        task, scalings = problems[0].task, {problem.scaling for problem in problems}
        if task is None:
            return cls(picture, problems[0], picture.runs)
        scaling = scalings.pop() if len(scalings) == 1 else "off"
        penalties = {problem.task.penalty for problem in problems if problem.task}
        if any(penalties) and (without_penalty or len(penalties) > 1):
            bare = replace(task, penalty=Penalty()).pose("on" if scaling == "whiten" else scaling)
            return cls(picture, bare, tuple(runs), without_penalty=True)
        if len(set(problems)) > 1:
            problem = problems[0] if scaling == problems[0].scaling else task.in_data_units(problems[0].scaling)
            return cls(picture, problem, tuple(runs))
        return cls(picture, problems[0], tuple(each for each in picture.runs if each.run.problem is problems[0]))

    def path(self, styled: StyledRun) -> Array:
        return styled.moved(styled.run.path, self.problem)

    def heights(self, styled: StyledRun) -> Array:
        """The terrain's cost along a run."""
        same = styled.run.problem.task is self.problem.task
        return styled.run.costs if same else self.problem.sketch.costs(self.path(styled))

    @cached_property
    def points(self) -> Array:
        """The steps to make room for."""
        return np.vstack([self.path(styled)[: styled.framed] for styled in self.company])

    @cached_property
    def minima(self) -> Array:
        """The known minima or else, unless there is no single one, those that the runs were found to head for."""
        minima = list(self.problem.minima)
        if not minima and not self.problem.solution.no_optimum:
            for run in (styled.run for styled in self.company if styled.run.problem is self.problem):
                if run.minimum is not None:
                    near = 1e-3 * self.problem.scale(run.minimum)
                    minima += [] if any((abs(run.minimum - known) < near).all() for known in minima) else [run.minimum]
        return np.reshape(minima, (-1, len(self.problem.parameters)))

    @cached_property
    def anchor(self) -> Array:
        """The point that a section goes through: the minimum, or the lowest point that a run reaches."""
        best = min(self.company, key=lambda styled: styled.run.costs[: styled.framed].min())
        lowest: Array = self.path(best)[best.run.costs[: best.framed].argmin()]
        if not len(self.minima):
            return lowest
        nearest: Array = self.minima[np.abs(self.minima - lowest).max(axis=1).argmin()]
        return nearest

    @cached_property
    def plane(self) -> list[int]:
        """The two parameters that move most. Among several weights, an intercept is the least telling."""
        moved = np.ptp(np.vstack([self.points, self.anchor]), axis=0) / self.problem.scale(self.anchor)
        if (task := self.problem.task) and isinstance(task.model, Linear) and task.model.weights.sum() > 1:
            moved[~task.model.weights] = -1
        return sorted(np.argsort(-moved, kind="stable")[:2].tolist())

    @cached_property
    def basis(self) -> Array:
        """As rows, how all the parameters move along each axis of the plane."""
        basis = np.eye(len(self.anchor))[self.plane]
        if self.without_penalty and self.problem.quadratic and 0 not in self.plane:
            # The intercept has no penalty, so it follows the weights. Only then do contour and penalty touch.
            hessian = self.problem.hessian(self.anchor)
            basis[:, 0] = -hessian[0, self.plane] / hessian[0, 0]
        return basis

    @property
    def is_quick(self) -> bool:
        """Whether its cost can be had on a fine mesh. A Python function is called once for every point."""
        function = self.problem.function
        return function.formula is not None if function else self.problem.sketch.work < QUICK_WORK

    def lifted(self, points: Array) -> Array:
        """From points of the plane to all the parameters."""
        if len(self.anchor) == 2:
            return points
        return np.asarray(self.anchor + (points - self.anchor[self.plane]) @ self.basis)

    def costs(self, points: Array) -> Array:
        return self.problem.sketch.costs(self.lifted(points))

    @cached_property
    def unit_ring(self) -> Array | None:
        """The matrix that takes a circle to a contour close round the minimum, if that is an ellipse."""
        if not len(self.minima):
            return None
        try:
            if quadratic := self.problem.quadratic:  # whose root keeps the digits that its square would lose
                return np.asarray(np.linalg.inv(np.linalg.qr(quadratic.root @ self.basis.T, mode="r")))
            curvature = self.basis @ self.problem.hessian(self.anchor) @ self.basis.T
            return np.asarray(np.linalg.inv(np.linalg.cholesky(curvature).T))
        except np.linalg.LinAlgError:
            return None

    @cached_property
    def titles(self) -> tuple[str, str]:
        symbols, look, task = self.picture.parameters(self.problem), self.picture.look, self.problem.task
        if task is None:
            return look.xlabel or symbols[self.plane[0]], look.ylabel or symbols[self.plane[1]]
        meanings = meanings_of(self.picture, self.company[0], self.problem)

        def title(j: int) -> str:
            if meanings[j] and task.model.weights[j] and not is_straight_line(self.problem):
                return self.picture.say("weight of", name=meanings[j], symbol=symbols[j])
            return f"{meanings[j]} {symbols[j]}".strip()

        return title(self.plane[0]), title(self.plane[1])

    @property
    def remarks(self) -> list[str]:
        say, task, problem = self.picture.say, self.problem.task, self.problem
        if task is None:
            return []
        losses = {styled.run.settings["cost"] for styled in self.company}
        sampled = problem.sketch is not problem
        return [
            say("without penalty") if self.without_penalty else "",
            say("cost shown", name=say(f"name {task.loss.name}", or_else=task.loss.name)) if len(losses) > 1 else "",
            say("sample", shown=f"{SAMPLE_ROWS:,}", rows=f"{len(task.training):,}") if sampled else "",
        ]


def is_straight_line(problem: Problem) -> bool:
    return bool(problem.task and isinstance(problem.task.model, Linear) and len(problem.parameters) == 2)


def meanings_of(picture: Picture, styled: StyledRun, problem: Problem) -> list[str]:
    """What each parameter stands for, in a few words; "" where nothing short can be said."""
    task, equation = problem.task, Equation.of(styled.run)
    if task is None or equation is None:
        return [""] * len(problem.parameters)
    if is_straight_line(problem):
        scaled = problem.scaled and not task.data.y.classes
        return [picture.say(key) for key in (("height at mean", "rise per sd") if scaled else ("intercept", "slope"))]
    if problem.scaling == "whiten":
        return [""] * len(problem.parameters)
    names = [picture.name_of(column.name) for column in task.data.x]
    if equation.powers.sum(axis=1).max() > 1:
        names = ["x"] if len(names) == 1 else [name if len(name) == 1 else f"({name})" for name in names]
    terms = [picture.say("intercept"), *replace(equation, centre=0 * equation.centre).terms(names)[1:]]
    if task.model.heads == 1:
        return terms
    return [f"{name}{picture.say('colon')}{term}" for name in picture.classes_of(task.data.y) for term in terms]
