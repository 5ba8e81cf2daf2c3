"""What a command says it did."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from gdanim.arrays import Array, lowest_places
from gdanim.data.dataset import Dataset
from gdanim.numbers import as_flags, flag_value, round_down, short
from gdanim.recording.descended import Descents
from gdanim.recording.fit import Fit, question
from gdanim.recording.frames.export import SceneRecording
from gdanim.recording.recording import Recording
from gdanim.recording.run import SLOW, Run
from gdanim.scene import Scene

MOST_LISTED = 8  # parameters
NO_OPTIMUM = {
    "separable": "A class is separable from the others, so there is no optimum: the weights grow for as long as the "
    "run goes on. A penalty such as --l2 0.01 gives one.",
    "endless": "There is no optimum: the fit gets better for as long as the parameters grow.",
    "inseparable": "No straight line can separate the classes, so the perceptron rule never ends. "
    "A hidden layer can bend one: --model net:4.",
    "inseparable by it": "No boundary of this model can separate the classes, so the perceptron rule never ends.",
    "few rows": "There are fewer rows than parameters, so there is no single optimum.",
    "duplicate": "Some terms duplicate others to within rounding, so there is no single optimum. "
    "Drop a feature, or lower the degree.",
}


def summarise(scene: Scene, recording: SceneRecording) -> list[str]:
    with np.errstate(all="ignore"):
        runs = _sweep_lines(recording) if recording.sweep else (_run_line(scene, recording, r) for r in recording.runs)
        chosen = [f"Chose {as_flags(recording.picks)}"] if recording.picks else []
        tried = [f"Try {as_flags(advice)}"] if (advice := recording.advice()) else _shift(recording)
        subject = [*_subject(recording), *_other_model(scene, recording)]
        return [*subject, *recording.notes, *chosen, *runs, *_theory(recording), *tried]


def _subject(recording: Recording) -> Iterator[str]:
    first = recording.runs[0]
    if function := recording.function:
        body = function.formula.text.rpartition("=")[2].strip() if function.formula else function.name
        yield f"f({', '.join(first.parameters)}) = {body}"
    if first.fit:
        yield from _table(first.fit.data, len(first.fit.held_out))
    typed = {run.settings["model"]: run.parameters for run in recording.runs if run.fit and run.fit.form.formula}
    yield from (f"The parameters of {name} are {', '.join(parameters)}." for name, parameters in typed.items())


def _other_model(scene: Scene, recording: Recording) -> Iterator[str]:
    data = recording.data
    if data and data.labels and not data.y.classes and not {"model", "replay"} & set(scene.given()):
        yield "y has only two values. To predict them as classes, give --model logistic."


def _table(data: Dataset, held_out: int) -> Iterator[str]:
    held = f"; {held_out:,} rows held out" if held_out else ""
    rows = f"{data.rows:,} rows" if data.rows > 1 else "1 row"
    yield f"{rows}: x = {', '.join(column.name for column in data.x)}; y = {data.y.name}{held}"
    yield from data.notes
    if data.y.classes and data.y.classes != tuple(map(str, range(len(data.y.classes)))):
        yield "Classes: " + ", ".join(f"{number} is {name}" for number, name in enumerate(data.y.classes))
    if any(column.dates for column in data.x):
        yield "Dates count as days since 1970-01-01."


def _run_line(scene: Scene, recording: SceneRecording, run: Run) -> str:
    if not run.shows_parameters:
        return _training_line(recording, run)
    length = f"ended at step {run.last:,}" if run.trajectory.cut_short else _steps(run.last)
    if run.arrival is not None:
        length += f"; {'gets away' if run.minimum is None else 'arrives'} at step {run.arrival:,}"
    line = f"{recording.label(run)}: {_verdict(run)} ({length}). "
    line += f"{_point(run, run.path[-1])}, cost {short(run.costs[-1], 6)}"
    if run.fit and (right := run.fit.accuracy(run.path[-1:])) is not None:
        line += f", accuracy {short(min(100 * right[0], 100 if right[0] == 1 else 99.9), 3)}%"
    if (held_out := run.validation) is not None:
        lowest = int(np.nan_to_num(held_out, nan=np.inf).argmin())
        line += f", held-out cost {short(held_out[-1], 6)}"
        if 0 < lowest < len(held_out) - 1 and not (run.fit and run.fit.is_straight):
            line += f" (lowest at step {run.steps[lowest]:,})"
    if scene.predict and run.fit:
        line += f". At {question(run.fit.data, scene.predict)}: {_answer(run.fit, run.path[-1], scene.predict)}"
    return line


def _verdict(run: Run) -> str:
    """A run that its picture finds good enough is not called only slow."""
    if run.verdict in SLOW and run.arrival is not None:
        return "still settling"
    if run.called in ("reaches the data", "zigzags"):
        return f"{run.verdict}, though it reaches the data"
    return "still swings" if run.called == "swings" else run.verdict or "the start"


def _training_line(recording: Recording, run: Run) -> str:
    unit, name = "epoch" if recording.steps_per_epoch else "step", recording.cost_name or "cost"
    line = f"{run.label or 'The run'}: {run.verdict or 'recorded'} (to {unit} {run.last:,}), "
    line += f"{name} {short(run.costs[-1], 6)}"
    if (held_out := run.validation) is not None:
        line += f", held-out {name} {short(held_out[np.isfinite(held_out)][-1], 6)}"
        line += "" if recording.cost_name else f" (lowest at {unit} {run.steps[np.nanargmin(held_out)]:,})"
    return line


def _answer(fit: Fit, w: Array, x: Sequence[float]) -> str:
    values, classes = fit.answer(w, x), fit.data.y.classes or ()
    if len(values) == 1:
        return short(values[0], 6)
    return ", ".join(f"{name} {short(value, 3)}" for name, value in zip(classes, values, strict=True))


def _sweep_lines(recording: Recording) -> Iterator[str]:
    """A line for each stretch of values with one verdict."""
    option = recording.sweep or ""

    def values_of(runs: Iterable[Run]) -> str:
        first, *others = (flag_value(run.settings[option]) for run in runs)
        return f"{option}={first}{f' to {others[-1]}' if others else ''}"

    for verdict, stretch in groupby(recording.runs, key=lambda run: run.verdict):
        yield f"{values_of(stretch)}: {verdict or 'the start'}"
    held_out = {run: run.validation[-1] for run in recording.runs if run.validation is not None}
    # Costs with different penalties are not of one kind.
    if costs := held_out or {run: run.costs[-1] for run in recording.runs if recording.one_cost}:
        best = [list(costs)[place] for place in lowest_places(np.array(list(costs.values())))]
        kind = "held-out cost" if held_out else "cost"
        yield f"The {kind} ends lowest at {values_of(best)}: {short(costs[best[0]], 6)}."


def _theory(recording: SceneRecording) -> Iterator[str]:
    reasons = dict.fromkeys(run.no_optimum for run in recording.runs)
    yield from (NO_OPTIMUM[reason] for reason in reasons if reason in NO_OPTIMUM)
    if not (recording.one_cost and isinstance(recording, Descents)):
        return
    runs = recording.runs
    if (optimum := runs[0].problem.optimum) is not None and any(run.status != "converged" for run in runs):
        yield f"Optimum: {_point(runs[0], optimum)}"
    critical = {run.scaling: run.critical_lr for run in runs if run.critical_lr}
    descent = "descent" if all(run.setup.plain for run in runs) else "plain descent (gd)"
    for scaling, rate in critical.items():
        where = {"off": "", "whiten": " with whitening"}.get(scaling, " with scaling")
        yield f"Critical rate{where}: {short(round_down(rate, 4))}. Above it, {descent} diverges."


def _shift(recording: Recording) -> list[str]:
    """On calendar years, a formula such as a*exp(b*x) has a thin, curved valley that no scaling makes round."""
    fit = recording.runs[0].fit
    if not (fit and fit.form.formula and len(fit.data.x) == 1 and all(run.verdict in SLOW for run in recording.runs)):
        return []
    x = fit.data.x[0].values
    return [f"x is far from zero. A formula in (x - {short(x.min())}) may be easier."] if x.min() > np.ptp(x) else []


def _point(run: Run, w: Array) -> str:
    """The model or the point at `w`, in plain characters that any console has."""
    fit = run.fit
    if len(run.parameters) > MOST_LISTED or (fit and fit.form.layers):
        return f"{len(run.parameters):,} parameters"
    if fit is None or (equation := fit.equation) is None:
        named = zip(run.parameters, run.to_data(w), run.digits, strict=True)
        return ", ".join(f"{name} = {short(value, max(digits + 2, 6))}" for name, value, digits in named)
    terms = equation.terms(_feature_names(fit.data), plain=True)
    sums = ", ".join(_weighted_sum(row, terms, equation.digits + 2) for row in equation.coefficients(w))
    return f"{'p' if fit.link.is_probability else 'y'} = {f'{fit.link.name}({sums})' if fit.link.name else sums}"


def _feature_names(data: Dataset) -> list[str]:
    """A column that is named like x0 or x2 keeps its name, since any other x would be taken for it."""
    names = [column.name for column in data.x]
    if any(re.fullmatch(r"[xX]_?\d+", name) for name in names):
        return names
    return ["x"] if len(names) == 1 else [f"x{j + 1}" for j in range(len(names))]


def _weighted_sum(weights: Array, terms: Sequence[str], digits: int) -> str:
    """4.85 - 0.52 x, never 4.85 + -0.52 x."""
    rest = (
        f" {'-' if w < 0 else '+'} {short(abs(w), digits)} {t}" for w, t in zip(weights[1:], terms[1:], strict=True)
    )
    return short(weights[0], digits) + "".join(rest)


def _steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count:,} steps"
