"""Cells to numbers, under one convention for a whole column. A gap becomes NaN."""

import math
import re
from array import array
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from itertools import filterfalse, islice
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array
from gdanim.data.amounts import amount
from gdanim.data.cells import Cell, fold, is_gap, is_number, is_time, is_value, label, quote, unit_of, usual_unit
from gdanim.data.dates import NEEDS_ORDER, ORDERS, days, era_years, hours
from gdanim.data.numerals import TO_ASCII, number, shown_mark
from gdanim.data.table import TOP_ROWS, Cells, texts
from gdanim.errors import SceneError

_MARKS = {".": ".", "point": ".", ",": ",", "comma": ","}
_NOTES = {
    ",": "The decimal mark is a comma (--decimal overrules).",
    ".": "Commas in numbers separate thousands (--decimal overrules).",
    "%": "Percentages count as fractions: 50% is 0.5.",
}
_DATE_NAMES = {"date", "day", "datum", "日付", "年月", "年月日", "日時"}
_DOTTED_MONTH = re.compile(r"((?:19|20)\d\d)\.(0?[1-9]|1[0-2])")
_ZONE = re.compile(r":\d\d(?:\.\d+)? ?[-+]\d\d")
_SERIAL_1970, _CENTURY = 25_569, 36_525  # in days


class Parsed(NamedTuple):
    values: Array
    dates: bool = False
    classes: tuple[str, ...] | None = None
    note: str = ""
    unit: str = ""


def parse(column: Cells, decimal: str | None) -> Parsed:
    """A column as times or dates if most of its values are, else as numbers."""
    if column.plain is None and (years := era_years(map(label, filterfalse(is_gap, column.cells)))):
        each = iter(years)
        western = np.array([math.nan if is_gap(cell) else next(each) for cell in column.cells], float)
        return Parsed(western, note=f"The years in {column.title} are read as Western ones, from {years[0]}.")
    values = list(filter(is_value, column.top)) if column.plain is None else []
    if 2 * sum(map(is_time, values)) > len(values):
        return _times(column)
    if 2 * sum(map(is_number, values)) < len(values) or _holds_compact_dates(column):
        return _dates(column)
    name = column.table.names[column.column]
    if (dotted := _dotted_months(column, is_named=fold(name) == "年月")) is not None:
        return Parsed(dotted, True, note=f"The numbers in {column.title} are a year and a month.")
    parsed = numbers(column, decimal)
    if fold(name) not in _DATE_NAMES:
        return parsed
    if not np.any((parsed.values < _SERIAL_1970) | (parsed.values >= _SERIAL_1970 + _CENTURY)):
        return Parsed(parsed.values - _SERIAL_1970, True, note=f"The numbers under {name!r} are a spreadsheet's dates.")
    months, bad = _convert(column.cells, lambda cell: days(label(cell).removesuffix(".0") + "01", "ymd"))
    if bad is None:
        return Parsed(months, True, note=f"The numbers under {name!r} are a year and a month.")
    return parsed


def _dotted_months(column: Cells, is_named: bool) -> Array | None:
    """2024.1 to 2024.12, which as numbers would put October on January. No program writes 2024.9 and 2024.10."""
    written: set[tuple[str, ...]] = set()
    for cell in filterfalse(is_gap, column.cells):
        if not (match := _DOTTED_MONTH.fullmatch(label(cell))):
            return None
        written.add(match.groups())

    def has_a_year_with(*months: str) -> bool:
        return any(all((year, month) in written for month in months) for year, _ in written)

    if not (has_a_year_with("9", "10") or has_a_year_with("1", "10") or (is_named and written)):
        return None
    # A spreadsheet drops the 0 of October, which only 01 to 09 beside it make plain.
    is_padded = any(month.startswith("0") for _, month in written)
    if has_a_year_with("1", "9", "11") and not has_a_year_with("10"):
        row = next(row for row, cell in enumerate(column.cells) if label(cell).endswith(".1"))
        raise column.error(row, "could be January or October. Write the months like 2024-10.")
    dashed = (label(cell).replace(".", "-") for cell in column.cells)
    return np.array([days(text.ljust(7, "0") if is_padded else text, "ymd") for text in dashed], float)


