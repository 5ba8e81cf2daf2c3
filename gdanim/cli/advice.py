"""What to try next, when the runs did not show a fit arriving."""

from collections.abc import Iterator
from dataclasses import replace

from gdanim.fit.conditioning import better_scaling, scalings_after
from gdanim.fit.descent import Descent
from gdanim.fit.models import Network, Typed
from gdanim.fit.optimizers import OPTIMIZERS
from gdanim.fit.recording import Recording, Run
from gdanim.fit.symptoms import Symptoms
from gdanim.fit.verdict import ARRIVED, GONE, SLOW, Verdict
from gdanim.numbers import flag_value

TRIAL = 200  # steps


def advice(recording: Recording) -> Iterator[str]:
    runs = [run for run in recording.runs if run.setup.optimizer and run.verdict]
    if not runs or recording.sweep:
        return
    task, slow = runs[0].problem.task, [run for run in runs if run.verdict in SLOW]
    model = task and task.model
    gone = all(run.verdict in (*GONE, Verdict.NEVER_SETTLES) for run in runs) and "lr" not in recording.picks
    if gone and (scaling := _scaling_that_works(runs[0])):
        yield f"The rate {flag_value(runs[0].setup.lr)} diverges on the raw data, but works with --scale {scaling}."
    elif crawling := [run for run in slow if run.verdict is Verdict.CRAWLS or better_scaling(run.problem)]:
        tried = {run.problem.scaling for run in runs}
        scaling = better_scaling(crawling[0].problem, patience=0)
        way_out = "" if scaling in (*tried, None) else f" Try --scale {scaling}, or {min(tried)},{scaling}."
        yield f"Descent crawls here for want of {'whitening' if scaling == 'whiten' else 'feature scaling'}.{way_out}"
    elif isinstance(model, Typed) and not any(run.verdict in ARRIVED[:2] for run in runs) and _lost(runs):
        yield "The best fit was not found from this start. Give a --start nearer the answer, or leave out --lr."
    elif isinstance(model, Network):
        return
    elif slow and all(run.minimum is None for run in runs):
        yield "No minimum was found from this start, and there may be none."
    elif len(slow) == len(runs):
        adam = ", --optimizer adam" if all(run.setup.plain for run in runs) else ""
        yield f"It has not arrived at the minimum. Try more --steps{adam} or another --lr."


def _lost(runs: list[Run]) -> bool:
    return all(run.minimum is None or run.verdict in (Verdict.STALLS, Verdict.LOCAL_MINIMUM) for run in runs)


def _scaling_that_works(run: Run) -> str | None:
    """People copy a rate from the last summary, and leave out the scaling that went with it."""
    if (task := run.problem.task) is None or run.problem.scaled or run.settings["optimizer"] not in OPTIMIZERS:
        return None
    for scaling in scalings_after(run.problem):
        setup = replace(run.setup, problem=task.pose(scaling).sketch)
        trial = Symptoms(Descent(setup), TRIAL, look_ahead=False)
        if not (trial.diverges or trial.shown.cut_short or trial.stays_high):
            return scaling
    return None
