"""Say what a run does."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from gdanim.fit.descent import Setup, Trajectory
from gdanim.fit.minima import local_minimum
from gdanim.fit.objectives import Array
from gdanim.fit.problem import Problem

TOLERANCE = 1e-3
NEARBY = 0.03  # of the way from the start: close enough to look like the minimum


class Outcome(Enum):
    CONVERGES = auto()
    OVERSHOOTS = auto()  # but converges
    TOO_SMALL = auto()
    CRAWLS = auto()  # along a valley that feature scaling would make round
    ON_ITS_WAY = auto()
    HOVERS = auto()
    BOUNCES = auto()
    STALLS = auto()  # on a saddle, a peak or a plateau
    NO_OPTIMUM = auto()
    DIVERGES = auto()
    ESCAPES = auto()  # down a slope with no bottom
    LEAVES_DOMAIN = auto()

    @property
    def status(self) -> str:
        if self in (Outcome.CONVERGES, Outcome.OVERSHOOTS):
            return "converged"
        return "diverged" if self in (Outcome.DIVERGES, Outcome.ESCAPES, Outcome.LEAVES_DOMAIN) else "unfinished"


@dataclass(frozen=True, eq=False)
class Verdict:
    outcome: Outcome
    minimum: Array | None  # the one that the run is judged against


def judge(setup: Setup, trajectory: Trajectory) -> Verdict:
    problem, path = setup.problem, trajectory.path
    # A run that blows up is judged against the minimum that it missed.
    anchor = path[-1] if trajectory.costs[-1] <= trajectory.costs[0] else path[trajectory.costs.argmin()]
    minimum = nearest_minimum(problem, anchor)
    return Verdict(_outcome(setup, trajectory, minimum), minimum)


def nearest_minimum(problem: Problem, w: Array) -> Array | None:
    if problem.minima:
        return min(problem.minima, key=lambda minimum: float(np.abs(minimum - w).max()))
    return None if problem.no_optimum == "separable" else local_minimum(problem.objective, w, problem.scale)


def at_minimum(problem: Problem, path: Array, minimum: Array, zero: float = TOLERANCE) -> NDArray[np.bool_]:
    """Whether every parameter is within 0.1%: of its optimum or, if that is all but zero, of its scale."""
    target, scale = np.abs(problem.to_data(minimum)), problem.data_scale(minimum)
    allowed = TOLERANCE * np.where(target < zero * scale, scale, target)
    return np.asarray((np.abs(problem.to_data(path - minimum)) <= allowed).all(axis=-1))


def arrived(problem: Problem, path: Array, minimum: Array) -> NDArray[np.bool_]:
    """Stricter than `at_minimum`, for choosing where to stop: small parameters and the picture agree too."""
    in_sight = (np.abs(path - minimum) <= TOLERANCE * problem.scale(minimum)).all(axis=-1)
    return np.asarray(at_minimum(problem, path, minimum, zero=1e-6) & in_sight)


def remaining(problem: Problem, path: Array, minimum: Array) -> Array:
    """The distance to the minimum at each step, as a share of that at the start."""
    distance = np.linalg.norm((path - minimum) / problem.scale(minimum), axis=-1)
    return np.asarray(distance / np.maximum(distance[0], TOLERANCE))


def staying_from(holds: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The first step from which something holds to the end; the length if it fails at the end."""
    return np.asarray(len(holds) - np.logical_and.accumulate(holds[::-1]).sum(axis=0))


