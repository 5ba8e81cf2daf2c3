"""The numbers of each chosen variable, and the columns of the data set that they become."""

from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array, Mask
from gdanim.data.cells import quote
from gdanim.data.classes import are_plainly_classes, as_classes, as_words, has_two_labels, holds_words
from gdanim.data.dataset import Column, WordsAsY
from gdanim.data.keys import ROW, Computed, Variable
from gdanim.data.parsing import Parsed, parse
from gdanim.data.table import Cells, Table
from gdanim.errors import SceneError, listing
from gdanim.progress import report


class Values(NamedTuple):
    """A variable in every row. It is NaN where a cell is missing, and where its formula is undefined."""

    name: str  # in pictures
    title: str  # in messages
    parsed: Parsed
    missing: Mask


def feature_names(count: int) -> list[str]:
    """For columns that have no name."""
    return ["x"] if count == 1 else [f"x{n + 1}" for n in range(count)]


class Loaded(NamedTuple):
    """The cells that the variables are made of."""

    cells: dict[int, Cells]
    rows: Array  # the number of each
    decimal: str | None

    def only(self, kept: Mask) -> "Loaded":
        return Loaded({key: cells.only(kept) for key, cells in self.cells.items()}, self.rows[kept], self.decimal)

    def read(self, variable: Variable, default_name: str, classes: bool | None = False) -> Values:
        """Words may be an x, or the classes of y. If `classes` is None, the column decides whether y has any."""
        if isinstance(variable, Computed):
            if classes:
                raise SceneError(f"y: this model needs a column of classes, and {variable.name} is a formula.")
            return self._computed(variable)
        column = self.cells[variable]
        if classes or (classes is None and (holds_words(column) or has_two_labels(column))):
            parsed = as_classes(column)
        elif not holds_words(column):
            parsed = self._numbers(variable)
        elif default_name == "y":
            error = column.error(column.first_row, "is not a number. To predict a class, give --model logistic.")
            raise WordsAsY(*error.args) if has_two_labels(column) or are_plainly_classes(column.top) else error
        else:
            parsed = as_words(column)
        return Values(column.table.names[variable] or default_name, column.title, parsed, np.isnan(parsed.values))

    def _numbers(self, column: int) -> Parsed:
        report("reading")
        if column == ROW:
            return Parsed(self.rows)
        cells = self.cells[column]
        parsed = parse(cells, self.decimal)
        if (infinite := np.isinf(parsed.values)).any():
            raise cells.error(int(infinite.argmax()), "is infinite. Fix it, or empty the cell to skip the row.")
        if len(self.rows) and np.isnan(parsed.values).all():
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
        note = " ".join(dict.fromkeys(each.note for each in inputs.values() if each.note))
        return Values(variable.name, variable.name, Parsed(np.where(defined, values, np.nan), note=note), missing)


def features(
    table: Table, x: list[Values], complete: Mask, optional: range, by_hand: bool
) -> tuple[tuple[Column, ...], list[str]]:
    """The columns of x in the complete rows, and notes on them. An optional one is left out if it is constant."""
    columns, notes, constant = [], [], []
    for place, variable in enumerate(x):
        may_go = place in optional
        values, words = variable.parsed.values[complete], variable.parsed.classes
        if values.min() == values.max() and (may_go or words or not by_hand):
            constant.append(variable.title)
            if not may_go or len(constant) == len(x):
                raise SceneError(
                    f"{table.source}: {variable.title} is constant, so it has no slope to fit. Choose another x"
                    + ("." if by_hand or len(x) == 1 else ", or give a number for --lr.")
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
            columns.append(Column(variable.name, values, variable.parsed.dates, unit=variable.parsed.unit))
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
    return Column(y.name, values, y.parsed.dates, classes, y.parsed.unit)
