"""A few round ticks for an axis, with labels short enough for its gutter."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np
from matplotlib.dates import AutoDateLocator, num2date
from matplotlib.ticker import MaxNLocator

from gdanim.draw.numbers import typeset
from gdanim.fit.models import SUPERSCRIPTS
from gdanim.fit.problem import Range

LONGEST = 6  # characters
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Ticks:
    values: list[float]
    labels: list[str]
    unit: str = ""  # what the labels leave out, for the axis title: "×10⁶"


def number_ticks(limits: Range, most: int, whole: bool = False) -> Ticks:
    values = _round_values(limits, most, whole)
    gap = values[1] - values[0] if len(values) > 1 else limits[1] - limits[0]
    if _fit(labels := _plain(values, gap), LONGEST + whole):
        return Ticks(values, labels)
    # Far from zero, count from a round number nearby; either way, in a unit that leaves few digits.
    offset = values[0] if abs(values[0]) > 1e3 * gap else 0.0
    power = 3 * math.floor(math.log10(max(abs(value - offset) for value in values) or gap) / 3)
    labels = _plain([(value - offset) / 10.0**power for value in values], gap / 10.0**power)
    unit = [f"×{_power_of_ten(power)}"] * (power != 0) + [typeset(f"{offset:+.15g}")] * (offset != 0)
    return Ticks(values, labels, " ".join(unit))


def log_ticks(limits: Range, most: int) -> Ticks:
    """For an axis that holds log₁₀ of the values."""
    powers = list(range(math.ceil(limits[0]), math.floor(limits[1]) + 1))
    if len(powers) >= 2:
        stride = -(-len(powers) // most)
        powers = max((powers[first::stride] for first in range(stride)), key=lambda p: (len(p), 0 in p))
        plain = powers[0] >= -3 and powers[-1] <= 4
        return Ticks([*powers], [f"{10.0**p:g}" if plain else _power_of_ten(p) for p in powers])
    values = [m * 10.0**p for p in range(math.floor(limits[0]), math.ceil(limits[1])) for m in (1, 2, 5)]
    values = [value for value in values if limits[0] <= math.log10(value) <= limits[1]]
    if len(values) < 2:
        linear = number_ticks((10 ** limits[0], 10 ** limits[1]), most)
        return Ticks([math.log10(value) for value in linear.values], linear.labels, linear.unit)
    values = values[:: -(-len(values) // most)]
    power = 0 if 1e-3 <= values[0] <= values[-1] <= 1e5 else math.floor(math.log10(values[0]) + 1e-9)
    labels = [f"{value / 10.0**power:g}" for value in values]
    return Ticks([math.log10(value) for value in values], labels, f"×{_power_of_ten(power)}" if power else "")


def log_step_ticks(limits: Range, most: int) -> Ticks:
    """For an axis that holds log₁₀(1 + step), so that it has a place for step 0."""
    steps = [0, *(10**power for power in range(int(limits[1] + 1e-9) + 1))]
    return Ticks([math.log10(1 + step) for step in steps], [str(step) for step in steps])


def date_ticks(limits: Range, most: int) -> Ticks:
    """For days since 1970, written year first as every language reads them."""
    if not (limits[0] > -6e5 and limits[1] < 2e6 and limits[1] - limits[0] > 1e-4):
        return number_ticks(limits, most)
    low, high = (EPOCH + timedelta(days=limit) for limit in limits)
    locator = AutoDateLocator(UTC, minticks=2, maxticks=7)
    moments = [moment for moment in num2date(locator.tick_values(low, high), UTC) if low <= moment <= high]
    stamps = np.array([moment.replace(tzinfo=None) for moment in moments], "datetime64[s]")
    unit = next(unit for unit in "YMDms" if (stamps.astype(f"datetime64[{unit}]") == stamps).all())
    labels = [str(stamp) for stamp in stamps.astype(f"datetime64[{unit}]")]
    values = [(moment - EPOCH) / timedelta(days=1) for moment in moments]
    if unit in "ms" and len({label[:10] for label in labels}) == 1:
        return Ticks(values, [label[11:] for label in labels], labels[0][:10])
    return Ticks(values, [label.replace("T", " ") for label in labels])


def _round_values(limits: Range, most: int, whole: bool) -> list[float]:
    locator = MaxNLocator(max(most, 2), steps=[1, 2, 2.5, 5, 10] if whole else [1, 2, 5, 10], integer=whole)
    # Found on a span near one: the locator takes a tiny span for none at all.
    unit = 1 if whole else 10.0 ** math.floor(math.log10(limits[1] - limits[0]))
    low, high = limits[0] / unit, limits[1] / unit
    found = [value for value in locator.tick_values(low, high) if low - 1e-9 <= value <= high + 1e-9]
    return [float(value * unit) for value in found or [(low + high) / 2]]


def _plain(values: list[float], gap: float) -> list[str]:
    decimals = max(0, -math.floor(math.log10(gap * 1.01)))
    return [typeset(f"{value:.{decimals}f}") if abs(value) > 1e-3 * gap else "0" for value in values]


def _fit(labels: list[str], longest: int) -> bool:
    return max(map(len, labels)) <= longest


def _power_of_ten(power: int) -> str:
    return "10" + str(power).translate(SUPERSCRIPTS)
