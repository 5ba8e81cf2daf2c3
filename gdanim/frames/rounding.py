"""How far each number of a run could differ on another machine, found by taking the steps again with noise.

In a stable run the noise stays in the last digits. RMSProp, or a large rate on bumpy ground, magnifies it.
"""

import numpy as np

from gdanim.fit.arrays import Array, Mask
from gdanim.fit.descent import Descent
from gdanim.fit.recording import Run
from gdanim.frames.table import values_at

TOLERANCE = 1e-6
NOISE = 1e-13  # some hundred last bits, so that a twin parts from the run before any machine would
MARGIN = 10
LOST = 0.01  # of a value's range: once twins differ by this much, they may go anywhere
SMALL = 1e-3  # of the problem's scale: a parameter that has decayed below it is compared as if it were this large


@np.errstate(all="ignore")
def uncertainty(run: Run, values: Array, twins: int) -> Array:
    """For each of the run's frames and fields. Infinite from where a field is chaotic."""
    apart = np.max([np.abs(_twin(run, np.random.RandomState(seed)) - values) for seed in range(twins)], axis=0)
    apart = np.maximum.accumulate(np.where(np.isnan(values), 0, np.nan_to_num(apart, nan=np.inf)))
    ranges = np.fmax.accumulate(np.abs(values))
    n = len(run.setup.start)
    ranges[:, :n] = np.maximum(ranges[:, :n], run.problem.data_scale(run.path[0]))
    lost = np.logical_or.accumulate(apart[:, :n] > LOST * ranges[:, :n])
    # The cost and the gradient depend on every parameter.
    everything_else = np.broadcast_to(lost.any(axis=1, keepdims=True), apart[:, n:].shape)
    return np.where(np.hstack([lost, everything_else]), np.inf, MARGIN * apart)


@np.errstate(all="ignore")
def differing(run: Run, expected: Array, actual: Array, tolerance: float, rounding: Array | float = 0) -> Mask:
    """Which values differ by more than `tolerance` of themselves, and by more than `rounding`."""
    sizes, n = np.abs(expected), len(run.setup.start)
    sizes[:, :n] = np.maximum(sizes[:, :n], SMALL * run.problem.data_scale(run.path[0]))
    missing = (np.isnan(expected) != np.isnan(actual)) & np.isfinite(rounding)
    return np.asarray(missing | (np.abs(actual - expected) > tolerance * sizes + rounding))


@np.errstate(all="ignore")
def reproducible_until(run: Run, values: Array) -> int | None:
    """The last frame's step at which every parameter is sure to the usual tolerance. None if that is so to the end."""
    if run.setup.optimizer is None:
        return None
    unsure = differing(run, values, values + uncertainty(run, values, twins=1) / MARGIN, TOLERANCE)
    parted = unsure[:, : len(run.setup.start)].any(axis=1)
    return run.snapshots[max(int(parted.argmax()) - 1, 0)] if parted.any() else None


def _twin(run: Run, random: "np.random.RandomState") -> Array:
    """The run's frames, if every gradient and every point had other last digits. NaN where the twin has ended."""
    problem, rows, n = run.problem, run.steps.searchsorted(run.snapshots), len(run.setup.start)
    lowest = run.path[run.costs.argmin()]
    # A sum over rows that cancels to nothing keeps the noise of its terms, and Adam makes a full step of that.
    floor = problem.scale(lowest) if problem.task else np.zeros(n)
    nudges = 1e-3 * (np.abs(lowest) + floor) * random.choice([-1, 1], (4, n))
    slopes = problem.sketch.gradient(np.vstack([lowest, lowest + nudges]))
    terms = np.nan_to_num(1e3 * np.abs(slopes[1:] - slopes[0]).max(axis=0), posinf=0)
    bias, phases = random.uniform(-1, 1, n), random.uniform(0, 2 * np.pi, (2, n))

    def noisy(gradient: Array) -> Array:
        """As with real rounding, the same numbers always give the same error."""
        relative, added = np.sin(2.0**52 * np.frexp(gradient)[0] % 1e6 + phases)
        return np.asarray(gradient * (1 + NOISE * relative) + NOISE * terms * (bias + added))

    twin = Descent(run.setup, noisy).until(run.last) if run.setup.optimizer else run.trajectory
    rows, ended = rows[rows < len(twin.path)], (rows >= len(twin.path)).sum()
    path = twin.path[rows]
    path = path + NOISE * (np.abs(path) + floor) * random.uniform(-1, 1, path.shape)
    values = values_at(problem, path, twin.rates[rows])
    return np.vstack([values, np.full((ended, values.shape[1]), np.nan)])
