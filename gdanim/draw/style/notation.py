"""The symbols of a picture."""

from typing import NamedTuple

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Notation(NamedTuple):
    parameter: str
    rate: str
    cost: str


NOTATIONS = {"theta": Notation("θ", "α", "J"), "w": Notation("w", "η", "C")}


def subscripted(symbol: str, number: int) -> str:
    return symbol + str(number).translate(SUBSCRIPTS)
