"""A run's frames as one array, for writing and for comparing."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gdanim.arrays import Array
from gdanim.fit.problem.base import Problem
from gdanim.recording.descended import Descended

OPTIONAL = ("lr", "validation")  # NaN in the array, and left out of a frame, where a run has none


def field_names(parameters: Sequence[str]) -> list[str]:
    return [*parameters, "cost", *(f"the gradient in {name}" for name in parameters), *OPTIONAL]


@np.errstate(all="ignore")
def values_at(problem: Problem, path: Array, rates: Array) -> Array:
    """A row for each point, with the fields in data units."""
    gradients = np.array([problem.gradient_to_data(problem.gradient(w)) for w in path])
    held_out = problem.held_out_costs(path)
    optional = np.column_stack([rates, np.full(len(path), np.nan) if held_out is None else held_out])
    optional[np.isinf(optional)] = np.nan
    values: Array = np.column_stack([problem.to_data(path), problem.costs(path), gradients, optional])
    return values + 0.0  # no −0.0


def values_of(run: Descended) -> Array:
    """A row for each of its snapshots."""
    rows = run.steps.searchsorted(run.snapshots)
    rates = run.rates[rows] if run.setup.rate_varies else np.full(len(rows), np.nan)
    values = values_at(run.problem, run.path[rows], rates)
    values[0, : len(run.setup.start)] = run.setup.start + 0.0  # as it was given, not as it comes back from scaling
    return values


def to_frame(step: int, row: Sequence[float]) -> dict[str, Any]:
    n = (len(row) - len(OPTIONAL)) // 2
    frame = {"step": step, "params": row[:n], "cost": row[n], "gradient": row[n + 1 : 2 * n + 1]}
    return frame | {name: value for name, value in zip(OPTIONAL, row[2 * n + 1 :], strict=True) if value == value}


def from_frame(frame: Mapping[str, Any]) -> list[float]:
    optional = (np.nan if frame[name] is None else frame[name] for name in OPTIONAL)
    return [*frame["params"], frame["cost"], *frame["gradient"], *optional]
