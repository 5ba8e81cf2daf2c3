"""The marks that a run leaves in any panel: its trail, its start, its head, and the sign that it has left."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from gdanim.draw.cast import Actor
from gdanim.draw.framing import toward_edge
from gdanim.draw.sheet import Caption, Moment, Sheet, Update
from gdanim.draw.theme import Theme
from gdanim.fit.objectives import Array

PIECE = 2000  # vertices in one stroke; Agg gives up on a long zigzag


class Lasting(Line2D):
    """A stroke that stays on the picture, so that a trail is added to and never redrawn."""


def line(ax: Axes, x: Any = (), y: Any = (), kind: type[Line2D] = Line2D, **style: Any) -> Line2D:
    """A line that an update yields, and the background leaves out."""
    style = {"solid_capstyle": "round", "solid_joinstyle": "round", "snap": False} | style
    artist = kind(x, y, animated=True, transform=ax.transData, **style)
    ax.add_artist(artist)
    artist.set_clip_path(None)
    artist.set_clip_box(ax.bbox.frozen())
    return artist


def together(updates: Sequence[Update]) -> Update:
    return lambda moment: (artist for update in updates for artist in update(moment))


def on_top(*artists: Artist) -> Update:
    """For what never moves but must not be drawn over."""
    return lambda moment: artists


def growing(stroke: Line2D, points: Array, steps: NDArray[np.intp], joined: bool = True) -> Update:
    """Add each point when its step comes."""

    def update(moment: Moment) -> Iterator[Artist]:
        first, end = steps.searchsorted((moment.since, moment.step), side="right")
        for begin in range(first, end, PIECE):
            stroke.set_data(points[max(begin - joined, 0) : min(begin + PIECE, end)].T)
            yield stroke

    return update


def in_points(ax: Axes, xy: Array) -> Array:
    """Data as points from the lower left of the axes; what is immensely far is brought to merely far."""
    size = ax.bbox.size * 72 / ax.figure.dpi
    shares = (xy - ax.viewLim.p0) / ax.viewLim.size
    return np.asarray(np.clip(np.nan_to_num(shares * size), -1e9, 1e9))


def inside(ax: Axes, xy: Array) -> NDArray[np.bool_]:
    return np.asarray((np.abs((xy - ax.viewLim.p0) / ax.viewLim.size - 0.5) <= 0.5 + 1e-9).all(axis=-1))


def step_dots(ax: Axes, actor: Actor, xy: Array, size: float = 5) -> Update:
    """A dot at each step that is far enough from the last to count, while they are few."""
    lengths = np.hypot(*np.diff(in_points(ax, xy), axis=0).T)
    steps = (1 + np.flatnonzero((lengths > size + 1) & inside(ax, xy[1:])))[:150]
    dots = line(
        ax, kind=Lasting, color=actor.colour, linestyle="", marker="o", markersize=size, markeredgewidth=0
    )
    return growing(dots, xy[steps], steps, joined=False)


def trail(ax: Axes, actor: Actor, xy: Array) -> Update:
    """The path through every step, not only those that are frames, which could hide a zigzag."""
    if actor.run.outcome.status == "diverged":  # its later swings would only paint the window over
        xy = xy[: np.flatnonzero(inside(ax, xy)).max(initial=0) + 2]
    lengths = np.minimum(np.hypot(*np.diff(in_points(ax, xy), axis=0).T), 1e3)
    # Strokes of less than a pixel, laid over one another, would turn the smooth edge ragged.
    travelled = np.concatenate([[0], lengths.cumsum()])
    steps = np.flatnonzero(np.diff(travelled // 2, prepend=-1))
    stroke = line(ax, kind=Lasting, color=actor.colour, linewidth=2.1 if travelled[-1] < 2500 else 1.3)
    return together([growing(stroke, xy[steps], steps), step_dots(ax, actor, xy)])


def starts(ax: Axes, theme: Theme, actors: Sequence[Actor], paths: Sequence[Array]) -> Update:
    """A hollow dot, which is neutral where several runs share it."""
    shared = len(paths) > 1 and all(np.array_equal(path[0], paths[0][0]) for path in paths)
    dots = (
        [(theme.ink, paths[0])]
        if shared
        else [(a.colour, path) for a, path in zip(actors, paths, strict=True)]
    )
    style = {"marker": "o", "markersize": 10, "markerfacecolor": theme.ground, "markeredgewidth": 2.2}
    return on_top(*(line(ax, path[:1, 0], path[:1, 1], color=colour, **style) for colour, path in dots))


def crosses(ax: Axes, theme: Theme, minima: Array) -> Update:
    style = {"marker": "+", "markersize": 19, "markeredgewidth": 2, "linestyle": "", "snap": True}
    return on_top(line(ax, minima[:, 0], minima[:, 1], color=theme.ink, **style))


@cache
def _dart(degrees: int) -> MarkerStyle:
    outline = Path([(0, 1), (0.72, -0.8), (0, -0.42), (-0.72, -0.8), (0, 1)], closed=True)
    return MarkerStyle(outline, transform=Affine2D().rotate_deg(degrees), joinstyle="round")


class Head:
    """A run's marker, which turns into an arrowhead on the edge when the run is beyond it."""

    def __init__(self, ax: Axes, theme: Theme, actor: Actor, size: float = 12.5) -> None:
        style = {
            "color": actor.colour,
            "markeredgecolor": theme.ground,
            "markeredgewidth": 1.4,
            "clip_on": False,
        }
        size *= {"o": 1, "s": 0.88, "D": 0.84, "*": 1.4}.get(actor.marker, 1.12)  # so that they weigh alike
        self.limits = ax.get_xlim(), ax.get_ylim()
        self.marker = line(ax, marker=actor.marker, markersize=size, **style)
        self.arrowhead = line(ax, markersize=22, **style)

    def at(self, x: float, y: float) -> Line2D:
        (left, right), (bottom, top) = self.limits
        within = left <= x <= right and bottom <= y <= top
        if not within and (edge := toward_edge(np.array([x, y]), *self.limits)):
            return self.leaving(edge[0][0], edge[0][1], edge[1])
        self.marker.set_data([x], [y])
        return self.marker

    def leaving(self, x: float, y: float, degrees: float) -> Line2D:
        self.arrowhead.set_marker(_dart(round(degrees)))
        self.arrowhead.set_data([x], [y])
        return self.arrowhead


def heads(sheet: Sheet, ax: Axes, caption: Caption, paths: Sequence[Array]) -> Update:
    """The head of each of a cell's runs on its path, and a word in the caption while one is out of view."""
    actors, words = caption.cell.actors, sheet.cast.words.off_chart
    marks = [Head(ax, sheet.cast.theme, actor) for actor in actors]
    leaves = any(not inside(ax, path).all() for path in paths)
    label = caption.live(words, "", mono=False).showing(words) if leaves else None

    def update(moment: Moment) -> Iterator[Artist]:
        away = None
        for actor, head, path in zip(actors, marks, paths, strict=True):
            yield (mark := head.at(*path[actor.at(moment.step)]))
            away = actor if mark is head.arrowhead else away
        if label and away:
            label.colour = away.colour
            yield label

    return update
