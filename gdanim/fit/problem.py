"""What is minimised, in the coordinates where the descent happens."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gdanim.data.dataset import Dataset
from gdanim.fit.objectives import Array, Objective, hessian

SAMPLE_ROWS = 3000

Rows = NDArray[np.intp]
Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Model:
    """The part of a problem that has rows."""

    data: Dataset
    cost: str  # a convention of squared error, or "log-loss"
    predict: Callable[[Array, Array], Array]  # (w, rows of features in data units) -> h
    on_rows: Callable[[Rows, int], Objective]  # the cost of some rows, counted as if they were that many
    terms: tuple[str, ...] = ()  # what each parameter of a linear model multiplies: "", "x", "x²"

    @cached_property
    def sample(self) -> Rows:
        """All rows or, of a large table, always the same few thousand."""
        if self.data.rows <= SAMPLE_ROWS:
            return np.arange(self.data.rows)
        return np.sort(np.random.RandomState(0).choice(self.data.rows, SAMPLE_ROWS, replace=False))


@dataclass(frozen=True, eq=False)
class Problem:
    parameters: tuple[str, ...]
    objective: Objective
    start: Array
    scale: Callable[[Array], Array]  # how far each parameter must move to matter, near a point
    minima: tuple[Array, ...] = ()  # every minimum, where they are known
    no_optimum: Literal["separable", "duplicate"] | None = None
    root: Array | None = None  # of a quadratic cost: its Hessian is rootᵀ·root
    model: Model | None = None
    name: str = ""  # of a model or function, as its option has it
    formula: str = ""
    window: tuple[Range, ...] = ()  # a named function's usual view
    standardised: "Problem | None" = None  # the same problem on standardised features
    to_standard: Array | None = None  # on that one: the triangular matrix that takes data units to it

    @property
    def scaled(self) -> bool:
        return self.to_standard is not None

    @property
    def optimum(self) -> Array | None:
        return self.minima[0] if len(self.minima) == 1 else None

    def from_data(self, w: Array) -> Array:
        return w if self.to_standard is None else w @ self.to_standard.T

    def to_data(self, w: Array) -> Array:
        return w if self.to_standard is None else w @ np.linalg.inv(self.to_standard).T

    def data_gradient(self, w: Array) -> Array:
        """The gradient at `w` with respect to the parameters in data units."""
        gradient = self.objective.gradient(w)
        return gradient if self.to_standard is None else gradient @ self.to_standard

    def data_scale(self, w: Array) -> Array:
        """The scale in data units. A function has no units, and a far start does not make 1 a small number."""
        if self.model is None:
            return np.minimum(self.scale(w), 1)
        return self.scale(w) if self.to_standard is None else self.scale(w) / self.to_standard.diagonal()

    def hessian(self, w: Array) -> Array:
        return hessian(self.sketch, w, self.scale(w)) if self.root is None else self.root.T @ self.root

    @property
    def rows_per_cost(self) -> int:
        """How many rows one evaluation of the cost visits."""
        return self.model.data.rows if self.model and self.root is None else 1

    @cached_property
    def sketch(self) -> Objective:
        """The cost for searches and backgrounds: exact, unless that would visit a large table each time."""
        if self.model and self.rows_per_cost > SAMPLE_ROWS:
            return self.model.on_rows(self.model.sample, self.model.data.rows)
        return self.objective

    def costs(self, points: Array, *, sketch: bool = False) -> Array:
        """The cost at many points, a slice at a time to bound the memory."""
        objective = self.sketch if sketch else self.objective
        rows = min(self.rows_per_cost, SAMPLE_ROWS) if sketch else self.rows_per_cost
        flat = points.reshape(-1, points.shape[-1])
        slices = np.array_split(flat, min(len(flat), 1 + len(flat) * rows // 200_000) or 1)
        return np.concatenate([objective.cost(part) for part in slices]).reshape(points.shape[:-1])
