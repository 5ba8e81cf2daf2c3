"""The rows of the equation panel: the model, the cost and the update rule, and then this step's numbers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdanim.draw.hypothesis import feature_symbols, scaling_rule
from gdanim.draw.page.maths import Piece, pieces_of
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import brief, significant, steady
from gdanim.fit.equation import Equation
from gdanim.fit.models import Linear, Network, Typed
from gdanim.fit.optimizers import GD, VELOCITY
from gdanim.fit.recording import Run, State

MOST_TERMS, MOST_PARAMETERS = 4, 4


class Row(NamedTuple):
    label: str
    pieces: list[Piece]
    need: int  # from 1 to 6; the rows with the least go first when there is no room


class Sum(NamedTuple):
    """A line of live numbers."""

    styled: StyledRun | None  # None for whichever run a sweep is at
    text: Callable[[Run, State], str]


def rows_of(picture: Picture, runs: Sequence[StyledRun]) -> list[Row]:
    """Each row once, however many runs share it."""
    rows = [row for part in (_definitions, _update) for styled in runs[:12] for row in part(picture, styled.run)]
    return list({(row.label, *row.pieces): row for row in rows}.values())


def _tex(picture: Picture, run: Run, tex: str) -> list[Piece]:
    """Written here in θ, α and J, and shown in the chosen notation."""
    parameter = picture.notation.parameter + "′" * run.problem.scaled
    symbols = str.maketrans({"θ": parameter, "α": picture.notation.rate, "J": picture.cost_symbol})
    return pieces_of(tex.translate(symbols))


def _definitions(picture: Picture, run: Run) -> list[Row]:
    say, task, function = picture.say, run.problem.task, run.problem.function
    if function:
        symbols, vector = picture.parameters(run.problem), picture.notation.parameter
        formula = f"{picture.cost_title} = {function.formula.pretty()}" if function.formula else function.name
        listed = ", ".join(symbols if len(symbols) <= MOST_TERMS else [*symbols[:2], "…", symbols[-1]])
        named = [] if symbols == (vector,) else [Row(say("parameters"), [Piece(f"{vector} = ({listed})")], 1)]
        return [Row(say("cost function"), [Piece(formula)], 4), *named]
    assert task is not None
    # The residual needs brackets, unless it stands between some already.
    cost = re.sub(r"\br\b", "(h(x) - y)", re.sub(r"(?<=[(|])r(?=[)|])", "h(x) - y", task.loss.tex))
    penalty = f" + {task.penalty.tex}" if task.penalty else ""
    scaling = [Row(say("scaling"), [Piece(scaling_rule(picture, run.problem))], 2)] if run.problem.scaled else []
    hypothesis = Row(say("hypothesis"), [Piece(_hypothesis(picture, run))], 3)
    return [*scaling, hypothesis, Row(say("cost function"), _tex(picture, run, f"J = {cost}{penalty}"), 4)]


def _hypothesis(picture: Picture, run: Run) -> str:
    task, total = run.problem.task, "x′" if run.problem.scaled else "x"
    assert task is not None
    if isinstance(task.model, Typed):
        return f"h(x) = {task.model.formula.pretty()}"
    if isinstance(task.model, Network):
        for _ in task.model.widths[1:-1]:
            total = f"{task.model.activation}(W {total} + b)"
    total = (
        _sum_of_terms(picture, run) if isinstance(task.model, Linear) and task.model.heads == 1 else f"W {total} + b"
    )
    link = "" if not task.data.y.classes else "σ" if task.model.heads == 1 else "softmax"
    return f"h(x) = {link}({total})" if link else f"h(x) = {total}"


def _sum_of_terms(picture: Picture, run: Run) -> str:
    equation = Equation.of(run)
    assert equation is not None
    terms = replace(equation, centre=0 * equation.centre).terms(feature_symbols(len(equation.centre)))
    if run.problem.scaled:  # each term by itself
        forms = ("{}" if not degree else "{}′" if degree == 1 else "({})′" for degree in equation.powers.sum(axis=1))
        terms = [form.format(term) for form, term in zip(forms, terms, strict=True)]
    parts = [symbol + term for symbol, term in zip(picture.parameters(run.problem), terms, strict=True)]
    return " + ".join(parts if len(parts) <= MOST_TERMS else [*parts[:2], "…", parts[-1]])


def _update(picture: Picture, run: Run) -> list[Row]:
    say, setup, optimizer, task = picture.say, run.setup, run.setup.optimizer, run.problem.task
    if optimizer is None:
        return []
    rows = []
    if setup.schedule and setup.lr:
        factor = setup.schedule.text
        factor = f"({factor})" if re.search("[+−,]", re.sub(r"\(.*\)", "", factor)) else factor
        rows.append(Row(say("schedule"), [Piece(f"{picture.notation.rate} = {brief(setup.lr)} × {factor}")], 3))
    shrinks = task and task.penalty.l1 and "shrink" in optimizer.wants
    if optimizer is GD and not setup.noisy and not shrinks:
        return [*rows, Row(say("update"), _tex(picture, run, r"θ := θ - α\,\frac{∂J}{∂θ}"), 6)]

    asides = [say("on the batch", size=setup.batch) if setup.batch else "", say("without l1") if shrinks else ""]
    noise = f" + N(0, {brief(setup.noise)}²)" if setup.noise else ""
    gradient = _tex(picture, run, f"g = ∂J / ∂θ{noise}") + [Piece(say("comma") + aside) for aside in asides if aside]
    rows.append(Row(say("gradient"), gradient, 5 if setup.noisy else 2))
    title = say("update") if optimizer is GD else say(f"name {optimizer.title}", or_else=optimizer.title)
    if not optimizer.rule:
        return [*rows, Row(title, [Piece(say("own rule"))], 6)]
    rule = (r"θ := \mathrm{shrink}(θ - α\,g,\ α\,λ)",) if shrinks else optimizer.rule
    return rows + [Row(title, _tex(picture, run, part), 6) for part in rule]


def sums_of(picture: Picture, runs: Sequence[StyledRun]) -> list[Sum]:
    """Lines for the first parameters of one run, or for the last parameter of each of several."""
    if len(runs) > 1 and not picture.recording.sweep:
        return [Sum(styled, _step(picture, styled, len(styled.run.path[0]) - 1)) for styled in runs]
    styled, sums = min(runs, key=lambda each: each.run.costs[-1]), []
    heavy = styled.run.setup.optimizer is not None and VELOCITY in styled.run.setup.optimizer.rule
    for j in range(min(len(styled.run.path[0]), MOST_PARAMETERS // (1 + heavy))):
        sums += [Sum(None, _velocity(picture, styled, j))] * heavy + [Sum(None, _step(picture, styled, j))]
    return sums


def _signed(text: str) -> str:
    return f"({text})" if text.startswith("−") else text


def _velocity(picture: Picture, styled: StyledRun, j: int) -> Callable[[Run, State], str]:
    name = f"v({picture.parameters(styled.run.problem)[j]})"

    def text(run: Run, state: State) -> str:
        if state.velocity is None or state.gradient is None or run.trajectory.velocities is None:
            return ""
        before = run.trajectory.velocities[state.index - 1, j] if state.index else 0
        old, pull, new = (significant(value) for value in (before, state.gradient[j], state.velocity[j]))
        return f"{name} := {brief(run.setup.momentum or 0)} × {_signed(old)} + {_signed(pull)} = {new}"

    return text


def _step(picture: Picture, styled: StyledRun, j: int) -> Callable[[Run, State], str]:
    name, values = picture.parameters(styled.run.problem)[j], np.abs(styled.run.path[: styled.framed, j])
    number = steady(np.full(2, max(values[-1], values.max() / 3)), 4)

    def text(run: Run, state: State) -> str:
        if state.next is None:
            return f"{name} = {number(state.w[j])}"
        move = state.w[j] - state.next[j]
        taken = _signed(significant(move, 4))
        # As the rate times the gradient or the velocity, where that is just what the step was.
        pull = state.gradient if state.velocity is None else state.velocity
        if pull is not None and state.lr and abs(state.lr * pull[j] - move) <= 1e-9 * (abs(move) + abs(state.w[j])):
            taken = f"{brief(state.lr)} × {_signed(significant(pull[j], 4))}"
        return f"{name} := {number(state.w[j])} − {taken} = {number(state.next[j])}"

    return text
