"""Load the columns of a table whose layout is known."""

from array import array
from collections.abc import Collection, Sequence

from gdanim.data.cells.kinds import Cell, label, quote
from gdanim.data.cells.packed import Packed
from gdanim.data.layout.grid import Grid, Row, is_comment, notes_below
from gdanim.data.table import TOP_ROWS, Body
from gdanim.errors import SceneError
from gdanim.progress import report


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
