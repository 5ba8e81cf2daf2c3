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
from gdanim.fit.equation import USUAL_DIGITS, Equation
from gdanim.fit.models import Network, Typed
from gdanim.fit.models.linear import monomials
from gdanim.fit.problem import Problem
from gdanim.fit.recording import State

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
    run, task = styled.run, styled.run.problem.task
    if task and isinstance(task.model, Network):
        shape = picture.say("network", widths="–".join(map(str, task.model.widths)), activation=task.model.activation)
        return [lambda state: shape]
    if task and (equation := Equation.of(run)):
        return _sums(picture, styled, equation) if task.model.heads == 1 else []
    names = picture.parameters(task.pose("off") if task else run.problem)[:MOST_TERMS]
    formats = [steady(values) for values in run.params[: styled.framed].T[:MOST_TERMS]]

    def values(state: State) -> dict[str, str]:
        return {name: text(value) for name, text, value in zip(names, formats, state.params, strict=False)}

    def listed(state: State) -> str:
        return ", ".join(f"{name} = {value}" for name, value in values(state).items())

    if task and isinstance(model := task.model, Typed):
        return [lambda state: f"h(x) = {model.formula.pretty(values(state))}", listed]
    return [listed]


def feature_symbols(count: int) -> list[str]:
    return ["x"] if count == 1 else [subscripted("x", j + 1) for j in range(count)]


def _sums(picture: Picture, styled: StyledRun, equation: Equation) -> list[Words]:
    task = styled.run.problem.task
    assert task is not None
    rows = np.unique(np.minimum([0, 1, 2, 3, max(styled.framed - 2, 0), styled.framed - 1], styled.framed - 1))
    series = equation.coefficients(styled.run.path[rows])[:, 0]
    largest = np.abs(monomials(equation.powers, task.features[task.sample] - equation.centre).T * series[-1]).max()
    digits = equation.digits - (equation.digits == USUAL_DIGITS and largest < 10 * task.reach)
    formats = [steady(values, digits) for values in series.T[:MOST_TERMS]]

    def written(names: list[str], count: int, lead: str, joint: str = "") -> Words:
        terms = [joint + LONG_NUMBER.sub(lambda x0: f"{int(x0[0]):,}", term) for term in equation.terms(names)[:count]]

        def text(state: State) -> str:
            total = weighted_sum(equation.coefficients(state.w)[0, :count].tolist(), terms, formats[:count])
            total += " + …" if count < len(equation.powers) else ""
            return lead + (f"σ({total})" if task.data.y.classes else total)

        return text

    count, symbols = min(len(equation.powers), MOST_TERMS), feature_symbols(len(task.data.x))
    choices = [written(symbols, count, "h(x) = "), written(symbols, count, "h = ")]
    if len(symbols) > 1 and equation.powers.sum(axis=1).max() == 1:
        choices.insert(0, written([picture.name_of(column.name) for column in task.data.x], count, "h = ", " "))
    return choices + [written(symbols, fewer, "h = ") for fewer in range(count - 1, 2, -1)]


def scaled_line(styled: StyledRun) -> Words:
    """In the parameters in which it descends."""
    task, formats = styled.run.problem.task, [steady(values) for values in styled.run.path[: styled.framed].T]
    form = "h = σ({})" if task and task.data.y.classes else "h = {}"
    return lambda state: form.format(weighted_sum(state.w.tolist(), ["", "x′"], formats))


def scaling_rule(picture: Picture, problem: Problem) -> str:
    """What a prime means."""
    if not (problem.task and problem.scaled):
        return ""
    if len(problem.parameters) > 2 or problem.scaling != "on" or problem.task.data.x[0].dates:
        return picture.say(f"primes {problem.scaling}")
    mean, sd = problem.change.forward[:, 1]
    digits = 3 + max(int(np.log10(abs(mean) / sd + 1)), 0)
    return f"x′ = (x {'+' if mean < 0 else '−'} {brief(abs(mean), digits)}) / {brief(sd, 3)}"
