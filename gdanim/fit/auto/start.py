"""Starts for a formula model, whose documented start of ones is seldom on the data's scale."""

import math
from collections.abc import Iterator

import numpy as np

from gdanim.fit.arrays import Array
from gdanim.fit.problem import Problem

SHARES = (1, 0.5, 0.2, 0.05, 0.01)
MOST_OFF = 0.6  # of a parameter's own size, so that it keeps its sign


def near_starts(problem: Problem) -> Iterator[Array]:
    """Round points between the optimum and zero, the farthest first: plainly off the data, yet in its valley."""
    best = problem.solution.minima[0]
    scale = problem.scale(best)
    way = np.where(np.abs(best) > 0.1 * scale, np.minimum(scale, MOST_OFF * np.abs(best)), scale / 2)
    for share in SHARES:
        moves = share * way * np.where(best < 0, 1, -1)
        start = np.array([_rounded(value + move, abs(move)) for value, move in zip(best, moves, strict=True)])
        if np.isfinite([problem.sketch.cost(start), *problem.sketch.gradient(start)]).all() or share == SHARES[-1]:
            yield start


def _rounded(value: float, move: float) -> float:
    return round(float(value), -math.floor(math.log10(move / 2))) + 0.0
