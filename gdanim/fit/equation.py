"""A linear model as a sum of terms, written so that the printed numbers give the drawn curve."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from gdanim.fit.arrays import Array
from gdanim.fit.models import Linear
from gdanim.fit.models.linear import Powers, monomials
from gdanim.fit.recording import Run
from gdanim.numbers import short

USUAL_DIGITS = 4
MOST_DIGITS = {"straight": 8, "curved": 6}  # past these, x is counted from its middle
MOST_CENTRED_TERMS = 200
SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


@dataclass(frozen=True, eq=False)
class Equation:
    run: Run
    powers: Powers
    centre: Array  # the x₀ of each feature; zeros, unless large terms would cancel
    digits: int  # that each coefficient needs
    _centred: Array | None  # from a point of the run's problem to the coefficients

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, run: Run) -> Self | None:
        """None unless the model is linear."""
        problem, task = run.problem, run.problem.task
        if task is None or not isinstance(task.model, Linear):
            return None
        powers, features = task.model.powers, task.features[task.sample]
        best = run.path[run.costs.argmin()] if problem.optimum is None else problem.optimum

        def digits(centre: Array, coefficients: Array) -> int:
            largest = np.abs(monomials(powers, features - centre)).max(axis=1) * coefficients.reshape(-1, len(powers))
            excess = np.nan_to_num(np.abs(largest).max() / task.reach / 20, posinf=1e13)
            return USUAL_DIGITS + min(math.ceil(math.log10(max(excess, 1))), 13)

        zeros, shape = np.zeros(features.shape[1]), "curved" if powers.sum(axis=1).max() > 1 else "straight"
        needed = digits(zeros, problem.to_data(best))
        if needed <= MOST_DIGITS[shape] or len(powers) > MOST_CENTRED_TERMS:
            return cls(run, powers, zeros, needed, None)
        centre = np.array([_round_middle(column) for column in features.T])
        centred = _centring(run, powers, centre, np.abs(features - centre).max(axis=0))
        return cls(run, powers, centre, digits(centre, best @ centred), centred)

    def coefficients(self, w: Array) -> Array:
        """At a point of the run's problem: a row for each class of a softmax, or else one row."""
        flat = self.run.problem.to_data(w) if self._centred is None else w @ self._centred
        return flat.reshape(*w.shape[:-1], -1, len(self.powers))

    def terms(self, names: Sequence[str], plain: bool = False) -> list[str]:
        """Given the features' names: "", x, x² or (x − 2019)². `plain` keeps to characters that any console has."""
        minus = "-" if plain else "−"
        bases = [
            f"({name} {minus if x0 > 0 else '+'} {short(abs(x0), 15)})" if x0 else name
            for name, x0 in zip(names, self.centre.tolist(), strict=True)
        ]

        def raised(base: str, power: int) -> str:
            return base if power == 1 else f"{base}^{power}" if plain else base + str(power).translate(SUPERSCRIPTS)

        factors = ([raised(bases[j], each[j]) for j in np.flatnonzero(each)] for each in self.powers)
        return [(" " if plain else "").join(each) for each in factors]


def _round_middle(values: Array) -> float:
    """The roundest number near the middle of the values."""
    low, high = float(values.min()), float(values.max())
    return round((low + high) / 2, -math.floor(math.log10((high - low) / 3))) + 0.0 if high > low else 0.0


def _centring(run: Run, powers: Powers, centre: Array, widths: Array) -> Array:
    """By sampling the model where it descends, because its parameters in data units have lost these digits."""
    assert run.problem.outputs is not None
    widths = np.where(widths > 0, widths, 1)
    points = centre + widths * np.cos(np.random.RandomState(0).uniform(0, np.pi, (8 * len(powers), len(centre))))
    count = len(run.problem.parameters)
    outputs = run.problem.outputs(np.eye(count), points).reshape(-1, len(points))
    fitted = np.linalg.lstsq(monomials(powers, (points - centre) / widths).T, outputs.T)[0].T
    return np.asarray(fitted / monomials(powers, widths[None])[:, 0]).reshape(count, -1)
