"""What is minimised, in the coordinates where the descent happens."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from gdanim.fit.arrays import Array, Map, Range, Rows
from gdanim.fit.losses import Loss
from gdanim.fit.objectives import Objective, Tilted
from gdanim.fit.quadratic import Quadratic
from gdanim.fit.scaling import UNSCALED, Scaling
from gdanim.formula import Formula

if TYPE_CHECKING:
    from gdanim.fit.task import Task

SAMPLE_ROWS = 3000
VALUES_AT_ONCE = 200_000  # points × rows × units, to bound the memory


@dataclass(frozen=True, eq=False)
class Function:
    """What a problem with no data is."""

    name: str  # of a named function or a callable; empty for a typed one
    formula: Formula | None  # None for a callable
    window: tuple[Range, ...] = ()  # a named function's usual view


@dataclass(frozen=True, eq=False)
class Solution:
    """What is known of the minima."""

    minima: tuple[Array, ...] = ()  # the lowest first
    lowest: float | None = None  # the cost there
    level: Array = field(default_factory=lambda: np.empty((0, 0)))  # as rows, directions in which no cost changes
    no_optimum: Literal["separable", "duplicate", "tied"] | None = None
    convex: bool = False  # so there are no other minima

    def moved(self, change: Map) -> "Solution":
        level = change(self.level) if len(self.level) else self.level
        return replace(self, minima=tuple(map(change, self.minima)), level=level)


@dataclass(frozen=True, eq=False)
class Problem:
    """Made by `Task.pose` for a table, and by `function_problem` for a function."""

    parameters: tuple[str, ...]
    objective: Objective
    start: Array  # the documented one, in data units
    scale: Map  # how far each parameter must move to matter, near a point
    solution: Solution = field(default_factory=Solution)
    quadratic: Quadratic | None = None
    function: Function | None = None
    # The rest is of a table.
    task: "Task | None" = None
    scaling: str = "off"
    change: Scaling = UNSCALED
    outputs: Callable[[Array, Array], Array] | None = None  # (w, rows of features in data units) -> h
    on_rows: Callable[[Rows, int], Objective] | None = None  # of some training rows, counted as if so many
    with_loss: Callable[[Loss], Objective] | None = None  # the same cost under another loss
    validation: Objective | None = None  # the unpenalised cost of the held-out rows

    def cost(self, w: Array) -> Array:
        return self.objective.cost(w)

    def gradient(self, w: Array) -> Array:
        return self.objective.gradient(w)

    def hessian(self, w: Array) -> Array:
        """For judging and picking: of a large table's sample, and finite."""
        return np.nan_to_num(self.sketch.objective.hessian(w), posinf=0, neginf=0)

    def costs(self, points: Array, objective: Objective | None = None) -> Array:
        """The cost at any number of points."""
        flat = points.reshape(-1, points.shape[-1])
        work = self.work if objective is None or self.task is None else self.task.work
        slices = np.array_split(flat, min(len(flat), 1 + len(flat) * work // VALUES_AT_ONCE) or 1)
        return np.concatenate([(objective or self.objective).cost(part) for part in slices]).reshape(points.shape[:-1])

    def predict(self, w: Array, features: Array) -> Array:
        """For each row of features in data units: a number, the probability of class 1, or one of each class."""
        assert self.task is not None
        assert self.outputs is not None
        prediction = self.task.loss.link(self.outputs(w, features))
        return prediction if self.task.model.heads == 1 else prediction.mT

    def from_data(self, w: Array) -> Array:
        return self.change.from_data(w) if self.scaled else w

    def to_data(self, w: Array) -> Array:
        return self.change.to_data(w) if self.scaled else w

    def gradient_to_data(self, gradient: Array) -> Array:
        return self.change.gradient_to_data(gradient) if self.scaled else gradient

    def data_scale(self, w: Array) -> Array:
        """The scale in data units. A function has no units, and a far start does not make 1 a small number."""
        return self.task.data_scale(self.to_data(w)) if self.task else np.minimum(self.scale(w), 1)

    @property
    def scaled(self) -> bool:
        return self.scaling != "off"

    @property
    def minima(self) -> tuple[Array, ...]:
        """The known ones that stand alone, the lowest first."""
        return () if self.solution.no_optimum == "duplicate" else self.solution.minima

    @property
    def optimum(self) -> Array | None:
        """The lowest point, if it is known and no other is as low."""
        return self.minima[0] if self.minima and not self.solution.no_optimum else None

    @property
    def smooth(self) -> bool:
        """Whether the gradient has no jumps."""
        if self.task:
            return self.task.smooth
        return self.function is None or self.function.formula is None or self.function.formula.smooth

    @property
    def work(self) -> int:
        """About how many values one evaluation of the cost computes."""
        return self.task.work if self.task and not self.task.reducible else len(self.parameters)

    @cached_property
    def sketch(self) -> "Problem":
        """For searches and backgrounds: itself or, where each cost visits a large table, a twin on a sample."""
        return self.sketch_at(self.solution.minima[0] if self.solution.minima else None)

    def sketch_at(self, w: Array | None) -> "Problem":
        """The twin is tilted to have this problem's cost and gradient at `w`, and so the same minimum."""
        task = self.task
        if task is None or self.on_rows is None or task.reducible or len(task.training) <= SAMPLE_ROWS:
            return self
        on_rows, sample = self.on_rows, task.sample
        objective = on_rows(sample, len(task.training))
        if w is not None:
            objective = Tilted.to_match(objective, self.objective, w)
        return replace(
            self, objective=objective, task=task.sampled(), on_rows=lambda rows, count: on_rows(sample[rows], count)
        )
