"""The steps of someone else's loop, once they are read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Array

MAX_STEPS = 1_000_000


@dataclass(frozen=True, eq=False)
class Iterates:
    steps: NDArray[np.int64]  # of each row: they rise from 0, and may skip
    values: Array  # a column for each parameter; it ends in inf or NaN if the loop diverged
    note: str  # which column gave which parameter
