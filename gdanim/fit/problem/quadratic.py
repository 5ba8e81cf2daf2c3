"""A quadratic cost, which has exact answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.arrays import Array, triangular_root


@dataclass(frozen=True, eq=False)
class Quadratic:
    """‖root·w − target‖² / 2 + rest. The root keeps digits that its square, the Hessian, would lose."""

    root: Array
    target: Array
    rest: float = 0.0

    @classmethod
    def of_rows(cls, design: Array, y: Array, weight: float) -> "Quadratic":
        """(weight / 2) Σr², reduced by QR, so that a step costs the same for ten rows as for a million."""
        n = len(design)
        reduced = np.sqrt(weight) * triangular_root(np.vstack([design, y]).T)
        return cls(reduced[:n, :n].copy(), reduced[:n, n].copy(), float(np.square(reduced[n:, n]).sum() / 2))

    def with_ridge(self, strengths: Array) -> "Quadratic":
        rows = np.diag(np.sqrt(strengths))[strengths > 0]
        return Quadratic(np.vstack([self.root, rows]), np.append(self.target, np.zeros(len(rows))), self.rest)

    def through(self, matrix: Array) -> "Quadratic":
        """As a function of u, where w = matrix·u."""
        return Quadratic(self.root @ matrix, self.target, self.rest)

    def cost(self, w: Array) -> Array:
        misses = w @ self._columns - self.target
        return np.asarray(np.vecdot(misses, misses) / 2 + self.rest)

    def gradient(self, w: Array) -> Array:
        gradient: Array = (w.dot(self._columns) - self.target).dot(self.root)  # on a few numbers, far quicker than @
        return gradient

    @cached_property
    def _columns(self) -> Array:
        return self.root.T

    def hessian(self, w: Array) -> Array:
        return self.root.T @ self.root

    @cached_property
    def axes(self) -> tuple[Array, Array]:
        """The principal curvatures, the greatest first, and their directions as rows."""
        _, singular, directions = np.linalg.svd(self.root, full_matrices=False)
        return np.square(singular), directions

    @property
    def critical_lr(self) -> float:
        """2/λmax: above it, plain descent diverges."""
        return float(2 / self.axes[0][0])

    def minimum(self, level: Array) -> Array:
        """Of many, the one with no part along the `level` directions."""
        q, r = np.linalg.qr(np.vstack([self.root, level / np.linalg.norm(level, axis=1, keepdims=True)]))
        return np.asarray(np.linalg.solve(r, q[: len(self.target)].T @ self.target) + 0.0)
