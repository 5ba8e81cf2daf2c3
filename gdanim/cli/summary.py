"""What a command says it did."""

from collections.abc import Iterator

import numpy as np

from gdanim.draw.numbers import equation, short
from gdanim.draw.predictions import prediction, question
from gdanim.draw.words import ENGLISH
from gdanim.fit.problem import Problem
from gdanim.fit.record import crawls
from gdanim.fit.recording import Run
from gdanim.fit.verdict import Outcome
from gdanim.frames.export import SceneRecording, flag_value
from gdanim.scene import Scene

NO_OPTIMUM = {
    "separable": "The classes are separable, so there is no optimum: the weights grow for as long as the run goes on.",
    "duplicate": "Some terms duplicate others to within rounding, so there is no single optimum. "
    "Drop a feature or, for a polynomial, lower the degree or count x from near its middle.",
}


def summarise(scene: Scene, recording: SceneRecording) -> Iterator[str]:
    problem = recording.problem
    if problem.model:
        data = problem.model.data
        yield f"{data.rows:,} rows: x = {', '.join(column.name for column in data.x)}; y = {data.y.name}"
        yield from data.notes
        if data.y.classes and data.y.classes != ("0", "1"):
            yield "Classes: 0 is {}, 1 is {}".format(*data.y.classes)
        if any(column.dates for column in data.x):
            yield "Dates count as days since 1970-01-01."
    else:
        yield f"f({', '.join(problem.parameters)}) = {problem.formula}"
    if chosen := " ".join(_chosen(scene, recording)):
        yield f"Chose {chosen}"
    for run in recording.runs:
        end = (
            f"ended at step {run.last:,}" if run.last < recording.steps else f"{run.last:,} step{'s' * (run.last != 1)}"
        )
        yield f"{recording.label(run)}: {ENGLISH.outcomes[run.outcome]} ({end}). {_result(scene, problem, run)}"
    if problem.no_optimum:
        yield NO_OPTIMUM[problem.no_optimum]
    elif problem.optimum is not None and any(run.outcome.status != "converged" for run in recording.runs):
        yield f"Optimum: {equation(problem, problem.optimum)}"
    for scaled, critical in {
        run.problem.scaled: run.setup.critical_lr for run in recording.runs if run.setup.critical_lr
    }.items():
        yield f"Critical rate{' with scaling' * scaled}: {short(critical, 4)}. Above it, descent diverges."
    yield from _advice(recording)


def _chosen(scene: Scene, recording: SceneRecording) -> Iterator[str]:
    """What was left open, as flags that repeat the run."""
    if scene.replay is not None:
        return
    named_rates = any(isinstance(lr, str) for lr in scene.lr)
    open_options = {
        "start": not scene.start and recording.problem.model is None,
        "scale": "auto" in scene.scale and named_rates and recording.problem.standardised is not None,
        "lr": named_rates,
    }
    for name in (name for name, is_open in open_options.items() if is_open):
        values = [run.settings[name] for run in recording.runs]
        yield f"--{name} {flag_value(values[0] if len(set(values)) == 1 else values)}"
    if scene.steps is None:
        yield f"--steps {recording.steps}"


def _result(scene: Scene, problem: Problem, run: Run) -> str:
    text = f"{equation(problem, run.params[-1])}, cost {short(run.costs[-1], 6)}"
    if scene.predict and problem.model:
        text += f". At {question(problem.model, scene.predict)}: {short(prediction(run, run.last, scene.predict), 6)}"
    return text


@np.errstate(all="ignore")
def _advice(recording: SceneRecording) -> Iterator[str]:
    runs, typed_model = recording.runs, recording.problem.model and recording.problem.formula
    slow = [run for run in runs if run.outcome in (Outcome.TOO_SMALL, Outcome.CRAWLS, Outcome.ON_ITS_WAY)]
    if any(run.outcome is Outcome.CRAWLS or crawls(run.problem) for run in slow):
        tried = any(run.problem.scaled for run in runs)
        yield "Raw descent crawls here for want of feature scaling." + " Try --scale on, or off,on." * (not tried)
    elif typed_model and all(run.minimum is None or run.outcome is Outcome.STALLS for run in runs):
        yield "No minimum was found from this start. Give a --start nearer the answer."
    elif all(run.minimum is None for run in runs) and slow:
        yield "No minimum was found from this start, and there may be none."
    elif len(slow) == len(runs) and runs[0].setup.optimizer:
        adam = ", --optimizer adam" * all(run.setup.plain for run in runs)
        yield f"It has not arrived at the minimum. Try more --steps{adam} or another --lr."
