"""The symbols of a picture."""

from collections.abc import Sequence
from typing import NamedTuple

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Notation(NamedTuple):
    parameter: str
    rate: str
    cost: str
    intercept: str = ""  # if it is not just parameter 0

    def symbols(self, are_weights: Sequence[bool]) -> list[str]:
        """θ₀, θ₁, θ₂ or b, w₁, w₂. The only one of its letter has no number."""
        if not self.intercept:
            return [subscripted(self.parameter, j) for j in range(len(are_weights))]
        weights = _numbered(self.parameter, sum(are_weights))
        intercepts = _numbered(self.intercept, len(are_weights) - len(weights))
        return [(weights if is_weight else intercepts).pop() for is_weight in reversed(are_weights)][::-1]


NOTATIONS = {"theta": Notation("θ", "α", "J"), "w": Notation("w", "η", "C"), "wb": Notation("w", "α", "J", "b")}


def subscripted(symbol: str, number: int) -> str:
    return symbol + str(number).translate(SUBSCRIPTS)


def _numbered(symbol: str, count: int) -> list[str]:
    return [symbol] if count == 1 else [subscripted(symbol, j + 1) for j in range(count)]
