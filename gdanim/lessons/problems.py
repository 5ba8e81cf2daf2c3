"""From a request to its problem and its setup."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gdanim.arrays import Array
from gdanim.data.dataset import Dataset
from gdanim.data.parameters import parameter_order
from gdanim.errors import SceneError
from gdanim.fit.descent.optimizers import REPLAY, Optimizer, optimizer_named
from gdanim.fit.descent.setup import Setup
from gdanim.fit.optimum.tables import Solver
from gdanim.fit.problem.base import Problem
from gdanim.fit.problem.models import loss_of, model_named
from gdanim.fit.problem.penalties import Penalty
from gdanim.fit.problem.table import TableProblem
from gdanim.fit.problem.task import Task, split
from gdanim.numbers import short
from gdanim.options.settings import SETTINGS, Request
from gdanim.options.values import Start


class Problems:
    """Those of one table, or the one of a function. Runs that ask for the same one share it, and so its optimum."""

    def __init__(self, subject: Dataset | Problem, validation: float = 0, seed: int = 0) -> None:
        self._subject, self._validation, self._seed = subject, validation, seed
        self._solvers: dict[tuple[Any, ...], Solver] = {}

    def solver(self, request: Request) -> Solver | None:
        """None for a function."""
        return self._solver(request, self._subject) if isinstance(self._subject, Dataset) else None

    def _solver(self, request: Request, data: Dataset) -> Solver:
        key = tuple(request[name] for name, setting in SETTINGS.items() if setting.of == "problem")
        if key not in self._solvers:
            model, rows = model_named(request["model"], data), split(data.rows, self._validation, self._seed)
            if (loss := loss_of(model, data, request["cost"])).margin == 0 and (request["l2"] or request["l1"]):
                raise SceneError("A perceptron has no margin, so a penalty only shrinks it to zero. Use --model svm.")
            task = Task(model, loss, Penalty(request["l2"], request["l1"]), data, *rows, self._seed)
            hints = [start_values(request["start"], model.parameters, model.has_intercept)] if request["start"] else []
            self._solvers[key] = Solver(task, hints)
        return self._solvers[key]

    def problem(self, request: Request) -> Problem:
        scaling = "off" if request["scale"] == "auto" else request["scale"]
        if isinstance(self._subject, Dataset):
            return self._solver(request, self._subject).pose(scaling)
        if scaling != "off":
            raise SceneError("scale: a function has no features to standardise or whiten.")
        return self._subject

    def has_intercept(self, request: Request) -> bool:
        solver = self.solver(request)
        return solver is not None and solver.task.model.has_intercept

    def setup(self, request: Request) -> Setup:
        """Its rate is left open if it is a word."""
        setup = self.unchecked_setup(request)
        if not can_start(setup):
            also = _rows_to_blame(setup.problem, setup.origin) if isinstance(setup.problem, TableProblem) else ""
            raise SceneError(
                f"{'start' if setup.optimizer else 'replay'}: at ({', '.join(f'{v:g}' for v in setup.start[:12])}) the "
                f"cost or its gradient is undefined or too large to compute. Give a start inside its domain.{also}"
            )
        return setup

    def unchecked_setup(self, request: Request) -> Setup:
        """Its start may be outside the domain."""
        problem, start = self.problem(request), request["start"]
        w = problem.start if start is None else start_values(start, problem.parameters, self.has_intercept(request))
        if request["optimizer"] == REPLAY:
            scale = {"scale": request["scale"]} if problem.scaled else {}
            return Setup(problem, w, settings=self._of_the_problem(request) | scale, log=request["replay"])
        optimizer = optimizer_named(request["optimizer"])
        _refuse_what_cannot_run(request, optimizer, problem)
        settings = _of_the_steps(request, optimizer, problem) | self._of_the_problem(request)
        filters = {name: each.filter for name, each in SETTINGS.items() if each.filter and settings.get(name)}
        return Setup(problem, w, optimizer, settings, filters, self._seed)

    def _of_the_problem(self, request: Request) -> dict[str, Any]:
        if (solver := self.solver(request)) is None:
            return {}
        settings = {name: request[name] for name, setting in SETTINGS.items() if setting.of == "problem"}
        return settings | {"model": solver.task.model.name, "cost": solver.task.loss.name}


def can_start(setup: Setup) -> bool:
    problem = setup.problem
    return bool(np.isfinite(problem.cost(setup.origin)) and np.isfinite(problem.gradient(setup.origin)).all())


def _rows_to_blame(problem: TableProblem, w: Array) -> str:
    """A few rows may be outside the formula's domain under any start, as 0 is for log(x)."""
    features = problem.task.features
    fails = ~np.isfinite(problem.outputs(w, features)).reshape(-1, len(features)).all(axis=0)
    x = ", ".join(short(value, 6) for value in features[fails.argmax()])
    where = f", and fails at {x} (--where leaves rows out)" if fails.any() and not fails.all() else ""
    return f' The formula must be defined at every x{where}. A large x may need a shift, as in --x "year - 2000".'


def _of_the_steps(request: Request, optimizer: Optimizer, problem: Problem) -> dict[str, Any]:
    """The values in use. The start is not among them, because a setup has it in numbers."""
    settings = {
        name: optimizer.setting(name, request[name]) if setting.of == "optimizer" else request[name]
        for name, setting in SETTINGS.items()
        if name != "start" and (problem.rows or not setting.needs_rows)
    }
    if isinstance(request["lr"], str) or not optimizer.takes_rate:
        settings["lr"] = None
    if request["batch"] == problem.rows:
        settings["batch"] = "all"
    if not isinstance(settings.get("batch"), int):
        settings["shuffle"] = None
    return settings | {"scale": problem.scaling if problem.rows else None}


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


def _refuse_what_cannot_run(request: Request, optimizer: Optimizer, problem: Problem) -> None:
    batch, rows, count = request["batch"], problem.rows, len(problem.parameters)
    if isinstance(batch, int) and batch > rows:
        raise SceneError(f"batch: {batch:,} is more than the {rows:,} rows. Use 'all' for every row.")
    needs_curvature = "hessian" in optimizer.wants and not optimizer.custom
    if needs_curvature and not problem.smooth:
        raise SceneError(
            f"optimizer: {optimizer.name} needs curvature, and a cost with kinks, as from mae, l1, abs or relu, "
            "has none at them. Use another optimizer."
        )
    if needs_curvature and isinstance(batch, int) and batch < min(count, rows) and not request["l2"]:
        raise SceneError(
            f"batch: {optimizer.name} needs a row for each of the {count} parameters, or the "
            "curvature has no inverse. Give a larger batch, or an --l2."
        )
    for name in ("schedule", "clip"):
        if request[name] not in (None, "constant") and not optimizer.takes_rate:
            raise SceneError(f"{name}: {optimizer.name} finds its own rate, so it takes no {name}.")
    if optimizer.searches and isinstance(problem, TableProblem) and problem.task.loss.margin == 0:
        raise SceneError(f"optimizer: a perceptron's cost is lowest at zero weights, so {optimizer.name} would stall.")
