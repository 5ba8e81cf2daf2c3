"""Models, costs and update rules written out again from their definitions, with none of gdanim's code."""

from itertools import pairwise

import numpy as np


def terms(x, degree):
    a, b = x.T
    return np.column_stack([a ** (total - k) * b**k for total in range(degree + 1) for k in range(total + 1)])


def linear(degree, heads=1):
    size = (degree + 1) * (degree + 2) // 2
    return lambda w, x: terms(x, degree) @ w.reshape(heads, size).T, np.tile(np.arange(size) > 0, heads)


def network(widths, activation):
    shapes = [(units, before + 1) for before, units in pairwise(widths)]

    def outputs(w, x):
        for number, (units, inputs) in enumerate(shapes):
            layer, w = w[: units * inputs].reshape(units, inputs), w[units * inputs :]
            x = (activation(x) if number else x) @ layer[:, 1:].T + layer[:, 0]
        return x

    return outputs, np.concatenate([np.tile(np.arange(inputs) > 0, units) for units, inputs in shapes])


def formula():
    return lambda w, x: (w[0] * x[:, 0] + np.exp(w[1] * x[:, 1]) + w[2])[:, None], np.array([True, True, False])


def cross_entropy(h, y):
    h = np.hstack([0 * h, h]) if h.shape[1] == 1 else h
    return np.mean(np.log(np.exp(h).sum(axis=1)) - h[np.arange(len(y)), y])


LOSSES = {
    "half-mse": lambda h, y: np.mean((h[:, 0] - y) ** 2) / 2,
    "mse": lambda h, y: np.mean((h[:, 0] - y) ** 2),
    "half-sse": lambda h, y: np.sum((h[:, 0] - y) ** 2) / 2,
    "sse": lambda h, y: np.sum((h[:, 0] - y) ** 2),
    "mae": lambda h, y: np.mean(np.abs(h[:, 0] - y)),
    "huber:2.5": lambda h, y: np.mean(np.where((r := np.abs(h[:, 0] - y)) < 2.5, r * r / 2, 2.5 * (r - 1.25))),
    None: cross_entropy,
}
OF_TWO_CLASSES = {
    "log-loss": cross_entropy,
    "hinge": lambda h, y: np.mean(np.maximum(0, 1 - (2 * y - 1) * h[:, 0])),
    "perceptron": lambda h, y: np.mean(np.maximum(0, -(2 * y - 1) * h[:, 0])),
    "mse": lambda h, y: np.mean((1 / (1 + np.exp(-h[:, 0])) - y) ** 2),
}


def slopes(function, w, nudge=1e-6):
    return np.array([(function(w + step) - function(w - step)) / (2 * nudge) for step in nudge * np.eye(len(w))])


def descend(optimizer, cost, w, lr, steps, beta=0.9, beta2=None, lasso=0):
    """`cost` includes any penalty. `lasso` is the l1 strength on each parameter, for the proximal step."""
    v = s = u = np.zeros(len(w))
    beta2 = beta2 or {"rmsprop": 0.99, "adadelta": 0.9, "lion": 0.99}.get(optimizer, 0.999)
    for t in range(1, steps + 1):
        g = slopes(cost, w)
        if optimizer == "gd":
            w = w - lr * (g - lasso * np.sign(w))
            w = np.sign(w) * np.maximum(np.abs(w) - lr * lasso, 0)
        elif optimizer in ("momentum", "nesterov"):
            v = beta * v + g
            w = w - lr * (v if optimizer == "momentum" else g + beta * v)
        elif optimizer == "adagrad":
            s = s + g**2
            w = w - lr * g / (s**0.5 + 1e-10)
        elif optimizer == "lion":
            w, v = w - lr * np.sign(beta * v + (1 - beta) * g), beta2 * v + (1 - beta2) * g
        elif optimizer == "backtracking":
            rates = (lr / 2**halvings for halvings in range(99))
            w = w - next(rate for rate in rates if cost(w - rate * g) <= cost(w) - 1e-4 * rate * g @ g) * g
        elif optimizer == "newton":
            hessian = slopes(lambda point: slopes(cost, point, 1e-4), w, 1e-4)
            w = w - lr * np.linalg.lstsq(hessian, g, rcond=1e-6)[0]
        else:
            v, s = beta * v + (1 - beta) * g, beta2 * s + (1 - beta2) * g**2
            if optimizer == "adadelta":
                move = ((u + 1e-6) / (s + 1e-6)) ** 0.5 * g
                u = beta2 * u + (1 - beta2) * move**2
            elif optimizer == "adam":
                move = v / (1 - beta**t) / ((s / (1 - beta2**t)) ** 0.5 + 1e-8)
            elif optimizer == "adamw":
                move = v / (1 - beta**t) / ((s / (1 - beta2**t)) ** 0.5 + 1e-8) + 0.01 * w
            else:
                move = g / (s**0.5 + 1e-8)
            w = w - lr * move
    return w
