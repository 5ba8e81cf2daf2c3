"""Update rules, in PyTorch's conventions. Each is a generator of an `Update` for every step.

Besides (grad, w, lr), a generator is handed what it names: cost, hessian, shrink, or any setting, such as momentum.
lr is an array, which under a schedule the loop sets before each step.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from itertools import count
from typing import Any

import numpy as np

from gdanim.arrays import Array, Map
from gdanim.errors import folded
from gdanim.fit.descent.line_search import armijo_rate, exact_rate
from gdanim.names import name_of

Rate = float | Array  # a column of rates moves a stack of points at once, to try them all
Generator = Callable[..., Iterator[Any]]


@dataclass(slots=True)  # twice as quick to make as a NamedTuple
class Update:
    """A step that leads to `w`."""

    w: Array
    velocity: Array | None = None
    squares: Array | None = None
    lr: Rate | None = None  # the loop fills it in, unless the optimizer chose it
    gradient: Array | None = None  # the loop fills it in


def gd(grad: Map, w: Array, lr: Rate, shrink: Map = np.asarray) -> Iterator[Update]:
    """Plain gradient descent. Cauchy 1847. `shrink` is the proximal step of an l1 penalty."""
    while True:
        w = shrink(w - lr * grad(w))
        yield Update(w)


def momentum(grad: Map, w: Array, lr: Rate, momentum: float = 0.9) -> Iterator[Update]:
    """The heavy ball. Polyak 1964."""
    v = np.zeros_like(w)
    while True:
        v = momentum * v + grad(w)
        w = w - lr * v
        yield Update(w, v)


def nesterov(grad: Map, w: Array, lr: Rate, momentum: float = 0.9) -> Iterator[Update]:
    """Momentum that looks a step ahead. Nesterov 1983, as rearranged by Sutskever et al. 2013."""
    v = np.zeros_like(w)
    while True:
        g = grad(w)
        v = momentum * v + g
        w = w - lr * (g + momentum * v)
        yield Update(w, v)


def adagrad(grad: Map, w: Array, lr: Rate) -> Iterator[Update]:
    """Each parameter slows by the gradients that it has seen. Duchi et al. 2011."""
    s = np.zeros_like(w)
    while True:
        g = grad(w)
        s = s + g * g
        w = w - lr * g / (np.sqrt(s) + 1e-10)
        yield Update(w, squares=s)


def rmsprop(grad: Map, w: Array, lr: Rate, beta2: float = 0.99) -> Iterator[Update]:
    """AdaGrad with a fading memory. Tieleman and Hinton 2012."""
    s = np.zeros_like(w)
    while True:
        g = grad(w)
        s = beta2 * s + (1 - beta2) * g * g
        w = w - lr * (g / (np.sqrt(s) + 1e-8))
        yield Update(w, squares=s)


def adadelta(grad: Map, w: Array, lr: Rate, beta2: float = 0.9) -> Iterator[Update]:
    """RMSProp, scaled by the size of the recent steps. Zeiler 2012."""
    s, u = np.zeros_like(w), np.zeros_like(w)
    while True:
        g = grad(w)
        s = beta2 * s + (1 - beta2) * g * g
        d = np.sqrt(u + 1e-6) / np.sqrt(s + 1e-6) * g
        u = beta2 * u + (1 - beta2) * d * d
        w = w - lr * d
        yield Update(w, squares=s)


def adam(grad: Map, w: Array, lr: Rate, momentum: float = 0.9, beta2: float = 0.999) -> Iterator[Update]:
    """Momentum and RMSProp together, corrected for starting at zero. Kingma and Ba 2015."""
    return adamw(grad, w, lr, momentum, beta2, weight_decay=0)


def adamw(
    grad: Map, w: Array, lr: Rate, momentum: float = 0.9, beta2: float = 0.999, weight_decay: float = 0.01
) -> Iterator[Update]:
    """Adam, with a decay that does not pass through the gradient. Loshchilov and Hutter 2019."""
    v, s = np.zeros_like(w), np.zeros_like(w)
    for t in count(1):
        g = grad(w)
        v = momentum * v + (1 - momentum) * g
        s = beta2 * s + (1 - beta2) * g * g
        w = w * (1 - lr * weight_decay) - lr * (v / (1 - momentum**t)) / (np.sqrt(s / (1 - beta2**t)) + 1e-8)
        yield Update(w, v, s)


def lion(
    grad: Map, w: Array, lr: Rate, momentum: float = 0.9, beta2: float = 0.99, weight_decay: float = 0.0
) -> Iterator[Update]:
    """Each parameter moves by the rate, in the direction of the momentum. Chen et al. 2023."""
    v = np.zeros_like(w)
    while True:
        g = grad(w)
        w = w * (1 - lr * weight_decay) - lr * np.sign(momentum * v + (1 - momentum) * g)
        v = beta2 * v + (1 - beta2) * g
        yield Update(w, v)


def newton(grad: Map, w: Array, lr: Rate, hessian: Map) -> Iterator[Update]:
    """To the level point of the local quadratic. It takes no step along a direction with no curvature."""
    while True:
        g, h = grad(w), hessian(w)
        units = np.sqrt(np.abs(h.diagonal())) + (h.diagonal() == 0)
        balanced = h / np.outer(units, units)
        finite = np.isfinite(balanced).all() and np.isfinite(g).all()
        w = w - lr * (np.linalg.lstsq(balanced, g / units)[0] / units if finite else np.nan)
        yield Update(w)


def line_search(grad: Map, w: Array, lr: None) -> Iterator[Update]:
    """Down the gradient, as far as the cost keeps falling."""
    while True:
        g = grad(w)
        rate = exact_rate(grad, w, g)
        w = w - rate * g
        yield Update(w, lr=rate)


def cg(grad: Map, w: Array, lr: None) -> Iterator[Update]:
    """Conjugate gradients: each line search keeps what the last ones gained. Polak and Ribière 1969."""
    d = last = np.zeros_like(w)
    while True:
        g = grad(w)
        d = g + g @ (g - last) / (last @ last or np.inf) * d
        d = d if g @ d > 0 else g  # after a kink or a new batch, it may not lead downhill
        rate = exact_rate(grad, w, d)
        w, last = w - rate * d, g
        yield Update(w, lr=rate)


def backtracking(grad: Map, w: Array, lr: float, cost: Map) -> Iterator[Update]:
    """Halves the rate until the cost falls enough. Armijo 1966."""
    while True:
        g = grad(w)
        rate = armijo_rate(cost, w, g, float(lr))
        w = w - rate * g
        yield Update(w, lr=rate)


@dataclass(frozen=True)
class Optimizer:
    generator: Generator
    title: str
    rule: tuple[str, ...] = ()  # in TeX, of the gradient g
    bounded: bool = False  # a step is at most about the rate long, so no rate makes it blow up
    usual_rate: float | None = None  # if one rate suits every problem
    takes_rate: bool = True  # otherwise it finds its own at each step
    # On a quadratic, with a = rate × curvature, each error is p × the last − q × the one before: (a, β) -> (p, q).
    recurrence: Callable[[Array, float], tuple[Array, Array | float]] | None = None
    custom: bool = False  # the user's own: it yields bare parameters, and need not take a stack of points

    @property
    def name(self) -> str:
        return name_of(self.generator) if self.custom else self.generator.__name__.replace("_", "-")

    @cached_property
    def wants(self) -> dict[str, Any]:
        """Its parameters after (grad, w, lr), with their defaults."""
        return {each.name: each.default for each in list(signature(self.generator).parameters.values())[3:]}

    @property
    def searches(self) -> bool:
        """Whether each step tries several rates, and takes one."""
        return not self.custom and (not self.takes_rate or "cost" in self.wants)

    def setting(self, name: str, given: float | None) -> float | None:
        """The value in use of a setting that some optimizers take. None if this one does not."""
        default = self.wants.get(name)
        if name not in self.wants or (given is None and not isinstance(default, float)):
            return None
        return default if given is None else given


VELOCITY = r"v := β\,v + g"
SQUARES = r"s := β_2\,s + (1 - β_2)\,g^2"
PLAIN_STEP = r"θ := θ - α\,g"
ADAPTIVE_STEP = r"θ := θ - α\,g\,/\,(\sqrt{s} + ε)"
ADAM = (r"v := β\,v + (1 - β)\,g", SQUARES, r"θ := θ - α\,\hat v\,/\,(\sqrt{\hat s} + ε)")
ADADELTA = (SQUARES, r"d := g\,\sqrt{u + ε}\,/\,\sqrt{s + ε}", r"u := β_2\,u + (1 - β_2)\,d^2", r"θ := θ - α\,d")
DECAY = r"θ := (1 - α\,λ)\,θ"
LION = (DECAY, r"θ := θ - α\,\mathrm{sign}(β\,v + (1 - β)\,g)", r"v := β_2\,v + (1 - β_2)\,g")
CG = (r"β := g·(g - g_0)\,/\,|g_0|^2", r"d := g + β\,d", r"θ := θ - α\,d,\ α = \mathrm{argmin}\,J(θ - α\,d)")
OPTIMIZERS = {
    optimizer.name: optimizer
    for optimizer in (
        Optimizer(gd, "GD", (PLAIN_STEP,), recurrence=lambda a, beta: (1 - a, 0)),
        Optimizer(momentum, "Momentum", (VELOCITY, r"θ := θ - α\,v"), recurrence=lambda a, beta: (1 + beta - a, beta)),
        Optimizer(
            nesterov,
            "Nesterov",
            (VELOCITY, r"θ := θ - α\,(g + β\,v)"),
            recurrence=lambda a, beta: ((1 + beta) * (1 - a), beta * (1 - a)),
        ),
        Optimizer(adagrad, "AdaGrad", ("s := s + g^2", ADAPTIVE_STEP), bounded=True),
        Optimizer(rmsprop, "RMSProp", (SQUARES, ADAPTIVE_STEP), bounded=True),
        Optimizer(adadelta, "Adadelta", ADADELTA, bounded=True),
        Optimizer(adam, "Adam", ADAM, bounded=True),
        Optimizer(adamw, "AdamW", (DECAY, *ADAM), bounded=True),
        Optimizer(lion, "Lion", LION, bounded=True),
        Optimizer(newton, "Newton", (r"θ := θ - α\,H^{-1} g",), usual_rate=1),
        Optimizer(line_search, "Line search", (r"α := \mathrm{argmin}\,J(θ - α\,g)", PLAIN_STEP), takes_rate=False),
        Optimizer(cg, "Conjugate gradients", CG, takes_rate=False),
        Optimizer(
            backtracking,
            "Backtracking",
            (r"α := α/2,\ J(θ - α\,g) ≤ J(θ) - c\,α\,|g|^2", PLAIN_STEP),
            usual_rate=1,
        ),
    )
}
GD = OPTIMIZERS["gd"]
REPLAY = "replay"  # in place of an optimizer, for steps that were taken elsewhere


def spelled(name: object) -> str:
    """As `OPTIMIZERS` has it. With a batch, gd is what many call sgd."""
    word = folded(name).replace("_", "-")
    return "gd" if word == "sgd" else word


def defaults_of(setting: str) -> dict[str, float]:
    """By the optimizers that take it."""
    return {name: each.wants[setting] for name, each in OPTIMIZERS.items() if setting in each.wants}


def optimizer_named(choice: str | Generator) -> Optimizer:
    return Optimizer(choice, name_of(choice), custom=True) if callable(choice) else OPTIMIZERS[choice]
