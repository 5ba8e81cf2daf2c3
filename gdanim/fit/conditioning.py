"""How long and thin a problem's valley is, and whether scaling would mend that."""

import numpy as np

from gdanim.fit.models import Linear, Typed
from gdanim.fit.optima import curvature_root
from gdanim.fit.problem import Problem

CRAWL = 5000  # steps
WORTH_SCALING = 3  # times fewer steps


def curvatures(problem: Problem) -> tuple[float, float]:
    """The least and the greatest, at the optimum if there is one. Level directions are left out."""
    solution = problem.solution
    if problem.quadratic:
        values = problem.quadratic.axes[0]
    elif problem.task and solution.minima:
        values = np.linalg.svd(curvature_root(problem, solution.minima[0]), compute_uv=False) ** 2
    else:
        values = np.linalg.eigvalsh(problem.hessian(problem.from_data(problem.start)))[::-1]
    values = values[: max(len(problem.parameters) - len(solution.level), 1)]
    return float(max(values[-1], 1e-100 * values[0], 1e-300)), float(values[0])


def plain_steps(problem: Problem) -> float:
    """About how many steps plain descent needs at a calm rate."""
    least, most = curvatures(problem)
    return 9 * most / least


def scalings_after(problem: Problem) -> list[str]:
    """Those that its task can take, from the mildest."""
    task = problem.task
    if task is None or not isinstance(task.model, Linear | Typed) or problem.scaling == "whiten":
        return []
    if isinstance(task.model, Typed):
        return ["whiten"] if problem.solution.minima and not task.penalty.l1 else []
    milder = [] if problem.scaled else ["on"]
    return milder if task.penalty.l1 else [*milder, "whiten"]


def better_scaling(problem: Problem, patience: float = CRAWL) -> str | None:
    """The mildest that spares most of the steps, if there would be more than `patience`."""
    if not (scalings := scalings_after(problem)) or (steps := plain_steps(problem)) <= patience:
        return None
    assert problem.task is not None
    task = problem.task
    return next((name for name in scalings if steps > WORTH_SCALING * plain_steps(task.pose(name))), None)


def crawls(problem: Problem) -> bool:
    return better_scaling(problem) is not None
