"""A range that follows a model in a few calm moves: in until the data fills it, or out after a diverging run."""

from collections.abc import Callable, Sequence

import numpy as np

from gdanim.arrays import Array, Range
from gdanim.draw.page.axes import padded, span
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun

IN_VIEW = 0.56  # the share of a curve that must be
MOST_MOVES, LEAST_MOVE = 3, 2.2  # and by what factor a move on the way shrinks the range at least
CLOSE_ENOUGH = 1.35  # times the last range: no move is made for less
MOST_STEPS = 200
Values = Callable[[StyledRun, Array], Array]  # a run's curve at each of some points of its path


def following(picture: Picture, data: Range, values: Values) -> list[tuple[int, Range]]:
    """The step from which each range is used. Diverging runs are given no room, but for their start."""
    steps = _some_steps(picture)
    lows, highs = np.full(len(steps), data[0]), np.full(len(steps), data[1])
    if picture.recording.sweep:
        ends = [_nearest_part(values(each, each.run.path[-1:]), data) for each in picture.runs if not each.diverges]
        return [(0, _holding(data, np.ravel(ends)))]
    for styled in picture.runs:
        rows = styled.times.searchsorted(steps, "right") - 1
        low, high = _nearest_part(values(styled, styled.run.path[rows[: 1 if styled.diverges else None]]), data)
        lows[: len(low)], highs[: len(high)] = np.fmin(lows[: len(low)], low), np.fmax(highs[: len(high)], high)
    lows, highs = np.minimum.accumulate(lows[::-1])[::-1], np.maximum.accumulate(highs[::-1])[::-1]
    needs = [padded(pair) for pair in zip(lows, highs, strict=True)]  # from each step on
    if not picture.smooth:
        return [(0, _holding(_holding(data, np.array([lows[-1], highs[-1]]), 0), np.array([lows[0], highs[0]])))]
    sizes = [span(need) / span(needs[-1]) for need in needs]
    if picture.comparison and sizes[0] < LEAST_MOVE:  # a view that moves would hide how little a slow run does
        return [(0, needs[0])]
    return [(int(steps[index]), needs[index]) for index in _moves(sizes)]


def pulling_back(picture: Picture, runs: Sequence[StyledRun], data: Range, values: Values) -> list[tuple[int, Range]]:
    """The same for runs that diverge: room for each swing, until they are followed no further."""
    steps = _some_steps(picture)
    lows, highs = np.full(len(steps), data[0]), np.full(len(steps), data[1])
    for styled in runs:
        rows = np.minimum(styled.times.searchsorted(steps, "right") - 1, styled.gone)
        for swing in (rows, np.maximum(rows - 1, 0)):
            low, high = _nearest_part(values(styled, styled.run.path[swing]), data, 0.8)
            lows, highs = np.fmin(lows, low), np.fmax(highs, high)
    needs = [padded(pair) for pair in zip(np.minimum.accumulate(lows), np.maximum.accumulate(highs), strict=True)]
    if not picture.smooth:
        return [(0, needs[-1])]
    opening = following(picture, data, values)[0][1]  # so that all the columns begin alike
    is_within = np.logical_and.accumulate((opening[0] <= lows) & (highs <= opening[1]))
    sizes, ranges, index = np.array([span(need) for need in needs]), [(0, opening)], max(int(is_within.sum()), 1)
    while index < len(steps):  # each range serves until the swings have grown by the least move
        until = max(int(sizes.searchsorted(LEAST_MOVE * sizes[index], "right")), index + 1)
        ranges.append((int(steps[index]), padded([*opening, *needs[until - 1]], 0)))
        index = until
    return ranges


def _some_steps(picture: Picture) -> Array:
    snapshots = picture.recording.snapshots
    return np.array(snapshots[:16] + snapshots[16:-1][:: len(snapshots) // MOST_STEPS + 1] + snapshots[16:][-1:])


def _moves(sizes: Sequence[float]) -> list[int]:
    """Which of these falling sizes to stop at. The last is 1."""
    factor, stops = max(LEAST_MOVE, sizes[0] ** (1 / MOST_MOVES)), [0]
    for index, size in enumerate(sizes):
        current = sizes[stops[-1]]
        if current > CLOSE_ENOUGH and (size <= 1.12 or CLOSE_ENOUGH * 1.2 < size <= current / factor):
            stops.append(index)
    return stops


def _nearest_part(curves: Array, data: Range, share: float = IN_VIEW) -> tuple[Array, Array]:
    """The lowest and highest values of the part of each curve that is nearest to the data."""
    curves = np.where(np.abs(curves) < 1e200, curves, np.nan)
    order = np.argsort(np.abs(curves - (data[0] + data[1]) / 2), axis=1)[:, : int(share * curves.shape[1]) + 1]
    part = np.take_along_axis(curves, order, axis=1)
    return np.fmin.reduce(part, axis=1), np.fmax.reduce(part, axis=1)


def _holding(needed: Range, wanted: Array, share: float = 0.45) -> Range:
    """`needed`, and `wanted` too if the former then still fills that share."""
    wide = padded([*needed, *wanted], 0)
    return padded(wide if share * span(wide) <= span(needed) else needed, 0.06 if share else 0)
