"""How many steps it takes to show what the runs do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdanim.fit import arrival
from gdanim.fit.auto.trials import coarse
from gdanim.fit.descent import Descent
from gdanim.fit.models import Network
from gdanim.fit.schedules import Schedule
from gdanim.fit.setup import Setup
from gdanim.fit.symptoms import Symptoms

ROUND_STEPS: tuple[int, ...] = (10, 15, 20, 30, 40, 50, 60, 80, 100, 150, 200, 300, 400, 500, 600, 800, 1000, 1500)
ROUND_STEPS += (2000, 3000, 4000, 5000, 6000, 8000, 10_000)
LOOKS = (100, 200, 500, 1000, 2000, 5000, 10_000)
NETWORK_STEPS = 2000
SEARCH_EFFORT = 5  # a step of a line search takes at least as long as so many plain ones
MOST_WORK = 500_000_000  # steps × rows
# How many times the first run's steps the others are waited for. Steps on a quadratic cost next to nothing.
PATIENCE, QUADRATIC_PATIENCE, RACE_PATIENCE = 3, 5, 30
BLOWN_UP, ESCAPED = 30, 2  # a run has shown these once it is so many first steps, or units of scale, from its start
HOVERING, SWINGING = 20, 60  # steps that are enough to show these


class End(NamedTuple):
    step: int  # by which a run has shown its outcome
    sets_pace: bool  # whether the other runs are timed by it


def rehearsal(setup: Setup) -> Descent:
    """A run to pick from: the run itself, unless its steps could differ between processors."""
    chaotic = setup.optimizer is not None and setup.optimizer.bounded
    return Descent(setup, coarse(setup) if chaotic else None)


def most_steps(setup: Setup) -> int:
    problem, effort = setup.problem, SEARCH_EFFORT if setup.searches else 1
    usual = NETWORK_STEPS if problem.task and isinstance(problem.task.model, Network) else ROUND_STEPS[-1]
    return max(
        steps for steps in ROUND_STEPS if steps <= max(min(usual, MOST_WORK // problem.work) // effort, LOOKS[0])
    )


def enough_steps(descents: Sequence[Descent]) -> int:
    """Until the runs that get somewhere have, but not for one that is many times slower than the first."""
    setups = [descent.setup for descent in descents]
    most = min(most_steps(setup) for setup in setups)
    waits_for_all = len({setup.problem.task for setup in setups}) > 1  # then the point is where each ends
    patience = most if waits_for_all else _patience(setups)
    arrivals: list[int] = []
    others: list[int] = []
    going = list(descents)
    for look in LOOKS:
        horizon = min([look, most, *(patience * max(step, ROUND_STEPS[0]) for step in arrivals)])
        for descent in list(going):
            if end := _end(Symptoms(descent, horizon, look_ahead=False)):
                (arrivals if end.sets_pace else others).append(end.step)
                going.remove(descent)
        longest = patience * max(min(arrivals, default=most), ROUND_STEPS[0])
        if not going or horizon >= min(longest, most):
            break
    if arrivals and not (going and waits_for_all):
        needed = max(step for step in arrivals if step <= longest)
        if going and any(setup.optimizer and setup.optimizer.usual_rate for setup in setups):
            needed = max(needed, LOOKS[0])  # Newton is there before the others have shown what they do
    else:
        needed = horizon if going else max(others)
    return next((steps for steps in ROUND_STEPS if steps >= min(needed, most)), most)


def _patience(setups: Sequence[Setup]) -> int:
    if not setups[0].problem.quadratic:
        return PATIENCE
    return RACE_PATIENCE if len({setup.optimizer for setup in setups}) > 1 else QUADRATIC_PATIENCE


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


def _end(run: Symptoms) -> End | None:
    """None if the run has not shown its outcome yet."""
    problem, path, horizon = run.problem, run.shown.path, run.steps
    if run.diverges or run.leaves_domain or run.escapes:
        gone = np.abs((path - path[0]) / problem.scale(path[0])).max(axis=1)
        escapes = run.escapes and not run.diverges
        limit = ESCAPED if escapes else BLOWN_UP * max(gone[1:2].max(initial=0), 1)
        return End(int(np.argmax(gone > limit)) or len(path), sets_pace=escapes and not problem.minima)
    if (step := int(arrival.staying_from(arrival.has_learned(problem, run.shown.costs)))) < len(path):
        return End(2 * step, sets_pace=True)
    if (minimum := run.minimum) is not None:
        if (step := int(arrival.staying_from(arrival.may_stop(problem, path, minimum)))) < len(path):
            return End(max(step, 1), sets_pace=True)
        if run.wanders and not run.stays_high:
            left = arrival.remaining(problem, path, minimum)
            near = left <= max(arrival.NEARBY, float(np.median(left[len(path) // 2 :])))
            return End(2 * int(near.argmax()) + HOVERING, sets_pace=True)
    if horizon > LOOKS[0]:
        if run.wanders and run.stays_high:
            return End(SWINGING, sets_pace=False)
        if run.stalls or problem.solution.no_optimum == "separable":
            return End(horizon, sets_pace=False)
    return End(len(path), sets_pace=False) if len(path) <= horizon else None
