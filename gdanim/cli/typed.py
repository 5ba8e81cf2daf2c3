"""Values that are typed in place of a column's name, as in --x 1,2,3 --y "[2, 4, 5]"."""

import re
from collections.abc import Sequence

from gdanim.data.cells import is_value, is_word, mostly_values
from gdanim.errors import SceneError
from gdanim.lists import split_list

_GROUPED = re.compile(r"(?<![\d.])\d{1,3},\d{3}(?!\d)")
_PADDED = re.compile(r",0\d\d(?!\d)")


def typed_values(x: Sequence[str], y: str) -> dict[str, list[object]]:
    """The options x and y as lists of values, or nothing if they name columns. An x is a feature, or rows."""
    *features, target = ([*_items(text)] for text in (*x, y))
    if len(features) == 1 and all(item.startswith(("[", "(")) for item in features[0]):  # a list of rows
        features = _columns(features[0])
    is_list = len(target) > 1 or y.strip().startswith("[")  # a bare number is that of a column
    if not is_list or min(map(len, features)) < min(len(target), 2) or not all(map(mostly_values, features)):
        return {}
    if not mostly_values(target) and len(set(filter(is_word, target))) == len(target):  # classes recur
        return {}
    for option, text in (*(("x", text) for text in x), ("y", y)):
        if (grouped := _GROUPED.search(text)) and (", " in text or _PADDED.search(text)):
            raise SceneError(f"{option}: {grouped[0]} could be one number or two. Type numbers with no commas in them.")
    if len(lengths := {len(items) for items in features}) > 1:
        raise SceneError(f"x: one list has {min(lengths)} values and another {max(lengths)}. Give one for every row.")
    columns = [[_value(item) for item in items] for items in features]
    rows: list[object] = [*columns[0]] if len(columns) == 1 else [list(row) for row in zip(*columns, strict=True)]
    return {"x": rows, "y": [_value(item) for item in target]}


def _columns(rows: Sequence[str]) -> list[list[str]]:
    cells = [_items(row) for row in rows]
    if len(widths := set(map(len, cells))) > 1:
        raise SceneError(f"x: one row has {min(widths)} values and another {max(widths)}. Give one for every feature.")
    return [list(column) for column in zip(*cells, strict=True)]


def _items(text: str) -> Sequence[str]:
    """A list of numbers may be parted by spaces alone, and its words may be in quotes."""
    items = split_list(text)
    if len(items) == 1 and all(map(is_value, words := items[0].split())):
        return words
    return [item.strip("'\"") for item in items]


def _value(item: str) -> float | str:
    """Dates, percentages and the like stay text, to be read as in a table."""
    try:
        return float(item)
    except ValueError:
        return item
