"""How many steps it takes until the picture stops changing."""

from collections.abc import Sequence
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gdanim.arrays import in_slices, staying_from
from gdanim.fit.descent.loop import Descent
from gdanim.fit.descent.schedules import Schedule
from gdanim.fit.descent.setup import Setup
from gdanim.fit.verdict import arrival, digits
from gdanim.fit.verdict.arrival import PLAIN, SEEN
from gdanim.fit.verdict.symptoms import Symptoms

ROUND_STEPS: tuple[int, ...] = (10, 15, 20, 30, 40, 50, 60, 80, 100, 150, 200, 300, 400, 500, 600, 800, 1000, 1500)
ROUND_STEPS += (2000, 3000, 4000, 5000, 6000, 8000, 10_000)
LOOKS = (100, 200, 500, 1000, 2000, 5000, 10_000)
NETWORK_STEPS = 2000
SEARCH_EFFORT = 5  # a step of a line search takes at least as long as so many plain ones
MOST_WORK = 500_000_000  # steps × rows
PATIENCE = 5  # how many times the first run's steps the others are waited for
BLOWN_UP, ESCAPED = 30, 2  # a run has shown these once it is so many first steps, or units of scale, from its start
SHORTEST, SWINGING = 20, 60  # steps that are enough to show a run that rests, and one that swings for ever


class End(NamedTuple):
    step: int  # by which a run has shown its outcome
    how: Literal["arrives", "rests", "fails"]  # it rests if it never arrives, but its fit stops changing


# Several picks look at one rehearsal, and each look may be a search for its minimum.
_ends: WeakKeyDictionary[Descent, dict[tuple[int, bool], End | None]] = WeakKeyDictionary()


def most_steps(setup: Setup) -> int:
    problem, effort = setup.problem, SEARCH_EFFORT if setup.searches else 1
    usual = NETWORK_STEPS if problem.has_countless_minima else ROUND_STEPS[-1]
    affordable = max(min(usual, MOST_WORK // problem.work) // effort, LOOKS[0])
    return max(steps for steps in ROUND_STEPS if steps <= affordable)


def round_length(steps: float, most: int = ROUND_STEPS[-1]) -> int:
    return next((length for length in ROUND_STEPS if length >= min(steps, most)), most)


def enough_steps(descents: Sequence[Descent], patience: float = PATIENCE) -> int:
    """Until the runs have shown their outcomes, but not for one that is many times slower than the first to arrive."""
    most = min(most_steps(descent.setup) for descent in descents)
    ends: list[End] = []
    going, longest = list(descents), float(most)
    for look in LOOKS:
        horizon = int(min(look, longest))
        for descent in list(going):
            if end := _end_by(descent, horizon, last_look=horizon == most):
                ends.append(end)
                going.remove(descent)
        leaders = [end for end in ends if end.how == "arrives"] or [end for end in ends if end.how == "rests"]
        longest = min([most, *(patience * max(end.step, SHORTEST) for end in leaders)])
        if not going or horizon >= longest:
            break
    paced = [end.step for end in ends if end.how != "fails" and end.step < longest]
    if paced and going and any(each.setup.optimizer and each.setup.optimizer.usual_rate for each in descents):
        paced.append(LOOKS[0])  # Newton is there before the others have shown what they do
    return round_length(max(paced) if paced else horizon if going else max(end.step for end in ends), most)


def stretched(steps: int, schedule: Schedule, most: int) -> int:
    """The round length over which a schedule's factors add up to as many whole steps."""
    lengths = [length for length in ROUND_STEPS if steps <= length <= max(steps, min(most, 10 * steps))]
    return next((length for length in lengths if schedule.factors(length)[:-1].sum() >= steps), lengths[-1])


def enough_epochs(descents: Sequence[Descent]) -> int:
    """Until the slowest has arrived, unless the run with the smallest batch would then be too long."""
    most = min(most_steps(each.setup) // each.setup.steps_per_epoch for each in descents)
    slowest = min(descents, key=lambda descent: descent.setup.steps_per_epoch)
    needed = enough_steps([slowest]) / slowest.setup.steps_per_epoch
    choices = [epochs for epochs in (1, 2, 3, 5, *ROUND_STEPS) if epochs <= max(most, 1)]
    return next((epochs for epochs in choices if epochs >= needed), choices[-1])


def _end_by(descent: Descent, horizon: int, last_look: bool) -> End | None:
    known = _ends.setdefault(descent, {})
    if (horizon, last_look) not in known:
        known[horizon, last_look] = _end(Symptoms(descent, horizon, look_ahead=False), last_look)
    return known[horizon, last_look]


def _end(run: Symptoms, last_look: bool) -> End | None:
    """None if the run has not shown its outcome yet."""
    problem, path, horizon = run.problem, run.shown.path, run.steps
    if run.diverges or run.leaves_domain or run.escapes:
        gone = np.abs((path - path[0]) / problem.scale(path[0])).max(axis=1)
        escapes = run.escapes and not run.diverges
        limit = ESCAPED if escapes else BLOWN_UP * max(gone[1:2].max(initial=0), 1)
        return End(int(np.argmax(gone > limit)) or len(path), "arrives" if escapes and not problem.minima else "fails")
    if (step := _arrives_at(run, last_look)) is not None:
        return End(step, "arrives")
    if horizon > LOOKS[0]:
        if (run.wanders and run.stays_high) or problem.solution.no_optimum == "inseparable":
            return End(SWINGING, "fails")
        if run.stalls and not problem.rows:
            return End(horizon, "fails")
    if len(path) <= horizon:
        return End(len(path), "fails")
    has_waited = last_look or (horizon >= NETWORK_STEPS and run.has_no_end)
    return End(_rests_from(run), "rests") if problem.rows and has_waited else None


def _arrives_at(run: Symptoms, last_look: bool) -> int | None:
    """Where its digits stop changing or, if they take far longer than the picture, a while after that does."""
    problem, path, minimum = run.problem, run.shown.path, run.minimum
    if minimum is None:
        return None
    if problem.solution.no_optimum == "separated":
        slopes = in_slices(lambda points: np.abs(problem.gradient(points)).max(axis=1), path, problem.work)
        return int(staying_from(slopes == 0)) + 1
    if problem.shows_parameters and (stopped := digits.have_stopped(problem, path, minimum))[-1]:
        return max(arrival.first_stay(stopped, run.setup.bounded), 1)
    left = arrival.left(problem, path, minimum)
    if run.wanders and not run.stays_high:
        late = left[len(path) // 2 :]
        if run.setup.bounded and not last_look and late.max() > 2 * late[len(late) // 2 :].max():
            return None  # its swings are still dying down
        near = left <= max(SEEN, float(np.median(late)))
        calm = staying_from(left <= max(SEEN, late.max())) if run.setup.bounded else 0
        return max(2 * int(near.argmax()) + SHORTEST, int(calm))
    there = int(staying_from(left <= SEEN))
    if there < len(path) and not problem.shows_parameters:
        return there + SHORTEST
    is_quick = problem.quadratic and not run.setup.bounded
    has_waited = last_look or (len(path) > PATIENCE * there and not is_quick)
    return 2 * there + SHORTEST if there < len(path) and has_waited else None


def _rests_from(run: Symptoms) -> int:
    """The length from which twice as many steps would hardly change the fit."""
    path = run.shown.path
    lengths = [length for length in ROUND_STEPS if 2 * length < len(path)]
    changes = np.array([run.problem.fit_gaps(path[2 * length], path[length]) for length in lengths])
    resting = int(staying_from(changes < PLAIN / 2))
    return 2 * lengths[resting] if resting < len(lengths) else run.steps
