"""What the views of a fit share: dots, residuals, the current batch, and the prediction in the caption."""

from collections.abc import Callable, Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdanim.data.dataset import Column
from gdanim.draw import marks
from gdanim.draw.actor import Actor
from gdanim.draw.cast import Cast
from gdanim.draw.numbers import steady
from gdanim.draw.predictions import prediction, question
from gdanim.draw.sheet import Caption, Cell, Moment, Scale, Sheet, Update
from gdanim.draw.theme import mix
from gdanim.draw.ticks import date_ticks, number_ticks
from gdanim.fit.objectives import Array
from gdanim.fit.problem import Model, Range, Rows

FEW_ROWS = 60


def scale(cast: Cast, column: Column, limits: Range, chosen: tuple[float, ...] | None, title: str | None) -> Scale:
    """A column's axis, unless the user has chosen its limits or title."""
    return Scale(
        (chosen[0], chosen[1]) if chosen else limits,
        cast.named(column.name) if title is None else title,
        date_ticks if column.dates else number_ticks,
    )


def dot_style(cast: Cast, rows: int, colour: str, marker: str = "o") -> marks.Style:
    """Smaller and lighter as they crowd."""
    size, alpha = (7.5, 1) if rows <= FEW_ROWS else (6.2, 1) if rows <= 250 else (4, 0.6) if rows <= 1000 else (3, 0.4)
    edge = {"markeredgecolor": cast.theme.ground, "markeredgewidth": 0.7 if alpha == 1 else 0}
    return {"linestyle": "", "marker": marker, "markersize": size, "alpha": alpha, "color": colour} | edge


def wants_residuals(cast: Cast, cell: Cell, rows: int) -> bool:
    """As the user says or else, for one run on few rows, yes."""
    return rows <= FEW_ROWS and len(cell.actors) == 1 if cast.look.residuals is None else cast.look.residuals


def residuals(ax: Axes, cast: Cast, actor: Actor, x: Array, y: Array, features: Array, width: float) -> Update:
    """Strokes from each (x, y), up or down to the run's prediction for that row."""
    gaps = marks.line(ax, color=mix(cast.theme.ground, actor.colour, 0.36), linewidth=width, solid_capstyle="butt")
    across, breaks = np.repeat(x, 3), np.full(len(x), np.nan)

    def update(moment: Moment) -> Iterator[Artist]:
        if (step := actor.at(moment.step)) < actor.gone:
            ends = np.clip(actor.run.predict(step, features), *ax.get_ylim())
            gaps.set_data(across, np.column_stack([y, ends, breaks]).ravel())
            yield gaps

    return update


def batch(ax: Axes, actor: Actor, place: Callable[[Rows, int], tuple[Array, Array]]) -> Update:
    """Rings round the rows that the next step is taken on. `place` gives their x and y at a step."""
    if actor.run.setup.batch is None:
        return marks.on_top()
    style: marks.Style = {
        "marker": "o",
        "markersize": 12,
        "markerfacecolor": "none",
        "markeredgewidth": 2,
        "linestyle": "",
    }
    rings = marks.line(ax, color=actor.colour, **style)

    def update(moment: Moment) -> Iterator[Artist]:
        step = actor.at(moment.step)
        rings.set_data(*place(actor.run.setup.rows(step)[:500], step))
        yield rings

    return update


def answers(sheet: Sheet, caption: Caption, model: Model) -> Update:
    """h(120) = 4760, with a number for each run."""
    if (x := sheet.cast.look.predict) is None:
        return marks.on_top()
    actors, snapshots = caption.cell.actors, sheet.cast.recording.snapshots
    texts = []
    for actor in reversed(actors):
        number = steady(
            np.array([prediction(actor.run, actor.at(step), x) for step in (*snapshots[:4], snapshots[-1])])
        )
        lead = f"h({question(model, x)}) = " if actor is actors[0] else ""
        texts.append((actor, lead, number, caption.live(lead + number(0), actor.colour)))
    return lambda moment: [
        text.showing(lead + number(prediction(actor.run, actor.at(moment.step), x)))
        for actor, lead, number, text in texts
    ]
