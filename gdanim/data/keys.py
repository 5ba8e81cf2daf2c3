"""What the text of --x or --y stands for: a column, a range of them, or a formula of them."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from gdanim.data.cells import fold
from gdanim.data.table import Table
from gdanim.errors import SceneError, listing, suggest
from gdanim.formula import Formula

Key = str | int  # as the user gives it
ROW = -1  # in place of a column: the row's own number

_RANGE = re.compile(r"(\d{1,9}) ?[-–~] ?(\d{1,9})")
_ARITHMETIC = re.compile(r"[-+*/^(×·−÷√⁰¹²³⁴-⁹（＋－＊／＾]|^\d|^(?:log|ln|sqrt) ")
_WORD = re.compile(r"[^\W\d⁰¹²³⁴-⁹][^\W⁰¹²³⁴-⁹]*")
_PLAIN_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


class Computed(NamedTuple):
    """A variable that is no column of the table."""

    name: str
    formula: Formula
    columns: dict[str, int]  # for each name in the formula


Variable = int | Computed  # an int is a column, from 0


def columns_in(variables: Sequence[Variable]) -> list[int]:
    """The columns that they are made of, each once."""
    each = (c for v in variables for c in (v.columns.values() if isinstance(v, Computed) else [v]))
    return [column for column in dict.fromkeys(each) if column != ROW]


def named(table: Table, name: str) -> list[int]:
    """The columns that a name fits: as typed if it can, else folded, else in another row of the header."""
    if not (wanted := fold(name)):
        return []
    fits = [[column for column, heading in enumerate(table.names) if heading == name.strip()]]
    for row in [table.names, *table.other_header_rows]:
        fits.append([column for column, heading in enumerate(row[: len(table.names)]) if fold(heading) == wanted])
    if not any(table.names) and len(table.number_columns) == 2 and wanted in ("x", "y"):
        fits.append([table.number_columns["xy".index(wanted)]])
    return next(filter(None, fits), [])


def resolve(table: Table, keys: Sequence[str]) -> list[list[Variable]]:
    """The variables of each key. Digits count columns, unless one of the keys can only be a name in the header."""
    numbers = {str(column + 1): column for column in range(len(table.names))}
    if any(key.isdecimal() and key not in numbers and named(table, key) for key in keys):
        numbers = {key: column for key, column in numbers.items() if key in keys and not named(table, key)}
    return [[numbers[key]] if key in numbers else _variables(table, key) for key in keys]


def _variables(table: Table, key: str) -> list[Variable]:
    if named(table, key):
        return [_column(table, key)]
    if ends := _RANGE.fullmatch(fold(key)):
        first, last = int(ends[1]), int(ends[2])
        if not 1 <= first <= last <= len(table.names):
            raise SceneError(f"{table.source} has no columns {key}. Give a rising range within 1-{len(table.names)}.")
        return list(range(first - 1, last))
    if fold(key) == "row":
        return [Computed("row", Formula("row"), {"row": ROW})]
    if _ARITHMETIC.search(key) and _WORD.search(key):
        return [_computed(table, key)]
    raise _no_column(table, key)


def _column(table: Table, name: str) -> int:
    fits = named(table, name)
    if len(fits) > 1:
        raise SceneError(
            f"{table.source}: {name!r} fits columns {listing((c + 1 for c in fits), 12)}. "
            "Give the number of the one you mean."
        )
    if not fits and fold(name) != "row":
        raise _no_column(table, name)
    return fits[0] if fits else ROW


def _computed(table: Table, key: str) -> Computed:
    text, stand_ins = _with_stand_ins(table, key)
    try:
        formula = Formula(text, [*table.names, *stand_ins, "row"])
    except SceneError as error:
        if get_close_matches(key, table.names, cutoff=0.8):  # a mistyped name, such as size (cm²)
            raise _no_column(table, key) from None
        raise SceneError(f"{table.source} has no column {key!r}, and {error}") from None
    if not formula.names:
        raise _no_column(table, key)
    columns = {name: _column(table, stand_ins.get(name, name)) for name in formula.names}
    return Computed(" ".join(key.split()), formula, columns)


def _with_stand_ins(table: Table, text: str) -> tuple[str, dict[str, str]]:
    """A heading such as "size (m²)" is no name in a formula, so a plain name takes its place."""
    stand_ins = {}
    for column, name in sorted(enumerate(table.names, 1), key=lambda each: -len(each[1])):
        if _WORD.search(name) and not _PLAIN_NAME.fullmatch(name):
            stand_in = f"column_{column}"
            text, uses = re.subn(rf"(?<![^\W\d]){re.escape(name)}(?!\w)", f" {stand_in} ", text, flags=re.IGNORECASE)
            if uses:
                stand_ins[stand_in] = name
    return text, stand_ins


def _no_column(table: Table, name: str) -> SceneError:
    if not any(table.names) or name.lstrip("-").isdecimal():
        way_out = f"Give a number from 1 to {len(table.names)}" + ("." if any(table.names) else ": it has no header.")
    else:
        way_out = suggest(name, filter(None, table.names))
    return table.error(f"{table.source} has no column {name!r}. {way_out}")
