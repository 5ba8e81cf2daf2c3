"""The rows of the equation panel: the model, the cost and the update rule, and then this step's numbers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdanim.draw.hypothesis import feature_symbols, linked, scaling_rule
from gdanim.draw.page.maths import Piece, pieces_of
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import brief, significant, steady
from gdanim.recording.equation import Equation
from gdanim.recording.fit import STEP, Fit
from gdanim.recording.run import Run, State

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
    parameter = picture.notation.parameter + "′" * run.scaled
    symbols = str.maketrans({"θ": parameter, "α": picture.notation.rate, "J": picture.cost_symbol})
    return pieces_of(tex.translate(symbols))


def _definitions(picture: Picture, run: Run) -> list[Row]:
    say, fit, function = picture.say, run.fit, picture.recording.function
    if function:
        symbols, vector = picture.parameters(run, run.scaled), picture.notation.parameter
        formula = (
            f"{picture.cost_title} = {picture.written(function.formula)}" if function.formula else picture.cost_title
        )
        listed = ", ".join(symbols if len(symbols) <= MOST_TERMS else [*symbols[:2], "…", symbols[-1]])
        named = [] if symbols == (vector,) else [Row(say("parameters"), [Piece(f"{vector} = ({listed})")], 1)]
        return [Row(say("cost function"), [Piece(formula)], 4), *named]
    if fit is None:
        return []
    # The residual needs brackets, unless it stands between some already.
    cost = re.sub(r"\br\b", "(h(x) - y)", re.sub(r"(?<=[(|])r(?=[)|])", "h(x) - y", fit.loss_tex))
    penalty = f" + {fit.penalty.tex}" if fit.penalty else ""
    scaling = [Row(say("scaling"), [Piece(scaling_rule(picture, run))], 2)] if run.scaled else []
    hypothesis = Row(say("hypothesis"), [Piece(_hypothesis(picture, run, fit))], 3)
    rows = [*scaling, hypothesis, Row(say("cost function"), _tex(picture, run, f"J = {cost}{penalty}"), 4)]
    asides = ["signed classes"] * (fit.link is STEP) + ["free intercepts"] * bool(fit.penalty and not fit.weights.all())
    return rows + [Row(say("cost function"), [Piece(say(aside))], 3) for aside in asides]


def _hypothesis(picture: Picture, run: Run, fit: Fit) -> str:
    form, inner = fit.form, "x′" if run.scaled else "x"
    if form.formula:
        return f"h(x) = {linked(fit, picture.written(form.formula))}"
    if form.layers:
        for _ in form.layers.widths[1:-1]:
            inner = f"{form.layers.activation}(W {inner} + b)"
    total = _sum_of_terms(picture, run, fit.equation) if fit.equation and fit.heads == 1 else f"W {inner} + b"
    if form.layers and run.scaling == "whiten" and fit.link.is_identity:
        total = f"{brief(run.to_data(np.ones(len(run.parameters)))[-1], 3)} × ({total})"
    return f"h(x) = {linked(fit, 'z')}, z = {total}" if fit.link is STEP else f"h(x) = {linked(fit, total)}"


def _sum_of_terms(picture: Picture, run: Run, equation: Equation) -> str:
    terms = replace(equation, centre=0 * equation.centre).terms(feature_symbols(len(equation.centre)))
    if run.scaled:  # each term by itself
        forms = ("{}" if not degree else "{}′" if degree == 1 else "({})′" for degree in equation.powers.sum(axis=1))
        terms = [form.format(term) for form, term in zip(forms, terms, strict=True)]
    parts = [symbol + term for symbol, term in zip(picture.parameters(run, run.scaled), terms, strict=True)]
    return " + ".join(parts if len(parts) <= MOST_TERMS else [*parts[:2], "…", parts[-1]])


def _update(picture: Picture, run: Run) -> list[Row]:
    say, rule, rows = picture.say, run.rule, []
    if rule is None:
        return []
    lr, batch, sigma, clip = (run.settings.get(name) for name in ("lr", "batch", "noise", "clip"))
    if rule.schedule and lr:
        is_a_sum = re.search("[+−,]", re.sub(r"\(.*\)", "", rule.schedule))
        factor = f"({rule.schedule})" if is_a_sum else rule.schedule
        rows.append(Row(say("schedule"), [Piece(f"{picture.notation.rate} = {brief(lr)} × {factor}")], 3))
    if rule.is_plain and not run.noisy and not rule.shrinks and not clip:
        return [*rows, Row(say("update"), _tex(picture, run, r"θ := θ - α\,\frac{∂J}{∂θ}"), 6)]

    asides = [say("on the batch", size=batch)] * isinstance(batch, int) + [say("without l1")] * rule.shrinks
    noise = f" + N(0, {brief(sigma)}²)" if sigma else ""
    gradient = _tex(picture, run, f"g = ∂J / ∂θ{noise}") + [Piece(say("comma") + aside) for aside in asides]
    rows.append(Row(say("gradient"), gradient, 5 if run.noisy else 2))
    if clip:
        rows.append(Row(say("clipping"), _tex(picture, run, rf"g := g × \min(1, {brief(clip)}\,/\,|g|)"), 5))
    title = say("update") if rule.is_plain else say(f"name {rule.title}", or_else=rule.title)
    if not rule.lines:
        return [*rows, Row(title, [Piece(say("own rule"))], 6)]
    lines = (r"θ := \mathrm{shrink}(θ - α\,g,\ α\,λ)",) if rule.shrinks else rule.lines
    return rows + [Row(title, _tex(picture, run, line), 6) for line in lines]


def sums_of(picture: Picture, runs: Sequence[StyledRun]) -> list[Sum]:
    """Lines for the first parameters of one run, or for the last parameter of each of several."""
    if len(runs) > 1 and picture.comparison:
        return [Sum(styled, _step(picture, styled, len(styled.run.path[0]) - 1)) for styled in runs]
    styled, sums = min(runs, key=lambda each: each.run.costs[-1]), []
    heavy = styled.run.rule is not None and styled.run.rule.is_heavy
    for j in range(min(len(styled.run.path[0]), MOST_PARAMETERS // (1 + heavy))):
        sums += [Sum(None, _velocity(picture, styled, j))] * heavy + [Sum(None, _step(picture, styled, j))]
    return sums


def _signed(text: str) -> str:
    return f"({text})" if text.startswith("−") else text


def _velocity(picture: Picture, styled: StyledRun, j: int) -> Callable[[Run, State], str]:
    name = f"v({picture.parameters(styled.run, styled.run.scaled)[j]})"

    def text(run: Run, state: State) -> str:
        if state.velocity is None or state.gradient is None or run.trajectory.velocities is None:
            return ""
        before = run.trajectory.velocities[state.index - 1, j] if state.index else 0
        old, pull, new = (significant(value) for value in (before, state.gradient[j], state.velocity[j]))
        return f"{name} := {brief(run.settings['momentum'])} × {_signed(old)} + {_signed(pull)} = {new}"

    return text


def _step(picture: Picture, styled: StyledRun, j: int) -> Callable[[Run, State], str]:
    name, values = picture.parameters(styled.run, styled.run.scaled)[j], np.abs(styled.run.path[: styled.framed, j])
    number = steady(np.full(2, max(values[-1], values.max() / 3)), 4)

    def text(run: Run, state: State) -> str:
        if state.next is None:
            return f"{name} = {number(state.w[j])}"
        move = state.w[j] - state.next[j]
        digits = max(len(re.sub(r"\D", "", number(move).partition("×")[0]).lstrip("0")), 4)  # for the sum to add up
        taken = _signed(significant(move, digits))
        # As the rate times the gradient or the velocity, where that is just what the step was.
        pull = state.gradient if state.velocity is None else state.velocity
        if pull is not None and state.lr:
            product = f"{brief(state.lr)} × {_signed(significant(pull[j], digits))}"
            if abs(state.lr * pull[j] - move) <= 1e-9 * (abs(move) + abs(state.w[j])):
                taken = product
            elif run.rule and run.rule.shrinks:
                return f"{name} := shrink({number(state.w[j])} − {product}) = {number(state.next[j])}"
        return f"{name} := {number(state.w[j])} − {taken} = {number(state.next[j])}"

    return text
