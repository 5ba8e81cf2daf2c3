"""From options to a recording: settle what was left open, take the steps, and judge the runs."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from gdanim.data import Iterates
from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError
from gdanim.fit import replay as replaying
from gdanim.fit.arrays import Array
from gdanim.fit.auto.plan import Planner, picks
from gdanim.fit.descent import Descent
from gdanim.fit.functions import function_problem
from gdanim.fit.problem import Problem
from gdanim.fit.recording import Recording, Run
from gdanim.fit.replay import Replay
from gdanim.fit.request import REPLAY, Problems, Request, start_values
from gdanim.fit.setup import Setup
from gdanim.fit.span import Span, span_of
from gdanim.fit.sweep import swept
from gdanim.fit.symptoms import Symptoms
from gdanim.fit.verdict import Context, judge, status
from gdanim.options.runs import RunOptions
from gdanim.progress import report


@np.errstate(all="ignore")  # overflow is a result here
def record(options: RunOptions, data: Dataset | None, replays: Sequence[Replay] = ()) -> Recording:
    given = options.model_fields_set
    if data and data.y.classes and "cost" in given:
        raise SceneError(f"cost: {data.y.name} holds classes, and those always use the mean log-loss.")
    asked = _asked(options, len(replays))
    assigned = replaying.assign(asked, replays)
    problems = Problems(data or _function(options, asked, replays), options.validation, options.seed)
    logs = [replaying.read(*pair, problems) for pair in zip(asked, assigned, strict=True)]
    asked = replaying.with_starts(asked, logs)

    planner = Planner(problems, open_optimizer="optimizer" not in given and options.sweep != "momentum")
    if option := options.sweep:
        settled = swept(asked[0], option, getattr(options, option) if option in given else (), planner)
        asked, assigned, logs = asked * len(settled), [None] * len(settled), [None] * len(settled)
    else:
        settled = planner.settle(asked)
    setups = [problems.setup(request) for request in settled]
    _refuse_unused(options, setups)

    span = span_of(options, setups, logs, planner.picker)
    runs = _measure(setups, logs, span, planner)
    context = Context(runs, planner.picker.good)
    judged: list[Run] = []
    for run, request, replay in zip(runs, settled, assigned, strict=True):
        report("judging", len(judged), len(runs))
        judged.append(_judged(run, context, span, _settings(request, run.setup, replay), request.label))

    chosen = picks(asked, settled, setups) | span.picked
    if option:
        values = [getattr(request, option) for request in settled]
        ends = [values[0], values[-1]] if len(getattr(options, option)) <= 2 else values
        are_open = option not in given or any(isinstance(value, str) for value in getattr(options, option))
        chosen = {name: each for name, each in chosen.items() if name != option} | ({option: ends} if are_open else {})
    snapshots = tuple(range(len(runs))) if option else span.snapshots
    notes = tuple(log.note for log in logs if log)
    return Recording(tuple(judged), snapshots, option, span.steps_per_epoch, chosen, notes)


def _asked(options: RunOptions, replays: int) -> list[Request]:
    requests = options.requests(at_least=replays)
    implied = REPLAY if replays else "momentum" if options.sweep == "momentum" else None
    if implied and "optimizer" not in options.model_fields_set:
        return [replace(request, optimizer=implied) for request in requests]
    return requests


def _function(options: RunOptions, requests: Sequence[Request], replays: Sequence[Replay]) -> Problem:
    given = [request.start for request in requests if request.start]

    def starts(names: Sequence[str]) -> list[Array]:
        firsts = [replay.iterates(names).values[0] for replay in replays]
        return [*firsts, *(start_values(start, names, intercept=False) for start in given)]

    return function_problem(options.function, starts, len(given[0]) if given else 2)


def _refuse_unused(options: RunOptions, setups: Sequence[Setup]) -> None:
    wanted = {name for setup in setups if setup.optimizer for name in setup.optimizer.wants}
    for name, takers in (("momentum", "momentum, nesterov or adam"), ("beta2", "rmsprop, adadelta or adam")):
        if (getattr(options, name) or options.sweep == name) and name not in wanted:
            raise SceneError(f"{name}: no optimizer here has any. Add --optimizer {takers}.")
    if "lr" in options.model_fields_set and not any(setup.lr for setup in setups):
        raise SceneError("lr: no run here takes a rate.")


def _measure(setups: Sequence[Setup], logs: Sequence[Iterates | None], span: Span, planner: Planner) -> list[Symptoms]:
    runs = []
    for setup, log in zip(setups, logs, strict=True):
        steps = span.steps_of(setup)
        descent = Descent.replay(setup, log.steps, log.values) if log else planner.picker.descent(setup, steps)
        runs.append(Symptoms(descent, steps, look_ahead=steps > 0))
    return runs


def _judged(run: Symptoms, context: Context, span: Span, settings: dict[str, Any], label: str | None) -> Run:
    verdict, pace = judge(run, context) if run.steps else None, Fraction(run.steps or 1, span.steps or 1)
    frames = [step * pace.numerator // pace.denominator for step in span.snapshots]
    snapshots = np.unique(run.shown.steps[run.shown.steps.searchsorted(frames, "right") - 1])
    outcome = status(run, verdict)
    return Run(run.setup, run.shown, settings, verdict, outcome, run.minimum, tuple(snapshots.tolist()), pace, label)


def _settings(request: Request, setup: Setup, replay: Replay | None) -> dict[str, Any]:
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
    method = {"optimizer": optimizer.name if optimizer else REPLAY, "replay": replay and replay.name}
    return of_the_problem | method | (of_the_steps if optimizer else dict.fromkeys(of_the_steps))
