"""A run's model as text, with its numbers at a step."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.page.text import Typesetter
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.notation import subscripted
from gdanim.draw.style.numbers import Format, brief, steady, weighted_sum
from gdanim.recording.equation import USUAL_DIGITS, Equation
from gdanim.recording.fit import Fit
from gdanim.recording.run import Run, State

MOST_TERMS = 8
YEAR = 365.25  # days
LONG_NUMBER = re.compile(r"(?<=[−+] )\d{5,}")  # in (x − 1700000000)
GROUPED_YEAR = re.compile(r"^([12]),(\d{3})(?![\d,])")
Words = Callable[[State], str]


class Wording(NamedTuple):
    text: Words
    width: float  # the most that it needs
    size: float

    @classmethod
    def first_fitting(
        cls, tries: Iterable[tuple[Words, float, float]], styled: StyledRun, type_: Typesetter
    ) -> "Wording | None":
        """Each try has its room and its size. The numbers of a diverging run need fit only at first."""
        rows = {min(row, styled.framed - 1) for row in (0, 1, 2, styled.framed // 2, styled.framed)}
        states = [styled.run.state_at(styled.times[row]) for row in rows]
        for text, room, size in tries:
            if (width := max(type_.width(text(state), size, True) for state in states)) <= room:
                return cls(text, room if styled.diverges else min(width + size, room), size)
        return None


def hypotheses(picture: Picture, styled: StyledRun, whole: bool = False) -> list[Words]:
    """Ways to write it, from the fullest to the shortest. With `whole`, only those that leave no term out."""
    run, fit = styled.run, styled.run.fit
    if not run.shows_parameters:
        return []
    if fit and (layers := fit.form.layers):
        units = picture.say("hidden units", widths=" + ".join(map(str, layers.widths[1:-1])))
        return [lambda state: units]
    if whole and len(run.parameters) > MOST_TERMS:
        return []
    if fit and fit.equation:
        return _sums(picture, styled, fit, fit.equation) if fit.heads == 1 else []
    names = picture.parameters(run)[:MOST_TERMS]
    formats = list(map(steady, run.params[: styled.framed].T[:MOST_TERMS], run.digits))

    def numbers(state: State) -> list[str]:
        """A parameter may be a year, so four digits are not grouped."""
        return [GROUPED_YEAR.sub(r"\1\2", text(value)) for text, value in zip(formats, state.params, strict=False)]

    def listed(state: State) -> str:
        return ", ".join(f"{name} = {value}" for name, value in zip(names, numbers(state), strict=True))

    if not (fit and (formula := fit.form.formula)):
        return [listed]

    def written(left: str, features: dict[str, str]) -> Words:
        def text(state: State) -> str:
            values = dict(zip(run.parameters, numbers(state), strict=False))
            return f"{left} = {linked(fit, formula.pretty(features | values))}"

        return text

    x = _names(picture, fit)
    named = [written(_outcome(picture, fit), {"x": x[0]})] if len(x) == 1 and x[0].isalpha() else []
    return [*named, written(_outcome_symbol(fit), {}), listed]


def _outcome(picture: Picture, fit: Fit) -> str:
    """What the model gives, in the table's own words."""
    classes = picture.classes_of(fit.data.y)
    if not classes:
        return picture.name_of(fit.data.y.name)
    return f"P({classes[-1]})" if fit.link.is_probability else _outcome_symbol(fit)


def _outcome_symbol(fit: Fit) -> str:
    return "P" if fit.link.is_probability else "z" if fit.data.y.classes and fit.link.is_identity else "y"


def _names(picture: Picture, fit: Fit) -> list[str]:
    """Of the features. One that holds a sign is put in brackets."""
    names = (picture.say("days") if column.dates else picture.name_of(column.name) for column in fit.data.x)
    return [f"({name})" if re.search("[-+−]", name) else name for name in names]


def linked(fit: Fit, output: str) -> str:
    return f"{fit.link.symbol}({output})" if fit.link.symbol else output


