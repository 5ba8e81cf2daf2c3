"""Two features and two classes: the line on which the model is undecided."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdanim.draw import marks
from gdanim.draw.actor import Actor
from gdanim.draw.cast import Cast
from gdanim.draw.framing import padded
from gdanim.draw.lettering import Lettering
from gdanim.draw.panels.fit import rows
from gdanim.draw.sheet import Caption, Cell, Moment, Sheet, Update
from gdanim.fit.objectives import Array
from gdanim.fit.problem import Model


def panel(sheet: Sheet, cell: Cell, model: Model) -> Update:
    cast, look, theme = sheet.cast, sheet.cast.look, sheet.cast.theme
    (a, b), y = model.data.x, model.data.y
    asked = np.reshape(look.predict or (), (-1, 2))
    ax = sheet.axes(
        cell,
        rows.scale(cast, a, padded(np.append(a.values, asked[:, 0])), look.xlim, look.xlabel),
        rows.scale(cast, b, padded(np.append(b.values, asked[:, 1])), look.ylim, look.ylabel),
    )
    style = rows.dot_style(cast, len(model.sample), theme.dots)
    hollow = {"markerfacecolor": theme.ground, "markeredgecolor": theme.dots, "markeredgewidth": 1.1}
    for label, looks in enumerate(
        [style | hollow | {"markersize": 0.9 * style["markersize"]}, style | {"markersize": 1.2 * style["markersize"]}]
    ):
        members = model.sample[y.values[model.sample] == label]
        ax.plot(a.values[members], b.values[members], **looks)
    ax.plot(*asked.T, linestyle="", marker="*", markersize=15, color=theme.ink)
    if (best := cast.problem.optimum) is not None:
        ax.plot(*_crossings(ax, best).T, color=theme.muted, linewidth=1.3, dashes=(4, 3))

    caption = Caption(sheet, cell)
    steps = cast.recording.snapshots
    missing = any(not len(_crossings(ax, actor.run.params[actor.at(step)])) for actor in cell.actors for step in steps)
    note = caption.sign(cast.words.no_boundary) if missing else None
    updates = [rows.answers(sheet, caption, model)]
    if cell.y_axis and y.classes:
        key = cast.words.classes.format(*map(cast.named, y.classes[::-1]))
        caption.notes(
            [key, cast.sample_note(len(model.sample), model.data.rows), "" if best is None else cast.words.best_fit]
        )
    for actor in cell.actors:
        updates.append(rows.batch(ax, actor, lambda batch, step: (a.values[batch], b.values[batch])))
        updates.append(_boundary(ax, cast, actor, note))
    return marks.together(updates)


def _crossings(ax: Axes, w: Array) -> Array:
    """Where w₀ + w₁x₁ + w₂x₂ = 0 meets the edges of the axes: two points, or none."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])
    logits = w[0] + corners @ w[1:]
    edges = np.flatnonzero((logits[:-1] > 0) != (logits[1:] > 0))
    shares = logits[edges] / (logits[edges] - logits[edges + 1])
    return np.asarray(corners[edges] + shares[:, None] * (corners[edges + 1] - corners[edges]))


def _boundary(ax: Axes, cast: Cast, actor: Actor, note: Lettering | None) -> Update:
    """The line, with an arrowhead towards the side that it takes for the filled dots."""
    stroke, head = marks.line(ax, color=actor.colour, linewidth=3.2), marks.Head(ax, cast.theme, actor, 11)
    per_point = 1 / marks.points_per_unit(ax)
    place = 0.5 + 0.07 * (cast.actors.index(actor) - (len(cast.actors) - 1) / 2)

    def update(moment: Moment) -> Iterator[Artist]:
        w = actor.run.params[actor.at(moment.step)]
        if len(ends := _crossings(ax, w)) == 2:
            foot, uphill = ends[0] + place * (ends[1] - ends[0]), w[1:] * per_point
            x, y = foot + 22 * per_point * uphill / np.hypot(*uphill)
            stroke.set_data(ends.T)
            yield from (head.pointing(x, y, uphill), stroke)
            if len(cast.actors) > 1:
                yield head.at(*foot)
        elif note:
            note.colour = actor.colour
            yield note

    return update
