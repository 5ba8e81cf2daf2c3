"""The marks that a run leaves in any panel: its trail, its start, its head, and the sign that it has left."""

import math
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

from gdanim.draw.actor import Actor
from gdanim.draw.framing import way_out
from gdanim.draw.sheet import Caption, Moment, Sheet, Update
from gdanim.draw.theme import Theme
from gdanim.fit.objectives import Array

Style = dict[str, Any]

SMOOTH: Style = {"solid_capstyle": "round", "solid_joinstyle": "round", "snap": False}
MOST_DOTS = 150
PIECE = 2000  # vertices in one stroke; Agg gives up on a long zigzag


class Lasting(Line2D):
    """A stroke that stays on the picture, so that a trail is added to and never redrawn."""


def line(ax: Axes, x: Any = (), y: Any = (), kind: type[Line2D] = Line2D, **style: Any) -> Line2D:
    """A line that an update yields, and the background leaves out."""
    artist = kind(x, y, animated=True, transform=ax.transData, **(SMOOTH | style))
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


def points_per_unit(ax: Axes) -> Array:
    return np.asarray(np.divide(ax.bbox.size, ax.viewLim.size) * 72 / ax.figure.dpi)


def in_points(ax: Axes, xy: Array) -> Array:
    """Data as points from the lower left of the axes; what is immensely far is brought to merely far."""
    return np.asarray(np.clip(np.nan_to_num((xy - ax.viewLim.p0) * points_per_unit(ax)), -1e9, 1e9))


def inside(ax: Axes, xy: Array) -> NDArray[np.bool_]:
    return np.asarray((np.abs((xy - ax.viewLim.p0) / ax.viewLim.size - 0.5) <= 0.5 + 1e-9).all(axis=-1))


