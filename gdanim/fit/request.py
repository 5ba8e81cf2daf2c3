"""One run as it was asked for, and the problems and setups that follow from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdanim.data import Iterates, parameter_order
from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError
from gdanim.fit.arrays import Array
from gdanim.fit.losses import loss_for_classes, loss_named
from gdanim.fit.models import Linear, Typed, model_named
from gdanim.fit.optimizers import Generator, optimizer_named
from gdanim.fit.penalties import Penalty
from gdanim.fit.problem import Problem
from gdanim.fit.schedules import schedule_named
from gdanim.fit.setup import Setup
from gdanim.fit.task import Task, split

REPLAY = "replay"
Start = Sequence[float] | Mapping[str, float]
Reader = Callable[[Sequence[str], bool], Iterates]  # given the parameters, and whether the first is an intercept


@dataclass(frozen=True)
class Request:
    """A run's value of each per-run option."""

    model: str
    cost: str
    l2: float
    l1: float
    optimizer: str | Generator
    lr: float | str
    momentum: float | None
    beta2: float | None
    schedule: str
    noise: float
    batch: int | str
    scale: str
    start: Start | None
    label: str | None


class Tasks:
    """The tasks on one table. Runs that ask for the same one share it, and so its optimum."""

    def __init__(self, data: Dataset, validation: float, seed: int) -> None:
        self._data, self._seed = data, seed
        self._rows = split(data.rows, validation, seed)
        self._made: dict[tuple[Any, ...], Task] = {}

    def of(self, request: Request) -> Task:
        if (key := (request.model, request.cost, request.l2, request.l1)) not in self._made:
            data, classes = self._data, self._data.y.classes
            loss = loss_for_classes(len(classes)) if classes else loss_named(request.cost)
            model, penalty = model_named(request.model, data), Penalty(request.l2, request.l1)
            self._made[key] = Task(model, loss, penalty, data, *self._rows, self._seed)
        return self._made[key]


def has_intercept(task: Task | None) -> bool:
    return task is not None and isinstance(task.model, Linear) and task.model.heads == 1


def start_values(start: Start, parameters: Sequence[str], intercept: bool) -> Array:
    if isinstance(start, Mapping):
        try:
            return np.array(list(start.values()), float)[parameter_order(list(start), parameters, intercept)]
        except SceneError as error:
            raise SceneError(f"start: {error}") from None
    if len(start) != len(parameters):
        names = ", ".join(parameters) if len(parameters) <= 12 else f"{parameters[0]} to {parameters[-1]}"
        raise SceneError(f"start: this problem has the parameters {names}, and got {len(start)} values.")
    return np.array(start, float)


def setup_of(request: Request, problem: Problem, seed: int, start: Array | None = None) -> Setup:
    """Its rate is left open if it is a word. `start` takes the place of the one asked for."""
    task = problem.task
    if start is None:
        asked = request.start
        start = problem.start if asked is None else start_values(asked, problem.parameters, has_intercept(task))
    if request.optimizer == REPLAY:
        return Setup(problem, start)
    optimizer, rows = optimizer_named(request.optimizer), len(task.training) if task else 0
    if isinstance(request.batch, int) and request.batch > rows:
        raise SceneError(f"batch: {request.batch:,} is more than the {rows:,} rows. Use 'all' for every row.")
    if "hessian" in optimizer.wants and not optimizer.custom and not problem.smooth:
        raise SceneError(
            f"optimizer: {optimizer.name} needs curvature, and a cost with kinks, as from mae, l1, abs or relu, "
            "has none at them. Use another optimizer."
        )
    schedule = schedule_named(request.schedule)
    if schedule and not optimizer.takes_rate:
        raise SceneError(f"schedule: {optimizer.name} finds its own rate, so it takes no schedule.")

    def own(name: str, value: float | None) -> float | None:
        default = optimizer.wants.get(name)
        return None if name not in optimizer.wants else default if value is None and isinstance(default, float) else value

    return Setup(
        problem,
        start,
        optimizer,
        lr=None if isinstance(request.lr, str) or not optimizer.takes_rate else request.lr,
        momentum=own("momentum", request.momentum),
        beta2=own("beta2", request.beta2),
        batch=request.batch if isinstance(request.batch, int) and request.batch < rows else None,
        schedule=schedule,
        noise=request.noise,
        seed=seed,
    )


def check_start(setup: Setup, option: str) -> None:
    problem = setup.problem
    if not (np.isfinite(problem.cost(setup.origin)) and np.isfinite(problem.gradient(setup.origin)).all()):
        typed = problem.task and isinstance(problem.task.model, Typed)
        also = " and check that the formula is defined at every x" if typed else ""
        raise SceneError(
            f"{option}: at ({', '.join(f'{value:g}' for value in setup.start[:12])}) the cost or its gradient is "
            f"undefined or too large to compute. Give a start inside its domain{also}."
        )
