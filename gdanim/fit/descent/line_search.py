"""How far to go down the gradient g from w."""

import numpy as np

from gdanim.arrays import Array, Map

ARMIJO = 1e-4
MOST_HALVINGS = 200


def armijo_rate(cost: Map, w: Array, g: Array, rate: float) -> float:
    """Zero if no rate lowers the cost, as at a minimum."""
    here, promised = cost(w), ARMIJO * (g @ g)
    for _ in range(MOST_HALVINGS):
        if cost(w - rate * g) <= here - rate * promised:
            return rate
        rate /= 2
    return 0.0


def exact_rate(grad: Map, w: Array, g: Array) -> float:
    """To the first bottom on the way. Infinite if the cost falls for ever, or up to the edge of its domain."""
    from scipy.optimize import brentq

    length = float(np.linalg.norm(g))
    if not length > 0:
        return 0.0
    direction = g / length

    def descent(distance: float) -> float:
        return float(direction @ grad(w - distance * direction))

    if descent(0) <= 0:  # by rounding, at a minimum
        return 0.0
    near, far = 0.0, 1e-3 * (float(np.linalg.norm(w)) or 1)
    for _ in range(MOST_HALVINGS):
        if (slope := descent(far)) <= 0:
            return float(brentq(descent, near, far, xtol=1e-15 * far, disp=False)) / length
        near, far = (far, 2 * far) if np.isfinite(slope) else (near, (near + far) / 2)
    return np.inf
