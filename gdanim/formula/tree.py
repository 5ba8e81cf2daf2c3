"""A formula as a tree, and what its shape tells."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Number:
    value: float
    text: str


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Apply:
    operation: str  # a key of OPERATIONS
    operands: tuple["Node", ...]


Node = Number | Name | Apply

PI = Number(math.pi, "π")
E = Number(math.e, "e")


def walk(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, Apply):
            waiting += node.operands


def is_whole_power(node: Apply) -> bool:
    return node.operation == "^" and isinstance(power := node.operands[1], Number) and power.value % 1 == 0


def degree(node: Node, names: Collection[str]) -> float:
    """As a polynomial in `names`; infinite if it is none."""
    if not isinstance(node, Apply):
        return int(isinstance(node, Name) and node.name in names)
    degrees = [degree(operand, names) for operand in node.operands]
    if not any(degrees):
        return 0
    match node:
        case Apply("+" | "-" | "negative"):
            return max(degrees)
        case Apply("*"):
            return sum(degrees)
        case Apply("/") if not degrees[1]:
            return degrees[0]
        case Apply("^", (_, Number(power))) if power % 1 == 0:
            return float(degrees[0] * power) if power else 0
    return math.inf
