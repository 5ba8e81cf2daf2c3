"""Update rules, in PyTorch's conventions. Each is a generator of the parameters after every step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from inspect import signature
from itertools import count
from typing import Any

import numpy as np

from gdanim.fit.objectives import Array

Gradient = Callable[[Array], Array]
Rate = float | Array  # a column of rates moves a stack of points at once, to try them all
Generator = Callable[..., Iterator[Array]]


def gd(grad: Gradient, w: Array, lr: Rate) -> Iterator[Array]:
    """Plain gradient descent. Cauchy 1847."""
    while True:
        w = w - lr * grad(w)
        yield w


def momentum(grad: Gradient, w: Array, lr: Rate, momentum: float = 0.9) -> Iterator[Array]:
    """The heavy ball. Polyak 1964."""
    v = np.zeros_like(w)
    while True:
        v = momentum * v + grad(w)
        w = w - lr * v
        yield w


def nesterov(grad: Gradient, w: Array, lr: Rate, momentum: float = 0.9) -> Iterator[Array]:
    """Momentum that looks a step ahead. Nesterov 1983, as rearranged by Sutskever et al. 2013."""
    v = np.zeros_like(w)
    while True:
        g = grad(w)
        v = momentum * v + g
        w = w - lr * (g + momentum * v)
        yield w


def adagrad(grad: Gradient, w: Array, lr: Rate) -> Iterator[Array]:
    """Each parameter slows by the gradients that it has seen. Duchi et al. 2011."""
    s = np.zeros_like(w)
    while True:
        g = grad(w)
        s = s + g * g
        w = w - lr * g / (np.sqrt(s) + 1e-10)
        yield w


def rmsprop(grad: Gradient, w: Array, lr: Rate) -> Iterator[Array]:
    """AdaGrad with a fading memory. Tieleman and Hinton 2012."""
    s = np.zeros_like(w)
    while True:
        g = grad(w)
        s = 0.99 * s + (1 - 0.99) * g * g
        w = w - lr * (g / (np.sqrt(s) + 1e-8))
        yield w


def adam(grad: Gradient, w: Array, lr: Rate, momentum: float = 0.9) -> Iterator[Array]:
    """Momentum and RMSProp together, corrected for starting at zero. Kingma and Ba 2015."""
    v, s = np.zeros_like(w), np.zeros_like(w)
    for t in count(1):
        g = grad(w)
        v = momentum * v + (1 - momentum) * g
        s = 0.999 * s + (1 - 0.999) * g * g
        w = w - lr * (v / (1 - momentum**t)) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
        yield w


def name_of(generator: Generator) -> str:
    return getattr(getattr(generator, "func", generator), "__name__", "custom")  # a partial has its function's


@dataclass(frozen=True)
class Optimizer:
    generator: Generator
    title: str
    rule: tuple[str, ...] = ()  # in TeX, of the gradient g; empty for a user's own generator
    bounded: bool = False  # a step is at most about the rate long, so no rate makes it blow up

    @property
    def name(self) -> str:
        return name_of(self.generator)

    @property
    def takes_momentum(self) -> bool:
        return "momentum" in signature(self.generator).parameters

    def iterates(self, grad: Gradient, w: Array, lr: Rate, momentum: float | None) -> Iterator[Array]:
        extra: dict[str, Any] = {"momentum": momentum} if momentum is not None and self.takes_momentum else {}
        return iter(self.generator(grad, w.copy(), lr, **extra))


VELOCITY = r"v := β\,v + g"
ADAPTIVE_STEP = r"θ := θ - α\,g\,/\,(\sqrt{s} + ε)"
OPTIMIZERS = {
    "gd": Optimizer(gd, "GD", (r"θ := θ - α\,g",)),
    "momentum": Optimizer(momentum, "Momentum", (VELOCITY, r"θ := θ - α\,v")),
    "nesterov": Optimizer(nesterov, "Nesterov", (VELOCITY, r"θ := θ - α\,(g + β\,v)")),
    "adagrad": Optimizer(adagrad, "AdaGrad", ("s := s + g^2", ADAPTIVE_STEP), bounded=True),
    "rmsprop": Optimizer(rmsprop, "RMSProp", (r"s := 0.99\,s + 0.01\,g^2", ADAPTIVE_STEP), bounded=True),
    "adam": Optimizer(
        adam,
        "Adam",
        (
            r"v := β\,v + (1 - β)\,g",
            r"s := 0.999\,s + 0.001\,g^2",
            r"θ := θ - α\,\hat v\,/\,(\sqrt{\hat s} + ε)",
        ),
        bounded=True,
    ),
}
