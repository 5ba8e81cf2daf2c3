"""How long and thin a problem's valley is."""

import numpy as np

from gdanim.arrays import Array, differences, triangular_root
from gdanim.fit.problem.base import Problem
from gdanim.fit.problem.table import TableProblem

CRAWL, ENDLESS = 5000, 1e15  # steps
ARRIVING = 9  # steps at a calm rate, for each time that the greatest curvature holds the least


def curvatures(problem: Problem) -> tuple[float, float]:
    """The least and the greatest, at the optimum if there is one. Level directions are left out."""
    solution = problem.solution
    w = solution.minima[0] if solution.minima else problem.from_data(problem.start)
    if problem.bowl:
        values = problem.bowl.axes[0]
    elif isinstance(problem, TableProblem) and (solution.minima or problem.kinked):
        values = np.linalg.svd(curvature_root(problem, w), compute_uv=False) ** 2
    else:
        values = np.linalg.eigvalsh(problem.hessian(w))[::-1]
    values = values[: max(len(problem.parameters) - len(solution.level), 1)]
    return float(max(values[-1], 1e-100 * values[0], 1e-300)), float(values[0])


def plain_steps(problem: Problem) -> float:
    """About how many steps plain descent needs at a calm rate."""
    least, most = curvatures(problem)
    return ARRIVING * most / least


def whitened_steps(problem: Problem, start: Array) -> float:
    """The same from a start of a whitened problem, whose bowl is round only near its optimum.

    There its curvature is 1. From a ridge that curves down by more, a run may slide off anywhere.
    """
    least, most = np.linalg.eigvalsh(problem.hessian(start))[[0, -1]].tolist()
    return float(ARRIVING * most) if least > -1 else np.inf


def slant(problem: Problem) -> float:
    """From 0 to 1: how far the two parameters stand in for each other. No choice of axes hides a slanted valley."""
    hessian = problem.hessian(problem.from_data(problem.start))
    return float(abs(hessian[0, 1]) / np.sqrt(hessian[0, 0] * hessian[1, 1]))


def curvature_root(problem: TableProblem, w: Array) -> Array:
    """A root of the Hessian at a minimum, as a share of half-mse's on standardised features.

    Where a kink or a level floor hides the curvature, it is that of squared error for the same model.
    """
    task = problem.task
    convention = (task.loss.square or 1) * task.loss.weight(problem.rows) * problem.rows
    if problem.quadratic:
        return np.asarray(problem.quadratic.root / np.sqrt(convention))
    scale = problem.scale(w)
    hessian = problem.objective.hessian(w) * np.outer(scale, scale) / convention
    if np.isfinite(hessian).all() and not problem.kinked:
        values, directions = np.linalg.eigh(hessian)
        if values[len(problem.solution.level)] > 1e-12 * values[-1]:
            return np.asarray(np.sqrt(values.clip(0))[:, None] * directions.T / scale)
    features = task.features[task.sample]
    slopes = differences(lambda points: problem.outputs(points, features), w, 1e-5 * scale).reshape(len(w), -1)
    return np.asarray(triangular_root(np.nan_to_num(slopes.T)) / np.sqrt(len(features)))
