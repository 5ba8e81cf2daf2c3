"""A column of labels, as the numbers 0, 1, 2, …"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import filterfalse

import numpy as np

from gdanim.data.cells.kinds import Cell, fold, is_gap, is_value, label, mostly_values, quote
from gdanim.data.cells.numerals import number
from gdanim.data.parsing import Parsed
from gdanim.data.table import Cells
from gdanim.errors import SceneError, listing

MAX_CLASSES = 20
MAX_WORDS = 50

# The alphabet already puts no before yes and false before true.
_NEGATIVE_LABELS = {"no", "off", "×", "いいえ", "なし", "無", "不合格"}
_QUANTITY = re.compile(r"[^\w\s]{0,2} ?\d(?:[\d.,]*\d)? ?((?:[^\d].*)?)")


def as_classes(column: Cells) -> Parsed:
    """The y of a classifier."""
    parsed = _coded(column, is_gap, MAX_CLASSES, "classes")
    classes = parsed.classes or ()
    if len(classes) < 2:
        raise SceneError(
            f"This model needs two classes or more, but {column.title} of {column.table.source} has "
            f"{len(classes)}: {listing(map(quote, classes), 1) or 'it is empty'}. Choose another --y."
        )
    if [name.casefold() in _NEGATIVE_LABELS for name in classes] == [False, True]:
        return Parsed(1 - parsed.values, classes=classes[::-1])
    return parsed


def as_words(column: Cells) -> Parsed:
    """An x of words. Among them "none" is a word too, as in none, some, all."""
    parsed = _coded(column, lambda cell: is_gap(cell) and label(cell).lower() != "none", MAX_WORDS, "words")
    if len(parsed.classes or ()) == np.isfinite(parsed.values).sum():
        raise column.error(
            column.first_row, "is not a number, and no word there comes twice. For the row's number, give --x row."
        )
    return parsed


def holds_classes(column: Cells) -> bool:
    """Whether a column holds words, or just two values."""
    if holds_words(column):
        return True
    keys = set()
    for cell in filterfalse(is_gap, _distinct(column)):
        keys.add(_class_key(label(cell)))
        if len(keys) > 2:
            return False
    return len(keys) == 2


def holds_words(column: Cells) -> bool:
    """Numbers that share a unit, as 5 kg and 12 kg do, are not words. 1st and 2nd are."""
    if not column.top or mostly_values(column.top):
        return False
    words = {label(cell) for cell in column.top}
    if sum(map(is_value, words)) > 1 and mostly_values(words):  # numbers, with a mark such as "n.d." in most rows
        return False
    units = Counter(match[1] for word in words if (match := _QUANTITY.fullmatch(word)))
    commonest = max(units.values(), default=0)
    return commonest < 2 or 2 * commonest <= len(words)


def _distinct(column: Cells) -> Iterator[Cell]:
    """Each cell once, without going through all of them first."""
    seen = set()
    for cell in column.cells:
        if cell not in seen and cell == cell:  # no NaN equals another
            seen.add(cell)
            yield cell


def _coded(column: Cells, is_missing: Callable[[Cell], bool], limit: int, noun: str) -> Parsed:
    """Each label as its place among the sorted labels."""
    keys: dict[Cell, tuple[float, str]] = {}
    names: dict[tuple[float, str], str] = {}
    for cell in filterfalse(is_missing, _distinct(column)):
        keys[cell] = _class_key(label(cell))
        names.setdefault(keys[cell], label(cell))
        if len(names) > limit:
            raise SceneError(
                f"{column.table.source}: {column.title} is past the limit of {limit} {noun}: "
                f"{listing(map(quote, names.values()), 4)}. Choose another column."
            )
    ordered = sorted(names)
    codes = {cell: ordered.index(key) for cell, key in keys.items()}
    values = np.fromiter((codes.get(cell, math.nan) for cell in column.cells), np.float64)
    return Parsed(values, classes=tuple(names[key] for key in ordered))


def _class_key(text: str) -> tuple[float, str]:
    """Numbers by size, then words by the alphabet. Letter case and a full stop make no new word."""
    value = number(text, ".")
    return (math.inf, fold(text).rstrip(".。")) if value is None else (value, "")
