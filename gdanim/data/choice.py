"""Which columns are x and y."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from gdanim.data.cells import is_gap, is_number, label
from gdanim.data.classes import MAX_CLASSES
from gdanim.data.table import Table, listing
from gdanim.errors import SceneError, suggest

Key = str | int  # a column's name, or its number from 1


def choose(table: Table, x: Sequence[Key], y: Key | None, classes: bool) -> list[int]:
    """The columns of every x, and last that of y."""
    chosen = _find_all(table, [*x] if y is None else [*x, y])
    if x and y is not None:
        return chosen
    rest = _candidates(table, chosen, 2 - bool(chosen), classes and y is None)
    return rest + chosen if y is not None else chosen + rest


def counts_up(table: Table, column: int) -> bool:
    """Whether a column holds rising whole numbers, as an index does."""
    labels = [label(cell) for cell in table.sample[column]]
    if not all(text.isdecimal() for text in labels):
        return False
    return all(float(a) < float(b) for a, b in pairwise(labels))


def is_index(table: Table, column: int) -> bool:
    """Whether a column is the unnamed count that pandas and R write first."""
    unnamed = table.names[column] in ("", "Unnamed: 0") and any(table.names)
    return column == 0 and unnamed and counts_up(table, column)


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _named(table: Table, name: str) -> list[int]:
    """The columns that a name fits: as typed if it can, else folded, else in another row of the header."""
    columns = range(len(table.names))
    fits = [[c for c in columns if table.names[c] == name.strip()]]
    for row in [table.names, *table.other_header_rows]:
        fits.append([c for c, heading in zip(columns, row, strict=False) if _fold(heading) == _fold(name)])
    return next(filter(None, fits), []) if name.strip() else []


def _find_all(table: Table, keys: list[Key]) -> list[int]:
    """Digits count columns, unless one of them can only be a name: then the header's digits are meant."""
    names = [str(key) for key in keys]
    numbers = {str(column + 1): column for column in range(len(table.names))}
    if any(name.isdecimal() and name not in numbers and _named(table, name) for name in names):
        numbers = {name: column for name, column in numbers.items() if not _named(table, name)}
    columns = [numbers[name] if name in numbers else _find(table, name) for name in names]
    if twice := [column for column in columns if columns.count(column) > 1]:
        raise SceneError(f"{table.source}: {table.title(twice[0])} is given twice. Give each column once.")
    return columns


def _find(table: Table, name: str) -> int:
    fits, width = _named(table, name), len(table.names)
    if len(fits) == 1:
        return fits[0]
    if fits:
        raise SceneError(
            f"{table.source}: {name!r} fits columns {listing((c + 1 for c in fits), 12)}. "
            "Give the number of the one you mean."
        )
    if not any(table.names) or name.lstrip("-").isdecimal():
        way_out = f"Give a number from 1 to {width}" + ("." if any(table.names) else ": it has no header.")
    elif "," in name:
        way_out = "For several features, repeat --x."
    else:
        way_out = suggest(name, filter(None, table.names))
    raise table.error(f"{table.source} has no column {name!r}. {way_out}")


def _candidates(table: Table, taken: list[int], needed: int, labels_will_do: bool) -> list[int]:
    """The columns that are left to be x or y, if there are just as many as needed."""
    free = [column for column in range(len(table.names)) if column not in taken]
    found = [column for column in table.number_columns if column in free]
    if len(found) > needed:
        found = [column for column in found if not is_index(table, column)]
    if len(found) < needed:
        kinds = {c: {cell for cell in table.sample[c] if not is_gap(cell)} for c in free if c not in found}
        words = [c for c in kinds if kinds[c] or table.names[c]]
        repeating = [c for c in words if labels_will_do and 1 < len(kinds[c]) < len(table.sample[c])]
        labels = [c for c in repeating if len(kinds[c]) <= MAX_CLASSES]
        labels = [c for c in labels if len(kinds[c]) == 2] or labels
        if len(found) + len(labels or words) == needed:  # if they are no numbers, reading will say where
            return found + (labels or words)
        raise SceneError(
            f"{table.source} has too few number columns ({_list(table, table.number_columns) or 'none'}) "
            "for both x and y. Choose columns with --x and --y, or check the delimiter."
        )
    if len(found) > needed:
        raise SceneError(
            f"{table.source} has {len(table.number_columns)} number columns: "
            f"{_list(table, table.number_columns)}.\nChoose with --x and --y, by name or number."
        )
    return sorted(found, key=lambda column: any(map(is_number, table.sample[column])))  # dates are x


def _list(table: Table, columns: list[int]) -> str:
    return listing((f"{c + 1} {table.names[c]!r}" if table.names[c] else c + 1 for c in columns), 30)
