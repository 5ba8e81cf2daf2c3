"""The cost at each step, which is also the timeline: its future in grey, its past in the run's colour."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from gdanim.draw import marks
from gdanim.draw.cast import Actor
from gdanim.draw.framing import log_limits, padded, reads_better_in_log
from gdanim.draw.sheet import Cell, Moment, Scale, Sheet, Update
from gdanim.draw.theme import Theme
from gdanim.draw.ticks import log_ticks, number_ticks
from gdanim.fit.objectives import Array


def panel(sheet: Sheet, cell: Cell) -> Update:
    cast = sheet.cast
    framed = np.concatenate([actor.run.costs[: actor.framed] for actor in cell.actors])
    # On a log axis there is room to follow a diverging run further.
    further = np.concatenate([actor.run.costs[: max(actor.gone, 1)] for actor in cell.actors])
    log = reads_better_in_log(further) if cast.look.cost_axis is None else cast.look.cost_axis == "log"
    height = (
        Scale(log_limits(further), cast.cost_title, log_ticks)
        if log
        else Scale(padded(framed, 0.1), cast.cost_title)
    )
    ax = sheet.axes(
        cell, Scale((0, cast.recording.steps), cast.words.step, partial(number_ticks, whole=True)), height
    )
    curves = [
        np.log10(np.maximum(actor.run.costs, 1e-300)) if log else actor.run.costs for actor in cell.actors
    ]
    pairs = list(zip(cell.actors, curves, strict=True))
    return marks.together([show(ax, cast.theme, *pair) for show in (_curve, _head) for pair in pairs])


def _curve(ax: Axes, theme: Theme, actor: Actor, heights: Array) -> Update:
    low, high = ax.get_ylim()
    per_pixel = ax.get_xlim()[1] / ax.bbox.width
    steps = _outline(heights, per_pixel)
    heights = np.clip(heights[steps], low - 1e4 * (high - low), high + 1e4 * (high - low))
    ax.plot(steps, heights, color=theme.rule, linewidth=2, solid_joinstyle="round", snap=False)
    past = marks.line(ax, kind=marks.Lasting, color=actor.colour, linewidth=2.6)
    left, bottom, _, top = np.round(ax.bbox.extents)

    def update(moment: Moment) -> Iterator[Artist]:
        """Colour only the columns of pixels that the head has passed since the last frame."""
        begin, end = (int(max(actor.at(step), 0) / per_pixel) for step in (moment.since, moment.step))
        if end > begin:
            first, last = steps.searchsorted(np.array([begin - 12, end + 12]) * per_pixel)
            near = slice(max(first - 1, 0), last + 1)
            past.set_data(steps[near], heights[near])
            past.set_clip_box(Bbox([[left + begin, bottom], [left + end, top]]))
            yield past

    return update


def _head(ax: Axes, theme: Theme, actor: Actor, heights: Array) -> Update:
    head, (low, high) = marks.Head(ax, theme, actor), ax.get_ylim()

    def update(moment: Moment) -> Iterator[Artist]:
        step = actor.at(moment.step)
        if low <= heights[step] <= high:
            yield head.at(step, heights[step])
        else:
            yield head.leaving(step, high, 0) if heights[step] > high else head.leaving(step, low, 180)

    return update


def _outline(heights: Array, per_pixel: float) -> Array:
    """The steps that decide how a long curve looks: the ends, and the lowest and highest in each pixel."""
    stride = int(per_pixel)
    if stride < 3 or len(heights) < stride:
        return np.arange(len(heights))
    blocks = heights[: len(heights) // stride * stride].reshape(-1, stride)
    firsts = stride * np.arange(len(blocks))
    return np.unique(
        [0, *(firsts + blocks.argmin(axis=1)), *(firsts + blocks.argmax(axis=1)), len(heights) - 1]
    )
