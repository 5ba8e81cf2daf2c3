"""Turn `small`, `good` and `large` into a learning rate for this very problem."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gdanim.errors import SceneError
from gdanim.fit.descent import Descent, Setup
from gdanim.fit.length import enough_steps
from gdanim.fit.minima import local_minimum
from gdanim.fit.objectives import Array
from gdanim.fit.problem import Problem
from gdanim.fit.verdict import NEARBY, arrived, nearest_minimum, remaining, staying_from

WORDS = ("small", "good", "large")
WATCHABLE = 110  # steps: a run that arrives sooner is over before the eye has followed it
TRIAL_STEPS = (200, 1200)


class Rates:
    """What each word means for one setup, in two digits, so that it can be typed back. `good` is sought once."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def named(self, word: str) -> float:
        if word == "small":
            return _small(replace(self.setup, lr=self.good))
        return self.good if word == "good" else _large(self.setup, lambda: self.good)

    @cached_property
    def good(self) -> float:
        setup = self.setup
        return _two_digits(_good_on_a_quadratic(setup.problem) if setup.critical_lr else _good_by_trial(setup))


def plain_steps(problem: Problem) -> float:
    """About how many steps plain descent needs on a convex problem at a calm rate."""
    least, most = _curvatures(problem)
    return 9 * most / least


def _two_digits(value: float, up: bool = False) -> float:
    exponent = math.floor(math.log10(value)) - 1
    digits = round(value / 10.0**exponent, 6)
    return float(f"{math.ceil(digits) if up else math.floor(digits)}e{exponent}")


def _curvatures(problem: Problem) -> tuple[float, float]:
    """The least and greatest, leaving out the level directions of duplicate features."""
    if problem.root is not None:
        curvatures = np.linalg.svd(problem.root, compute_uv=False) ** 2
    else:
        curvatures = np.linalg.eigvalsh(problem.hessian(problem.start if problem.optimum is None else problem.optimum))
    most = curvatures.max()
    if problem.no_optimum == "duplicate":
        curvatures = curvatures[curvatures > (1e-9 if problem.root is None else 1e-26) * most]
    return max(curvatures.min(), 1e-100 * most), most


def _good_on_a_quadratic(problem: Problem) -> float:
    """Slow enough to watch in a round bowl; in a long valley, as fast as its steep sides allow."""
    least, most = _curvatures(problem)
    in_a_hurry = 9000 < plain_steps(problem) < 25_000  # only a zigzag arrives within the steps on offer
    return min(0.15 / least, (1.8 if in_a_hurry else 0.8) / most)


