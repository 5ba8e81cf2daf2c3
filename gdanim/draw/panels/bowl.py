"""The cost along one direction, with the tangent and an arrow for each step."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdanim.draw import marks
from gdanim.draw.actor import Actor
from gdanim.draw.framing import extended, padded
from gdanim.draw.numbers import steady
from gdanim.draw.sheet import Caption, Cell, Moment, Scale, Sheet, Update
from gdanim.draw.terrain import Terrain
from gdanim.draw.theme import mix
from gdanim.fit.objectives import Array
from gdanim.fit.problem import Problem, Range

MOST_ARROWS = 40
TANGENT = 42  # points to each side


def panel(sheet: Sheet, cell: Cell) -> Update:
    cast, terrain = sheet.cast, Terrain.of(sheet.cast, cell)
    problem, theme, words = terrain.problem, cast.theme, cast.words
    origin, direction, exact = _section(terrain)

    def along(points: Array) -> Array:
        return np.asarray((points - origin) @ direction)

    def height(t: Array) -> Array:
        return problem.costs(origin + t[:, None] * direction, sketch=True)

    framed = along(terrain.points)
    costs = np.concatenate([actor.run.costs[: actor.framed] for actor in terrain.company])
    x_limits = _width(terrain, framed, along(terrain.minima))
    t = np.linspace(*x_limits, 400)
    curve = height(t)
    in_view = costs[(x_limits[0] <= framed) & (framed <= x_limits[1])]
    y_limits = _depth(terrain, curve, in_view if len(in_view) else curve)
    if len(direction) == 1:
        title = cast.parameters[0] if problem.model else cast.look.xlabel or cast.parameters[0]
    else:
        title = words.from_minimum if exact and len(terrain.minima) else words.along_section
    y_title = cast.cost_title if problem.model else cast.look.ylabel or cast.cost_title
    ax = sheet.axes(cell, Scale(x_limits, title), Scale(y_limits, y_title))
    curve = np.clip(curve, *(y_limits + np.ptp(y_limits) * np.array([-1e3, 1e3])))
    ax.fill_between(t, y_limits[0], curve, color=mix(*theme.bands, 0.22), linewidth=0)
    ax.plot(t, curve, color=theme.dots, linewidth=2.4)

    paths = [np.column_stack([along(actor.path_in(problem)), actor.run.costs]) for actor in cell.actors]
    caption, updates = Caption(sheet, cell), []
    for actor, path in zip(cell.actors, paths, strict=True):
        slope = partial(_slope, problem, actor.path_in(problem), direction)
        updates += [_arrows(ax, actor, path), marks.dots(ax, actor, path, marks.spaced(ax, path, gap=8)[0], 6.5)]
        updates.append(_tangent(sheet, ax, caption, actor, path, slope))
    bottom = np.array([t[np.nanargmin(curve)] if np.isfinite(curve).any() else t[0], y_limits[0]])
    heads = marks.heads(sheet, ax, caption, [_at_the_rim(path, t, curve, y_limits) for path in paths], hub=bottom)
    if cell.y_axis:
        caption.notes([*terrain.notes, "" if exact else words.steepest_section])
    return marks.together([*updates, marks.starts(ax, theme, cell.actors, paths), heads])


def _section(terrain: Terrain) -> tuple[Array, Array, bool]:
    """A point, a unit direction, and whether the runs keep to that line.

    If they do not, it is the steepest line through the minimum: the one across which steps overshoot.
    """
    if len(terrain.anchor) == 1:
        return np.zeros(1), np.ones(1), True
    paths = [actor.path_in(terrain.problem)[: max(actor.framed, 3)] for actor in terrain.company]
    offsets = np.vstack(paths) - terrain.anchor
    if length := np.linalg.norm(offsets[0]):
        direction = -offsets[0] / length
        astray = np.linalg.norm(offsets - np.outer(offsets @ direction, direction), axis=1)
        if (astray <= 1e-6 * (length + np.abs(offsets @ direction))).all():
            return terrain.anchor, direction, True
    direction = np.linalg.eigh(terrain.problem.hessian(terrain.anchor))[1][:, -1]
    return terrain.anchor, -direction if offsets[0] @ direction > 0 else direction, False


def _width(terrain: Terrain, framed: Array, minima: Array) -> Range:
    problem, look = terrain.problem, terrain.cast.look
    if len(problem.parameters) == 1 and problem.model is None and look.xlim:
        return look.xlim[0], look.xlim[1]
    if len(problem.window) == 1:
        return extended(problem.window[0], framed)
    # Both walls of the bowl, though a run may only ever see one.
    mirrored = 2 * minima[0] - framed if len(np.unique(minima.round(6))) == 1 else minima
    return padded(np.concatenate([framed, mirrored]), 0.08)


def _depth(terrain: Terrain, curve: Array, framed: Array) -> Range:
    problem, look = terrain.problem, terrain.cast.look
    if len(problem.parameters) == 1 and problem.model is None and look.ylim:
        return look.ylim[0], look.ylim[1]
    low, high = padded(curve, 0)
    reached = padded(framed, 0)
    span = max(reached[1] - low if len(terrain.minima) else reached[1] - reached[0], 1e-3 * (high - low))
    return padded([max(low, reached[0] - span), min(high, reached[1] + 0.3 * span), *reached], 0.06)


def _slope(problem: Problem, path: Array, direction: Array, step: int) -> float:
    return float(problem.sketch.gradient(path[step]) @ direction)


def _at_the_rim(path: Array, t: Array, curve: Array, limits: Range) -> Array:
    """Steps above the view, brought down to just over the top of the wall that they are on."""
    walls, above = padded(t[curve <= limits[1]], 0), path[:, 1] > limits[1]
    rim = np.column_stack([np.clip(path[:, 0], *walls), np.full(len(path), limits[1] + 1e-3 * np.ptp(limits))])
    return np.where(above[:, None], rim, path)


def _arrows(ax: Axes, actor: Actor, path: Array) -> Update:
    """Straight across the bowl; bowed upward along one wall, where a straight one would hide in the curve."""
    spots = marks.in_points(ax, path)
    lengths = np.hypot(*np.diff(spots, axis=0).T)
    strokes, steps = [np.empty((0, 2))], []
    for step in np.flatnonzero((lengths > 16) & marks.inside(ax, path[:-1]))[:MOST_ARROWS]:
        a, b, length = spots[step], spots[step + 1], lengths[step]
        normal = np.array([a[1] - b[1], b[0] - a[0]]) * np.sign(b[0] - a[0])
        bow = 0.3 if b[1] < a[1] and abs(b[1] - a[1]) > 0.4 * abs(b[0] - a[0]) else 0
        s = np.linspace(0, 1 - 5 / length, 16)[:, None]
        shaft = a + s * (b - a) + 2 * s * (1 - s) * bow * normal
        heading = (shaft[-1] - shaft[-2]) / np.hypot(*(shaft[-1] - shaft[-2]))
        barb = np.array([-heading[1], heading[0]])
        head = shaft[-1] - 7 * heading + np.outer([2.4, -2.4, 0.8, -0.8], barb)
        tip = shaft[-1]
        strokes.append(np.vstack([shaft, head[0], head[1], tip, head[2], head[3], tip, [np.nan, np.nan]]))
        steps += [step + 1] * len(strokes[-1])
    points = np.vstack(strokes) / marks.points_per_unit(ax) + ax.viewLim.p0
    stroke = marks.line(ax, kind=marks.Lasting, color=actor.colour, linewidth=1.8)
    return marks.growing(stroke, points, np.array(steps, np.intp), joined=False)


def _tangent(
    sheet: Sheet, ax: Axes, caption: Caption, actor: Actor, path: Array, slope: Callable[[int], float]
) -> Update:
    """The tangent and, for a run with the panel to itself, its slope in the caption."""
    alone, word = len(caption.cell.actors) == 1, sheet.cast.words.slope
    stroke = marks.line(ax, color=sheet.cast.theme.ink if alone else actor.colour, linewidth=1.7)
    number = steady(np.array([slope(actor.at(step)) for step in (0, 1, 2, 3)] + [-0.0 - slope(0)]))
    label = caption.live(f"{word} {number(slope(0))}", sheet.cast.theme.ink, bold=False) if alone else None
    per_unit = marks.points_per_unit(ax)

    def update(moment: Moment) -> Iterator[Artist]:
        step = actor.at(moment.step)
        rise = np.array([1, slope(step)])
        reach = TANGENT * rise / np.hypot(*rise * per_unit)
        stroke.set_data(np.transpose([path[step] - reach, path[step] + reach]))
        yield stroke
        if label and np.isfinite(rise[1]):
            yield label.showing(f"{word} {number(rise[1])}")

    return update
