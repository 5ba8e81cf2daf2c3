"""Turn `small`, `good` and `large` into a learning rate for this very problem. Each has few digits, to type back."""

from dataclasses import replace

import numpy as np

from gdanim.errors import SceneError
from gdanim.fit import arrival
from gdanim.fit.arrays import Array, Mask, Rows
from gdanim.fit.auto.length import enough_steps, rehearsal
from gdanim.fit.auto.trials import ladder, try_rates
from gdanim.fit.conditioning import CRAWL, curvatures, plain_steps
from gdanim.fit.descent import Descent
from gdanim.fit.minimise import search_from
from gdanim.fit.models import Network
from gdanim.fit.problem import Problem
from gdanim.fit.setup import Setup
from gdanim.fit.symptoms import RESTING, Symptoms
from gdanim.fit.task import MOST_WHITENED
from gdanim.numbers import round_down, round_up

WORDS = ("small", "good", "large")
WATCHABLE = 110  # steps: a run that arrives sooner is over before the eye has followed it
SHORT_TRIAL, LONG_TRIAL = 200, 1200
BRISK = 0.15  # of the way left, at each step
PATIENT_WORK = 10_000_000  # steps × rows
PLAINLY_GONE = 40  # steps, after which `large` must be above where it started


def good_rate(setup: Setup) -> float:
    assert setup.optimizer is not None
    if setup.optimizer.usual_rate:
        return setup.optimizer.usual_rate
    problem = setup.problem
    if setup.critical_lr:
        return round_down(_good_on_a_quadratic(problem), 2)
    trial = replace(setup, problem=problem.sketch)
    if problem.task and isinstance(problem.task.model, Network):
        return _good_for_a_network(trial)
    round_at_the_bottom = problem.scaling == "whiten" and problem.minima and len(setup.origin) <= MOST_WHITENED
    if problem.task and problem.task.data.y.classes and round_at_the_bottom and setup.plain:
        return round_down(_good_for_whitened_classes(setup), 1)
    return _good_by_trial(trial)


def small_rate(good: Setup) -> float:
    """A tenth of the good rate, or less until it is plainly still on its way when that one arrives."""
    assert good.lr is not None
    rate, good = good.lr, replace(good, problem=good.problem.sketch)
    descent = rehearsal(good)
    path = descent.until(enough_steps([descent])).path
    for divisor in (10, 20, 50, 100, 200, 500, 1000):
        lr = round_down(rate / divisor, 2)
        end = rehearsal(replace(good, lr=lr)).until(len(path) - 1).path[-1]
        left = arrival.remaining(good.problem, np.array([path[0], end]), path[-1])[-1]
        if np.linalg.norm(end - path[-1]) >= 0.3 * np.linalg.norm(path[0] - path[-1]) and left > 0.15:
            break
    return lr


def large_rate(good: Setup) -> float:
    """The least round rate that plainly fails: it diverges or, where the slope has a bound, never settles."""
    assert good.optimizer is not None
    assert good.lr is not None
    setup = replace(good, problem=good.problem.sketch)
    if critical := setup.critical_lr:
        # The start may have next to no part along the steepest direction, as on centred data.
        rates = [round_up(1.03 * critical * 1.1**power, 2) for power in range(400)]
        return next((lr for lr in rates if _ends_higher(replace(setup, lr=lr))), rates[0])
    if good.optimizer.usual_rate:
        candidates = [2.1 * good.optimizer.usual_rate]
    elif good.optimizer.bounded:
        candidates = []
    else:
        trial = ladder(setup)
        costs = setup.problem.costs(try_rates(setup, trial, SHORT_TRIAL)[-20:])
        candidates = trial[~(costs.max(axis=0) <= setup.problem.cost(setup.origin)) & (trial > good.lr)].tolist()
    for lr in candidates:
        run = Symptoms(Descent(replace(setup, lr=lr)), SHORT_TRIAL)
        if run.diverges or run.leaves_domain or (run.wanders and run.stays_high):
            return float(lr)
    raise SceneError(f"lr: 'large' means nothing for {good.optimizer.name} here: no rate blows it up. Give a number.")


def _ends_higher(setup: Setup) -> bool:
    trajectory = Descent(setup).until(PLAINLY_GONE)
    return bool(trajectory.cut_short or trajectory.costs[-1] > trajectory.costs[0])


