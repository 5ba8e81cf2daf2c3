"""The cost as a surface in three dimensions. It is projected here, so that the path is always drawn over it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from gdanim.draw import marks
from gdanim.draw.framing import Window, fitted, padded
from gdanim.draw.layout import BELOW, LEFT
from gdanim.draw.sheet import LABEL_SIZE, Caption, Cell, Sheet, Update
from gdanim.draw.terrain import Terrain
from gdanim.draw.theme import Theme, mix
from gdanim.draw.ticks import number_ticks
from gdanim.fit.objectives import Array

CELLS, SHADES = 28, 16
TURN, TILT = np.radians(35), np.radians(32)
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)


@dataclass(frozen=True)
class Camera:
    """Looks at the box from -1 to 1 on the floor, and 0 to 1 in height, over one of its corners."""

    angle: float
    tall: float

    def depth(self, floor: Array) -> Array:
        return np.asarray(floor @ [np.sin(self.angle), np.cos(self.angle)])

    def project(self, floor: Array, z: Array | float = 0) -> Array:
        across = floor @ np.array([np.cos(self.angle), -np.sin(self.angle)])
        return np.stack([across, self.depth(floor) * np.sin(TILT) + z * self.tall * np.cos(TILT)], axis=-1)


def panel(sheet: Sheet, cell: Cell) -> Update:
    cast, terrain = sheet.cast, Terrain.of(sheet.cast, cell)
    window = terrain.window(aspect=1)
    centre, half = np.mean([window.x, window.y], axis=1), np.ptp([window.x, window.y], axis=1) / 2
    u, v = np.meshgrid(*[np.linspace(-1, 1, CELLS + 1)] * 2)
    floor = np.stack([u, v], axis=-1)
    costs = terrain.costs(centre[0] + half[0] * u, centre[1] + half[1] * v)
    lift, log = _heights(costs, terrain.costs(*terrain.points.T))
    z = lift(costs)

    box = cell.box.inset(left=-LEFT + 14 if cell.y_axis else 0, bottom=-BELOW + 4)
    tall = float(np.clip(3.4 * box.height / box.width - 1.2, 1, 2.2))
    # From over the lowest corner, so that no wall stands between the eye and the valley.
    cameras = [Camera(TURN + quarter * np.pi / 2, tall) for quarter in range(4)]
    corner_heights = np.nan_to_num([z[0, 0], z[0, -1], z[-1, -1], z[-1, 0]])
    camera = min(cameras, key=lambda camera: corner_heights[camera.depth(CORNERS).argmin()])
    mesh = camera.project(floor, z)
    labels = camera.project(CORNERS * 1.1) - (0, 0.25)
    seen = np.vstack([mesh.reshape(-1, 2), labels])
    view = fitted(padded(seen[:, 0], 0.02), padded(seen[:, 1], 0.04), box.width / box.height)
    ax = sheet.blank_axes(sheet.snap(box), view.x, view.y)
    _floor(sheet, ax, camera, window, terrain.titles)
    _mesh(ax, cast.theme, mesh, camera.depth(floor), z)

    def on_surface(points: Array, heights: Array) -> Array:
        """Far beyond the floor, depth would outweigh height and send a rising run down the picture."""
        places, z = (points - centre) / half, lift(heights)
        beyond = np.abs(places).max(axis=1, initial=1, keepdims=True)
        return camera.project(places / beyond * np.minimum(beyond, 1.3), np.clip(z, -30, 30))

    paths = [on_surface(actor.path_in(terrain.problem), actor.run.costs) for actor in cell.actors]
    caption = Caption(sheet, cell)
    heads = marks.heads(sheet, ax, caption, paths)
    if cell.y_axis:
        caption.notes([(cast.words.log_height if log else cast.words.height).format(cast.cost_title), *terrain.notes])
    return marks.together(
        [
            marks.trails(ax, cell.actors, paths),
            marks.crosses(ax, cast.theme, on_surface(terrain.minima, terrain.costs(*terrain.minima.T))),
            marks.starts(ax, cast.theme, cell.actors, paths),
            heads,
        ]
    )


def _heights(costs: Array, on_path: Array) -> tuple[Callable[[Array], Array], bool]:
    """From a cost to a height from 0 to 1; by its logarithm where the walls would dwarf the path."""
    low, high = padded(np.append(costs, on_path), 0)
    reached = padded(on_path, 0)[1] - low
    if not 0 < 25 * reached < high - low:
        return lambda cost: (cost - low) / (high - low), False
    knee = reached / 10
    return lambda cost: np.log1p(np.maximum(cost - low, 0) / knee) / np.log1p((high - low) / knee), True


def _mesh(ax: Axes, theme: Theme, mesh: Array, depth: Array, z: Array) -> None:
    quads = np.stack([mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]], axis=2).reshape(-1, 4, 2)
    heights = (z[:-1, :-1] + z[1:, 1:]).ravel() / 2
    order = [index for index in np.argsort(-depth[:-1, :-1].ravel()) if np.isfinite(quads[index]).all()]
    low, high = mix(*theme.bands, 0.3), mix(theme.bands[1], theme.dots, 0.3)
    shades = [mix(low, high, share) for share in np.linspace(0, 1, SHADES)]
    colours = [shades[round(np.sqrt(np.clip(heights[index], 0, 1)) * (SHADES - 1))] for index in order]
    ax.add_collection(PolyCollection([*quads[order]], facecolors=colours, edgecolors=theme.ground, linewidths=0.4))


def _floor(sheet: Sheet, ax: Axes, camera: Camera, window: Window, titles: tuple[str, str]) -> None:
    """The floor's outline, with a parameter's ticks and name along each of the two near edges."""
    theme = sheet.cast.theme
    ax.plot(*camera.project(CORNERS[[0, 1, 2, 3, 0]]).T, color=theme.rule, linewidth=1)
    near = CORNERS[camera.depth(CORNERS).argmin()]
    on_sheet = ax.transData + sheet.points.inverted()
    unit = abs(np.diff(on_sheet.transform([(0, 0), (1, 0)])[:, 0]).item())  # points to half an edge
    size = min(12.5, max(unit / 7, 8))

    def spot(axis: int, along: float, out: float) -> Array:
        uv = near * (1 + out / unit)
        uv[axis] = along
        return camera.project(uv)

    for axis, (limits, title) in enumerate(zip((window.x, window.y), titles, strict=True)):
        ticks = number_ticks(limits, 4 if unit > 90 else 2)
        side = "left" if spot(axis, 0, 0)[0] > 0 else "right"
        for value, label in zip(ticks.values, ticks.labels, strict=True):
            if (along := 2 * (value - limits[0]) / (limits[1] - limits[0]) - 1) * near[axis] < 0.85:
                ax.plot(*np.transpose([spot(axis, along, 0), spot(axis, along, 6)]), color=theme.rule, linewidth=1)
                x, y = on_sheet.transform(spot(axis, along, 10))
                sheet.text(x, y + 0.9 * size, label, size, theme.muted, ha="center")
        x, y = on_sheet.transform(spot(axis, 0, 10))
        name = f"{title} ({ticks.unit})" if ticks.unit else title
        shift = 14 if side == "left" else -14
        sheet.text(x + shift, y + 2 * size + 8, name, LABEL_SIZE * size / 12.5, theme.muted, room=0.7 * unit, ha=side)
