"""The best fit of a formula model: least squares from many starts, drawn from the data's own scales."""

import numpy as np

from gdanim.fit.arrays import Array
from gdanim.fit.minimise import minimise, search_from
from gdanim.fit.models import Typed
from gdanim.fit.problem import Problem, Solution

GUESSES = 1500
FOLLOWED = 8  # of the best guesses
ROWS = 200  # enough to tell a curve's shape
TIE = 1e-6


def lowest_curves(problem: Problem, model: Typed) -> Solution:
    from scipy.optimize import least_squares

    task = problem.task
    assert task is not None
    rows = np.sort(np.random.RandomState(0).permutation(task.sample)[:ROWS])
    curves = _Curves(model, task.features[rows], task.y[rows])
    guesses = curves.guesses(np.random.RandomState(0))
    errors = np.square(curves.completed(guesses)[1]).sum(-1)
    # The best few are often one guess, so some from further down are followed too.
    ranks = np.unique(np.geomspace(1, max(np.isfinite(errors).sum() / 8, 1), FOLLOWED + 2).astype(int)) - 1
    chosen = [guess for guess in guesses[errors.argsort()[ranks]] if np.isfinite(curves.completed(guess)[1]).all()]

    def follow(guess: Array) -> Array:
        def residuals(factors: Array) -> Array:
            misses: Array = np.nan_to_num(curves.completed(guess * factors)[1] / task.reach, nan=1e10)
            return misses.clip(-1e10, 1e10)

        method = "lm" if len(rows) >= len(guess) else "trf"
        found = least_squares(residuals, np.ones(len(guess)), method=method, max_nfev=60 * len(guess))  # type: ignore[arg-type]
        return np.asarray(guess * found.x)

    ends = [follow(guess) if len(guess) else guess for guess in chosen]
    # A width or a frequency fits as well with either sign.
    points = np.array([curves.completed(end)[0] for end in [*ends, *map(np.abs, ends)]]).reshape(-1, len(model.weights))
    costs = problem.sketch.costs(points)
    if not np.isfinite(costs).any():
        return Solution()
    lowest, highest = np.nanmin(costs), problem.sketch.cost(np.zeros(len(model.weights)))
    margin = TIE * lowest + 1e-15 * np.nan_to_num(highest, posinf=0) + 1e-15 * task.reach**2
    ties = sorted(points[costs <= lowest + margin], key=lambda w: ((w < 0).sum(), [float(f"{abs(v):.2g}") for v in w]))
    bottom = search_from(problem, ties[0] if problem.sketch is problem else minimise(problem.sketch, ties[0]))
    alone = bottom.kind == "minimum" and all((np.abs(w - ties[0]) < 0.03 * problem.scale(w)).all() for w in ties)
    best = bottom.w if bottom.kind == "minimum" else ties[0]
    return Solution((best,), float(problem.cost(best)), no_optimum=None if alone else "tied")


class _Curves:
    """The parameters that enter linearly are solved for, so only the others are guessed. Golub and Pereyra 1973."""

    def __init__(self, model: Typed, features: Array, y: Array) -> None:
        self.model, self.inputs, self.y = model, model.inputs(features), y
        names: list[str] = []
        for name in model.parameters:
            if model.formula.degree_in([*names, name]) <= 1:
                names.append(name)
        self.linear = np.isin(model.parameters, names)

    def guesses(self, random: "np.random.RandomState") -> Array:
        """Each is an exponent, a place, a width, a rate or a height, times a random factor."""
        shape = (GUESSES, int((~self.linear).sum()))
        if not shape[1]:
            return np.empty((1, 0))
        feature = random.randint(len(self.inputs), size=shape)
        place = self.inputs[feature, random.randint(len(self.y), size=shape)]
        span, height = np.ptp(self.inputs, axis=1)[feature], np.abs(self.y).max() or 1
        factor = 10 ** random.uniform(-1.3, 0.7, shape)
        sizes = [1, span, span**2, 1 / span, 8 / span, 8 / span**2, height, 1 / height, span / height, height / span]
        kinds = [*(size * factor for size in sizes), place, place, 1 + factor / span, 1 + 0 * factor]
        guesses = np.choose(random.randint(len(kinds), size=shape), kinds) * random.choice([1, 1, -1], shape)
        return np.asarray(np.where(guesses == 0, factor, guesses))

    def completed(self, guesses: Array) -> tuple[Array, Array]:
        """All the parameters, and the residuals."""
        w = np.zeros((*guesses.shape[:-1], len(self.linear)))
        w[..., ~self.linear] = guesses
        if self.linear.any():
            terms = self.model.jacobian(w, self.inputs)[..., self.linear, :]
            sizes = np.abs(terms).max(axis=-1, keepdims=True)
            terms, wanted = np.nan_to_num(terms / sizes), np.nan_to_num(self.y - self.model.outputs(w, self.inputs))
            w[..., self.linear] = (wanted[..., None, :] @ np.linalg.pinv(terms))[..., 0, :] / sizes[..., 0]
        return w, self.model.outputs(w, self.inputs) - self.y
