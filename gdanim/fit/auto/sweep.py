"""The values that a sweep moves through."""

import math
from collections.abc import Sequence

import numpy as np

from gdanim.fit.arrays import Array
from gdanim.fit.auto.picker import Picker
from gdanim.fit.conditioning import curvatures
from gdanim.fit.setup import Setup
from gdanim.fit.task import Task
from gdanim.numbers import round_down, round_up

VALUES = {"lr": 100, "momentum": 60, "l2": 60, "l1": 60}


def between(option: str, ends: Sequence[float]) -> list[float]:
    """Spaced by ratio, or evenly for momentum and from zero. The ends are kept as they were given."""
    first, last = ends
    evenly = option == "momentum" or not (first and last)
    values = (np.linspace if evenly else np.geomspace)(first, last, VALUES[option])
    gap = np.abs(np.diff(values) / np.maximum(values[1:], values[:-1])).min()
    digits = max(3, 1 - math.floor(math.log10(gap)) if gap else 0)
    return [first, *(float(f"{value:.{digits}g}") for value in values[1:-1]), last]


def ends_of(option: str, setup: Setup, picker: Picker) -> tuple[float, float]:
    """From where the option does next to nothing to where it has taken over."""
    problem = setup.problem
    if option == "momentum":
        return 0.0, 0.98
    if option == "lr":
        assert setup.optimizer is not None
        if setup.critical_lr:
            top = 1.05 * setup.critical_lr
        elif setup.optimizer.bounded or setup.optimizer.usual_rate or not problem.minima:
            top = 20 * picker.good(setup) if setup.optimizer.bounded else 4 * picker.good(setup)
        else:
            top = picker.rate("large", setup)
        return round_down(min(top / 100, picker.good(setup) / 10), 1), round_up(top, 2)
    assert problem.task is not None
    if option == "l2":
        top = 10 * curvatures(problem)[1]
        return round_down(top / 1000, 1), round_up(top, 1)
    # Every weight is zero once l1 outweighs the steepest slope at the best fit that has none.
    task, w = problem.task, setup.origin
    if problem.solution.convex:
        w = np.where(task.model.weights, 0, np.repeat(_intercepts(task), len(w) // task.model.heads))
    steepest = np.abs(problem.gradient(w) * task.model.weights).max() or 1
    return round_down(steepest / 500, 1), round_up(1.2 * steepest, 2)


def _intercepts(task: Task) -> Array:
    """About those of the best fit that has no weights."""
    if not task.data.y.classes:
        return np.array([task.y.mean() if task.loss.square else np.median(task.y)])
    logits = np.log(np.bincount(task.y.astype(int), minlength=len(task.data.y.classes)).clip(1))
    return np.asarray(logits if task.model.heads > 1 else np.diff(logits))
