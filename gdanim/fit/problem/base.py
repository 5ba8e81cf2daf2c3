"""What is minimised, in the coordinates where the descent happens."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from gdanim.arrays import Array, Map, Rows, in_slices
from gdanim.fit.problem.objectives import Lasso, Objective
from gdanim.fit.problem.quadratic import Quadratic
from gdanim.fit.problem.scaling import UNSCALED, Coordinates

# Why there is no one lowest point. `unsure`: a search may have missed it. `countless`: too many to search among.
# `separated`: any boundary that separates the classes will do. `inseparable`: only such a one would, and there is none.
NoOptimum = Literal["separable", "separated", "inseparable", "duplicate", "tied", "unsure", "countless"]


@dataclass(frozen=True, eq=False)
class Solution:
    """What is known of the minima."""

    minima: tuple[Array, ...] = ()  # the lowest first
    lowest: float | None = None  # the cost there
    level: Array = field(default_factory=lambda: np.empty((0, 0)))  # as rows, directions in which no cost changes
    no_optimum: NoOptimum | None = None
    convex: bool = False  # so there are no other minima
    peters_out: bool = False  # the ground only flattens, and the one "minimum" is where a search gave up

    def moved(self, change: Map) -> "Solution":
        level = change(self.level) if len(self.level) else self.level
        return replace(self, minima=tuple(map(change, self.minima)), level=level)

    def nearest(self, w: Array) -> Array | None:
        """The known minimum that is nearest to `w`. On a level floor, the nearest point of it."""
        if not self.minima:
            return None
        best = min(self.minima, key=lambda minimum: float(np.abs(minimum - w).max()))
        if len(self.level):
            best = best + np.linalg.lstsq(self.level.T, w - best)[0] @ self.level
        return best


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem:
    """What descent and its verdict may ask of a table's problem and of a function's alike."""

    parameters: tuple[str, ...]
    objective: Objective  # without any l1 penalty, whose corners some steps and searches treat apart
    start: Array  # the documented one, in data units
    scale: Map  # how far each parameter must move to matter, near a point
    solution: Solution = field(default_factory=Solution)
    quadratic: Quadratic | None = None  # the whole cost, if that is one
    validation: Objective | None = None  # the unpenalised cost of the held-out rows
    scaling: str = "off"
    coordinates: Coordinates = UNSCALED
    rows: int = 0  # that it is trained on
    work: int = 1  # about how many values one evaluation of the cost computes
    smooth: bool = True  # whether the gradient has no jumps
    kinked: bool = False  # whether the loss has a corner, round which a constant rate hovers for ever
    shows_parameters: bool = True  # on a map or in an equation; a bent boundary has too many for either
    is_defined_everywhere: bool = False  # so that a cost which is no number has overflowed
    lasso: Array | None = None  # the l1 strength on each parameter
    penalty_at: Map = lambda w: np.zeros(w.shape[:-1])

    def cost(self, w: Array) -> Array:
        return self.with_l1(self.objective).cost(w)

    def gradient(self, w: Array) -> Array:
        return self.with_l1(self.objective).gradient(w)

    def with_l1(self, objective: Objective) -> Objective:
        """The whole cost, from its own objective or that of a batch."""
        return objective if self.lasso is None else Lasso(objective, self.lasso)

    def hessian(self, w: Array) -> Array:
        """For judging and picking: of a large table's sample, and finite."""
        return np.nan_to_num(self.sample.objective.hessian(w), posinf=0, neginf=0)

    def costs(self, points: Array) -> Array:
        """The cost at any number of points."""
        return in_slices(self.cost, points, self.work)

    def held_out_costs(self, points: Array) -> Array | None:
        return in_slices(self.validation.cost, points, self.work) if self.validation else None

    def on_batch(self, rows: Rows) -> Objective:
        """The objective of some of the training rows."""
        return self.objective

    def fit_gaps(self, points: Array, target: Array) -> Array:
        """How far the model at each point is from that at `target`, as a share of the spread of y."""
        return np.zeros(points.shape[:-1])

    def slope_has_a_bound(self, lr: float) -> bool:
        """Whether steps at this rate can bounce, but never grow without limit."""
        return False

    def from_data(self, w: Array) -> Array:
        return self.coordinates.from_data(w) if self.scaled else w

    def to_data(self, w: Array) -> Array:
        return self.coordinates.to_data(w) if self.scaled else w

    def gradient_to_data(self, gradient: Array) -> Array:
        return self.coordinates.gradient_to_data(gradient) if self.scaled else gradient

    def data_scale(self, w: Array) -> Array:
        """The scale in data units. A function has no units, and a far start does not make 1 a small number."""
        return np.minimum(self.scale(w), 1)

    @property
    def scaled(self) -> bool:
        return self.scaling != "off"

    @property
    def minima(self) -> tuple[Array, ...]:
        """The known ones that stand alone, the lowest first."""
        return () if self.solution.no_optimum == "duplicate" or self.solution.peters_out else self.solution.minima

    @property
    def optimum(self) -> Array | None:
        """The lowest point, if it is known and no other is as low."""
        return self.minima[0] if self.minima and not self.solution.no_optimum else None

    @property
    def bowl(self) -> Quadratic | None:
        """The objective, if that is a quadratic. Unlike `quadratic`, it may have an l1 penalty on top."""
        return self.objective if isinstance(self.objective, Quadratic) else self.quadratic

    @property
    def has_countless_minima(self) -> bool:
        return self.solution.no_optimum == "countless"

    @cached_property
    def sample(self) -> Self:
        """For searches and backgrounds: itself or, where each cost visits a large table, a twin on some rows."""
        return self.sample_at(self.solution.minima[0] if self.solution.minima else None)

    def sample_at(self, w: Array | None) -> Self:
        """The twin is tilted to have this problem's cost and gradient at `w`, and so the same minimum."""
        return self
