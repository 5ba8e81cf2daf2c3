"""Patterns in a path and its costs, whatever the problem."""

import numpy as np

from gdanim.arrays import Array


def flips(path: Array) -> bool:
    """It is back where it was two steps ago, by way of somewhere else."""
    return len(path) > 2 and np.abs(path[-1] - path[-3]).max() < 1e-6 * np.abs(path[-1] - path[-2]).max()


def to_and_fro(path: Array) -> bool:
    """It travels several times as far as it gets."""
    return bool(np.linalg.norm(np.diff(path, axis=0), axis=1).sum() > 3 * np.linalg.norm(path[-1] - path[0]))


def overshoots(path: Array, costs: Array) -> bool:
    """The cost goes visibly back up, or a visible step undoes much of the one before."""
    moves = np.diff(path, axis=0)
    lengths = np.vecdot(moves, moves)
    back = -np.vecdot(moves[1:], moves[:-1]) > 0.3 * lengths[:-1] + 1e-4 * lengths.max(initial=0)
    return bool(back.any() or (np.diff(costs) > 1e-3 * np.ptp(costs) + 1e-12 * abs(costs[0])).any())


def peaks(costs: Array) -> Array:
    """The highest cost in each quarter of a run, above the lowest of all."""
    return np.array([part.max() for part in np.array_split(costs - costs.min(), min(4, len(costs)))])


def climbs(costs: Array, noisy: bool) -> bool:
    """The cost ends at new heights: far above all before or, with no noise to blame, rising as fast as ever."""
    heights = peaks(costs)
    if len(heights) < 2 or heights[-1] <= 1e-9 * np.abs(costs).max():
        return False
    if noisy:
        return bool(heights[-1] > 10 * heights[:-1].max() > 0)
    rises = np.diff(heights)
    # Chaos on bumpy ground sets new records too, but keeps falling back.
    stays_up = np.median(costs[-len(costs) // 4 :]) - costs.min() > heights[0]
    always_rising = rises.min() > 0
    not_slowing = rises[-1] >= 0.9 * rises.max()
    return bool(heights[-1] > 3 * heights[:-1].max() or (stays_up and always_rising and not_slowing))


def runs_downhill(path: Array, costs: Array, scale: Array) -> bool:
    """Far from the start, lower, and not slowing."""
    speeds = np.abs(np.diff(path, axis=0)).max(axis=1, initial=0)
    far = (np.abs(path[-1] - path[0]) > 2 * scale).any()
    return bool(far and costs[-1] < costs[0] and speeds[-1] >= 0.9 * speeds[len(speeds) * 3 // 4])
