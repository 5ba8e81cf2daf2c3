"""The map, tinted by the minimum that a start at each place would reach."""

from itertools import cycle

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.landscape.contours import GridContours, mesh
from gdanim.draw.landscape.terrain import Terrain
from gdanim.draw.landscape.window import Window
from gdanim.draw.page.axes import View
from gdanim.draw.page.marks import Area, Line, Mark
from gdanim.recording.landscape import BasinMap


def tints(terrain: Terrain, basins: BasinMap, window: Window, view: View) -> list[Mark]:
    """A basin has the colour of the first run that ends in it."""
    theme, marks = terrain.picture.theme, list[Mark]()
    colours = {basins.of_runs[styled.run]: styled.colour for styled in reversed(terrain.company)}
    others = cycle([colour for colour in theme.runs if colour not in (*colours.values(), theme.ink)] or theme.runs)
    points = mesh(window, *basins.numbers.shape)
    for number in range(len(basins.minima)):
        grid = GridContours(points, _softened((basins.numbers == number).astype(float)))
        if patch := grid.between(0.5, np.inf):
            colour = colours.get(number) or next(others)
            marks.insert(0, Area(view.place_points(patch[0]), colour, patch[1], 0.24, clip=view.box, gid="basin"))
            marks.append(Line(view.place_points(grid.line(0.5)), theme.ground, 1.2, clip=view.box))
    return marks


def _softened(values: Array) -> Array:
    """So that a border does not show the steps of the mesh."""
    padded = np.pad(values, 1, mode="edge")
    rows = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    return np.asarray((rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) / 16)
