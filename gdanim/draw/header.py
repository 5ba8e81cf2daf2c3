"""The title, the step, and the live numbers of each run."""

from collections.abc import Callable, Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D

from gdanim.draw.actor import Actor
from gdanim.draw.cast import Cast
from gdanim.draw.layout import CARD, MARGIN, Box
from gdanim.draw.marks import Style, together
from gdanim.draw.numbers import digits_needed, four_digits, short, steady, typeset, weighted_sum
from gdanim.draw.sheet import Moment, Sheet, Update

TITLE_SIZE, ROW_SIZE, ROW = 23, 16.5, 27
TITLE_ATTEMPTS = [(1, 1), (0.88, 1), (0.85, 2), (0.72, 2), (0.65, 3), (0.55, 4)]


def header(sheet: Sheet) -> tuple[Update, float]:
    """Draw the header, and give its update and its height."""
    cast, right = sheet.cast, sheet.width - MARGIN
    steps = cast.recording.steps
    count = f"{steps} / {steps}"
    counter = sheet.lettering(right, 35, ROW_SIZE, cast.theme.ink, right=True)
    left = right - sheet.measure_mono(count, ROW_SIZE) - 9
    left -= sheet.text(left, 35, cast.words.step, ROW_SIZE - 1, cast.theme.muted, ha="right")
    lines, size = sheet.fit(cast.title, TITLE_SIZE, left - MARGIN - 20, bold=True, attempts=TITLE_ATTEMPTS)
    for index, line in enumerate(lines):
        sheet.text(MARGIN, 35 + 1.25 * size * index, line, size, cast.theme.ink, bold=True)
    baseline = 35 + 1.25 * size * (len(lines) - 1)
    updates: list[Update] = [lambda moment: [counter.showing(f"{moment.step} / {steps}")]]
    if text := subtitle(cast):
        baseline += ROW - 1
        sheet.text(MARGIN, baseline, text, 15.5, cast.theme.muted, room=right - MARGIN)
    if len(cast.actors) == 1:
        update, baseline = _solo(sheet, cast.actors[0], baseline + ROW + 1)
        updates.append(update)
    return together(updates), baseline + (9 if len(cast.actors) == 1 else 13)


def subtitle(cast: Cast) -> str:
    problem, runs = cast.problem, cast.recording.runs
    if problem.no_optimum:
        return cast.words.separable if problem.no_optimum == "separable" else cast.words.duplicate
    if problem.formula:
        name = f"{cast.named(problem.name.capitalize())}: " if problem.name else ""
        return f"{name}{'h(x)' if problem.model else cast.cost_title} = {cast.formula}"
    critical = {run.setup.critical_lr for run in runs}
    about_rates = "lr" in cast.recording.differing or runs[0].outcome.status == "diverged"
    if about_rates and len(critical) == 1 and (rate := critical.pop()):
        sentence = cast.words.critical_scaled if runs[0].problem.scaled else cast.words.critical
        return sentence.format(cast.notation.rate, typeset(short(rate, 3)))
    return ""


def hypothesis(cast: Cast, actor: Actor, most: int) -> Callable[[int], str]:
    """The model or the point at each step, as text of one length, with at most that many parameters."""
    params, model = actor.run.params[:, :most], cast.problem.model
    more = len(cast.parameters) > most
    if model and model.terms:
        digits = digits_needed(cast.problem)
        formats = [steady(column, signed=j == 0, digits=digits[j]) for j, column in enumerate(params.T)]
        form = ("h(x) = σ({}{})" if model.data.y.classes else "h(x) = {}{}").format
        return lambda step: form(weighted_sum(params[step].tolist(), model.terms[:most], formats), " + …" * more)
    named = [(name, steady(column)) for name, column in zip(cast.parameters, params.T, strict=False)]
    return lambda step: (
        "  ".join(f"{name} = {text(value)}" for (name, text), value in zip(named, params[step], strict=True))
        + " …" * more
    )


