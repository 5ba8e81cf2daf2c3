"""The rows of a text file or a sheet, before anything is known about them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gdanim.data.cells.kinds import Cell, is_gap, is_value

Row = tuple[int, Sequence[Cell]]  # a line number, and cells that are not all empty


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


def cell_at(cells: Sequence[Cell], column: int) -> Cell:
    return cells[column] if column < len(cells) else ""


def is_comment(cells: Sequence[Cell]) -> bool:
    """A row that starts with #, unless that is a spreadsheet's #N/A or a label, as in "#1,20,30"."""
    first = cells[0]
    if not isinstance(first, str) or not first.startswith("#") or is_gap(first):
        return False
    return first.split()[0].strip("#") == "" or not any(map(is_value, cells))
