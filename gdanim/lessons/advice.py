"""What to try when no run arrives. Only options that have been run, and did arrive."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from gdanim.errors import SceneError
from gdanim.fit.verdict.table import ARRIVED, GONE, SLOW, Verdict
from gdanim.lessons.plan import Picks
from gdanim.options.runs import RunOptions
from gdanim.options.settings import Request
from gdanim.recording.descended import Descents

FAILED = (*SLOW, *GONE, Verdict.NEVER_SETTLES, Verdict.STALLS)
Attempt = Callable[[RunOptions, Sequence[Request]], Descents]


def advice(recording: Descents, options: RunOptions, asked: Sequence[Request], attempt: Attempt) -> Picks:
    """They take the place of their namesakes, and the other options stay as they were given."""
    runs = recording.runs
    is_own = all(run.setup.optimizer and not run.setup.optimizer.custom for run in runs)
    has_an_end = not any(run.problem.has_countless_minima for run in runs)
    if recording.sweep or not (is_own and has_an_end and all(run.verdict in FAILED for run in runs)):
        return {}
    longer = options.model_copy(update={"steps": None})
    for opened in _more_and_more_open(recording, options):
        with suppress(SceneError):
            other = attempt(longer, [request | opened for request in asked])
            if any(run.verdict in ARRIVED for run in other.runs):
                return other.picks
    return {}


def _more_and_more_open(recording: Descents, options: RunOptions) -> Iterator[Request]:
    """Leaving all as it was only lets the runs go on for longer."""
    verdicts = {run.verdict for run in recording.runs}
    if options.steps is not None and Verdict.NOT_THERE_YET in verdicts:
        yield {}
    if options.epochs or any(not isinstance(lr, str) for lr in options.lr) or options.scale != ("auto",):
        opened = {"lr": "good"} | ({"scale": "auto"} if len(options.scale) == 1 else {})
        yield opened
        if len(options.start) == 1 and recording.runs[0].problem.rows:
            yield opened | {"start": None}
