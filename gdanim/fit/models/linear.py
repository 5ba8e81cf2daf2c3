"""Models that are an intercept plus a weighted sum of terms: lines, polynomials, logistic regression and softmax."""

import math
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError
from gdanim.fit.arrays import Array, Map, triangular_root
from gdanim.fit.losses import Loss
from gdanim.fit.models.base import Model, numbered, with_ones
from gdanim.fit.scaling import Scaling, moments, standardising, whitening

MAX_DEGREE = 15
MAX_CELLS = 200_000_000  # rows × terms
Powers = NDArray[np.intp]  # a row for each term, with the power of each feature in it


@dataclass(frozen=True, eq=False)
class Linear(Model):
    powers: Powers
    design: Map  # rows of features -> a row for each term

    def inputs(self, features: Array) -> Array:
        return self.design(features)

    def outputs(self, w: Array, inputs: Array) -> Array:
        return (w if self.heads == 1 else w.reshape(*w.shape[:-1], self.heads, -1)) @ inputs

    def gradient(self, w: Array, inputs: Array, loss: Loss, y: Array) -> Array:
        return (loss.slope(self.outputs(w, inputs), y) @ inputs.T).reshape(w.shape)

    def hessian(self, w: Array, inputs: Array, loss: Loss, y: Array) -> Array:
        curvatures = loss.curvature(self.outputs(w, inputs), y).reshape(self.heads, self.heads, -1)
        return np.block([[(inputs * pair) @ inputs.T for pair in row] for row in curvatures])

    def scale(self, features: Array, reach: float) -> Map:
        scale = np.tile(reach / np.array([1, *moments(self.design(features)[1:])[1]]), self.heads)
        return lambda w: scale

    def standardised(self, features: Array) -> "tuple[Linear, Scaling]":
        mean, sd = moments(self.design(features)[1:])
        model = replace(self, design=lambda x: with_ones((self.design(x)[1:] - mean[:, None]) / sd[:, None]))
        return model, standardising(mean, sd, self.heads)

    def orthonormal(self, features: Array) -> "tuple[Linear, Scaling, Array]":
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
        return model, Scaling(forward, backward @ inverse, self.heads), np.kron(np.eye(self.heads), level @ r.T)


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
