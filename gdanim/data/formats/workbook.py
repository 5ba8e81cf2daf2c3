"""The table in a workbook."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import time, timedelta
from functools import partial

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from gdanim.data.cells import Cell
from gdanim.data.dates import as_written
from gdanim.data.formats.archives import DAMAGE, ZIP
from gdanim.data.layout.direction import table_either_way
from gdanim.data.layout.grid import Grid, Row
from gdanim.data.reading import Reading
from gdanim.data.table import Table
from gdanim.errors import SceneError, suggest

Place = tuple[int, int]  # a row and a column, from 0

_MAX_CELLS = 50_000_000
_EXTENT = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def workbook_table(source: str, data: bytes, reading: Reading, asked: Collection[str]) -> Table:
    """The table on the given sheet, or else on the first visible sheet that has two number columns."""

    def table_on(name: str) -> Table:
        return table_either_way(_grid(source, book, name), reading.transpose, asked)

    try:
        _refuse_oversized(source, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if reading.sheet is not None:
            return table_on(_sheet_name(source, book.sheet_names, str(reading.sheet)))
        visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        for name in visible if len(visible) > 1 else ():
            with suppress(SceneError):
                table = table_on(name)
                if len(table.number_columns) > 1:
                    return table
        return table_on(next(iter(visible), ""))
    except SceneError:
        raise
    except (CalamineError, *DAMAGE) as error:
        raise SceneError(
            f"{source} cannot be read as a workbook: it is broken or locked. Save it again as .xlsx or CSV."
        ) from error


def _refuse_oversized(source: str, data: bytes) -> None:
    if not data.startswith(ZIP):  # an .xls cannot reach far
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for part in archive.infolist():
            with archive.open(part) as file:
                extent = _EXTENT.search(file.read(4096))
            # A sheet is loaded as a full rectangle, so one stray cell far out could take all the memory.
            if extent and _column_number(extent[1]) * int(extent[2]) > _MAX_CELLS:
                raise SceneError(
                    f"{source} has a sheet that reaches {(extent[1] + extent[2]).decode()}, past the limit "
                    f"of {_MAX_CELLS:,} cells. Copy the table to a new workbook."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _sheet_name(source: str, names: list[str], wanted: str) -> str:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    choices = by_number | {name.strip().casefold(): name for name in names}
    if (key := wanted.strip().casefold()) not in choices:
        raise SceneError(f"{source} has no sheet {wanted!r}. {suggest(wanted, names)}")
    return choices[key]


def _grid(source: str, book: CalamineWorkbook, name: str) -> Grid:
    notes: tuple[str, ...] = ()
    if len(book.sheet_names) > 1:
        source = f"{source} (sheet {name!r})"
        notes = (f"The sheet is {name!r}, one of {len(book.sheet_names)} (--sheet picks another).",)
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # in an .ods
        sheet, merges = book.get_sheet_by_name(name, load_merged_cells=False), []
    return Grid(source, partial(_rows, sheet, merges), "row", sheet.height, notes=notes)


def _rows(sheet: CalamineSheet, merges: list[tuple[Place, Place]]) -> Iterator[Row]:
    if sheet.start is None:
        return
    margin: list[Cell] = [""] * sheet.start[1]  # so that column 2 is column B
    merged = defaultdict[int, list[int]](list)  # for each row, the columns whose cell reaches down from the row above
    for (top, column), (bottom, _) in merges:
        for row in range(top + 1, min(bottom + 1, sheet.start[0] + sheet.height)):
            merged[row].append(column)
    above = margin
    for row, values in enumerate(sheet.iter_rows()):
        cells = margin + [as_written(value) if isinstance(value, time | timedelta) else value for value in values]
        has_its_own = any(not isinstance(cell, str) or cell.strip() for cell in cells)
        for column in (column for column in merged.get(row, ()) if column < min(len(above), len(cells))):
            cells[column] = above[column]
        if has_its_own:
            yield row + 1, cells
        above = cells