def _good_by_trial(setup: Setup) -> float:
    """The gentlest rate that arrives about as soon as any. Failing that, a calm one that gets close."""
    assert setup.optimizer is not None
    problem, rates = setup.problem, _ladder(setup)
    left = np.ones((1, len(rates)))
    for steps in TRIAL_STEPS:
        paths = _trial(setup, rates, steps)
        costs = problem.costs(paths[[*range(8), *range(10, steps + 1, steps // 40)]], sketch=True)
        costs[~np.isfinite(costs)] = np.inf
        calm = costs.max(axis=0) <= costs[0] + 1e-9 * np.abs(costs[0])
        late = costs[-10:].mean(axis=0)
        minima = list(problem.minima)
        if problem.no_optimum != "separable":
            ends = paths[-1, sorted({late.argmin(), np.where(calm, late, np.inf).argmin()})]
            minima += [w for end in ends if (w := local_minimum(problem.sketch, end, problem.scale)) is not None]
        if not minima:
            if problem.model is None or problem.no_optimum:
                return _steady(problem, rates, paths)
            continue
        left = np.min([remaining(problem, paths, minimum) for minimum in minima], axis=0)
        arrivals = staying_from(np.any([arrived(problem, paths, minimum) for minimum in minima], axis=0))
        # A bounded optimizer can arrive at any rate, and then hovers as widely as that rate is large.
        if (there := (arrivals <= 0.8 * steps) & (calm | (not setup.optimizer.bounded))).any():
            # One that climbs first, or leaps most of the way in one step, teaches less.
            return _gentlest(rates[there], (arrivals * np.where(calm & (left[1] > 0.45), 1, 3))[there])
    calm |= ~calm.any()
    approaches = staying_from(left < NEARBY)
    if (close := calm & (approaches <= 0.8 * (len(left) - 1))).any():
        return _gentlest(rates[close], approaches[close])
    return float(rates[calm][late[calm].argmin()])


def _gentlest(rates: Array, steps: NDArray[np.intp]) -> float:
    quick = rates[steps <= max(WATCHABLE, 1.3 * steps.min())]
    # From a start that is already the minimum, every rate ties.
    return float(quick[0] if steps.any() else quick[len(quick) // 2])


def _steady(problem: Problem, rates: Array, paths: Array) -> float:
    """With no minimum to reach: the fastest rate that sets off downhill and stays in sight for a while."""
    travelled = np.abs((paths[: WATCHABLE // 2] - paths[0]) / problem.scale(paths[0, 0])).max(axis=(0, 2))
    descending = (np.diff(problem.costs(paths[:4], sketch=True), axis=0) <= 0).all(axis=0)
    onward = ((paths[2] - paths[1]) * (paths[1] - paths[0])).sum(axis=1) >= 0
    steady = np.logical_and.accumulate((travelled <= 1.5) & descending & onward)
    return float(rates[max(steady.sum() - 1, 0)])


def _small(good: Setup) -> float:
    """A tenth of the good rate, or less until it is plainly still on its way when that one arrives."""
    assert good.lr is not None
    descent = Descent(good)
    path = descent.until(enough_steps([descent])).path
    for divisor in (10, 20, 50, 100, 200, 500, 1000):
        lr = _two_digits(good.lr / divisor)
        end = Descent(replace(good, lr=lr)).until(len(path) - 1).path[-1]
        if np.linalg.norm(end - path[-1]) >= 0.3 * np.linalg.norm(path[0] - path[-1]):
            break
    return lr


def _large(setup: Setup, good: Callable[[], float]) -> float:
    if critical := setup.critical_lr:
        return _two_digits(1.03 * critical, up=True)
    assert setup.optimizer is not None
    if not setup.optimizer.bounded:
        rates = _ladder(setup)
        costs = setup.problem.costs(_trial(setup, rates, TRIAL_STEPS[0])[-20:], sketch=True)
        wild = ~(costs.max(axis=0) <= setup.problem.sketch.cost(setup.origin)) & (rates > good())
        if wild.any():
            return float(rates[wild.argmax()])
    raise SceneError(f"lr: 'large' means nothing for {setup.optimizer.name} here: no rate blows it up. Give a number.")


def _ladder(setup: Setup) -> Array:
    """Round rates over seven decades, about the one whose first step would cross the problem."""
    assert setup.optimizer is not None
    problem, w = setup.problem, setup.origin
    minimum = nearest_minimum(problem, w)
    reach = problem.scale(w) if minimum is None else np.maximum(problem.scale(minimum), np.abs(minimum - w))
    steep = np.abs(problem.sketch.gradient(w)) + np.abs(problem.hessian(w)) @ reach
    if setup.optimizer.rule:
        first = next(setup.optimizer.iterates(lambda _: steep, np.zeros_like(w), 1.0, setup.momentum))
    else:  # a user's own is felt out on the problem itself, where its steps are checked
        first = Descent(replace(setup, lr=1e-6)).until(1).path[-1] / 1e-6 - w / 1e-6
    crossing = (reach / np.abs(first)).min()
    decade = round(math.log10(crossing)) if 0 < crossing < np.inf else 0
    return np.array([float(f"{m}e{e}") for e in range(decade - 4, decade + 3) for m in (1, 1.5, 2, 3, 5, 7)])


def _trial(setup: Setup, rates: Array, steps: int) -> Array:
    """The path under each rate, indexed by step, rate and parameter."""
    assert setup.optimizer is not None
    paths = np.full((steps + 1, len(rates), len(setup.origin)), np.nan)
    paths[0] = setup.origin
    if setup.optimizer.rule:
        grad = setup.gradient() if setup.batch else setup.problem.sketch.gradient
        paths[1:] = list(islice(setup.optimizer.iterates(grad, paths[0], rates[:, None], setup.momentum), steps))
    else:  # a user's own need not take a stack of points
        for index, lr in enumerate(rates.tolist()):
            path = Descent(replace(setup, lr=lr)).until(steps).path
            paths[: len(path), index] = path
    return paths
