"""The optimum of a linear model: in closed form for squared error, and else by SciPy."""

from typing import Any

import numpy as np

from gdanim.arrays import Array
from gdanim.fit.optimum.minimise import minimise, search_from
from gdanim.fit.problem.base import NoOptimum, Solution
from gdanim.fit.problem.models import Linear
from gdanim.fit.problem.table import TableProblem
from gdanim.fit.problem.task import SAMPLE_ROWS

SURE_LOGIT = 12  # a logit past which a row no longer holds the boundary in place


def solve_linear(problem: TableProblem, model: Linear, duplicates: Array | None = None) -> Solution:
    """`duplicates` has, as rows, the directions that change no output."""
    task, n = problem.task, len(model.parameters)
    level = duplicates = np.empty((0, n)) if duplicates is None else duplicates
    if model.heads > 1:  # softmax ignores what is added to every class
        shared = 1 if task.penalty else len(model.powers)
        level = np.vstack([level, np.tile(np.eye(shared, len(model.powers)), model.heads)])
    if len(level):
        _, singular, directions = np.linalg.svd(level, full_matrices=False)
        level = directions[singular > 1e-9 * singular[0]]
    if task.loss.margin is not None and not task.penalty:
        if _can_separate(model.inputs(task.features) * (2 * task.y - 1)):
            return Solution(lowest=0.0, level=level, no_optimum="separated", convex=True)
        if task.loss.margin == 0:  # its cost is lowest at zero weights, which are no answer
            return Solution(level=level, no_optimum="inseparable", convex=True)
    if problem.quadratic:
        best = problem.quadratic.minimum(level)
    else:
        best = minimise(problem, np.zeros(n))
        best = best - best @ level.T @ level
    if task.loss.link.of_classes and task.loss.margin is None and _separable(problem, model, best):
        return Solution(level=level, no_optimum="separable", convex=True)
    if not task.loss.convex and search_from(problem, best).kind != "minimum":
        return Solution(level=level, no_optimum="unsure")
    reason: NoOptimum | None = "duplicate" if len(duplicates) else None
    return Solution((best,), float(problem.cost(best)), level, reason, convex=task.loss.convex)


def _can_separate(signed: Array) -> bool:
    """Whether some w has w·signed > 0 in every column. The rows that a solution gets wrong join the next search."""
    from scipy.optimize import linprog

    chosen = np.arange(0, signed.shape[1], 1 + signed.shape[1] // SAMPLE_ROWS)
    while (
        found := linprog(np.zeros(len(signed)), -signed[:, chosen].T, -np.ones(len(chosen)), bounds=(None, None))
    ).success:
        if not len(wrong := np.setdiff1d(np.flatnonzero(np.asarray(found.x) @ signed <= 0), chosen)):
            return True
        chosen = np.union1d(chosen, wrong[:SAMPLE_ROWS])
    return False


def _separable(problem: TableProblem, model: Linear, w: Array) -> bool:
    """Whether some direction makes a row surer of its class and none less so. Then the weights grow for ever."""
    task = problem.task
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
