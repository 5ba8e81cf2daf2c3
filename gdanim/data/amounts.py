"""Numbers with something stuck to them: 12 kg, 6.5万円 or <5 min."""

import re
from typing import NamedTuple

from gdanim.data.numerals import TO_ASCII

_AMOUNT = re.compile(r"([-+<>=≤≥≦≧~≈約$€£¥￥]{0,2} ?\.?\d(?:[\d., ]*\d)?(?:[eE][-+]?\d+)?) ?(\D.*)?")
_UNIT = re.compile(r"[^\s\d.,:%+()-]\D{0,9}")
_SPELLINGS = {"㎡": "m²", "㎥": "m³", "m2": "m²", "m3": "m³"}


class Amount(NamedTuple):
    number: str
    rest: str

    @property
    def unit(self) -> str:
        """In one spelling, so hour for hours. A remark or the rest of a range is none."""
        unit = self.rest
        for written, usual in _SPELLINGS.items():
            unit = unit.replace(written, usual)
        if not _UNIT.fullmatch(unit):
            return ""
        return unit.removesuffix("s") if len(unit) > 3 and unit.isalpha() else unit


def amount(text: str) -> Amount | None:
    match = _AMOUNT.fullmatch(text.translate(TO_ASCII))
    return Amount(*match.groups("")) if match else None
