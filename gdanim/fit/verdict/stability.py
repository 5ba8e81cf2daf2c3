"""The factor by which a step multiplies a run's error in the long run, where theory gives one. Else None."""

import numpy as np

from gdanim.arrays import Array
from gdanim.fit.descent.setup import Setup
from gdanim.fit.verdict import arrival, digits

ROUNDING = 1e-12
LEVEL = 1e-9  # rate × curvature: a direction too level to move in is not an unstable one


def growth(setup: Setup, end: Array) -> float | None:
    """Of a run that has reached `end`: exactly on a quadratic, and else once it has landed on a minimum."""
    problem = setup.problem
    if problem.quadratic is None:
        known = problem.solution.nearest(end)
        landed = known is not None and arrival.distances(problem, end, known) < digits.TOLERANCE
        near = growth_near(setup, end) if landed or problem.bowl else None
        return near if near is not None and near < 1 else None
    curvatures, directions = problem.quadratic.axes
    if (factors := _factors(setup, curvatures)) is None:
        return None
    # A direction that the start has no part in stays empty, unless rounding fills it. Only a longer look tells.
    parts = np.abs(directions @ problem.gradient(setup.origin))
    factor = float(factors[(parts > ROUNDING * parts.max()) | bool(setup.noise)].max(initial=0))
    return factor if factor > 1 + ROUNDING or factors.max() <= 1 + ROUNDING else None


def growth_near(setup: Setup, w: Array) -> float | None:
    """By the curvature at `w`. To shrink the weights never adds to an error."""
    is_smooth = setup.problem.smooth or (setup.shrinks and not setup.problem.kinked)
    if not is_smooth or setup.noisy or _factors(setup, np.ones(1)) is None:
        return None
    factors = _factors(setup, np.linalg.eigvalsh(setup.problem.hessian(w)))
    return None if factors is None else float(factors.max())


def _factors(setup: Setup, curvatures: Array) -> Array | None:
    """Along each curvature: the larger root of the optimizer's recurrence."""
    if not (setup.optimizer and setup.optimizer.recurrence and setup.lr and setup.follows_theory):
        return None
    p, q = setup.optimizer.recurrence(setup.lr * curvatures, setup.settings.get("momentum") or 0)
    root = np.sqrt(np.square(p) - 4 * q + 0j)
    return np.where(np.abs(curvatures) * setup.lr > LEVEL, np.maximum(np.abs(p + root), np.abs(p - root)) / 2, 0)
