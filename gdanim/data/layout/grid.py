"""The rows of a text file or a sheet, before anything is known about them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from gdanim.data.cells.kinds import Cell, is_gap, is_prose, is_value, label

Row = tuple[int, Sequence[Cell]]  # a line number, and cells that are not all empty

_TOP_CELLS, _FEWEST_ROWS = 50_000, 20
_FOOTNOTE = re.compile(r"(?:sources?|notes?|quelle|出典|資料|注\d?) ?[:：)）]|[※©]", re.IGNORECASE)


class Grid(NamedTuple):
    source: str
    rows: Callable[[], Iterator[Row]]  # from the top, each time it is called
    row_word: str
    length: int = 0  # about how many rows there are, for progress
    delimiter: str | None = None
    encoding: str | None = None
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
