"""The rows of a text file or a sheet, and the loading of their columns."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from gdanim.data.cells import Cell, is_gap, is_prose, is_value, label, quote
from gdanim.data.table import TOP_ROWS, Body, Lines, Packed
from gdanim.errors import SceneError
from gdanim.progress import report

T = TypeVar("T")
Row = tuple[int, Sequence[Cell]]  # a line number, and cells that are not all empty

_TOP_CELLS, _FEWEST_ROWS, _BLOCK_ROWS = 50_000, 20, 300
_FOOTNOTE = re.compile(r"(?:sources?|notes?|quelle|出典|資料|注\d?) ?[:：)）]|[※©]", re.IGNORECASE)


class Block(NamedTuple):
    """Some rows, of which any may be empty. A step of Python for each row would take most of the time."""

    lines: Lines
    rows: Sequence[Sequence[Cell]]

    def filled(self) -> Iterator[Row]:
        return (row for row in zip(self.lines.tolist(), self.rows, strict=True) if row[1].count("") < len(row[1]))


def batches(items: Iterator[T]) -> Iterator[list[T]]:
    """The first is short, as the top of a file is read many times."""
    size = _FEWEST_ROWS + 1
    while batch := list(islice(items, size)):
        yield batch
        size = _BLOCK_ROWS


def in_blocks(rows: Iterator[Row]) -> Iterator[Block]:
    return (Block(np.array([line for line, _ in batch]), [cells for _, cells in batch]) for batch in batches(rows))


class Grid(NamedTuple):
    source: str
    blocks: Callable[[], Iterator[Block]]  # from the top, each time it is called
    row_word: str
    length: int = 0  # about how many rows there are, for progress
    delimiter: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def spaced(self) -> bool:
        """Whether spaces separate the columns, so that an empty cell leaves no trace."""
        return self.delimiter in (" ", "  ")

    def rows(self) -> Iterator[Row]:
        return (row for block in self.blocks() for row in block.filled())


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
    return any(map(is_value, numbers)) and not is_cut_up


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

    def keep(own_lines: Lines, cells: Sequence[Sequence[Cell]]) -> None:
        lines.append(own_lines)
        for column, packed in kept.items():
            packed.extend(cells[column])

    def keep_rows(rows: list[Row]) -> None:
        for line, cells in rows:
            too_long = len(cells) > width and (len(cells) > longest or any(map(label, cells[width:])))
            if too_long or (len(cells) < width > 2 and grid.spaced):  # spaces leave it open which cell is missing
                raise _misfit(grid, line, cells, width)
        if rows:
            padded = [cells if len(cells) >= width else [*cells, *[""] * width] for _, cells in rows]
            keep(np.array([line for line, _ in rows]), list(zip(*padded, strict=False)))

    waiting: list[Row] = []  # the latest rows, which may turn out to be notes under the table
    for block in grid.blocks():
        plain = _plain_columns(block, width) if block.lines[0] >= first_line else None
        if plain and _is_data(block.rows[-1], numeric, width):
            keep_rows(waiting)
            waiting.clear()
            keep(block.lines, plain)
        else:
            for row in block.filled():
                if row[0] >= first_line and is_comment(row[1]):
                    comments.append(row[0])
                elif row[0] >= first_line:
                    waiting.append(row)
            keep_rows(waiting[: -2 * TOP_ROWS])
            del waiting[: -2 * TOP_ROWS]
        report("reading", min(int(block.lines[-1]), grid.length), grid.length)
    end = len(waiting) - notes_below(waiting, numeric, width)
    keep_rows(waiting[:end])
    report("reading", grid.length, grid.length)
    footer = [(line, next(filter(label, cells), "")) for line, cells in waiting[end:]]
    return Body(dict(kept), np.concatenate(lines), comments, footer)


def _plain_columns(block: Block, width: int) -> list[Sequence[Cell]] | None:
    """Its columns, if every row is as wide as the table, and none can be empty or a comment."""
    try:
        columns: list[Sequence[Cell]] = list(zip(*block.rows, strict=True))
        is_plain = len(columns) == width and any(map(all, columns)) and "#" not in "".join(columns[0])  # type: ignore[arg-type]
    except (ValueError, TypeError):  # rows of several lengths, or a workbook's numbers
        return None
    return columns if is_plain else None


def _misfit(grid: Grid, line: int, cells: Sequence[Cell], width: int) -> SceneError:
    found = f"{grid.source}, line {line} has {len(cells)} cells where the table has {width}"
    if len(cells) < width:
        return SceneError(f"{found}. Write NA for a missing value.")
    extra = next((column for column in range(width, len(cells)) if label(cells[column])), len(cells) - 1)
    return SceneError(
        f"{found}: column {extra + 1} holds {quote(cells[extra])}.\n"
        "Put quotes around a cell that has the delimiter in it, or give --delimiter."
    )
