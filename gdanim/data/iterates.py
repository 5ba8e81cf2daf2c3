"""Someone else's iterates: a row for each step and a column for each parameter."""

import re
from collections.abc import Iterable, Sequence, Sized
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from gdanim.data.cells import is_gap, label, quote
from gdanim.data.choice import counts_up, is_index
from gdanim.data.columns import Cells, numbers
from gdanim.data.reading import Reading
from gdanim.data.sources import open_table
from gdanim.data.table import Table
from gdanim.errors import SceneError

MAX_STEPS = 1_000_000

_COUNTER = re.compile(r"(?:step|iter|iteration|epoch)s?", re.IGNORECASE)
_COST = re.compile(r"loss|cost", re.IGNORECASE)


class Iterates:
    def __init__(self, values):
        self.steps, self.values, self.note = np.arange(len(values)), values, "replay"


def parameter_order(names, parameters, intercept):
    return [list(names).index({"w0": "b", "w1": "w"}.get(p, p)) for p in parameters]


def read_iterates(source, parameters=(), intercept=False):
    return Iterates(_read(source, parameters))


def _read(source: object, parameters: Sequence[str] = ()) -> NDArray[np.float64]:
    """An array of shape (steps + 1, parameters). It ends in inf or NaN if the loop diverged.

    If the header names every one of `parameters`, those are the columns, in that order.
    """
    if isinstance(source, Iterable) and not isinstance(source, Sized):
        source = islice(source, MAX_STEPS + 2)
    table = open_table(source, Reading(), "the replay")
    _refuse_strides(table)
    if parameters and set(parameters) <= set(table.names):
        wanted = [table.names.index(name) for name in parameters]
    else:
        wanted = [column for column in range(len(table.names)) if _is_parameter(table, column)]
    if not wanted:
        raise SceneError(f"There are no parameters in {table.source}. Give a column of numbers for each.")
    body = table.load(wanted)
    if body.footer:
        line, cell = body.footer[0]
        raise SceneError(f"{table.source}, {table.row_word} {line}: {quote(cell)} is not a step. Take it out.")
    if len(body.lines) > MAX_STEPS + 1:
        raise SceneError(f"The limit is {MAX_STEPS:,} steps, and {table.source} has more. Replay fewer.")

    loaded = [Cells(table, c, cells, body.lines) for c, cells in zip(wanted, body.columns, strict=True)]
    iterates = np.column_stack([numbers(column, None, loaded).values for column in loaded])
    _refuse_gaps(iterates, loaded)
    return iterates


def _is_parameter(table: Table, column: int) -> bool:
    """Every column is one but the empty, those of text in a file, the cost, and a leading count of steps."""
    if _COST.fullmatch(table.names[column]):
        return False
    if column == 0 and (is_index(table, 0) or (_COUNTER.fullmatch(table.names[0]) and counts_up(table, 0))):
        return False
    if all(map(is_gap, table.sample[column])):
        return any(map(label, table.sample[column]))
    return column in table.number_columns or not table.names[column]


def _refuse_strides(table: Table) -> None:
    """Rows are shown as steps 0, 1, 2, which would belie a log that was written every hundred."""
    for name, cells in zip(table.names, table.sample, strict=True):
        counts = [int(text) for cell in cells if (text := label(cell).removesuffix(".0")).isdecimal()]
        if _COUNTER.fullmatch(name) and any(b - a != 1 for a, b in pairwise(counts)):
            raise SceneError(
                f"{table.source}: {name!r} does not count up by one, and a replay needs every step. "
                "To show each row as one step all the same, take that column out."
            )


def _refuse_gaps(iterates: NDArray[np.float64], loaded: list[Cells]) -> None:
    """NaN is an overflow only where it is written as such and no finite step comes after it."""
    finite = np.isfinite(iterates)
    if finite.all():
        return
    row = int(np.argwhere(~finite)[0, 0])
    recovers = finite[row:].all(axis=1).any()
    for column, value in zip(loaded, iterates[row], strict=True):
        if row == 0 and not np.isfinite(value):
            raise column.error(row, "is no place to start. Step 0 needs a number for every parameter.")
        if np.isnan(value) and (recovers or "nan" not in label(column.cells[row]).lower()):
            raise column.error(row, "is a gap, and a replay cannot skip a step. Fill it in.")
