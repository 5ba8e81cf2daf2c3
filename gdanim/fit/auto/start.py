"""Starts that gdanim picks, where the documented one would not arrive or would show nothing."""

import math
from collections.abc import Iterator

import numpy as np

from gdanim.fit.arrays import Array, spread
from gdanim.fit.models import Linear
from gdanim.fit.problem import Problem
from gdanim.fit.task import Task

SHARES = (1, 0.5, 0.2, 0.05, 0.01)
STEEPNESS = 4  # logits for each standard deviation: enough to take some steps to undo
MOST_OFF = 0.6  # of a parameter's own size, so that it keeps its sign


def near_starts(problem: Problem) -> Iterator[Array]:
    """Round points between a formula's optimum and zero, the farthest first: off the data, yet in its valley."""
    best = problem.solution.minima[0]
    scale = problem.scale(best)
    way = np.where(np.abs(best) > 0.1 * scale, np.minimum(scale, MOST_OFF * np.abs(best)), scale / 2)
    for share in SHARES:
        moves = share * way * np.where(best < 0, 1, -1)
        start = np.array([_rounded(value + move, abs(move)) for value, move in zip(best, moves, strict=True)])
        if np.isfinite([problem.sketch.cost(start), *problem.sketch.gradient(start)]).all() or share == SHARES[-1]:
            yield start


def crosswise_start(task: Task, model: Linear) -> Array:
    """Classes in strips across the last feature. From zeros, a whitened boundary is in its place after one step."""
    column, last = task.features[:, -1], task.features.shape[1]  # its term follows the intercept and the others
    places = np.linspace(-1, 1, model.heads) if model.heads > 1 else np.array([1.0])
    start = np.zeros((model.heads, len(model.powers)))
    start[:, last] = [float(f"{slope:.2g}") for slope in STEEPNESS * places / spread(column)]
    # The outer classes give way to the inner ones. A softmax's start adds up to zero, as its optimum does.
    heights = STEEPNESS / 4 * (np.square(places).mean() - np.square(places))
    start[:, 0] = (heights - start[:, last] * column.mean()).round(1) + 0.0
    if model.heads > 1:
        start[-1, 0] = round(-start[:-1, 0].sum(), 1)
    return start.ravel()


def _rounded(value: float, move: float) -> float:
    return round(float(value), -math.floor(math.log10(move / 2))) + 0.0
