"""Where the data starts among the rows of a file, and what the rows above it call the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import dropwhile, pairwise, zip_longest

import numpy as np

from gdanim.data.cells import Cell, is_bound, is_prose, is_value, is_word, label, mostly_values, unit_of
from gdanim.data.layout.grid import Grid, Row, cell_at, is_comment, load, notes_below, top_rows
from gdanim.data.numerals import number
from gdanim.data.table import TOP_ROWS, Table
from gdanim.errors import SceneError

_YEAR = re.compile(r"(?:19|20)\d\d(?:年度?)?")
_THOUSANDS = re.compile(r"\W?1[ ,.]?000 ?\D+")  # a unit such as 1000 t
FAR_BELOW = 4  # times the widest gap between the numbers of a column
_RULE = "---"  # under a Markdown header; further down it is a gap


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
    elif (first := _first_row_of_amounts([cells for _, cells in rows])) is not None:
        width, numeric, start = len(rows[first][1]), [], first
    else:
        way_out = ", or give --delimiter" if grid.delimiter else ""
        raise SceneError(f"{grid.source} has no rows of numbers. Put any unit, such as kg, in the header{way_out}.")
    first_line = rows[start][0] if start < len(rows) else rows[-1][0] + 1
    data = [cells for _, cells in rows[start : len(rows) - notes_below(rows[start:], numeric, width)]]

    names, *others = header_rows(grid, [row for row in top if row[0] < first_line], data, width) or [[""] * width]
    longest = min((len(cells) for cells in data if len(cells) >= len(names)), default=len(names))
    notes, where = grid.notes, f"data starts on {grid.row_word} {first_line}"
    if start > 1 or not any(names):
        notes += (f"The {where}, under {start} rows of headings." if any(names) else f"No header: the {where}.",)
    elif all(map(is_value, filter(None, names))):
        notes += (f"The numbers at the top are read as names: the {where}. If they are data, put names over them.",)
    sample = [[cell_at(cells, c) for cells in data] for c in range(len(names))]
    loader = partial(load, grid, first_line, len(names), longest, numeric)
    return Table(grid.source, names, sample, loader, others, grid.row_word, grid.delimiter, notes)


def first_data_row(rows: list[list[Cell]]) -> int:
    """Given the number columns alone: the row after the last heading that precedes a row of values."""
    values = [sum(map(is_value, cells)) for cells in rows]
    words = [{label(cell) for cell in cells if is_word(cell) or cell == _RULE} for cells in rows]
    full = max(range(len(rows)), key=lambda row: (min(2, values[row]), not words[row]))
    headings = [row for row in range(full) if not values[row] and not all(map(is_bound, words[row]))]
    headings[1:] = [row for row in headings[1:] if _RULE in rows[row] or _are_units(rows[row])]
    after_headings = headings[-1] + 1 if headings else 0
    if any(len(words[row]) >= min(2, len(rows[row])) for row in headings):
        return after_headings
    # Words alone name no more than one column, so the header may have numbers in it.
    if _are_years(rows[full], rows[full + 1 :]) or _are_positions(rows[full], rows[full + 1 :]):
        return full + 1
    first = next(row for row in range(after_headings, full + 1) if values[row] or words[row] or row == full)
    return first + (first < full and any(word[0].isalpha() and not is_bound(word) for word in words[first]))


def _first_row_of_amounts(rows: list[Sequence[Cell]]) -> int | None:
    """Where no number is plain. A title or a name may look like an amount too, as 50m走 does."""
    shapes = [(len(cells), sum(map(bool, map(unit_of, cells)))) for cells in rows]
    if not (usual := Counter(shape for shape in reversed(shapes) if shape[1]).most_common(1)):
        return None
    width, amounts = usual[0][0]
    return next(row for row, shape in enumerate(shapes) if shape[0] == width and shape[1] >= min(amounts, 2))


def _are_units(cells: list[Cell]) -> bool:
    return any(is_prose(cell) or _THOUSANDS.fullmatch(label(cell)) for cell in cells) and not any(map(is_bound, cells))


def is_year(cell: Cell) -> bool:
    return bool(_YEAR.fullmatch(label(cell)))


def _are_years(cells: list[Cell], below: list[list[Cell]]) -> bool:
    """A run of years over numbers that are not years, or any years over numbers of quite another size."""
    if len(cells) < 2 or not below or not all(map(is_year, cells)):
        return False
    in_a_run = all(0 < abs(a - b) <= 10 for a, b in pairwise(int(label(cell)[:4]) for cell in cells))
    stand_out = len(below) > 2 and any(map(_are_unlike_years, zip(*below, strict=True)))
    return stand_out or (in_a_run and not all(map(is_year, below[0])))


def _are_unlike_years(column: Sequence[Cell]) -> bool:
    """All ten times smaller, or all ten times larger."""
    sizes = [abs(value) for cell in column if (value := number(label(cell), ".")) is not None]
    return bool(sizes) and (max(sizes) < 200 or min(sizes) > 20_000)


def _are_positions(cells: list[Cell], below: list[list[Cell]]) -> bool:
    """The ",0,1" that pandas writes over columns with no names.

    With no index, "0,1" could be a row. It is none if it stands far below two columns, or if they have a point in
    every other cell and are no series that starts from it.
    """
    texts, counts = [label(cell) for cell in cells], list(map(str, range(len(cells))))
    if texts != counts or len(below) < 3:
        return len(cells) > 2 and texts == ["", *counts[:-1]]
    columns = [list(map(label, column)) for column in zip(cells, *below, strict=True)]
    values = np.array([[number(text, ".") for text in column] for column in columns], float)
    gaps = np.diff(np.sort(values), axis=1)
    stand_apart = (values.argmin(axis=1) == 0) & (gaps[:, 0] > FAR_BELOW * gaps[:, 1:].max(axis=1))
    have_points = np.array([all("." in text for text in column[1:]) for column in columns])
    ways = np.sign(np.diff(values[0]))
    is_a_series = ways[0] != 0 and -ways[0] not in ways and not stand_apart.any()
    return bool((stand_apart | have_points).sum() > 1 and not is_a_series)


def header_rows(grid: Grid, above: list[Row], data: list[Sequence[Cell]], width: int) -> list[list[str]]:
    """The rows that name the columns, the one that best tells them apart first."""
    rows = {line: [label(cell) for cell in cells] for line, cells in above if not is_comment(cells)}
    rows = dict(dropwhile(lambda row: width > 1 and not any(row[1][1:]), rows.items()))  # titles
    if (grid.spaced or grid.delimiter == "\t") and _has_row_names(data):
        rows = {line: [""] * (len(names) == width - 1) + names for line, names in rows.items()}
    if grid.spaced:  # NIST writes "Data:" before the names
        rows = {line: names[names[0].endswith(":") and len(names) > width :] for line, names in rows.items()}
        rows = {line: names for line, names in rows.items() if len(names) <= width}

    if not rows:
        return _commented(above, width)
    block = {line for line in rows if all(between in rows for between in range(line, max(rows)))}

    def rank(line: int) -> tuple[int, bool]:
        names = rows[line]
        is_preamble = line not in block or any(names[width:]) or names[0].endswith(":")
        return -len(set(names[:width]) - {""}), is_preamble or any(map(is_value, names))

    best, *others = sorted(rows, key=rank)
    near = [rows[line] for line in others if line in block]
    # A merged cell leaves gaps, which the rows next to it fill.
    stacks = zip_longest(rows[best], *near, fillvalue="")
    names = [next(filter(None, stack), "") for stack in stacks][: len(rows[best])]
    return [names, *(rows[line] for line in others), *_commented(above, width)]


def _commented(above: list[Row], width: int) -> list[list[str]]:
    """The names in the last comment, where numpy.savetxt puts them, without and with their #."""
    comments = [[label(cell) for cell in cells] for _, cells in above if is_comment(cells)]
    names = comments[-1] if comments else []
    if names[:1] == ["#"] and len(names) > width:
        names = names[1:]
    if len(names) != width:
        return []
    return [[re.sub(r"^#(?! of |$) ?", "", names[0]), *names[1:]], names]


def _has_row_names(data: list[Sequence[Cell]]) -> bool:
    """R and pandas print a first column of names or counts with no heading over it."""
    firsts = [label(cells[0]) for cells in data]
    counts = [[str(n) for n in range(start, start + len(data))] for start in (0, 1)]
    return (firsts in counts or all(map(is_word, firsts))) and all(label(cells[-1]) for cells in data)
