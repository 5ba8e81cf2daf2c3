"""Lay a table over the rows of a file, and load its columns."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterator, MutableSequence, Sequence
from itertools import islice
from typing import NamedTuple

from gdanim.data.cells.kinds import Cell, is_value, label, mostly_values, quote
from gdanim.data.cells.packed import Packed
from gdanim.data.layout.footer import footer_length
from gdanim.data.layout.grid import Grid, Row, cell_at, is_comment
from gdanim.data.layout.header import first_data_row, header_rows
from gdanim.data.table import SAMPLE_ROWS, Body, Table
from gdanim.errors import SceneError
from gdanim.progress import report

_SAMPLE_CELLS = 50_000  # a very wide table is judged by fewer rows


def find_table(grid: Grid) -> Table:
    """The table in a grid, judged by its first few hundred rows."""
    top = list(islice(grid.rows(), 4 * SAMPLE_ROWS))
    widest = max((len(cells) for _, cells in top), default=1)
    enough = min(SAMPLE_ROWS, max(50, _SAMPLE_CELLS // widest))
    rows = [row for row in top if not is_comment(row[1])][:enough]
    with_values = [cells for _, cells in rows if any(map(is_value, cells))]
    if not with_values and widest == 1 and len({cells[0] for _, cells in rows}) < len(rows):
        return _labels(grid, rows)
    if not with_values:
        way_out = "Check the file, or give --delimiter." if grid.delimiter else "Check the file."
        raise SceneError(f"{grid.source} has no rows of numbers. {way_out}")
    width = Counter(map(len, reversed(with_values))).most_common(1)[0][0]
    numeric = [c for c in range(width) if mostly_values(cell_at(cells, c) for cells in with_values)]
    start = first_data_row([[cell_at(cells, c) for c in numeric] for _, cells in rows])
    first_line = rows[start][0] if start < len(rows) else rows[-1][0] + 1
    body = rows[start : len(rows) - footer_length(rows[start:], numeric, width)]
    data = [cells for _, cells in body]

    header = header_rows(grid, [row for row in top if row[0] < first_line], data, width)
    names = header[0] if header else [""] * width
    layout = _Layout(grid, first_line, len(names), numeric)
    return Table(
        grid.source,
        names,
        sample=[[cell_at(cells, c) for cells in data] for c in range(len(names))],
        load=layout.load,
        other_header_rows=header[1:],
        row_word=grid.row_word,
        delimiter=grid.delimiter,
        encoding=grid.encoding,
        notes=(*grid.notes, *_notes(grid.row_word, bool(header), start, body)),
    )


def _labels(grid: Grid, rows: list[Row]) -> Table:
    """A file of words alone, as for the y of a classifier. A first word that does not come again is its name."""
    words = [cells[0] for _, cells in rows]
    start = 0 if words[0] in words[1:] else 1
    load = _Layout(grid, rows[start][0], width=1, number_columns=[]).load
    return Table(grid.source, [label(words[0]) if start else ""], [words[start:]], load, row_word=grid.row_word)


def _notes(row_word: str, has_header: bool, rows_above: int, body: list[Row]) -> Iterator[str]:
    if body and not has_header:
        yield f"No header: the data starts on {row_word} {body[0][0]}."
    elif body and rows_above > 1:
        yield f"The data starts on {row_word} {body[0][0]}, under {rows_above} rows of headings."


class _Layout(NamedTuple):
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
        while block := list(islice(rows, SAMPLE_ROWS)):
            waiting += block
            keep(waiting[:-SAMPLE_ROWS])
            del waiting[:-SAMPLE_ROWS]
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
