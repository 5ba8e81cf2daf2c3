"""What a row costs, given the model's output h and the row's y."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Array, sigmoid, softplus
from gdanim.data.dataset import Column
from gdanim.errors import SceneError, folded, suggest
from gdanim.fit.problem.links import IDENTITY, SIGMOID, SOFTMAX, STEP, Link, softmax

OfRows = Callable[[Array, Array], Array]  # (h, y) -> a value for each row


@dataclass(frozen=True, eq=False)
class Loss:
    name: str
    value: OfRows
    slope: OfRows  # in h
    curvature: OfRows
    tex: str  # the cost, in terms of the residual r
    mean: bool = True  # over the rows; otherwise their sum
    square: float | None = None  # if the loss is (square / 2) · r²
    corner: float | None = None  # if it grows like |r|: the half-width of its rounded corner
    bounded_slope: bool = False
    link: Link = IDENTITY
    convex: bool = True  # in h
    margin: float | None = None  # if a row costs nothing once it is so far on its own side of the boundary

    def weight(self, rows: int) -> float:
        return 1 / rows if self.mean else 1.0


def squared(name: str, square: float, tex: str, mean: bool = True) -> Loss:
    return Loss(
        name,
        value=lambda h, y: square / 2 * np.square(h - y),
        slope=lambda h, y: square * (h - y),
        curvature=lambda h, y: np.full_like(h, square),
        tex=tex,
        mean=mean,
        square=square,
    )


def huber(delta: float, gain: float = 1) -> Loss:
    """Squared within δ of the row, and straight beyond. Huber 1964."""

    def value(h: Array, y: Array) -> Array:
        size = np.abs(h - y)
        inner = np.minimum(size, delta)
        return np.asarray(gain * inner * (size - inner / 2))

    return Loss(
        "huber" if delta == 1 else f"huber:{delta:.15g}",
        value,
        slope=lambda h, y: gain * np.clip(h - y, -delta, delta),
        curvature=lambda h, y: gain * (np.abs(h - y) <= delta).astype(float),
        tex=r"\frac{1}{m} \sum H_δ(r)",
        corner=delta,
        bounded_slope=True,
    )


def hinge(name: str, margin: float, width: float = 0) -> Loss:
    """How far a row is short of the margin, with t = ±1 for its class. A `width` rounds the corner."""

    def short(h: Array, y: Array) -> Array:
        return np.asarray(margin - (2 * y - 1) * h)

    def pull(h: Array, y: Array) -> Array:
        # With no margin, a row on the boundary is wrong. Otherwise a perceptron could never leave zero.
        return np.clip(short(h, y) / width, 0, 1) if width else np.heaviside(short(h, y), margin == 0)

    return Loss(
        name,
        value=lambda h, y: pull(h, y) * (short(h, y) - pull(h, y) * width / 2),
        slope=lambda h, y: (1 - 2 * y) * pull(h, y),
        curvature=lambda h, y: (pull(h, y) % 1 > 0) / (width or 1),
        tex=rf"\frac{{1}}{{m}} \sum \max(0, {'1 - ' if margin else '-'}t\,z)",
        corner=0,
        bounded_slope=True,
        link=STEP,
        margin=margin,
    )


def of_sigmoid(loss: Loss) -> Loss:
    """A squared loss that compares σ(h) with 0 and 1."""

    def slope(h: Array, y: Array) -> Array:
        p = sigmoid(h)
        return loss.slope(p, y) * p * (1 - p)

    def curvature(h: Array, y: Array) -> Array:
        p = sigmoid(h)
        return np.asarray(loss.curvature(p, y) * np.square(p * (1 - p)) + slope(h, y) * (1 - 2 * p))

    value: OfRows = lambda h, y: loss.value(sigmoid(h), y)  # noqa: E731
    return Loss(loss.name, value, slope, curvature, loss.tex, loss.mean, bounded_slope=True, link=SIGMOID, convex=False)


def _log_loss_slope(h: Array, y: Array) -> Array:
    """σ(h) − y, in a form that keeps its digits where the probability is all but 0 or 1."""
    away = 1.0 - 2.0 * y
    return away * sigmoid(away * h)


def _one_hot(h: Array, y: Array) -> Array:
    return np.asarray(np.arange(h.shape[-2])[:, None] == y, float)


def _cross_entropy(h: Array, y: Array) -> Array:
    lowered = h - h.max(axis=-2, keepdims=True)
    return np.asarray(np.log(np.exp(lowered).sum(axis=-2)) - (lowered * _one_hot(h, y)).sum(axis=-2))


def _softmax_curvature(h: Array, y: Array) -> Array:
    p = softmax(h)
    return np.asarray(p[:, None] * (np.eye(len(p))[:, :, None] - p))


HALF_MSE = squared("half-mse", 1, r"\frac{1}{2m} \sum r^2")
LOG_LOSS = Loss(
    "log-loss",
    value=lambda h, y: softplus((1 - 2 * y) * h),
    slope=_log_loss_slope,
    curvature=lambda h, y: sigmoid(h) * sigmoid(-h),
    tex=r"-\frac{1}{m} \sum [y \log h + (1 - y) \log(1 - h)]",
    bounded_slope=True,
    link=SIGMOID,
)
# Here h has a row for each class.
CROSS_ENTROPY = Loss(
    "cross-entropy",
    _cross_entropy,
    slope=lambda h, y: softmax(h) - _one_hot(h, y),
    curvature=_softmax_curvature,
    tex=r"-\frac{1}{m} \sum \log h_y",
    bounded_slope=True,
    link=SOFTMAX,
)
LOSSES = {
    loss.name: loss
    for loss in (
        HALF_MSE,
        squared("mse", 2, r"\frac{1}{m} \sum r^2"),
        squared("half-sse", 1, r"\frac{1}{2} \sum r^2", mean=False),
        squared("sse", 2, r"\sum r^2", mean=False),
        Loss(
            "mae",
            value=lambda h, y: np.abs(h - y),
            slope=lambda h, y: np.sign(h - y),
            curvature=lambda h, y: np.zeros_like(h),
            tex=r"\frac{1}{m} \sum |r|",
            corner=0,
            bounded_slope=True,
        ),
        huber(1),
        LOG_LOSS,
        hinge("hinge", 1),
        hinge("perceptron", 0),
    )
}


def loss_named(text: str) -> Loss:
    name, colon, delta = (part.strip() for part in folded(text).partition(":"))
    if name == "huber" and colon:
        try:
            width = float(delta)
        except ValueError:
            width = math.nan
        if not 0 < width < math.inf:
            raise SceneError(f"huber takes a δ above zero, as in huber:0.5, not {delta!r}.")
        return huber(width)
    if colon or name not in LOSSES:
        raise SceneError(f"{text!r} is unknown. {suggest(name, LOSSES)}")
    return LOSSES[name]


def loss_for(y: Column, name: str | None) -> Loss:
    """The one with this name, if it accepts y. With no name, the usual one for y."""
    if name is None:
        return next(loss for loss in (HALF_MSE, LOG_LOSS, CROSS_ENTROPY) if loss.link.accepts(y))
    if (loss := loss_named(name)).square and SIGMOID.accepts(y):
        return of_sigmoid(loss)
    if not loss.link.accepts(y):
        usual = loss_for(y, None).name
        raise SceneError(
            f"cost: {name} needs a y of {loss.link.needs}, and {y.name} is not one. Leave it out for {usual}."
        )
    return loss


def rounded(loss: Loss, width: float) -> Loss:
    """A loss with a wider corner and the same slopes beyond it, which Newton's method can minimise."""
    if loss.margin is not None:
        return hinge(loss.name, loss.margin, width)
    return huber(width, gain=(loss.corner or 1) / width)
