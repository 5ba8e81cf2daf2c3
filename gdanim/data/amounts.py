"""Numbers with something stuck to them: 12 kg, 6.5万円, <5 min or 平成28年."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from gdanim.data.dates import ERA, era_year
from gdanim.data.numerals import TO_ASCII, number

_AMOUNT = re.compile(r"([-+<>=≤≥≦≧~≈$€£¥￥]{0,2} ?\d(?:[\d., ]*\d)?) ?(\D.*)?")
_UNIT = re.compile(r"[^\s.,:%+()-]\D{0,9}[23]?")
_ERA_YEAR = re.compile(ERA + "(?P<unit>年度?)")


class Amount(NamedTuple):
    number: str
    unit: str  # all that follows the number


def amount(text: str) -> Amount | None:
    """A Japanese year gets its Western number. A unit gets one spelling: m2 for ㎡, and hour for hours."""
    if match := _ERA_YEAR.fullmatch(text := text.translate(TO_ASCII)):
        return Amount(str(era_year(match["era"], match["nth"])), match["unit"])
    if not (match := _AMOUNT.fullmatch(text)):
        return None
    unit = unicodedata.normalize("NFKC", match[2] or "")
    return Amount(match[1], unit.removesuffix("s") if len(unit) > 3 and unit.isalpha() else unit)


def shared_unit(texts: Iterable[str]) -> str:
    """The unit of them all, if they are numbers with just one."""
    amounts = map(amount, texts)
    first = next(amounts, None)
    if not first or not _UNIT.fullmatch(first.unit) or all(number(first.number, mark) is None for mark in ".,"):
        return ""
    return first.unit if all(each and each.unit == first.unit for each in amounts) else ""
