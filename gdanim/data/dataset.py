"""Rows of numbers, as `data` hands them to the fitter and the pictures."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.arrays import Array
from gdanim.errors import SceneError
from gdanim.numbers import short


class WordsAsY(SceneError):
    """y was to hold numbers, and holds a few words, such as yes and no."""


@dataclass(frozen=True, eq=False)
class Column:
    """Finite numbers under a name. Dates are days since 1970-01-01; `classes` names what 0, 1, … stand for."""

    name: str
    values: Array
    dates: bool = False
    classes: tuple[str, ...] | None = None
    unit: str = ""  # that its cells were written with


@dataclass(frozen=True, eq=False)
class Dataset:
    """The complete rows of a table."""

    x: tuple[Column, ...]
    y: Column
    skipped: int = 0
    notes: tuple[str, ...] = ()  # sentences for the summary: how the table was read, and what was skipped

    @property
    def rows(self) -> int:
        return len(self.y.values)

    @property
    def features(self) -> Array:
        """A row for each row and a column for each x."""
        return np.column_stack([column.values for column in self.x])

    @cached_property
    def labels(self) -> Column | None:
        """y as classes, if it has classes or is numbers of just two values, as for Adaline."""
        if self.y.classes:
            return self.y
        values, low, high = self.y.values, self.y.values.min(), self.y.values.max()
        if self.rows > 2 and low < high and not self.y.dates and np.isin(values, (low, high)).all():
            return Column(self.y.name, (values == high).astype(float), classes=(short(low, 6), short(high, 6)))
        return None

    @cached_property
    def threshold(self) -> float:
        """The output of a model above which it gives the second of two labels."""
        return 0.0 if self.y.classes else float(self.y.values.min() + self.y.values.max()) / 2
