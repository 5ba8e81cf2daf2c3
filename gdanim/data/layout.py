"""Lay a table over the rows of a file, and load its columns."""

from array import array
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

from gdanim.data.cells import Cell, is_value, label, mostly_values, quote
from gdanim.data.footer import footer_length, is_total
from gdanim.data.grid import Grid, Row, cell_at, is_comment
from gdanim.data.header import first_data_row, header_rows
from gdanim.data.table import SAMPLE_ROWS, Body, Table
from gdanim.errors import SceneError

_SAMPLE_CELLS = 50_000  # a very wide table is judged by fewer rows


def find_table(grid: Grid) -> Table:
    """The table in a grid, judged by its first few hundred rows."""
    top = list(islice(grid.rows(), 4 * SAMPLE_ROWS))
    widest = max((len(cells) for _, cells in top), default=1)
    enough = min(SAMPLE_ROWS, max(50, _SAMPLE_CELLS // widest))
    rows = [row for row in top if not is_comment(row[1])][:enough]
    with_values = [cells for _, cells in rows if any(map(is_value, cells))]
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


def _notes(row_word: str, has_header: bool, rows_above: int, body: list[Row]) -> Iterator[str]:
    if body and not has_header:
        yield f"No header: the data starts on {row_word} {body[0][0]}."
    elif body and rows_above > 1:
        yield f"The data starts on {row_word} {body[0][0]}, under {rows_above} rows of headings."
    totals = ((line, cell) for line, cells in body for cell in cells if is_total(cell))
    for line, cell in islice(totals, 1):
        yield f"{row_word.capitalize()} {line} is labelled {quote(cell)} but is read as data."


@dataclass(frozen=True)
class _Layout:
    grid: Grid
    first_line: int
    width: int
    number_columns: list[int]

    def load(self, columns: Sequence[int]) -> Body:
        """Go through every row once, keeping only the cells of some columns."""
        kept: list[Cell] = []
        lines, comments = array("i"), array("i")
        last: deque[Row] = deque(maxlen=SAMPLE_ROWS)
        misfit: Row | None = None
        first_line, width = self.first_line, self.width
        pick = itemgetter(*columns) if len(columns) > 1 else itemgetter(slice(columns[0], columns[0] + 1))
        for row in self.grid.rows():
            line, cells = row
            if line < first_line:
                continue
            if "#" in str(cells[0]) and is_comment(cells):
                comments.append(line)
                continue
            if len(cells) != width:
                misfit = misfit or (row if self._is_misfit(cells) else None)
                cells = [*cells, *[""] * (width - len(cells))]
            last.append(row)
            lines.append(line)
            kept += pick(cells)

        footer = list(last)[len(last) - footer_length(last, self.number_columns, width) :]
        if misfit and misfit not in footer:
            raise self._misfit_error(*misfit)
        count, stride = len(lines) - len(footer), len(columns)
        return Body(
            [kept[offset : count * stride : stride] for offset in range(stride)],
            lines[:count],
            comments,
            [(line, next(filter(label, cells), "")) for line, cells in footer],
        )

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
