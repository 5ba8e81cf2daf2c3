"""Where the header, the data and the footer are among the rows of a file."""

import re
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, takewhile

from gdanim.data.cells import Cell, is_gap, is_value, is_word, label, mostly_values, quote
from gdanim.data.table import SAMPLE_ROWS, Body, Table
from gdanim.errors import SceneError

Row = tuple[int, list[Cell]]  # a line number, and cells that are not all empty

_YEAR = re.compile(r"(?:19|20)\d\d年?")
_TOTAL = re.compile(
    r"(?:grand |sub)?totals?|sum|mean|average|avg|median|summe|(?:ins)?gesamt|[合総小]?計|総数|平均値?",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"(?:sources?|notes?|quelle|出典|資料|注\d?) ?[:：)）]|[※©]", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """The rows of a text file or a sheet, which can be gone through more than once."""

    source: str
    rows: Callable[[], Iterator[Row]]
    row_word: str
    delimiter: str | None = None
    encoding: str | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Layout:
    first_line: int
    width: int
    number_columns: list[int]
    categories: set[Cell]  # words that recur in the data, where even "Total" marks an ordinary row


def is_comment(cells: Sequence[Cell]) -> bool:
    """A row that starts with #, but not with a spreadsheet's #N/A, a rank like #1 or a column named #."""
    first = cells[0]
    if not isinstance(first, str) or not first.startswith("#") or is_gap(first):
        return False
    return first.startswith(("# ", "##")) or sum(map(is_value, cells)) < 2 > len(cells)


def find_table(grid: Grid) -> Table:
    """Lay a table over the rows, judging by the first few hundred."""
    top = list(islice(grid.rows(), 10 * SAMPLE_ROWS))
    rows = [row for row in top if not is_comment(row[1])][:SAMPLE_ROWS]
    with_values = [cells for _, cells in rows if any(map(is_value, cells))]
    if not with_values:
        way_out = "Check the file, or give --delimiter." if grid.delimiter else "Check the file."
        raise SceneError(f"{grid.source} has no rows of numbers. {way_out}")
    width = Counter(map(len, reversed(with_values))).most_common(1)[0][0]
    numeric = [c for c in range(width) if mostly_values(_cell(cells, c) for cells in with_values)]
    start = _first_data_row([[_cell(cells, c) for c in numeric] for _, cells in rows])
    first_line, data = rows[start][0], [cells for _, cells in rows[start:]]

    header = _header(rows[:start], numeric) or _commented_header(top, first_line, width)
    names = header[0] if header else [""] * width
    if len(names) == width - 1 and grid.delimiter != "," and _has_row_names(data):
        names = ["", *names]
    words = Counter(cell for cells in data for cell in cells if isinstance(cell, str))
    layout = _Layout(first_line, len(names), numeric, {word for word, count in words.items() if count > 1})
    while len(data) > 1 and _is_footer(data[-1], layout):
        data.pop()
    return Table(
        grid.source,
        names,
        sample=[[_cell(cells, c) for cells in data] for c in range(len(names))],
        load=partial(_load, grid, layout),
        other_header_rows=header[1:],
        row_word=grid.row_word,
        delimiter=grid.delimiter,
        encoding=grid.encoding,
        notes=grid.notes + _note_on_top(grid.row_word, rows[:start], first_line, bool(header)),
    )


def _cell(cells: Sequence[Cell], column: int) -> Cell:
    return cells[column] if column < len(cells) else ""


def _first_data_row(rows: list[list[Cell]]) -> int:
    """Given just the number columns: the row after the last heading that comes before a row of values."""
    counts = [sum(map(is_value, cells)) for cells in rows]
    enough = min(2, max(counts))
    full = next((i for i, n in enumerate(counts) if n >= enough and not any(map(is_word, rows[i]))), None)
    full = counts.index(max(counts)) if full is None else full
    if _names_columns(rows[full], rows[full + 1 :]):
        return full + 1
    headings = [i for i in range(full) if not counts[i] and any(map(is_word, rows[i]))]
    if headings:
        return headings[-1] + 1
    first = next(i for i, count in enumerate(counts) if count >= min(1, enough))
    # In "size,2020" a word stands where no mistyped number would.
    named = first < full and any(is_word(cell) and label(cell)[0].isalpha() for cell in rows[first])
    return first + named


def _names_columns(cells: list[Cell], below: list[list[Cell]]) -> bool:
    """Whether a row of numbers is a header after all: years over other numbers, or pandas' ",0,1"."""
    labels = [label(cell) for cell in cells]
    if len(labels) < 2 or not below:
        return False
    if len(labels) > 2 and labels == ["", *map(str, range(len(labels) - 1))]:
        return label(below[0][0]) == "0"
    years_below = any(all(_YEAR.fullmatch(label(cell)) for cell in row[:1]) for row in below[:2])
    return all(map(_YEAR.fullmatch, labels)) and not years_below


def _header(above: list[Row], numeric: list[int]) -> list[list[str]]:
    """The unbroken run of rows nearest the data, the one that best tells the columns apart first."""
    run = [cells for i, (line, cells) in enumerate(above) if above[-1][0] - line < 2 * (len(above) - i)]
    rows = [[label(cell) for cell in cells] for cells in run]
    rows = [names for names in rows if sum(map(bool, names)) >= min(2, len(numeric))]
    return sorted(rows, key=lambda names: -len({_cell(names, c) for c in numeric} - {""}))


def _commented_header(top: list[Row], first_line: int, width: int) -> list[list[str]]:
    """The names in a comment just above the data, as numpy.savetxt writes them."""
    above = [cells for line, cells in top if line == first_line - 1 and len(cells) == width]
    return [[label(cell).lstrip("# ") for cell in cells] for cells in above if is_comment(cells)]


def _has_row_names(data: list[list[Cell]]) -> bool:
    """R and pandas print a first column of names or counts with no heading over it."""
    firsts = [label(cells[0]) for cells in data]
    counts = [[str(n) for n in range(start, start + len(data))] for start in (0, 1)]
    return firsts in counts or all(map(is_word, firsts))


def _note_on_top(row_word: str, above: list[Row], first_line: int, has_header: bool) -> tuple[str, ...]:
    if not has_header:
        return (f"No header: the data starts on {row_word} {first_line}.",)
    return (f"The data starts on {row_word} {first_line}.",) if len(above) > 1 else ()


def _is_footer(cells: list[Cell], layout: _Layout) -> bool:
    """Whether a row at the bottom is a total or a remark."""
    words = [label(cell) for cell in cells if is_word(cell) and cell not in layout.categories]
    if any(_TOTAL.fullmatch(word.strip(":： ")) or _FOOTNOTE.match(word) for word in words[:2]):
        return True
    numbers = [_cell(cells, column) for column in layout.number_columns]
    if any(map(is_value, numbers)):
        return False
    return any(map(is_word, numbers if len(cells) == layout.width else cells))


def _load(grid: Grid, layout: _Layout, columns: Sequence[int]) -> Body:
    """Go through every row once, keeping only the cells of some columns."""
    cells: list[Cell] = []
    lines, comments = array("i"), array("i")
    last: deque[Row] = deque(maxlen=SAMPLE_ROWS)
    misfit: Row | None = None
    first_line, width = layout.first_line, layout.width
    for row in grid.rows():
        line, found = row
        if line < first_line:
            continue
        if str(found[0])[:1] == "#" and is_comment(found):
            comments.append(line)
            continue
        if len(found) != width:
            misfit = misfit or (row if _is_misfit(found, width, grid.delimiter) else None)
            found = found + [""] * (width - len(found))
        last.append(row)
        lines.append(line)
        cells.extend(map(found.__getitem__, columns))

    footer = list(takewhile(lambda row: _is_footer(row[1], layout), reversed(last)))[::-1]
    if misfit and not (footer and misfit[0] >= footer[0][0]):
        raise _misfit_error(grid, misfit, width)
    count, stride = len(lines) - len(footer), len(columns)
    return Body(
        [cells[i : count * stride : stride] for i in range(stride)],
        lines[:count],
        comments,
        [(line, next(filter(label, found))) for line, found in footer],
    )


def _is_misfit(cells: list[Cell], width: int, delimiter: str | None) -> bool:
    """A row with too many cells, or with too few where spaces leave it open which one is missing."""
    if len(cells) > width:
        return any(map(label, cells[width:]))
    return width > 2 and delimiter in (" ", "  ")


def _misfit_error(grid: Grid, row: Row, width: int) -> SceneError:
    line, cells = row
    found = f"{grid.source}, line {line} has {len(cells)} cells where the table has {width} columns"
    if len(cells) < width:
        return SceneError(f"{found}. Write NA for a missing value.")
    extra = next(column for column in range(width, len(cells)) if label(cells[column]))
    return SceneError(
        f"{found}: column {extra + 1} holds {quote(cells[extra])}.\n"
        "Put quotes around a cell that has the delimiter in it, or give --delimiter."
    )
