"""Cells to numbers, under one convention for a whole column. A gap becomes NaN."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from gdanim.data.cells import Cell, is_gap, is_number, is_value, label, quote
from gdanim.data.dates import ORDERS, days
from gdanim.data.numerals import number, shown_mark
from gdanim.data.table import SAMPLE_ROWS, Table, listing
from gdanim.errors import SceneError

_MARKS = {".": ".", "point": ".", ",": ",", "comma": ","}
_MARK_BETWEEN = {",": ".", ";": ","}
_NEGATIVE_LABELS = {"no", "n", "false", "f", "negative", "fail", "failed", "off", "いいえ", "なし", "不合格"}


@dataclass(frozen=True, eq=False)
class Parsed:
    values: NDArray[np.float64]
    dates: bool = False
    classes: tuple[str, str] | None = None
    note: str = ""


@dataclass(frozen=True)
class Cells:
    """A loaded column, and where its cells came from."""

    table: Table
    column: int
    cells: list[Cell]
    lines: Sequence[int]

    def error(self, row: int, problem: str) -> SceneError:
        return self.table.error(self.lines[row], self.column, f"{quote(self.cells[row])} {problem}")

    def filled(self) -> Iterator[Cell]:
        return (cell for cell in self.cells if not is_gap(cell))


def parse(column: Cells, decimal: str | None, beside: Sequence[Cells]) -> Parsed:
    """A column as dates if most of its values are, else as numbers."""
    values = [cell for cell, _ in zip(filter(is_value, column.filled()), range(SAMPLE_ROWS), strict=False)]
    compact = all(isinstance(cell, str) and days(cell, "ymd") is not None for cell in values)  # 20240105
    if values and (compact or 2 * sum(map(is_number, values)) < len(values)):
        return _dates(column)
    return numbers(column, decimal, beside)


def numbers(column: Cells, decimal: str | None, beside: Sequence[Cells]) -> Parsed:
    """A column as numbers. `beside` holds the loaded columns, which may show the decimal mark."""
    if decimal is not None and decimal not in _MARKS:
        raise SceneError(f"--decimal takes '.' or ',', not {decimal!r}.")
    mark = _MARKS[decimal] if decimal else shown_mark(_texts(column.cells)) or _infer_mark(column, beside)
    values, bad = _convert(
        column.cells,
        lambda cell: (
            number(cell, mark) if isinstance(cell, str) else None if isinstance(cell, date) else cell
        ),
    )
    if bad is not None and is_number(column.cells[bad]):
        raise column.error(
            bad, f"is not a number with {mark!r} as the decimal mark. Fix it, or give --decimal."
        )
    if bad is not None:
        raise column.error(bad, "is not a number. Fix it, or empty the cell to skip the row.")
    note = ""
    if mark == ",":
        note = "The decimal mark is a comma (--decimal overrules)."
    elif "," in "".join(_texts(column.cells)):
        note = "Commas in numbers separate thousands (--decimal overrules)."
    return Parsed(values, note=note)


def two_classes(column: Cells) -> Parsed:
    """A column of two labels as 0 and 1."""
    labels = {cell: label(cell) for cell in dict.fromkeys(column.filled())}
    keys = {cell: _class_key(text) for cell, text in labels.items()}
    names = {keys[cell]: labels[cell] for cell in reversed(labels)}
    ordered = sorted(names)
    if len(ordered) != 2:
        raise SceneError(
            f"Logistic regression needs two classes, but {column.table.title(column.column)} of "
            f"{column.table.source} has {len(ordered)}: {listing((quote(names[k]) for k in ordered), 6)}. "
            "Choose another --y."
        )
    codes = {cell: ordered.index(key) for cell, key in keys.items()}
    values = np.array([codes.get(cell, math.nan) for cell in column.cells], dtype=np.float64)
    return Parsed(values, classes=(names[ordered[0]], names[ordered[1]]))


def _class_key(text: str) -> tuple[float, str]:
    """Numbers by size; words by the alphabet, but a "no" before any other. Case makes no new class."""
    value = number(text, ".")
    return (text.casefold() not in _NEGATIVE_LABELS, text.casefold()) if value is None else (value, "")


def _texts(cells: list[Cell]) -> Iterator[str]:
    return (cell for cell in cells if isinstance(cell, str))


def _infer_mark(column: Cells, beside: Sequence[Cells]) -> str:
    """The mark of a column that does not show it: that of the other columns, or else the delimiter's."""
    table = column.table
    text = "".join(_texts(column.cells))
    has_point, has_comma = (bool(re.search(marks, text)) for marks in ("[.．]", "[,，]"))
    if not has_point and not has_comma:
        return "."
    others = {c: table.sample[c] for c in table.number_columns} | {each.column: each.cells for each in beside}
    shown = {shown_mark(_texts(cells)) for c, cells in others.items() if c != column.column}
    if len(marks := [mark for mark in shown if mark]) == 1:
        return marks[0]
    if not has_comma:
        return "."
    if not has_point and table.delimiter in _MARK_BETWEEN:
        return _MARK_BETWEEN[table.delimiter]
    for row, cell in enumerate(column.cells):
        if isinstance(cell, str) and is_number(cell) and number(cell, ".") != number(cell, ","):
            raise column.error(
                row,
                f"could be {number(cell, '.'):g} or {number(cell, ','):g}. "
                "Give --decimal . for the first or --decimal , for the second.",
            )
    return "."


def _dates(column: Cells) -> Parsed:
    """Dates in the one order of day, month and year that fits them all."""

    def read(order: str) -> tuple[NDArray[np.float64], int | None]:
        return _convert(
            column.cells, lambda cell: days(cell, order) if isinstance(cell, str | date) else None
        )

    # Most dates read the same in every order, and one of them is enough to tell.
    first = next(cell for cell in column.filled() if isinstance(cell, str | date) and is_value(cell))
    if not re.match(r"\s*\d\d?\D\d\d?\D\d", str(first)):
        values, bad = read("ymd")
        if bad is None:
            return Parsed(values, dates=True)
    readings = {order: read(order) for order in ORDERS}
    fits = {order: values for order, (values, bad) in readings.items() if bad is None}
    if not fits:
        row = max(bad or 0 for _, bad in readings.values())
        raise column.error(row, "is not a date like the others. Fix it, or empty the cell to skip the row.")
    (order, values), *rivals = fits.items()
    for rival, others in rivals:
        if (differ := np.flatnonzero(np.abs(values - others) > 0)).size:
            raise column.error(
                int(differ[0]),
                f"could be {ORDERS[order]} or {ORDERS[rival]}, and no other date settles it. "
                "Write the dates as year-month-day, like 2024-01-31.",
            )
    return Parsed(values, dates=True, note=f"Dates are {ORDERS[order]}.")


def _convert(
    cells: list[Cell], read: Callable[[Cell], float | None]
) -> tuple[NDArray[np.float64], int | None]:
    """The values as far as the first cell that is neither one nor a gap, and that cell's row if any."""
    values: list[float] = []
    for cell in cells:
        value = read(cell)
        if value is None and not is_gap(cell):
            return np.array(values), len(values)
        values.append(math.nan if value is None else value)
    return np.array(values, dtype=np.float64), None
