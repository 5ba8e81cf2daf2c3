"""What a row costs, given the model's output h and the row's y."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gdanim.arrays import Array, Map, spread
from gdanim.data.dataset import Column
from gdanim.errors import SceneError, folded, suggest

OfRows = Callable[[Array, Array], Array]  # (h, y) -> a value for each row


def sigmoid(z: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(np.minimum(-z, 709))))


def softmax(h: Array) -> Array:
    powers = np.exp(h - h.max(axis=-2, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-2, keepdims=True))


@dataclass(frozen=True, eq=False)
class Link:
    """From the model's output h to its prediction of y."""

    name: str = ""  # as an equation prints it, in plain characters
    symbol: str = ""  # and in a picture
    predict: Map = np.asarray
    needs: str = "numbers"  # the y that it accepts, in words
    accepts: Callable[[Column], bool] = lambda y: not y.classes
    of_classes: bool = False  # so its predictions are probabilities
    middle: Callable[[Array], float] = lambda y: float(y.mean())  # an h that predicts about the middle of y
    reach: Callable[[Array], float] = spread  # the change in h that matters
    spread: Callable[[Array], float] = spread  # the change in a prediction that matters

    @property
    def is_identity(self) -> bool:
        return not self.name


IDENTITY = Link()
SIGMOID = Link(
    "sigmoid",
    "σ",
    sigmoid,
    needs="two classes",
    accepts=lambda y: len(y.classes or ()) == 2,
    of_classes=True,
    middle=lambda y: 0,
    reach=lambda y: 4,  # the S-curve does its rising within about this much
    spread=lambda y: 0.5,
)
SOFTMAX = replace(
    SIGMOID,
    name="softmax",
    symbol="softmax",
    predict=softmax,
    needs="three classes or more",
    accepts=lambda y: len(y.classes or ()) > 2,
)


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


def _log_loss(h: Array, y: Array) -> Array:
    # As log(1 + eᶻ), which keeps its digits where the probability is all but 0 or 1.
    z = (1 - 2 * y) * h
    return np.asarray(np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z))))


def _one_hot(h: Array, y: Array) -> Array:
    return np.asarray(np.arange(h.shape[-2])[:, None] == y, float)


def _cross_entropy(h: Array, y: Array) -> Array:
    lowered = h - h.max(axis=-2, keepdims=True)
    return np.asarray(np.log(np.exp(lowered).sum(axis=-2)) - (lowered * _one_hot(h, y)).sum(axis=-2))


def _softmax_curvature(h: Array, y: Array) -> Array:
    p = softmax(h)
    return np.asarray(p[:, None] * (np.eye(len(p))[:, :, None] - p))


HALF_MSE = squared("half-mse", 1, r"\frac{1}{2m} \sum r^2")
LOSSES = {
    loss.name: loss
    for loss in (
        HALF_MSE,
        squared("mse", 2, r"\frac{1}{m} \sum r^2"),
        squared("half-sse", 1, r"\frac{1}{2} \sum r^2", mean=False),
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
    )
}
LOG_LOSS = Loss(
    "log-loss",
    _log_loss,
    slope=lambda h, y: (1 - 2 * y) * sigmoid((1 - 2 * y) * h),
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
    if not (loss := loss_named(name)).link.accepts(y):
        usual = loss_for(y, None).name
        raise SceneError(
            f"cost: {name} needs a y of {loss.link.needs}, and {y.name} is not one. Leave it out for {usual}."
        )
    return loss


def rounded(loss: Loss, width: float) -> Loss:
    """A loss like |r| with a wider corner and the same slopes beyond it, which Newton's method can minimise."""
    return huber(width, gain=(loss.corner or 1) / width)
