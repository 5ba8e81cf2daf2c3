"""The plane in which paths of many weights move most, and the cost on it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array, Map
from gdanim.progress import report
from gdanim.training.history import Chart
from gdanim.training.lattice import LINEAR, points_of

MOST_POINTS = 240  # of each path, that decide the plane
VALUES_AT_ONCE = 2_000_000
FIRST_SIDE, REFINEMENTS = 17, 3  # the lattice starts with so many knots a side, and its gaps are halved so often
REACH, CORE, IN_VIEW = 1.8, 0.3, 0.75  # in lengths of the paths: of the chart, of its close knots, and of a usual view


class PrincipalPlane(NamedTuple):
    origin: Array
    axes: Array  # two rows, each of length 1. With only one weight, the second is zero.
    share: float

    @classmethod
    def of(cls, paths: Sequence[Sequence[Array]], origin: Array) -> "PrincipalPlane":
        """Through `origin`, along the principal directions. The first path starts at its upper left."""
        points = [
            path[row] for path in paths for row in np.unique(np.linspace(0, len(path) - 1, MOST_POINTS, dtype=int))
        ]
        width = VALUES_AT_ONCE // len(points)

        def centred(first: int) -> Array:
            """A few of the weights at a time, so that the snapshots are never held twice."""
            block = np.array([point[first : first + width] for point in points], float)
            return np.asarray(block - block.mean(axis=0))

        firsts = range(0, len(origin), width)
        variances, mixes = np.linalg.eigh(sum(block @ block.T for block in map(centred, firsts)))
        axes = np.hstack([mixes[:, :-3:-1].T @ centred(first) for first in firsts])
        # A path that keeps to a line, or never moves, still needs two directions.
        axes = axes + 1e-9 * (np.abs(axes).max() or 1) * np.random.RandomState(0).normal(size=(2, len(origin)))
        axes = np.linalg.qr(axes.T)[0].T
        axes = np.pad(axes, ((0, 2 - len(axes)), (0, 0)))
        axes *= np.where(axes @ (points[0] - origin) > 0, -1, 1)[:, None] * [[1], [-1]]
        return cls(origin, axes, min(variances[-2:].sum() / variances.sum(), 1.0) if variances[-1] > 0 else 1.0)

    def place(self, path: Sequence[Array]) -> Array:
        return np.array([self.axes @ (w.astype(float) - self.origin) for w in path])

    def hides(self, path: Sequence[Array]) -> bool:
        """Whether most of a path's way from its start lies in other directions."""
        ways = (w.astype(float) - path[0] for w in path)
        return bool(sum(way @ way - 2 * np.square(self.axes @ way).sum() for way in ways) > 0)

    def chart(self, costs_of: Map, places: Array, budget: int) -> Chart:
        """Round `places`, from `budget` costs: a coarse lattice first, and then the knots that are hardest to guess."""
        middle, length = (places.min(axis=0) + places.max(axis=0)) / 2, np.ptp(places, axis=0).max() or 1.0
        done = 0

        def measured(points: Array) -> Array:
            nonlocal done
            costs = []
            for part in np.array_split(points, -(-len(points) // min(64, VALUES_AT_ONCE // len(self.origin) or 1))):
                report("mapping", done, budget)
                costs.append(costs_of((self.origin + part @ self.axes).astype(self.origin.dtype)))
                done += len(part)
            return np.asarray(np.nan_to_num(np.concatenate(costs), nan=np.nan, posinf=np.nan, neginf=np.nan))

        knots = [_knots(centre, length, FIRST_SIDE) for centre in middle]
        costs = measured(points_of(knots)).reshape(FIRST_SIDE, -1)
        chart = Chart(knots[0], knots[1], costs, _is_smoother_in_log(knots, costs), self.share, 0)
        for left in range(REFINEMENTS, 0, -1):
            knots = [_knots(centre, length, 2 * len(chart.across) - 1) for centre in middle]
            points = points_of(knots).reshape(len(knots[0]), -1, 2)
            costs = chart.at(points)
            doubt = np.nan_to_num(np.abs(costs - chart.at(points, LINEAR)) / _band_at(costs), nan=1e-3)
            doubt /= np.maximum(np.abs(points - middle).max(axis=-1) / (IN_VIEW * length), 1) ** 6
            costs[::2, ::2], doubt[::2, ::2] = chart.costs, -1
            # Most go to the first refinement, whose mistakes the others would inherit.
            count = min((budget - done) * left // (2 * left - 1), int((doubt >= 0).sum()))
            chosen = np.unravel_index(np.argsort(-doubt, axis=None, kind="stable")[:count], costs.shape)
            costs[chosen] = measured(points[chosen])
            chart = replace(
                chart, across=knots[0], up=knots[1], costs=costs, in_log=chart.in_log and not (costs <= 0).any()
            )
        return chart


def _knots(middle: float, length: float, count: int) -> Array:
    """One is the origin, and they are closest there, as the contours are."""
    ends = np.arcsinh((middle / length + np.array([-REACH, 0, REACH])) / CORE) * [1, 0, 1]
    return np.asarray(CORE * length * np.sinh(np.interp(np.linspace(0, 2, count), range(3), ends)))


def _band_at(costs: Array) -> Array:
    """About how far apart the contours are at each cost."""
    heights = costs - np.fmin.reduce(costs, axis=None)
    return np.asarray(heights + np.quantile(np.nan_to_num(heights), 0.1))


def _is_smoother_in_log(knots: Sequence[Array], costs: Array) -> bool:
    """Tried on every other knot. A squared error is not, and a cross-entropy mostly is."""
    if not (costs[np.isfinite(costs)] > 0).all():
        return False
    coarse = [Chart(knots[0][::2], knots[1][::2], costs[::2, ::2], in_log, 1, 0) for in_log in (False, True)]
    plain, in_log = (np.nansum(np.abs(chart.at(points_of(knots)) / costs.ravel() - 1)) for chart in coarse)
    return bool(in_log < plain)
