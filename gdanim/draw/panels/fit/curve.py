"""One feature: the model's curve through the data, with its residuals and the best fit."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdanim.draw import marks
from gdanim.draw.actor import Actor
from gdanim.draw.cast import Cast
from gdanim.draw.framing import holding, padded
from gdanim.draw.lettering import Lettering
from gdanim.draw.panels.fit import rows
from gdanim.draw.sheet import Caption, Cell, Moment, Scale, Sheet, Update
from gdanim.draw.theme import mix
from gdanim.draw.ticks import Ticks
from gdanim.fit.objectives import Array
from gdanim.fit.problem import Model


def panel(sheet: Sheet, cell: Cell, model: Model) -> Update:
    cast, look, theme = sheet.cast, sheet.cast.look, sheet.cast.theme
    (x,), y = model.data.x, model.data.y
    across = rows.scale(
        cast, x, padded([x.values.min(), x.values.max(), *(look.predict or ())]), look.xlim, look.xlabel
    )
    ax = sheet.axes(cell, across, _y_scale(cast, model))
    grid = np.linspace(*across.limits, 2 if cast.problem.name == "line" else 240)
    over_data = np.clip(grid, x.values.min(), x.values.max())
    shown = x.values[model.sample], y.values[model.sample]
    style = rows.dot_style(cast, len(model.sample), theme.dots)

    best = cast.problem.standardised or cast.problem
    if best.model and best.optimum is not None:
        heights = best.model.predict(best.optimum, grid[:, None])
        ax.plot(grid, heights, color=theme.muted, linewidth=1.3, dashes=(4, 3), zorder=2.1)
    updates = []
    # Classes lie on two lines, where residuals only clutter: there they must be asked for.
    if look.residuals if y.classes else rows.wants_residuals(cast, cell, model.data.rows):
        updates += [rows.residuals(ax, cast, actor, *shown, shown[0][:, None], width=1.7) for actor in cell.actors]
        updates.append(marks.on_top(marks.line(ax, *shown, **style)))
    else:
        ax.plot(*shown, **style)

    caption = Caption(sheet, cell)
    updates.append(rows.answers(sheet, caption, model))
    leaves = any(_side(ax, a, a.at(step), over_data) for a in cell.actors for step in cast.recording.snapshots)
    away = caption.sign(cast.words.off_chart) if leaves else None
    if cell.y_axis:
        days = cast.words.days if x.dates else ""
        caption.notes(
            [
                cast.sample_note(len(model.sample), model.data.rows),
                days,
                cast.words.best_fit if best.optimum is not None else "",
            ]
        )
    for actor in cell.actors:
        updates.append(rows.batch(ax, actor, lambda batch, step: (x.values[batch], y.values[batch])))
        updates.append(_curve(ax, cast, actor, grid, over_data, away, marked=len(cell.actors) > 1))
        if look.predict:
            updates.append(_prediction(ax, cast, actor, look.predict[0]))
    return marks.together(updates)


def _heights(actor: Actor, step: int, x: Array) -> Array:
    return actor.run.predict(step, x[:, None])


def _side(ax: Axes, actor: Actor, step: int, x: Array) -> int:
    """1 if the curve passes above the view all the way across the data, -1 if below, else 0."""
    (low, high), heights = ax.get_ylim(), _heights(actor, step, x)
    return int((heights > high).all()) - int((heights < low).all())


def _y_scale(cast: Cast, model: Model) -> Scale:
    """Every point and the answer asked for, and if they are near, the start and the first overshoots."""
    (x,), y, look = model.data.x, model.data.y, cast.look
    if y.classes:
        title = cast.words.probability.format(f"{cast.named(y.name)} = {cast.named(y.classes[1])}")
        scale = rows.scale(cast, replace(y, name=title), padded([0, 1], 0.08), look.ylim, look.ylabel)
        return replace(scale, ticks=lambda limits, most: Ticks([0, 0.5, 1], ["0", "0.5", "1"]))
    span = np.linspace(x.values.min(), x.values.max(), 9)
    needed = [y.values.min(), y.values.max()]
    for actor in cast.actors:
        if look.predict and not actor.diverges:
            needed.extend(_heights(actor, actor.run.last, np.array(look.predict)))
    limits = holding(needed, [_heights(actor, 0, span) for actor in cast.actors])
    if diverging := [actor for actor in cast.actors if actor.diverges]:
        swings = [_heights(actor, step, span) for actor in diverging for step in range(min(actor.framed, 4))]
        limits = max(limits, holding(needed, swings, share=0.22), key=lambda limits: limits[1] - limits[0])
    return rows.scale(cast, y, limits, look.ylim, look.ylabel)


def _curve(
    ax: Axes, cast: Cast, actor: Actor, grid: Array, over_data: Array, away: Lettering | None, marked: bool
) -> Update:
    stroke = marks.line(ax, color=actor.colour, linewidth=2.6 if marked else 3.4)
    # Far gone, the line flips at every step; faint, it does not flash.
    faint = marks.line(ax, color=mix(cast.theme.ground, actor.colour, 0.35), linewidth=1.6)
    head, (low, high) = marks.Head(ax, cast.theme, actor, 11), ax.get_ylim()
    # Each run's marker has its own place along the curve, so that none hides another.
    badge = np.array([grid[0] + (grid[-1] - grid[0]) * (0.93 - 0.06 * cast.actors.index(actor))])

    def update(moment: Moment) -> Iterator[Artist]:
        step = actor.at(moment.step)
        line = stroke if step < actor.gone else faint
        line.set_data(grid, _heights(actor, step, grid))
        yield line
        if side := _side(ax, actor, step, over_data):
            yield head.beyond(badge[0] if marked else grid.mean(), side)
            if away:
                away.colour = actor.colour
                yield away
        elif marked and low <= (height := _heights(actor, step, badge)[0]) <= high:
            yield head.at(badge[0], height)

    return update


def _prediction(ax: Axes, cast: Cast, actor: Actor, x: float) -> Update:
    """Up from the new x to the curve, and across to the answer."""
    (left, _), (low, high) = ax.get_xlim(), ax.get_ylim()
    guide = marks.line(ax, color=actor.colour, linewidth=1.5, linestyle=(0, (1, 2)))
    head = marks.Head(ax, cast.theme, actor)

    def update(moment: Moment) -> Iterator[Artist]:
        if low <= (answer := _heights(actor, actor.at(moment.step), np.array([x]))[0]) <= high:
            guide.set_data([x, x, np.nan, left, x], [low, answer, np.nan, answer, answer])
            yield from (guide, head.at(x, answer))

    return update
