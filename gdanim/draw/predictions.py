"""The model's answer at a new x."""

import numpy as np

from gdanim.draw.numbers import short
from gdanim.errors import SceneError
from gdanim.fit.problem import Model
from gdanim.fit.recording import Run


def question(model: Model, x: tuple[float, ...]) -> str:
    """The x as the user knows it: 120, or 2025-04-01."""
    if len(x) != len(model.data.x):
        names = ", ".join(column.name for column in model.data.x)
        raise SceneError(f"predict: needs one value for each of {names}, and got {len(x)}.")
    return ", ".join(
        str(np.datetime64(round(value), "D")) if column.dates and abs(value) < 3e6 else short(value, 10)
        for column, value in zip(model.data.x, x, strict=True)
    )


@np.errstate(all="ignore")
def prediction(run: Run, step: int, x: tuple[float, ...]) -> float:
    return float(run.predict(step, np.array([x]))[0])
