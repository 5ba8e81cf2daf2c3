"""Made-up data, and a scene of every kind."""

from pathlib import Path

import numpy as np

from gdanim import Scene

ROOT = Path(__file__).resolve().parents[1]

_random = np.random.RandomState(7)
X = _random.uniform(0.5, 3, 24)
X2 = np.column_stack([X, _random.uniform(-1, 1, 24)])
Y = 2 + 1.5 * X + _random.normal(0, 0.3, 24)
CLASSES = (X + X2[:, 1] + _random.normal(0, 0.7, 24) > 1.7).astype(int)
WORDS = np.array(["low", "mid", "top"])[np.digitize(X + X2[:, 1] + _random.normal(0, 0.7, 24), [1.2, 2.2])]
LINE = {"x": X, "y": Y}

KINDS = {
    "line": LINE,
    "mse": LINE | {"cost": "mse"},
    "half-sse": LINE | {"cost": "half-sse"},
    "features": {"x": X2, "y": Y + X2[:, 1]},
    "poly": {"x": X - 1.7, "y": Y + X**2, "model": "poly:2"},
    "s-curve": {"x": X, "y": CLASSES, "model": "logistic"},
    "boundary": {"x": X2, "y": CLASSES, "model": "logistic"},
    "formula": LINE | {"model": "a*x^b"},
    "named": {"function": "himmelblau"},
    "typed": {"function": "(x - 1)^2 + 3*(y + sin(x))^2"},
    "one variable": {"function": "cosh(t - 1)"},
}


def only_run(**options):
    (run,) = Scene(**options).record().runs
    return run
