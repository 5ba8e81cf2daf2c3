"""A table whose columns are known but not yet loaded, wherever it came from."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress, filterfalse, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Array, Mask
from gdanim.data.cells import Cell, is_gap, label, mostly_values, quote
from gdanim.data.numerals import TO_ASCII, shown_mark
from gdanim.errors import SceneError

MAX_BYTES = 200_000_000
MAX_ROWS = 5_000_000
MAX_VARIABLES = 5_000
TOP_ROWS = 500  # the top of a table, from which its layout is judged

_BETWEEN = "\0"

Lines = NDArray[np.int_]  # where the user finds each row


class Body(NamedTuple):
    """All the cells of some columns."""

    columns: dict[int, Iterable[Cell]]  # each can be gone through many times
    lines: Lines
    comments: Sequence[int] = ()
    footer: Sequence[tuple[int, Cell]] = ()  # the line and first cell of each note under the table


@dataclass(frozen=True)
class Table:
    source: str  # what messages call it
    names: list[str]  # one for each column, empty where it has none
    sample: list[list[Cell]]  # the top of each column
    load: Callable[[Collection[int]], Body]
    other_header_rows: Sequence[list[str]] = ()  # groups and units
    row_word: str = "row"  # what messages call a row: "line" in a text file, "column" if it was transposed
    delimiter: str | None = None
    notes: tuple[str, ...] = ()  # how it was read

    @cached_property
    def number_columns(self) -> list[int]:
        return [column for column, cells in enumerate(self.sample) if mostly_values(cells)]

    @cached_property
    def index(self) -> int | None:
        """The unnamed numbers of the rows that pandas and R write first, in any order, if there are any."""
        counts = [int(text) for text in map(label, self.sample[0]) if text.isdecimal() and len(text) < 20]
        all_differ = len(set(counts)) == len(self.sample[0])
        return 0 if all_differ and self.names[0] in ("", "Unnamed: 0") and any(self.names) else None

    def is_a_count(self, column: int) -> bool:
        """Whether it is 1, 2, 3 or 0, 1, 2, as an id is."""
        texts = [label(cell) for cell in self.sample[column]]
        return any(texts == [str(first + row) for row in range(len(texts))] for first in (0, 1))

    @cached_property
    def decimal_marks(self) -> list[str]:
        """Those that the top of its number columns shows."""
        return list(filter(None, {shown_mark(texts(self.sample[column])) for column in self.number_columns}))

    def cells(self, body: Body) -> dict[int, "Cells"]:
        return {column: Cells(self, column, cells, body.lines) for column, cells in body.columns.items()}

    def load_all_rows(self, columns: Collection[int]) -> Body:
        """For a file that has no place for notes under its rows."""
        if (body := self.load(columns)).footer:
            line, cell = body.footer[0]
            raise SceneError(f"{self.source}, {self.row_word} {line}: {quote(cell)} is not a number. Take it out.")
        return body

    def title(self, column: int) -> str:
        """A column as messages name it."""
        word = "row" if self.row_word == "column" else "column"
        return f"{word} {self.names[column]!r}" if self.names[column] else f"{word} {column + 1}"

    def error(self, message: str) -> SceneError:
        """An error about a name or a cell, which a wrong guess about the file may be behind."""
        return SceneError(f"{message}\n{' '.join(self.notes)}".strip())


@dataclass(frozen=True)
class Cells:
    """A loaded column, and where its cells came from."""

    table: Table
    column: int
    cells: Iterable[Cell]
    lines: Lines

    def at(self, row: int) -> Cell:
        return next(islice(self.cells, row, None))

    def only(self, kept: Mask | list[bool]) -> "Cells":
        if np.all(kept):
            return self
        return replace(self, cells=list(compress(self.cells, kept)), lines=self.lines[kept])

    def error(self, row: int, problem: str) -> SceneError:
        table = self.table
        place = f"{table.source}, {table.row_word} {self.lines[row]}, {table.title(self.column)}"
        return table.error(f"{place}: {quote(self.at(row))} {problem}")

    @property
    def title(self) -> str:
        return self.table.title(self.column)

    @property
    def first_row(self) -> int:
        """The first that is not a gap."""
        return next(row for row, cell in enumerate(self.cells) if not is_gap(cell))

    @cached_property
    def top(self) -> list[Cell]:
        """The first cells that are not gaps."""
        return list(islice(filterfalse(is_gap, self.cells), TOP_ROWS))

    @cached_property
    def plain(self) -> Array | None:
        """Its values, if every cell is a number as programs write them. Then no cell needs a closer look."""
        with suppress(ValueError, TypeError):
            values = np.fromiter(map(float, self.cells), np.float64, len(self.lines))  # type: ignore[arg-type]
            return None if "_" in self.marks else values  # float() takes 1_000
        return None

    @cached_property
    def marks(self) -> set[str]:
        """Those of . , % and _ that occur in its text, in either width."""
        pieces = self.cells.pieces() if isinstance(self.cells, Packed) else self.cells
        text = "".join(texts(pieces))
        return {mark.translate(TO_ASCII) for mark in ".,%_．，％＿" if mark in text}


def texts(cells: Iterable[Cell]) -> Iterator[str]:
    return (cell for cell in cells if isinstance(cell, str))


def too_many_rows(source: str) -> SceneError:
    return SceneError(f"{source} is past the limit of {MAX_ROWS:,} rows. Use a sample of it.")


class Packed:
    """Text is kept a block of rows to a string. A string for each cell would take eight times the memory."""

    def __init__(self) -> None:
        self._blocks: list[str | Sequence[Cell]] = []

    def extend(self, cells: Sequence[Cell]) -> None:
        self._blocks.append(cells)
        with suppress(TypeError):  # a workbook's numbers and dates stay as they are
            text = _BETWEEN.join(cells)  # type: ignore[arg-type]
            if text.count(_BETWEEN) == len(cells) - 1:
                self._blocks[-1] = text

    def pieces(self) -> Iterator[Cell]:
        """Its blocks of text uncut, and its other cells: the quick way to see which characters it holds."""
        return chain.from_iterable([block] if isinstance(block, str) else block for block in self._blocks)

    def __iter__(self) -> Iterator[Cell]:
        return chain.from_iterable(block.split(_BETWEEN) if isinstance(block, str) else block for block in self._blocks)
