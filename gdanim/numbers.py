"""Numbers as people write them."""

import math
import re
from collections.abc import Mapping, Sequence


def short(value: float, digits: int = 4) -> str:
    """Up to that many digits, but every digit of a moderate whole part: 25792, 0.0243, 1.5e-7."""
    whole = 10**digits <= abs(value) + 0.5 < 1e7
    text = f"{value + 0.0:.0f}" if whole else f"{value + 0.0:.{digits}g}"
    return re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text)


def round_down(value: float, digits: int) -> float:
    """For a limit such as the critical rate, so that every rate under the shown one is safe."""
    return _rounded(value, digits, up=False)


def round_up(value: float, digits: int) -> float:
    return _rounded(value, digits, up=True)


def flag_value(value: object) -> str:
    """As it is typed after a flag, with every digit."""
    if isinstance(value, tuple | list):
        return ",".join(map(flag_value, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def as_flags(options: Mapping[str, Sequence[object]]) -> str:
    """Each option has one value, or one for each run. A start has commas of its own, so its flag is repeated."""
    values = {name: each if name == "start" else [each] for name, each in options.items()}
    return " ".join(f"--{name} {flag_value(value)}" for name, each in values.items() for value in each)


def _rounded(value: float, digits: int, up: bool) -> float:
    exponent = math.floor(math.log10(value)) - digits + 1
    figures = round(value / 10.0**exponent, 6)  # 0.9999999999999998 is 1
    return float(f"{math.ceil(figures) if up else math.floor(figures)}e{exponent}")
