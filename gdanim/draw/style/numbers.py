"""Numbers as a book prints them: a true minus, grouped thousands, ×10⁻⁷, and never −0."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from gdanim.arrays import Array
from gdanim.recording.equation import SUPERSCRIPTS

Format = Callable[[float], str]
SMALLEST_PLAIN, LARGEST_PLAIN = 1e-4, 1e9
SMALLEST_TYPED = 1e-6  # below this nobody can count the zeros
MOST_DECIMALS = 9


def fixed(value: float, decimals: int) -> str:
    text = f"{abs(value):,.{decimals}f}"
    return "−" + text if value < 0 and text.strip("0.") else text


def significant(value: float, digits: int = 3) -> str:
    """Trailing zeros are kept, so that a live number keeps its width."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if not value:
        return "0"
    decimals = max(digits - 1 - int(f"{value:.{digits - 1}e}".partition("e")[2]), 0)
    if SMALLEST_PLAIN <= abs(value) < LARGEST_PLAIN and decimals <= MOST_DECIMALS:
        return fixed(value, decimals)
    return scientific(value, digits)


def scientific(value: float, digits: int = 3) -> str:
    if not math.isfinite(value):
        return significant(value)
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    return f"{mantissa[: MOST_DECIMALS + 2].replace('-', '−')}×{power_of_ten(int(exponent))}"


def brief(value: float, digits: int = 4) -> str:
    """For a number that stays: without trailing zeros."""
    number, times, power = significant(value, digits).partition("×")
    number = number.rstrip("0").rstrip(".") if "." in number else number
    return power if times and number == "1" else number + times + power


def among(value: float, others: Sequence[float]) -> str:
    """A setting, written like those that it is compared with: 0.00001 beside 0.0001."""
    if SMALLEST_TYPED <= value < SMALLEST_PLAIN <= max(others):
        return np.format_float_positional(value, 6, fractional=False, trim="-")
    return brief(value, 6)


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(SUPERSCRIPTS)


def steady(values: Array, digits: int = 3) -> Format:
    """One number of decimals for a whole series, which gives that many digits of the value that it settles on."""
    sizes = np.abs(values[np.isfinite(values)])
    if not sizes.any():
        return significant
    early, last = sizes[:4].max() or sizes.max(), sizes[-1]
    at_rest = last > 1e-9 * early and np.ptp(sizes[-2:]) < 0.01 * last
    settled = last if at_rest or 1e-3 * early < last < 1e3 * early else early
    decimals = max(digits - 1 - math.floor(math.log10(settled)), 0)
    plain = SMALLEST_PLAIN <= settled < LARGEST_PLAIN and decimals <= MOST_DECIMALS

    def text(value: float) -> str:
        if plain and abs(value) < min(1e3 * max(settled, 1), LARGEST_PLAIN):
            return fixed(value, decimals)
        return significant(value if abs(value) > 1e-9 * settled else 0.0, digits)

    return text


def weighted_sum(weights: Sequence[float], terms: Sequence[str], formats: Sequence[Format]) -> str:
    """4.85 − 0.52x, and never 4.85 + −0.52x. The first weight is the intercept."""
    total = formats[0](weights[0])
    for weight, term, text in zip(weights[1:], terms[1:], formats[1:], strict=True):
        number = text(weight)
        gap = " " if "×" in number and not term.startswith(" ") else ""
        total += f" {'−' if number.startswith('−') else '+'} {number.lstrip('−')}{gap}{term}"
    return total
