"""A few round values for an axis, and their labels."""

import math
from collections.abc import Iterator

import numpy as np

from gdanim.arrays import Range
from gdanim.draw.style.numbers import MOST_DECIMALS, brief, fixed, power_of_ten

Ticks = list[tuple[float, str]]
Units = dict[float, str]  # a language's words for large numbers: {1e3: "k"}


# A unit of time, how many days it lasts, and the round numbers of it.
CALENDAR = (
    ("s", 1 / 86400, (1, 5, 15, 30)),
    ("m", 1 / 1440, (1, 5, 15, 30, 60, 180, 360, 720)),
    ("D", 1, (1, 2, 7, 14)),
    ("M", 30.4, (1, 2, 3, 6)),
    ("Y", 365.25, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)),
)


def linear(limits: Range, most: int, units: Units, whole: bool = False) -> Ticks:
    low, high = limits
    for gap in _round_gaps((high - low) / (most + 1), whole):
        first, last = math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9)
        if last - first < most:
            break
    if last - first < (2 if 4 <= most < 7 else 1) and most < 8:  # one tick gives no scale, and two give a poor one
        return linear(limits, most + 1, units, whole)
    values = [count * gap for count in range(first, last + 1)]
    return list(zip(values, _labels(values, gap, units), strict=True))


def logarithmic(limits: Range, most: int, units: Units) -> Ticks:
    low, high = math.log10(limits[0]), math.log10(limits[1])
    powers = list(range(math.ceil(low - 1e-9), math.floor(high + 1e-9) + 1))
    if len(powers) > 2 or (len(powers) == 2 and most < 5):
        stride = -(-len(powers) // max(most, 2))
        powers = max(
            (powers[first::stride] for first in range(stride)), key=lambda each: (len(each) > 1, 0 in each, len(each))
        )
        return _alike([10.0**power for power in powers], units)
    values = [m * 10.0**p for p in range(math.floor(low), math.ceil(high)) for m in (1, 2, 5)]
    if len(values := [value for value in values if limits[0] <= value <= limits[1]]) < 2:
        return linear(limits, most, units)
    if len(values) > most:
        values = [value for value in values if not f"{value:e}".startswith("2")]
    return _alike(values[:: -(-len(values) // max(most, 2))], units)


def log_steps(limits: Range, units: Units) -> Ticks:
    powers = range(1, int(math.log10(max(limits[1], 1)) + 1e-9) + 1)
    return [(0, "0"), *_alike([10.0**power for power in powers], units)]


def dates(limits: Range, most: int, units: Units) -> Ticks:
    """For days since 1970, written year first as every language reads them."""
    low, high = limits
    if not (low > -6e5 and high < 2e6 and high - low > 3 / 86400):
        return linear(limits, most, units)
    choices = (
        (unit, count) for unit, days, counts in CALENDAR for count in counts if (high - low) / days / count < most
    )
    unit, count = next(choices, ("Y", 2000))
    ends = np.array([low * 86400, high * 86400]).astype("int64").astype("datetime64[s]").astype(f"datetime64[{unit}]")
    first, last = ends.astype("int64") + (shift := 1970 if unit == "Y" else 0)
    stamps = (np.arange(first // count * count, last + 1, count) - shift).astype(f"datetime64[{unit}]")
    values = stamps.astype("datetime64[s]").astype("int64") / 86400
    start = 0 if unit in "YMD" else 11 if high - low < 1 else 5
    labels = [str(stamp).replace("T", " ")[start:] for stamp in stamps]
    return [(value, label) for value, label in zip(values.tolist(), labels, strict=True) if low <= value <= high]


def _round_gaps(least: float, whole: bool) -> Iterator[float]:
    power = math.floor(math.log10(max(least, 1) if whole else least))
    return (multiple * 10.0**each for each in range(power, power + 3) for multiple in (1, 2, 5))


def _alike(values: list[float], units: Units) -> Ticks:
    """Values of many sizes, all written one way: in digits, in a language's units, or as powers of ten."""
    low, high = min(values, default=1), max(values, default=1)
    if low >= 1e-4 and high < 1e4:
        labels = [brief(value).replace(",", "") for value in values]
    elif low >= min(units) and high < 1e12:
        labels = [_labels([value], value, units)[0] for value in values]
    elif low >= 1e-4 and high < 1e6:
        labels = [brief(value) for value in values]
    else:
        parts = (f"{value:.0e}".split("e") for value in values)
        labels = [f"{digit}×".removeprefix("1×") + power_of_ten(int(power)) for digit, power in parts]
    return list(zip(values, labels, strict=True))


def _labels(values: list[float], gap: float, units: Units) -> list[str]:
    def in_unit(unit: float, word: str) -> list[str]:
        decimals = max(0, -math.floor(math.log10(gap / unit * 1.01)))
        return [fixed(value / unit, decimals) + word if value else "0" for value in values]

    largest = max(map(abs, values), default=0)
    if gap < 10.0**-MOST_DECIMALS or 0 < largest < 1e-4 or largest >= 1e12:
        return [brief(value, 9) for value in values]
    plain = in_unit(1, "")
    if largest < 1e4:  # as years are written
        return [label.replace(",", "") for label in plain]
    unit = max((size for size in units if size <= min(largest, 100 * gap)), default=1)  # 1,504k and not 1.504M
    # 5,000 and not 0.5万; 11,360 and not 11.36k
    short_enough = largest < 1e5 and (gap < unit / 10 or any(0 < abs(value) < unit for value in values))
    return plain if unit == 1 or short_enough else in_unit(unit, units[unit])
