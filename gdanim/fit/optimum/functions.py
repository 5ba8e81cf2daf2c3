"""What can be known of a function before a descent: the minimum of a quadratic, and the size of its features."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdanim.arrays import Array, Map
from gdanim.fit.optimum.minimise import search_from
from gdanim.fit.problem.base import Problem, Solution
from gdanim.fit.problem.functions import FunctionProblem, on_a_slope
from gdanim.fit.problem.quadratic import Quadratic

PROBES = 600  # at each distance
PROBE_DISTANCES = (1, 3, 10)  # in scales


def solved(problem: FunctionProblem, starts: Sequence[Array]) -> FunctionProblem:
    """One with no usual view takes its sense of scale from the starts."""
    problem = _solved_if_quadratic(problem)
    if problem.window:
        return problem
    problem = replace(problem, start=starts[0] if starts else on_a_slope(problem.objective, len(problem.parameters)))
    scales = [_scale_from(problem, point) for point in starts or [problem.start]]
    return replace(problem, scale=lambda w: np.min([scale(w) for scale in scales], axis=0))


def lowest_around(problem: Problem, w: Array) -> float:
    """The lowest cost among points that are scattered near and far."""
    offsets = np.random.RandomState(0).uniform(-1, 1, (PROBES, len(w))) * problem.scale(w)
    costs = problem.costs(w + np.multiply.outer(PROBE_DISTANCES, offsets))
    return float(np.fmin.reduce(costs, axis=None, initial=np.inf))


def _scale_from(problem: Problem, start: Array) -> Map:
    """As far as the start is from the nearest minimum or, with none, from zero; more once a run goes further."""
    size = float(np.abs(start).max()) or 1.0

    def at_least(size: float) -> Map:
        return lambda w: np.full(len(w), max(size, np.abs(w - start).max()))

    minimum = problem.optimum
    if minimum is None and np.isfinite(problem.cost(start)):
        bottom = search_from(replace(problem, scale=at_least(min(size, 1))), start)
        minimum = bottom.w if bottom.kind == "minimum" else None
    return at_least(size if minimum is None else max(np.abs(minimum - start).max(), min(size, 1)))


def _solved_if_quadratic(problem: FunctionProblem) -> FunctionProblem:
    """A quadratic bowl has one minimum and an exact critical rate, as least squares does."""
    if problem.formula is None or problem.formula.degree != 2:
        return problem
    zero = np.zeros(len(problem.parameters))
    slope, hessian = problem.gradient(zero), problem.objective.hessian(zero)
    if not (np.isfinite(hessian).all() and (curvatures := np.linalg.eigvalsh(hessian))[0] > 1e-13 * curvatures[-1] > 0):
        return problem
    minimum = np.asarray(np.linalg.solve(hessian, -slope) + 0.0, float)
    root, lowest = np.asarray(np.linalg.cholesky(hessian).T, float), float(problem.cost(minimum))
    solution = Solution((minimum,), lowest, convex=True)
    quadratic = Quadratic(root, root @ minimum, lowest)
    return replace(problem, solution=solution, quadratic=quadratic, is_defined_everywhere=True)
