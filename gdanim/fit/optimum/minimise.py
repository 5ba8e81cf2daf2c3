"""Go from a point to the bottom of its valley, with SciPy. It is imported only when no closed form serves."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from gdanim.arrays import Array, Mask, one_blas_thread
from gdanim.fit.problem.base import Problem
from gdanim.fit.problem.losses import rounded
from gdanim.fit.problem.table import TableProblem

MOST_FOR_NEWTON = 300  # parameters
FAR = 1e9  # in scales: a search that gets there has found no bottom


@dataclass(frozen=True, eq=False)
class Bottom:
    """Where a search ended: at a minimum, on other level ground, far away, or at the edge of the domain."""

    w: Array
    kind: Literal["minimum", "level", "far", "edge"]


def search_from(problem: Problem, start: Array) -> Bottom:
    w = minimise(problem, start)
    if np.isfinite(problem.cost(w)) and _curves_up(problem.sample_at(w), w):
        return Bottom(w, "minimum")
    scale = problem.scale(start)
    if (np.abs(w - start) > 2 * scale).any():
        return Bottom(w, "far")
    around = problem.sample.cost(w + 1e-3 * np.vstack([np.diag(scale), -np.diag(scale)]))
    return Bottom(w, "level" if np.isfinite(around).all() else "edge")


def minimise(problem: Problem, w: Array) -> Array:
    if not isinstance(problem, TableProblem):
        return _smooth(problem, w) if problem.smooth else _simplex(problem, w)
    task = problem.task
    if task.loss.corner is None:
        return _lasso(problem, w) if task.penalty.l1 else _smooth(problem, w)
    # A corner is rounded off, and then sharpened in stages.
    widths = [width for width in task.reach * 10.0 ** -np.arange(9) if width > task.loss.corner]
    for width in [*widths, task.loss.corner] if task.loss.corner else widths:
        softer = replace(problem, objective=problem.with_loss(rounded(task.loss, width)))
        w = _lasso(softer, w) if task.penalty.l1 else _smooth(softer, w)
    return w


class _Unitless:
    """A problem as a function of z, where w = origin + z · units, with slopes and curvatures of about 1."""

    def __init__(self, problem: Problem, origin: Array) -> None:
        self.objective, self.origin, self.units = problem.with_l1(problem.objective), origin, problem.scale(origin)
        self.height = 1.0
        zero = np.zeros(len(origin))
        self.height = max(np.abs(self.gradient(zero)).max(), np.abs(self.hessian(zero)).max()) or 1.0

    def point(self, z: Array) -> Array:
        return self.origin + z * self.units

    def cost(self, z: Array) -> float:
        cost = float(self.objective.cost(self.point(z))) / self.height
        return np.inf if np.isnan(cost) else cost

    def gradient(self, z: Array) -> Array:
        return _finite(self.objective.gradient(self.point(z)) * self.units / self.height)

    def hessian(self, z: Array) -> Array:
        return _finite(self.objective.hessian(self.point(z)) * np.outer(self.units, self.units) / self.height)


def _finite(values: Array) -> Array:
    return np.where(np.isnan(values), 0, values).clip(-1e50, 1e50)


def _stop_if_far(xk: Any) -> None:
    if np.abs(xk).max() > FAR:
        raise StopIteration


def _smooth(problem: Problem, w: Array) -> Array:
    from scipy.optimize import minimize

    if len(w) > MOST_FOR_NEWTON:
        return _lasso(problem, w)
    f = _Unitless(problem, w)
    # A small first radius keeps the search in the valley that it starts in.
    radius = 1.0 if problem.rows else 0.02
    level = 1e-13 if problem.sample is problem else 1e-9  # on a large table, polishing is quicker at the last digits
    options: Any = {"gtol": level, "maxiter": 100, "initial_trust_radius": radius, "max_trust_radius": 10 * FAR}
    visited = [0 * w]

    def visit(xk: Any) -> None:
        visited.append(xk)
        _stop_if_far(xk)

    with suppress(ValueError):  # SciPy's word for a curvature that has no bound, as at the edge of a domain
        minimize(f.cost, 0 * w, method="trust-ncg", jac=f.gradient, hess=f.hessian, callback=visit, options=options)
    return _polished(problem, f.point(visited[-1]), np.ones(len(w), bool))


def _lasso(problem: Problem, w: Array) -> Array:
    """Each weight is split into a part above zero and one below, where |w| is smooth. The bounds give exact zeros."""
    from scipy.optimize import minimize

    f, n = _Unitless(problem, w), len(w)
    lasso = np.zeros(n) if problem.lasso is None else problem.lasso

    def cost_and_gradient(parts: Array) -> tuple[float, Array]:
        above, below = parts.reshape(2, n) * f.units
        point = above - below
        cost, gradient = problem.objective.cost(point) + lasso @ (above + below), problem.objective.gradient(point)
        return float(cost) / f.height, (np.array([lasso + gradient, lasso - gradient]) * f.units).ravel() / f.height

    first, options = np.maximum([w, -w], 0) / f.units, {"ftol": 0, "gtol": 1e-12, "maxiter": 2000}
    with one_blas_thread():  # SciPy has its own library, which may just have been loaded
        found = minimize(  # type: ignore[call-overload]
            cost_and_gradient, first.ravel(), method="L-BFGS-B", jac=True, bounds=[(0, None)] * (2 * n), options=options
        )
    w = (found.x[:n] - found.x[n:]) * f.units
    return _polished(problem, w, (w != 0) | (lasso == 0)) if n <= MOST_FOR_NEWTON else w


def _simplex(problem: Problem, w: Array) -> Array:
    from scipy.optimize import minimize

    f, n = _Unitless(problem, w), len(w)
    options: Any = {"xatol": 1e-11, "fatol": np.inf, "initial_simplex": 0.02 * np.eye(n + 1, n, -1)}
    return f.point(minimize(f.cost, 0 * w, method="Nelder-Mead", callback=_stop_if_far, options=options).x)


def _polished(problem: Problem, w: Array, free: Mask) -> Array:
    """Near the bottom the cost is level to rounding, and Newton's steps on the gradient add the last digits."""
    f = _Unitless(problem, w)
    z = np.zeros(len(w))
    gradient = f.gradient(z)[free]
    for _ in range(3):
        step = np.zeros(len(w))
        step[free] = np.linalg.lstsq(f.hessian(z)[np.ix_(free, free)], -gradient, rcond=1e-13)[0]
        after = f.gradient(z + step)[free]
        if not 1e-15 < np.abs(step).max() <= 1e-2 or not np.linalg.norm(after) < np.linalg.norm(gradient):
            break
        z, gradient = z + step, after
    return f.point(z)


def _curves_up(problem: Problem, w: Array) -> bool:
    """The ground rises on every side, or is a straight, level floor.

    It is felt by its slope, which a large constant in the cost does not drown.
    """
    scale = problem.scale(w)
    axes = np.linalg.eigh(_finite(problem.hessian(w) * np.outer(scale, scale)))[1].T
    directions = np.vstack([axes, axes[0] + axes[1:], axes[0] - axes[1:]]) * scale

    def rises(distance: float) -> Array:
        moves = np.array([distance * directions, -distance * directions])
        return np.asarray((moves * problem.gradient(w + moves)).sum(-1))

    near = rises(1e-2)
    noise = 1e-10 * near.max()
    if not (noise > 0 and (near >= -noise).all()):
        return False
    level = (near <= noise).any(axis=0)
    if not level.any() or not problem.smooth:
        return True
    far = rises(30)
    return bool(np.isfinite(far).all() and np.abs(far[:, level]).max() <= 1e-10 * far.max())
