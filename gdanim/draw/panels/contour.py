"""The path over the contours of the cost."""

import numpy as np
from matplotlib.axes import Axes

from gdanim.draw import marks
from gdanim.draw.framing import Window, contour_levels
from gdanim.draw.sheet import Caption, Cell, Scale, Sheet, Update
from gdanim.draw.terrain import Terrain
from gdanim.draw.theme import Theme, mix
from gdanim.fit.objectives import Array


def panel(sheet: Sheet, cell: Cell) -> Update:
    cast, terrain = sheet.cast, Terrain.of(sheet.cast, cell)
    window = terrain.window(cell.box.width / cell.box.height)
    ax = sheet.axes(cell, Scale(window.x, terrain.titles[0]), Scale(window.y, terrain.titles[1]))
    _bands(ax, cast.theme, terrain, window)

    paths = [actor.path_in(terrain.problem)[:, terrain.plane] for actor in cell.actors]
    caption = Caption(sheet, cell)
    heads = marks.heads(sheet, ax, caption, paths)
    section = cast.words.section if len(cast.parameters) > 2 else ""
    if cell.y_axis:  # the columns beside it are the same
        caption.notes([*terrain.notes, section, "" if window.equal else cast.words.axes_differ])
    return marks.together(
        [
            marks.trails(ax, cell.actors, paths),
            marks.crosses(ax, cast.theme, terrain.minima[:, terrain.plane]),
            marks.starts(ax, cast.theme, cell.actors, paths),
            heads,
        ]
    )


def _bands(ax: Axes, theme: Theme, terrain: Terrain, window: Window) -> None:
    side = 70 if terrain.problem.root is not None else 90 if terrain.problem.model else 220
    x, y = np.meshgrid(np.linspace(*window.x, side), np.linspace(*window.y, side))
    costs = terrain.costs(x, y)
    floor = float(terrain.problem.sketch.cost(terrain.anchor)) if len(terrain.minima) else None
    levels = contour_levels(costs, floor)
    if terrain.problem.root is not None and terrain.unit_ring is not None and floor is not None:
        x, y, costs, levels = _ellipses(
            terrain.anchor[terrain.plane], terrain.unit_ring, levels - floor, costs.max() - floor
        )
    if len(levels) < 2:
        return
    colours = [mix(*theme.bands, share) for share in np.linspace(0, 1, len(levels) + 1)]
    edges = [mix(colour, theme.dots, 0.2) for colour in colours[1:]]
    size = np.abs(levels).max()  # matplotlib's own bounds end at 1e250
    costs, levels = np.ma.masked_invalid(np.clip(costs / size, -1e200, 1e200)), levels / size
    ax.contourf(x, y, costs, levels, colors=colours, extend="both")
    ax.contour(x, y, costs, levels, colors=edges, linewidths=0.8, linestyles="solid")


def _ellipses(centre: Array, ring: Array, heights: Array, top: float) -> tuple[Array, Array, Array, Array]:
    """A polar mesh on which a quadratic's contours are exact. A square one breaks a thin valley into beads."""
    levels = np.sqrt(2 * heights[heights > 0])
    radii = np.concatenate([[0], levels, [1.1 * np.sqrt(2 * max(top, 0))]])
    angles = np.linspace(0, 2 * np.pi, 361)
    x, y = centre[:, None, None] + (ring @ [np.cos(angles), np.sin(angles)])[:, None] * radii[:, None]
    return x, y, np.broadcast_to(radii[:, None], x.shape), levels
