"""Conditions on rows, such as state = treated or year >= 2000."""

import operator
import re
from itertools import islice
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Mask
from gdanim.data.cells import is_value, label
from gdanim.data.classes import MAX_WORDS, class_key, holds_words, is_missing_word
from gdanim.data.dates import days, hours
from gdanim.data.keys import Variable, named, resolve
from gdanim.data.numerals import number
from gdanim.data.table import Cells, Table
from gdanim.data.variables import Loaded
from gdanim.errors import SceneError, suggest

_TESTS = {"==": "eq", "!=": "ne", "<=": "le", ">=": "ge", "=": "eq", "<": "lt", ">": "gt"}
_SIGN = re.compile("|".join(_TESTS))
_PLAIN_SIGNS = str.maketrans({"＝": "=", "！": "!", "＜": "<", "＞": ">", "≠": "!=", "≤": "<=", "≥": ">="})


class Condition(NamedTuple):
    variable: Variable
    test: str  # a function of `operator`
    value: str

    def holds(self, loaded: Loaded) -> Mask:
        """For each row. A gap meets no condition."""
        column = loaded.cells[self.variable] if isinstance(self.variable, int) else None
        if column and (holds_words(column) or (self.test in ("eq", "ne") and not is_value(self.value))):
            return self._holds_of_words(column)
        parsed = loaded.read(self.variable, "x").parsed
        bound = days(self.value, "ymd") if parsed.dates else hours(self.value)
        if bound is None and (parsed.dates or (bound := number(self.value, ".")) is None):
            kind = "date such as 2024-01-31" if parsed.dates else "number such as 2.5"
            raise SceneError(f"where: {self.value!r} is no {kind}.")
        return np.asarray(getattr(operator, self.test)(parsed.values, bound) & ~np.isnan(parsed.values))

    def _holds_of_words(self, column: Cells) -> Mask:
        if self.test not in ("eq", "ne"):
            raise SceneError(f"where: {column.title} holds words, which have no order. Use = or !=.")
        words, wanted = {cell: label(cell) for cell in column.cells if cell == cell}, class_key(self.value)
        equal = {c: same for c, word in words.items() if (same := class_key(word) == wanted) or not is_missing_word(c)}
        if not any(equal.values()):
            nearest = suggest(self.value, [words[cell] for cell in islice(equal, MAX_WORDS)])
            raise SceneError(f"where: {column.title} never holds {self.value!r}. {nearest}")
        return np.array([equal.get(cell) == (self.test == "eq") for cell in column.cells], bool)


def condition(table: Table, text: str) -> Condition:
    plain = text.translate(_PLAIN_SIGNS)
    splits = [(plain[: at.start()].strip(), at[0], plain[at.end() :].strip()) for at in _SIGN.finditer(plain)]
    # A column's own name may have a sign in it.
    key, sign, value = next((each for each in splits if named(table, each[0])), splits[0] if splits else ("", "", ""))
    if not key or not value or len(found := resolve(table, [key])[0]) > 1:
        raise SceneError(f"where: {text!r} is no condition. Give a column, one of = != < <= > >=, and a value.")
    return Condition(found[0], _TESTS[sign], value.strip("'\""))
