"""The numbers of each chosen variable, and the columns of the data set that they become."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gdanim.data.cells.kinds import quote
from gdanim.data.choice import Choice
from gdanim.data.classes import as_classes, as_words, holds_classes, holds_words
from gdanim.data.dataset import Column
from gdanim.data.keys import ROW, Computed, Variable
from gdanim.data.parsing import Parsed, parse
from gdanim.data.table import Cells, Table, listing
from gdanim.errors import SceneError
from gdanim.progress import report

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Values:
    """A variable in every row. It is NaN where a cell is missing, and where its formula is undefined."""

    name: str  # in pictures
    title: str  # in messages
    parsed: Parsed
    missing: Mask
    notes: Sequence[str]


def axis_names(features: int) -> list[str]:
    """For columns that have no name."""
    return ["x", "y"] if features == 1 else [*(f"x{n + 1}" for n in range(features)), "y"]


def read_variables(
    table: Table,
    choice: Choice,
    cells: dict[int, Cells],
    lines: NDArray[np.int64],
    decimal: str | None,
    classes: bool | None,
) -> list[Values]:
    """Every x, and last y."""

    def numbers(column: int) -> Parsed:
        if column == ROW:
            return Parsed(np.arange(1.0, len(lines) + 1))
        return _checked(cells[column], parse(cells[column], decimal, list(cells.values())))

    def read(variable: Variable, default_name: str, is_y: bool) -> Values:
        report("reading")
        if isinstance(variable, Computed):
            if is_y and classes:
                raise SceneError(f"y: this model needs a column of classes, and {variable.name} is a formula.")
            return _computed(variable, {name: numbers(column) for name, column in variable.columns.items()})
        column = cells[variable]
        if is_y and (holds_classes(column) if classes is None else classes):
            parsed = as_classes(column)
        elif holds_words(column):
            if is_y:
                raise column.error(column.first_row, "is not a number. To predict a class, give --model logistic.")
            parsed = as_words(column)
        else:
            parsed = numbers(variable)
        name = table.names[variable] or default_name
        return Values(name, column.title, parsed, np.isnan(parsed.values), [parsed.note] if parsed.note else [])

    *names, y_name = axis_names(len(choice.x))
    return [
        *(read(x, name, is_y=False) for x, name in zip(choice.x, names, strict=True)),
        read(choice.y, y_name, is_y=True),
    ]


def features(
    table: Table, x: list[Values], complete: Mask, optional: list[bool]
) -> tuple[tuple[Column, ...], list[str]]:
    """The columns of x in the complete rows, and notes on them. An optional one is left out if it is constant."""
    columns, notes, constant = [], [], []
    for variable, may_go in zip(x, optional, strict=True):
        values, words = variable.parsed.values[complete], variable.parsed.classes
        if values.min() == values.max():
            constant.append(variable.title)
            if not may_go or len(constant) == len(x):
                raise SceneError(
                    f"{table.source}: {variable.title} is constant, so it has no slope to fit. Choose another x."
                )
        elif words:
            first, *others = np.unique(values).astype(int)
            columns += [Column(f"{variable.name} = {words[code]}", (values == code).astype(float)) for code in others]
            listed = ", ".join(quote(words[code]) for code in others)
            notes.append(
                f"The words of {variable.title} become 0/1 features: {listed}. "
                f"Each is measured against {quote(words[first])}."
            )
        else:
            columns.append(Column(variable.name, values, variable.parsed.dates))
    if constant:
        notes.append(f"Left out of rest for being constant: {listing(constant, 12)}.")
    return tuple(columns), notes


def target(table: Table, y: Values, complete: Mask) -> Column:
    values, classes = y.parsed.values[complete], y.parsed.classes
    if classes and (absent := set(range(len(classes))) - set(np.unique(values))):
        raise SceneError(
            f"{table.source}: one of the classes, {quote(classes[min(absent)])}, has no complete row. "
            "Fill in the gaps, or take its rows out."
        )
    return Column(y.name, values, y.parsed.dates, classes)


def _checked(column: Cells, parsed: Parsed) -> Parsed:
    if (infinite := np.isinf(parsed.values)).any():
        raise column.error(int(infinite.argmax()), "is infinite. Fix it, or empty the cell to skip the row.")
    if len(parsed.values) and np.isnan(parsed.values).all():
        raise SceneError(f"{column.table.source}: {column.title} has no values. Choose another.")
    return parsed


@np.errstate(all="ignore")
def _computed(variable: Computed, inputs: dict[str, Parsed]) -> Values:
    missing = np.any([np.isnan(each.values) for each in inputs.values()], axis=0)
    values = variable.formula({name: each.values for name, each in inputs.items()})[0]
    defined = np.isfinite(values) & ~missing
    if not defined.any() and not missing.all():
        raise SceneError(f"{variable.name} is undefined in every row. Check the formula.")
    notes = [each.note for each in inputs.values() if each.note]
    return Values(variable.name, variable.name, Parsed(np.where(defined, values, np.nan)), missing, notes)
