"""Turn `small`, `good` and `large` into a learning rate for this very problem. Each has few digits, to type back."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array, Mask, Rows, staying_from
from gdanim.errors import SceneError
from gdanim.fit.descent.loop import Descent
from gdanim.fit.descent.setup import Setup
from gdanim.fit.optimum.conditioning import curvatures, plain_steps
from gdanim.fit.problem.base import Problem
from gdanim.fit.verdict import arrival, digits
from gdanim.fit.verdict.arrival import PLAIN, SEEN
from gdanim.fit.verdict.symptoms import Symptoms
from gdanim.lessons.picks.length import enough_steps, most_steps
from gdanim.lessons.picks.trials import COARSE, FINE, Trial, ladder, rehearsal
from gdanim.numbers import round_down, round_up

WATCHABLE = 110  # steps: a run that arrives sooner is over before the eye has followed it
SHORT_TRIAL, LONG_TRIAL, LONGEST_TRIAL = 200, 1200, 8000
STAYS = 0.8  # of a trial: a run that is there by then has shown that it stays
BRISK = 0.15  # of the way left, at each step
LEAP = 0.3  # of the way, in the first step
PATIENT_WORK = 10_000_000  # steps × rows
FINELY_TRIED = 600  # rows; with more, a trial of so many rates would take seconds
TURNING = 0.5  # a rate, on standardised features
PLAINLY_GONE = 40  # steps, after which `large` must be above where it started


class NoLargeRate(SceneError):
    """No rate is too large, as in a well with level ground all round it."""


class Best(NamedTuple):
    rate: float
    arrives: bool


def good_rate(setup: Setup, rehearse: Callable[[Setup], Descent]) -> float:
    """Slow enough to watch, and fast enough to arrive."""
    if setup.optimizer and setup.optimizer.usual_rate:
        return setup.optimizer.usual_rate
    if setup.problem.solution.no_optimum in ("separated", "inseparable"):
        return _good_for_separating(setup)
    if setup.plain and setup.problem.bowl:
        return round_down(_good_on_a_quadratic(setup.problem), 2)
    if setup.problem.has_countless_minima:
        return _good_for_a_network(setup)
    rate = _good_by_trial(setup)
    return _without_a_leap(rehearse(setup.but(lr=rate)), rate) if setup.plain and setup.problem.rows else rate


def best_rate(setup: Setup) -> Best | None:
    """The stable rate that arrives soonest or, if none does, gets lowest. None where there is no race to win."""
    if setup.problem.has_countless_minima or setup.searches or (setup.optimizer and setup.optimizer.usual_rate):
        return None
    rungs = FINE if setup.problem.work <= FINELY_TRIED else COARSE
    first = Trial(setup, ladder(setup), SHORT_TRIAL)
    rates = first.promising(ladder(setup, rungs), among=first.stable)
    lengths = [LONG_TRIAL] if setup.bounded else [SHORT_TRIAL, LONG_TRIAL]  # trembling starts late
    for steps in [*lengths, LONGEST_TRIAL] if setup.problem.quadratic else lengths:
        trial = Trial(setup, rates, steps)
        if not trial.minima:
            return None
        arrivals = staying_from(trial.left_on_map <= 0.9 * SEEN)  # so that none wins by a swing that only just counts
        if (there := trial.stable & (arrivals <= STAYS * steps)).any():
            # Of those that all but tie, the gentlest zigzags least.
            return Best(float(rates[there][np.argmax(arrivals[there] <= 1.1 * arrivals[there].min())]), arrives=True)
    return Best(trial.lowest_among(trial.stable), arrives=False)


def small_rate(good: Setup) -> float:
    """A tenth of the good rate, or less until it is plainly still on its way when that one arrives."""
    rate = good.lr or 0
    descent = rehearsal(good)
    path = descent.until(enough_steps([descent])).path
    for divisor in (10, 20, 50, 100, 200, 500, 1000):
        lr = round_down(rate / divisor, 2)
        end = rehearsal(good.but(lr=lr)).until(len(path) - 1).path[-1]
        far_on_map = np.linalg.norm(end - path[-1]) >= 0.3 * np.linalg.norm(path[0] - path[-1])
        far_on_data = not good.problem.rows or good.problem.fit_gaps(end, path[-1]) > 3 * PLAIN
        if far_on_map and far_on_data and arrival.left(good.problem, np.array([path[0], end]), path[-1])[-1] > PLAIN:
            return lr
    return round_down(rate / 20, 2)


def large_rate(good: Setup) -> float:
    """The least round rate that plainly fails: it diverges or, where the slope has a bound, never settles."""
    assert good.optimizer is not None
    if critical := good.critical_lr:
        # The start may have next to no part along the steepest direction, as on centred data.
        rates = [round_up(1.03 * critical * 1.1**power, 2) for power in range(400)]
        return next((lr for lr in rates if _ends_higher(good.but(lr=lr))), rates[0])
    candidates = [2.1 * good.optimizer.usual_rate] if good.optimizer.usual_rate else _climbing_rates(good)
    for lr in candidates:
        run = Symptoms(Descent(good.but(lr=lr)), SHORT_TRIAL)
        if run.diverges or run.leaves_domain or (run.wanders and run.stays_high):
            return lr
    if candidates and good.problem.rows:  # a boundary may bounce wildly, and still find the gap between the classes
        return candidates[0]
    raise NoLargeRate(f"lr: 'large' means nothing for {good.optimizer.name} here: no rate blows it up. Give a number.")


def _climbing_rates(good: Setup) -> list[float]:
    """Those above the good one at which the cost ends above its start or, failing that, gets there on the way."""
    if good.bounded:
        return []
    trial, problem = Trial(good, ladder(good), SHORT_TRIAL), good.problem

    def climbing(points: Array) -> list[float]:
        stays_lower = problem.costs(points).max(axis=0) <= problem.cost(good.origin)
        return list(map(float, trial.rates[~stays_lower & (trial.rates > (good.lr or 0))]))

    return climbing(trial.paths[-20:]) or climbing(trial.paths[:20])


def _ends_higher(setup: Setup) -> bool:
    trajectory = Descent(setup).until(PLAINLY_GONE)
    return bool(trajectory.cut_short or trajectory.costs[-1] > trajectory.costs[0])


def share_of_steepest(problem: Problem) -> float:
    """Rate × curvature on the steep sides of a valley. At 1, a step would land on its floor."""
    in_a_hurry = 9000 < plain_steps(problem) < 100_000  # only a zigzag arrives within the steps on offer
    return 1.8 if in_a_hurry else 0.8


def _good_on_a_quadratic(problem: Problem) -> float:
    """Slow enough to watch in a round bowl; in a long valley, as fast as its steep sides allow."""
    least, most = curvatures(problem)
    return min(BRISK / least, share_of_steepest(problem) / most)


def _good_by_trial(setup: Setup) -> float:
    """The gentlest rate that arrives about as soon as any. Failing that, a calm one that gets close."""
    problem, rates = setup.problem, ladder(setup)
    for steps in (SHORT_TRIAL, LONG_TRIAL):
        trial = Trial(setup, rates, steps)
        if not trial.minima and (problem.solution.convex or not problem.rows):
            return _steady(problem, rates, trial.paths)
        arrivals = staying_from(_has_stopped(trial))
        # A bounded optimizer can arrive at any rate, and then hovers as widely as that rate is large.
        if (there := (arrivals <= STAYS * steps) & (trial.calm | (not setup.bounded))).any():
            return _gentlest(rates[there], (arrivals * np.where(trial.calm, 1, 3))[there])  # a climb teaches less
        rates = trial.promising(rates)
    left, rates = trial.left_on_map, trial.rates
    approaches = staying_from(left < SEEN)
    if setup.batch:  # its noise is there to be seen, so it need only come near and mostly stay
        approaches = np.where(
            np.median(left[len(left) // 2 :], axis=0) < PLAIN, (left < PLAIN).argmax(axis=0), len(left)
        )
    if (close := trial.calm & (approaches <= STAYS * LONG_TRIAL)).any() and not problem.kinked:
        return _gentlest(rates[close], approaches[close])
    return trial.lowest


def _without_a_leap(descent: Descent, rate: float) -> float:
    """Classes pull far harder at the start than near the minimum, where a boundary would be in place after a step."""
    setup, problem = descent.setup, descent.setup.problem
    steps = enough_steps([descent])
    first, last = descent.until(steps).path[[0, -1]]
    rates = ladder(setup)
    slowest = rate * steps / min(most_steps(setup) / 2, PATIENT_WORK / problem.work)
    rates = np.append(rates[(slowest <= rates) & (rates < rate)], rate)
    gaps = problem.fit_gaps(first - np.outer(rates, problem.gradient(first)), first)
    return float(max(rates[gaps <= LEAP * problem.fit_gaps(last, first)], default=rates[0]))


def _has_stopped(trial: Trial) -> Mask:
    """An optimizer with bounded steps trembles for ever, and only a long trial shows how widely."""
    if trial.setup.bounded:
        return (trial.left_on_map <= SEEN / 3) & (len(trial.paths) > LONG_TRIAL)
    problem, nowhere = trial.setup.problem, np.zeros(trial.paths.shape[:2], bool)
    return np.asarray(np.any([nowhere, *(digits.have_stopped(problem, trial.paths, w) for w in trial.minima)], axis=0))


def _good_for_a_network(setup: Setup) -> float:
    """There is no minimum to arrive at. So: the gentlest rate that learns nearly as much as any."""
    trial = Trial(setup, ladder(setup)[6:34:2], SHORT_TRIAL)
    learnt = setup.problem.cost(setup.origin) - trial.late
    return float(trial.rates[np.argmax(learnt >= 0.96 * learnt.max())])


def _good_for_separating(setup: Setup) -> float:
    """The gentlest rate that soon leaves no row wrong. Failing that, one at which a mistake visibly turns the line."""
    for steps in (SHORT_TRIAL, LONG_TRIAL) if setup.problem.solution.no_optimum == "separated" else ():
        trial = Trial(setup, ladder(setup)[12:], steps)
        if (there := (arrivals := staying_from(setup.problem.costs(trial.paths) == 0)) <= steps).any():
            return _gentlest(trial.rates[there], 2 * arrivals[there])
    return TURNING


def _gentlest(rates: Array, steps: Rows) -> float:
    quick = rates[steps <= max(WATCHABLE, 1.3 * steps.min())]
    # From a start that is already the minimum, every rate ties.
    return float(quick[0] if steps.any() else quick[len(quick) // 2])


def _steady(problem: Problem, rates: Array, paths: Array) -> float:
    """With no minimum to reach: the fastest rate that sets off downhill and stays in sight for a while."""
    travelled = np.abs((paths[: WATCHABLE // 2] - paths[0]) / problem.scale(paths[0, 0])).max(axis=(0, 2))
    descending = (np.diff(problem.costs(paths[:4]), axis=0) <= 0).all(axis=0)
    onward = ((paths[2] - paths[1]) * (paths[1] - paths[0])).sum(axis=1) >= 0
    steady = np.logical_and.accumulate((travelled <= 1.5) & descending & onward)
    return float(rates[max(steady.sum() - 1, 0)])