def _holds_compact_dates(column: Cells) -> bool:
    """Such as 20240105, which is a number too."""
    values = islice(filter(is_value, column.cells), TOP_ROWS)
    fits = (isinstance(cell, str) and days(cell, "ymd") is not None for cell in values)
    return next(fits, False) and all(fits)


def numbers(column: Cells, decimal: str | None = None) -> Parsed:
    if decimal is not None and decimal not in _MARKS:
        raise SceneError(f"--decimal takes '.' or ',', not {decimal!r}.")
    mark = _MARKS[decimal] if decimal else _decimal_mark(column)
    if mark == "." and column.plain is not None:
        return Parsed(column.plain)

    def read(cell: Cell) -> float | None:
        if isinstance(cell, str):
            return number(cell, mark)
        return None if isinstance(cell, date) else cell

    values, bad = _convert(column.cells, read)
    if bad is not None and is_number(column.at(bad)):
        raise column.error(bad, f"is not a number with {mark!r} as the decimal mark. Fix it, or give --decimal.")
    if bad is not None and (unit := usual_unit(column.top)):
        return _amounts(column, unit, decimal)
    if bad is not None:
        raise column.error(bad, "is not a number. Fix it (a unit goes in the header), or empty it to skip the row.")
    if "%" in column.marks:
        for row, cell in enumerate(column.cells):
            if abs(values[row]) > 0 and "%" not in str(cell).translate(TO_ASCII):
                raise column.error(row, "may be a percentage like the others, or not. Write % in every row or in none.")
    notes = [_NOTES[mark]] * (mark == "," or "," in column.marks) + [_NOTES["%"]] * ("%" in column.marks)
    return Parsed(values, note=" ".join(notes))


def _amounts(column: Cells, unit: str, decimal: str | None) -> Parsed:
    bare = []
    for row, cell in enumerate(column.cells):
        if not is_gap(cell) and unit_of(cell) != unit:
            raise column.error(row, f"is not a number in the unit {quote(unit)}. Fix it, or empty it to skip the row.")
        bare.append(found.number if (found := amount(label(cell))) else "")
    parsed = numbers(replace(column, cells=bare), decimal)
    return parsed._replace(unit=unit, note=f"The numbers of {column.title} are in {quote(unit)}. {parsed.note}".strip())


def _decimal_mark(column: Cells) -> str:
    """The mark that the column shows, or else the other columns, or else the delimiter."""
    table = column.table
    if not (used := column.marks & set(".,")):
        return "."
    if mark := shown_mark(texts(column.cells)):
        return mark
    if len(marks := table.decimal_marks) == 1:
        return marks[0]
    if used == {","} and table.delimiter in (",", ";"):
        return "." if table.delimiter == "," else ","
    # Programs give every number as many decimals, so 1.200 is in doubt only beside 950, or between semicolons.
    alike = table.delimiter != ";" and all("." in label(cell) for cell in column.top)
    if used == {"."} and (alike or table.delimiter in (",", None)):
        return "."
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

    def read(order: str) -> tuple[Array, int | None]:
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
    # Two digits stand for 1969 to 2068. That is wrong if the dates would lie closer together across its ends.
    known = np.unique(values[np.isfinite(values)])
    has_century = all(re.search(r"\d{4}", str(cell)) for cell in column.top)
    if not has_century and np.diff(known).max(initial=0) > _CENTURY - np.ptp(known):
        raise column.error(int(np.nanargmax(values)), "could be in either century. Write the years with four digits.")
    if any(_ZONE.search(str(cell)) for cell in column.top):
        return Parsed(
            values, dates=True, note="Times with a zone are drawn in UTC. For local times, take the zone off."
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


def _convert(cells: Iterable[Cell], read: Callable[[Cell], float | None]) -> tuple[Array, int | None]:
    """The values as far as the first cell that is neither one nor a gap, and that cell's row if any."""
    values = array("d")
    for cell in cells:
        value = read(cell)
        if value is None and not is_gap(cell):
            return np.array(values), len(values)
        values.append(math.nan if value is None else value)
    return np.array(values, dtype=np.float64), None