def _good_on_a_quadratic(problem: Problem) -> float:
    """Slow enough to watch in a round bowl; in a long valley, as fast as its steep sides allow."""
    least, most = curvatures(problem)
    in_a_hurry = 9000 < plain_steps(problem) < 25_000  # only a zigzag arrives within the steps on offer
    return min(BRISK / least, (1.8 if in_a_hurry else 0.8) / most)


def _good_for_whitened_classes(setup: Setup) -> float:
    """The curvature is 1 at the optimum and far more near zero, where a brisk rate would leap to the answer."""
    problem = setup.problem
    greatest = np.linalg.eigvalsh(problem.hessian(0 * setup.origin))[-1]
    affordable_steps = np.clip(PATIENT_WORK / problem.work, SHORT_TRIAL, CRAWL)
    return float(np.clip(BRISK / greatest, 10 / affordable_steps, BRISK))


def _good_by_trial(setup: Setup) -> float:
    """The gentlest rate that arrives about as soon as any. Failing that, a calm one that gets close."""
    assert setup.optimizer is not None
    problem, rates = setup.problem, ladder(setup)
    for steps in (SHORT_TRIAL, LONG_TRIAL):
        paths = try_rates(setup, rates, steps)
        calm, late = _calm_and_late(problem, paths)
        # On bumpy ground the lowest trials may all be hopping about, while a gentler one rests in a dip.
        resting = np.abs((paths[-1] - paths[-2]) / problem.scale(setup.origin)).max(axis=1) < RESTING
        kinds = [np.ones_like(calm), calm, *([calm & resting] if steps == LONG_TRIAL and problem.function else [])]
        minima = _minima(problem, paths[-1, np.unique(np.where(kinds, late, np.inf).argmin(axis=1))])
        if not minima and (problem.function or problem.solution.convex):
            return _steady(problem, rates, paths)
        left = np.min([np.ones(paths.shape[:2]) * 9, *(arrival.remaining(problem, paths, w) for w in minima)], axis=0)
        arrivals = _first_staying([arrival.may_stop(problem, paths, w) for w in minima], paths)
        # A bounded optimizer can arrive at any rate, and then hovers as widely as that rate is large.
        if (there := (arrivals <= 0.8 * steps) & (calm | (not setup.optimizer.bounded))).any():
            # One that climbs first, or leaps most of the way in one step, teaches less.
            return _gentlest(rates[there], (arrivals * np.where(calm & (left[1] > 0.45), 1, 3))[there])
        if steps == SHORT_TRIAL and problem.task:  # only the rates about the best so far are worth a longer trial
            rates = rates[max(late.argmin() - 11, 0) : late.argmin() + 6]
    calm |= ~calm.any()
    approaches = arrival.staying_from(left < arrival.NEARBY)
    if (close := calm & (approaches <= 0.8 * LONG_TRIAL)).any() and not (problem.task and problem.task.sharp):
        return _gentlest(rates[close], approaches[close])
    return float(rates[calm][late[calm].argmin()])


def _good_for_a_network(setup: Setup) -> float:
    """There is no minimum to arrive at. So: the gentlest calm rate that learns nearly as much as any."""
    rates = ladder(setup)[6:34:2]
    paths = try_rates(setup, rates, SHORT_TRIAL)
    late = _calm_and_late(setup.problem, paths)[1]
    return float(rates[np.argmax(late <= late.min() + 0.04 * (setup.problem.cost(setup.origin) - late.min()))])


def _calm_and_late(problem: Problem, paths: Array) -> tuple[Mask, Array]:
    """For each rate: whether its cost stays under the start's, and its mean over the last quarter."""
    steps = len(paths) - 1
    costs = problem.costs(paths[[*range(8), *range(10, steps + 1, steps // 40)]])
    costs[~np.isfinite(costs)] = np.inf
    return costs.max(axis=0) <= costs[0] + 1e-9 * np.abs(costs[0]), costs[-10:].mean(axis=0)


def _minima(problem: Problem, ends: Array) -> list[Array]:
    """The known ones, and those that the best trials are bound for."""
    ends = ends[np.isfinite(ends).all(axis=1)]
    if problem.solution.convex:
        return [w for end in ends if (w := arrival.known_minimum(problem, end)) is not None]
    minima = list(problem.solution.minima)
    for end in ends:
        is_known = any(arrival.distances(problem, end, w) < arrival.TOLERANCE for w in minima)
        if not is_known and (bottom := search_from(problem, end)).kind == "minimum":
            minima.append(bottom.w)
    return minima


def _first_staying(near_each: list[Mask], paths: Array) -> Rows:
    return arrival.staying_from(np.any([np.zeros(paths.shape[:2], bool), *near_each], axis=0))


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
