"""A landscape in three dimensions: its height, its light, and what a camera sees of it.

Points are in a box whose floor runs from −1 to 1 each way.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.arrays import Array, Mask
from gdanim.draw.landscape.contours import mesh
from gdanim.draw.landscape.window import Window
from gdanim.recording.landscape import Landscape

TALL = 1.0  # the box's height
SIDE = 130  # points of the mesh
CLEARANCE = 0.025  # of the height: a point is hidden only if the surface is this far in front of it
SIGHT_LINE = np.linspace(0.06, 2.2, 28)  # how far from a point the surface is looked for
# The height is compressed if one peak leaves most of the surface flat: the least median height for each scale.
# A quadratic is left as it is, because its root is a cone and no bowl.
SCALES = {"linear": 0.2, "root": 0.05, "log": -np.inf}
ARC = 70  # degrees of an orbit. It keeps within a quarter, so the same two edges of the floor stay in front.
ROUNDING = 0.002  # of the point that a root would make of a minimum


class Relief:
    def __init__(self, land: Landscape, window: Window, orbits: bool) -> None:
        self.land, self.sides, self.orbits = land, np.array(window).T, orbits
        side = SIDE if land.is_quick and not orbits else SIDE // 2  # an orbit paints every tile in every frame
        points = mesh(window, side, side)
        costs = land.costs(points)
        finite = costs[np.isfinite(costs)] if np.isfinite(costs).any() else np.zeros(1)
        self.low, middle, high = np.quantile(finite, [0, 0.5, 1])
        self.depth = (high - self.low) or 1.0
        self.median = (middle - self.low) / self.depth or 1.0
        self.scale = next(name for name, least in SCALES.items() if self.median >= least or land.is_quadratic)
        self.points = self.lifted(points, costs)
        self._heights = np.pad(self.points[..., 2], 1, constant_values=-np.inf)  # nothing stands past the edge

    def lifted(self, points: Array, costs: Array) -> Array:
        share = (costs - self.low) / self.depth
        if self.scale == "root":
            share = np.sqrt(np.maximum(share, 0) + ROUNDING) - ROUNDING**0.5
        elif self.scale == "log":
            knee = max(self.median, 1e-12) / 30
            share = np.log1p(np.maximum(share, 0) / knee) / np.log1p(1 / knee)
        floor = 2 * (points - self.sides[0]) / np.ptp(self.sides, axis=0) - 1
        return np.concatenate([floor, TALL * share[..., None]], axis=-1)

    def at(self, points: Array) -> Array:
        """Points of the plane, on the surface."""
        return self.lifted(points, self.land.costs(points))

    def seen(self, points: Array, camera: "Camera") -> Mask:
        """Whether the way from each point to the camera is clear."""
        x, y, z = points.T[:, None] + np.outer(camera.towards, SIGHT_LINE)[..., None]
        side = len(self.points)
        columns, rows = (
            np.fmin(np.fmax((each + 1) * (side - 1) / 2 + 1.5, 0), side + 1).astype(int) for each in (x, y)
        )
        return np.asarray(~(self._heights[rows, columns] > z + CLEARANCE).any(axis=0))

    def light(self, camera: "Camera") -> Array:
        """From 0 to 1 for each tile, under a lamp above the viewer's left shoulder."""
        points = self.points
        normals = np.cross(points[1:, 1:] - points[:-1, :-1], points[1:, :-1] - points[:-1, 1:])
        lamp = Camera(camera.azimuth - 55, 50).towards
        return np.asarray((normals @ lamp / np.linalg.norm(normals, axis=-1)).clip(0, 1))

    def best_camera(self, paths: list[Array]) -> "Camera":
        """The one that hides the least of the paths and the surface, and does not look along the paths.

        If it orbits, this is the middle of its arc, and it is judged all along that.
        """
        samples = [path[np.linspace(0, len(path) - 1, 40).astype(int)] for path in paths if len(path)]
        route, ground = np.concatenate(samples or [np.zeros((1, 3))]), self.points[::12, ::12].reshape(-1, 3)

        def merit(camera: Camera) -> float:
            spread = np.ptp(camera.project(route), axis=0) / np.ptp(np.nan_to_num(camera.project(ground)), axis=0)
            seen = 3 * self.seen(route, camera).mean() + 1.2 * self.seen(ground, camera).mean()
            usual = 0.15 * (abs(camera.azimuth + 90) < 45)  # x then runs to the right, as it does on the contours
            return float(seen + usual + 0.5 * spread[0] + spread[1] - camera.elevation / 70)

        def merit_of_arc(camera: Camera) -> float:
            return sum(merit(camera.orbited(share)) for share in np.linspace(0, 1, 5))

        turns = (45,) if self.orbits else (28, -28)
        azimuths = [quarter + turn for quarter in (-90, 0, -180, 90) for turn in turns]
        cameras = (Camera(azimuth, elevation) for elevation in (34, 46, 58) for azimuth in azimuths)
        return max(cameras, key=merit_of_arc if self.orbits else merit)


@dataclass(frozen=True)
class Camera:
    azimuth: float  # in degrees, as matplotlib has them: from −90, x runs to the right
    elevation: float

    @cached_property
    def towards(self) -> Array:
        azimuth, elevation = np.radians([self.azimuth, self.elevation])
        return np.array([np.cos(azimuth) * np.cos(elevation), np.sin(azimuth) * np.cos(elevation), np.sin(elevation)])

    def orbited(self, share: float) -> "Camera":
        """That share of the way along an arc whose middle is here."""
        return Camera(self.azimuth + ARC * (share - 0.5), self.elevation)

    @cached_property
    def _right_and_up(self) -> Array:
        right = np.array([-np.sin(np.radians(self.azimuth)), np.cos(np.radians(self.azimuth)), 0])
        return np.array([right, np.cross(self.towards, right)]).T

    def project(self, points: Array) -> Array:
        return np.asarray(points @ self._right_and_up)
