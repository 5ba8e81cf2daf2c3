"""A column of labels, as the numbers 0, 1, 2, …"""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, islice, pairwise
from typing import TypeVar

import numpy as np

from gdanim.data.amounts import amount
from gdanim.data.cells import Cell, is_gap, is_value, label, mostly_values, quote
from gdanim.data.dates import era_years
from gdanim.data.numerals import number
from gdanim.data.parsing import Parsed
from gdanim.data.table import Cells
from gdanim.errors import SceneError, listing

T = TypeVar("T")
_Key = tuple[float, str, str]

MAX_CLASSES = 20
MAX_WORDS = 50

# The alphabet already puts no before yes and false before true.
_NEGATIVE_LABELS = {"no", "none", "off", "×", "いいえ", "なし", "無", "否", "不合格"}
_ANSWERS = {"yes", "no", "true", "false"}  # one word in any letter case, as Aa and AA are not


def as_classes(column: Cells) -> Parsed:
    """The y of a classifier."""
    parsed = _coded(column, MAX_CLASSES, "classes")
    classes = parsed.classes or ()
    if len(classes) < 2:
        raise SceneError(
            f"This model needs two classes or more, but {column.title} of {column.table.source} has "
            f"{len(classes)}: {listing(map(quote, classes), 1) or 'it is empty'}. Choose another --y."
        )
    if [name.casefold() in _NEGATIVE_LABELS for name in classes] == [False, True]:
        return parsed._replace(values=1 - parsed.values, classes=classes[::-1])
    return parsed


def as_words(column: Cells) -> Parsed:
    """An x of words."""
    parsed = _coded(column, MAX_WORDS, "words")
    if len(parsed.classes or ()) == np.isfinite(parsed.values).sum():
        raise column.error(
            column.first_row,
            "is not a number, nor a date like 2024-01-31, and no word there comes twice. "
            "For the row's number, give --x row.",
        )
    return parsed


def has_two_labels(column: Cells) -> bool:
    keys = (class_key(label(cell)) for cell in _distinct(column.cells) if not is_gap(cell))
    return len(list(islice(_distinct(keys), 3))) == 2


def are_plainly_classes(cells: Sequence[Cell]) -> bool:
    """A few words that keep coming, and none that is an amount, as 5 min or <0.5 is."""
    words = {label(cell) for cell in filterfalse(is_missing_word, cells)}
    return 1 < len(words) <= min(MAX_CLASSES, len(cells) / 2) and not any(map(amount, words))


def holds_words(column: Cells) -> bool:
    """Numbers that share a unit, as 5 kg and 12 kg do, are not words. 1st and 2nd are."""
    if column.plain is not None or not column.top or mostly_values(column.top) or era_years(map(label, column.top)):
        return False
    words = {label(cell) for cell in column.top}
    if sum(map(is_value, words)) > 1 and mostly_values(words):  # numbers, with a mark such as "n.d." in most rows
        return False
    units = Counter(each.unit or each.rest for each in map(amount, words) if each)
    commonest = max(units.values(), default=0)
    return commonest < 2 or 2 * commonest <= len(words)


def is_missing_word(cell: Cell) -> bool:
    """Among words "None" is a word too, as in none, mild, severe."""
    return is_gap(cell) and label(cell).lower() != "none"


def _distinct(items: Iterable[T]) -> Iterator[T]:
    """Each item once, without going through all of them first."""
    seen = set()
    for item in items:
        if item not in seen and item == item:  # no NaN equals another
            seen.add(item)
            yield item


def _coded(column: Cells, limit: int, noun: str) -> Parsed:
    """Each label as its place among the sorted labels."""
    keys: dict[Cell, _Key] = {}
    names: dict[_Key, str] = {}
    is_missing = is_missing_word if holds_words(column) else is_gap
    for cell in filterfalse(is_missing, _distinct(column.cells)):
        keys[cell] = key = class_key(text := label(cell))
        names.setdefault(key, label(key[0]) if "e" in text.lower() and not key[1] else text)  # savetxt's 1.0e+00
        if len(names) > limit:
            raise SceneError(
                f"{column.table.source}: {column.title} is past the limit of {limit} {noun}: "
                f"{listing(map(quote, names.values()), 4)}. Choose another column."
            )
    ordered = sorted(names)
    codes = {cell: ordered.index(key) for cell, key in keys.items()}
    values = np.fromiter((codes.get(cell, math.nan) for cell in column.cells), np.float64)
    twins = [f"{quote(names[a])} is not {quote(names[b])}" for a, b in pairwise(ordered) if a[:2] == b[:2]]
    note = f"In {column.title}, {listing(twins, 4)}. To join them, spell them alike." if twins else ""
    return Parsed(values, classes=tuple(names[key] for key in ordered), note=note)


def class_key(text: str) -> _Key:
    """Numbers by size, then words by the alphabet. Letter case makes a new word; width and a full stop do not."""
    value, word = number(text, "."), unicodedata.normalize("NFKC", text).rstrip(".。")
    word = word.lower() if word.lower() in _ANSWERS else word
    return (math.inf, word.casefold(), word) if value is None else (value, "", "")
