"""Rows of numbers, as `data` hands them to the fitter and the pictures."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Column:
    """Finite numbers under a name. Dates are days since 1970-01-01; `classes` names what 0, 1, … stand for."""

    name: str
    values: NDArray[np.float64]
    dates: bool = False
    classes: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Dataset:
    """The complete rows of a table: at least two, and no feature constant."""

    x: tuple[Column, ...]
    y: Column
    skipped: int = 0
    notes: tuple[str, ...] = ()  # sentences for the summary: how the table was read, and what was skipped

    @property
    def rows(self) -> int:
        return len(self.y.values)

    @property
    def features(self) -> NDArray[np.float64]:
        """A row for each row and a column for each x."""
        return np.column_stack([column.values for column in self.x])
