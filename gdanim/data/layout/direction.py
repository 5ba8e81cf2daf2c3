"""Tables whose variables run along rows."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from gdanim.data.cells.kinds import Cell, fold, is_word, label, mostly_values
from gdanim.data.layout.find import find_table
from gdanim.data.layout.grid import Grid, Row, is_comment
from gdanim.data.layout.header import is_year
from gdanim.data.table import SAMPLE_ROWS, Table
from gdanim.errors import SceneError

MAX_VARIABLES = 5_000
_CELLS_JUDGED = 50  # of each row
_FEW_ROWS = 4
_HOLDS_A_VALUE = re.compile(r".*[\s:=\[(][-+]?[\d.]+")  # "x: 1" is a name and the first number


def table_either_way(grid: Grid, transpose: bool | None, asked: Collection[str]) -> Table:
    """The table in a grid. If `transpose` is None, its shape and the names that were asked for tell its direction."""
    if transpose is None:
        transpose = _runs_along_rows(grid, {fold(key) for key in asked})
    return find_table(_transposed(grid) if transpose else grid)


def transposed_table(table: Table) -> Table:
    """For arrays and frames, which come with no grid."""
    body = table.load(range(len(table.names)))
    header = [table.names] if any(table.names) else []

    def rows() -> Iterator[Row]:
        return enumerate([*header, *islice(zip(*body.columns.values(), strict=True), MAX_VARIABLES + 1)], 1)

    return find_table(_transposed(Grid(table.source, rows, "row", notes=table.notes)))


def refuse_if_sideways(table: Table) -> None:
    """A few long rows with no header are far more likely variables than points."""
    rows, columns = len(table.sample[0]), len(table.number_columns)
    if not any(table.names) and 1 < rows <= _FEW_ROWS and columns >= 2 * rows:
        raise SceneError(
            f"{table.source} has {rows} rows of {columns:,} numbers. If each row is a variable, give --transpose. "
            "If each row is a point, give --no-transpose."
        )


def _full_rows(grid: Grid, most: int) -> list[Row]:
    """The first rows that are no comment, title or footnote."""
    rows = (row for row in grid.rows() if not is_comment(row[1]))
    return list(islice((row for row in rows if len(list(islice(filter(label, row[1]), 2))) > 1), most))


def _runs_along_rows(grid: Grid, asked: set[str]) -> bool:
    full_rows = [cells for _, cells in _full_rows(grid, SAMPLE_ROWS)]
    if not 1 < len(full_rows) < SAMPLE_ROWS:
        return False
    margin = min(next(place for place, cell in enumerate(cells) if label(cell)) for cells in full_rows)
    names = [label(cells[margin]) if margin < len(cells) else "" for cells in full_rows]
    rows = [cells[margin + 1 : margin + 1 + _CELLS_JUDGED] for cells in full_rows]
    if not all(map(is_word, names[1:])) or any(
        re.search("[:=]", name) and _HOLDS_A_VALUE.fullmatch(name) for name in names
    ):
        return False
    if _asks_for_rows(names, rows, asked):
        return True
    if (
        not is_word(names[0])
        or any(map(_HOLDS_A_VALUE.fullmatch, names))
        or any(any(map(is_word, row)) for row in rows)
    ):
        return False
    if len(rows) > 2 and all(map(is_year, rows[0])) and "1" not in asked:
        return False  # a header of years, as over a row for each country
    return sum(1 for _ in filter(label, full_rows[0])) - 1 > len(rows)


def _asks_for_rows(names: list[str], rows: list[Sequence[Cell]], asked: set[str]) -> bool:
    """Whether x or y names a row of numbers, alone or in a formula, and neither names a column."""
    of_numbers = {fold(name) for name, cells in zip(names[1:], rows[1:], strict=True) if mostly_values(cells)}
    headings = {fold(label(cell)) for cells in rows for cell in cells if is_word(cell) or is_year(cell)}
    in_formulas = {word for key in asked for word in re.findall(r"\w+", key)}
    return not asked & headings and not in_formulas & headings and bool((asked | in_formulas) & of_numbers)


def _transposed(grid: Grid) -> Grid:
    rows = _full_rows(grid, MAX_VARIABLES + 1)
    if len(rows) > MAX_VARIABLES:
        raise SceneError(
            f"{grid.source} has over {MAX_VARIABLES:,} rows, too many to be variables. Leave out --transpose."
        )
    for line, cells in rows:
        if grid.spaced and len(cells) != len(rows[0][1]):
            raise SceneError(
                f"{grid.source}, line {line} has {len(cells):,} cells where line {rows[0][0]} has {len(rows[0][1]):,}. "
                "Write NA for a missing value, and put quotes around a name that has spaces."
            )

    def columns() -> Iterator[Row]:
        turned = enumerate(zip_longest(*(cells for _, cells in rows), fillvalue=""), 1)
        return ((number, cells) for number, cells in turned if any(cell != "" for cell in cells))

    note = "Each row is read as a variable (--no-transpose overrules)."
    length = max((len(cells) for _, cells in rows), default=0)
    return replace(grid, rows=columns, row_word="column", length=length, notes=(*grid.notes, note))
