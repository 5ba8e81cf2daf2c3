"""How long a step? Rates that are too small, right and too large."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np

from gdanim.fit.descent.loop import Descent
from gdanim.fit.descent.setup import Setup
from gdanim.fit.optimum.conditioning import curvatures
from gdanim.fit.verdict.arrival import PLAIN, SEEN
from gdanim.fit.verdict.symptoms import Symptoms
from gdanim.fit.verdict.table import GONE, SLOW, Verdict
from gdanim.lessons.lesson import Lesson, own_rates, paths_and_costs
from gdanim.lessons.picks.length import LOOKS, ROUND_STEPS, SHORTEST, enough_steps
from gdanim.lessons.picks.outset import QUICK, outsets
from gdanim.recording.descended import Descended

MOST_COLUMNS = 4
SWINGS = 4  # to and fro, in a row, for a zigzag
ROUND, THIN = (
    1.7,
    36,
)  # the ratio of a bowl's curvatures: where its path is straight, and where its contours are stripes
OFF_THE_PLOT = 2  # spreads of y


def _length(descents: Sequence[Descent]) -> int:
    """Until the quickest arrives, but only while the fits still move, and before the slowest catches up."""
    longest = enough_steps(descents)
    runs = [Symptoms(descent, longest, look_ahead=False) for descent in descents]
    staying = sorted(
        (run for run in runs if not (run.diverges or run.shown.cut_short)), key=lambda run: run.setup.lr or 0
    )
    if not (staying and staying[0].problem.rows) or longest <= LOOKS[0] * any(run.arrived for run in staying):
        return longest
    gaps, paths = staying[0].problem.fit_gaps, [run.shown.path for run in staying]

    def apart(step: int) -> float:
        return min(float(gaps(paths[0][step], paths[min(1, len(paths) - 1)][step])), OFF_THE_PLOT)

    def moves_late(length: int) -> bool:
        return any(gaps(path[length // 4], path[length]) > 2 * PLAIN for path in paths)

    lengths = [length for length in ROUND_STEPS if SHORTEST <= length <= longest]
    widest = np.maximum.accumulate([apart(length) for length in lengths])
    telling = takewhile(lambda pair: apart(pair[0]) >= pair[1] / 2, zip(lengths, widest, strict=True))
    return max((length for length, _ in telling if moves_late(length)), default=min(SHORTEST, longest))


def _panels(setups: Sequence[Setup]) -> tuple[str, ...]:
    """In a round bowl an overshoot hides in its own track, and in a thin valley the contours are stripes."""
    problem = setups[0].problem
    if not problem.rows or len(setups) > MOST_COLUMNS:
        return paths_and_costs(setups)
    if len(problem.parameters) > 2 or not problem.quadratic:
        return "fit", "cost"
    least, most = curvatures(problem)
    return "fit", "bowl" if most < ROUND * least else "contour" if most < THIN * least else "cost"


def _conclude(runs: Sequence[Descended]) -> list[Descended]:
    """In a long valley a sound rate does nearly all of its work at once, and the rest is no fault of the rate."""
    fastest = max((run for run in runs if run.verdict not in GONE), key=lambda run: run.setup.lr or 0, default=None)

    def reaches_the_data(run: Descended) -> bool:
        is_sound = run.verdict in SLOW and (run.verdict is not Verdict.TOO_SMALL or run is fastest)
        if not is_sound or run.fit is None or run.lowest is None:
            return False
        first, middle, last = run.costs[[0, len(run.costs) // 2, -1]]
        return bool(last - run.lowest < PLAIN * (first - run.lowest) or middle - last < SEEN * (first - last))

    def word(run: Descended) -> str | None:
        if not reaches_the_data(run):
            return "overshoots" if run.verdict is Verdict.OVERSHOOTS else None
        moves = np.diff(run.path[: SWINGS + 2], axis=0)
        return "zigzags" if ((moves[1:] * moves[:-1]).sum(axis=1) < 0).sum() == SWINGS else "reaches the data"

    return [replace(run, called=word(run)) for run in runs]


LESSON = Lesson(
    about=("lr",),
    outsets=partial(outsets, patience=QUICK),
    rates=own_rates,
    typed_length=_length,
    panels=_panels,
    columns=lambda setups: len(setups) <= MOST_COLUMNS,
    colours=lambda setups: "outcome",
    conclude=_conclude,
)
