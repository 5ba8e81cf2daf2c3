"""What a unit computes, as a small picture over the range of the data: a curve for one input, or a map for two."""

from functools import lru_cache

import numpy as np

from gdanim.arrays import Array, Range
from gdanim.draw.landscape.contours import GridContours, mesh
from gdanim.draw.landscape.window import Window
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Area, Line, Mark
from gdanim.draw.style.theme import Theme

SHADES = ((0.0, 0.08), (0.25, 0.17), (0.55, 0.27), (0.85, 0.38))  # from this level, a tint of this strength


def shaded(box: Box, levels: Array, high: str | None, low: str | None, theme: Theme) -> list[Mark]:
    """`levels` run from −1 to 1, on an even mesh from the lower left. A line marks where they change sign."""
    grid, marks = GridContours(_mesh_in(box, len(levels)), levels), list[Mark]()
    for level, strength in SHADES:
        for colour, band in ((high, (level, np.inf)), (low, (-np.inf, -level))):
            if colour and levels.any() and (patch := grid.between(*band)):
                marks.append(Area(patch[0], theme.tint(colour, strength), patch[1], gid="unit"))
    return [*marks, Line(grid.line(0), theme.ink, 1 + box.width / 160, clip=box, gid="bend")]


@lru_cache(maxsize=64)
def _mesh_in(box: Box, side: int) -> Array:
    return mesh(Window((box.left, box.right), (box.bottom, box.top)), side, side)


def curved(box: Box, values: Array, limits: Range, high: str, low: str, theme: Theme) -> list[Mark]:
    """The curve, filled down or up to zero."""
    inner = box.grown(-0.1 * box.height)

    def points(heights: Array) -> Array:
        shares = np.clip((heights - limits[0]) / (limits[1] - limits[0]), -1, 2)
        return np.column_stack([np.linspace(box.left, box.right, len(values)), inner.bottom - inner.height * shares])

    marks: list[Mark] = []
    for colour, part in ((high, np.maximum(values, 0)), (low, np.minimum(values, 0))):
        outline = np.vstack([points(part), points(0 * values)[::-1]])
        marks.append(Area(outline, theme.tint(colour, SHADES[2][1]), clip=box))
    return [*marks, Line(points(values), theme.ink, 1.2 + box.width / 120, clip=box, gid="unit")]


def frame(box: Box, colour: str) -> Line:
    return Line(box.corners[[0, 1, 2, 3, 0]], colour, 1)


def pill(box: Box) -> Array:
    """The outline of a box with round ends."""
    radius, angles = box.height / 2, np.linspace(-np.pi / 2, np.pi / 2, 15)
    arc = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    right, left = (np.array([x, box.centre[1]]) for x in (box.right - radius, box.left + radius))
    return np.vstack([right + arc, left - arc, right + arc[:1]])
