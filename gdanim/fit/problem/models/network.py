"""Small fully connected networks. The parameters go layer by layer and unit by unit, bias first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from gdanim.arrays import Array, Map, sigmoid, spread
from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError, suggest
from gdanim.fit.problem.models.base import Form, Layers, Model, numbered
from gdanim.fit.problem.scaling import Coordinates, Measure, moments, standardising

# Each activation, and its slope in terms of its own value.
ACTIVATIONS: dict[str, tuple[Map, Map]] = {
    "tanh": (np.tanh, lambda a: 1.0 - a * a),
    "relu": (lambda z: np.maximum(z, 0), np.sign),
    "sigmoid": (sigmoid, lambda a: a * (1 - a)),
}


@dataclass(frozen=True, eq=False)
class Network(Model):
    layers: Layers
    mean: Array | float = 0.0  # of the features
    sd: Array | float = 1.0
    gain: float = 1.0  # on the output
    level: float = 0.0  # where the output's bias starts

    scalings = ("on",)
    usual_optimizer = "adam"  # plain descent needs many thousands of steps to bend a network

    @property
    def form(self) -> Form:
        return Form("network", layers=self.layers)

    @property
    def smooth(self) -> bool:
        return self.layers.activation != "relu"

    @cached_property
    def work(self) -> int:
        return max(sum(self.layers.widths[1:]), super().work)

    def inputs(self, features: Array) -> Array:
        mean, sd = np.reshape(self.mean, (-1, 1)), np.reshape(self.sd, (-1, 1))
        return np.asarray((np.ascontiguousarray(features.T) - mean) / sd)

    def outputs(self, w: Array, inputs: Array) -> Array:
        return self._signals(self.layers.matrices(w), inputs)[1]

    def forward(self, w: Array, inputs: Array) -> tuple[Array, Map]:
        layers = self.layers.matrices(w)
        signals, h = self._signals(layers, inputs)

        def backpropagate(slopes: Array) -> Array:
            gradient, pull = np.empty(w.shape), self.gain * slopes.reshape(*w.shape[:-1], self.heads, -1)
            slots = self.layers.matrices(gradient)
            for layer, slot, signal in zip(layers[::-1], slots[::-1], signals[::-1], strict=True):
                slot[..., 0], slot[..., 1:] = pull.sum(-1), pull @ signal.mT
                if signal is not inputs:
                    pull = (layer[..., 1:].mT @ pull) * ACTIVATIONS[self.layers.activation][1](signal)
            return gradient

        return h, backpropagate

    def scale(self, features: Array, reach: float) -> Map:
        scale = np.ones(len(self.parameters))
        first, *_, last = self.layers.matrices(scale)
        first[:, 1:] /= moments(self.inputs(features))[1]
        last *= reach / self.gain
        return lambda w: scale

    def start(self, seed: int) -> Array:
        """Normal weights of variance 1 / inputs. The hidden biases spread the units' bends over the data."""
        w = np.random.RandomState([seed, 2]).normal(size=len(self.parameters))
        layers = self.layers.matrices(w)
        for layer in layers:
            layer[:, 0] /= 2
            layer[:, 1:] /= np.sqrt(layer.shape[1] - 1)
        layers[-1][:, 0] = self.level
        return w

    def standardised(self, features: Array, measure: Measure = moments) -> "tuple[Network, Coordinates]":
        mean, sd = measure(features.T)
        return replace(self, mean=mean, sd=sd), standardising(mean, sd, blocks=self.layers.widths[1])

    def whitened(self, features: Array, y: Array | None) -> "tuple[Network, Coordinates]":
        """A network has no one optimum to whiten at. Instead, a y that is a number is standardised too."""
        model, coordinates = self.standardised(features)
        if y is None:
            return model, coordinates
        gains = np.ones(len(self.parameters))
        gains[-self.layers.widths[-2] - 1 :] = gain = spread(y)
        return replace(model, gain=gain, level=float(y.mean()) / gain), replace(coordinates, gains=gains)

    def hidden(self, w: Array, features: Array) -> list[tuple[Array, Array]]:
        """For each hidden layer, by unit and row: the weighted sums, and their activations."""
        layers = self.layers.matrices(w)
        signals = pairwise(self._signals(layers, self.inputs(features))[0])
        return [
            (each[:, 1:] @ before + each[:, :1], after) for each, (before, after) in zip(layers, signals, strict=False)
        ]

    def _signals(self, layers: Sequence[Array], inputs: Array) -> tuple[list[Array], Array]:
        """What goes into each layer, and the output."""
        signals = [inputs]
        for layer in layers[:-1]:
            sums = layer[..., 1:] @ signals[-1]
            sums += layer[..., :1]
            signals.append(ACTIVATIONS[self.layers.activation][0](sums))
        h = self.gain * (layers[-1][..., 1:] @ signals[-1] + layers[-1][..., :1])
        return signals, h[..., 0, :] if self.heads == 1 else h


def network(name: str, data: Dataset, settings: Sequence[str]) -> Network:
    """`settings` are the hidden layers' widths, and then perhaps an activation."""
    hidden, activation = list(settings), "tanh"
    if hidden and hidden[-1].isalpha() and (activation := hidden.pop()) not in ACTIVATIONS:
        raise SceneError(f"model: the activation {activation!r} is unknown. {suggest(activation, ACTIVATIONS)}")
    if not hidden or not all(width.isdecimal() and len(width) < 10 and int(width) > 0 for width in hidden):
        raise SceneError(f"model: give the units of each hidden layer, as in net:8 or net:8:8:relu, not {name}.")
    classes = len(data.y.classes or ())
    widths = (len(data.x), *map(int, hidden), classes if classes > 2 else 1)
    parameters = numbered(sum(units * (before + 1) for before, units in pairwise(widths)), name)
    weights = np.concatenate([np.tile(np.arange(before + 1) > 0, units) for before, units in pairwise(widths)])
    return Network(name, parameters, weights, widths[-1], Layers(widths, activation))
