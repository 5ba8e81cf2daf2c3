"""A run's model as text, with its numbers at a step."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from gdanim.draw.page.text import Typesetter
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.notation import subscripted
from gdanim.draw.style.numbers import brief, steady, weighted_sum
from gdanim.recording.equation import USUAL_DIGITS, Equation
from gdanim.recording.fit import Fit
from gdanim.recording.run import Run, State

MOST_TERMS = 8
LONG_NUMBER = re.compile(r"(?<=[−+] )\d{5,}")  # in (x − 1700000000)
Words = Callable[[State], str]


class Wording(NamedTuple):
    text: Words
    width: float  # the most that it needs

    @classmethod
    def first_fitting(
        cls, choices: Iterable[Words], styled: StyledRun, type_: Typesetter, room: float, size: float
    ) -> "Wording | None":
        """The numbers of a diverging run need fit only while it is in view."""
        rows = {min(row, styled.framed - 1) for row in (0, 1, 2, styled.framed // 2, styled.framed)}
        states = [styled.run.state_at(styled.times[row]) for row in rows]
        for text in choices:
            if (width := max(type_.width(text(state), size, True) for state in states)) <= room:
                return cls(text, min(max(width, type_.width(text(styled.end), size, True)) + size / 2, room))
        return None


def hypotheses(picture: Picture, styled: StyledRun) -> list[Words]:
    """Ways to write it, from the fullest to the shortest."""
    run, fit = styled.run, styled.run.fit
    if fit and (layers := fit.form.layers):
        shape = picture.say("network", widths="–".join(map(str, layers.widths)), activation=layers.activation)
        return [lambda state: shape]
    if fit and fit.equation:
        return _sums(picture, styled, fit, fit.equation) if fit.heads == 1 else []
    names = picture.parameters(run)[:MOST_TERMS]
    formats = [steady(values) for values in run.params[: styled.framed].T[:MOST_TERMS]]

    def values(state: State) -> dict[str, str]:
        return {name: text(value) for name, text, value in zip(names, formats, state.params, strict=False)}

    def listed(state: State) -> str:
        return ", ".join(f"{name} = {value}" for name, value in values(state).items())

    if fit and (formula := fit.form.formula):
        return [lambda state: f"h(x) = {linked(fit, formula.pretty(values(state)))}", listed]
    return [listed]


def linked(fit: Fit, output: str) -> str:
    return f"{fit.link.symbol}({output})" if fit.link.symbol else output


def feature_symbols(count: int) -> list[str]:
    return ["x"] if count == 1 else [subscripted("x", j + 1) for j in range(count)]


def _sums(picture: Picture, styled: StyledRun, fit: Fit, equation: Equation) -> list[Words]:
    rows = np.unique(np.minimum([0, 1, 2, 3, max(styled.framed - 2, 0), styled.framed - 1], styled.framed - 1))
    series = equation.coefficients(styled.run.path[rows])[:, 0]
    digits = equation.digits - (equation.digits == USUAL_DIGITS and not equation.cancels)
    formats = [steady(values, digits) for values in series.T[:MOST_TERMS]]

    def written(names: list[str], count: int, lead: str, joint: str = "") -> Words:
        terms = [joint + LONG_NUMBER.sub(lambda x0: f"{int(x0[0]):,}", term) for term in equation.terms(names)[:count]]

        def text(state: State) -> str:
            total = weighted_sum(equation.coefficients(state.position)[0, :count].tolist(), terms, formats[:count])
            total += " + …" if count < len(equation.powers) else ""
            return lead + linked(fit, total)

        return text

    count, symbols = min(len(equation.powers), MOST_TERMS), feature_symbols(len(fit.data.x))
    choices = [written(symbols, count, "h(x) = "), written(symbols, count, "h = ")]
    if len(symbols) > 1 and equation.powers.sum(axis=1).max() == 1:
        choices.insert(0, written([picture.name_of(column.name) for column in fit.data.x], count, "h = ", " "))
    return choices + [written(symbols, fewer, "h = ") for fewer in range(count - 1, 2, -1)]


def scaling_rule(picture: Picture, run: Run) -> str:
    """What a prime means."""
    if run.fit is None or not run.fit.is_line or run.scaling != "on" or run.fit.data.x[0].dates:
        return picture.say(f"primes {run.scaling}")
    x = np.delete(run.fit.data.x[0].values, run.fit.held_out)
    mean, sd = float(x.mean()), float(x.std()) or 1
    digits = 3 + max(int(np.log10(abs(mean) / sd + 1)), 0)
    return f"x′ = (x {'+' if mean < 0 else '−'} {brief(abs(mean), digits)}) / {brief(sd, 3)}"
