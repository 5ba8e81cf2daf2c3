"""The fitting of a model to a table, before any coordinates are chosen."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdanim.arrays import Array, Map, Rows
from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError
from gdanim.fit.problem.losses import Loss
from gdanim.fit.problem.models import Model
from gdanim.fit.problem.penalties import Penalty

SAMPLE_ROWS = 3000
SHARP = 0.01  # of the reach: a corner of the loss that is narrower acts as a kink


def split(rows: int, share: float, seed: int) -> tuple[Rows, Rows]:
    """The training rows and the held-out ones, each in the table's order."""
    if not share:
        return np.arange(rows), np.arange(0)
    count = round(share * rows)
    if not 1 <= count <= rows - 2:
        raise SceneError(f"validation: {share:g} of {rows:,} rows is {count:,}. Hold out at least 1, and keep 2.")
    order = np.random.RandomState(seed).permutation(rows)
    return np.sort(order[count:]), np.sort(order[:count])


@dataclass(frozen=True, eq=False)
class Task:
    model: Model  # in data units
    loss: Loss
    penalty: Penalty
    data: Dataset
    training: Rows
    held_out: Rows
    seed: int = 0

    def sampled(self) -> "Task":
        return replace(self, training=self.training[self.sample])

    @cached_property
    def features(self) -> Array:
        return self.data.features[self.training] if len(self.training) < self.data.rows else self.data.features

    @cached_property
    def y(self) -> Array:
        return self.data.y.values[self.training]

    @cached_property
    def sample(self) -> Rows:
        """Places among the training rows: all or, of a large table, always the same few thousand."""
        if len(self.training) <= SAMPLE_ROWS:
            return np.arange(len(self.training))
        return np.sort(np.random.RandomState(0).choice(len(self.training), SAMPLE_ROWS, replace=False))

    @cached_property
    def reach(self) -> float:
        """The change in the model's output that matters."""
        return self.loss.link.reach(self.y)

    @cached_property
    def data_scale(self) -> Map:
        return self.scale_of(self.model)

    def scale_of(self, model: Model) -> Map:
        """For this model, or the same on scaled features."""
        return model.scale(self.features if model.linear else self.features[self.sample], self.reach)

    @property
    def reducible(self) -> bool:
        """Whether the rows reduce to a quadratic, so that no step need visit them."""
        return self.model.linear and self.loss.square is not None

    @property
    def work(self) -> int:
        """About how many values one pass over the rows computes."""
        return len(self.training) * self.model.work

    @property
    def kinked(self) -> bool:
        return self.loss.corner is not None and self.loss.corner < SHARP * self.reach
