"""Cells to numbers, under one convention for a whole column. A gap becomes NaN."""

import math
import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from gdanim.data.cells.dates import NEEDS_ORDER, ORDERS, days
from gdanim.data.cells.kinds import Cell, is_gap, is_number, is_time, is_value, label
from gdanim.data.cells.numerals import TO_ASCII, number, shown_mark
from gdanim.data.cells.times import hours
from gdanim.data.table import Cells, texts
from gdanim.errors import SceneError

_MARKS = {".": ".", "point": ".", ",": ",", "comma": ","}
_MARK_BETWEEN = {",": ".", ";": ","}
_DATE_NAME = re.compile(r"(?<![a-z])(?:date|datum)(?![a-z])|日付|年月|日時", re.IGNORECASE)
_YEAR_MONTH = re.compile(r"(?:1[89]|20)\d\d(?:0[1-9]|1[0-2])(?:\.0)?")
_SERIAL_1970, _SERIAL_2070 = 25_569, 62_094


@dataclass(frozen=True, eq=False)
class Parsed:
    values: NDArray[np.float64]
    dates: bool = False
    classes: tuple[str, ...] | None = None
    note: str = ""


def parse(column: Cells, decimal: str | None, beside: Sequence[Cells]) -> Parsed:
    """A column as times or dates if most of its values are, else as numbers."""
    values = list(filter(is_value, column.top))
    if 2 * sum(map(is_time, values)) > len(values):
        return _times(column)
    compact = all(isinstance(cell, str) and days(cell, "ymd") is not None for cell in values)  # 20240105
    if values and (compact or 2 * sum(map(is_number, values)) < len(values)):
        return _dates(column)
    parsed = numbers(column, decimal, beside)
    name = column.table.names[column.column]
    if _DATE_NAME.search(name) and not np.any((parsed.values < _SERIAL_1970) | (parsed.values >= _SERIAL_2070)):
        note = f"The numbers under {name!r} are read as a spreadsheet's dates."
        return Parsed(parsed.values - _SERIAL_1970, dates=True, note=note)
    if _DATE_NAME.search(name) and all(_YEAR_MONTH.fullmatch(label(cell)) for cell in values):
        months = np.nan_to_num((parsed.values // 100 - 1970) * 12 + parsed.values % 100 - 1).astype("datetime64[M]")
        firsts = np.where(np.isnan(parsed.values), np.nan, months.astype("datetime64[D]").astype(float))
        return Parsed(firsts, dates=True, note=f"The numbers under {name!r} are read as a year and a month.")
    return parsed


def numbers(column: Cells, decimal: str | None, beside: Sequence[Cells]) -> Parsed:
    """A column as numbers. `beside` holds the loaded columns, which may show the decimal mark."""
    if decimal is not None and decimal not in _MARKS:
        raise SceneError(f"--decimal takes '.' or ',', not {decimal!r}.")
    mark = _MARKS[decimal] if decimal else _decimal_mark(column, beside)
    note = _note_on_mark(column, mark, given=decimal is not None)
    if mark == "." and "_" not in column.characters:
        with suppress(ValueError, TypeError):  # plain numbers, all at once
            return Parsed(np.fromiter(map(float, column.cells), np.float64), note=note)  # type: ignore[arg-type]

    def read(cell: Cell) -> float | None:
        if isinstance(cell, str):
            return number(cell, mark)
        return None if isinstance(cell, date) else cell

    values, bad = _convert(column.cells, read)
    if bad is not None and is_number(column.at(bad)):
        raise column.error(bad, f"is not a number with {mark!r} as the decimal mark. Fix it, or give --decimal.")
    if bad is not None:
        raise column.error(bad, "is not a number. Fix it (a unit goes in the header), or empty it to skip the row.")
    return Parsed(values, note=note)


def _note_on_mark(column: Cells, mark: str, given: bool) -> str:
    if mark == ",":
        return "The decimal mark is a comma (--decimal overrules)."
    if "," in column.characters:
        return "Commas in numbers separate thousands (--decimal overrules)."
    # Where commas do not part the cells, 1.200 may well be a thousand and two hundred.
    doubtful = "." in column.characters and column.table.delimiter not in (",", None) and not given
    if doubtful and not any(shown_mark(texts(cells)) for cells in column.table.sample):
        return "Points are read as decimal marks, so 1.200 is 1.2. If they separate thousands, give --decimal ,"
    return ""


def _decimal_mark(column: Cells, beside: Sequence[Cells]) -> str:
    """The mark that the column shows, or else the other columns, or else the delimiter."""
    table = column.table
    if not column.characters & set(".,"):
        return "."
    if mark := shown_mark(texts(column.cells)):
        return mark
    others = {c: table.sample[c] for c in table.number_columns} | {each.column: each.cells for each in beside}
    shown = {shown_mark(texts(cells)) for c, cells in others.items() if c != column.column}
    if len(marks := [mark for mark in shown if mark]) == 1:
        return marks[0]
    if "," not in column.characters:
        return "."
    if "." not in column.characters and table.delimiter in _MARK_BETWEEN:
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
        return _convert(column.cells, lambda cell: days(cell, order) if isinstance(cell, str | date) else None)

    orders = list(ORDERS) if any(map(NEEDS_ORDER.match, texts(column.cells))) else ["ymd"]
    readings = {order: read(order) for order in orders}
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
    return Parsed(values, dates=True, note=f"Dates are {ORDERS[order]}." if len(orders) > 1 else "")


def _times(column: Cells) -> Parsed:
    values, bad = _convert(column.cells, lambda cell: hours(str(cell)))
    if bad is not None:
        raise column.error(bad, "is not a time like the others. Fix it, or empty the cell to skip the row.")
    colons = np.array([str(cell).translate(TO_ASCII).count(":") for cell in column.cells])
    has_seconds, has_two_parts = colons == 2, (colons == 1) & ~np.isnan(values)
    if has_seconds.any() and has_two_parts.any():
        raise column.error(int(has_two_parts.argmax()), "could be hours or minutes. Write every time as H:MM:SS.")
    unit = "hours: 1:30:00" if has_seconds.any() else "the unit of their first part: 1:30"
    return Parsed(values, note=f"The times in {column.title} are read in {unit} is 1.5.")


def _convert(cells: Iterable[Cell], read: Callable[[Cell], float | None]) -> tuple[NDArray[np.float64], int | None]:
    """The values as far as the first cell that is neither one nor a gap, and that cell's row if any."""
    values = array("d")
    for cell in cells:
        value = read(cell)
        if value is None and not is_gap(cell):
            return np.array(values), len(values)
        values.append(math.nan if value is None else value)
    return np.array(values, dtype=np.float64), None
