"""The cost over a plane of two parameters, as the contour and surface panels show it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.draw.actor import Actor
from gdanim.draw.cast import Cast
from gdanim.draw.framing import Window, contour_window, extended, fitted
from gdanim.draw.sheet import Cell
from gdanim.fit.objectives import Array
from gdanim.fit.problem import SAMPLE_ROWS, Problem


@dataclass(frozen=True, eq=False)
class Terrain:
    """A problem in the space where a cell's runs descend, framed alike in every cell that shares the space."""

    cast: Cast
    problem: Problem
    company: tuple[Actor, ...]

    @classmethod
    def of(cls, cast: Cast, cell: Cell) -> "Terrain":
        spaces = {actor.run.problem for actor in cell.actors}
        if len(spaces) > 1:
            return cls(cast, cast.problem, cast.actors)
        (problem,) = spaces
        return cls(cast, problem, tuple(actor for actor in cast.actors if actor.run.problem is problem))

    @cached_property
    def points(self) -> Array:
        """The steps to make room for."""
        return np.vstack([actor.path_in(self.problem)[: actor.framed] for actor in self.company])

    @cached_property
    def minima(self) -> Array:
        """The known minima or else, unless there is no single one, those that the runs were found to head for."""
        minima = list(self.problem.minima)
        if not minima and not self.problem.no_optimum:
            minima = [actor.run.minimum for actor in self.company if actor.run.minimum is not None]
        return np.reshape(minima, (-1, len(self.problem.parameters)))

    @cached_property
    def anchor(self) -> Array:
        """The point that a section goes through: the minimum, or the lowest point that a run reaches."""
        best = min(self.company, key=lambda actor: actor.run.costs[: actor.framed].min())
        lowest: Array = best.path_in(self.problem)[best.run.costs[: best.framed].argmin()]
        if not len(self.minima):
            return lowest
        nearest: Array = self.minima[np.abs(self.minima - lowest).max(axis=1).argmin()]
        return nearest

    @cached_property
    def plane(self) -> list[int]:
        """The two parameters that move most. Among several weights, the intercept is the least telling."""
        moved = np.ptp(self.points, axis=0) / self.problem.scale(self.anchor)
        if len(moved) > 2 and self.problem.model and self.problem.model.terms:
            moved[0] = -1
        return sorted(np.argsort(-moved, kind="stable")[:2].tolist())

    @property
    def titles(self) -> tuple[str, str]:
        look, (x, y) = (self.cast.look, (self.cast.parameters[j] + "′" * self.problem.scaled for j in self.plane))
        return (x, y) if self.problem.model else (look.xlabel or x, look.ylabel or y)

    @property
    def notes(self) -> list[str]:
        scaling = self.cast.words.standardised if self.problem.scaled else ""
        return [scaling, self.cast.sample_note(SAMPLE_ROWS, self.problem.rows_per_cost)]

    def costs(self, x: Array, y: Array) -> Array:
        points = np.tile(self.anchor, (*x.shape, 1))
        points[..., self.plane] = np.stack([x, y], axis=-1)
        return self.problem.costs(points, sketch=True)

    @cached_property
    def unit_ring(self) -> Array | None:
        """The matrix that takes a circle to a contour close round the minimum, if that is an ellipse."""
        if not len(self.minima):
            return None
        try:
            if (root := self.problem.root) is not None:  # which keeps the digits that its square would lose
                return np.asarray(np.linalg.inv(np.linalg.qr(root[:, self.plane], mode="r")))
            curvature = self.problem.hessian(self.anchor)[np.ix_(self.plane, self.plane)]
            return np.asarray(np.linalg.inv(np.linalg.cholesky(curvature).T))
        except np.linalg.LinAlgError:
            return None

    def window(self, aspect: float) -> Window:
        problem, look, points = self.problem, self.cast.look, self.points[:, self.plane]
        if problem.window:
            kept = [actor.run.path[: 1 if actor.diverges else None] for actor in self.company]
            x, y = map(extended, problem.window, np.vstack(kept).T)
            window = fitted(x, y, aspect)
        else:
            scale = problem.scale(self.anchor)[self.plane]
            shape = scale if self.unit_ring is None else np.linalg.norm(self.unit_ring, axis=1)
            window = contour_window(points, self.minima[:, self.plane], shape, aspect)
        if problem.model or not (look.xlim or look.ylim):
            return window
        (left, right), (bottom, top) = look.xlim or window.x, look.ylim or window.y
        return Window((left, right), (bottom, top), equal=abs((right - left) / (top - bottom) / aspect - 1) < 0.01)
