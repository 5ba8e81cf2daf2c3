"""Numbers with something stuck to them: 12 kg, 6.5万円 or <5 min."""

import re
import unicodedata
from typing import NamedTuple

from gdanim.data.numerals import TO_ASCII

_AMOUNT = re.compile(r"([-+<>=≤≥≦≧~≈約$€£¥￥]{0,2} ?\d(?:[\d., ]*\d)?) ?(\D.*)?")
_UNIT = re.compile(r"[^\s.,:%+()-]\D{0,9}")


class Amount(NamedTuple):
    number: str
    unit: str  # all that follows the number

    @property
    def has_a_unit(self) -> bool:
        """And not a remark, or the rest of a range."""
        return bool(_UNIT.fullmatch(self.unit))


def amount(text: str) -> Amount | None:
    """The unit gets one spelling: m² for ㎡ and m2, and hour for hours."""
    if not (match := _AMOUNT.fullmatch(text.translate(TO_ASCII))):
        return None
    unit = unicodedata.normalize("NFKC", match[2] or "").replace("m2", "m²").replace("m3", "m³")
    return Amount(match[1], unit.removesuffix("s") if len(unit) > 3 and unit.isalpha() else unit)
