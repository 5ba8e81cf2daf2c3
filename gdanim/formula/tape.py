"""A formula and its derivatives as one list of steps, in which nothing is worked out twice."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial, reduce

import numpy as np

from gdanim.formula.operations import OPERATIONS, Value
from gdanim.formula.parser import parse
from gdanim.formula.tokens import tokenize
from gdanim.formula.tree import Apply, E, Name, Node, Number

Step = tuple[str, tuple[int, ...]]  # an operation, and the places of its operands on the tape
Entry = float | str | Step  # a constant, a variable or a step
ZERO, ONE = range(2)  # the places of these constants on every tape
ROOT_LIKE = ("sqrt", "arcsin", "arccos")


class Tape:
    def __init__(self) -> None:
        self.entries: list[Entry] = [0.0, 1.0]
        self._places = {entry: place for place, entry in enumerate(self.entries)}

    def write(self, node: Node, bound: Mapping[str, int]) -> int:
        """The place of the node's value. Names in `bound` stand for places on the tape."""
        match node:
            case Number(value):
                return self._place(value)
            case Name(name):
                return bound[name] if name in bound else self._place(name)
            case Apply("^", (base, exponent)) if base is E:
                return self._apply("exp", self.write(exponent, bound))
        return self._apply(node.operation, *[self.write(operand, bound) for operand in node.operands])

    def slope(self, of: int, name: str) -> int:
        """The place of a derivative, by the chain rule from the variable forwards."""
        slopes: dict[int, int] = {}
        for place in self.needed([of]):
            entry = self.entries[place]
            if isinstance(entry, tuple):
                slopes[place] = self._slope_of_step(place, entry, [slopes[operand] for operand in entry[1]])
            else:
                slopes[place] = ONE if entry == name else ZERO
        return slopes[of]

    def needed(self, results: Sequence[int]) -> list[int]:
        """The places that the results rest on, in order."""
        needed = set(results)
        for place in range(max(results, default=ZERO), -1, -1):
            if place in needed and isinstance(entry := self.entries[place], tuple):
                needed.update(entry[1])
        return sorted(needed)

    def _slope_of_step(self, place: int, step: Step, inners: list[int]) -> int:
        operation, operands = step
        if operation == "chain":  # the product rule, with the factor that may be 0 still second
            pairs = [(inners[0], operands[1]), (operands[0], inners[1])]
            terms = [self._apply("chain", *pair) for pair in pairs if ZERO not in pair]
        else:
            bound, terms = dict(zip("ruv", (place, *operands), strict=False)), []
            for rule, inner in zip(OPERATIONS[operation].slopes, inners, strict=True):
                if inner != ZERO and (outer := self.write(_rule(rule), bound)) != ZERO:
                    terms.append(self._apply("chain" if self._may_be_vertical(step, inner) else "*", outer, inner))
        return reduce(partial(self._apply, "+"), terms, ZERO)

    def _may_be_vertical(self, step: Step, inner: int) -> bool:
        """A root has an infinite slope at 0, which matters if the slope inside it can be 0 too."""
        operation, operands = step
        if isinstance(self.entries[inner], float):
            return False
        power = self.entries[operands[-1]]
        return not (isinstance(power, float) and power % 1 == 0) if operation == "^" else operation in ROOT_LIKE

    def _apply(self, operation: str, *operands: int) -> int:
        entries = [self.entries[operand] for operand in operands]
        if all(isinstance(entry, float) for entry in entries):
            with np.errstate(all="ignore"):  # 9^9^9 overflows at once
                return self._place(float(OPERATIONS[operation].apply(*np.array(entries))))
        if operation in ("+", "*"):
            operands = tuple(sorted(operands))
        first, last = operands[0], operands[-1]
        if (operation, first) in (("+", ZERO), ("*", ONE)):
            return last
        if operation in ("^", "/") and last == ONE:
            return first
        if operation == "^" and entries[1] == 2:
            return self._place(("square", (first,)))
        return self._place((operation, operands))

    def _place(self, entry: Entry) -> int:
        if entry not in self._places:
            self._places[entry] = len(self.entries)
            self.entries.append(entry)
        return self._places[entry]


class Program:
    """Works out some places of a tape. A register is used again after its last reading, so few arrays are alive."""

    def __init__(self, tape: Tape, results: Sequence[int]) -> None:
        entries = {place: tape.entries[place] for place in tape.needed(results)}
        steps = {place: entry for place, entry in entries.items() if isinstance(entry, tuple)}
        last_reader = {operand: place for place, (_, operands) in steps.items() for operand in operands}
        registers = {place: index for index, place in enumerate(entries)}
        self._start = [np.float64(entry) if isinstance(entry, float) else None for entry in entries.values()]
        self._inputs = [(registers[place], entry) for place, entry in entries.items() if isinstance(entry, str)]
        self._steps: list[tuple[Callable[..., Value], int, int | None, int]] = []
        free: list[int] = []
        for place, (operation, operands) in steps.items():
            free += [registers[done] for done in set(operands) if last_reader[done] == place and done not in results]
            if free:
                registers[place] = free.pop()
            second = registers[operands[1]] if operands[1:] else None
            self._steps.append((OPERATIONS[operation].apply, registers[operands[0]], second, registers[place]))
        self._results = [registers[place] for place in results]

    def __call__(self, values: Mapping[str, Value]) -> list[Value]:
        held: list[Value] = self._start.copy()
        for register, name in self._inputs:
            held[register] = values[name]
        for apply, first, second, result in self._steps:
            held[result] = apply(held[first]) if second is None else apply(held[first], held[second])
        return [held[register] for register in self._results]


@cache
def _rule(text: str) -> Node:
    return parse(tokenize(text, ()))
