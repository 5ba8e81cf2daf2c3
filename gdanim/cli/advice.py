"""What to try next, when the runs did not show a fit arriving."""

from collections.abc import Sequence
from dataclasses import replace

from gdanim.fit.conditioning import better_scaling, scalings_after
from gdanim.fit.descent import Descent
from gdanim.fit.models import Network, Typed
from gdanim.fit.optimizers import OPTIMIZERS
from gdanim.fit.recording import Recording, Run
from gdanim.fit.symptoms import Symptoms
from gdanim.fit.verdict import FAR_TO_GO, GONE, SLOW, Verdict
from gdanim.numbers import flag_value

TRIAL = 500  # steps


def advice(recording: Recording) -> str | None:
    runs = [run for run in recording.runs if run.setup.optimizer and run.verdict]
    if not runs or recording.sweep:
        return None
    task, verdicts = runs[0].problem.task, {run.verdict for run in runs}
    model, failed = task and task.model, verdicts <= {*GONE, Verdict.NEVER_SETTLES}
    if failed and "lr" not in recording.picks and (scaling := _scaling_that_works(runs[0])):
        return f"The rate {flag_value(runs[0].setup.lr)} fails on the raw data, but works with --scale {scaling}."
    if crawling := [run for run in runs if run.verdict is Verdict.CRAWLS or _slow_in_a_valley(run)]:
        return _about_scaling(crawling[0], tried={run.problem.scaling for run in runs})
    if verdicts == {Verdict.STALLS} and all(run.setup.schedule for run in runs):
        return "The schedule takes the rate away before the run arrives. Try a slower schedule, or a larger --lr."
    if isinstance(model, Typed) and all(map(_lost, runs)):
        return "The best fit was not found from this start. Give a --start nearer the answer, or leave out --lr."
    if verdicts & set(SLOW) and not isinstance(model, Network):
        return _about_slowness(runs, "epochs" if recording.steps_per_epoch else "steps")
    return None


def _slow_in_a_valley(run: Run) -> bool:
    return run.verdict in SLOW and better_scaling(run.problem) is not None


def _lost(run: Run) -> bool:
    return run.minimum is None or run.verdict in (Verdict.STALLS, Verdict.LOCAL_MINIMUM)


def _about_scaling(run: Run, tried: set[str]) -> str:
    scaling = better_scaling(run.problem, patience=0)
    way_out = "" if scaling in (*tried, None) else f" Try --scale {scaling}, or {min(tried)},{scaling}."
    return f"Descent crawls here for want of {'whitening' if scaling == 'whiten' else 'feature scaling'}.{way_out}"


def _about_slowness(runs: Sequence[Run], length: str) -> str | None:
    if all(run.minimum is None for run in runs):
        return "No minimum was found from this start, and there may be none."
    if all(run.verdict is Verdict.TOO_SMALL for run in runs):
        return "It has not arrived at the minimum. Try a larger --lr, or leave it out."
    if all(run.verdict in SLOW for run in runs):
        return f"It has not arrived at the minimum. Try more --{length}."
    return None


def _scaling_that_works(run: Run) -> str | None:
    """People copy a rate from the last summary, and leave out the scaling that went with it."""
    if (task := run.problem.task) is None or run.problem.scaled or run.settings["optimizer"] not in OPTIMIZERS:
        return None
    left = {}
    for scaling in scalings_after(run.problem):
        trial = Symptoms(Descent(replace(run.setup, problem=task.pose(scaling).sketch)), TRIAL, look_ahead=False)
        if not (trial.diverges or trial.shown.cut_short or trial.stays_high):
            left[scaling] = trial.left
    return min(left, key=lambda scaling: max(left[scaling], FAR_TO_GO), default=None)  # the mildest that gets there
