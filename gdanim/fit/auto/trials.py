"""Trial runs, made so that every processor takes the same steps and so picks the same."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np

from gdanim.fit.arrays import Array, Map
from gdanim.fit.arrival import known_minimum
from gdanim.fit.descent import Descent, take_steps
from gdanim.fit.setup import Setup
from gdanim.progress import report

GRADIENT_BITS = 32
MANTISSAS = (1, 1.5, 2, 3, 5, 7)


def coarse(setup: Setup) -> Map:
    """Rounds a gradient to a fixed grid. RMSProp would otherwise magnify a processor's last bit into another path."""
    steep = _reach_and_slope(setup)[1]
    # The odd factor keeps a round slope from standing on the edge between two grids.
    grid = 2.0 ** (np.frexp(1.37 * np.where(steep > 0, steep, 1e-100))[1] - GRADIENT_BITS)
    return lambda gradient: np.rint(gradient / grid) * grid


def ladder(setup: Setup) -> Array:
    """Round rates over seven decades, about the one whose first step would cross the problem."""
    reach, steep = _reach_and_slope(setup)
    assert setup.optimizer is not None
    if setup.optimizer.custom:  # it may need the real cost
        first = (Descent(replace(setup, lr=1e-6)).until(1).path[-1] - setup.origin) / 1e-6
    else:
        first = next(take_steps(setup, 0 * setup.origin, 1.0, lambda _: steep)).w
    crossing = (reach / np.abs(first)).min()
    decade = round(math.log10(crossing)) if 0 < crossing < np.inf else 0
    return np.array([float(f"{m}e{e}") for e in range(decade - 4, decade + 3) for m in MANTISSAS])


def try_rates(setup: Setup, rates: Array, steps: int) -> Array:
    """The path under each rate, indexed by step, rate and parameter."""
    assert setup.optimizer is not None
    paths, rounding = np.full((steps + 1, len(rates), len(setup.origin)), np.nan), coarse(setup)
    paths[0] = setup.origin
    if setup.optimizer.custom:
        for index, lr in enumerate(rates.tolist()):
            path = Descent(replace(setup, lr=lr), rounding).until(steps).path
            paths[: len(path), index] = path
        return paths
    for number, step in enumerate(islice(take_steps(setup, paths[0], rates[:, None], rounding), steps), start=1):
        report("trying rates", number, steps)
        paths[number] = step.w
    return paths


def _reach_and_slope(setup: Setup) -> tuple[Array, Array]:
    """For each parameter: how far it has to go, and how steep the cost can be on the way."""
    problem, w = setup.problem.sketch, setup.origin
    minimum = known_minimum(problem, w)
    reach = problem.scale(w) if minimum is None else np.maximum(problem.scale(minimum), np.abs(minimum - w))
    if len(w) > 500:  # a Hessian would cost more than the trials
        return reach, np.full(len(w), np.abs(problem.gradient(w) * reach).max()) / reach
    return reach, np.abs(problem.gradient(w)) + np.abs(problem.hessian(w)) @ reach
