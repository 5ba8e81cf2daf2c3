"""A range that follows a model from far away, in a few calm moves, until the data fills it."""

from collections.abc import Callable, Sequence

import numpy as np

from gdanim.arrays import Array, Range
from gdanim.draw.page.axes import padded, span
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun

IN_VIEW = 0.62  # the share of a curve that must be
MOST_MOVES, LEAST_MOVE = 3, 2.2  # and by what factor a move on the way shrinks the range at least
CLOSE_ENOUGH = 1.45  # times the last range: no move is made for less
OVERSHOOT_ROOM = 0.5  # on each side, as a multiple of the range of the data and the starts
MOST_STEPS = 200


def following(picture: Picture, data: Range, values: Callable[[StyledRun, Array], Array]) -> list[tuple[int, Range]]:
    """The step from which each range is used. `values` gives a run's curve at each of some points of its path."""
    snapshots = picture.recording.snapshots
    steps = np.array(snapshots[:16] + snapshots[16:-1][:: len(snapshots) // MOST_STEPS + 1] + snapshots[16:][-1:])
    lows, highs = np.full(len(steps), data[0]), np.full(len(steps), data[1])
    staying = [styled for styled in picture.runs if not styled.diverges]
    if picture.recording.sweep:
        ends = [_nearest_part(values(styled, styled.run.path[-1:]), data) for styled in staying]
        return [(0, _holding(data, np.ravel(ends)))]
    for styled in picture.runs:
        rows = np.minimum(styled.times.searchsorted(steps, "right"), styled.framed) - 1
        low, high = _nearest_part(values(styled, styled.run.path[rows]), data)
        lows, highs = np.fmin(lows, low), np.fmax(highs, high)
    lows, highs = np.minimum.accumulate(lows[::-1])[::-1], np.maximum.accumulate(highs[::-1])[::-1]
    needs = [padded(pair) for pair in zip(lows, highs, strict=True)]  # from each step on
    if len(staying) < len(picture.runs):  # the first overshoots stay in view, but they may not crush the others
        starts = [_nearest_part(values(styled, styled.run.path[:1]), data) for styled in picture.runs]
        floor, ceiling = padded([*data, *np.ravel(starts)], OVERSHOOT_ROOM)
        return [(0, (max(needs[0][0], floor), min(needs[0][1], ceiling)) if staying else needs[0])]
    if not picture.smooth:
        return [(0, _holding(_holding(data, np.array([lows[-1], highs[-1]]), 0), np.array([lows[0], highs[0]])))]
    return [(int(steps[index]), needs[index]) for index in _moves([span(need) / span(needs[-1]) for need in needs])]


def _moves(sizes: Sequence[float]) -> list[int]:
    """Which of these falling sizes to stop at. The last is 1."""
    factor, stops = max(LEAST_MOVE, sizes[0] ** (1 / MOST_MOVES)), [0]
    for index, size in enumerate(sizes):
        current = sizes[stops[-1]]
        if current > CLOSE_ENOUGH and (size <= 1.12 or CLOSE_ENOUGH * 1.2 < size <= current / factor):
            stops.append(index)
    return stops


def _nearest_part(curves: Array, data: Range) -> tuple[Array, Array]:
    """The lowest and highest values of the part of each curve that is nearest to the data."""
    curves = np.where(np.abs(curves) < 1e200, curves, np.nan)
    order = np.argsort(np.abs(curves - (data[0] + data[1]) / 2), axis=1)[:, : int(IN_VIEW * curves.shape[1]) + 1]
    part = np.take_along_axis(curves, order, axis=1)
    return np.fmin.reduce(part, axis=1), np.fmax.reduce(part, axis=1)


def _holding(needed: Range, wanted: Array, share: float = 0.45) -> Range:
    """`needed`, and `wanted` too if the former then still fills that share."""
    wide = padded([*needed, *wanted], 0)
    return padded(wide if share * span(wide) <= span(needed) else needed, 0.06 if share else 0)
