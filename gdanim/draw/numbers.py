"""Numbers as text: short for reading, or of a fixed width so that a live one does not jitter."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from gdanim.fit.objectives import Array
from gdanim.fit.problem import Problem

Format = Callable[[float], str]


def short(value: float, digits: int = 4) -> str:
    """Up to that many digits, but every digit of a moderate whole part: 25792, 0.0243, 1.5e-7."""
    whole = 10**digits <= abs(value) + 0.5 < 1e7
    return _trim_exponent(f"{value + 0.0:.0f}" if whole else f"{value + 0.0:.{digits}g}")


def typeset(text: str) -> str:
    return text.replace("-", "−")


def steady(values: Array, signed: bool = True, digits: int = 4) -> Format:
    """One width for a whole series, with that many digits of the value that it settles on.

    Larger values give up decimals, and then turn to powers of ten, to stay that wide.
    """
    sizes = np.abs(values[np.isfinite(values)]) if np.isfinite(values).any() else np.zeros(1)
    early, last = sizes[:4].max(), sizes[-1]
    at_rest = last > 1e-12 * early and np.ptp(sizes[-2:]) < 0.01 * last
    settled = last if at_rest or not early or 1e-5 * early < last < 1e4 * early else early
    magnitude = math.floor(math.log10(settled)) if settled else 0
    plain = -3 <= magnitude < digits + 4
    travel = max(np.ptp(sizes), 1e-4 * settled) or 1  # from 2018 to 2020 takes more than four digits to follow
    decimals = max(digits - 1 - magnitude, 2 - math.floor(math.log10(travel)) if np.ptp(sizes) else 0, 0)
    width = max(len(f"{settled:.{decimals}f}"), len(f"{min(sizes.max(), 99999):.0f}")) if plain else digits + 4
    width = max(width, 6 if sizes.max() >= 10**width else 5)
    has_sign = signed and bool((values < 0).any())

    def text(value: float) -> str:
        forms = [f"{abs(value):.{d}f}" for d in range(decimals, -1, -1)] if plain else []
        if not forms or len(forms[-1]) > width:
            forms = [_trim_exponent(f"{abs(value):.{d}e}") for d in range(digits - 1, -1, -1)]
        size = next((form for form in forms if len(form) <= width), forms[-1])
        sign = "-" if has_sign and value < 0 and float(size) else ""
        return typeset((sign + size).rjust(width + has_sign))

    return text


def four_digits(value: float) -> str:
    """Four digits, trailing zeros kept, in at most ten characters."""
    text = f"{value:.0f}" if 999.5 <= abs(value) < 1e7 else f"{value + 0.0:#.{4 if abs(value) > 1e-99 else 3}g}"
    return typeset(_trim_exponent(text))


def weighted_sum(w: Sequence[float], terms: Sequence[str], formats: Sequence[Format]) -> str:
    """4.85 − 0.52x, never 4.85 + -0.52x. All formats but the first are given a size with no sign."""
    total = formats[0](w[0])
    for weight, term, text in zip(w[1:], terms[1:], formats[1:], strict=True):
        number = text(abs(weight))
        times = "·" if "e" in number and term[0] != " " else ""  # 2e−7x would read as a power of x
        total += f" {'−' if weight < 0 else '+'} {number}{times}{term}"
    return total


def digits_needed(problem: Problem) -> list[int]:
    """For each parameter: four, or more where large terms cancel, as with dates, so that the equation holds."""
    standard = problem.standardised
    if standard is None or standard.to_standard is None or problem.optimum is None:
        return [4] * len(problem.parameters)
    sizes = np.abs(problem.optimum * standard.to_standard[0]) / standard.scale(standard.start)
    return [4 + min(math.ceil(math.log10(max(size / 20, 1))), 9) for size in sizes]


def equation(problem: Problem, w: Array) -> str:
    """The model or the point at `w`, in plain characters that any console has."""
    digits = 2 + max(digits_needed(problem))
    if not (problem.model and problem.model.terms):
        return ", ".join(f"{name} = {short(v, digits)}" for name, v in zip(problem.parameters, w, strict=True))
    terms = [re.sub("[⁰¹²³⁴-⁹]+", r"^\g<0>", term).translate(_PLAIN) for term in problem.model.terms]
    total = weighted_sum(w.tolist(), [f" {term}" for term in terms], [lambda v: short(v, digits)] * len(w))
    return (f"p = sigmoid({total})" if problem.model.data.y.classes else f"y = {total}").replace("−", "-")


_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)


def _trim_exponent(text: str) -> str:
    return re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text)
