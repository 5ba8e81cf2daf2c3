"""Which optimizer arrives first? Each at its best rate, in the valley that they were made for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdanim.arrays import Array
from gdanim.fit.descent.loop import Descent
from gdanim.fit.descent.setup import Setup
from gdanim.fit.optimum.minimise import search_from
from gdanim.fit.problem.functions import FunctionProblem
from gdanim.fit.verdict import arrival
from gdanim.fit.verdict.symptoms import Symptoms
from gdanim.fit.verdict.table import GONE, Verdict
from gdanim.lessons.lesson import Lesson, form_of, paths_and_costs, with_rates
from gdanim.lessons.picks.length import LOOKS, enough_steps, most_steps, round_length
from gdanim.lessons.picks.outset import outsets, wrong_starts
from gdanim.lessons.picks.picker import Picker
from gdanim.lessons.picks.rate import LONG_TRIAL, LONGEST_TRIAL
from gdanim.options.settings import Request
from gdanim.recording.descended import Descended

PATIENCE = 10  # how many times the winner's steps the others are waited for
AFTERWARDS = 1.3  # times the steps of the last to arrive, so that it is seen to stay
SWINGS = 20  # steps, in which a run that is still closing in can be seen to


def _outsets(requests: Sequence[Request], picker: Picker) -> list[Request]:
    """Newton's method has no gentler rate to turn to. If a wrong start blows it up, all take the documented one."""
    racers = _in_a_valley(requests, picker)
    setups = map(picker.problems.setup, racers)
    fixed = (each.but(lr=picker.good(each)) for each in setups if each.optimizer and each.optimizer.usual_rate)
    if any(Symptoms(picker.rehearsal(each), SWINGS, look_ahead=False).diverges for each in fixed):
        return [each | {"start": asked["start"]} for each, asked in zip(racers, requests, strict=True)]
    return racers


def _in_a_valley(requests: Sequence[Request], picker: Picker) -> list[Request]:
    """The mildest scaling under which any of them gets through. In a round bowl, plain descent would win."""
    solver = picker.problems.solver(requests[0])
    if solver and solver.task.model.linear and all(request["scale"] == "auto" for request in requests):
        start = wrong_starts(solver)[0]
        *milder, _ = solver.scalings
        if "off" in milder and len(solver.task.model.parameters) == 2:
            milder.insert(1, "minmax")  # it leaves a line some of its valley
        for scaling in milder:
            racers = [each | {"scale": scaling, "start": each["start"] or start} for each in requests]
            setups = (picker.problems.setup(each) for each in racers)
            if any(setup.optimizer and not setup.searches and picker.best(setup).arrives for setup in setups):
                return racers
    return outsets(requests, picker)


def _rates(requests: Sequence[Request], picker: Picker) -> list[Request]:
    return with_rates(
        requests, picker, lambda word, setup: picker.best(setup).rate if word == "good" else picker.rate(word, setup)
    )


def _length(descents: Sequence[Descent]) -> int:
    """A race is over when the markers are at rest, which is long before their digits are.

    One that is there by the end of the trials for its rate has arrived, even if it is thrown out much later.
    """
    steps, most = enough_steps(descents, PATIENCE), min(most_steps(descent.setup) for descent in descents)
    for horizon in (steps, *(min(trial, most) for trial in (LONG_TRIAL, LONGEST_TRIAL) if trial > steps)):
        runs = [Symptoms(descent, horizon, look_ahead=False) for descent in descents]
        rows = [_arrival(run.setup, run.shown.path, run.minimum) for run in runs if run.minimum is not None]
        if len(rows) < len(runs) or not runs[0].problem.minima:
            break
        if arrivals := [row for row in rows if row is not None]:
            least = SWINGS if len(arrivals) == len(runs) else LOOKS[0]
            return round_length(max(AFTERWARDS * max(arrivals), least), horizon)
    return steps


def _question(setups: Sequence[Setup]) -> str:
    if not any(setup.optimizer for setup in setups):
        return "replay"
    problem = setups[0].problem
    has_a_goal = problem.rows or problem.minima or search_from(problem, setups[0].origin).kind == "minimum"
    return "optimizer" if has_a_goal else "escape"


def _panels(setups: Sequence[Setup]) -> tuple[str, ...]:
    """A function's map has equal units, so it is no wider than tall and leaves room for the costs."""
    (paths, costs), form = paths_and_costs(setups), form_of(setups[0])
    if form is None:
        return paths, "arrival", costs
    # With many features, the runs' predictions would be clouds of dots on top of each other.
    return "contour" if form.kind == "features" else paths, "arrival"


def _remark(setups: Sequence[Setup], is_picked: bool) -> str:
    rated = [setup for setup in setups if setup.lr and not setup.searches]
    if len(rated) < 2:
        return ""
    return "best rates" if is_picked and all(setup.problem.minima for setup in rated) else "given rates"


def _concluded(run: Descended) -> Descended:
    """A race is watched on the map: a run arrives when its marker stays at a minimum, or gets away when it leaves."""
    if run.verdict is Verdict.RUNS_DOWNHILL and not run.problem.minima and (out := _in_sight(run)) < len(run.steps):
        return replace(run, arrival=int(run.steps[out]))
    if (
        run.minimum is None
        or run.verdict in (None, *GONE)
        or (row := _arrival(run.setup, run.path, run.minimum)) is None
    ):
        return run
    hovers = _hovers(arrival.left_on_map(run.problem, run.path, run.minimum)[row:], run.verdict)
    return replace(run, arrival=int(run.steps[row]), called="then hovers" if hovers else run.called)


def _arrival(setup: Setup, path: Array, minimum: Array) -> int | None:
    row = arrival.first_stay(arrival.left_on_map(setup.problem, path, minimum) <= arrival.SEEN, setup.bounded)
    return row if row < len(path) else None


def _in_sight(run: Descended) -> int:
    """How many points it has before it leaves the map. A named function has its own, and any other fits the runs."""
    if isinstance(run.problem, FunctionProblem) and run.problem.window:
        low, high = np.transpose(run.problem.window)
        inside = ((low <= run.path) & (run.path <= high)).all(axis=1)
        return int(np.logical_and.accumulate(inside).sum()) or run.framed
    return run.framed


def _hovers(left: Array, verdict: Verdict | None) -> bool:
    """Whether it has stopped closing in within the clip. It may have been nearer, or hop about at one distance."""
    if len(left) < 4 * SWINGS:
        return False
    *_, before, last = (part.max() for part in np.array_split(left, 4))
    is_restless = last > 2 * left.min() or verdict is Verdict.HOVERS
    return bool(last > 0.9 * before and is_restless and last > arrival.SEEN / 100)


LESSON = Lesson(
    about=("optimizer", "replay"),
    question=_question,
    outsets=_outsets,
    rates=_rates,
    length=_length,
    panels=_panels,
    remark=_remark,
    conclude=lambda runs: [_concluded(run) for run in runs],
)
