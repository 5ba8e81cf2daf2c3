"""Whether a model tells classes apart, and how its outputs say which."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdanim.arrays import Array, Mask
from gdanim.training.models import Examples, UserModel, numbers_in

SUREST = 1e-7  # a probability is taken as no nearer than this to 0 or 1


@dataclass(frozen=True)
class Classes:
    names: tuple[str, ...]
    are_probabilities: bool  # or else the outputs are log-odds, or scores whose sign decides
    are_words: bool = False  # y holds the names themselves

    @classmethod
    def of(cls, model: UserModel, outputs: Any, y: Any) -> "Classes | None":
        """None for a model of numbers, or of anything but one class a row."""
        scores, targets = numbers_in(outputs), numbers_in(y)
        if scores is None or scores.ndim not in (1, 2):
            return None
        heads = scores.size // len(scores)
        add_up = bool(scores.min() >= 0 and np.allclose(scores.reshape(-1, heads).sum(axis=1), 1, atol=0.02))
        if targets is None:  # words, whose outputs scikit-learn gives in sorted order
            names = sorted(set(words := _words(y)))
            if len(words) != len(scores) or len(names) != max(heads, 2):
                return None
            are_shares = _parts_at_a_half(model, outputs, y, np.array(words) == names[1]) if heads == 1 else add_up
            return cls(tuple(names), are_shares, are_words=True)
        if targets.shape[:1] != scores.shape[:1]:
            return None
        values = set(np.unique(targets).tolist())
        if heads == 1:
            if targets.size != len(scores) or values not in ({0, 1}, {-1, 1}):
                return None
            if -1 in values:
                return cls(("−1", "1"), False)
            return cls(("0", "1"), _parts_at_a_half(model, outputs, y, targets.ravel() == 1))
        is_one_hot = targets.shape == scores.shape and values == {0, 1} and (targets.sum(axis=1) == 1).all()
        if not (is_one_hot or (targets.size == len(scores) and values <= set(range(heads)))):
            return None
        return cls(tuple(map(str, range(heads))), add_up)

    def numbers(self, y: Any) -> Array:
        """The class of each row, from 0."""
        if self.are_words:  # one that only the held-out rows have comes after the last
            numbers = {name: number for number, name in enumerate(self.names)}
            return np.array([numbers.get(word, len(numbers)) for word in _words(y)], float)
        targets = _columns(y)
        return np.asarray(targets.argmax(axis=1) if targets.shape[1] > 1 else targets[:, 0].clip(0), float)

    def log_odds(self, outputs: Any) -> Array:
        """A row for each class or, of two, one row."""
        scores: Sequence[Array] | Array = _columns(outputs).T
        if self.are_probabilities:
            scores = np.log(np.clip([1 - scores[0], scores[0]] if len(scores) == 1 else scores, SUREST, None))
        return np.asarray([scores[1] - scores[0]] if len(scores) == 2 else scores)

    def accuracy(self, outputs: Any, y: Any) -> float:
        scores = self.log_odds(outputs)
        return float(np.mean((scores[0] > 0 if len(scores) == 1 else scores.argmax(axis=0)) == self.numbers(y)))


def _columns(values: Any) -> Array:
    array = np.asarray(numbers_in(values), float)
    return array.reshape(len(array), -1)


def _parts_at_a_half(model: UserModel, outputs: Any, y: Any, is_second: Mask) -> bool:
    """Only the loss knows. An output of 0.25 speaks for class 1 as log-odds, and against it as a probability."""

    def cost_with_mostly(usual: Mask) -> float:
        rows = np.append(np.full(len(usual) - 1, usual.argmax()), usual.argmin())  # some losses need both classes
        return model.cost(outputs * 0 + 0.25, Examples(y, y).only(rows).y)

    with suppress(TypeError, ValueError, RuntimeError):
        return cost_with_mostly(~is_second) < cost_with_mostly(is_second)
    return bool(((scores := _columns(outputs)) >= 0).all() and (scores <= 1).all())


def _words(y: Any) -> list[str]:
    """None of it, unless all of it is text."""
    cells = np.asarray(y, object).ravel().tolist() if isinstance(y, list) or hasattr(y, "dtype") else []
    return cells if all(isinstance(cell, str) for cell in cells) else []
