"""One run as it was asked for, and the problem and setup that follow from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdanim.data.dataset import Dataset
from gdanim.data.parameters import parameter_order
from gdanim.errors import SceneError
from gdanim.fit.arrays import Array
from gdanim.fit.losses import loss_for_classes, loss_named
from gdanim.fit.models import Linear, Typed, model_named
from gdanim.fit.optimizers import Generator, Optimizer, optimizer_named
from gdanim.fit.penalties import Penalty
from gdanim.fit.problem import Problem
from gdanim.fit.schedules import schedule_named
from gdanim.fit.setup import Log, Setup
from gdanim.fit.task import Task, split

REPLAY = "replay"
Start = Sequence[float] | Mapping[str, float]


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
    log: Log | None = None  # of a replay; not an option


class Problems:
    """Those of one table, or the one of a function. Runs that ask for the same one share it, and so its optimum."""

    def __init__(self, subject: Dataset | Problem, validation: float = 0, seed: int = 0) -> None:
        self._subject, self._validation, self._seed = subject, validation, seed
        self._tasks: dict[tuple[Any, ...], Task] = {}

    def task(self, request: Request) -> Task | None:
        if not isinstance(data := self._subject, Dataset):
            return None
        if (key := (request.model, request.cost, request.l2, request.l1)) not in self._tasks:
            loss = loss_for_classes(len(data.y.classes)) if data.y.classes else loss_named(request.cost)
            model, penalty = model_named(request.model, data), Penalty(request.l2, request.l1)
            rows = split(data.rows, self._validation, self._seed)
            self._tasks[key] = Task(model, loss, penalty, data, *rows, self._seed)
        return self._tasks[key]

    def problem(self, request: Request) -> Problem:
        scaling = "off" if request.scale == "auto" else request.scale
        if task := self.task(request):
            return task.pose(scaling)
        if scaling != "off":
            raise SceneError("scale: a function has no features to standardise or whiten.")
        assert isinstance(self._subject, Problem)
        return self._subject

    def setup(self, request: Request) -> Setup:
        """Its rate is left open if it is a word."""
        setup = self.unchecked_setup(request)
        problem = setup.problem
        if not (np.isfinite(problem.cost(setup.origin)) and np.isfinite(problem.gradient(setup.origin)).all()):
            typed = problem.task and isinstance(problem.task.model, Typed)
            also = " and check that the formula is defined at every x" if typed else ""
            raise SceneError(
                f"{'start' if setup.optimizer else 'replay'}: at ({', '.join(f'{v:g}' for v in setup.start[:12])}) the "
                f"cost or its gradient is undefined or too large to compute. Give a start inside its domain{also}."
            )
        return setup

    def unchecked_setup(self, request: Request) -> Setup:
        """Its start may be outside the domain."""
        problem, start = self.problem(request), request.start
        task = problem.task
        w = problem.start if start is None else start_values(start, problem.parameters, has_intercept(task))
        if request.optimizer == REPLAY:
            return Setup(problem, w, log=request.log)
        optimizer, rows = optimizer_named(request.optimizer), len(task.training) if task else 0
        _refuse_what_cannot_run(request, optimizer, problem, rows)
        return Setup(
            problem,
            w,
            optimizer,
            lr=None if isinstance(request.lr, str) or not optimizer.takes_rate else request.lr,
            momentum=optimizer.setting("momentum", request.momentum),
            beta2=optimizer.setting("beta2", request.beta2),
            batch=request.batch if isinstance(request.batch, int) and request.batch < rows else None,
            schedule=schedule_named(request.schedule),
            noise=request.noise,
            seed=self._seed,
        )


def has_intercept(task: Task | None) -> bool:
    return task is not None and isinstance(task.model, Linear) and task.model.heads == 1


def start_values(start: Start, parameters: Sequence[str], intercept: bool) -> Array:
    if isinstance(start, Mapping):
        try:
            return np.take(list(start.values()), parameter_order(list(start), parameters, intercept))
        except SceneError as error:
            raise SceneError(f"start: {error}") from None
    if len(start) != len(parameters):
        names = ", ".join(parameters) if len(parameters) <= 12 else f"{parameters[0]} to {parameters[-1]}"
        raise SceneError(f"start: this problem has the parameters {names}, and got {len(start)} values.")
    return np.array(start, float)


def _refuse_what_cannot_run(request: Request, optimizer: Optimizer, problem: Problem, rows: int) -> None:
    if isinstance(request.batch, int) and request.batch > rows:
        raise SceneError(f"batch: {request.batch:,} is more than the {rows:,} rows. Use 'all' for every row.")
    if "hessian" in optimizer.wants and not optimizer.custom and not problem.smooth:
        raise SceneError(
            f"optimizer: {optimizer.name} needs curvature, and a cost with kinks, as from mae, l1, abs or relu, "
            "has none at them. Use another optimizer."
        )
    few_rows = isinstance(request.batch, int) and request.batch < min(len(problem.parameters), rows)
    if "hessian" in optimizer.wants and not optimizer.custom and few_rows and not request.l2:
        raise SceneError(
            f"batch: {optimizer.name} needs a row for each of the {len(problem.parameters)} parameters, or the "
            "curvature has no inverse. Give a larger batch, or an --l2."
        )
    if request.schedule != "constant" and not optimizer.takes_rate:
        raise SceneError(f"schedule: {optimizer.name} finds its own rate, so it takes no schedule.")
