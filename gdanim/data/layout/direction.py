"""Tables whose variables run along rows."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, zip_longest

from gdanim.data.cells import Cell, fold, is_word, label, mostly_values
from gdanim.data.layout.find import find_table, is_year
from gdanim.data.layout.grid import Grid, Row, is_comment
from gdanim.data.table import MAX_VARIABLES, TOP_ROWS, Table
from gdanim.errors import SceneError

_CELLS_JUDGED = 50  # of each row
_FEW_ROWS = 4
_RULE = re.compile(r":?---+:?")  # in Markdown
_ENDS_IN_A_NUMBER = re.compile(r".*[\s:=\[(][-+]?[\d.]+")  # "x: 1" may be a name and its first value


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
        return enumerate(chain(header, zip(*body.columns.values(), strict=True)), 1)

    return find_table(_transposed(Grid(table.source, rows, "row", notes=table.notes)))


def refuse_if_sideways(table: Table) -> None:
    """A few long rows with no header are far more likely variables than points."""
    rows, columns = len(table.sample[0]), len(table.number_columns)
    if not any(table.names) and 1 < rows <= _FEW_ROWS and columns >= 2 * rows:
        raise SceneError(
            f"{table.source} has {rows} rows of {columns:,} numbers. If each row is a variable, give --transpose. "
            "If each row is a point, give --no-transpose."
        )


def _full_rows(grid: Grid) -> Iterator[Row]:
    """The rows that are no comment, title, footnote or rule."""
    return (row for row in grid.rows() if _is_full(row[1]))


def _is_full(cells: Sequence[Cell]) -> bool:
    first_two = list(islice(filter(None, map(label, cells)), 2))
    return len(first_two) == 2 and not is_comment(cells) and not all(map(_RULE.fullmatch, first_two))


def _runs_along_rows(grid: Grid, asked: set[str]) -> bool:
    top = [cells[: 2 * TOP_ROWS] for _, cells in islice(_full_rows(grid), TOP_ROWS)]
    if not 1 < len(top) < TOP_ROWS:
        return False
    margin = min(next(place for place, cell in enumerate(cells) if label(cell)) for cells in top)
    names = [label(cells[margin]) for cells in top]
    rows = [cells[margin + 1 : margin + 1 + _CELLS_JUDGED] for cells in top]
    if not all(map(is_word, names[1:])):
        return False
    if _asks_for_rows(names, rows, asked):
        return True
    distinct = len(set(names)) == len(names)
    only_names = distinct and is_word(names[0]) and not any(map(_ENDS_IN_A_NUMBER.fullmatch, names))
    only_numbers = not any(is_word(cell) for cells in rows for cell in cells)
    # Years over a row for each country are a header, unless the first "column" is asked for.
    has_header = len(rows) > 2 and all(map(is_year, rows[0])) and "1" not in asked
    is_wide = sum(1 for _ in filter(label, top[0])) - 1 > len(rows)
    return only_names and only_numbers and is_wide and not has_header


def _asks_for_rows(names: list[str], rows: list[Sequence[Cell]], asked: set[str]) -> bool:
    """Whether x or y names a row of numbers, alone or in a formula, and neither names a column."""
    of_numbers = {fold(name) for name, cells in zip(names[1:], rows[1:], strict=True) if mostly_values(cells)}
    headings = {fold(label(cell)) for cells in rows for cell in cells if is_word(cell) or is_year(cell)}
    in_formulas = {word for key in asked for word in re.findall(r"\w+", key)}
    return not asked & headings and not in_formulas & headings and bool((asked | in_formulas) & of_numbers)


def _transposed(grid: Grid) -> Grid:
    rows = list(islice(_full_rows(grid), MAX_VARIABLES + 1))
    if len(rows) > MAX_VARIABLES:
        raise SceneError(
            f"{grid.source} has over {MAX_VARIABLES:,} rows, too many to be variables. Leave out --transpose."
        )
    for line, cells in rows:
        if grid.spaced and len(cells) != len(rows[0][1]):
            raise SceneError(
                f"{grid.source}, line {line} has {len(cells):,} cells where line {rows[0][0]} has {len(rows[0][1]):,}. "
                "Write NA for a missing value, and quotes around a name of several words."
            )

    def columns() -> Iterator[Row]:
        turned = enumerate(zip_longest(*(cells for _, cells in rows), fillvalue=""), 1)
        return ((number, cells) for number, cells in turned if any(cell != "" for cell in cells))

    note = "Each row is read as a variable (--no-transpose overrules)."
    length = max((len(cells) for _, cells in rows), default=0)
    return grid._replace(parts=columns, row_word="column", length=length, notes=(*grid.notes, note))
