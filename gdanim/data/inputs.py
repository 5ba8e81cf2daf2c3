"""The three ways to give rows: a table, a file for x and one for y, or the values themselves."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gdanim.data.cells import Cell, label
from gdanim.data.choice import Choice, Wish, choose
from gdanim.data.dataset import Dataset
from gdanim.data.formats.objects import Named, columns_of, object_table
from gdanim.data.layout.direction import refuse_if_sideways, transposed_table
from gdanim.data.reading import Reading
from gdanim.data.rows import complete_rows
from gdanim.data.sources import open_table
from gdanim.data.table import Body, Table
from gdanim.data.variables import feature_names
from gdanim.errors import SceneError


def read_table(source: object, wish: Wish, reading: Reading) -> Dataset:
    """Columns of a file, a dict, a frame or a 2-D array."""
    table = open_table(source, reading, wish.keys)
    if reading.transpose is None:
        refuse_if_sideways(table)
    return complete_rows(table, choose(table, wish), wish, reading.decimal)


def read_values(x: object, y: object, wish: Wish) -> Dataset:
    """For several features, x is a frame or has a row for each y."""
    return _paired("the data", columns_of("x", x), columns_of("y", y), wish, None)


def read_files(x: Sequence[Path], y: Path, wish: Wish, reading: Reading) -> Dataset:
    """Files that are paired line by line. One for x may hold several features."""
    tables = [_open_column(path, reading) for path in (*x, y)]
    bodies = [table.load_all_rows(_filled(table)) for table in tables]
    # An empty line is a missing value, unless every file has it.
    as_gaps = len({(body.lines - body.lines[:1]).tobytes() for body in bodies}) > 1
    *features, targets = (
        [(table.names[c], _by_line(body, c) if as_gaps else list(cells)) for c, cells in body.columns.items()]
        for table, body in zip(tables, bodies, strict=True)
    )
    source = " and ".join(table.source for table in tables)
    return _paired(source, [column for columns in features for column in columns], targets, wish, reading.decimal)


def _paired(source: str, x: list[Named], y: list[Named], wish: Wish, decimal: str | None) -> Dataset:
    if len(y) != 1 or not x:
        raise SceneError(f"x needs a column or more and y just one, not {len(x)} and {len(y)}.")
    named = zip(x + y, [*feature_names(len(x)), "y"], strict=True)
    table = object_table(source, [(name or default, values) for (name, values), default in named])
    return complete_rows(table, Choice(list(range(len(x))), len(x)), wish, decimal)


def _open_column(path: Path, reading: Reading) -> Table:
    table = open_table(path, replace(reading, transpose=bool(reading.transpose)))
    if len(table.sample[0]) == 1 and reading.transpose is None:  # the values stand in one line
        return transposed_table(table)
    whole_numbers = all(label(cell).lstrip("-").isdecimal() for cells in table.sample for cell in cells)
    if whole_numbers and table.delimiter in (",", "，") and table.names[1:] == [""] and reading.delimiter is None:
        if reading.decimal is None:
            raise SceneError(f"{path} has one column or two: its commas read two ways. Give --decimal or --delimiter ,")
        return open_table(path, replace(reading, delimiter=";", transpose=False))
    return table


def _filled(table: Table) -> list[int]:
    return [c for c, cells in enumerate(table.sample) if any(map(label, cells)) and c != table.index] or [0]


def _by_line(body: Body, column: int) -> list[Cell]:
    cells = dict(zip(body.lines.tolist(), body.columns[column], strict=True))
    return [cells.get(line, "") for line in range(min(cells, default=0), max(cells, default=-1) + 1)]
