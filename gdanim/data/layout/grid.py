"""The rows of a text file or a sheet, and the loading of their columns."""

import re
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from gdanim.data.cells import Cell, is_gap, is_prose, is_value, label, quote
from gdanim.data.table import TOP_ROWS, Body, Packed
from gdanim.errors import SceneError
from gdanim.progress import report

Row = tuple[int, Sequence[Cell]]  # a line number, and cells that are not all empty

_TOP_CELLS, _FEWEST_ROWS = 50_000, 20
_FOOTNOTE = re.compile(r"(?:sources?|notes?|quelle|出典|資料|注\d?) ?[:：)）]|[※©]", re.IGNORECASE)


class Grid(NamedTuple):
    source: str
    rows: Callable[[], Iterator[Row]]  # from the top, each time it is called
    row_word: str
    length: int = 0  # about how many rows there are, for progress
    delimiter: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def spaced(self) -> bool:
        """Whether spaces separate the columns, so that an empty cell leaves no trace."""
        return self.delimiter in (" ", "  ")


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
        numbers = [cell_at(cells, column) for column in number_columns]
        is_cut_up = _FOOTNOTE.match(label(cells[0])) and (len(cells) > width or any(map(is_prose, numbers)))
        if any(map(is_value, numbers)) and not is_cut_up:
            break
        if any(map(is_prose, cells if len(cells) != width or _FOOTNOTE.match(label(cells[0])) else numbers)):
            length = count
    return length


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
    kept, lines, comments = {column: Packed() for column in columns}, array("i"), array("i")

    def keep(rows: list[Row]) -> None:
        for line, cells in rows:
            too_long = len(cells) > width and (len(cells) > longest or any(map(label, cells[width:])))
            if too_long or (len(cells) < width > 2 and grid.spaced):  # spaces leave it open which cell is missing
                raise _misfit(grid, line, cells, width)
        lines.extend([line for line, _ in rows])
        padded = [cells if len(cells) >= width else [*cells, *[""] * width] for _, cells in rows]
        for column, packed in kept.items():
            packed.extend([cells[column] for cells in padded])

    waiting: list[Row] = []  # the latest rows, which may turn out to be notes under the table
    for row in grid.rows():
        if row[0] >= first_line and "#" in str(row[1][0]) and is_comment(row[1]):
            comments.append(row[0])
        elif row[0] >= first_line:
            waiting.append(row)
        if len(waiting) == 2 * TOP_ROWS:
            keep(waiting[:TOP_ROWS])
            del waiting[:TOP_ROWS]
            report("reading", min(row[0], grid.length), grid.length)
    end = len(waiting) - notes_below(waiting, numeric, width)
    keep(waiting[:end])
    report("reading", grid.length, grid.length)
    return Body(dict(kept), lines, comments, [(line, next(filter(label, cells), "")) for line, cells in waiting[end:]])


def _misfit(grid: Grid, line: int, cells: Sequence[Cell], width: int) -> SceneError:
    found = f"{grid.source}, line {line} has {len(cells)} cells where the table has {width}"
    if len(cells) < width:
        return SceneError(f"{found}. Write NA for a missing value.")
    extra = next((column for column in range(width, len(cells)) if label(cells[column])), len(cells) - 1)
    return SceneError(
        f"{found}: column {extra + 1} holds {quote(cells[extra])}.\n"
        "Put quotes around a cell that has the delimiter in it, or give --delimiter."
    )
