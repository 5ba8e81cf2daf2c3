"""The complete rows of a table, checked, with a word on each row that is left out."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdanim.data.cells import quote
from gdanim.data.choice import Choice, Wish
from gdanim.data.dataset import Dataset
from gdanim.data.keys import columns_in
from gdanim.data.table import MAX_ROWS, Table, too_many_rows
from gdanim.data.totals import ends_in_a_sum, find_totals, label_columns, labelled_rows
from gdanim.data.variables import Loaded, feature_names, features, target
from gdanim.data.where import condition
from gdanim.errors import SceneError, listing


def complete_rows(table: Table, choice: Choice, wish: Wish, decimal: str | None) -> Dataset:
    conditions = [condition(table, text) for text in wish.where]
    used = columns_in([*choice.x, choice.y, *(each.variable for each in conditions)])
    of_labels = label_columns(table)
    body = table.load({*used, *of_labels})
    if len(body.lines) > MAX_ROWS:
        raise too_many_rows(table.source)
    cells = table.cells(body)
    labelled = labelled_rows([cells[column] for column in of_labels])
    totals = find_totals(table, labelled, decimal)
    is_data = np.ones(len(body.lines), bool)
    is_data[list(totals)] = False

    loaded = Loaded({column: cells[column] for column in used}, np.cumsum(is_data, dtype=float), decimal).only(is_data)
    meets = np.ones(len(loaded.rows), bool)
    for each in conditions:
        meets &= each.holds(loaded)
    fewest, needs = (1, "one") if wish.by_hand else (2, "at least 2, or one and a number for --lr")
    if conditions and meets.sum() < fewest:
        raise SceneError(f"where: {meets.sum()} of the {len(meets):,} rows meet it. A fit needs {needs}.")
    loaded, lines = loaded.only(meets), body.lines[is_data][meets]

    x = [loaded.read(variable, name) for variable, name in zip(choice.x, feature_names(len(choice.x)), strict=True)]
    y = loaded.read(choice.y, "y", wish.classes)
    read = [*x, y]
    missing = np.any([variable.missing for variable in read], axis=0)
    complete = ~np.any([np.isnan(variable.parsed.values) for variable in read], axis=0)
    is_summed = not any(v.parsed.classes for v in read) and ends_in_a_sum([v.parsed.values for v in read])
    complete[-1:] &= not is_summed
    if complete.sum() < fewest:
        raise SceneError(f"{table.source} has too few rows with both x and y: {complete.sum()}. A fit needs {needs}.")
    optional = choice.rest if complete.sum() > 1 else range(0)
    columns, notes_on_features = features(table, x, complete, optional, wish.by_hand)

    skipped: dict[str, Sequence[object]] = {
        "with a missing x or y": lines[missing].tolist(),
        **{f"where {v.name} is undefined": lines[np.isnan(v.parsed.values) & ~missing].tolist() for v in read},
        "of comment": body.comments,
        "of totals": [f"{body.lines[row]} ({quote(label)})" for row, label in totals.items()],
        "with the sum of all the others": lines[-1:].tolist() * is_summed,
        "of notes below the table": [f"{line} ({quote(cell)})" for line, cell in body.footer],
    }
    notes = [
        *table.notes,
        *filter(None, dict.fromkeys([choice.note, *(v.parsed.note for v in read)])),
        *notes_on_features,
    ]
    if conditions:
        notes.append(f"Where {' and '.join(wish.where)}: {(~meets).sum():,} of {len(meets):,} rows are left out.")
    notes += _skipped(table.row_word, skipped)
    suspects = {body.lines[row]: label for row, label in labelled.items()}
    for line in lines[complete & np.isin(lines, list(suspects))][:1]:
        notes.append(f"{table.row_word.capitalize()} {line} ({quote(suspects[line])}) is no total, and is fitted.")
    return Dataset(columns, target(table, y, complete), skipped=int((~complete).sum()) - is_summed, notes=tuple(notes))


def _skipped(row_word: str, reasons: dict[str, Sequence[object]]) -> Iterator[str]:
    for why, lines in reasons.items():
        if lines:
            s, more = "s" if len(lines) > 1 else "", " and more" if len(lines) > 5 else ""
            yield f"{len(lines):,} row{s} {why} skipped: {row_word}{s} {listing(lines[:5], 5)}{more}."
