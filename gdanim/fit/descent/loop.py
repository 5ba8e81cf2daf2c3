"""The one loop. It owns the step: it advances the batch, applies the schedule and records what was used."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from operator import attrgetter
from typing import Any

import numpy as np

from gdanim.arrays import Array, Map, Rows
from gdanim.errors import SceneError
from gdanim.fit.descent.optimizers import Rate, Update
from gdanim.fit.descent.setup import Setup
from gdanim.fit.problem.penalties import shrink
from gdanim.progress import report

WORK_BETWEEN_REPORTS = 20_000_000
Disturbance = Map | None  # changes each gradient, to see or to remove the effect of rounding


def take_steps(setup: Setup, w: Array, lr: Rate | None, disturb: Disturbance = None) -> Iterator[Update]:
    """Steps from `w`, which may be a stack of points with a column of rates."""
    optimizer, problem = setup.optimizer, setup.problem
    assert optimizer is not None
    factors = setup.schedule.factors(setup.length) if setup.schedule else None
    rate: Any = lr if lr is None or (optimizer.custom and factors is None) else np.array(lr, float)
    random, noise = np.random.RandomState([setup.seed, 1, 0]) if setup.noise else None, np.zeros(w.shape[-1])
    changes: list[Map] = [partial(np.add, noise)] if random else []
    changes += [partial(change, setup.settings[name]) for name, change in setup.filters.items()]
    changes += [disturb] if disturb else []
    objective, tol, batch = setup.objective_at(0), setup.settings.get("tol"), setup.batch
    unknown = used = np.full(w.shape, np.nan)  # the first gradient of the step being taken

    def grad(point: Array) -> Array:
        nonlocal used
        gradient = objective.gradient(point)
        for change in changes:
            gradient = change(gradient)
        if used is unknown:
            used = gradient
        return gradient

    offered = {
        **setup.settings,
        "cost": lambda point: objective.cost(point),
        "hessian": lambda point: objective.hessian(point),
        "shrink": (lambda point: shrink(point, rate * problem.lasso)) if setup.shrinks else None,
    }
    extras = {name: value for name, value in offered.items() if name in optimizer.wants and value is not None}
    updates: Iterator[Update]
    if optimizer.custom:  # it may change the arrays that it gets
        points = optimizer.generator(lambda point: grad(point).copy(), w.copy(), rate, **extras)
        updates = (Update(_checked(point, w)) for point in points)
    else:
        updates = optimizer.generator(grad, w, rate, **extras)
    for step in count() if factors is None else range(len(factors)):
        if batch:
            objective = setup.objective_at(step)
        if random:
            noise[:] = setup.noise * random.standard_normal(len(noise))
        if factors is not None:
            rate[...] = lr * factors[step]
        used = unknown
        if (update := next(updates, None)) is None:  # the user's own may end
            return
        update.gradient = used
        if update.lr is None:
            update.lr = lr if factors is None else lr * factors[step]
        yield update
        if tol and np.linalg.norm(update.w - w) < tol:
            return
        w = update.w


def _checked(point: Any, start: Array) -> Array:
    if np.shape(point) != start.shape:
        raise SceneError(f"optimizer: each step must yield {len(start)} parameters, not {point!r}.")
    return np.array(point, float)


@dataclass(frozen=True, eq=False)
class Trajectory:
    """A row for each point, in the problem's coordinates. The rates and so on are of the step that leaves it."""

    steps: Rows
    path: Array
    costs: Array
    rates: Array
    gradients: Array | None
    velocities: Array | None
    squares: Array | None
    beyond: Array | None  # where the step from the last point leads
    cut_short: bool  # that step was asked for, but overflowed or left the domain


class Descent:
    """A run in progress, which can be asked for more steps without taking any twice."""

    def __init__(self, setup: Setup, disturb: Disturbance = None) -> None:
        self.setup, self.disturbed = setup, disturb is not None
        log = setup.log
        self._source = (
            map(Update, setup.problem.from_data(log.path[1:]))
            if log
            else take_steps(setup, setup.origin, setup.lr, disturb)
        )
        self._paths = [setup.origin[None]]
        self._costs = [setup.problem.costs(self._paths[0])]
        self._records: dict[str, list[Array]] = {name: [] for name in ("lr", "gradient", "velocity", "squares")}
        self._taken, self._ended, self._broke = 0, False, False

    @property
    def open_ended(self) -> bool:
        """Whether it has a future beyond the steps asked for."""
        return self._looks_on and self.setup.schedule is None

    @property
    def _looks_on(self) -> bool:
        """A user's generator is never asked for a step that is not shown."""
        return self.setup.optimizer is not None and not self.setup.optimizer.custom

    def until(self, steps: int) -> Trajectory:
        problem, log = self.setup.problem, self.setup.log
        wanted = int(log.steps.searchsorted(steps, "right")) - 1 if log else steps
        needed = wanted + 1 if self._looks_on else wanted  # to record the step that leaves the last point
        while self._taken < needed and not self._ended:
            report("fitting", self._taken, wanted)
            most = int(np.clip(WORK_BETWEEN_REPORTS * self.setup.stride(self._taken) // problem.work, 1, 4096))
            self._advance(min(needed - self._taken, max(16, self._taken), most))
        path, costs = _joined(self._paths), _joined(self._costs)
        end = reached = min(len(path), wanted + 1)
        while end > 1 and not np.isfinite(problem.gradient_to_data(problem.sample.gradient(path[end - 1]))).all():
            end -= 1
        skips = self.setup.stride(end - 1) > 1
        rates, gradients, velocities, squares = (_padded(parts, end) for parts in self._records.values())
        return Trajectory(
            steps=log.steps[:end] if log else np.arange(end),
            path=path[:end],
            costs=np.append(costs[: end - 1], problem.costs(path[end - 1])) if skips else costs[:end],
            rates=np.full(end, np.nan) if rates is None else rates,
            gradients=gradients,
            velocities=velocities,
            squares=squares,
            beyond=path[end] if end < len(path) else None,
            cut_short=end < reached or (self._broke and end <= wanted),
        )

    def _advance(self, steps: int) -> None:
        problem, taken = self.setup.problem, list(islice(self._source, steps))
        if not taken:
            self._ended = True
            return
        path = np.array([update.w for update in taken])
        costs = self.setup.along(problem.costs, path, self._taken + 1)
        finite = np.isfinite(costs) & np.isfinite(problem.to_data(path)).all(axis=1)
        kept = len(path) if finite.all() else int(finite.argmin())
        self._paths.append(path[:kept])
        self._costs.append(costs[:kept])
        for name, parts in self._records.items():
            if getattr(taken[0], name) is not None:
                parts.append(np.array(list(map(attrgetter(name), taken))))
        self._taken += kept
        self._ended, self._broke = kept < steps, kept < len(path)


def _joined(parts: list[Array]) -> Array:
    """It takes the place of the parts, so that a long run is held once."""
    if len(parts) > 1:
        parts[:] = [np.concatenate(parts)]
    return parts[0]


def _padded(parts: list[Array], length: int) -> Array | None:
    if not parts:
        return None
    values = _joined(parts)[:length]
    missing = np.full((length - len(values), *values.shape[1:]), np.nan)
    return np.concatenate([values, missing]) if len(missing) else values
