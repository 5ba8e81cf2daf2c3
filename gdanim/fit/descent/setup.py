"""All that one run depends on."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from gdanim.arrays import Array, Map, Rows
from gdanim.fit.descent.optimizers import GD, Optimizer
from gdanim.fit.descent.schedules import Schedule, schedule_named
from gdanim.fit.problem.base import Problem
from gdanim.fit.problem.objectives import Objective

EXACT_WORK, EXACT_STEPS = 10_000_000, 64  # steps × rows, and at least so many steps, that are all measured
Filter = Callable[[Any, Array], Array]  # (a setting's value, gradient) -> the gradient that the optimizer sees


@dataclass(frozen=True, eq=False)
class Log:
    """The points of a replay, in data units."""

    name: str
    steps: Rows  # from 0; it may skip some
    path: Array
    note: str  # how its columns were read


@dataclass(frozen=True, eq=False)
class Setup:
    """A replay has a log and no optimizer."""

    problem: Problem
    start: Array  # in data units
    optimizer: Optimizer | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)  # those in use, by the name of their option
    filters: Mapping[str, Filter] = field(default_factory=dict)  # of the settings that act on the gradient
    seed: int = 0
    length: int = 0  # the T of the schedule
    log: Log | None = None

    def but(self, **settings: Any) -> Self:
        """With other settings. None takes one out."""
        return replace(self, settings={**self.settings, **settings})

    @property
    def on_sample(self) -> Self:
        return replace(self, problem=self.problem.sample)

    @property
    def key(self) -> Hashable:
        """Equal for setups that take the same steps."""
        settings = frozenset((name, value) for name, value in self.settings.items() if value is not None)
        return self.problem, self.log, self.start.tobytes(), settings

    @cached_property
    def origin(self) -> Array:
        """The start, where the descent happens."""
        return self.problem.from_data(self.start)

    @property
    def lr(self) -> float | None:
        """None for an exact line search, and while it is still to be picked."""
        return self.settings.get("lr")

    @cached_property
    def batch(self) -> int | None:
        batch = self.settings.get("batch")
        return batch if isinstance(batch, int) else None

    @cached_property
    def schedule(self) -> Schedule | None:
        return schedule_named(self.settings.get("schedule") or "constant")

    @property
    def noise(self) -> float:
        return self.settings.get("noise") or 0

    @property
    def noisy(self) -> bool:
        return bool(self.batch or self.noise)

    @property
    def follows_theory(self) -> bool:
        """Whether each step is the optimizer's own rule on the true gradient, at one rate."""
        return not (self.batch or self.schedule or self.filters)

    @property
    def plain(self) -> bool:
        """Gradient descent on all rows, at one rate."""
        return self.optimizer is GD and self.follows_theory

    @property
    def bounded(self) -> bool:
        """Whether a step is at most about the rate long."""
        return self.optimizer is not None and self.optimizer.bounded

    @property
    def searches(self) -> bool:
        return self.optimizer is not None and self.optimizer.searches

    @cached_property
    def shrinks(self) -> bool:
        """Whether each step meets an l1 penalty by a proximal step, and not through the gradient."""
        optimizer = self.optimizer
        takes_it = optimizer is not None and "shrink" in optimizer.wants and not optimizer.custom
        return takes_it and self.problem.lasso is not None

    @property
    def rate_varies(self) -> bool:
        return self.schedule is not None or self.searches

    @property
    def critical_lr(self) -> float | None:
        """Only where it holds: for plain descent on a quadratic cost."""
        quadratic = self.problem.quadratic
        return quadratic.critical_lr if quadratic and self.plain else None

    @cached_property
    def steps_per_epoch(self) -> int:
        return -(-self.problem.rows // self.batch) if self.batch else 1

    def rows(self, step: int) -> Rows:
        """The training rows whose gradient leads on from `step`."""
        size = self.batch or self.problem.rows
        epoch, index = divmod(step, self.steps_per_epoch)
        if self.settings.get("shuffle") is False:
            return np.arange(index * size, min((index + 1) * size, self.problem.rows))
        return _shuffled(self.problem.rows, self.seed, epoch)[index * size : (index + 1) * size]

    def objective_at(self, step: int) -> Objective:
        """The one whose gradient leads on from `step`."""
        objective = self.problem.on_batch(self.rows(step)) if self.batch else self.problem.objective
        return objective if self.shrinks else self.problem.with_l1(objective)

    def stride(self, step: int) -> int:
        """The steps from one measure of all rows to the next. On a large table, each takes as long as many batches."""
        problem = self.problem
        if problem.sample is problem or not problem.is_defined_everywhere:  # any one step may leave a domain
            return 1
        return min(1 + step // max(EXACT_WORK // problem.work, EXACT_STEPS), self.steps_per_epoch)

    def along(self, measure: Map, path: Array, first: int = 0) -> Array:
        """At each point from step `first` on. Both ends are measured, and a line joins the points that are."""
        if self.stride(first + len(path) - 1) == 1:
            return measure(path)
        rows = [0]
        while rows[-1] < len(path) - 1:
            rows.append(min(rows[-1] + self.stride(first + rows[-1]), len(path) - 1))
        values = measure(path[rows])
        return np.interp(np.arange(len(path)), rows, values) if np.isfinite(values).all() else measure(path)


@lru_cache(maxsize=12)
def _shuffled(rows: int, seed: int, epoch: int) -> Rows:
    # Seeded by epoch, so that any step's batch can be had without the steps before it.
    return np.random.RandomState([seed, epoch]).permutation(rows)
