"""Find where the table lies among the rows of a file."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from gdanim.data.cells.kinds import is_value, label, mostly_values
from gdanim.data.layout.footer import footer_length
from gdanim.data.layout.grid import Grid, Row, cell_at, is_comment
from gdanim.data.layout.header import first_data_row, header_rows
from gdanim.data.layout.loader import Loader
from gdanim.data.table import TOP_ROWS, Table
from gdanim.errors import SceneError

_SAMPLE_CELLS = 50_000  # a very wide table is judged by fewer rows


def find_table(grid: Grid) -> Table:
    """The table in a grid, judged by its first few hundred rows."""
    top = list(islice(grid.rows(), 4 * TOP_ROWS))
    widest = max((len(cells) for _, cells in top), default=1)
    enough = min(TOP_ROWS, max(50, _SAMPLE_CELLS // widest))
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
    loader = Loader(grid, first_line, len(names), numeric)
    return Table(
        grid.source,
        names,
        sample=[[cell_at(cells, c) for cells in data] for c in range(len(names))],
        load=loader.load,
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
    load = Loader(grid, rows[start][0], width=1, number_columns=[]).load
    return Table(grid.source, [label(words[0]) if start else ""], [words[start:]], load, row_word=grid.row_word)


def _notes(row_word: str, has_header: bool, rows_above: int, body: list[Row]) -> Iterator[str]:
    if body and not has_header:
        yield f"No header: the data starts on {row_word} {body[0][0]}."
    elif body and rows_above > 1:
        yield f"The data starts on {row_word} {body[0][0]}, under {rows_above} rows of headings."
