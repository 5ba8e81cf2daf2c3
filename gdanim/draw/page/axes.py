"""From numbers to places on the page."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from gdanim.arrays import Array, Range
from gdanim.draw.page import ticks
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.ticks import Ticks, Units

FAR = 1e6  # points; what lies further out is drawn here
PROBABILITIES = (0.5, 0.1, 0.01, 0.001, 0.3, 0.2, 0.4, 0.05, *np.arange(1, 50) / 100)  # the roundest first
Spacing = Literal["linear", "log", "log-steps"]  # the last is log(1 + step), which has a place for step 0


@dataclass(frozen=True)
class Axis:
    limits: Range
    spacing: Spacing = "linear"
    holds: Literal["numbers", "counts", "dates", "log-odds"] = "numbers"
    names: tuple[tuple[float, str], ...] | None = None  # ticks of its own
    factor: float = 1  # by which its values are multiplied for the reader

    def forward(self, values: ArrayLike) -> Array:
        if self.spacing == "linear":
            return np.asarray(values, float)
        return np.asarray(np.log(np.maximum(values, 1e-300)) if self.spacing == "log" else np.log1p(values))

    def backward(self, values: Array) -> Array:
        if self.spacing == "linear":
            return values
        return (np.exp if self.spacing == "log" else np.expm1)(np.clip(values, -700, 700))

    def ticks(self, most: int, units: Units) -> Ticks:
        if self.names is not None:
            return list(self.names)
        if self.spacing == "log":
            return ticks.logarithmic(self.limits, most, units)
        if self.spacing == "log-steps":
            return ticks.log_steps(self.limits, units)
        if self.holds == "dates":
            return ticks.dates(self.limits, most, units)
        if self.holds == "log-odds":
            return _probabilities(self.limits, most)
        low, high = (limit * self.factor for limit in self.limits)
        found = ticks.linear((low, high), most, units, whole=self.holds == "counts")
        return [(value / self.factor, label) for value, label in found]

    def towards(self, other: "Axis", share: float) -> "Axis":
        low, high = (a + share * (b - a) for a, b in zip(self.limits, other.limits, strict=True))
        return replace(self, limits=(low, high))


@dataclass(frozen=True, eq=False)
class View:
    """What a plot's box shows."""

    box: Box
    x: Axis
    y: Axis
    since: float = 0  # the time from which it is in use. It moves into place during the step before.

    @cached_property
    def _low(self) -> Array:
        return np.array([self.x.forward(self.x.limits[0]), self.y.forward(self.y.limits[0])])

    @cached_property
    def _corner(self) -> Array:
        return np.array([self.box.left, self.box.bottom])

    @cached_property
    def per_unit(self) -> Array:
        """Points for each unit of each axis. The page's y runs downwards, so the second is negative."""
        high = np.array([self.x.forward(self.x.limits[1]), self.y.forward(self.y.limits[1])])
        return np.asarray((self.box.width, -self.box.height) / (high - self._low))

    def place(self, x: ArrayLike, y: ArrayLike) -> Array:
        """The points of these values. `y` gives the shape."""
        up = self.y.forward(y)
        points = np.empty((*up.shape, 2))
        points[..., 0], points[..., 1] = self.x.forward(x), up
        points -= self._low
        points *= self.per_unit
        points += self._corner
        return np.maximum(np.minimum(points, FAR, out=points), -FAR, out=points)

    def place_points(self, values: Array) -> Array:
        return self.place(values[..., 0], values[..., 1])

    def values_at(self, points: Array) -> Array:
        spaced = (points - self._corner) / self.per_unit + self._low
        return np.stack([self.x.backward(spaced[..., 0]), self.y.backward(spaced[..., 1])], axis=-1)


def _probabilities(limits: Range, most: int) -> Ticks:
    """For an axis of log-odds: the roundest ones that are not too close together."""
    found: Ticks = []
    for probability in (each for low in PROBABILITIES for each in (low, 1 - low)):
        odds = float(np.log(probability / (1 - probability)))
        if limits[0] <= odds <= limits[1] and all(abs(odds - other) > span(limits) / most for other, _ in found):
            found.append((odds, f"{probability:g}"))
    return sorted(found)


def padded(values: ArrayLike, margin: float = 0.06) -> Range:
    """Limits round the finite values, wide enough to draw in even if they are all alike."""
    finite = np.asarray(values, float)[np.isfinite(values)].clip(-1e300, 1e300)
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    size = max(abs(low), abs(high))
    if high - low <= max(1e-12 * size, 1e-200):
        half = size / 2 if size > 1e-200 else 1.0
        return low - half, high + half
    return low - margin * (high - low), high + margin * (high - low)


def extended(limits: Range, values: Array) -> Range:
    """The same limits, moved out only where values lie beyond them."""
    low, high = padded([*limits, values.min(), values.max()])
    return low if values.min() < limits[0] else limits[0], high if values.max() > limits[1] else limits[1]


def span(limits: Range) -> float:
    return limits[1] - limits[0]
