"""What large weights cost."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Array


@dataclass(frozen=True)
class Penalty:
    """(l2 / 2) Σw² + l1 Σ|w|. `value` takes weights only: an intercept goes in as zero."""

    l2: float = 0
    l1: float = 0

    def __bool__(self) -> bool:
        return bool(self.l2 or self.l1)

    def value(self, weights: Array) -> Array:
        return np.asarray((self.l2 / 2 * np.square(weights) + self.l1 * np.abs(weights)).sum(-1))

    @property
    def tex(self) -> str:
        parts = ((self.l2, r"\frac{λ}{2} \sum θ^2"), (self.l1, r"λ \sum |θ|"))
        return " + ".join(tex for strength, tex in parts if strength)


def shrink(w: Array, amounts: Array) -> Array:
    """The proximal step of the l1 penalty: towards zero by that much, but never past it."""
    return np.asarray(w - np.minimum(np.maximum(w, -amounts), amounts))
