"""From options to a recording: find the lesson, settle what was left open, take the steps, and judge the runs."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from gdanim.arrays import one_blas_thread
from gdanim.data.dataset import WordsAsY
from gdanim.errors import SceneError
from gdanim.fit.descent.optimizers import REPLAY, defaults_of
from gdanim.fit.descent.setup import Setup
from gdanim.fit.optimum.functions import solved
from gdanim.fit.problem.base import Problem
from gdanim.fit.problem.functions import function_problem
from gdanim.fit.problem.models import wants_classes
from gdanim.fit.verdict.symptoms import Symptoms
from gdanim.fit.verdict.table import Context, judge, status
from gdanim.lessons.advice import advice
from gdanim.lessons.duration import Duration, duration_of
from gdanim.lessons.picks.picker import Picker
from gdanim.lessons.plan import Picks, differing, picks_of, settle
from gdanim.lessons.problems import Problems, start_values
from gdanim.lessons.questions import lesson_about
from gdanim.lessons.replay import Replay, replays_of, with_logs
from gdanim.lessons.story import story_of
from gdanim.lessons.sweep import sweep_lesson, swept
from gdanim.options.runs import RunOptions
from gdanim.options.settings import SETTINGS, Request
from gdanim.options.source import Source
from gdanim.progress import report
from gdanim.recording.descended import Descended, Descents


@np.errstate(all="ignore")  # overflow is a result here
@one_blas_thread()
def record(options: RunOptions, source: Source) -> Descents:
    classes, by_hand = wants_classes(options.model, options.cost), not any(isinstance(lr, str) for lr in options.lr)
    try:
        data = None if options.function is not None else source.dataset(classes, options.model, by_hand)
    except WordsAsY:
        if "model" in options.model_fields_set:
            raise
        return record(options.model_copy(update={"model": ("logistic",)}), source)
    replays = replays_of(source)
    asked = _asked(options, len(replays))
    problems = Problems(data or _function(options, asked, replays), options.validation, options.seed)
    asked, picker = with_logs(asked, replays, problems), Picker(problems)
    recording = _recorded(options, asked, picker)
    attempt = partial(_recorded, picker=picker)
    return replace(recording, advice=partial(advice, recording, options, asked, attempt))


@np.errstate(all="ignore")
def _recorded(options: RunOptions, asked: Sequence[Request], picker: Picker) -> Descents:
    sweep = options.sweep
    about = sweep or next(iter(differing(asked)), None)
    if sweep:
        lesson, values = sweep_lesson(sweep), getattr(options, sweep) if sweep in options.model_fields_set else ()
        settled = swept(asked[0], sweep, values, picker)
    else:
        lesson = lesson_about(about)
        settled = settle(asked, lesson, picker)
    setups = [picker.problems.setup(request) for request in settled]
    _refuse_unused(options, setups)
    duration = duration_of(options, setups, lesson, picker)
    picks = _sweep_picks(options, asked[0], settled, setups) if sweep else picks_of(asked, settled, setups)

    lengths = [duration.steps_of(setup) for setup in setups]
    measured = [
        Symptoms(picker.descent(setup, n), n, look_ahead=n > 0) for setup, n in zip(setups, lengths, strict=True)
    ]
    context, runs = Context(measured, picker.good, may_blame_rate=about in (None, "lr")), []
    for number, (run, request) in enumerate(zip(measured, settled, strict=True)):
        report("judging", number, len(measured))
        runs.append(_judged(run, request, context, duration, picks))
    return Descents(
        runs=tuple(lesson.conclude(runs)),
        snapshots=tuple(range(len(runs))) if sweep else duration.snapshots,
        story=story_of(lesson, asked, settled, setups, about),
        sweep=sweep,
        steps_per_epoch=duration.steps_per_epoch,
        picks=picks | duration.picked,
        notes=tuple(setup.log.note for setup in setups if setup.log),
        without_penalty=lambda run, scaling: picker.problems.problem(
            {**run.settings, "start": None, "cost": settled[0]["cost"], "l1": 0.0, "l2": 0.0, "scale": scaling}
        ),
    )


def _asked(options: RunOptions, replays: int) -> list[Request]:
    """An optimizer that is None is still to be picked."""
    requests = options.requests(at_least=replays)
    if "optimizer" in options.model_fields_set:
        return requests
    implied = REPLAY if replays else "momentum" if options.sweep == "momentum" else None
    return [request | {"optimizer": implied} for request in requests]


def _function(options: RunOptions, requests: Sequence[Request], replays: Sequence[Replay]) -> Problem:
    given = [request["start"] for request in requests if request["start"]]
    problem = function_problem(options.function, len(given[0]) if given else 2)
    firsts = [replay.read(problem.parameters).path[0] for replay in replays]
    return solved(problem, [*firsts, *(start_values(start, problem.parameters, intercept=False) for start in given)])


def _refuse_unused(options: RunOptions, setups: Sequence[Setup]) -> None:
    for name in (name for name, setting in SETTINGS.items() if setting.of == "optimizer"):
        if (getattr(options, name) or options.sweep == name) and all(
            each.settings.get(name) is None for each in setups
        ):
            *takers, last = defaults_of(name)
            either = f"{', '.join(takers)} or {last}" if takers else last
            raise SceneError(f"{name}: no optimizer here has any. Add --optimizer {either}.")
    if "lr" in options.model_fields_set and not any(setup.lr for setup in setups):
        raise SceneError("lr: no run here takes a rate.")


def _sweep_picks(options: RunOptions, asked: Request, settled: Sequence[Request], setups: Sequence[Setup]) -> Picks:
    """What the runs share, and the values themselves unless they were all given as numbers."""
    option = options.sweep or ""
    given = getattr(options, option) if option in options.model_fields_set else ()
    shared = {name: value for name, value in picks_of([asked], settled[:1], setups[:1]).items() if name != option}
    if given and not any(isinstance(value, str) for value in given):
        return shared
    values = [request[option] for request in settled]
    return shared | {option: values if len(given) > 2 else [values[0], values[-1]]}


def _judged(run: Symptoms, request: Request, context: Context, duration: Duration, picks: Picks) -> Descended:
    verdict, pace = judge(run, context) if run.steps else None, Fraction(run.steps or 1, duration.steps or 1)
    frames = [step * pace.numerator // pace.denominator for step in duration.snapshots]
    snapshots = np.unique(run.shown.steps[run.shown.steps.searchsorted(frames, "right") - 1])
    return Descended.of(
        run.setup,
        start_is_picked="start" in picks and request["start"] is not None,
        trajectory=run.shown,
        verdict=verdict,
        status=status(run, verdict),
        called="separates" if run.converged and run.problem.solution.no_optimum == "separated" else None,
        minimum=run.minimum,
        snapshots=tuple(snapshots.tolist()),
        pace=pace,
        label=request["label"],
    )
