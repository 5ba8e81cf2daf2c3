"""Contours of a landscape in a window, in the coordinates of its plane."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from gdanim.arrays import Array
from gdanim.draw.landscape.window import Window
from gdanim.draw.page.geometry import BREAK
from gdanim.recording.landscape import Landscape

BANDS, RAYS = 12, 120
Patch = tuple[Array, Array | None]  # an outline, and matplotlib's codes if it has several parts


def mesh(window: Window, columns: int, rows: int) -> Array:
    return np.stack(np.meshgrid(np.linspace(*window.x, columns), np.linspace(*window.y, rows)), axis=-1)


class GridContours:
    """Contours of any values on a mesh."""

    def __init__(self, points: Array, values: Array) -> None:
        values = np.minimum(np.maximum(values, -1e300), 1e300)
        kinds = {"line_type": "ChunkCombinedNan", "fill_type": "ChunkCombinedCode"}
        self._generator = contour_generator(points[..., 0], points[..., 1], values, **kinds)  # type: ignore[arg-type]

    def line(self, level: float) -> Array:
        ((points,),) = self._generator.lines(level)  # type: ignore[misc]
        return BREAK if points is None else np.asarray(points)

    def between(self, low: float, high: float) -> Patch | None:
        (points,), (codes,) = self._generator.filled(low, high)  # type: ignore[misc]
        return None if points is None else (np.asarray(points), np.asarray(codes))

    def bands(self, levels: Array) -> Iterator[Patch | None]:
        """From the highest down. Each may be painted over the one before."""
        return (self.between(low, high) for high, low in pairwise([np.inf, *levels[::-1], -np.inf]))


class Negated(NamedTuple):
    """Contours of minus a grid's values, which cost no second grid."""

    grid: GridContours

    def line(self, level: float) -> Array:
        return self.grid.line(-level)

    def between(self, low: float, high: float) -> Patch | None:
        return self.grid.between(-high, np.nextafter(-low, -np.inf))  # a band holds its upper level, but not its lower


class Rings:
    """Contours of a convex cost, found along rays from its minimum. A grid would break a thin valley into beads."""

    def __init__(self, land: Landscape, window: Window) -> None:
        self.centre, sides = land.anchor, np.array(window).T
        exact = land.is_quadratic
        angles = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)
        circle, size = np.column_stack([np.cos(angles), np.sin(angles)]), np.ptp(sides, axis=0)
        ways = circle if land.unit_ring is None else np.vstack([circle[::2], circle @ land.unit_ring.T / size])
        ways = ways[np.argsort(np.arctan2(ways[:, 1], ways[:, 0]))]
        reach = 1.3 * np.abs(sides - self.centre).max(axis=0) / size
        self.rays = size * ways / np.abs(ways / reach).max(axis=1, keepdims=True)
        self.rays = np.vstack([self.rays, self.rays[:1]])
        self.shares = np.linspace(0, 1, 2 if exact else 20) ** 3
        self.floor = float(land.costs(self.centre[None])[0])
        costs = land.costs(self.centre + self.rays[:, None] * self.shares[:, None])
        # The root of the height is straight along a ray of a quadratic, and nearly so along others.
        self.roots = np.maximum.accumulate(np.sqrt(np.nan_to_num(costs - self.floor, nan=np.inf).clip(0, 1e300)), 1)
        self._frame = np.array([(x, y) for x, y in zip(sides[[0, 1, 1, 0], 0], sides[[0, 0, 1, 1], 1], strict=True)])

    def line(self, level: float) -> Array:
        root = max(level - self.floor, 0) ** 0.5
        inner = np.minimum((self.roots[:, 1:] < root).sum(axis=1), len(self.shares) - 2)
        each = np.arange(len(self.rays))
        low, high = self.roots[each, inner], self.roots[each, inner + 1]
        part = np.minimum((root - low) / np.maximum(high - low, 1e-300), 1)
        share = self.shares[inner] + part * (self.shares[inner + 1] - self.shares[inner])
        return np.asarray(self.centre + self.rays * share[:, None])

    def bands(self, levels: Array) -> Iterator[Patch | None]:
        yield self._frame, None
        yield from ((self.line(level), None) for level in levels[::-1])


def contours_of(land: Landscape, window: Window) -> GridContours | Rings:
    sides, centre = np.array(window).T, land.anchor
    near = (np.abs(centre - sides.mean(axis=0)) < 1.5 * np.ptp(sides, axis=0)).all()
    if land.is_convex and len(land.minima) and near:
        return Rings(land, window)
    side = 64 if not land.is_quick else 120 if land.runs[0].fit else 240
    points = mesh(window, side, side)
    return GridContours(points, land.costs(points))


def levels_of(land: Landscape, window: Window) -> Array:
    """Rising levels, evenly spaced on a round bowl.

    In a long valley all of those would run out of the window, so more go in until two close round the minimum.
    """
    costs = land.costs(mesh(window, 32, 32))
    if not (finite := costs[np.isfinite(costs)]).size:
        return np.empty(0)
    shares = np.arange(1, BANDS) / BANDS
    if not len(land.minima):
        return np.unique(np.quantile(finite, shares))
    floor = float(land.costs(land.anchor[None])[0])
    levels = list(np.quantile(finite, np.sin(shares * np.pi / 2) ** 2))
    border = np.concatenate([costs[0], costs[-1], costs[:, 0], costs[:, -1]])
    rim = border[np.isfinite(border)].min(initial=np.inf)
    while floor < rim < levels[1] and len(levels) < BANDS + 3:
        levels.insert(0, floor + (levels[0] - floor) / 4.5)
    return np.unique(levels)
