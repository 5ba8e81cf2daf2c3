"""The same problem in other coordinates."""

from dataclasses import replace

import numpy as np

from gdanim.fit import optima
from gdanim.fit.arrays import Array, Map
from gdanim.fit.objectives import Through
from gdanim.fit.problem import Problem
from gdanim.fit.scaling import Scaling, whitening


def through(base: Problem, matrix: Array, inverse: Map, scaling: str, change: Scaling, scale: Map) -> Problem:
    """The same problem in coordinates u, where the base's own are matrix·u."""
    outputs, on_rows, with_loss = base.outputs, base.on_rows, base.with_loss
    assert outputs is not None
    assert on_rows is not None
    assert with_loss is not None
    quadratic = base.quadratic and base.quadratic.through(matrix)
    return replace(
        base,
        objective=quadratic or Through(base.objective, matrix),
        scale=scale,
        solution=base.solution.moved(inverse),
        quadratic=quadratic,
        scaling=scaling,
        change=change,
        outputs=lambda w, features: outputs(w @ matrix.T, features),
        on_rows=lambda rows, count: Through(on_rows(rows, count), matrix),
        with_loss=lambda loss: Through(with_loss(loss), matrix),
        validation=base.validation and Through(base.validation, matrix),
    )


def whitened_at_optimum(base: Problem) -> Problem:
    """In coordinates where the bowl round its first minimum is round."""
    best = base.solution.minima[0]
    root, level = optima.curvature_root(base, best), base.solution.level.reshape(-1, len(best))
    forward = whitening(np.vstack([root, level]), 1e-13 if base.quadratic else 1e-8)[0]
    backward = np.linalg.inv(forward)
    unit = np.sqrt(np.square(root * base.scale(best)).sum(axis=0).mean())
    scale = np.full(len(best), unit or 1.0)
    change = base.change.then(forward, backward)
    return through(base, backward, lambda w: w @ forward.T, "whiten", change, lambda w: scale)
