"""What a command says it did."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from gdanim.cli.advice import advice
from gdanim.data.dataset import Dataset
from gdanim.fit.arrays import Array
from gdanim.fit.equation import Equation
from gdanim.fit.models import Network, Typed
from gdanim.fit.predictions import answer, question
from gdanim.fit.recording import Recording, Run
from gdanim.frames.export import SceneRecording
from gdanim.numbers import flag_value, round_down, short
from gdanim.scene import Scene

MOST_LISTED = 30  # parameters
NO_OPTIMUM = {
    "separable": "A class is separable from the others, so there is no optimum: the weights grow for as long as the "
    "run goes on. A penalty such as --l2 0.01 gives one.",
    "duplicate": "Some terms duplicate others to within rounding, so there is no single optimum. "
    "Drop a feature, or lower the degree.",
}


def summarise(scene: Scene, recording: SceneRecording) -> list[str]:
    with np.errstate(all="ignore"):
        runs = _sweep_lines(recording) if recording.sweep else (_run_line(scene, recording, r) for r in recording.runs)
        chosen = [f"Chose {flags(recording.picks)}"] if recording.picks else []
        lines = [*_subject(recording), *recording.notes, *chosen, *runs, *_theory(recording), advice(recording)]
    return [line for line in lines if line]


def flags(options: dict[str, Sequence[object]]) -> str:
    """A start has commas of its own, so its flag is repeated."""
    values = {name: each if name == "start" else [each] for name, each in options.items()}
    return " ".join(f"--{name} {flag_value(value)}" for name, each in values.items() for value in each)


def _subject(recording: Recording) -> Iterator[str]:
    problem = recording.runs[0].problem
    if function := problem.function:
        yield f"f({', '.join(problem.parameters)}) = {function.formula.text if function.formula else function.name}"
    if task := problem.task:
        yield from _table(task.data, len(task.held_out))
    models = [run.problem.task.model for run in recording.runs if run.problem.task]
    typed = {model.name: model.parameters for model in models if isinstance(model, Typed)}
    yield from (f"The parameters of {name} are {', '.join(parameters)}." for name, parameters in typed.items())


def _table(data: Dataset, held_out: int) -> Iterator[str]:
    held = f"; {held_out:,} rows held out" if held_out else ""
    yield f"{data.rows:,} rows: x = {', '.join(column.name for column in data.x)}; y = {data.y.name}{held}"
    yield from data.notes
    if data.y.classes and data.y.classes != tuple(map(str, range(len(data.y.classes)))):
        yield "Classes: " + ", ".join(f"{number} is {name}" for number, name in enumerate(data.y.classes))
    if any(column.dates for column in data.x):
        yield "Dates count as days since 1970-01-01."


def _run_line(scene: Scene, recording: SceneRecording, run: Run) -> str:
    length = f"ended at step {run.last:,}" if run.trajectory.cut_short else _steps(run.last)
    line = f"{recording.label(run)}: {run.verdict or 'the start'} ({length}). "
    line += f"{_point(run, run.path[-1])}, cost {short(run.costs[-1], 6)}"
    if (held_out := run.validation) is not None:
        lowest = int(np.nan_to_num(held_out, nan=np.inf).argmin())
        line += f", held-out cost {short(held_out[-1], 6)} (lowest at step {run.steps[lowest]:,})"
    if scene.predict and (task := run.problem.task):
        line += f". At {question(task.data, scene.predict)}: {_answer(run, scene.predict)}"
    return line


def _answer(run: Run, x: Sequence[float]) -> str:
    assert run.problem.task is not None
    values, classes = answer(run.problem, run.path[-1], x), run.problem.task.data.y.classes or ()
    if len(values) == 1:
        return short(values[0], 6)
    return ", ".join(f"{name} {short(value, 3)}" for name, value in zip(classes, values, strict=True))


def _sweep_lines(recording: Recording) -> Iterator[str]:
    """A line for each stretch of values with one verdict."""
    option = recording.sweep or ""
    for verdict, stretch in groupby(recording.runs, key=lambda run: run.verdict):
        first, *others = (flag_value(run.settings[option]) for run in stretch)
        yield f"{option}={first}{f' to {others[-1]}' if others else ''}: {verdict or 'the start'}"
    held_out = {run: run.validation[-1] for run in recording.runs if run.validation is not None}
    # Costs with different penalties are not of one kind.
    if costs := held_out or {run: run.costs[-1] for run in recording.runs if recording.one_cost}:
        best = min(costs, key=lambda run: np.nan_to_num(costs[run], nan=np.inf))
        kind = "held-out cost" if held_out else "cost"
        yield f"The {kind} ends lowest at {option}={flag_value(best.settings[option])}: {short(costs[best], 6)}."


def _theory(recording: Recording) -> Iterator[str]:
    runs = recording.runs
    reasons = dict.fromkeys(run.problem.solution.no_optimum for run in runs)
    yield from (NO_OPTIMUM[reason] for reason in reasons if reason in NO_OPTIMUM)
    if not recording.one_cost:
        return
    if (optimum := runs[0].problem.optimum) is not None and any(run.status != "converged" for run in runs):
        yield f"Optimum: {_point(runs[0], optimum)}"
    critical = {run.problem.scaling: run.setup.critical_lr for run in runs if run.setup.critical_lr}
    descent = "descent" if all(run.setup.plain for run in runs) else "plain descent (gd)"
    for scaling, rate in critical.items():
        where = {"off": "", "on": " with scaling", "whiten": " with whitening"}[scaling]
        yield f"Critical rate{where}: {short(round_down(rate, 4))}. Above it, {descent} diverges."


def _point(run: Run, w: Array) -> str:
    """The model or the point at `w`, in plain characters that any console has."""
    problem, equation = run.problem, Equation.of(run)
    if len(problem.parameters) > MOST_LISTED or (problem.task and isinstance(problem.task.model, Network)):
        return f"{len(problem.parameters):,} parameters"
    if equation is None or problem.task is None:
        return ", ".join(
            f"{name} = {short(v, 6)}" for name, v in zip(problem.parameters, problem.to_data(w), strict=True)
        )
    data = problem.task.data
    terms = equation.terms(["x"] if len(data.x) == 1 else [f"x{j + 1}" for j in range(len(data.x))], plain=True)
    sums = [_weighted_sum(row, terms, equation.digits + 2) for row in equation.coefficients(w)]
    if not data.y.classes:
        return f"y = {sums[0]}"
    return f"p = {'sigmoid' if len(sums) == 1 else 'softmax'}({', '.join(sums)})"


def _weighted_sum(weights: Array, terms: Sequence[str], digits: int) -> str:
    """4.85 - 0.52 x, never 4.85 + -0.52 x."""
    rest = (
        f" {'-' if w < 0 else '+'} {short(abs(w), digits)} {t}" for w, t in zip(weights[1:], terms[1:], strict=True)
    )
    return short(weights[0], digits) + "".join(rest)


def _steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count:,} steps"