def feature_symbols(count: int) -> list[str]:
    return ["x"] if count == 1 else [subscripted("x", j + 1) for j in range(count)]


def formats_of(styled: StyledRun, equation: Equation) -> list[Format]:
    """Of its first coefficients. A scaled line has the digits of the best one, so that its figures agree."""
    rows = np.unique(np.minimum([0, 1, 2, 3, max(styled.framed - 2, 0), styled.framed - 1], styled.framed - 1))
    points, fit = styled.run.path[rows], styled.run.fit
    if styled.run.scaled and fit and fit.is_line and fit.best is not None:
        points = np.vstack([points, fit.best, fit.best])
    series = equation.coefficients(points)[:, 0]
    digits = equation.digits - (equation.digits == USUAL_DIGITS and not equation.cancels)
    return [steady(values, digits) for values in series.T[:MOST_TERMS]]


def _sums(picture: Picture, styled: StyledRun, fit: Fit, equation: Equation) -> list[Words]:
    names, symbols = _names(picture, fit), feature_symbols(len(fit.data.x))
    if fit.is_line and fit.data.x[0].dates and "equation" not in picture.look.panels:  # whose sums are in days
        equation, names[0] = _in_dates(picture, equation, fit.data.x[0].values)
    formats = formats_of(styled, equation)
    if fit.penalty.l1:  # a weight that it has removed is just zero
        formats = [partial(_or_zero, text) for text in formats]

    def written(left: str, names: list[str]) -> Words:
        terms = [LONG_NUMBER.sub(lambda x0: f"{int(x0[0]):,}", term) for term in equation.terms(names)[:MOST_TERMS]]
        terms = terms if _are_letters(names) else [f" × {term}" for term in terms]

        def text(state: State) -> str:
            total = weighted_sum(equation.coefficients(state.position)[0, :MOST_TERMS].tolist(), terms, formats)
            return f"{left} = {linked(fit, total + ' + …' * (len(equation.powers) > MOST_TERMS))}"

        return text

    # A power or a product of longer names could be misread.
    is_clear = fit.is_straight or _are_letters(names) or (len(names) == 1 and names[0].isidentifier())
    outcomes = (_outcome(picture, fit), _outcome_symbol(fit))
    named = [written(left, names) for left in outcomes if is_clear and (left == outcomes[0] or left not in names)]
    if any(column.dates for column in fit.data.x) and named:  # a bare x would not say what it counts
        return named
    return [*named[: 2 if len(names) > 1 else 1], written(outcomes[1], symbols)]


def spans_years(days: Array) -> bool:
    return bool(np.ptp(days) >= 3 * YEAR)


def _in_dates(picture: Picture, equation: Equation, days: Array) -> tuple[Equation, str]:
    """A line in the terms of its axis, and the name of its x: years from a round year, or days from the first."""
    first = np.datetime64(int(np.floor(days.min())), "D")
    if not spans_years(days):
        return equation.counted_from(first.astype(int), 1), picture.say("days since", date=first)
    every = 10 if np.ptp(days) > 20 * YEAR else 1
    year = np.datetime64(every * int(np.ceil(days.min() / YEAR / every)), "Y")
    return equation.counted_from(year.astype("M8[D]").astype(int), YEAR), picture.say("years since", date=year)


def _are_letters(names: list[str]) -> bool:
    return all(re.fullmatch("[A-Za-z][₀-₉]*", name) for name in names)


def _or_zero(text: Format, value: float) -> str:
    return text(value) if value else "0"


def scaling_rule(picture: Picture, run: Run) -> str:
    """What a prime means."""
    if run.fit is None or not run.fit.is_line or run.scaling != "on" or run.fit.data.x[0].dates:
        return picture.say(f"primes {run.scaling}")
    x = np.delete(run.fit.data.x[0].values, run.fit.held_out)
    mean, sd = float(x.mean()), float(x.std()) or 1
    digits = 3 + max(int(np.log10(abs(mean) / sd + 1)), 0)
    return f"x′ = (x {'+' if mean < 0 else '−'} {brief(abs(mean), digits)}) / {brief(sd, 3)}"
