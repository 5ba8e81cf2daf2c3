"""Dates and times as people write them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from functools import cache

from gdanim.data.numerals import TO_ASCII

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
NEEDS_ORDER = re.compile(r"\s*\d\d?\W\d\d?\W\d")

_EPOCH = datetime(1970, 1, 1)
_DAY = timedelta(days=1)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_ERAS = {"明治": 1868, "大正": 1912, "昭和": 1926, "平成": 1989, "令和": 2019}  # the year that is the first of each
_ERA = rf"(?P<era>{'|'.join(_ERAS)}) ?(?P<nth>\d\d?|元)"
_ERA_YEAR = rf"(?P<era>{'|'.join(_ERAS)})? ?(?P<nth>\d\d?|元)(?:年度?)? ?(?:\(\d{{4}}年?\))?"
_WEEKDAY = r"(?: ?\([^\d()]{1,3}\))?"
_CLOCK = r"(?:,?[ T]+(?P<clock>[0-2]?\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M)?)(?:Z|UTC)?)?"
_TIME = re.compile(r"(-?)(\d{1,9}):([0-5]\d)(?::([0-5]\d))?(\.\d+)? ?(?:([AP])M)?", re.IGNORECASE | re.ASCII)
_FORMS = (
    rf"(?P<y>\d{{4}})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?){_WEEKDAY}",
    r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<third>\d{4}|\d\d)",
    r"(?P<y>\d{4})[-/](?P<m>\d\d?)",
    r"(?P<m>\d\d?)[-/](?P<y>\d{4})",
    r"(?P<y>\d{4})[- ]?Q(?P<quarter>[1-4])",
    rf"(?:(?P<y>\d{{4}})|{_ERA})年 ?(?P<m>\d\d?)月 ?(?:(?P<d>\d\d?)日{_WEEKDAY})?",
    rf"(?P<d>\d\d?)[- ]{_MONTH}[- ](?P<y>\d{{4}}|\d\d)",
    rf"{_MONTH}[- ](?:(?P<d>\d\d?),? )?(?P<y>\d{{4}})",
    r"(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)",
)


@cache
def _forms() -> list[re.Pattern[str]]:
    """They are slow to compile, and most tables have no dates."""
    return [re.compile(form + _CLOCK, re.IGNORECASE | re.ASCII) for form in _FORMS]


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
    match = next(filter(None, (form.fullmatch(text) for form in _forms())), None)
    if not match:
        raise ValueError(text)
    part = {name: digits for name, digits in match.groupdict().items() if digits}
    if "first" in part:
        part |= zip(order, match.group("first", "second", "third"), strict=True)
    if "quarter" in part:
        part["m"] = str(3 * int(part["quarter"]) - 2)
    if "era" in part:
        part["y"] = str(_western_year(part["era"], part["nth"]))
    year = int(part["y"])
    if len(part["y"]) == 1:
        raise ValueError(text)
    if len(part["y"]) == 2:
        year += 1900 if year >= 69 else 2000  # as strptime does
    month = int(part["m"]) if part["m"].isdigit() else _MONTHS.index(part["m"].lower()) + 1
    clock = hours(part.get("clock", "0:00"))
    if clock is None or clock > 24:  # weather records end a day at 24:00
        raise ValueError(text)
    return datetime(year, month, int(part.get("d", 1))) + timedelta(hours=clock)


def era_years(texts: Iterable[str]) -> list[int] | None:
    """As Western years, if all are years of an era. One may be named just once, as in 令和元年, 2年."""
    era, years = None, []
    for text in texts:
        if not (match := re.fullmatch(_ERA_YEAR, text.translate(TO_ASCII))) or not (era := match["era"] or era):
            return None
        years.append(_western_year(era, match["nth"]))
        if not match["era"] and abs(years[-1] - years[-2]) > 10:  # another era has begun, and is not named
            return None
    return years


def _western_year(era: str, nth: str) -> int:
    return _ERAS[era] + int(nth.replace("元", "1")) - 1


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
