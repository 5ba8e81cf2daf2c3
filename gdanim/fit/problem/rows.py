"""The objective of some rows of a table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gdanim.arrays import VALUES_AT_ONCE, Array, on_two_threads
from gdanim.fit.problem.losses import Loss
from gdanim.fit.problem.models import Model
from gdanim.fit.problem.objectives import Objective

CHUNK = 100_000  # values at a time, which stay in the processor's cache and bound the memory


def cost_of_rows(model: Model, loss: Loss, inputs: Array, y: Array, weight: float) -> Objective:
    """weight · Σ loss."""
    if len(y) * model.work <= VALUES_AT_ONCE:
        return RowCost(model, loss, inputs, y, weight)
    size = CHUNK // model.work + 1
    chunks = (slice(first, first + size) for first in range(0, len(y), size))
    return ChunkedCost([RowCost(model, loss, inputs[:, rows], y[rows], weight) for rows in chunks])


class RowCost(NamedTuple):
    model: Model
    loss: Loss
    inputs: Array
    y: Array
    weight: float

    def cost(self, w: Array) -> Array:
        return self._cost_of(self.model.outputs(w, self.inputs))

    def gradient(self, w: Array) -> Array:
        h, backward = self.model.forward(w, self.inputs)
        return self.weight * backward(self.loss.slope(h, self.y))

    def cost_and_gradient(self, w: Array) -> Array:
        """Side by side, from one pass."""
        h, backward = self.model.forward(w, self.inputs)
        return np.append(self._cost_of(h)[..., None], self.weight * backward(self.loss.slope(h, self.y)), axis=-1)

    def hessian(self, w: Array) -> Array:
        return self.weight * self.model.hessian(w, self.inputs, self.loss, self.y)

    def _cost_of(self, h: Array) -> Array:
        return np.asarray(self.weight * self.loss.value(h, self.y).sum(-1))


class ChunkedCost:
    """Of so many rows that each pass counts. Whoever takes a gradient soon asks for the cost there, so that is kept."""

    def __init__(self, chunks: Sequence[RowCost]) -> None:
        self._chunks = chunks
        self._costs: dict[bytes, Array] = {}

    def cost(self, w: Array) -> Array:
        known = self._costs.get(w.tobytes())
        return self._total(RowCost.cost, w) if known is None else known.reshape(w.shape[:-1])

    def gradient(self, w: Array) -> Array:
        both = self._total(RowCost.cost_and_gradient, w)
        self._costs[w.tobytes()] = both[..., 0].copy()
        return both[..., 1:]

    def hessian(self, w: Array) -> Array:
        return self._total(RowCost.hessian, w)

    def _total(self, measure: Callable[[RowCost, Array], Array], w: Array) -> Array:
        return np.asarray(sum(on_two_threads(lambda chunk: measure(chunk, w), self._chunks)))
