"""What every model of a table can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from gdanim.errors import SceneError
from gdanim.fit.arrays import Array, Map, Mask, differences
from gdanim.fit.losses import Loss
from gdanim.fit.scaling import Scaling

MAX_PARAMETERS = 5000


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """The parameters `w` are one point or a stack of points. `inputs` has a column for each row of the table."""

    name: str  # as the option has it
    parameters: tuple[str, ...]
    weights: Mask  # the parameters that are not intercepts
    heads: int  # outputs for each row: one, or one for each of three or more classes

    @abstractmethod
    def inputs(self, features: Array) -> Array:
        """From rows of features in data units."""

    @abstractmethod
    def outputs(self, w: Array, inputs: Array) -> Array:
        """Indexed by point, by class if there are several heads, and by row."""

    @abstractmethod
    def gradient(self, w: Array, inputs: Array, loss: Loss, y: Array) -> Array:
        """Of the sum of the rows' losses."""

    @abstractmethod
    def standardised(self, features: Array) -> "tuple[Model, Scaling]":
        """The same model on standardised features, and how its parameters relate to these."""

    @abstractmethod
    def scale(self, features: Array, reach: float) -> Map:
        """How far each parameter must move, near a point, to change the output by about `reach`."""

    def start(self, seed: int) -> Array:
        return np.zeros(len(self.parameters))

    def hessian(self, w: Array, inputs: Array, loss: Loss, y: Array) -> Array:
        matrix = differences(lambda points: self.gradient(points, inputs, loss, y), w, 1e-6 * np.maximum(np.abs(w), 1))
        return (matrix + matrix.T) / 2


def numbered(count: int, name: str) -> tuple[str, ...]:
    if count > MAX_PARAMETERS:
        raise SceneError(f"model: {name} has {count:,} parameters here, past the limit of {MAX_PARAMETERS:,}.")
    return tuple(f"w{j}" for j in range(count))


def with_ones(columns: Array) -> Array:
    return np.vstack([np.ones(columns.shape[1]), columns])
