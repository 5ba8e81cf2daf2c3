"""The hypothesis, the cost and the update rule, with this step's numbers filled in."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist

from gdanim.draw.actor import Actor
from gdanim.draw.cast import Cast
from gdanim.draw.layout import Box
from gdanim.draw.numbers import Format, four_digits, short, steady, typeset
from gdanim.draw.sheet import Cell, Moment, Sheet, Update
from gdanim.fit.optimizers import OPTIMIZERS

LABEL_SIZE, MATH_SIZE, LIVE_SIZE, LIVE_ROW = 13.5, 17, 14.5, 23
MOST_PARAMETERS = 4
LONGEST_TYPED = 380  # points; a longer formula shrinks by itself, not with everything else
SUMS = {
    "half-mse": r"\dfrac{1}{2m}\,\Sigma_i\,(h(x_i) - y_i)^2",
    "mse": r"\dfrac{1}{m}\,\Sigma_i\,(h(x_i) - y_i)^2",
    "half-sse": r"\dfrac{1}{2}\,\Sigma_i\,(h(x_i) - y_i)^2",
    "log-loss": r"-\dfrac{1}{m}\,\Sigma_i\,[y_i \log h(x_i) + (1 - y_i) \log(1 - h(x_i))]",
}


@dataclass(frozen=True)
class Row:
    label: str
    text: str
    math: bool = True  # never for what a user typed

    @property
    def height(self) -> float:
        return 47 if r"\dfrac" in self.text else 36 if r"\sqrt" in self.text else 30


def panel(sheet: Sheet, cell: Cell) -> Update:
    cast, box = sheet.cast, cell.box
    rows, sums = [*_definitions(cast), *_rules(cast, cell.actors)], _sums(cast, cell.actors)
    indent = max(sheet.measure(row.label, LABEL_SIZE) for row in rows) + 14
    width = indent + max(
        min(sheet.measure(row.text, MATH_SIZE, math=row.math), np.inf if row.math else LONGEST_TYPED) for row in rows
    )
    height = sum(row.height for row in rows)
    live_width, live_height = (max(len(text(0)) + 1 for _, text in sums) * 0.61 * LIVE_SIZE, len(sums) * LIVE_ROW + 8)

    stacked = min(box.width / max(width, live_width), box.height / (height + live_height))
    abreast = min(box.width / (width + 40 + live_width), box.height / max(height, live_height))
    zoom = min(max(stacked, abreast), 1.6)
    if stacked >= min(abreast, 1.6):
        top = box.top + (box.height - zoom * (height + live_height)) / 2
        live = Box(box.left, top + zoom * (height + 8), box.width, 0)
    else:
        top = box.top + (box.height - zoom * height) / 2
        live = box.inset(left=zoom * (width + 40), top=(box.height - zoom * live_height) / 2)

    for row in rows:
        baseline = top + zoom * (row.height / 2 + 5)
        sheet.text(box.left, baseline, row.label, zoom * LABEL_SIZE, cast.theme.muted)
        left, room = box.left + zoom * indent, 0 if row.math else 1.03 * zoom * (width - indent)
        sheet.text(left, baseline, row.text, zoom * MATH_SIZE, cast.theme.ink, room=room, parse_math=row.math)
        top += zoom * row.height
    size = min(sheet.mono_size(text(0) + " ", zoom * LIVE_SIZE, live.width) for _, text in sums)
    letterings = [
        sheet.lettering(live.left, live.top + zoom * (LIVE_ROW * index + 16), size, actor.colour, bold=True)
        for index, (actor, _) in enumerate(sums)
    ]

    def update(moment: Moment) -> Iterator[Artist]:
        for lettering, (actor, text) in zip(letterings, sums, strict=True):
            yield lettering.showing(text(actor.at(moment.step)))

    return update


def _tex(cast: Cast, text: str) -> str:
    """Written here in θ, α and J, and shown in the chosen notation."""
    symbols = {"θ": cast.notation.parameter, "α": cast.notation.rate, "J": cast.cost_symbol}
    return "$" + "".join(symbols.get(character, character) for character in text).replace(":=", r":\!\!\!=") + "$"


def _definitions(cast: Cast) -> list[Row]:
    problem, words = cast.problem, cast.words
    vector = [Row(words.parameters, f"{cast.notation.parameter} = ({', '.join(cast.parameters)})", math=False)]
    vector *= cast.parameters != (cast.notation.parameter,)
    if problem.model is None:
        return [Row(words.cost_function, f"{cast.cost_title} = {cast.formula}", math=False), *vector]
    cost = Row(words.cost_function, _tex(cast, f"J = {SUMS[problem.model.cost]}"))
    if not problem.model.terms:
        return [Row(words.hypothesis, f"h(x) = {cast.formula}", math=False), cost, *vector]
    terms = [rf"θ_{{{j}}}\,{term}" for j, term in enumerate(problem.model.terms)]
    total = " + ".join(terms if len(terms) <= MOST_PARAMETERS else [*terms[:2], r"\cdots", terms[-1]])
    scaled = all(actor.run.problem.scaled for actor in cast.actors)
    total = re.sub("x[⁰¹²³⁴-⁹]+", r"(\g<0>)", total) if scaled else total
    total = re.sub(r"θ_\{\d+\}|\(x.*?\)|x[₀-₉]*", r"\g<0>^{\\prime}", total) if scaled else total
    hypothesis = f"h(x) = σ({total})" if problem.model.data.y.classes else f"h(x) = {total}"
    scaling = [Row(words.scaling, _tex(cast, r"x' = (x - \bar x)\,/\,s_x"))] if scaled else []
    return [*scaling, Row(words.hypothesis, _tex(cast, hypothesis)), cost]


def _rules(cast: Cast, actors: Sequence[Actor]) -> list[Row]:
    optimizers = list(dict.fromkeys(actor.run.setup.optimizer for actor in actors))
    if optimizers == [OPTIMIZERS["gd"]]:
        return [Row(cast.words.update, _tex(cast, r"θ_j := θ_j - α\,\dfrac{\partial J}{\partial θ_j}"))]
    rows = [Row(cast.words.gradient, _tex(cast, r"g = \partial J\,/\,\partial θ"))]
    for optimizer in filter(None, optimizers):
        if not optimizer.rule:
            rows.append(Row(optimizer.title, cast.words.own_rule, math=False))
        # A long rule takes two rows: what it remembers, then its step.
        parts = [optimizer.rule[:-1], optimizer.rule[-1:]] if len(optimizer.rule) > 2 else [optimizer.rule]
        for label, part in zip((optimizer.title, ""), filter(None, parts), strict=False):
            rows.append(Row(label, _tex(cast, r",\quad ".join(part))))
    return rows


def _sums(cast: Cast, actors: Sequence[Actor]) -> list[tuple[Actor, Callable[[int], str]]]:
    """A line for each parameter of one run, or for the last parameter of each of several."""
    count = len(cast.parameters)
    shown = range(min(count, MOST_PARAMETERS)) if len(actors) == 1 else [count - 1]
    lines = [(actor, j, steady(actor.run.path[:, j])) for actor in actors for j in shown]
    width = max(len(number(0)) for _, _, number in lines)
    return [(actor, _sum(cast, actor, j, number, width)) for actor, j, number in lines]


def _sum(cast: Cast, actor: Actor, j: int, number: Format, width: int) -> Callable[[int], str]:
    run, setup = actor.run, actor.run.setup
    name, w = cast.parameters[j] + "′" * run.problem.scaled, run.path[:, j]

    def value(v: float) -> str:
        return number(v).rjust(width)

    if setup.optimizer is OPTIMIZERS["gd"] and (lr := setup.lr):
        rate = typeset(short(lr, 6))

        def with_gradient(step: int) -> str:
            g = setup.batch_gradient(run.path[step], step)[j]
            return f"{name} := {value(w[step])} − {rate} × {_bracketed(g)} = {value(w[step] - lr * g)}"

        return with_gradient
    return lambda step: (
        f"{name} := {value(w[step])} − {_bracketed(w[step] - w[step + 1])} = {value(w[step + 1])}"
        if step < run.last
        else f"{name}  = {value(w[step])}"
    )


def _bracketed(number: float) -> str:
    return f"({four_digits(number)})".ljust(12)