def spaced(ax: Axes, xy: Array, gap: float) -> tuple[NDArray[np.intp], Array]:
    """The steps that have come about `gap` points further along the path, and the length of every step."""
    lengths = np.minimum(np.hypot(*np.diff(in_points(ax, xy), axis=0).T), 1e3)
    return np.flatnonzero(np.diff(np.append(0, lengths.cumsum()) // gap, prepend=-1)), lengths


def dots(ax: Axes, actor: Actor, xy: Array, steps: NDArray[np.intp], size: float) -> Update:
    steps = steps[inside(ax, xy[steps])][:MOST_DOTS]
    stroke = line(ax, kind=Lasting, color=actor.colour, linestyle="", marker="o", markersize=size, markeredgewidth=0)
    return growing(stroke, xy[steps], steps, joined=False)


def trails(ax: Axes, actors: Sequence[Actor], paths: Sequence[Array]) -> Update:
    """The path through every step, not only those that are frames, which could hide a zigzag."""
    updates = []
    for actor, xy in zip(actors, paths, strict=True):
        if actor.diverges:  # its later swings would only paint the window over
            xy = xy[: np.flatnonzero(inside(ax, xy)).max(initial=0) + 2]
        # Strokes of less than a pixel, laid over one another, would turn the smooth edge ragged.
        steps, lengths = spaced(ax, xy, gap=2)
        stroke = line(ax, kind=Lasting, color=actor.colour, linewidth=2.1 if lengths.sum() < 2500 else 1.1)
        updates.append(growing(stroke, xy[steps], steps))
        if len(actors) == 1 or actor.run.last <= 60:  # in a long race, dots are only clutter
            updates.append(dots(ax, actor, xy, 1 + np.flatnonzero(lengths > 6), size=5))
    return together(updates)


def starts(ax: Axes, theme: Theme, actors: Sequence[Actor], paths: Sequence[Array]) -> Update:
    """A hollow dot, which is neutral where several runs share it."""
    shared = len(paths) > 1 and all(np.array_equal(path[0], paths[0][0]) for path in paths)
    rings = [(theme.ink, paths[0])] if shared else [(a.colour, path) for a, path in zip(actors, paths, strict=True)]
    style: Style = {"marker": "o", "markersize": 10, "markerfacecolor": theme.ground, "markeredgewidth": 2.2}
    return on_top(*(line(ax, path[:1, 0], path[:1, 1], color=colour, **style) for colour, path in rings))


def crosses(ax: Axes, theme: Theme, minima: Array) -> Update:
    style: Style = {"marker": "+", "markersize": 13, "markeredgewidth": 2, "linestyle": "", "snap": True}
    return on_top(line(ax, minima[:, 0], minima[:, 1], color=theme.ink, **style))


@cache
def _dart(degrees: int) -> MarkerStyle:
    """With its tip on the point, so that at an edge it stays clear of the labels outside."""
    outline = Path([(0, 0), (0.4, -1), (0, -0.78), (-0.4, -1), (0, 0)], closed=True)
    return MarkerStyle(outline, transform=Affine2D().rotate_deg(degrees), joinstyle="round")


class Head:
    """A run's marker, which turns into an arrowhead on the edge when the run is beyond it."""

    def __init__(self, ax: Axes, theme: Theme, actor: Actor, size: float = 12.5) -> None:
        style: Style = {
            "color": actor.colour,
            "markeredgecolor": theme.ground,
            "markeredgewidth": 1.4,
            "clip_on": False,
        }
        size *= {"o": 1, "s": 0.88, "D": 0.84, "*": 1.4}.get(actor.marker, 1.12)  # so that they weigh alike
        self.limits, self.size = (ax.get_xlim(), ax.get_ylim()), ax.bbox.size
        self.marker = line(ax, marker=actor.marker, markersize=size, **style)
        self.arrowhead = line(ax, markersize=40, **style)

    def at(self, x: float, y: float) -> Line2D:
        self.marker.set_data([x], [y])
        return self.marker

    def towards(self, origin: Array, point: Array) -> Line2D:
        """On the edge, on the way from `origin` to a point outside."""
        (x, y), heading = way_out(origin, point, *self.limits)
        return self.pointing(x, y, heading * self.size)

    def beyond(self, x: float, side: int) -> Line2D:
        """On the top edge if `side` is positive, else on the bottom."""
        bottom, top = self.limits[1]
        return self.pointing(x, top if side > 0 else bottom, np.array([0, side]))

    def pointing(self, x: float, y: float, heading: Array) -> Line2D:
        self.arrowhead.set_marker(_dart(round(math.degrees(math.atan2(-heading[0], heading[1])))))
        self.arrowhead.set_data([x], [y])
        return self.arrowhead


def heads(sheet: Sheet, ax: Axes, caption: Caption, paths: Sequence[Array], hub: Array | None = None) -> Update:
    """The head of each of a cell's runs on its path, and a word in the caption while one is out of view.

    Its arrowhead then points from where the run was last seen or, given one, from the `hub`.
    """
    actors, words = caption.cell.actors, sheet.cast.words.off_chart
    marks = [Head(ax, sheet.cast.theme, actor) for actor in actors]
    # For each step, the latest one that is in view; -1 before any is.
    seen = [np.maximum.accumulate(np.where(inside(ax, path), np.arange(len(path)), -1)) for path in paths]
    leaves = any(not inside(ax, path).all() for path in paths)
    centre = ax.viewLim.get_points().mean(axis=0)
    label = caption.sign(words) if leaves else None

    def update(moment: Moment) -> Iterator[Artist]:
        away = None
        for actor, head, path, latest in zip(actors, marks, paths, seen, strict=True):
            if latest[step := actor.at(moment.step)] == step:
                yield head.at(*path[step])
            else:
                last_seen = path[latest[step]] if latest[step] >= 0 else centre
                yield head.towards(last_seen if hub is None else hub, path[step])
                away = actor
        if label and away:
            label.colour = away.colour
            yield label

    return update