def _cost_line(cast: Cast, actor: Actor) -> tuple[Callable[[int], str], str]:
    """The cost at each step as text, and the longest that it gets."""
    run, symbol = actor.run, cast.cost_symbol

    def text(step: int) -> str:
        return cast.words.stopped if step > run.last else f"{symbol} = {four_digits(run.costs[step])}"

    sizes = np.abs(run.costs)
    extremes = (
        0,
        int(sizes.argmax()),
        int(sizes.argmin()),
        int(run.costs.argmin()),
        int(np.abs(sizes - 3e-4).argmin()),
    )
    longest = max(map(text, (*extremes, cast.recording.steps)), key=len)
    # At least as wide as a usual cost, so that what follows lines up from card to card.
    return text, longest.ljust(13) + " "


def _solo(sheet: Sheet, actor: Actor, baseline: float) -> tuple[Update, float]:
    """One run: its model at the left, then its cost, its settings and its verdict, on one row or two."""
    cast, width = sheet.cast, sheet.width - 2 * MARGIN
    most = len(cast.parameters)
    while most > 1 and sheet.measure_mono(hypothesis(cast, actor, most)(0), 12.5) > width:
        most = min(most - 1, 16)
    model = hypothesis(cast, actor, most)
    cost, longest = _cost_line(cast, actor)
    settings = f"{cast.full_name(actor)} · {cast.words.outcomes[actor.run.outcome]}"
    size = sheet.mono_size(model(0) + " ", ROW_SIZE, width)
    model_text = sheet.lettering(MARGIN, baseline, size, actor.colour, bold=True)
    left, cost_width = MARGIN + sheet.measure_mono(model(0), size) + 30, sheet.measure_mono(longest, ROW_SIZE)
    if left + cost_width + 0.88 * sheet.measure(settings, 15.5) + 16 > MARGIN + width:
        left, baseline = MARGIN, baseline + ROW - 3
    cost_text = sheet.lettering(left, baseline, ROW_SIZE, cast.theme.ink)
    room = MARGIN + width - left - cost_width - 12
    sheet.text(MARGIN + width, baseline, settings, 15.5, cast.theme.muted, room=room, ha="right")

    def update(moment: Moment) -> Iterator[Artist]:
        yield model_text.showing(model(actor.at(moment.step)))
        yield cost_text.showing(cost(moment.step))

    return update, baseline


def card(sheet: Sheet, actor: Actor, box: Box, in_column: bool) -> Update:
    """A run among others: its marker, name and verdict, and below them its cost and settings.

    Over a column the second item of each line stands at the right edge; in a legend it follows the first.
    """
    cast, upper, lower = sheet.cast, box.top + 17, box.bottom - 8

    def second(left: float, y: float, text: str, size: float, colour: str) -> None:
        x, align = (box.right, "right") if in_column else (left, "left")
        sheet.text(x, y, text, size, colour, room=box.right - left, ha=align)

    style: Style = {"color": actor.colour, "marker": actor.marker, "markersize": 9.5, "markeredgewidth": 0}
    sheet.figure.add_artist(Line2D([box.left + 6], [upper - 5.5], transform=sheet.points, **style))
    verdict, left = cast.words.outcomes[actor.run.outcome], box.left + 19
    if box.height > CARD:
        sheet.text(left, upper, actor.name, 16.5, actor.colour, bold=True, room=box.right - left)
        sheet.text(box.left, upper + 18, verdict, 14.5, actor.colour, room=box.width)
    else:
        room = box.right - left - 12 - 0.72 * sheet.measure(verdict, 15)
        left += sheet.text(left, upper, actor.name, 16.5, actor.colour, bold=True, room=room)
        second(left + 12, upper, verdict, 15, actor.colour)

    cost, longest = _cost_line(cast, actor)
    point = hypothesis(cast, actor, 1) if len(cast.parameters) == 1 else None
    longest = f"{point(0)}  {longest}" if point else longest
    size = sheet.mono_size(longest, 15, box.width - min(0.72 * sheet.measure(actor.details, 14), box.width / 2))
    numbers = sheet.lettering(box.left, lower, size, cast.theme.ink)
    if actor.details:
        second(
            box.left + sheet.measure_mono(longest, size) + 12 * (not in_column),
            lower,
            actor.details,
            14,
            cast.theme.muted,
        )

    def update(moment: Moment) -> Iterator[Artist]:
        yield numbers.showing((f"{point(actor.at(moment.step))}  " if point else "") + cost(moment.step))

    return update
