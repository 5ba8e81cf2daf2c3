"""Find the bottom of the valley that a point lies in, where no closed form gives it."""

from collections.abc import Callable

import numpy as np

from gdanim.fit.objectives import Array, Objective, hessian

ROUNDING = 1e-14


def local_minimum(objective: Objective, w: Array, scale: Callable[[Array], Array]) -> Array | None:
    """Newton's method from `w`. None if it leads to a saddle, a plateau or a slope with no bottom."""
    cost = float(objective.cost(w))
    for _ in range(150):
        units = np.maximum(scale(w), np.abs(w))
        step = _newton_step(objective, w, scale(w), units)
        # Near the bottom the cost is level to rounding, and the gradient alone leads on.
        while np.abs(step).max() > 1e-11:
            if (lower := float(objective.cost(w + step * units))) <= cost + ROUNDING * abs(cost):
                w, cost = w + step * units, lower
                break
            step = step / 4
        if not np.abs(step).max() > 1e-7:
            return w if np.isfinite(cost) and _curves_up(objective, w, scale(w), units) else None
    return None


def _axes(objective: Objective, w: Array, scale: Array, units: Array) -> tuple[Array, Array]:
    """Principal curvatures, and their directions as rows, with each parameter measured in `units`."""
    matrix = np.nan_to_num(hessian(objective, w, scale) * np.outer(units, units), posinf=0, neginf=0)
    curvatures, directions = np.linalg.eigh(matrix)
    return curvatures, directions.T


def _newton_step(objective: Objective, w: Array, scale: Array, units: Array) -> Array:
    """Downhill whatever the sign of the curvature, and at most half a unit long."""
    curvatures, directions = _axes(objective, w, scale, units)
    slopes = directions @ (objective.gradient(w) * units)
    least = max(1e-6 * np.abs(slopes).max(), 1e-10 * np.abs(curvatures).max(), 1e-300)
    step = -(slopes / np.maximum(np.abs(curvatures), least)) @ directions
    # Rounding in the gradient would drift along a level floor for ever.
    if np.abs(slopes).max() < 1e-13 * np.abs(curvatures).max():
        step = -(slopes / np.abs(curvatures).max()) @ directions
    return np.nan_to_num(step / max(1, 2 * np.abs(step).max()))


def _curves_up(objective: Objective, w: Array, scale: Array, units: Array) -> bool:
    """The ground rises on every side, except along the straight, level floor that duplicate features make.

    It is felt by its slope, which a large constant in the cost does not drown.
    """
    axes = _axes(objective, w, scale, units)[1]
    directions = np.vstack([axes, axes[0] + axes[1:], axes[0] - axes[1:]]) * units

    def rises(distance: float) -> Array:
        return np.array([[d @ objective.gradient(w + d) for d in side * directions] for side in (distance, -distance)])

    near = rises(1e-2 * (scale / units).max())
    noise = 1e-10 * near.max()
    if not (noise > 0 and (near >= -noise).all()):
        return False
    if not (level := (near <= noise).any(axis=0)).any():
        return True
    far = rises(30)
    return bool(np.isfinite(far).all() and np.abs(far[:, level]).max() <= 1e-10 * far.max())
