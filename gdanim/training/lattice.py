"""Values that are known on a lattice, and read between its knots."""

from collections.abc import Sequence

import numpy as np

from gdanim.arrays import Array, Rows

LINEAR, CUBIC = 2, 4  # knots that each value is read from, along one axis


def interpolated(knots: Sequence[Array], values: Array, points: Array, order: int) -> Array:
    """The last axes of `values` are the lattice's, one or two, and `points` has a row for each point. NaN outside."""
    rows, weights = _stencil(knots[0], points[:, 0], order)
    if len(knots) == 1:
        return np.asarray((values[..., rows] * weights).sum(axis=-1))
    columns, across = _stencil(knots[1], points[:, 1], order)
    return np.asarray(np.einsum("...pij,pi,pj->...p", values[..., rows[:, :, None], columns[:, None]], weights, across))


def points_of(knots: Sequence[Array]) -> Array:
    """A row for each knot of the lattice, in the order of its flattened values."""
    return np.stack(np.meshgrid(*knots, indexing="ij"), axis=-1).reshape(-1, len(knots))


def _stencil(knots: Array, x: Array, order: int) -> tuple[Rows, Array]:
    """The nearest knots of each x, and their weights in Lagrange's polynomial."""
    rows = np.clip(knots.searchsorted(x) - order // 2, 0, len(knots) - order)[:, None] + np.arange(order)
    near, weights = knots[rows], np.ones(rows.shape)
    for shift in range(1, order):
        other = np.roll(near, shift, axis=1)
        weights *= (x[:, None] - other) / (near - other)
    weights[(x < knots[0]) | (x > knots[-1])] = np.nan
    return rows, weights
