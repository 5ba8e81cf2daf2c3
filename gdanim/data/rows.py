"""The complete rows of a table, checked, with a word on each row that is left out."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gdanim.data.cells.kinds import Cell, quote
from gdanim.data.choice import Choice
from gdanim.data.dataset import Dataset
from gdanim.data.keys import columns_in
from gdanim.data.layout.footer import is_total
from gdanim.data.table import MAX_ROWS, Table, too_many_rows
from gdanim.data.totals import find_totals, label_columns, labelled_rows
from gdanim.data.variables import Loaded, Values, feature_names, features, target
from gdanim.errors import SceneError, listing

_LINES_NAMED = 5
_FEWEST_TO_SUM = 3


def complete_rows(table: Table, choice: Choice, decimal: str | None, classes: bool | None) -> Dataset:
    used, of_labels = columns_in([*choice.x, choice.y]), label_columns(table)
    body = table.load({*used, *of_labels})
    if len(body.lines) > MAX_ROWS:
        raise too_many_rows(table.source)
    cells = table.cells(body)
    labelled = labelled_rows([cells[column] for column in of_labels])
    totals = find_totals(table, labelled, decimal)
    lines = np.delete(np.asarray(body.lines, int), list(totals))

    loaded = Loaded({column: cells[column].without(totals) for column in used}, len(lines), decimal)
    x = [loaded.x(variable, name) for variable, name in zip(choice.x, feature_names(len(choice.x)), strict=True)]
    y = loaded.y(choice.y, classes)
    read = [*x, y]
    missing = np.any([variable.missing for variable in read], axis=0)
    complete = ~np.any([np.isnan(variable.parsed.values) for variable in read], axis=0)
    if complete.sum() < 2:
        raise SceneError(
            f"{table.source} has too few rows with both x and y: {complete.sum()}. A fit needs at least 2."
        )
    columns, notes_on_features = features(table, x, complete, [variable in choice.rest for variable in choice.x])

    word, kept = table.row_word, {row: label for row, label in labelled.items() if row not in totals}
    notes = (
        *table.notes,
        *dict.fromkeys(note for variable in read for note in variable.notes),
        *notes_on_features,
        *_skipped(word, "with a missing x or y", lines[missing].tolist()),
        *_undefined(word, read, lines, missing),
        *_skipped(word, "of comment", body.comments),
        *_skipped(word, "of totals", _quoted([(body.lines[row], label) for row, label in totals.items()])),
        *_skipped(word, "of totals or notes below the table", _quoted(body.footer)),
        *_doubts(word, [(body.lines[row], label) for row, label in kept.items()], lines[complete]),
        *_unlabelled_sums(word, [variable.parsed.values[complete] for variable in read], lines[complete]),
    )
    return Dataset(columns, target(table, y, complete), skipped=int((~complete).sum()), notes=notes)


def _quoted(rows: Sequence[tuple[int, Cell]]) -> list[str]:
    return [f"{line} ({quote(cell)})" for line, cell in rows]


def _skipped(row_word: str, why: str, lines: Sequence[object]) -> Iterator[str]:
    if lines:
        s = "s" if len(lines) > 1 else ""
        more = " and more" if len(lines) > _LINES_NAMED else ""
        where = listing(lines[:_LINES_NAMED], _LINES_NAMED) + more
        yield f"{len(lines):,} row{s} {why} skipped: {row_word}{s} {where}."


def _undefined(
    row_word: str, read: list[Values], lines: NDArray[np.int64], missing: NDArray[np.bool_]
) -> Iterator[str]:
    for variable in read:
        undefined = np.isnan(variable.parsed.values) & ~missing
        yield from _skipped(row_word, f"where {variable.name} is undefined", lines[undefined].tolist())


def _doubts(row_word: str, labelled: list[tuple[int, str]], fitted: NDArray[np.int64]) -> Iterator[str]:
    """The first fitted row that calls itself a total."""
    suspects = {line: label for line, label in labelled if is_total(label)}
    for line in fitted[np.isin(fitted, list(suspects))][:1]:
        yield f"{row_word.capitalize()} {line} is labelled {quote(suspects[line])} but is no sum, so it is fitted."


@np.errstate(all="ignore")
def _unlabelled_sums(row_word: str, columns: list[NDArray[np.float64]], lines: NDArray[np.int64]) -> list[str]:
    """The first or last row, if it adds up the others in every column, as a total by any name does."""
    return [
        f"{row_word.capitalize()} {lines[row]} is the sum of the others, and is fitted with them. "
        "If it is a total, take it out."
        for row in (0, -1)
        if len(lines) > _FEWEST_TO_SUM and all(c[row] and np.isclose(2 * c[row] / c.sum(), 1) for c in columns)
    ]
