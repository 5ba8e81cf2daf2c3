"""The optimum of a fit: in closed form where there is one, and else by SciPy."""

from typing import Any

import numpy as np

from gdanim.fit.arrays import Array, differences, triangular_root
from gdanim.fit.curve_search import lowest_curves
from gdanim.fit.minimise import minimise
from gdanim.fit.models import Linear, Model, Typed
from gdanim.fit.problem import SAMPLE_ROWS, Problem, Solution

SURE_LOGIT = 12  # a logit past which a row no longer holds the boundary in place


def solve(problem: Problem, model: Model, duplicates: Array | None = None) -> Solution:
    """`duplicates` has, as rows, the directions that change no output. A network's optimum is not sought."""
    if isinstance(model, Typed):
        return lowest_curves(problem, model)
    if not isinstance(model, Linear):
        return Solution()
    task, n = problem.task, len(model.parameters)
    assert task is not None
    level = duplicates = np.empty((0, n)) if duplicates is None else duplicates
    if model.heads > 1:  # softmax ignores what is added to every class
        shared = 1 if task.penalty else len(model.powers)
        level = np.vstack([level, np.tile(np.eye(shared, len(model.powers)), model.heads)])
    if len(level):
        _, singular, directions = np.linalg.svd(level, full_matrices=False)
        level = directions[singular > 1e-9 * singular[0]]
    if problem.quadratic:
        best = problem.quadratic.minimum(level)
    else:
        best = minimise(problem, np.zeros(n))
        best = best - best @ level.T @ level
    if task.data.y.classes and _separable(problem, model, best):
        return Solution(level=level, no_optimum="separable", convex=True)
    reason = "duplicate" if len(duplicates) else None
    return Solution((best,), float(problem.cost(best)), level, reason, convex=True)  # type: ignore[arg-type]


def _separable(problem: Problem, model: Linear, w: Array) -> bool:
    """Whether some direction makes a row surer of its class and none less so. Then the weights grow for ever."""
    task = problem.task
    assert task is not None
    classes, y = max(model.heads, 2), task.y.astype(int)
    if task.penalty:
        return len(np.unique(y)) < classes
    inputs = model.inputs(task.features)
    logits = model.outputs(w, inputs) if model.heads > 1 else np.outer([0, 1], model.outputs(w, inputs))
    margins = logits[y, np.arange(len(y))] - logits
    if margins.max() < SURE_LOGIT:
        return False
    from scipy.optimize import linprog
    from scipy.sparse import csr_array, hstack

    # Pairs of a row and a wrong class: the closest ones decide, and a spread of the others stands for the rest.
    others, rows = np.nonzero(np.arange(classes)[:, None] != y)
    order = margins[others, rows].argsort()
    chosen = np.union1d(order[:SAMPLE_ROWS], order[:: 1 + len(order) // SAMPLE_ROWS])
    others, rows = others[chosen], rows[chosen]
    signs = [(y[rows] == k).astype(float) - (others == k) for k in range(classes)]
    gains: Any = hstack([csr_array(sign[:, None] * inputs[:, rows].T) for sign in signs])
    found = linprog(-gains.sum(axis=0), A_ub=-gains, b_ub=np.zeros(len(rows)), bounds=(-1, 1))
    return bool(found.success and -(found.fun or 0) > 1e-6)


def curvature_root(problem: Problem, w: Array) -> Array:
    """A root of the Hessian at a minimum, as a share of half-mse's on standardised features.

    Where a kink or a level floor hides the curvature, it is that of squared error for the same model.
    """
    task, outputs = problem.task, problem.outputs
    assert task is not None
    assert outputs is not None
    rows = len(task.training)
    convention = (task.loss.square or 1) * task.loss.weight(rows) * rows
    if problem.quadratic:
        return np.asarray(problem.quadratic.root / np.sqrt(convention))
    scale = problem.scale(w)
    hessian = problem.objective.hessian(w) * np.outer(scale, scale) / convention
    if np.isfinite(hessian).all() and not task.sharp:
        curvatures, directions = np.linalg.eigh(hessian)
        if curvatures[len(problem.solution.level)] > 1e-12 * curvatures[-1]:
            return np.asarray(np.sqrt(curvatures.clip(0))[:, None] * directions.T / scale)
    features = task.features[task.sample]
    slopes = differences(lambda points: outputs(points, features), w, 1e-5 * scale).reshape(len(w), -1)
    return np.asarray(triangular_root(np.nan_to_num(slopes.T)) / np.sqrt(len(features)))
