"""The one loop: it takes steps from any source of iterates and keeps every one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice

import numpy as np

from gdanim.errors import SceneError
from gdanim.fit.objectives import Array
from gdanim.fit.optimizers import OPTIMIZERS, Gradient, Optimizer
from gdanim.fit.problem import Problem, Rows


@dataclass(frozen=True, eq=False)
class Setup:
    """All that one run depends on. A replay has no optimizer and no rate."""

    problem: Problem
    start: Array  # in data units
    optimizer: Optimizer | None = None
    lr: float | None = None
    momentum: float | None = None
    batch: int | None = None
    seed: int = 0

    @property
    def origin(self) -> Array:
        return self.problem.from_data(self.start)

    @property
    def plain(self) -> bool:
        """Gradient descent on all rows."""
        return self.optimizer is OPTIMIZERS["gd"] and self.batch is None

    @property
    def critical_lr(self) -> float | None:
        """2/λmax: above it, plain descent on a quadratic cost diverges."""
        root = self.problem.root
        return float(2 / np.linalg.norm(root, 2) ** 2) if self.plain and root is not None else None

    def rows(self, step: int) -> Rows:
        """The rows whose gradient leads on from `step`."""
        assert self.problem.model is not None
        rows = self.problem.model.data.rows
        size = self.batch or rows
        epoch, index = divmod(step, -(-rows // size))
        return _shuffled(rows, self.seed, epoch)[index * size : (index + 1) * size]

    def batch_gradient(self, w: Array, step: int) -> Array:
        if self.batch is None or self.problem.model is None:
            return self.problem.objective.gradient(w)
        rows = self.rows(step)
        return self.problem.model.on_rows(rows, len(rows)).gradient(w)

    def gradient(self) -> Gradient:
        """The `grad` that an optimizer is handed: each call takes the next batch."""
        if self.batch is None:
            return self.problem.objective.gradient
        steps = count()
        return lambda w: self.batch_gradient(w, next(steps))

    def iterates(self, grad: Gradient | None = None) -> Iterator[Array]:
        assert self.optimizer is not None
        assert self.lr is not None
        return self.optimizer.iterates(grad or self.gradient(), self.origin, self.lr, self.momentum)


@lru_cache(maxsize=1)
def _shuffled(rows: int, seed: int, epoch: int) -> Rows:
    # Seeded by epoch, so that any step's batch can be had without the steps before it.
    return np.random.RandomState([seed, epoch]).permutation(rows)


@dataclass(frozen=True, eq=False)
class Trajectory:
    path: Array  # a row for each step, from the start, in the problem's coordinates
    costs: Array
    cut_short: bool  # the next step overflowed or left the domain


class Descent:
    """A run in progress, which can be asked for more steps without taking any twice."""

    def __init__(self, setup: Setup, iterates: Iterator[Array] | None = None) -> None:
        self.setup = setup
        self._iterates = setup.iterates() if iterates is None else iterates
        self._paths = [setup.origin[None]]
        self._costs = [setup.problem.costs(self._paths[0])]
        self._taken, self._ended, self._broke = 0, False, False

    def until(self, steps: int) -> Trajectory:
        while self._taken < steps and not self._ended:
            self._advance(min(steps - self._taken, max(16, min(self._taken, 4096))))
        path, costs = np.concatenate(self._paths)[: steps + 1], np.concatenate(self._costs)[: steps + 1]
        end = len(path)
        while end > 1 and not np.isfinite(self.setup.problem.data_gradient(path[end - 1])).all():
            end -= 1
        return Trajectory(path[:end], costs[:end], cut_short=end < len(path) or (self._broke and end <= steps))

    def _advance(self, steps: int) -> None:
        problem = self.setup.problem
        path, taken = np.empty((steps, len(problem.parameters))), 0
        for taken, w in enumerate(islice(self._iterates, steps), start=1):
            if np.shape(w) != path.shape[1:]:
                raise SceneError(f"optimizer: each step must yield {path.shape[1]} parameters, not {w!r}.")
            path[taken - 1] = w
        costs = problem.costs(path[:taken])
        finite = np.isfinite(costs) & np.isfinite(problem.to_data(path[:taken])).all(axis=1)
        kept = taken if finite.all() else int(finite.argmin())
        self._paths.append(path[:kept])
        self._costs.append(costs[:kept])
        self._taken += kept
        self._ended, self._broke = kept < steps, kept < taken
