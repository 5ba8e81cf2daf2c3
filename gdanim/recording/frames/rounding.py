"""How far each number of a run could differ on another machine, found by taking the steps again with noise.

In a stable run the noise stays in the last digits. RMSProp, or a large rate on bumpy ground, magnifies it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array, Mask
from gdanim.fit.descent.loop import Descent
from gdanim.recording.descended import Descended
from gdanim.recording.frames import TOLERANCE
from gdanim.recording.frames.table import values_at

NOISE = 1e-13  # some hundred last bits, so that a twin parts from the run before any machine would
MARGIN = 10
LOST = 0.01  # of a value's range: once twins differ by this much, they may go anywhere
SMALL = 1e-3  # of the problem's scale: a parameter that has decayed below it is compared as if it were this large


class Rounding(NamedTuple):
    allowed: Array  # for each of the run's frames and fields. Infinite from where a field is chaotic.
    unsure: Mask  # for each frame: whether another machine's run may have parted from this one


@np.errstate(all="ignore")
def rounding_of(run: Descended, values: Array, twins: int) -> Rounding:
    """Chaos is judged where the descent happens. In data units, a polynomial's terms magnify any last bit."""
    problem, path, scale = run.problem, _path(run), _scale(run)
    paths, rates = zip(*(_twin(run, np.random.RandomState(seed)) for seed in range(twins)), strict=True)
    others = [values_at(run, *twin) for twin in zip(paths, rates, strict=True)]
    drift, apart = _furthest(paths, path), _furthest(others, values)
    sizes = np.maximum.accumulate(np.abs(path))
    lost = np.logical_or.accumulate(drift > LOST * np.maximum(sizes, scale))
    lost = lost @ (problem.to_data(np.eye(len(scale))) != 0) if problem.scaled else lost
    # The cost and the gradient depend on every parameter. A schedule's rate depends on none.
    everything_else = lost.any(axis=1, keepdims=True) & (apart[:, len(scale) :] > 0)
    return Rounding(np.where(np.hstack([lost, everything_else]), np.inf, MARGIN * apart), _unsure(run, drift))


def _path(run: Descended) -> Array:
    return run.path[run.steps.searchsorted(run.snapshots)]


def _scale(run: Descended) -> Array:
    return np.minimum(run.problem.scale(run.path[0]), np.inf if run.problem.rows else 1)


def _unsure(run: Descended, drift: Array) -> Mask:
    return np.asarray((drift > TOLERANCE * np.maximum(np.abs(_path(run)), SMALL * _scale(run))).any(axis=1))


def _furthest(twins: Sequence[Array], own: Array) -> Array:
    """By each frame. A twin that has ended is infinitely far."""
    whole = [np.pad(twin, ((0, len(own) - len(twin)), (0, 0)), constant_values=np.nan) for twin in twins]
    apart = np.abs(np.array(whole) - own).max(axis=0)
    return np.maximum.accumulate(np.where(np.isnan(own), 0, np.nan_to_num(apart, nan=np.inf)))


@np.errstate(all="ignore")
def differing(run: Descended, expected: Array, actual: Array, tolerance: float, rounding: Array | float = 0) -> Mask:
    """Which values differ by more than `tolerance` of themselves, and by more than `rounding`."""
    sizes, n = np.abs(expected), len(run.setup.start)
    sizes[:, :n] = np.maximum(sizes[:, :n], SMALL * run.problem.data_scale(run.path[0]))
    missing = (np.isnan(expected) != np.isnan(actual)) & np.isfinite(rounding)
    return np.asarray(missing | (np.abs(actual - expected) > tolerance * sizes + rounding))


@np.errstate(all="ignore")
def reproducible_until(run: Descended) -> int | None:
    """The last frame's step at which every parameter is sure to the usual tolerance. None if that is so to the end."""
    if run.setup.optimizer is None or _damps_rounding(run):
        return None
    parted = _unsure(run, _furthest([_twin(run, np.random.RandomState(0))[0]], _path(run)))
    return run.snapshots[max(int(parted.argmax()) - 1, 0)] if parted.any() else None


def _damps_rounding(run: Descended) -> bool:
    """Plain steps on a quadratic shrink each error by a known factor, so all of them add up to a geometric series."""
    problem, lr = run.problem, run.setup.lr
    if not (problem.quadratic and run.setup.plain and lr):
        return False
    curvatures, scale = problem.quadratic.axes[0], problem.scale(run.path[0])
    kept = np.abs(1 - lr * curvatures).max() if len(curvatures) == len(scale) else 1
    each = 4 * NOISE * lr * curvatures[0] * np.linalg.norm(np.abs(run.path).max(axis=0) + scale)
    return bool(each < (1 - kept) * TOLERANCE * SMALL * _scale(run).min())


def _twin(run: Descended, random: "np.random.RandomState") -> tuple[Array, Array]:
    """The points and rates of the run's frames, if every gradient and point had other last digits."""
    problem, rows, n = run.problem, run.steps.searchsorted(run.snapshots), len(run.setup.start)
    lowest = run.path[run.costs.argmin()]
    # A sum over rows that cancels to nothing keeps the noise of its terms, and Adam makes a full step of that.
    floor = problem.scale(lowest) if problem.rows else np.zeros(n)
    nudges = 1e-3 * (np.abs(lowest) + floor) * random.choice([-1, 1], (4, n))
    slopes = problem.sample.gradient(np.vstack([lowest, lowest + nudges]))
    terms = np.nan_to_num(1e3 * np.abs(slopes[1:] - slopes[0]).max(axis=0), posinf=0)
    bias, phases = random.uniform(-1, 1, n), random.uniform(0, 2 * np.pi, (2, n))

    def noisy(gradient: Array) -> Array:
        """As with real rounding, the same numbers always give the same error."""
        relative, added = np.sin(2.0**52 * np.frexp(gradient)[0] % 1e6 + phases)
        return np.asarray(gradient * (1 + NOISE * relative) + NOISE * terms * (bias + added))

    twin = Descent(run.setup, noisy).until(run.last) if run.setup.optimizer else run.trajectory
    rows = rows[rows < len(twin.path)]
    path = twin.path[rows]
    return path + NOISE * (np.abs(path) + floor) * random.uniform(-1, 1, path.shape), twin.rates[rows]
