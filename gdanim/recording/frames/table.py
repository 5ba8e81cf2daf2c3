"""A run's frames as one array, for writing and for comparing."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gdanim.arrays import Array
from gdanim.recording.descended import Descended
from gdanim.recording.run import Run

REQUIRED = ("step", "params", "cost", "gradient")  # in a frame of a descent
ACCURACIES = ("accuracy", "validation_accuracy")  # baselines before 0.3.0 have none
OPTIONAL = ("lr", "validation", *ACCURACIES)  # NaN in the array, and left out of a frame, where a run has none


def field_names(parameters: Sequence[str]) -> list[str]:
    return [*parameters, "cost", *(f"the gradient in {name}" for name in parameters), *OPTIONAL]


@np.errstate(all="ignore")
def values_at(run: Descended, path: Array, rates: Array) -> Array:
    """A row for each point, with the fields in data units."""
    problem, fit = run.problem, run.fit
    gradients = np.array([problem.gradient_to_data(problem.gradient(w)) for w in path])
    accuracies = (fit.accuracy(path, held_out) if fit else None for held_out in (False, True))
    columns = (rates, problem.held_out_costs(path), *accuracies)
    optional = np.column_stack([np.full(len(path), np.nan) if column is None else column for column in columns])
    optional[np.isinf(optional)] = np.nan
    values: Array = np.column_stack([problem.to_data(path), problem.costs(path), gradients, optional])
    return values + 0.0  # no −0.0


def values_of(run: Descended) -> Array:
    """A row for each of its snapshots."""
    rows = run.steps.searchsorted(run.snapshots)
    rates = run.rates[rows] if run.setup.rate_varies else np.full(len(rows), np.nan)
    values = values_at(run, run.path[rows], rates)
    values[0, : len(run.setup.start)] = run.setup.start + 0.0  # as it was given, not as it comes back from scaling
    return values


def frames_of(run: Run) -> list[dict[str, Any]]:
    """A run that was trained elsewhere has just what was measured of it, and no gradient."""
    if isinstance(run, Descended):
        return list(map(to_frame, run.snapshots, values_of(run).tolist()))
    steps = np.array(run.snapshots)
    params, measures = run.params[run.steps.searchsorted(steps)] + 0.0, run.measures_at(steps)
    return [
        {"step": step, "params": params[row].tolist()}
        | {name: float(values[row]) for name, values in measures.items() if np.isfinite(values[row])}
        for row, step in enumerate(run.snapshots)
    ]


def to_frame(step: int, row: Sequence[float]) -> dict[str, Any]:
    n = (len(row) - len(OPTIONAL)) // 2
    frame = {"step": step, "params": row[:n], "cost": row[n], "gradient": row[n + 1 : 2 * n + 1]}
    return frame | {name: value for name, value in zip(OPTIONAL, row[2 * n + 1 :], strict=True) if value == value}


def from_frame(frame: Mapping[str, Any]) -> list[float]:
    optional = (np.nan if frame[name] is None else frame[name] for name in OPTIONAL)
    return [*frame["params"], frame["cost"], *frame["gradient"], *optional]
