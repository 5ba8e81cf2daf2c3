"""The two classes of a logistic regression."""

import math

import numpy as np

from gdanim.data.cells import is_gap, label, quote
from gdanim.data.columns import Cells, Parsed
from gdanim.data.numerals import number
from gdanim.data.table import listing
from gdanim.errors import SceneError

# The alphabet already puts no before yes and false before true.
_NEGATIVE_LABELS = {"no", "off", "×", "いいえ", "なし", "無", "不合格"}


def two_classes(column: Cells) -> Parsed:
    """A column of two labels as 0 and 1."""
    labels = {cell: label(cell) for cell in dict.fromkeys(column.cells) if not is_gap(cell)}
    keys = {cell: _class_key(text) for cell, text in labels.items()}
    names = {keys[cell]: labels[cell] for cell in reversed(labels)}
    ordered = sorted(names)
    if len(ordered) > 5 or len(ordered) < 2:
        raise SceneError(
            f"Logistic regression needs two classes, but {column.table.title(column.column)} of "
            f"{column.table.source} has {len(ordered)}: {listing((quote(names[k]) for k in ordered), 6)}. "
            "Choose another --y."
        )
    codes = {cell: ordered.index(key) for cell, key in keys.items()}
    values = np.array([codes.get(cell, math.nan) for cell in column.cells], dtype=np.float64)
    return Parsed(values, classes=tuple(names[k] for k in ordered))


def _class_key(text: str) -> tuple[float, str]:
    """Numbers by size; words by the alphabet, but a "no" before any other. Case makes no new class."""
    value = number(text, ".")
    return (text.casefold() not in _NEGATIVE_LABELS, text.casefold()) if value is None else (value, "")
