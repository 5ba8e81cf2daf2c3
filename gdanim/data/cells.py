"""What a single cell holds: a number, a date, a time, a word or a gap."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from gdanim.data.amounts import amount
from gdanim.data.dates import ORDERS, days, hours
from gdanim.data.numerals import TO_ASCII, number

# Text is still to be read. Workbooks and Python also hand over numbers and dates ready-made.
Cell = str | float | date

_GAP = re.compile(
    r"|n/?a|n\.a\.|-?nan|nat|<na>|null|none|\\n|\?|[-—―ー]{1,3}|\.{1,3}|…|:|/{3}|\*{1,7}"
    r"|#(?:n/a|div/0!|value!|ref!|name\?|num!|null!)",
    re.IGNORECASE,
)
_BOUND = re.compile(r"[<>≤≥~≈] ?[\d.,]+|n\.?d\.?", re.IGNORECASE)
_DIGIT = re.compile(r"\d|inf", re.IGNORECASE)


def is_gap(cell: Cell) -> bool:
    if isinstance(cell, str):
        return bool(_GAP.fullmatch(cell.translate(TO_ASCII).strip()))
    return isinstance(cell, float) and math.isnan(cell)


def is_number(cell: Cell) -> bool:
    if isinstance(cell, str):
        return bool(_DIGIT.search(cell)) and any(number(cell, mark) is not None for mark in ".,")
    return not isinstance(cell, date) and not is_gap(cell)


def is_time(cell: Cell) -> bool:
    return isinstance(cell, str) and hours(cell) is not None


@lru_cache(maxsize=4096)  # the top of a table is looked over several times
def is_value(cell: Cell) -> bool:
    """Whether a cell is a number, a date or a time, under any convention."""
    if not isinstance(cell, str):
        return not is_gap(cell)
    if not _DIGIT.search(cell):
        return False
    return is_number(cell) or is_time(cell) or any(days(cell, order) is not None for order in ORDERS)


def is_word(cell: Cell) -> bool:
    return not is_value(cell) and not is_gap(cell)


def is_bound(cell: Cell) -> bool:
    """What a laboratory writes in place of a number, like <5 or n.d."""
    return bool(_BOUND.fullmatch(label(cell)))


def is_prose(cell: Cell) -> bool:
    """A word that is no bound, and not just a number with something stuck to it, like 12 kg."""
    if not is_word(cell) or is_bound(cell):
        return False
    found = amount(label(cell))
    return found is None or len(found.rest) > 3


def mostly_values(cells: Iterable[Cell]) -> bool:
    """Whether cells make a number column: at least half of those that are not gaps are values."""
    counts = Counter("value" if is_value(cell) else "gap" if is_gap(cell) else "word" for cell in cells)
    return counts["value"] >= max(counts["word"], 1)


def unit_of(cell: Cell) -> str:
    """What follows its number, as kg or 万円."""
    found = amount(label(cell))
    return found.unit if found and is_number(found.number) else ""


def usual_unit(cells: Iterable[Cell]) -> str:
    """That of most of the cells that are no gaps, if they have one."""
    units = Counter(unit_of(cell) for cell in cells if not is_gap(cell))
    return next((unit for unit, count in units.items() if 2 * count > units.total()), "")


def label(cell: Cell) -> str:
    """A cell as a name on one line. Workbooks store 2024 as 2024.0."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return " ".join(unicodedata.normalize("NFC", str(cell)).replace("\0", " ").split())


def fold(name: str) -> str:
    """A name without what people do not tell apart: letter case, full-width forms and extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def quote(cell: Cell) -> str:
    """A cell for a message: short, and with nothing in it that a terminal would obey."""
    text = label(cell)
    return repr(text if len(text) <= 40 else text[:39] + "…")
