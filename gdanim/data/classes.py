"""A column of labels, as the numbers 0, 1, 2, …"""

import math
from itertools import filterfalse, islice

import numpy as np

from gdanim.data.cells import is_gap, label, mostly_values, quote
from gdanim.data.columns import Cells, Parsed
from gdanim.data.numerals import number
from gdanim.data.table import SAMPLE_ROWS, listing
from gdanim.errors import SceneError

MAX_CLASSES = 20

# The alphabet already puts no before yes and false before true.
_NEGATIVE_LABELS = {"no", "off", "×", "いいえ", "なし", "無", "不合格"}


def as_classes(column: Cells) -> Parsed:
    """Each label as its place among the sorted labels."""
    labels = {cell: label(cell) for cell in dict.fromkeys(column.cells) if not is_gap(cell)}
    keys = {cell: _class_key(text) for cell, text in labels.items()}
    names = {keys[cell]: labels[cell] for cell in reversed(labels)}
    ordered = sorted(names)
    if len(ordered) == 2:
        ordered.sort(key=lambda key: key[1] not in _NEGATIVE_LABELS)
    if not 2 <= len(ordered) <= MAX_CLASSES:
        raise SceneError(
            f"This model needs from 2 to {MAX_CLASSES} classes, but {column.table.title(column.column)} of "
            f"{column.table.source} has {len(ordered):,}: {listing((quote(names[k]) for k in ordered), 6)}. "
            "Choose another --y."
        )
    codes = {cell: ordered.index(key) for cell, key in keys.items()}
    values = np.array([codes.get(cell, math.nan) for cell in column.cells], dtype=np.float64)
    return Parsed(values, classes=tuple(names[key] for key in ordered))


def holds_classes(column: Cells) -> bool:
    """Whether a column holds words, or just two values."""
    if not mostly_values(islice(filterfalse(is_gap, column.cells), SAMPLE_ROWS)):
        return True
    keys = set()
    for cell in filterfalse(is_gap, dict.fromkeys(column.cells)):
        keys.add(_class_key(label(cell)))
        if len(keys) > 2:
            return False
    return len(keys) == 2


def _class_key(text: str) -> tuple[float, str]:
    """Numbers by size, then words by the alphabet. Letter case makes no new class."""
    value = number(text, ".")
    return (math.inf, text.casefold()) if value is None else (value, "")
