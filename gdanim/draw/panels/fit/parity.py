"""More features than a plane can hold: each row's prediction against its actual value."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdanim.draw import marks
from gdanim.draw.actor import Actor
from gdanim.draw.cast import Cast
from gdanim.draw.framing import holding, padded
from gdanim.draw.panels.fit import rows
from gdanim.draw.sheet import Caption, Cell, Moment, Sheet, Update
from gdanim.draw.ticks import Ticks
from gdanim.fit.objectives import Array
from gdanim.fit.problem import Model, Rows

MOST_ROWS = 500  # every dot moves in every frame


def panel(sheet: Sheet, cell: Cell, model: Model) -> Update:
    cast, look, words, y = sheet.cast, sheet.cast.look, sheet.cast.words, model.data.y
    shown, features = model.sample[:: -(-len(model.sample) // MOST_ROWS)], model.data.features
    actual = y.values
    across = rows.scale(
        cast, replace(y, name=words.actual.format(cast.named(y.name))), padded(actual), look.xlim, look.xlabel
    )
    if classes := [cast.named(label) for label in y.classes or ()]:
        actual = actual + np.random.RandomState(0).uniform(-0.25, 0.25, len(actual))  # spread out, to be seen
        across = replace(across, limits=(-0.5, 1.5), ticks=lambda limits, most: Ticks([0, 1], classes))
    ends = [
        actor.run.predict(actor.run.last, features[shown])
        for actor in cast.actors
        if actor.run.outcome.status == "converged"
    ]
    limits = holding(
        np.concatenate([y.values, *ends]), [actor.run.predict(0, features[shown]) for actor in cast.actors]
    )
    title = words.probability.format(classes[1]) if classes else words.predicted
    ax = sheet.axes(cell, across, rows.scale(cast, replace(y, name=title), limits, look.ylim, look.ylabel))
    perfect = ([-0.4, 0.4, np.nan, 0.6, 1.4], [0, 0, np.nan, 1, 1]) if classes else (across.limits, across.limits)
    ax.plot(*perfect, color=cast.theme.muted, linewidth=1.3, dashes=(4, 3))

    caption = Caption(sheet, cell)
    updates = [rows.answers(sheet, caption, model)]
    if cell.y_axis:
        caption.notes([cast.sample_note(len(shown), model.data.rows), words.perfect])
    for actor in cell.actors:

        def place(chosen: Rows, step: int, actor: Actor = actor) -> tuple[Array, Array]:
            return actual[chosen], actor.run.predict(step, features[chosen])

        if not classes and rows.wants_residuals(cast, cell, len(shown)):
            updates.append(rows.residuals(ax, cast, actor, actual[shown], actual[shown], features[shown], width=1.5))
        updates += [_dots(ax, cast, actor, actual[shown], features[shown]), rows.batch(ax, actor, place)]
    return marks.together(updates)


def _dots(ax: Axes, cast: Cast, actor: Actor, actual: Array, features: Array) -> Update:
    dots = marks.line(ax, **rows.dot_style(cast, len(actual), actor.colour, actor.marker))
    head, (low, high), middle = marks.Head(ax, cast.theme, actor), ax.get_ylim(), sum(ax.get_xlim()) / 2

    def update(moment: Moment) -> Iterator[Artist]:
        predicted = actor.run.predict(actor.at(moment.step), features)
        dots.set_data(actual, predicted)
        yield dots
        if not low <= (typical := np.median(predicted)) <= high:
            yield head.beyond(middle, 1 if typical > high else -1)

    return update
