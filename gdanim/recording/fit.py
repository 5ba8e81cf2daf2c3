"""A run's model on its rows: what it predicts at any point of the path, and how it is written."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gdanim.arrays import Array, Mask, Rows, in_slices
from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError
from gdanim.fit.problem.links import IDENTITY, Link
from gdanim.fit.problem.links import STEP as STEP
from gdanim.fit.problem.models import Form
from gdanim.fit.problem.penalties import Penalty
from gdanim.numbers import short
from gdanim.recording.equation import Equation

LAST_DAY = 3e6  # in the year 10183


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    data: Dataset
    outputs: Callable[[Array, Array], Array]  # (points, rows of features) -> h, by point, by any heads, and by row
    held_out: Rows = field(default_factory=lambda: np.arange(0))
    link: Link = IDENTITY
    heads: int = 1  # outputs for each row: one, or one for each of three or more classes
    form: Form = field(default_factory=lambda: Form("curve"))
    weights: Mask = field(default_factory=lambda: np.zeros(0, bool))  # the parameters that are not intercepts
    best: Array | None = None  # the optimum, as a point like those of the path
    task: Hashable = None  # equal for fits of one model under one cost
    margin: float | None = None  # of a loss that a row does not feel once its output is so far on its own side
    loss_tex: str = ""  # in terms of the residual r
    penalty: Penalty = field(default_factory=Penalty)
    # Of a network: (a point, rows of features) -> each hidden layer's weighted sums and their activations.
    hidden: Callable[[Array, Array], list[tuple[Array, Array]]] | None = None
    write: Callable[[], Equation | None] = lambda: None
    digits: Callable[[], list[int]] = list  # that each parameter of a formula needs

    @cached_property
    def equation(self) -> Equation | None:
        """None unless the model is a sum of terms."""
        return self.write()

    @cached_property
    def spreads(self) -> Array:
        """The standard deviation of each feature, in the training rows."""
        return np.array([np.delete(column.values, self.held_out).std() for column in self.data.x])

    @property
    def is_straight(self) -> bool:
        """Whether each output is an intercept and a weight for each feature."""
        return self.form.powers is not None and self.form.kind != "poly"

    @property
    def is_line(self) -> bool:
        """Whether it is just an intercept and a slope."""
        return self.is_straight and len(self.weights) == 2

    def predict(self, w: Array, features: Array) -> Array:
        """For each row of features in data units: a number, the probability of class 1, or one of each class."""
        prediction = self.link.predict(self.outputs(w, features))
        return prediction if self.heads == 1 else prediction.mT

    @np.errstate(all="ignore")
    def accuracy(self, points: Array, held_out: bool = False) -> Array | None:
        """The share of the training or the held-out rows that each point classifies rightly, if y has labels."""
        rows = self.held_out if held_out else np.delete(np.arange(self.data.rows), self.held_out)
        if self.data.labels is None or not len(rows):
            return None
        features, labels = self.data.features[rows], self.data.labels.values[rows]

        def right(some: Array) -> Array:
            h = self.outputs(some, features)
            guesses = h.argmax(axis=-2) if self.heads > 1 else h > self.data.threshold
            return np.asarray((guesses == labels).mean(axis=-1))

        return in_slices(right, points, len(rows) * (1 + len(self.weights) // 16))

    @np.errstate(all="ignore")
    def answer(self, w: Array, x: Sequence[float]) -> Array:
        """The prediction at one new x."""
        return self.predict(w, np.array([x], float)).ravel()


def question(data: Dataset, x: Sequence[float]) -> str:
    """The x as the user knows it: 120, or 2025-04-01."""
    if len(x) != len(data.x):
        names = ", ".join(column.name for column in data.x)
        raise SceneError(f"predict: needs one value for each of {names}, and got {len(x)}.")
    return ", ".join(
        str(np.datetime64(round(value), "D")) if column.dates and abs(value) < LAST_DAY else short(value, 10)
        for column, value in zip(data.x, x, strict=True)
    )
