"""A linear change of parameters: from the units of the data to the coordinates where the descent happens."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Array, triangular_root
from gdanim.errors import SceneError

SCALINGS = ("off", "on", "whiten")
RANK_TOLERANCE = 1e-13
Measure = Callable[[Array], tuple[Array, Array]]  # what to take from each feature, and what to divide it by


@dataclass(frozen=True, eq=False)
class Coordinates:
    """`forward` acts on each of the first `blocks` groups of parameters: the classes, or a net's first layer.

    The inverse is kept, because for a polynomial far from zero it is known better than it can be computed.
    """

    forward: Array
    backward: Array
    blocks: int = 1
    gains: Array | float = 1.0  # a further factor on each parameter, on the way to data units

    def from_data(self, w: Array) -> Array:
        return self._apply(self.forward, w / self.gains)

    def to_data(self, w: Array) -> Array:
        return self._apply(self.backward, w) * self.gains

    def gradient_to_data(self, gradient: Array) -> Array:
        return self._apply(self.forward.T, gradient) / self.gains

    def then(self, forward: Array, backward: Array) -> "Coordinates":
        """This change, followed by one of all the parameters."""
        each = np.eye(len(forward))
        return Coordinates(forward @ self.from_data(each).T, self.to_data(each).T @ backward)

    def _apply(self, matrix: Array, w: Array) -> Array:
        end, stack = self.blocks * len(matrix), w.shape[:-1]
        changed = w[..., :end].reshape(*stack, self.blocks, len(matrix)) @ matrix.T
        return np.concatenate([changed.reshape(*stack, end), w[..., end:]], axis=-1)


UNSCALED = Coordinates(np.empty((0, 0)), np.empty((0, 0)), blocks=0)


def moments(columns: Array) -> tuple[Array, Array]:
    """The mean and the population sd of each row of `columns`. A constant has the sd 1."""
    mean, sd = columns.mean(axis=1), columns.std(axis=1)
    varies = np.ptp(columns, axis=1) > 0
    if not np.isfinite(sd).all() or ((sd < 1e-150) & varies).any():
        raise SceneError("The x values are too large or too small to compute with. Give them in other units.")
    return mean, np.where(varies, sd, 1)


def ranges(columns: Array) -> tuple[Array, Array]:
    """Like `moments`, for min-max scaling: the least value of each row, and how far the greatest is above it."""
    return columns.min(axis=1), np.where((widths := np.ptp(columns, axis=1)) > 0, widths, 1)


def standardising(mean: Array, sd: Array, blocks: int) -> Coordinates:
    """For an intercept and a weight of each (x − mean) / sd."""
    forward, backward = np.diag([1, *sd]), np.diag([1, *(1 / sd)])
    forward[0, 1:], backward[0, 1:] = mean, -mean / sd
    return Coordinates(forward, backward, blocks)


def whitening(root: Array, tolerance: float = RANK_TOLERANCE) -> tuple[Array, Array]:
    """The triangular R with RᵀR = rootᵀ·root, and as rows the directions in which `root` has no curvature.

    Those are given some, so that R has an inverse.
    """
    sizes = np.linalg.norm(root, axis=0)
    sizes[sizes == 0] = 1
    _, singular, directions = np.linalg.svd(root / sizes)
    level = directions[int((singular > tolerance * singular[0]).sum()) :]
    r = triangular_root(np.vstack([root, level * sizes]))
    return np.asarray(r * np.where(r.diagonal() < 0, -1, 1)[:, None]), level / sizes
