"""Boxes, and a little geometry of points."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array, Mask, Rows

BREAK = np.full((1, 2), np.nan)  # lifts the pen in a line


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, x: float, y: float, reach: float) -> "Box":
        return cls(x - reach, y - reach, x + reach, y + reach)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> Array:
        left, top, right, bottom = self
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(self.left + left, self.top + top, self.right - right, self.bottom - bottom)

    def grown(self, by: float) -> "Box":
        return self.inset(-by, -by, -by, -by)

    def snapped(self, zoom: float) -> "Box":
        """To whole pixels, so that its edges are crisp."""
        return Box(*(round(side * zoom) / zoom for side in self))

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def contains(self, x: float, y: float) -> bool:
        return bool(self.left <= x <= self.right and self.top <= y <= self.bottom)

    def holds(self, points: Array) -> Mask:
        x, y = points[..., 0], points[..., 1]
        return (self.left <= x) & (x <= self.right) & (self.top <= y) & (y <= self.bottom)

    def clamp(self, points: Array) -> Array:
        return np.minimum(np.maximum(points, (self.left, self.top)), (self.right, self.bottom))

    def way_out(self, origin: Array, target: Array) -> tuple[Array, Array]:
        """Where the way from `origin` to a point outside meets the edge, and its direction."""
        start = self.clamp(origin)
        heading = unit(target - start)
        walls = np.where(heading > 0, (self.right, self.bottom), (self.left, self.top))
        distances = [(wall - at) / way for wall, at, way in zip(walls, start, heading, strict=True) if way]
        return start + min(distances, default=0) * heading, heading


def unit(vector: Array) -> Array:
    length = np.hypot(*vector)
    return vector / length if 0 < length < np.inf else np.zeros(2)


def strokes(starts: Array, ends: Array) -> Array:
    """One line that draws each of these segments."""
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)


def scatter(rows: Rows) -> Array:
    """A place from 0 to 1 for each row of a table: evenly spread, by the golden ratio, and always the same."""
    return np.asarray(rows * 0.6180339887 % 1)


def joined(lines: Iterable[Array] | Array) -> Array:
    return np.concatenate([part for line in lines for part in (line, BREAK)] or [BREAK])
