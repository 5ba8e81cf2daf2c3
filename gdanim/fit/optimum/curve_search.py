"""The best fit of a formula model: least squares from many starts, drawn from the data's own scales."""

from collections.abc import Sequence

import numpy as np

from gdanim.arrays import Array, Mask
from gdanim.fit.optimum.minimise import minimise, search_from
from gdanim.fit.problem.base import NoOptimum, Solution
from gdanim.fit.problem.models import Typed
from gdanim.fit.problem.table import TableProblem

GUESSES = 1500
FOLLOWED = 10  # of the best guesses
ROWS = 250  # enough to tell a curve's shape
TIE = 1e-6
AGREEING = 3  # guesses that must lead to the lowest cost, before it is trusted to be the lowest
SECOND_LOOKS = 4
NUDGE = 2.0**-26  # the root of a float's precision


def lowest_curves(problem: TableProblem, model: Typed, hints: Sequence[Array]) -> Solution:
    task, random = problem.task, np.random.RandomState(0)
    rows = np.sort(random.permutation(task.sample)[:ROWS])
    curves = _Curves(model, task.features[rows], task.y[rows], task.reach)
    ends, is_sure = curves.search(random)
    ends += [curves.followed(hint[~curves.linear]) for hint in hints]
    # A width or a frequency fits as well with either sign.
    points = np.array([curves.completed(end)[0] for end in [*ends, *map(np.abs, ends)]]).reshape(-1, len(model.weights))
    costs = problem.sample.costs(points)
    if not np.isfinite(costs).any():
        return Solution()
    lowest, highest = np.nanmin(costs), problem.sample.cost(np.zeros(len(model.weights)))
    margin = TIE * lowest + 1e-15 * np.nan_to_num(highest, posinf=0) + 1e-15 * task.reach**2
    ties = sorted(points[costs <= lowest + margin], key=lambda w: ((w < 0).sum(), [float(f"{abs(v):.2g}") for v in w]))
    bottom = search_from(problem, ties[0] if problem.sample is problem else minimise(problem.sample, ties[0]))
    alone = bottom.kind == "minimum" and all((np.abs(w - ties[0]) < 0.03 * problem.scale(w)).all() for w in ties)
    best = bottom.w if bottom.kind == "minimum" else ties[0]
    overflows = np.isinf(2 * best).any() or np.isinf(np.square(model.jacobian(best, curves.inputs))).any()
    if overflows:  # no step could be worked out near it
        return Solution()
    reason: NoOptimum | None = "unsure" if not is_sure else None if alone else "tied"
    return Solution((best,), float(problem.cost(best)), no_optimum=reason, peters_out=bottom.kind in ("far", "level"))


class _Curves:
    """The parameters that enter linearly are solved for, so only the others are guessed. Golub and Pereyra 1973."""

    def __init__(self, model: Typed, features: Array, y: Array, reach: float) -> None:
        order = features[:, 0].argsort(kind="stable")
        self.model, self.inputs, self.y, self.reach = model, model.inputs(features[order]), y[order], reach
        self.linear = model.enter_linearly

    def search(self, random: "np.random.RandomState") -> tuple[list[Array], bool]:
        """Where the guesses lead, and whether enough of them agree on the lowest."""
        if self.linear.all():
            return [np.empty(0)], True
        ends = self._led_from(self._guesses(random))
        errors = self._errors(np.reshape(ends, (len(ends), int((~self.linear).sum()))))
        if not np.isfinite(errors).any():
            return ends, False
        best, lowest = ends[errors.argmin()], errors.min()
        # A formula of several parts may have found some of them. So keep most of the best, and guess the rest again.
        for _ in range(SECOND_LOOKS if len(best) > 1 else 0):
            others = self._guesses(random)
            others = np.where(random.uniform(size=others.shape) < 0.5, best, others)
            others = others[(others != best).any(axis=1)]
            found = min(self._led_from(others, FOLLOWED // 2), key=self._error, default=best)
            if not self._error(found) < (1 - TIE) * lowest - 1e-15:
                break
            best, lowest = found, self._error(found)
        agreeing = (errors <= (1 + 1e-3) * lowest + 1e-9).sum()
        return [*(end for end, error in zip(ends, errors, strict=True) if error < np.inf), best], agreeing >= AGREEING

    def _led_from(self, guesses: Array, count: int = FOLLOWED) -> list[Array]:
        """The best few are often one guess, so some from further down are followed too."""
        errors = self._errors(guesses)
        ranks = np.unique(np.geomspace(1, max(np.isfinite(errors).sum() / 8, 1), count).astype(int)) - 1
        return [self.followed(guesses[index]) for index in errors.argsort()[ranks] if np.isfinite(errors[index])]

    def followed(self, guess: Array) -> Array:
        from scipy.optimize import least_squares

        def residuals(factors: Array) -> Array:
            misses: Array = np.fmin(self.completed(guess * factors)[1] / self.reach, 1e10)  # also in place of a NaN
            return misses.clip(-1e10)

        def slopes(factors: Array) -> Array:
            """From one stack of points. SciPy would take them one at a time."""
            nudges = NUDGE * np.maximum(np.abs(factors), 1)
            misses = residuals(np.vstack([factors, factors + np.diag(nudges)]))
            return np.asarray((misses[1:] - misses[0]).T / nudges)

        if not len(guess):
            return guess
        method = "lm" if len(self.y) >= len(guess) else "trf"
        found = least_squares(residuals, np.ones(len(guess)), slopes, method=method, max_nfev=60 * len(guess))  # type: ignore[arg-type]
        return np.asarray(guess * found.x)

    def _error(self, guess: Array) -> float:
        return float(self._errors(guess[None])[0])

    def _errors(self, guesses: Array) -> Array:
        """The mean squared residuals. Infinite for a curve that is undefined, or that the rows cannot show."""
        w, residuals = self.completed(guesses)
        errors = np.square(residuals / self.reach).mean(-1)
        return np.where(np.isfinite(errors) & ~self._is_alias(w, residuals + self.y), errors, np.inf)

    def _is_alias(self, w: Array, heights: Array) -> Mask:
        """Whether the curve swings between most pairs of rows, as a wave does that is faster than they are spaced."""
        if len(self.inputs) > 1 or not (apart := np.diff(self.inputs[0]) > 0).any():
            return np.zeros(len(w), bool)
        shares = np.linspace(0.25, 0.75, len(apart))  # of each gap. Some whole number of waves would fit any one share.
        between = self.model.outputs(w, self.inputs[:, :-1] + shares * np.diff(self.inputs))
        swings = np.abs(between - heights[:, :-1] - shares * np.diff(heights))[:, apart]
        return np.asarray((swings > 0.5 * heights.std(axis=1, keepdims=True) + 1e-9 * self.reach).mean(axis=1) > 0.5)

    def _guesses(self, random: "np.random.RandomState") -> Array:
        """Each is an exponent, a place, a width, a rate, a frequency or a height, times a random factor."""
        shape = (GUESSES, int((~self.linear).sum()))
        feature = random.randint(len(self.inputs), size=shape)
        place = self.inputs[feature, random.randint(len(self.y), size=shape)]
        span, height = np.ptp(self.inputs, axis=1)[feature], np.abs(self.y).max() or 1
        factor = 10 ** random.uniform(-1.3, 0.7, shape)
        frequency = random.uniform(0, np.pi * len(self.y) / 2, shape) / span
        sizes = [1, span, span**2, 1 / span, 8 / span, 8 / span**2, height, 1 / height, span / height, height / span]
        kinds = [*(size * factor for size in sizes), place, place, frequency, 1 + factor / span, 1 + 0 * factor]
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
