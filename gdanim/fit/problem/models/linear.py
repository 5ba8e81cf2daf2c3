"""Models that are an intercept plus a weighted sum of terms: lines, polynomials, logistic regression and softmax."""

import math
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np

from gdanim.arrays import Array, Map, triangular_root
from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError
from gdanim.fit.problem.links import Link
from gdanim.fit.problem.losses import Loss
from gdanim.fit.problem.models.base import Form, Model, Powers, numbered, to_within, with_ones
from gdanim.fit.problem.scaling import Coordinates, Measure, moments, standardising, whitening

MAX_DEGREE = 15
MAX_CELLS = 200_000_000  # rows × terms
# A wrong start, in reaches: how far it is above the middle of the data, and how far it tilts for each sd of x.
RAISED, TILTED = 0.5, 0.7


@dataclass(frozen=True, eq=False)
class Linear(Model):
    powers: Powers
    design: Map  # rows of features -> a row for each term

    linear = True

    @property
    def form(self) -> Form:
        curved = self.powers.sum(axis=1).max() > 1
        return Form("poly" if curved else "line" if len(self.powers) == 2 else "features", powers=self.powers)

    def inputs(self, features: Array) -> Array:
        return self.design(features)

    def outputs(self, w: Array, inputs: Array) -> Array:
        return (w if self.heads == 1 else w.reshape(*w.shape[:-1], self.heads, -1)) @ inputs

    def forward(self, w: Array, inputs: Array) -> tuple[Array, Map]:
        return self.outputs(w, inputs), lambda pull: (pull @ inputs.T).reshape(w.shape)

    def hessian(self, w: Array, inputs: Array, loss: Loss, y: Array) -> Array:
        curvatures = loss.curvature(self.outputs(w, inputs), y).reshape(self.heads, self.heads, -1)
        return np.block([[(inputs * pair) @ inputs.T for pair in row] for row in curvatures])

    def scale(self, features: Array, reach: float) -> Map:
        scale = np.tile(reach / np.array([1, *moments(self.design(features)[1:])[1]]), self.heads)
        return lambda w: scale

    def wrong_starts(self, features: Array, y: Array, link: Link, best: Array | None) -> list[Array]:
        """A straight model through the middle of the data that slopes the wrong way, so that it has to turn."""
        (mean, sd), reach, count = moments(features.T), link.reach(y), features.shape[1]
        truth = np.eye(self.heads)[y.astype(int)] if self.heads > 1 else y[:, None]
        trends = (truth - truth.mean(axis=0)).T @ ((features - mean) / sd)  # a row for each head
        trends = np.where(trends.any(axis=1, keepdims=True), trends, 1)
        ways = -trends / np.linalg.norm(trends, axis=1, keepdims=True)
        if count == 2 and link.of_classes:  # the mirror of a boundary lies where it does, so this one lies across it
            ways = ways[:, ::-1] * (1, -1)
        elif count > 1:  # no picture shows a slope, so the weights start at zero
            ways = 0 * ways
        start = np.zeros((self.heads, len(self.powers)))
        start[:, 1 : count + 1] = [[float(f"{slope:.2g}") + 0.0 for slope in TILTED * reach * way / sd] for way in ways]
        height = link.middle(y) + RAISED * reach * (count == 1 and not link.of_classes)
        start[:, 0] = [to_within(height - slopes @ mean, reach / 5) for slopes in start[:, 1 : count + 1]]
        if self.heads > 1:  # a softmax's start adds up to zero, as its optimum does
            start[-1] = [float(f"{-total:.10g}") + 0.0 for total in start[:-1].sum(axis=0)]
        return [start.ravel()]

    def standardised(self, features: Array, measure: Measure = moments) -> "tuple[Linear, Coordinates]":
        mean, sd = measure(self.design(features)[1:])
        model = replace(self, design=lambda x: with_ones((self.design(x)[1:] - mean[:, None]) / sd[:, None]))
        return model, standardising(mean, sd, self.heads)

    def orthonormal(self, features: Array) -> "tuple[Linear, Coordinates, Array]":
        """The same model on uncorrelated terms, and there, as rows, the directions that change no output.

        The terms are made of standardised features, so that a high power of the years keeps its digits.
        """
        mean, sd = moments(features.T)
        root = triangular_root(monomials(self.powers, (features - mean) / sd).T) / math.sqrt(len(features))
        # Far from zero, a feature has lost some of its digits before it is centred.
        r, level = whitening(root, min(1e-13 * max(1, np.abs(mean / sd).max() / 100), 1e-6))
        inverse = np.linalg.inv(r)
        model = replace(self, design=lambda x: inverse.T @ monomials(self.powers, (x - mean) / sd))
        forward, backward = r @ substitution(self.powers, mean, sd), substitution(self.powers, -mean / sd, 1 / sd)
        return model, Coordinates(forward, backward @ inverse, self.heads), np.kron(np.eye(self.heads), level @ r.T)


def polynomial(name: str, data: Dataset, degree: int) -> Linear:
    """All terms up to the degree, in the order 1, a, b, a², ab, b²."""
    if not 1 <= degree <= MAX_DEGREE:
        raise SceneError(f"model: the degree runs from 1 to the limit of {MAX_DEGREE}, not {degree}.")
    features, classes = len(data.x), len(data.y.classes or ())
    terms, heads = math.comb(features + degree, degree), classes if classes > 2 else 1
    parameters = numbered(terms * heads, name)
    if terms * data.rows > MAX_CELLS:
        raise SceneError(f"model: {terms:,} terms of {data.rows:,} rows are past the limit of {MAX_CELLS:,} values.")
    factors = (each for total in range(degree + 1) for each in combinations_with_replacement(range(features), total))
    powers = np.array([np.bincount(np.array(each, int), minlength=features) for each in factors])
    return Linear(name, parameters, np.tile(powers.any(axis=1), heads), heads, powers, lambda x: monomials(powers, x))


def monomials(powers: Powers, features: Array) -> Array:
    design = np.ones((len(powers), len(features)))
    for term, feature in zip(*powers.nonzero(), strict=True):
        design[term] *= features[:, feature] ** int(powers[term, feature])
    return design


def substitution(powers: Powers, shift: Array, gain: Array) -> Array:
    """The matrix that takes a polynomial's coefficients in x to those in z, where x = shift + gain·z."""
    matrix = np.ones((len(powers), len(powers)))
    top = int(powers.max()) + 1
    for own, a, b in zip(powers.T, shift, gain, strict=True):
        binomial = np.array([[math.comb(n, k) * a ** max(n - k, 0) * b**k for n in range(top)] for k in range(top)])
        used = np.flatnonzero(own)  # only terms that hold this feature are changed by it
        matrix[:, used] *= binomial[own[:, None], own[used]]
        matrix[np.ix_(used, own == 0)] = 0
    return matrix
