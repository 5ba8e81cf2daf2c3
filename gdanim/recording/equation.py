"""A model written so that the printed numbers give the drawn curve. A linear one is a sum of terms."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Array, Map
from gdanim.fit.problem.models.base import Powers
from gdanim.fit.problem.models.linear import monomials
from gdanim.fit.problem.table import TableProblem
from gdanim.numbers import short

FEWEST_DIGITS, USUAL_DIGITS = 3, 4
MOST_DIGITS = {"straight": 8, "curved": 6}  # past these, x is counted from its middle
MOST_CENTRED_TERMS = 200
SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


@dataclass(frozen=True, eq=False)
class Equation:
    powers: Powers
    centre: Array  # the x₀ of each feature; zeros, unless large terms would cancel
    digits: int  # that each coefficient needs
    cancels: bool  # whether its terms are many times larger than their sum
    _coefficients: Map

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, problem: TableProblem, best: Array) -> "Equation | None":
        """To suit the point `best`. None unless the model is a sum of terms."""
        task, powers = problem.task, problem.task.model.form.powers
        if powers is None:
            return None
        features = task.features[task.sample]

        def largest(centre: Array, coefficients: Array) -> float:
            """The largest term, in reaches."""
            terms = np.abs(monomials(powers, features - centre)).max(axis=1) * coefficients.reshape(-1, len(powers))
            return float(np.nan_to_num(np.abs(terms).max() / task.reach, posinf=1e14))

        def written(centre: Array, coefficients: Map) -> Equation:
            size = largest(centre, coefficients(best))
            digits = USUAL_DIGITS + min(math.ceil(math.log10(max(size / 20, 1))), 13)
            return cls(powers, centre, digits, size >= 10, coefficients)

        plain = written(np.zeros(features.shape[1]), problem.to_data)
        most = MOST_DIGITS["curved" if task.model.form.kind == "poly" else "straight"]
        if plain.digits <= most or len(powers) > MOST_CENTRED_TERMS:
            return plain
        centre = np.array([_round_middle(column) for column in features.T])
        centring = _centring(problem, powers, centre, np.abs(features - centre).max(axis=0))
        return written(centre, lambda w: w @ centring)

    def coefficients(self, w: Array) -> Array:
        """At a point of the run's problem: a row for each class of a softmax, or else one row."""
        return self._coefficients(w).reshape(*w.shape[:-1], -1, len(self.powers))

    def counted_from(self, origin: float, unit: float) -> "Equation":
        """Of a line: the same line, with its x counted in these units from that origin."""
        change = np.array([[1, 0], [origin - self.centre[0], unit]])
        return Equation(self.powers, np.zeros(1), USUAL_DIGITS, False, lambda w: self._coefficients(w) @ change)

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


@np.errstate(all="ignore")
def digits_of(problem: TableProblem, best: Array) -> list[int]:
    """That each parameter of a formula needs. In exp(b·year), b rounded to three would halve the curve."""
    sizes = np.nan_to_num(np.abs(problem.to_data(best)) / problem.data_scale(best))  # in reaches of the curve
    return [FEWEST_DIGITS + math.ceil(math.log10(size)) for size in (sizes / 5).clip(1, 1e7)]


def _round_middle(values: Array) -> float:
    """The roundest number near the middle of the values."""
    low, high = float(values.min()), float(values.max())
    return round((low + high) / 2, -math.floor(math.log10((high - low) / 3))) + 0.0 if high > low else 0.0


def _centring(problem: TableProblem, powers: Powers, centre: Array, widths: Array) -> Array:
    """By sampling the model where it descends, because its parameters in data units have lost these digits."""
    widths = np.where(widths > 0, widths, 1)
    points = centre + widths * np.cos(np.random.RandomState(0).uniform(0, np.pi, (8 * len(powers), len(centre))))
    count = len(problem.parameters)
    outputs = problem.outputs(np.eye(count), points).reshape(-1, len(points))
    fitted = np.linalg.lstsq(monomials(powers, (points - centre) / widths).T, outputs.T)[0].T
    return np.asarray(fitted / monomials(powers, widths[None])[:, 0]).reshape(count, -1)