def _outcome(setup: Setup, trajectory: Trajectory, minimum: Array | None) -> Outcome:
    problem, path, costs = setup.problem, trajectory.path, trajectory.costs
    bottomless = minimum is None and problem.model is None  # a model's cost never falls below zero
    if trajectory.cut_short:
        if problem.root is None and np.abs(path[-1]).max() < 1e6 * problem.scale(path[0]).max():
            return Outcome.DIVERGES if _climbs(costs, noisy=True) else Outcome.LEAVES_DOMAIN
        return Outcome.ESCAPES if costs[-1] < costs[0] and bottomless else Outcome.DIVERGES
    if minimum is not None and at_minimum(problem, path[-1], minimum) and _low(problem, costs[-1], minimum):
        return Outcome.OVERSHOOTS if setup.batch is None and _overshoots(path, costs) else Outcome.CONVERGES
    if setup.lr and (critical := setup.critical_lr):
        if setup.lr >= critical * (1 - 1e-12):
            return Outcome.DIVERGES if setup.lr > critical * (1 + 1e-12) else Outcome.BOUNCES
        far = minimum is None or remaining(problem, path[[0, -1]], minimum)[-1] > NEARBY
        return Outcome.TOO_SMALL if far and setup.lr < critical / 10 else Outcome.ON_ITS_WAY
    if problem.no_optimum == "separable":
        return Outcome.NO_OPTIMUM
    if _climbs(costs, noisy=setup.batch is not None or bool(setup.optimizer and setup.optimizer.bounded)):
        return Outcome.DIVERGES
    if bottomless and _runs_downhill(problem, path, costs):
        return Outcome.ESCAPES
    if _stalls(problem, path, costs):
        return Outcome.STALLS
    if minimum is None or not (len(path) > 12 or _flips(path)):
        return Outcome.ON_ITS_WAY
    late, floor = np.median(costs[-len(costs) // 4 :]), problem.objective.cost(minimum)
    if _flips(path) or _jitters(problem, path, minimum, noisy=setup.batch is not None):
        # Batches jitter about the minimum even from a start that is on it.
        near = setup.batch and np.abs((path[-1] - minimum) / problem.scale(minimum)).max() < 0.5
        return Outcome.HOVERS if near or late - floor < 0.5 * (costs[0] - floor) else Outcome.BOUNCES
    return Outcome.BOUNCES if late > costs[0] else Outcome.ON_ITS_WAY


def _low(problem: Problem, cost: float, minimum: Array) -> bool:
    """At the bottom to the eye as well. Far from zero, 0.1% of a parameter can be half way up the wall."""
    nudges = np.diag(NEARBY * problem.scale(minimum))
    walls = np.maximum(*problem.costs(minimum + np.array([nudges, -nudges])))
    return not cost > walls.min()


def _flips(path: Array) -> bool:
    """It is back where it was two steps ago, by way of somewhere else."""
    return len(path) > 2 and np.abs(path[-1] - path[-3]).max() < 1e-6 * np.abs(path[-1] - path[-2]).max()


def _overshoots(path: Array, costs: Array) -> bool:
    """The cost goes back up, or a step undoes much of the one before."""
    moves = np.diff(path, axis=0)
    lengths = np.square(moves).sum(axis=1)
    back = -(moves[1:] * moves[:-1]).sum(axis=1) > 0.3 * lengths[:-1] + 1e-4 * lengths.max(initial=0)
    return bool(back.any() or (np.diff(costs) > 1e-3 * np.ptp(costs) + 1e-12 * abs(costs[0])).any())


def _climbs(costs: Array, noisy: bool) -> bool:
    """The cost ends at new heights: far above all before or, with no noise to blame, ever higher."""
    peaks = np.array([part.max() for part in np.array_split(costs - costs.min(), min(4, len(costs)))])
    if len(peaks) < 2:
        return False
    if noisy:
        return bool(peaks[-1] > 10 * peaks[:-1].max() > 0)
    return bool(peaks[-1] > 3 * peaks[:-1].max() or (np.diff(peaks) > 1e-9 * peaks[-1]).all())


def _runs_downhill(problem: Problem, path: Array, costs: Array) -> bool:
    """Far from the start, lower, and not slowing."""
    speeds = np.abs(np.diff(path, axis=0)).max(axis=1)
    far = (np.abs(path[-1] - path[0]) > 2 * problem.scale(path[0])).any()
    return bool(far and costs[-1] < costs[0] and speeds[-1] >= 0.9 * speeds[len(speeds) * 3 // 4])


def _stalls(problem: Problem, path: Array, costs: Array) -> bool:
    """The cost has stopped falling, and the gradient has vanished where the ground does not curve up."""
    if problem.minima and problem.model:
        return False
    level = np.ptp(costs[len(costs) // 2 :]) <= 1e-4 * abs(costs[-1]) + 1e-10 * np.ptp(costs)
    first, last = np.abs(problem.objective.gradient(path[[0, -1]]) * problem.scale(path[-1])).max(axis=1)
    vanished = last <= max(1e-4 * first, 1e-9 * abs(costs[-1]))
    curvatures = np.linalg.eigvalsh(problem.hessian(path[-1]))
    return bool(level and vanished and curvatures[0] <= 1e-12 * curvatures[-1])


def _jitters(problem: Problem, path: Array, minimum: Array, noisy: bool) -> bool:
    """Late in the run it moves to and fro about the minimum, and gets no closer."""
    offsets = (path - minimum) / problem.scale(minimum)
    earlier, late = np.array_split(offsets[len(path) // 2 :], 2)
    spread, drift = np.linalg.norm(late.std(axis=0)), np.linalg.norm(late.mean(axis=0))
    wanders = np.linalg.norm(np.diff(late, axis=0), axis=1).sum() > 3 * np.linalg.norm(late[-1] - late[0])
    around = drift < max(2 * spread, NEARBY * np.linalg.norm(offsets[0]))
    closing = np.square(late).mean() < 0.7 * np.square(earlier).mean()
    return bool(wanders and around and (noisy or not closing))
