"""Rows that are labelled as a total and add up, wherever they stand."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.data.cells.kinds import fold
from gdanim.data.layout.footer import is_total
from gdanim.data.parsing import numbers
from gdanim.data.table import Cells, Table, texts
from gdanim.errors import SceneError

# Wider than a footer's labels, because the numbers must bear it out.
_LABEL = re.compile(
    r"\b(?:(?:sub|grand)?totals?|totale|totaal|sum|all|overall|world|gesamt)\b|計(?: ?\(.*\))?$|総[数額]|全[国体]"
)
_MEAN = re.compile(r"\b(?:mean|average|avg)\b|平均")
_LABEL_COLUMNS = 4  # labels stand at the left
# Published figures are rounded, so a sum may be off by a share of itself for each row after the first.
_LOOSE, _TIGHT, _MOST_SLACK = 0.005, 0.001, 0.02
_NO_COINCIDENCE = 4  # so many numbers add up to a labelled row only if it is their total

Rows = NDArray[np.int64]


class _Comparison(NamedTuple):
    """In one column, how each labelled row stands to its group. An empty cell says nothing against a mean."""

    is_sum: NDArray[np.bool_]
    is_about_sum: NDArray[np.bool_]
    is_mean: NDArray[np.bool_]
    is_near_mean: NDArray[np.bool_]
    of_many: NDArray[np.bool_]


def label_columns(table: Table) -> list[int]:
    """The columns to load for `find_totals`. "Total" may also stand in a first column of years."""
    numeric = set(table.number_columns)
    filled = [column for column, cells in enumerate(table.sample) if any(cell != "" for cell in cells)]
    return [column for column in filled if column not in numeric or column == filled[0]][:_LABEL_COLUMNS]


def labelled_rows(columns: list[Cells]) -> dict[int, str]:
    """The label of each row that calls itself a total or a mean."""
    labelled: dict[int, str] = {}
    for column in columns:
        if any(character.isalpha() for character in column.characters - set("eE")):
            labels = {text for text in set(texts(column.cells)) if _is_label(text)}
            labelled |= {row: str(cell) for row, cell in enumerate(column.cells if labels else ()) if cell in labels}
    return dict(sorted(labelled.items()))


def find_totals(table: Table, labelled: dict[int, str], decimal: str | None) -> dict[int, str]:
    """Those of the labelled rows that the numbers bear out. Every number column is evidence, fitted or not."""
    if not labelled or not (columns := list(_evidence(table, labelled, decimal))):
        return {}
    rows = np.array(list(labelled))
    called_a_mean = np.array([bool(_MEAN.search(fold(label))) for label in labelled.values()])
    found = np.zeros(len(rows), bool)
    for starts, ends in _groups(labelled, len(columns[0])):
        comparisons = [_compare(values, rows, starts, ends) for values in columns]
        found |= np.any([each.is_sum & each.of_many for each in comparisons], axis=0)
        found |= np.all([each.is_about_sum for each in comparisons], axis=0)
        found |= np.all([each.is_mean for each in comparisons], axis=0) & called_a_mean
        # A column of rates or prices does not add up: there the total lies among its rows.
        some_add_up = np.any([each.is_sum for each in comparisons], axis=0)
        found |= np.all([each.is_sum | each.is_near_mean for each in comparisons], axis=0) & some_add_up
    # A label that mostly does not add up is a name, and where it does, that is chance.
    candidates = {row: labelled[row] for row in rows[found].tolist()}
    hits, uses = Counter(candidates.values()), Counter(labelled.values())
    return {row: label for row, label in candidates.items() if 2 * hits[label] >= uses[label]}


def _is_label(text: str) -> bool:
    plain = fold(text)
    return is_total(text) or bool(_LABEL.search(plain) or _MEAN.search(plain) or is_total(plain.replace(" ", "")))


def _evidence(table: Table, labelled: dict[int, str], decimal: str | None) -> Iterator[NDArray[np.float64]]:
    """The columns of numbers, but no count of the rows: there 1 and 2 add up to 3."""
    columns, labels = list(table.cells(table.load(table.number_columns)).values()), set(labelled.values())
    for column in columns:
        with suppress(SceneError):
            unlabelled = replace(column, cells=["" if cell in labels else cell for cell in column.cells])
            values = numbers(unlabelled, decimal, columns).values
            if not np.all(np.diff(values) == 1):
                yield values


def _groups(labelled: dict[int, str], length: int) -> Iterator[tuple[Rows, Rows]]:
    """Where the rows that each may sum up start and end.

    They are the whole table, or reach up or down as far as the next label, or the next label like its own.
    """
    rows = np.array(list(labelled))
    yield np.zeros_like(rows), np.full_like(rows, length)
    for kinds in (dict.fromkeys(labelled, ""), labelled):
        yield _neighbours(kinds, list(labelled), -1) + 1, rows
        yield rows, _neighbours(kinds, list(reversed(labelled)), length)[::-1]


def _neighbours(kinds: dict[int, str], rows: list[int], edge: int) -> Rows:
    """For each row, the one of its kind that came before it."""
    latest: dict[str, int] = {}
    neighbours = []
    for row in rows:
        neighbours.append(latest.get(kinds[row], edge))
        latest[kinds[row]] = row
    return np.array(neighbours)


@np.errstate(all="ignore")
def _compare(values: NDArray[np.float64], rows: Rows, starts: Rows, ends: Rows) -> _Comparison:
    is_member = np.isfinite(values)
    is_member[rows] = False
    members = np.where(is_member, values, 0)

    def summed(terms: NDArray[np.generic]) -> NDArray[np.float64]:
        running = np.concatenate([[0.0], np.cumsum(terms)])
        return np.asarray(running[ends] - running[starts])

    own, count, total = values[rows], summed(is_member), summed(members)
    mean = total / count
    spread = np.sqrt(np.maximum(summed(members**2) / count - mean**2, 0))
    loose, tight = (np.abs(own) * np.clip(share * (count - 1), 1e-9, _MOST_SLACK) for share in (_LOOSE, _TIGHT))
    return _Comparison(
        is_sum=np.abs(own - total) < tight,
        is_about_sum=np.abs(own - total) < loose,
        is_mean=np.isnan(own) | ((np.abs(own - mean) <= loose) & (count > 1)),
        is_near_mean=np.isnan(own) | (np.abs(own - mean) <= spread + loose),
        of_many=summed(members != 0) >= _NO_COINCIDENCE,
    )
