"""What to try next, when the runs did not show a fit arriving."""

from collections.abc import Sequence

from gdanim.fit.auto.rescue import scaling_that_works
from gdanim.fit.conditioning import better_scaling
from gdanim.fit.models import Network, Typed
from gdanim.fit.recording import Recording, Run
from gdanim.fit.verdict import GONE, SLOW, Verdict
from gdanim.numbers import flag_value


def advice(recording: Recording) -> str | None:
    runs = [run for run in recording.runs if run.setup.optimizer and run.verdict]
    if not runs or recording.sweep:
        return None
    task, verdicts = runs[0].problem.task, {run.verdict for run in runs}
    model, failed = task and task.model, verdicts <= {*GONE, Verdict.NEVER_SETTLES}
    if failed and "lr" not in recording.picks and (scaling := scaling_that_works(runs[0])):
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
