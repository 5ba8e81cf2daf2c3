"""Made-up problems, trained by hand."""

import numpy as np

from gdanim import Recorder, Scene


def predict(w, x):
    return np.tanh(x @ w[:8].reshape(2, 4)) @ w[8:]


def mse(outputs, y):
    return np.mean((outputs - y) ** 2)


def gradient(w, x, y):
    hidden = np.tanh(x @ w[:8].reshape(2, 4))
    errors = 2 * (hidden @ w[8:] - y) / len(y)
    return np.append(x.T @ (errors[:, None] * w[8:] * (1 - hidden**2)), errors @ hidden)


def trained(seed=0, steps=30, lr=0.1, rows=30, **options):
    """The recorder, every point of the path, and the cost as a function."""
    random = np.random.RandomState(seed)
    x, w = random.normal(size=(rows, 2)), random.normal(0, 0.5, 12)
    y = np.sin(x[:, 0]) + x[:, 1] ** 2 / 2
    recorder, path = Recorder(predict, x, y, mse, start=w, **options), [w.copy()]
    with np.errstate(all="ignore"):
        for step in range(steps):
            w -= lr * gradient(w, x, y)
            recorder.step(w, twice=2 * (step + 1))
            path.append(w.copy())
    return recorder, np.array(path), lambda w: mse(predict(w, x), y)


def frames(replay, **options):
    return Scene(replay=replay, **options).record().to_dict()["runs"][0]["frames"]


def column(frames, name):
    return [frame.get(name) for frame in frames]
