"""Times of day and durations, as numbers."""

import re
from datetime import time, timedelta

from gdanim.data.cells.numerals import TO_ASCII

_TIME = re.compile(r"(-?)(\d{1,9}):([0-5]\d)(?::([0-5]\d))?(\.\d+)? ?(?:([AP])M)?", re.IGNORECASE | re.ASCII)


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
