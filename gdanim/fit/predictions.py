"""The model's answer at a new x."""

from collections.abc import Sequence

import numpy as np

from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError
from gdanim.fit.arrays import Array
from gdanim.fit.problem import Problem
from gdanim.numbers import short

LAST_DAY = 3e6  # in the year 10183


def question(data: Dataset, x: Sequence[float]) -> str:
    """The x as the user knows it: 120, or 2025-04-01."""
    if len(x) != len(data.x):
        names = ", ".join(column.name for column in data.x)
        raise SceneError(f"predict: needs one value for each of {names}, and got {len(x)}.")
    return ", ".join(
        str(np.datetime64(round(value), "D")) if column.dates and abs(value) < LAST_DAY else short(value, 10)
        for column, value in zip(data.x, x, strict=True)
    )


@np.errstate(all="ignore")
def answer(problem: Problem, w: Array, x: Sequence[float]) -> Array:
    """One number, the probability of class 1, or a probability for each of three or more classes."""
    return problem.predict(w, np.array([x], float)).ravel()
