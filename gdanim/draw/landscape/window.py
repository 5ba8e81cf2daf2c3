"""How much of a terrain a panel shows."""

from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array, Range
from gdanim.draw.landscape.terrain import Terrain
from gdanim.draw.page.axes import View, extended, padded, span
from gdanim.draw.page.geometry import Box

MOST_STRETCH, LITTLE_STRETCH = 3.5, 1.7  # past this, equal units would leave a table's path a sliver of the window
VALLEY = 3.5  # contours so many times as long as wide look like one
SPECK = 0.2  # of the window: a path that is smaller is lost under its marker
LEAP = 6  # steps
MUCH_SLOWER = 1.6


class Window(NamedTuple):
    x: Range
    y: Range

    @classmethod
    def of(cls, view: View) -> "Window":
        return cls(view.x.limits, view.y.limits)

    def including(self, other: "Window") -> "Window":
        return Window(padded([*self.x, *other.x], 0), padded([*self.y, *other.y], 0))


def window_of(terrain: Terrain, aspect: float | None, also: Array | None = None, whole_bowl: bool = False) -> Window:
    """The author's, or else one round the paths, the minima and `also`. With no aspect, the smallest such."""
    look, land = terrain.picture.look, terrain.land
    if look.window:
        return Window((look.window[0], look.window[1]), (look.window[2], look.window[3]))
    if land.window and not {"components", "velocity"} & set(look.add):
        kept = np.vstack([styled.run.path[: 1 if styled.diverges else None] for styled in terrain.company])
        window = Window(extended(land.window[0], kept[:, 0]), extended(land.window[1], kept[:, 1]))
    else:
        points = land.points
        if whole_bowl and len(land.minima) == 1:
            also = land.anchor * 1.8 - 0.8 * points
        window = _around(terrain, points if also is None else np.vstack([points, also]))
    window = _fitted(terrain, window, aspect) if aspect else window
    if land.runs[0].fit and land.runs[0].has_named_parameters and not terrain.is_principal:
        reached = np.vstack([land.points, land.minima])
        window = Window(_on_its_side(window.x, reached[:, 0]), _on_its_side(window.y, reached[:, 1]))
    if terrain.has_own_axes:
        (left, right), (bottom, top) = look.xlim or window.x, look.ylim or window.y
        return Window((left, right), (bottom, top))
    return window


def close_up(terrain: Terrain, wide: Window, aspect: float) -> tuple[int, Window] | None:
    """If a leap is followed by a far slower crawl that `wide` would hide: the step to move in at, and the window."""
    picture, look = terrain.picture, terrain.picture.look
    chosen = look.window or (terrain.has_own_axes and (look.xlim or look.ylim))
    if chosen or not picture.smooth or terrain.land.without_penalty or len(terrain.land.minima) > 1:
        return None
    if any(styled.diverges for styled in terrain.company) or len(steps := picture.recording.snapshots) < 8:
        return None
    paths = [terrain.land.path(styled.run) for styled in terrain.company]
    firsts = [styled.times.searchsorted(steps, "right") - 1 for styled in terrain.company]
    lows, highs = (
        extreme.reduce([extreme.accumulate(path[::-1])[::-1][rows] for path, rows in zip(paths, firsts, strict=True)])
        for extreme in (np.minimum, np.maximum)
    )
    left = ((highs - lows) / (span(wide.x), span(wide.y))).max(axis=1)  # of the way, from each snapshot on
    for index in np.flatnonzero((left < SPECK) & (left > 1e-3))[:24]:
        crawl = steps[int(np.argmax(left < left[index] / 4))] - steps[index]
        leap = steps[index] <= LEAP or left[index] < SPECK / 4 or any(s.run.noisy for s in terrain.company)
        if index and leap and crawl > MUCH_SLOWER * (steps[index] + 1):
            window = _fitted(terrain, _around(terrain, np.array([lows[index], highs[index]])), aspect)
            closer = max(span(window.x) / span(wide.x), span(window.y) / span(wide.y)) < 0.45
            return (steps[index], window) if closer else None
    return None


