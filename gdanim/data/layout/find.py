"""Find where the table lies among the rows of a file."""

from collections import Counter
from functools import partial

from gdanim.data.cells.kinds import is_value, mostly_values
from gdanim.data.layout.grid import Grid, cell_at, is_comment, notes_below, top_rows
from gdanim.data.layout.header import first_data_row, header_rows
from gdanim.data.layout.loader import load
from gdanim.data.table import TOP_ROWS, Table
from gdanim.errors import SceneError


def find_table(grid: Grid) -> Table:
    """The table in a grid, judged by its first few hundred rows."""
    top = list(top_rows(grid.rows(), 4 * TOP_ROWS))
    rows = [row for row in top if not is_comment(row[1])][:TOP_ROWS]
    with_values = [cells for _, cells in rows if any(map(is_value, cells))]
    firsts = [cells[0] for _, cells in rows]
    if with_values:
        width = Counter(map(len, reversed(with_values))).most_common(1)[0][0]
        numeric = [c for c in range(width) if mostly_values(cell_at(cells, c) for cells in with_values)]
        start = first_data_row([[cell_at(cells, c) for c in numeric] for _, cells in rows])
    elif all(len(cells) == 1 for _, cells in rows) and len(set(firsts)) < len(rows):
        # A file of classes. A first word that does not come again is its name.
        width, numeric, start = 1, [], int(firsts[0] not in firsts[1:])
    else:
        way_out = "Check the file, or give --delimiter." if grid.delimiter else "Check the file."
        raise SceneError(f"{grid.source} has no rows of numbers. {way_out}")
    first_line = rows[start][0] if start < len(rows) else rows[-1][0] + 1
    data = [cells for _, cells in rows[start : len(rows) - notes_below(rows[start:], numeric, width)]]

    names, *others = header_rows(grid, [row for row in top if row[0] < first_line], data, width) or [[""] * width]
    longest = min((len(cells) for cells in data if len(cells) >= len(names)), default=len(names))
    notes, where = grid.notes, f"data starts on {grid.row_word} {first_line}"
    if start > 1 or not any(names):
        notes += (f"The {where}, under {start} rows of headings." if any(names) else f"No header: the {where}.",)
    sample = [[cell_at(cells, c) for cells in data] for c in range(len(names))]
    loader = partial(load, grid, first_line, len(names), longest, numeric)
    return Table(grid.source, names, sample, loader, others, grid.row_word, grid.delimiter, grid.encoding, notes)
