"""Tables made of Python's lists, arrays, series and frames. pandas and polars are known by shape alone."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Set, Sized
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import islice
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np

from gdanim.data.cells import Cell
from gdanim.data.dates import as_written
from gdanim.data.table import MAX_ROWS, TOP_ROWS, Body, Table, too_many_rows
from gdanim.data.totals import is_label
from gdanim.errors import SceneError, listing

Named = tuple[str, Any]  # a column's name, or "", and its values: anything with a length that can be sliced

LATE_KEYS = 20  # as those of a trainer's first evaluation
_READY = {float, str, bool}  # cells as they are
_BUILT_IN = {*_READY, int, list, tuple, dict}


def object_table(source: str, columns: list[Named]) -> Table:
    lengths = [len(values) for _, values in columns]
    if not any(lengths):
        raise SceneError(f"There are no values in {source}.")
    if len(set(lengths)) > 1:
        counts = {length: name for (name, _), length in zip(columns, lengths, strict=True)}
        found = " but ".join(f"{name} has {length:,}" for length, name in islice(counts.items(), 2))
        raise SceneError(f"The lengths differ: {found} values. Give one of each for every row.")
    if lengths[0] > MAX_ROWS:
        raise too_many_rows(source)

    def load(wanted: Collection[int]) -> Body:
        return Body({column: _cells(columns[column][1]) for column in wanted}, np.arange(1, lengths[0] + 1))

    sample = [list(_cells(_top(values))) for _, values in columns]
    return Table(source, [name for name, _ in columns], sample, load)


def columns_of(what: str, source: Any) -> list[Named]:
    """The columns of a dict, a frame, a 2-D array or a list of rows. Flat values are one column."""
    if isinstance(source, Mapping) or (hasattr(source, "iloc") and source.ndim == 2):
        return [(str(name).strip(), _sized(f"Column {name!r}", values)) for name, values in source.items()]
    if hasattr(source, "get_columns"):  # polars
        return [(series.name, series) for series in source.get_columns()]
    values = _sized(what, source)
    if isinstance(values, np.ndarray) and values.dtype.names:
        return [(name, values[name]) for name in values.dtype.names]
    if isinstance(values, np.ndarray) and values.ndim == 2:
        return [("", column) for column in values.T]
    if isinstance(values, list) and values and isinstance(values[0], Mapping):
        return _columns_of_records(what, values)
    if isinstance(values, list) and values and isinstance(values[0], list | tuple):
        for number, row in enumerate(values, 1):
            if not isinstance(row, list | tuple) or len(row) != len(values[0]):
                raise SceneError(f"Row {number} of {what} does not have {len(values[0])} values like row 1.")
        return [("", column) for column in zip(*values, strict=True)]
    name = getattr(values, "name", None)
    return [("" if name is None else str(name), values)]


def table_of_arrays(source: str, arrays: Mapping[str, Any]) -> Table:
    """The arrays that a file keeps by name. One with two dimensions gives a column for each of its own."""
    lists = {name: values for name, values in arrays.items() if isinstance(values, list) or np.ndim(values) in (1, 2)}
    lengths = Counter(len(values) for values in lists.values())
    length = max(lengths, key=lambda length: (lengths[length], length), default=0)
    if lengths[length] > 1:  # the others are something else, such as the names of the features
        lists = {name: values for name, values in lists.items() if len(values) == length}
    columns: list[Named] = []
    for name, values in lists.items():
        parts = columns_of(f"{name!r} in {source}", values)
        columns += [
            (own or (name if len(parts) == 1 else f"{name}{n}"), part) for n, (own, part) in enumerate(parts, 1)
        ]
    others = listing((repr(name) for name in arrays if name not in lists), 6)
    notes = (f"Not of {length:,} rows, and so left out: {others}.",) if others else ()
    return replace(object_table(source, columns), notes=notes)


def _columns_of_records(what: str, records: list[Any]) -> list[Named]:
    """A record may lack a key. Of the keys that first appear below the top of the table, only a few are columns."""
    for number, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise SceneError(f"Row {number} of {what} is not a record with names like row 1.")
    names = dict.fromkeys(name for record in records[:TOP_ROWS] for name in record)
    late = dict.fromkeys(name for record in records[TOP_ROWS:] for name in record if name not in names)
    names |= dict.fromkeys(islice(late, LATE_KEYS))
    return [(str(name).strip(), [record.get(name) for record in records]) for name in names]


def is_table(value: Any) -> bool:
    """Whether a value is, or names, a whole table. One row is not, and nor is a column vector."""
    if isinstance(value, str | PathLike | Iterator) or hasattr(value, "columns"):
        return True
    parts = list(value.values()) if isinstance(value, Mapping) else plain(value)
    if not isinstance(parts, list | tuple) or not parts:
        return False
    return all(isinstance(part, list | tuple | dict) and len(part) > 1 for part in map(plain, parts))


def with_index(source: Any) -> Any:
    """A pandas frame or series with its index as a column, if that has a name or holds dates."""
    index = source.index if hasattr(source, "iloc") else None
    if index is None or not (any(index.names) or index.dtype.kind == "M"):
        return source
    if any(name in getattr(source, "columns", ()) for name in index.names):
        return source
    return source.reset_index()


def total_labels(source: Any) -> list[Named]:
    """An unnamed index as a last column, if it has a row such as Total. Its other labels are left out."""
    index = source.index if hasattr(source, "iloc") else None
    if index is None or any(index.names) or index.dtype.kind != "O":
        return []
    labels = [each if isinstance(each, str) and is_label(each) else "" for each in index]
    return [("", labels)] if any(labels) else []


def _sized(what: str, values: Any) -> Any:
    """Arrays and series as they are; anything else that can be iterated as a list."""
    if hasattr(values, "to_list"):
        return values
    if isinstance(values, np.ndarray) and values.ndim in (1, 2):
        return np.asarray(values) if isinstance(values, np.matrix) else values
    values = plain(values)
    if isinstance(values, str | bytes | Set) or not isinstance(values, Iterable):
        raise SceneError(f"{what} must be a list, an array or a frame, not {type(values).__name__}.")
    if isinstance(values, Sized) and len(values) > MAX_ROWS:
        raise too_many_rows(what)
    return [value if type(value) in _BUILT_IN else plain(value) for value in islice(values, MAX_ROWS + 1)]


def plain(value: Any) -> Any:
    """An array, a series or a tensor as Python's own lists and numbers."""
    if type(value) in (float, dict, list):
        return value
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "mM":
        value = value.astype(f"{value.dtype.kind}8[us]")  # nanoseconds would come out as bare integers
    if hasattr(value, "tolist"):
        return value.tolist()
    return value.to_list() if hasattr(value, "to_list") else value


def _top(values: Any) -> Any:
    return values.head(TOP_ROWS) if hasattr(values, "head") else values[:TOP_ROWS]


def _cells(values: Any) -> Iterable[Cell]:
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "iuf" and values.ndim == 1:  # numbers alone, kept small
        return array("d", np.ma.filled(np.ma.asarray(values, np.float64), np.nan).tobytes())
    values = plain(values)
    if set(map(type, values)) <= {int, float}:
        with suppress(OverflowError):
            return array("d", values)
    return [value if type(value) in _READY else _cell(value) for value in values]


def _cell(value: object) -> Cell:
    value = plain(value)
    if isinstance(value, list) and len(value) == 1:  # from a column vector
        return _cell(value[0])
    if isinstance(value, date):
        return value if value == value else ""  # pandas' NaT is a date, unequal to itself
    if isinstance(value, time | timedelta):
        return as_written(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, str | bool):
        return value
    if isinstance(value, Real | Decimal):
        with suppress(OverflowError):  # as text, too large an integer is refused with its row
            return float(value)
    return "" if value is None else str(value)