def in_equal_units(box: Box, window: Window) -> Box:
    """The largest such box inside this one, unless it would be a sliver."""
    stretch = span(window.x) / span(window.y) * box.height / box.width
    if not 0.3 < stretch < 1 / 0.3:
        return box
    return box.inset(top=box.height * max(1 - 1 / stretch, 0), right=box.width * max(1 - stretch, 0))


def _shape(terrain: Terrain) -> Array:
    """The width and height, in any unit, of a contour close round the minimum."""
    ring = terrain.land.unit_ring
    return terrain.land.scale if ring is None else np.linalg.norm(ring, axis=1)


def _around(terrain: Terrain, points: Array) -> Window:
    """With room for closed contours."""
    minima, shape = terrain.land.minima, _shape(terrain)
    everything = np.vstack([points, minima])
    extent = np.ptp(everything, axis=0)
    size = (extent / shape).max()
    if not size > 1e-9 * (np.abs(everything).max(axis=0) / shape).max():  # the start is the minimum
        size = (np.abs(everything).max(axis=0) / shape).max() or 1 / shape.max()
    rings = minima if len(minima) else points[:1]
    # A thin valley's rings would be far longer than the path: they may add only so much to it.
    units = terrain.land.units
    longest = (extent / units).max()
    reach = np.minimum(
        0.22 * size * shape, 0.3 * longest * units if longest > 1e-3 * size * (shape / units).min() else np.inf
    )
    everything = np.vstack([everything, rings - reach, rings + reach])
    return Window(padded(everything[:, 0], 0.1), padded(everything[:, 1], 0.1))


def _fitted(terrain: Terrain, window: Window, aspect: float) -> Window:
    """With one axis widened so that units are equal: for a function always, and for a table if that costs little."""
    units = terrain.land.units
    stretch = aspect * span(window.y) / span(window.x) * units[0] / units[1]
    along, across = (_shape(terrain) / units)[:: 1 if stretch < 1 else -1]
    # Stretching across a thin valley opens its rings up, and a column has no room to spare.
    most = LITTLE_STRETCH if along > 5 * across or terrain.picture.in_columns else MOST_STRETCH
    # A round bowl is what scaling is for, so it must look round.
    round_bowl = terrain.land.is_convex and _is_rounded(terrain) and 1 / 3 < along / across < 3
    if terrain.picture.data and not round_bowl and not 1 / most <= stretch <= most:
        stretch = _keeping_the_valley(terrain, window, aspect, stretch)
    return Window(_widened(window.x, max(stretch, 1)), _widened(window.y, max(1 / stretch, 1)))


def _is_rounded(terrain: Terrain) -> bool:
    """Whether its scaling centres the inputs, as min-max does not."""
    return terrain.land.runs[0].scaling in ("on", "whiten")


def _keeping_the_valley(terrain: Terrain, window: Window, aspect: float, stretch: float) -> float:
    """The least part of the stretch to equal units that keeps a thin valley from looking like a round bowl."""
    if (ring := terrain.land.unit_ring) is None or _is_rounded(terrain):
        return 1
    parts = np.geomspace(1, np.clip(stretch, 1 / VALLEY**2, VALLEY**2), 25)
    shapes = (ring / [[part * span(window.x) / aspect], [span(window.y)]] for part in parts)
    return float(next((part for part, shape in zip(parts, shapes, strict=True) if np.linalg.cond(shape) > VALLEY), 1))


def _on_its_side(limits: Range, values: Array) -> Range:
    """Cut at zero if the values never cross it. Past zero, a formula's rate or constant often has no meaning."""
    low, high = limits
    return max(low, 0) if values.min() > 0 else low, min(high, 0) if values.max() < 0 else high


def _widened(limits: Range, factor: float) -> Range:
    more = (factor - 1) * span(limits) / 2
    return limits[0] - more, limits[1] + more
