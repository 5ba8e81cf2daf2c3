"""A sweep: whole runs that differ in one setting, and share all that is picked."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gdanim.errors import SceneError
from gdanim.fit.descent.loop import Descent
from gdanim.fit.descent.setup import Setup
from gdanim.fit.optimum.conditioning import curvatures
from gdanim.fit.optimum.tables import Solver
from gdanim.lessons.lesson import Lesson, form_of, has_plain_map, map_of, one_rate
from gdanim.lessons.picks.length import enough_steps
from gdanim.lessons.picks.picker import Picker
from gdanim.lessons.picks.rate import share_of_steepest
from gdanim.lessons.plan import settle
from gdanim.numbers import round_down, round_up
from gdanim.options.settings import SETTINGS, SWEPT, Request

MOST_STEPS = {"lr": 100, "momentum": 200, "l1": 3000, "l2": 3000}  # that are picked
REHEARSED = 6  # runs


def sweep_lesson(option: str) -> Lesson:
    of_the_problem = SETTINGS[option].of == "problem"

    def length(descents: Sequence[Descent]) -> int:
        steps = enough_steps(descents, math.inf) if of_the_problem else enough_steps(descents)
        return min(steps, MOST_STEPS.get(option, steps))

    def panels(setups: Sequence[Setup]) -> tuple[str, ...]:
        setup, form = setups[0], form_of(setups[0])
        if of_the_problem and form and form.kind == "features" and not setup.problem.validation:
            return ("weights",)
        if of_the_problem:
            return "fit", "cost" if setup.problem.validation else "weights"
        return map_of(setup) if form is None or has_plain_map(setup) else "fit", "cost"

    def question(setups: Sequence[Setup]) -> str:
        return "sweep l1 fit" if option == "l1" and "weights" not in panels(setups) else f"sweep {option}"

    return Lesson((option,), question=question, length=length, panels=panels, about_ends=of_the_problem)


def rehearsed(option: str, setups: Sequence[Setup], picker: Picker) -> Sequence[Setup]:
    """The few runs that set the length of all."""
    return [setups[0].but(lr=picker.good(setups[0]))] if option == "lr" else setups[:: -(-len(setups) // REHEARSED)]


def swept(request: Request, option: str, given: Sequence[Any], picker: Picker) -> list[Request]:
    """`given` has the two ends, or all the values, or is empty."""
    if option == "lr":
        named = settle([request | {"lr": value} for value in given or ["good"]], Lesson(), picker)
        base, values = named[0], [each["lr"] for each in named]
        if isinstance(base["lr"], str):
            raise SceneError(f"sweep: {base['optimizer']} finds its own rate, so it has none to move through.")
        values = values if given else _rates(picker.problems.setup(base), picker)
    else:
        values = list(given) or ([0.0, 0.98] if option == "momentum" else _strengths(option, request, picker))
        # A rate that is safe with the least momentum is so with more. A penalty makes the bowl steeper.
        deciding = [min(values), max(values)] if SETTINGS[option].of == "problem" else [min(values)]
        lesson = Lesson(rates=_rate_for_penalties) if SETTINGS[option].of == "problem" else Lesson()
        base = settle([request | {option: value} for value in deciding], lesson, picker)[0]
    return [base | {option: value} for value in (_between(option, values) if len(values) == 2 else values)]


def _rate_for_penalties(requests: Sequence[Request], picker: Picker) -> list[Request]:
    """Only their ends are seen, so a good rate is not one to watch: it is as fast as the steepest bowl allows."""
    weakest, strongest = (picker.problems.setup(each) for each in requests)
    problem = strongest.problem
    if not (requests[0]["lr"] == "good" and strongest.plain and problem.solution.convex):
        return one_rate(requests, picker)
    if problem.kinked:  # it has no curvature but the penalty's
        rate = 1 / (1 / picker.good(weakest) + strongest.settings["l2"])
    else:
        at_zero = np.linalg.eigvalsh(problem.hessian(np.zeros_like(strongest.origin)))[-1]
        rate = share_of_steepest(problem) / max(curvatures(problem)[1], at_zero)
    return [each | {"lr": round_down(rate, 2)} for each in requests]


def _between(option: str, ends: Sequence[float]) -> list[float]:
    """Spaced by ratio, or evenly for momentum and from zero. The ends are kept as they were given."""
    first, last = ends
    evenly = option == "momentum" or not (first and last)
    values = (np.linspace if evenly else np.geomspace)(first, last, SWEPT[option])
    gap = np.abs(np.diff(values) / np.maximum(values[1:], values[:-1])).min()
    digits = max(3, 1 - math.floor(math.log10(gap)) if gap else 0)
    return [first, *(float(f"{value:.{digits}g}") for value in values[1:-1]), last]


def _rates(setup: Setup, picker: Picker) -> list[float]:
    """From a rate that does next to nothing to one that fails."""
    good = picker.good(setup)
    if setup.critical_lr:
        top = 1.05 * setup.critical_lr
    elif setup.bounded:
        top = 20 * good
    elif (setup.optimizer and setup.optimizer.usual_rate) or not setup.problem.minima:
        top = 4 * good
    else:
        top = picker.rate("large", setup)
    return [round_down(min(top / 100, good / 10), 1), round_up(top, 2)]


def _strengths(option: str, request: Request, picker: Picker) -> list[float]:
    """From a penalty that does next to nothing to one that has taken over, under the scaling that it will act on."""
    solver = picker.problems.solver(request)
    assert solver is not None
    may_scale = "on" in solver.task.model.scalings and isinstance(request["lr"], str)
    scaling = "on" if may_scale and request["scale"] != "off" else request["scale"]
    setup = picker.problems.setup(request | {"scale": scaling, "optimizer": "gd"})
    if option == "l2":
        top = 10 * curvatures(setup.problem)[1]
        return [round_down(top / 1000, 1), round_up(top, 1)]
    # Every weight is zero once l1 outweighs the steepest slope at the best fit that has none.
    task, w = solver.task, setup.origin
    if task.model.linear:
        weightless = Solver(replace(task, penalty=replace(task.penalty, l1=0, l2=1e12))).pose(setup.problem.scaling)
        w = np.where(task.model.weights, 0, next(iter(weightless.solution.minima), w))
    steepest = np.abs(setup.problem.gradient(w) * task.model.weights).max() or 1
    return [round_down(steepest / 500, 1), round_up(1.2 * steepest, 2)]
