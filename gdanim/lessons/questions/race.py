"""Which optimizer arrives first? Each at its best rate, in the valley that they were made for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from gdanim.arrays import staying_from
from gdanim.fit.descent.setup import Setup
from gdanim.fit.verdict import arrival
from gdanim.fit.verdict.table import GONE
from gdanim.lessons.lesson import Lesson, paths_and_costs, with_rates
from gdanim.lessons.picks.length import enough_steps
from gdanim.lessons.picks.outset import outsets, wrong_starts
from gdanim.lessons.picks.picker import Picker
from gdanim.options.settings import Request
from gdanim.recording.descended import Descended

PATIENCE = 10  # how many times the winner's steps the others are waited for


def _outsets(requests: Sequence[Request], picker: Picker) -> list[Request]:
    """The mildest scaling under which any of them gets through. In a round bowl, plain descent would win."""
    solver = picker.problems.solver(requests[0])
    if solver and solver.task.model.linear and all(request["scale"] == "auto" for request in requests):
        start = wrong_starts(solver)[0]
        for scaling in solver.scalings[:-1]:
            racers = [each | {"scale": scaling, "start": each["start"] or start} for each in requests]
            setups = (picker.problems.setup(each) for each in racers)
            if any(setup.optimizer and not setup.searches and picker.best(setup).arrives for setup in setups):
                return racers
    return outsets(requests, picker)


def _rates(requests: Sequence[Request], picker: Picker) -> list[Request]:
    return with_rates(
        requests, picker, lambda word, setup: picker.best(setup).rate if word == "good" else picker.rate(word, setup)
    )


def _question(setups: Sequence[Setup]) -> str:
    if not any(setup.optimizer for setup in setups):
        return "replay"
    return "optimizer" if setups[0].problem.rows or setups[0].problem.minima else "escape"


def _panels(setups: Sequence[Setup]) -> tuple[str, ...]:
    """A function's map has equal units, so it is no wider than tall and leaves room for the costs."""
    paths, costs = paths_and_costs(setups)
    return (paths, "arrival") if setups[0].problem.rows else (paths, "arrival", costs)


def _conclude(runs: Sequence[Descended]) -> list[Descended]:
    """A race is watched on the map, so a run has arrived from when its marker stays at a minimum."""

    def steps_taken(run: Descended) -> int | None:
        if run.minimum is None or run.verdict in (None, *GONE):
            return None
        row = staying_from(arrival.left_on_map(run.problem, run.path, run.minimum) <= arrival.SEEN)
        return int(run.steps[row]) if row < len(run.steps) else None

    return [replace(run, arrival=steps_taken(run)) for run in runs]


LESSON = Lesson(
    about=("optimizer", "replay"),
    question=_question,
    outsets=_outsets,
    rates=_rates,
    length=partial(enough_steps, patience=PATIENCE),
    panels=_panels,
    picks_best_rates=True,
    conclude=_conclude,
)
