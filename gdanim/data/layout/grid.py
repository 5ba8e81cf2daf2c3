"""The rows of a text file or a sheet, and the loading of their columns."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gdanim.data.amounts import amount
from gdanim.data.cells import Cell, is_gap, is_prose, is_value, label, quote
from gdanim.data.table import TOP_ROWS, Body, Lines, Packed
from gdanim.errors import SceneError
from gdanim.progress import report

Row = tuple[int, Sequence[Cell]]  # a line number, and cells that are not all empty

_TOP_CELLS, _FEWEST_ROWS = 50_000, 20
_FOOTNOTE = re.compile(r"(?:sources?|notes?|quelle|出典|資料|注\d?) ?[:：)）]|[※©]", re.IGNORECASE)


class Block(NamedTuple):
    """Lines that are each a row of the same length. A step of Python for each would take most of the time."""

    first_line: int
    columns: Sequence[Sequence[str]]


def each_row(parts: Iterable[Row | Block]) -> Iterator[Row]:
    for part in parts:
        if isinstance(part, Block):
            yield from (row for row in enumerate(zip(*part.columns, strict=True), part.first_line) if any(row[1]))
        else:
            yield part


class Grid(NamedTuple):
    source: str
    parts: Callable[[], Iterator[Row | Block]]  # from the top, each time it is called
    row_word: str
    length: int = 0  # about how many rows there are, for progress
    delimiter: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def spaced(self) -> bool:
        """Whether spaces separate the columns, so that an empty cell leaves no trace."""
        return self.delimiter in (" ", "  ")

    def rows(self) -> Iterator[Row]:
        return each_row(self.parts())


def top_rows(rows: Iterable[Row], most: int) -> Iterator[Row]:
    """The rows to judge a table by. A very wide one is judged by fewer."""
    for count, row in enumerate(rows):
        if count >= max(_FEWEST_ROWS, min(most, _TOP_CELLS // len(row[1]))):
            return
        yield row


def notes_below(rows: Sequence[Row], number_columns: list[int], width: int) -> int:
    """How many of the last rows are notes: they have words where the numbers should be."""
    length = 0
    for count, (_, cells) in enumerate(reversed(rows), 1):
        if _is_data(cells, number_columns, width):
            break
        is_free_text = len(cells) != width or _FOOTNOTE.match(label(cells[0]))
        if any(map(is_prose, cells if is_free_text else [cells[column] for column in number_columns])):
            length = count
    return length


def _is_data(cells: Sequence[Cell], number_columns: list[int], width: int) -> bool:
    """Whether a row has a value in a number column, other than a piece of a footnote that a delimiter cut up."""
    numbers = [cell_at(cells, column) for column in number_columns]
    is_cut_up = _FOOTNOTE.match(label(cells[0])) and (len(cells) > width or any(map(is_prose, numbers)))
    return any(is_value(cell) or _is_annotated(cell) for cell in numbers) and not is_cut_up


def _is_annotated(cell: Cell) -> bool:
    """As in 180 (approx)."""
    return (found := amount(label(cell))) is not None and found.rest.startswith("(")


def cell_at(cells: Sequence[Cell], column: int) -> Cell:
    return cells[column] if column < len(cells) else ""


def is_comment(cells: Sequence[Cell]) -> bool:
    """A row that starts with #, unless that is a spreadsheet's #N/A or a label, as in "#1,20,30"."""
    first = cells[0]
    if not isinstance(first, str) or not first.startswith("#") or is_gap(first):
        return False
    return first.split()[0].strip("#") == "" or not any(map(is_value, cells))


def load(grid: Grid, first_line: int, width: int, longest: int, numeric: list[int], columns: Collection[int]) -> Body:
    """Go through every row once, keeping some columns. `longest` is over `width` if all rows end in a delimiter."""
    kept, lines, comments = {column: Packed() for column in columns}, [np.empty(0, int)], []
    waiting: list[Row] = []  # the latest rows, which may turn out to be notes under the table

    def keep(own_lines: Lines, cells: Sequence[Sequence[Cell]]) -> None:
        lines.append(own_lines)
        for column, packed in kept.items():
            packed.extend(cells[column])
        report("reading", min(int(own_lines[-1]), grid.length), grid.length)

    def keep_waiting(count: int) -> None:
        if rows := waiting[:count]:
            keep(np.array([line for line, _ in rows]), _columns(grid, rows, width, longest))
            del waiting[:count]

    for part in grid.parts():
        if isinstance(part, Block) and part.first_line >= first_line and _is_all_data(part, numeric, width):
            keep_waiting(len(waiting))
            keep(part.first_line + np.arange(len(part.columns[0])), part.columns)
            continue
        for row in each_row([part]):
            if row[0] >= first_line and is_comment(row[1]):
                comments.append(row[0])
            elif row[0] >= first_line:
                waiting.append(row)
        if len(waiting) >= 2 * TOP_ROWS:
            keep_waiting(TOP_ROWS)
    keep_waiting(len(waiting) - notes_below(waiting, numeric, width))
    report("reading", grid.length, grid.length)
    footer = [(line, next(filter(label, cells), "")) for line, cells in waiting]
    return Body(dict(kept), np.concatenate(lines), comments, footer)


def _is_all_data(block: Block, number_columns: list[int], width: int) -> bool:
    """Whether it fits the table, and no row of it can be empty, a comment or a note under the table."""
    columns = block.columns
    if len(columns) != width or not any(map(all, columns)) or "#" in "".join(columns[0]):
        return False
    return _is_data([cells[-1] for cells in columns], number_columns, width)


def _columns(grid: Grid, rows: list[Row], width: int, longest: int) -> list[Sequence[Cell]]:
    """A short row ends in gaps, unless spaces leave it open which cell is missing."""
    for line, cells in rows:
        too_long = len(cells) > width and (len(cells) > longest or any(map(label, cells[width:])))
        if too_long or (len(cells) < width > 2 and grid.spaced):
            raise _misfit(grid, line, cells, width)
    return list(zip(*(cells if len(cells) >= width else [*cells, *[""] * width] for _, cells in rows), strict=False))


def _misfit(grid: Grid, line: int, cells: Sequence[Cell], width: int) -> SceneError:
    found = f"{grid.source}, line {line} has {len(cells)} cells where the table has {width}"
    if len(cells) < width:
        return SceneError(f"{found}. Write NA for a missing value.")
    extra = next((column for column in range(width, len(cells)) if label(cells[column])), len(cells) - 1)
    return SceneError(
        f"{found}: column {extra + 1} holds {quote(cells[extra])}.\n"
        "Put quotes around a cell that has the delimiter in it, or give --delimiter."
    )
