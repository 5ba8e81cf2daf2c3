"""What every model of a table can do."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Array, Map, Mask, differences
from gdanim.errors import SceneError
from gdanim.fit.problem.links import Link
from gdanim.fit.problem.losses import Loss
from gdanim.fit.problem.scaling import SCALINGS, Coordinates, Measure, moments
from gdanim.formula import Formula

MAX_PARAMETERS = 5000
PRODUCTS_PER_VALUE = 16  # in a matrix product, so many take as long as one tanh or exp
Powers = NDArray[np.intp]  # a row for each term, with the power of each feature in it


class Layers(NamedTuple):
    widths: tuple[int, ...]  # the features, the hidden layers and the heads
    activation: str

    def matrices(self, w: Array) -> list[Array]:
        """Views of the parameters: for each layer a row for each unit, with its bias first."""
        matrices, begin = [], 0
        for before, units in pairwise(self.widths):
            end = begin + units * (before + 1)
            matrices.append(w[..., begin:end].reshape(*w.shape[:-1], units, before + 1))
            begin = end
        return matrices


class Form(NamedTuple):
    """How a model is written: as a sum of terms, as a formula, or as layers."""

    kind: str  # line, features, poly, curve or network
    powers: Powers | None = None
    formula: Formula | None = None
    layers: Layers | None = None


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """The parameters `w` are one point or a stack of points. `inputs` has a column for each row of the table."""

    name: str  # as the option has it
    parameters: tuple[str, ...]
    weights: Mask  # the parameters that are not intercepts
    heads: int  # outputs for each row: one, or one for each of three or more classes

    linear: ClassVar[bool] = False  # in its parameters, so that a convex loss has one minimum
    scalings: ClassVar[tuple[str, ...]] = SCALINGS  # those that are worth picking, from the mildest
    usual_optimizer: ClassVar[str] = "gd"

    @property
    @abstractmethod
    def form(self) -> Form: ...

    @property
    def smooth(self) -> bool:
        return True

    @property
    def is_defined_everywhere(self) -> bool:
        return True

    @cached_property
    def work(self) -> int:
        """About how many values it computes for one row."""
        return max(self.heads, len(self.parameters) // PRODUCTS_PER_VALUE)

    @property
    def has_intercept(self) -> bool:
        """As its first parameter."""
        return self.linear and self.heads == 1

    @abstractmethod
    def inputs(self, features: Array) -> Array:
        """From rows of features in data units."""

    @abstractmethod
    def outputs(self, w: Array, inputs: Array) -> Array:
        """Indexed by point, by class if there are several heads, and by row."""

    @abstractmethod
    def forward(self, w: Array, inputs: Array) -> tuple[Array, Map]:
        """The outputs, and the way back: from a cost's slope in each of them to its gradient."""

    @abstractmethod
    def standardised(self, features: Array, measure: Measure = moments) -> "tuple[Model, Coordinates]":
        """The same model on standardised features, and how its parameters relate to these."""

    @abstractmethod
    def scale(self, features: Array, reach: float) -> Map:
        """How far each parameter must move, near a point, to change the output by about `reach`."""

    def start(self, seed: int) -> Array:
        return np.zeros(len(self.parameters))

    def wrong_starts(self, features: Array, y: Array, link: Link, best: Array | None) -> list[Array]:
        """Round points at which it is plainly wrong, the best to watch first. `best` is the optimum, if it is known."""
        return []

    def hessian(self, w: Array, inputs: Array, loss: Loss, y: Array) -> Array:
        """Of the sum of the rows' losses."""

        def gradient(points: Array) -> Array:
            h, backward = self.forward(points, inputs)
            return backward(loss.slope(h, y))

        matrix = differences(gradient, w, 1e-6 * np.maximum(np.abs(w), 1))
        return (matrix + matrix.T) / 2


def numbered(count: int, name: str) -> tuple[str, ...]:
    if count > MAX_PARAMETERS:
        raise SceneError(f"model: {name} has {count:,} parameters here, past the limit of {MAX_PARAMETERS:,}.")
    return tuple(f"w{j}" for j in range(count))


def to_within(value: float, precision: float) -> float:
    """The roundest number that is this near."""
    return round(float(value), -math.floor(math.log10(precision))) + 0.0


def with_ones(columns: Array) -> Array:
    return np.vstack([np.ones(columns.shape[1]), columns])
