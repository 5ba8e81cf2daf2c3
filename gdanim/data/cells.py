"""What a single cell holds: a number, a date, a time, a word or a gap."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import filterfalse, islice

# Not NFKC, which would turn 10² into 102.
TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–‐‑▲△’\u00a0\u2009\u202f\u3000", "------'    "
)
# CP932 keeps its yen sign where ASCII has the backslash.
_SIGN = r"(?:US|[ACR])?\$|[€£¥￥￡₩₹₽\\円元]|USD|EUR|GBP|JPY|CHF"
_CURRENCY = re.compile(rf"^([-+(]? ?)(?:{_SIGN})|(?:{_SIGN}|年度?)([-)]?)$")
_NEGATIVE = re.compile(r"\(([^-+]*)\)|([^-+]*)-")
_NUMERALS = {
    mark: re.compile(
        rf"""(?P<sign>[-+]?)\ *
        (?P<whole>\d* | [1-9]\d{{0,2}} (?P<group>[{group}'\ ]) (?:\d{{3}}(?P=group))* \d{{3}}
                      | [1-9]\d?[{group}] (?:\d\d[{group}])+ \d{{3}})  # India groups in twos
        (?:[{mark}](?P<fraction>\d*))? (?:[eE](?P<exponent>[-+]?\d{{1,4}}))? \ *(?P<percent>%?)""",
        re.VERBOSE,
    )
    for mark, group in [(".", ","), (",", ".")]
}
_SHOWS_NOTHING = re.compile(r"[^.,．，]*|-?[1-9]\d{0,2}[.,]\d{3}")

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
NEEDS_ORDER = re.compile(r"\s*\d\d?\W\d\d?\W\d")

_EPOCH = datetime(1970, 1, 1)
_DAY = timedelta(days=1)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_CLOCK = r"(?:,?[ T]+(?P<H>\d\d?):(?P<M>\d\d)(?::(?P<S>\d\d(?:\.\d+)?))? ?(?P<half>[AP]M)?(?:Z|UTC)?)?"
_TIME = re.compile(r"(-?)(\d{1,9}):([0-5]\d)(?::([0-5]\d))?(\.\d+)? ?(?:([AP])M)?", re.IGNORECASE | re.ASCII)
_FORMS = [
    re.compile(form + _CLOCK, re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
        r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<third>\d{4}|\d\d)",
        r"(?P<y>\d{4})[-/](?P<m>\d\d?)",
        r"(?P<m>\d\d?)[-/](?P<y>\d{4})",
        r"(?P<y>\d{4})[- ]?Q(?P<quarter>[1-4])",
        r"(?P<y>\d{4})年 ?(?P<m>\d\d?)月 ?(?:(?P<d>\d\d?)日(?:\(.\))?)?",
        rf"(?P<d>\d\d?)[- ]{_MONTH}[- ](?P<y>\d{{4}}|\d\d)",
        rf"{_MONTH}[- ](?:(?P<d>\d\d?),? )?(?P<y>\d{{4}})",
        r"(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)",
    )
]

# Text is still to be read. Workbooks and Python also hand over numbers and dates ready-made.
Cell = str | float | date

_GAP = re.compile(
    r"|n/?a|n\.a\.|-?nan|nat|<na>|null|none|\\n|\?|[-—―ー]{1,3}|\.{1,3}|…|:|/{3}|\*{1,7}"
    r"|#(?:n/a|div/0!|value!|ref!|name\?|num!|null!)",
    re.IGNORECASE,
)
_GARBLED = re.compile(r"[-+<>≤≥~≈]? ?\d[\d.,]* ?\S{0,3}")
_BOUND = re.compile(r"[<>≤≥~≈] ?[\d.,]+|n\.?d\.?", re.IGNORECASE)
_DIGIT = re.compile(r"\d|inf", re.IGNORECASE)


def number(text: str, mark: str) -> float | None:
    """The number that a text stands for under a decimal mark, which may be infinite or NaN."""
    if "_" in text or text[-1:] == ",":  # float() would take 1_000, and "1," is half of a list
        return None
    if mark == "." or "." not in text:
        try:
            return float(text.replace(mark, "."))
        except ValueError:
            pass
    text = _CURRENCY.sub(r"\1\2", text.translate(TO_ASCII).strip(), count=1).strip()
    if negative := _NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2] or "").strip()
    parts = _NUMERALS[mark].fullmatch(text)
    if not parts or not (parts["whole"] or parts["fraction"]):
        return None
    whole = "".join(filter(str.isdigit, parts["whole"]))
    exponent = int(parts["exponent"] or 0) - 2 * len(parts["percent"])
    return float(f"{parts['sign']}{whole}.{parts['fraction'] or 0}e{exponent}")


def shown_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark of the numbers that can be read in one way only: 1,25 shows it, 1,250 does not."""
    telling = islice(filterfalse(_SHOWS_NOTHING.fullmatch, texts), 1000)
    readings = ([mark for mark in ".," if number(text, mark) is not None] for text in telling)
    votes = Counter(marks[0] for marks in readings if len(marks) == 1)
    return max(votes, key=votes.__getitem__, default=None)


def days(written: str | date, order: str) -> float | None:
    """The date as a number. `order` says how to take one like 01/02/2024; a zoned time is taken in UTC."""
    try:
        moment = _moment(written.strip(), order) if isinstance(written, str) else written
    except (ValueError, OverflowError):
        return None
    if not isinstance(moment, datetime):
        return float(moment.toordinal() - _EPOCH.toordinal())
    return (moment - (_EPOCH.replace(tzinfo=UTC) if moment.tzinfo else _EPOCH)) / _DAY


def _moment(text: str, order: str) -> datetime:
    if text[4:5] == text[7:8] == "-":
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    text = text.translate(TO_ASCII)
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if not match:
        raise ValueError(text)
    part = {name: digits for name, digits in match.groupdict().items() if digits}
    if "first" in part:
        part |= zip(order, match.group("first", "second", "third"), strict=True)
    if "quarter" in part:
        part["m"] = str(3 * int(part["quarter"]) - 2)
    year = int(part["y"])
    if len(part["y"]) == 1:
        raise ValueError(text)
    if len(part["y"]) == 2:
        year += 1900 if year >= 69 else 2000  # as strptime does
    month = int(part["m"]) if part["m"].isdigit() else _MONTHS.index(part["m"].lower()) + 1
    hour = int(part.get("H", 0))
    if "half" in part:
        hour = hour % 12 + 12 * (part["half"].upper() == "PM")
    minute = datetime(year, month, int(part.get("d", 1)), hour, int(part.get("M", 0)))
    return minute + timedelta(seconds=float(part.get("S", 0)))


def hours(text: str) -> float | None:
    """A time in the unit of its first part. So 1:30 is 1.5, whether that means hours or minutes."""
    if not (match := _TIME.fullmatch(text.translate(TO_ASCII).strip())):
        return None
    sign, first, second, third, fraction, half = match.groups("")
    whole = int(first) % 12 + 12 * (half in "pP") if half else int(first)
    sixtieths = int(second) + float(third + fraction) / 60 if third else float(second + fraction)
    return (whole + sixtieths / 60) * (-1 if sign else 1)


def as_written(value: time | timedelta) -> str:
    """A workbook's or Python's time as hours:minutes:seconds."""
    if isinstance(value, time):
        return value.replace(tzinfo=None).isoformat()
    minutes, seconds = divmod(abs(value), timedelta(minutes=1))
    sign = "-" if value < timedelta(0) else ""
    return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds.total_seconds():09.6f}"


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
    if is_number(cell) or is_time(cell):
        return True
    return isinstance(cell, str | date) and any(days(cell, order) is not None for order in ORDERS)


def is_word(cell: Cell) -> bool:
    return not is_value(cell) and not is_gap(cell)


def is_bound(cell: Cell) -> bool:
    """What a laboratory writes in place of a number, like <5 or n.d."""
    return bool(_BOUND.fullmatch(label(cell)))


def is_prose(cell: Cell) -> bool:
    """A word that is no bound, and not just a number with something stuck to it, like 12 kg."""
    return is_word(cell) and not is_bound(cell) and not _GARBLED.fullmatch(label(cell))


def mostly_values(cells: Iterable[Cell]) -> bool:
    """Whether cells make a number column: at least half of those that are not gaps are values."""
    kinds = [isinstance(cell, float) or is_value(cell) for cell in cells if not is_gap(cell)]
    return any(kinds) and 2 * sum(kinds) >= len(kinds)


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
