"""Load the columns of a table whose layout is known."""

from array import array
from collections.abc import Collection, Iterator, MutableSequence, Sequence
from itertools import islice
from typing import NamedTuple

from gdanim.data.cells.kinds import Cell, label, quote
from gdanim.data.cells.packed import Packed
from gdanim.data.layout.footer import footer_length
from gdanim.data.layout.grid import Grid, Row, is_comment
from gdanim.data.table import TOP_ROWS, Body
from gdanim.errors import SceneError
from gdanim.progress import report


class Loader(NamedTuple):
    grid: Grid
    first_line: int
    width: int
    number_columns: list[int]

    def load(self, columns: Collection[int]) -> Body:
        """Go through every row once, keeping only the cells of some columns."""
        kept = {column: Packed() for column in columns}
        lines, comments, misfits = array("i"), array("i"), list[Row]()

        def keep(rows: list[Row]) -> None:
            lines.extend([line for line, _ in rows])
            padded = [cells if len(cells) >= self.width else [*cells, *[""] * self.width] for _, cells in rows]
            for column, packed in kept.items():
                packed.extend([cells[column] for cells in padded])

        # The latest block waits, because the footer may have begun in it.
        rows, waiting = self._data_rows(comments, misfits), list[Row]()
        while block := list(islice(rows, TOP_ROWS)):
            waiting += block
            keep(waiting[:-TOP_ROWS])
            del waiting[:-TOP_ROWS]
            report("reading", min(block[-1][0], self.grid.length), self.grid.length)
        end = len(waiting) - footer_length(waiting, self.number_columns, self.width)
        keep(waiting[:end])
        if misfits and lines and misfits[0][0] <= lines[-1]:
            raise self._misfit_error(*misfits[0])
        footer = [(line, next(filter(label, cells), "")) for line, cells in waiting[end:]]
        return Body(dict(kept), lines, comments, footer)

    def _data_rows(self, comments: MutableSequence[int], misfits: list[Row]) -> Iterator[Row]:
        """The rows under the header. Comments and the first misfit are noted."""
        first_line, width = self.first_line, self.width
        for row in self.grid.rows():
            line, cells = row
            if line < first_line:
                continue
            if "#" in str(cells[0]) and is_comment(cells):
                comments.append(line)
                continue
            if len(cells) != width and not misfits and self._is_misfit(cells):
                misfits.append(row)
            yield row

    def _is_misfit(self, cells: Sequence[Cell]) -> bool:
        """A row with too many cells, or with too few where spaces leave it open which one is missing."""
        if len(cells) > self.width:
            return any(map(label, cells[self.width :]))
        return self.grid.spaced and self.width > 2

    def _misfit_error(self, line: int, cells: Sequence[Cell]) -> SceneError:
        found = f"{self.grid.source}, line {line} has {len(cells)} cells where the table has {self.width}"
        if len(cells) < self.width:
            return SceneError(f"{found}. Write NA for a missing value.")
        extra = next(column for column in range(self.width, len(cells)) if label(cells[column]))
        return SceneError(
            f"{found}: column {extra + 1} holds {quote(cells[extra])}.\n"
            "Put quotes around a cell that has the delimiter in it, or give --delimiter."
        )
