"""All that one run depends on."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from gdanim.fit.arrays import Array, Rows
from gdanim.fit.objectives import Objective
from gdanim.fit.optimizers import GD, Optimizer
from gdanim.fit.problem import Problem
from gdanim.fit.schedules import Schedule


@dataclass(frozen=True, eq=False)
class Log:
    """The points of a replay, in data units."""

    name: str
    steps: Rows  # from 0; it may skip some
    path: Array
    note: str  # how its columns were read


@dataclass(frozen=True, eq=False)
class Setup:
    """A replay has a log and no optimizer. An exact line search has no rate."""

    problem: Problem
    start: Array  # in data units
    optimizer: Optimizer | None = None
    lr: float | None = None
    momentum: float | None = None
    beta2: float | None = None
    batch: int | None = None
    schedule: Schedule | None = None
    length: int = field(default=0, kw_only=True)  # the T of the schedule
    noise: float = 0
    seed: int = 0
    log: Log | None = None

    @cached_property
    def origin(self) -> Array:
        """The start, where the descent happens."""
        return self.problem.from_data(self.start)

    @property
    def noisy(self) -> bool:
        return bool(self.batch or self.noise)

    @property
    def plain(self) -> bool:
        """Gradient descent on all rows, at one rate."""
        return self.optimizer is GD and self.batch is None and self.schedule is None

    @property
    def searches(self) -> bool:
        """Whether each step tries several rates, and takes one."""
        optimizer = self.optimizer
        return bool(optimizer and not optimizer.custom and (not optimizer.takes_rate or "cost" in optimizer.wants))

    @property
    def rate_varies(self) -> bool:
        return self.schedule is not None or self.searches

    @property
    def critical_lr(self) -> float | None:
        """Only where it holds: for plain descent on a quadratic cost."""
        quadratic = self.problem.quadratic
        return quadratic.critical_lr if quadratic and self.plain else None

    @property
    def steps_per_epoch(self) -> int:
        task = self.problem.task
        return -(-len(task.training) // self.batch) if task and self.batch else 1

    def rows(self, step: int) -> Rows:
        """The training rows whose gradient leads on from `step`."""
        assert self.problem.task is not None
        assert self.batch is not None
        epoch, index = divmod(step, self.steps_per_epoch)
        return _shuffled(len(self.problem.task.training), self.seed, epoch)[index * self.batch :][: self.batch]

    def objective_at(self, step: int) -> Objective:
        if self.batch is None or self.problem.on_rows is None:
            return self.problem.objective
        rows = self.rows(step)
        return self.problem.on_rows(rows, len(rows))


@lru_cache(maxsize=12)
def _shuffled(rows: int, seed: int, epoch: int) -> Rows:
    # Seeded by epoch, so that any step's batch can be had without the steps before it.
    return np.random.RandomState([seed, epoch]).permutation(rows)
