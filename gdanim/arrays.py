"""The array types, and a few pieces of numerics that several parts need."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
Map = Callable[[Array], Array]
Range = tuple[float, float]
Part = TypeVar("Part")

VALUES_AT_ONCE = 200_000  # points × rows × units, to bound the memory


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The matrices are small, so more threads would mostly wait for each other, above all on a busy machine.

    It holds for the libraries that are loaded so far, unless the environment has chosen, as the command's has.
    """
    if "OPENBLAS_NUM_THREADS" in os.environ:
        yield
        return
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, user_api="blas"):
        yield


def on_two_threads(function: Callable[[Part], Array], parts: Sequence[Part]) -> list[Array]:
    """Like `map`, under the caller's `errstate`. numpy lets another thread run while it works on a large array."""
    if len(parts) == 1:
        return [function(parts[0])]
    half = len(parts) // 2

    def second_half() -> list[Array]:
        return list(map(function, parts[half:]))

    later = _second_thread(os.getpid()).submit(copy_context().run, second_half)
    # That thread may be busy, even with the very call that has led here. Then this one does it all.
    return [*map(function, parts[:half]), *(second_half() if later.cancel() else later.result())]


@cache
def _second_thread(process: int) -> ThreadPoolExecutor:
    """A forked process needs its own."""
    return ThreadPoolExecutor(1)


def in_slices(
    function: Map, points: Array, work: int, each: Callable[[Map, list[Array]], Iterable[Array]] = map
) -> Array:
    """A number for each of any stack of points, where each takes about `work` values to compute."""
    flat = points.reshape(-1, points.shape[-1])
    slices = np.array_split(flat, min(len(flat), 1 + len(flat) * work // VALUES_AT_ONCE) or 1)
    return np.concatenate(list(each(function, slices))).reshape(points.shape[:-1])


def staying_from(holds: Mask) -> Rows:
    """The first step from which something holds to the end; the length if it fails at the end."""
    return np.asarray(len(holds) - np.logical_and.accumulate(holds[::-1]).sum(axis=0))


def lowest_places(costs: Array) -> Rows:
    """Of the lowest cost, and of those in a row with it among which only rounding would choose."""
    known = np.nan_to_num(costs, nan=np.inf, posinf=np.inf)
    ties = np.flatnonzero(np.isclose(known, known.min(), rtol=1e-12, atol=0))
    return np.asarray(ties[ties - ties[0] == np.arange(len(ties))])


def differences(function: Map, w: Array, nudges: Array) -> Array:
    """Central differences of a function that takes a stack of points: a row for each parameter."""
    rises = function(w + np.diag(nudges)) - function(w - np.diag(nudges))
    return np.asarray((rises.T / (2 * nudges)).T)


def triangular_root(matrix: Array) -> Array:
    """The R of a QR decomposition: RᵀR = matrixᵀ·matrix."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def sigmoid(z: Array) -> Array:
    return np.asarray(np.reciprocal(1.0 + np.exp(np.minimum(-z, 709.0))))


def softplus(z: Array) -> Array:
    """log(1 + eᶻ), with all its digits at both ends."""
    return np.asarray(np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z))))


def spread(values: Array) -> float:
    """The standard deviation or, of a constant, its size."""
    size = float(np.abs(values).max())
    return float(values.std()) if values.std() > 1e-14 * size else size or 1.0
