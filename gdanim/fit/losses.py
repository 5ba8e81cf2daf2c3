"""What a row costs, given the model's output h and the row's y."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdanim.errors import SceneError, folded, suggest
from gdanim.fit.arrays import Array, Map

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
    link: Map = np.asarray  # from h to the prediction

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
    )


def sigmoid(z: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(np.minimum(-z, 709))))


def softmax(h: Array) -> Array:
    powers = np.exp(h - h.max(axis=-2, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-2, keepdims=True))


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
    link=sigmoid,
)
# Here h has a row for each class.
CROSS_ENTROPY = Loss(
    "cross-entropy",
    _cross_entropy,
    slope=lambda h, y: softmax(h) - _one_hot(h, y),
    curvature=_softmax_curvature,
    tex=r"-\frac{1}{m} \sum \log h_y",
    link=softmax,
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


def loss_for_classes(count: int) -> Loss:
    return LOG_LOSS if count == 2 else CROSS_ENTROPY


def rounded(loss: Loss, width: float) -> Loss:
    """A loss like |r| with a wider corner and the same slopes beyond it, which Newton's method can minimise."""
    return huber(width, gain=(loss.corner or 1) / width)
