"""The curve or the boundary of a model with one or two inputs, at each snapshot."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gdanim.arrays import Array
from gdanim.training.classes import Classes
from gdanim.training.history import Predictions
from gdanim.training.lattice import points_of
from gdanim.training.models import Examples, UserModel, Weights, numbers_in

MOST_ROWS, MOST_CLASSES = 3000, 20  # that a picture draws
MOST_VALUES = 10_000_000
SIDES = {1: 600, 2: 72}  # of the lattice, by the number of inputs
MARGIN = 0.15  # of the rows' range


def predictions_of(
    model: UserModel, path: Sequence[Weights], training: Examples, held_out: Examples | None, classes: Classes | None
) -> Predictions | None:
    """None if there is nothing to draw them on."""
    parts = [_rows(examples, classes) for examples in (training, held_out) if examples]
    if any(part is None for part in parts) or (classes and len(classes.names) > MOST_CLASSES):
        return None
    rows = np.vstack([part for part in parts if part is not None])
    drawn = np.sort(np.random.RandomState(0).permutation(len(rows))[:MOST_ROWS])
    x, y = rows[drawn, :-1], rows[drawn, -1]
    if not (np.isfinite(rows).all() and np.ptp(x, axis=0).all()) or (classes and y.max() >= len(classes.names)):
        return None
    heads = len(classes.names) if classes and len(classes.names) > 2 else 1
    inputs, margin = x.shape[1], MARGIN * np.ptp(x, axis=0)
    side = min(SIDES[inputs], int((MOST_VALUES / len(path) / heads) ** (1 / inputs)))
    knots = np.linspace(x.min(axis=0) - margin, x.max(axis=0) + margin, side).T
    lattice = _in_the_form_of(training.x, points_of(list(knots)))

    def outputs_at(weights: Weights) -> Array:
        outputs = model.outputs(weights, lattice)
        values = classes.log_odds(outputs) if classes else np.asarray(numbers_in(outputs), float)
        return values.reshape(heads, *[side] * inputs).astype(np.float32)

    try:
        outputs = np.array([outputs_at(weights) for weights in path])
    except (RuntimeError, ValueError, IndexError, TypeError):  # its inputs are indices, or it knows only its own rows
        return None
    names = (*_names(training.x, inputs), *_names(training.y, 1))
    held = np.flatnonzero(drawn >= training.rows)
    return Predictions(names if any(names) else None, x, y, held, classes.names if classes else (), knots, outputs)


def _names(values: Any, count: int) -> list[str]:
    """Those of a data frame's columns, or of a series."""
    names = list(getattr(values, "columns", [getattr(values, "name", None)]))
    return names if len(names) == count and all(isinstance(name, str) for name in names) else [""] * count


def _rows(examples: Examples, classes: Classes | None) -> Array | None:
    """The inputs and then y, as columns."""
    count = examples.rows
    first = numbers_in(examples.only(np.arange(1)).x) if count else None
    if first is None or first.size not in SIDES or (x := numbers_in(examples.x)) is None:
        return None
    y = classes.numbers(examples.y) if classes else numbers_in(examples.y)
    return None if y is None or y.size != count else np.column_stack([x.reshape(count, -1), y.ravel()]).astype(float)


def _in_the_form_of(x: Any, points: Array) -> Any:
    if hasattr(x, "columns"):
        return type(x)(dict(zip(x.columns, points.T, strict=True)))
    points = points.reshape(-1, *np.shape(x)[1:])
    return x.new_tensor(points) if hasattr(x, "new_tensor") and x.is_floating_point() else points
