"""From options to a recording: settle what was left open, take the steps, and judge the runs."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError
from gdanim.fit.arrays import Array
from gdanim.fit.auto.picker import Picker
from gdanim.fit.auto.plan import Planner, picks
from gdanim.fit.functions import function_problem
from gdanim.fit.optimizers import defaults_of
from gdanim.fit.problem import Problem
from gdanim.fit.recording import Recording, Run
from gdanim.fit.replay import Replay, with_logs
from gdanim.fit.request import REPLAY, Problems, Request, start_values
from gdanim.fit.setup import Setup
from gdanim.fit.span import Span, span_of
from gdanim.fit.sweep import sweep_picks, swept
from gdanim.fit.symptoms import Symptoms
from gdanim.fit.verdict import Context, judge, status
from gdanim.options.runs import RunOptions
from gdanim.progress import report


@np.errstate(all="ignore")  # overflow is a result here
def record(options: RunOptions, data: Dataset | None, replays: Sequence[Replay] = ()) -> Recording:
    given, sweep = options.model_fields_set, options.sweep
    if data and data.y.classes and "cost" in given:
        raise SceneError(f"cost: {data.y.name} holds classes, and those always use the mean log-loss.")
    asked = _asked(options, len(replays))
    problems = Problems(data or _function(options, asked, replays), options.validation, options.seed)
    asked = with_logs(asked, replays, problems)

    planner = Planner(problems, open_optimizer="optimizer" not in given and sweep != "momentum")
    swept_values = getattr(options, sweep) if sweep and sweep in given else ()
    settled = swept(asked[0], sweep, swept_values, planner) if sweep else planner.settle(asked)
    setups = [problems.setup(request) for request in settled]
    _refuse_unused(options, setups)
    span = span_of(options, setups, planner.picker)

    measured = [_measured(setup, span.steps_of(setup), planner.picker) for setup in setups]
    context, runs = Context(measured, planner.picker.good), []
    for number, (run, request) in enumerate(zip(measured, settled, strict=True)):
        report("judging", number, len(measured))
        runs.append(_judged(run, request, context, span))

    picked = sweep_picks(asked[0], sweep, swept_values, settled, setups) if sweep else picks(asked, settled, setups)
    snapshots = tuple(range(len(runs))) if sweep else span.snapshots
    notes = tuple(setup.log.note for setup in setups if setup.log)
    return Recording(tuple(runs), snapshots, sweep, span.steps_per_epoch, picked | span.picked, notes)


def _asked(options: RunOptions, replays: int) -> list[Request]:
    requests = options.requests(at_least=replays)
    implied = REPLAY if replays else "momentum" if options.sweep == "momentum" else None
    if implied and "optimizer" not in options.model_fields_set:
        return [replace(request, optimizer=implied) for request in requests]
    return requests


def _function(options: RunOptions, requests: Sequence[Request], replays: Sequence[Replay]) -> Problem:
    given = [request.start for request in requests if request.start]

    def starts(names: Sequence[str]) -> list[Array]:
        firsts = [replay.read(names).path[0] for replay in replays]
        return [*firsts, *(start_values(start, names, intercept=False) for start in given)]

    return function_problem(options.function, starts, len(given[0]) if given else 2)


def _refuse_unused(options: RunOptions, setups: Sequence[Setup]) -> None:
    wanted = {name for setup in setups if setup.optimizer for name in setup.optimizer.wants}
    for name in ("momentum", "beta2"):
        if (getattr(options, name) or options.sweep == name) and name not in wanted:
            *takers, last = defaults_of(name)
            raise SceneError(f"{name}: no optimizer here has any. Add --optimizer {', '.join(takers)} or {last}.")
    if "lr" in options.model_fields_set and not any(setup.lr for setup in setups):
        raise SceneError("lr: no run here takes a rate.")


def _measured(setup: Setup, steps: int, picker: Picker) -> Symptoms:
    return Symptoms(picker.descent(setup, steps), steps, look_ahead=steps > 0)


def _judged(run: Symptoms, request: Request, context: Context, span: Span) -> Run:
    verdict, pace = judge(run, context) if run.steps else None, Fraction(run.steps or 1, span.steps or 1)
    frames = [step * pace.numerator // pace.denominator for step in span.snapshots]
    snapshots = np.unique(run.shown.steps[run.shown.steps.searchsorted(frames, "right") - 1])
    return Run(
        setup=run.setup,
        trajectory=run.shown,
        settings=_settings(request, run.setup),
        verdict=verdict,
        status=status(run, verdict),
        minimum=run.minimum,
        snapshots=tuple(snapshots.tolist()),
        pace=pace,
        label=request.label,
    )


def _settings(request: Request, setup: Setup) -> dict[str, Any]:
    """None where the run has no such setting, or has a default that would not tell it from the others."""
    task, optimizer = setup.problem.task, setup.optimizer
    of_the_problem = {
        "model": task and task.model.name,
        "cost": task and task.loss.name,
        "l2": task and task.penalty.l2,
        "l1": task and task.penalty.l1,
    }
    of_the_steps = {
        "lr": setup.lr,
        "momentum": setup.momentum,
        "beta2": None if request.beta2 is None else setup.beta2,
        "schedule": request.schedule,
        "noise": setup.noise,
        "batch": task and (setup.batch or "all"),
        "scale": task and setup.problem.scaling,
        "start": request.start and tuple(setup.start.tolist()),
    }
    method = {"optimizer": optimizer.name if optimizer else REPLAY, "replay": setup.log and setup.log.name}
    return of_the_problem | method | (of_the_steps if optimizer else dict.fromkeys(of_the_steps))
