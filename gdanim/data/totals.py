"""Rows that sum up other rows. A label raises the question, and the numbers answer it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gdanim.arrays import Array, Mask
from gdanim.data.cells import fold, usual_unit
from gdanim.data.parsing import numbers
from gdanim.data.table import Cells, Table, texts
from gdanim.errors import SceneError

_ROUNDING = 0.01  # published figures are rounded, so a sum or a mean may be off by this share
_SUM = (
    r"(?:\S+ ){0,2}(?:sub|grand)?-?total[se]?(?: \S+){0,3}|totaal|sum(?:me)?|all(?: \S+)?|overall|world|(?:ins)?gesamt"
    r"|\S*計|総[数額]|全[国体]|年間|通期|[上下]半?期"
)
_STATISTICS: dict[str, list[Callable[[Array], Any]]] = {
    r"(?:\S+ )?(?:mean|average|avg)(?: for .+)?|\S*平均値?": [np.mean],
    r"median|中央値": [np.median],
    r"sd|std(?:ev)?|standard deviation|標準偏差": [np.std, partial(np.std, ddof=1)],
    r"var(?:iance)?|分散": [np.var, partial(np.var, ddof=1)],
    r"max(?:imum)?|最大値?": [np.max],
    r"min(?:imum)?|最小値?": [np.min],
    r"count|件数": [len],
}
_EXACT = (np.max, np.min, len)
_KINDS = (_SUM, *_STATISTICS)
_LABEL = "(?:" + "|".join(f"({kind})" for kind in _KINDS) + r")(?: ?\(.*\))? ?:?"  # a group for each kind
_LETTER = re.compile(r"[^\W\d]")
_LABEL_COLUMNS = 4  # labels stand at the left
_FEWEST_SUMMED = 5  # rows. With fewer, as in 1, 2, 3, an exact sum may be chance.
_TRIALS = 20  # this keeps the work in proportion, however many labels there are


def label_columns(table: Table) -> list[int]:
    """The columns to load for `labelled_rows`. "Total" may also stand in a first column of years."""
    numeric = set(table.number_columns)
    filled = [column for column, cells in enumerate(table.sample) if any(cell != "" for cell in cells)]
    return [column for column in filled if column not in numeric or column == filled[0]][:_LABEL_COLUMNS]


def labelled_rows(columns: list[Cells]) -> dict[int, str]:
    """The label of each row in which a whole cell says that it is a total or a statistic."""
    labelled: dict[int, str] = {}
    for column in columns:
        if column.plain is None:
            labels = set(filter(_kind, set(filter(_LETTER.search, texts(column.cells)))))
            labelled |= {row: str(cell) for row, cell in enumerate(column.cells if labels else ()) if cell in labels}
    return dict(sorted(labelled.items()))


@np.errstate(all="ignore")
def find_totals(table: Table, labelled: dict[int, str], decimal: str | None) -> dict[int, str]:
    """Those of the labelled rows that the numbers bear out. Every number column is evidence, fitted or not."""
    if not labelled or not (columns := list(_evidence(table, set(labelled.values()), decimal))):
        return {}
    values, length = np.column_stack(columns), len(columns[0])
    steps = np.diff(values, axis=0)
    rises, counts = np.asarray((steps > 0).all(axis=0)), np.asarray((steps == 1).all(axis=0))
    is_data = np.ones(length, bool)
    is_data[everywhere := list(labelled)] = False

    def summed_up(row: int, fences: list[list[int]]) -> int:
        """How many rows this one sums up, looking up and down as far as the next row of a fence."""
        kind = _kind(labelled[row])
        for fence in fences:
            before, after = bisect_left(fence, row), bisect_right(fence, row)
            start, end = fence[before - 1] if before else 0, fence[after] if after < len(fence) else length
            for span in (slice(start, row), slice(row, end), slice(start, end))[: 3 if kind == _SUM else 2]:
                group, own = values[span][is_data[span]], values[row]
                if len(group) and (_is_sum(own, group, rises, counts) if kind == _SUM else _is_other(own, group, kind)):
                    return len(group)
        return 0

    uses, totals = defaultdict(list), dict[int, str]()
    for row, label in labelled.items():
        uses[label].append(row)
    # From the middle outward, so that a pupil called Max is among the data when the mean below him is checked.
    labels = sorted(uses, key=lambda label: -min(uses[label][0], length - 1 - uses[label][-1]))
    for place, label in enumerate(labels):
        rows = uses[label]
        fences = [rows, everywhere] if len(labels) - place <= _TRIALS else [everywhere]
        # A label that mostly does not add up is a name, and where it does, that is chance.
        if np.mean([summed_up(row, fences) > 1 for row in rows[:_TRIALS]]) > 0.5:
            totals |= {row: label for row in rows if summed_up(row, fences)}
        else:
            is_data[rows] = True
    return dict(sorted(totals.items()))


def ends_in_a_sum(columns: Sequence[Array]) -> bool:
    """Whether the last row, which has no label, is just the sum of the others in every one of these columns."""
    sums = (np.isclose(each[-1], np.nansum(each[:-1]), rtol=1e-9, atol=0) and each[-1] != 0 for each in columns)
    return len(columns[0]) > _FEWEST_SUMMED and all(sums)


def is_label(text: str) -> bool:
    return bool(_kind(text))


def _kind(text: str) -> str:
    """The pattern that a label fits, if any. Japanese tables space their labels out, as in 総 数."""
    if len(text) >= 60:
        return ""
    match = re.fullmatch(_LABEL, fold(text) if text.isascii() else re.sub(r"(?<=[^ -~]) ", "", fold(text)))
    return _KINDS[match.lastindex - 1] if match and match.lastindex else ""


def _is_sum(own: Array, group: Array, rises: Mask, counts: Mask) -> bool:
    """Some column adds up. Each other one lies among its rows, as a rate does, or just rises, as a code does."""
    adds_up = (np.abs(own - np.nansum(group, axis=0)) < _ROUNDING * np.abs(own)) & ~counts  # ranks: 1 + 2 is 3
    outside = (own < np.fmin.reduce(group)) | (own > np.fmax.reduce(group))
    return bool(adds_up.any() and (adds_up | rises | ~outside).all())


def _is_other(own: Array, group: Array, kind: str) -> bool:
    """Every number of the row is that statistic of its column, as far as its decimals go."""
    for value, cells in zip(own[np.isfinite(own)], group.T[np.isfinite(own)], strict=True):
        decimals = len(np.format_float_positional(value).partition(".")[2])
        slack, known = max(_ROUNDING * abs(value), 0.5 * 10.0**-decimals if value else 0), cells[np.isfinite(cells)]
        if len(known) < 2 or all(abs(value - f(known)) > (0 if f in _EXACT else slack) for f in _STATISTICS[kind]):
            return False
    return bool(np.isfinite(own).any())


def _evidence(table: Table, labels: set[str], decimal: str | None) -> Iterator[Array]:
    columns = set(table.number_columns) - {table.index}
    if len(columns) < 2:  # then x or y has a unit
        columns |= {column for column, cells in enumerate(table.sample) if usual_unit(cells)}
    for column in table.cells(table.load(columns)).values():
        with suppress(SceneError):
            yield numbers(replace(column, cells=["" if c in labels else c for c in column.cells]), decimal).values
