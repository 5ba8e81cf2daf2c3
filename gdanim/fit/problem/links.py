"""From a model's output h to its prediction of y."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gdanim.arrays import Array, Map, sigmoid, spread
from gdanim.data.dataset import Column


def softmax(h: Array) -> Array:
    powers = np.exp(h - h.max(axis=-2, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-2, keepdims=True))


@dataclass(frozen=True, eq=False)
class Link:
    name: str = ""  # as an equation prints it, in plain characters
    symbol: str = ""  # and in a picture
    predict: Map = np.asarray
    needs: str = "numbers"  # the y that it accepts, in words
    accepts: Callable[[Column], bool] = lambda y: not y.classes
    of_classes: bool = False
    is_probability: bool = False
    middle: Callable[[Array], float] = lambda y: float(y.mean())  # an h that predicts about the middle of y
    reach: Callable[[Array], float] = spread  # the change in h that matters
    spread: Callable[[Array], float] = spread  # the change in a prediction that matters

    @property
    def is_identity(self) -> bool:
        return not self.name


IDENTITY = Link()
SIGMOID = Link(
    "sigmoid",
    "σ",
    sigmoid,
    needs="two classes",
    accepts=lambda y: len(y.classes or ()) == 2,
    of_classes=True,
    is_probability=True,
    middle=lambda y: 0,
    reach=lambda y: 4,  # the S-curve does its rising within about this much
    spread=lambda y: 0.5,
)
STEP = replace(
    SIGMOID, name="step", symbol="step", predict=lambda h: np.heaviside(h, 0), is_probability=False, reach=lambda y: 2
)
SOFTMAX = replace(
    SIGMOID,
    name="softmax",
    symbol="softmax",
    predict=softmax,
    needs="three classes or more",
    accepts=lambda y: len(y.classes or ()) > 2,
)
