"""The complete rows of a table, checked, with a word on each row that is left out."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdanim.data.cells import quote
from gdanim.data.choice import Key, choose
from gdanim.data.classes import as_classes, holds_classes
from gdanim.data.columns import Cells, parse
from gdanim.data.dataset import Column, Dataset
from gdanim.data.objects import columns_of, object_table
from gdanim.data.reading import Reading
from gdanim.data.sources import open_table
from gdanim.data.table import MAX_ROWS, Body, Table, too_many_rows
from gdanim.errors import SceneError


def read_table(
    source: object, x: Sequence[Key] | None, y: Key | None, reading: Reading, *, classes: bool | None = False
) -> Dataset:
    """Columns of a file, a dict, a frame or a 2-D array. `classes` says whether y holds labels; None, y decides."""
    table = open_table(source, reading)
    return _dataset(table, choose(table, x or (), y, classes is not False), reading.decimal, classes)


def read_values(x: object, y: object, *, classes: bool | None = False) -> Dataset:
    """The values themselves. For several features, x is a frame or has a row for each y."""
    features, targets = columns_of("x", x), columns_of("y", y)
    if len(targets) != 1 or not features:
        raise SceneError(f"x needs a column or more and y just one, not {len(features)} and {len(targets)}.")
    named = zip(features + targets, _axis_names(len(features)), strict=True)
    table = object_table("the data", [(name or default, values) for (name, values), default in named])
    return _dataset(table, list(range(len(table.names))), None, classes)


def _axis_names(features: int) -> list[str]:
    return ["x", "y"] if features == 1 else [*(f"x{n + 1}" for n in range(features)), "y"]


def _dataset(table: Table, chosen: list[int], decimal: str | None, classes: bool | None) -> Dataset:
    body = table.load(chosen)
    if len(body.lines) > MAX_ROWS:
        raise too_many_rows(table.source)
    loaded = [Cells(table, c, cells, body.lines) for c, cells in zip(chosen, body.columns, strict=True)]
    parsed = [parse(column, decimal, loaded) for column in loaded[:-1]]
    classes = holds_classes(loaded[-1]) if classes is None else classes
    parsed.append(as_classes(loaded[-1]) if classes else parse(loaded[-1], decimal, loaded))
    for column, each in zip(loaded, parsed, strict=True):
        if (infinite := np.isinf(each.values)).any():
            raise column.error(int(infinite.argmax()), "is infinite. Fix it, or empty the cell to skip the row.")
        if body.lines and np.isnan(each.values).all():
            raise SceneError(f"{table.source}: {table.title(column.column)} has no values. Choose another.")

    complete = ~np.any([np.isnan(each.values) for each in parsed], axis=0)
    if complete.sum() < 2:
        raise SceneError(
            f"{table.source} has too few rows with both x and y: {complete.sum()}. A fit needs at least 2."
        )
    *x, y = (
        Column(table.names[c] or default, each.values[complete], each.dates, each.classes)
        for c, each, default in zip(chosen, parsed, _axis_names(len(chosen) - 1), strict=True)
    )
    for c, feature in zip(chosen, x, strict=False):
        if feature.values.min() == feature.values.max():
            raise SceneError(
                f"{table.source}: {table.title(c)} is constant, so it has no slope to fit. Choose another x."
            )
    if y.classes and (absent := set(range(len(y.classes))) - set(np.unique(y.values))):
        raise SceneError(
            f"{table.source}: one of the classes, {quote(y.classes[min(absent)])}, has no complete row. "
            "Fill in the gaps, or take its rows out."
        )

    lines = np.asarray(body.lines)
    notes = [
        *table.notes,
        *dict.fromkeys(each.note for each in parsed if each.note),
        *_left_out(table.row_word, body, lines[~complete].tolist()),
        *(
            f"{table.row_word.capitalize()} {lines[complete][row]} is the sum of the others, and is fitted "
            "with them. If it is a total, take it out."
            for row in _sums([*x, y])
        ),
    ]
    return Dataset(tuple(x), y, skipped=int((~complete).sum()), notes=tuple(notes))


def _left_out(row_word: str, body: Body, gaps: list[int]) -> Iterator[str]:
    footer = [f"{line} ({quote(cell)})" for line, cell in body.footer]
    for what, lines in [
        ("with a missing x or y", gaps),
        ("of comment", body.comments),
        ("of totals or notes below the table", footer),
    ]:
        if lines:
            s = "s" * (len(lines) > 1)
            where = ", ".join(map(str, lines[:5])) + (" and more" if len(lines) > 5 else "")
            yield f"{len(lines):,} row{s} {what} skipped: {row_word}{s} {where}."


def _sums(columns: list[Column]) -> list[int]:
    """The first or last row, if it adds up the others in every column, as a total by any name does."""
    with np.errstate(all="ignore"):
        return [
            row
            for row in (0, -1)
            if len(columns[0].values) > 3
            and all(c.values[row] and np.isclose(2 * c.values[row] / c.values.sum(), 1) for c in columns)
        ]
