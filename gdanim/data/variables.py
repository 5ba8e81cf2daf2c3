"""The numbers of each chosen variable, and the columns of the data set that they become."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.data.cells.kinds import quote
from gdanim.data.classes import as_classes, as_words, holds_classes, holds_words
from gdanim.data.dataset import Column
from gdanim.data.keys import ROW, Computed, Variable
from gdanim.data.parsing import Parsed, parse
from gdanim.data.table import Cells, Table
from gdanim.errors import SceneError, listing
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


def feature_names(count: int) -> list[str]:
    """For columns that have no name."""
    return ["x"] if count == 1 else [f"x{n + 1}" for n in range(count)]


class Loaded(NamedTuple):
    """The cells that the variables are made of."""

    cells: dict[int, Cells]
    rows: int
    decimal: str | None

    def x(self, variable: Variable, default_name: str) -> Values:
        if isinstance(variable, Computed):
            return self._computed(variable)
        column = self.cells[variable]
        return _of_column(column, default_name, as_words(column) if holds_words(column) else self._numbers(variable))

    def y(self, variable: Variable, classes: bool | None) -> Values:
        if isinstance(variable, Computed):
            if classes:
                raise SceneError(f"y: this model needs a column of classes, and {variable.name} is a formula.")
            return self._computed(variable)
        column = self.cells[variable]
        if classes or (classes is None and holds_classes(column)):
            return _of_column(column, "y", as_classes(column))
        if holds_words(column):
            raise column.error(column.first_row, "is not a number. To predict a class, give --model logistic.")
        return _of_column(column, "y", self._numbers(variable))

    def _numbers(self, column: int) -> Parsed:
        report("reading")
        if column == ROW:
            return Parsed(np.arange(1.0, self.rows + 1))
        cells = self.cells[column]
        parsed = parse(cells, self.decimal, list(self.cells.values()))
        if (infinite := np.isinf(parsed.values)).any():
            raise cells.error(int(infinite.argmax()), "is infinite. Fix it, or empty the cell to skip the row.")
        if self.rows and np.isnan(parsed.values).all():
            raise SceneError(f"{cells.table.source}: {cells.title} has no values. Choose another.")
        return parsed

    @np.errstate(all="ignore")
    def _computed(self, variable: Computed) -> Values:
        inputs = {name: self._numbers(column) for name, column in variable.columns.items()}
        missing = np.any([np.isnan(each.values) for each in inputs.values()], axis=0)
        values = variable.formula({name: each.values for name, each in inputs.items()})[0]
        defined = np.isfinite(values) & ~missing
        if not defined.any() and not missing.all():
            raise SceneError(f"{variable.name} is undefined in every row. Check the formula.")
        notes = [each.note for each in inputs.values() if each.note]
        return Values(variable.name, variable.name, Parsed(np.where(defined, values, np.nan)), missing, notes)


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
            columns += [Column(f"{variable.name}: {words[code]}", (values == code).astype(float)) for code in others]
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


def _of_column(column: Cells, default_name: str, parsed: Parsed) -> Values:
    name = column.table.names[column.column] or default_name
    return Values(name, column.title, parsed, np.isnan(parsed.values), [parsed.note] if parsed.note else [])
