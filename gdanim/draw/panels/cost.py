"""The cost at each step, which is also the timeline: its future in grey, its past in the run's colour."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from gdanim.draw import marks
from gdanim.draw.actor import Actor
from gdanim.draw.cast import Cast
from gdanim.draw.framing import log_limits, padded, reads_better_in_log
from gdanim.draw.sheet import Cell, Moment, Scale, Sheet, Update
from gdanim.draw.theme import Theme
from gdanim.draw.ticks import log_step_ticks, log_ticks, number_ticks
from gdanim.fit.objectives import Array


def panel(sheet: Sheet, cell: Cell) -> Update:
    cast = sheet.cast
    framed = np.concatenate([actor.run.costs[: actor.framed] for actor in cell.actors])
    # On a log axis there is room to follow a diverging run further.
    further = np.concatenate([actor.run.costs[: max(actor.passes(30), actor.framed, 3)] for actor in cell.actors])
    if reads_better_in_log(further) if cast.look.cost_axis is None else cast.look.cost_axis == "log":
        floors = [a.run.problem.sketch.cost(a.run.minimum) for a in cell.actors if a.run.minimum is not None]
        height = Scale(log_limits(further, float(min(floors, default=0))), cast.cost_title, log_ticks)
        curves = [np.log10(np.maximum(actor.run.costs, 1e-300)) for actor in cell.actors]
    else:
        height = Scale(padded(framed, 0.1), cast.cost_title)
        curves = [actor.run.costs for actor in cell.actors]
    times = np.arange(cast.recording.steps + 1.0)
    if _over_at_once(cast, curves, height):
        times = np.log10(1 + times)
        ax = sheet.axes(cell, Scale((0, times[-1]), cast.words.log_step, log_step_ticks), height)
    else:
        ax = sheet.axes(cell, Scale((0, times[-1]), cast.words.step, partial(number_ticks, whole=True)), height)
    pairs = list(zip(cell.actors, curves, strict=True))
    return marks.together(
        [show(ax, cast.theme, actor, times, curve) for show in (_curve, _head) for actor, curve in pairs]
    )


def _over_at_once(cast: Cast, curves: list[Array], height: Scale) -> bool:
    """The clip dwells on the first steps, and most of a curve's change would be squeezed against the axis."""
    steps, snapshots = cast.recording.steps, cast.recording.snapshots
    if steps < 200 or len(snapshots) > steps or snapshots[1] > 1:
        return False
    shown = [np.clip(curve, *height.limits) for curve in curves]
    return any(np.ptp(curve[: steps // 50]) > 0.5 * np.ptp(curve) for curve in shown)


def _curve(ax: Axes, theme: Theme, actor: Actor, times: Array, heights: Array) -> Update:
    (low, high), per_pixel = ax.get_ylim(), times[-1] / ax.bbox.width
    x, y = _outline(times[: len(heights)], heights, per_pixel)
    y = np.clip(y, low - 1e4 * (high - low), high + 1e4 * (high - low))
    ax.plot(x, y, color=theme.rule, linewidth=2, solid_joinstyle="round", snap=False)
    past = marks.line(ax, kind=marks.Lasting, color=actor.colour, linewidth=2.6)
    left, bottom, _, top = np.round(ax.bbox.extents)

    def update(moment: Moment) -> Iterator[Artist]:
        """Colour only the columns of pixels that the head has passed since the last frame."""
        begin, end = (int(times[max(actor.at(step), 0)] / per_pixel) for step in (moment.since, moment.step))
        if end > begin:
            first, last = x.searchsorted(np.array([begin - 12, end + 12]) * per_pixel)
            near = slice(max(first - 1, 0), last + 1)
            past.set_data(x[near], y[near])
            past.set_clip_box(Bbox([[left + begin, bottom], [left + end, top]]))
            yield past

    return update


def _head(ax: Axes, theme: Theme, actor: Actor, times: Array, heights: Array) -> Update:
    head, (low, high) = marks.Head(ax, theme, actor), ax.get_ylim()

    def update(moment: Moment) -> Iterator[Artist]:
        x, y = times[step := actor.at(moment.step)], heights[step]
        yield head.at(x, y) if low <= y <= high else head.beyond(x, 1 if y > high else -1)

    return update


def _outline(x: Array, y: Array, per_pixel: float) -> tuple[Array, Array]:
    """The points that decide how a long curve looks: the lowest and highest in each column of pixels."""
    firsts = np.flatnonzero(np.diff(x // per_pixel, prepend=-1))
    lasts = np.append(firsts[1:], len(x)) - 1
    lows, highs = np.minimum.reduceat(y, firsts), np.maximum.reduceat(y, firsts)
    ends = np.where(y[firsts] > y[lasts], [highs, lows], [lows, highs])
    kept = np.column_stack([np.ones(len(firsts), bool), lasts > firsts])
    return np.column_stack([x[firsts], x[lasts]])[kept], ends.T[kept]
