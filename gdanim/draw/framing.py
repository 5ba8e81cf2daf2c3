"""From numbers to axis limits."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gdanim.fit.objectives import Array
from gdanim.fit.problem import Range

MOST_STRETCH = 5  # past this, equal units would leave the path a sliver of the window
MOST_DECADES = 8


@dataclass(frozen=True)
class Window:
    x: Range
    y: Range
    equal: bool  # a unit is as long on both axes


def padded(values: ArrayLike, margin: float = 0.06) -> Range:
    """Limits round the finite values, wide enough to draw in even if they are all alike."""
    finite = np.asarray(values, float)[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    size = max(abs(low), abs(high))
    if high - low <= max(1e-12 * size, 1e-200):
        half = size / 2 if size > 1e-200 else 1.0
        return low - half, high + half
    return low - margin * (high - low), high + margin * (high - low)


def holding(needed: ArrayLike, wanted: ArrayLike, share: float = 0.45) -> Range:
    """Limits that hold all of `needed`, and `wanted` too where the former still fills that share of the view."""
    low, high = padded(needed, margin=0)
    extra = np.ravel(wanted)
    extra = extra[np.isfinite(extra)]
    wide = padded([low, high, *extra], margin=0)
    return padded(wide if share * (wide[1] - wide[0]) <= high - low else (low, high))


def extended(limits: Range, values: Array) -> Range:
    """The same limits, moved out only where values lie beyond them."""
    low, high = padded([*limits, values.min(), values.max()])
    return low if values.min() < limits[0] else limits[0], high if values.max() > limits[1] else limits[1]


def contour_window(points: Array, minima: Array, shape: Array, aspect: float) -> Window:
    """A window of this aspect round a path's points and the minima, with room for closed contours.

    `shape` is the width and height, in any unit, of a contour close round the minimum.
    """
    everything = np.vstack([points, minima])
    size = (np.ptp(everything, axis=0) / shape).max()
    if not size > 1e-9 * (np.abs(everything).max(axis=0) / shape).max():  # the start is the minimum
        size = (np.abs(everything).max(axis=0) / shape).max() or 1 / shape.max()
    rings = minima if len(minima) else points[:1]
    extent = np.ptp(everything, axis=0)
    # A thin valley's rings would be far longer than the path: they may add only so much to it.
    reach = np.minimum(0.3 * size * shape, 0.45 * extent.max() if extent.max() > 1e-3 * size * shape.min() else np.inf)
    everything = np.vstack([everything, rings - reach, rings + reach])
    x, y = padded(everything[:, 0], 0.1), padded(everything[:, 1], 0.1)
    # Where a thin valley runs along the window's long side, stretching across it opens the rings up.
    along, across = shape if x[1] - x[0] > aspect * (y[1] - y[0]) else shape[::-1]
    return fitted(x, y, aspect, 1.7 if along > 5 * across else MOST_STRETCH)


def fitted(x: Range, y: Range, aspect: float, most: float = MOST_STRETCH) -> Window:
    """Widen one axis so that units are equal, unless that would take too much."""
    stretch = aspect * (y[1] - y[0]) / (x[1] - x[0])
    if not 1 / most <= stretch <= most:
        return Window(x, y, equal=False)
    return Window(_widened(x, max(stretch, 1)), _widened(y, max(1 / stretch, 1)), equal=True)


def _widened(limits: Range, factor: float) -> Range:
    more = (factor - 1) * (limits[1] - limits[0]) / 2
    return limits[0] - more, limits[1] + more


def reads_better_in_log(costs: Array) -> bool:
    return bool(costs.min() >= 0 and costs.max() > 20 * costs.min())


def log_limits(costs: Array, floor: float = 0) -> Range:
    """Limits of log₁₀ cost. On its way to zero, not to a `floor`, it is followed only so far below its start."""
    start = float(costs[0] or costs.max() or 1)
    lowest = floor if floor > 1e-22 * start else start * 10.0**-MOST_DECADES
    return padded(np.log10([max(costs.min(), min(lowest, start)), max(costs.max(), start)]), 0.1)


def contour_levels(costs: Array, floor: float | None, bands: int = 12) -> Array:
    """Rising levels for a grid of costs, evenly spaced on a round bowl.

    In a long valley all of those would run out of the window, so more go in until two close round `floor`.
    """
    finite = costs[np.isfinite(costs)]
    if not finite.size:
        return np.empty(0)
    shares = np.arange(1, bands) / bands
    levels = list(np.quantile(finite, shares if floor is None else np.sin(shares * np.pi / 2) ** 2))
    border = np.concatenate([costs[0], costs[-1], costs[:, 0], costs[:, -1]])
    rim = border[np.isfinite(border)].min(initial=np.inf)
    while floor is not None and floor < rim < levels[1] and len(levels) < bands + 5:
        levels.insert(0, floor + (levels[0] - floor) / 4.5)
    return np.unique(levels)


def way_out(origin: Array, point: Array, x: Range, y: Range) -> tuple[Array, Array]:
    """Where the way from `origin` to a point outside meets the edge, and its direction in window sizes."""
    low, size = np.array([x[0], y[0]]), np.ptp([x, y], axis=1)
    start = np.clip((origin - low) / size, 0, 1)
    heading = np.clip(np.nan_to_num((point - low) / size - start), -1e300, 1e300)
    heading /= np.abs(heading).max() or 1
    walls = [(float(way > 0) - at) / way for at, way in zip(start, heading, strict=True) if abs(way) > 1e-300]
    return low + (start + min(walls, default=0) * heading) * size, heading
