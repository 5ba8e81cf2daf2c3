"""The shape of a penalty: the points at which it is as large as at the run's optimum."""

import numpy as np

from gdanim.draw.landscape.terrain import Terrain
from gdanim.draw.runs import StyledRun
from gdanim.fit.arrays import Array

ENDLESS = 1e3  # times its width: along an intercept, which has no penalty, the shape is a band


def optimum_of(terrain: Terrain, styled: StyledRun) -> Array | None:
    """In the terrain's plane."""
    problem = styled.run.problem
    optimum = styled.run.minimum if problem.optimum is None else problem.optimum
    return None if optimum is None else styled.moved(optimum, terrain.problem)[terrain.plane]


def shape_of(terrain: Terrain, styled: StyledRun) -> Array | None:
    """A circle for l2 and a diamond for l1, in the terrain's plane."""
    problem, optimum = styled.run.problem, optimum_of(terrain, styled)
    if not (problem.task and problem.task.penalty) or optimum is None or problem.scaled != terrain.problem.scaled:
        return None
    penalty, weights = problem.task.penalty, problem.task.model.weights[terrain.plane]
    if not (level := penalty.value(optimum * weights)):
        return None
    angles = np.linspace(0, 2 * np.pi, 121)
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    square, straight = penalty.l2 * np.square(ways) @ weights, penalty.l1 * np.abs(ways) @ weights
    radii = 2 * level / (straight + np.sqrt(straight**2 + 2 * square * level))
    return np.asarray(ways * np.minimum(radii, ENDLESS * max(radii.min(), np.abs(optimum).max()))[:, None])


def is_closed(shape: Array) -> bool:
    """And not a band."""
    short, long = np.sort(np.ptp(shape, axis=0))
    return bool(long < ENDLESS / 10 * short)
