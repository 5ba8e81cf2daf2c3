"""Whether a rate that failed on the raw data would work with scaling."""

from dataclasses import replace

from gdanim.fit.conditioning import scalings_after
from gdanim.fit.descent import Descent
from gdanim.fit.optimizers import OPTIMIZERS
from gdanim.fit.recording import Run
from gdanim.fit.symptoms import Symptoms
from gdanim.fit.verdict import FAR_TO_GO

TRIAL = 500  # steps


def scaling_that_works(run: Run) -> str | None:
    """People copy a rate from the last summary, and leave out the scaling that went with it."""
    if (task := run.problem.task) is None or run.problem.scaled or run.settings["optimizer"] not in OPTIMIZERS:
        return None
    left = {}
    for scaling in scalings_after(run.problem):
        trial = Symptoms(Descent(replace(run.setup, problem=task.pose(scaling).sketch)), TRIAL, look_ahead=False)
        if not (trial.diverges or trial.shown.cut_short or trial.stays_high):
            left[scaling] = trial.left
    return min(left, key=lambda scaling: max(left[scaling], FAR_TO_GO), default=None)  # the mildest that gets there
