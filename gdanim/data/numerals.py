"""Numbers as people write them: 1.234,5, $1,200, (40) and 50%."""

import re
from collections import Counter
from collections.abc import Iterable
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
    votes = Counter(islice((marks[0] for marks in readings if len(marks) == 1), 15))  # to blame the odd one out
    return max(votes, key=votes.__getitem__, default=None)
