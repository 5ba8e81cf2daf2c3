"""Where does each start end? One rate, and the minimum that each run reaches."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import inf

from gdanim.fit.verdict.table import ARRIVED, Verdict
from gdanim.lessons.lesson import Lesson
from gdanim.lessons.picks.length import enough_steps
from gdanim.recording.descended import Descended


def _conclude(runs: Sequence[Descended]) -> list[Descended]:
    """Runs that part are named by their minima. Beside a local one, the others are called the lowest."""
    places = {run: _place(run) for run in runs if run.verdict in ARRIVED}
    has_local, have_parted = Verdict.LOCAL_MINIMUM in (run.verdict for run in runs), len(set(places.values())) > 1

    def named(run: Descended) -> Descended:
        called = "global minimum" if has_local and run.verdict is not Verdict.LOCAL_MINIMUM else run.called
        return replace(run, called=called, place=places[run] if have_parted else ())

    return [named(run) if run in places else run for run in runs]


def _place(run: Descended) -> tuple[float, ...]:
    """To three digits, if there are few enough parameters to read."""
    if run.minimum is None or len(run.minimum) > 2 or run.problem.solution.convex:
        return ()
    values, sizes = run.to_data(run.minimum), run.problem.data_scale(run.minimum)
    return tuple(float(f"{value:.3g}") + 0.0 for value in values * (abs(values) > 1e-6 * sizes))


# A run that is cut short on a plateau would seem to have found a minimum of its own.
LESSON = Lesson(about=("start",), length=partial(enough_steps, patience=inf), conclude=_conclude)
