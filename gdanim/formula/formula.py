"""Typed arithmetic: parsed, never executed, and differentiated exactly."""

from collections.abc import Collection, Iterable, Mapping
from itertools import combinations_with_replacement

from gdanim.errors import SceneError
from gdanim.formula.heading import split_heading
from gdanim.formula.names import alphabetical, read_names, refuse_run_together
from gdanim.formula.operations import OPERATIONS, Value
from gdanim.formula.parser import parse
from gdanim.formula.printing import printed
from gdanim.formula.tape import ZERO, Program, Tape
from gdanim.formula.tokens import Misread, TwoReadings, tokenize
from gdanim.formula.tree import Apply, Name, degree, is_whole_power, walk
from gdanim.formula.vocabulary import PI_SPELLINGS

MAX_LENGTH = 500
QUOTED = 60  # characters of a formula that a message repeats


class Formula:
    """Arithmetic in the variables `names`: those of a function as f(x, y) lists them, and otherwise alphabetical.

    `columns` are names that are known to be variables. With `parameters` it is a model, whose other names are fitted.
    """

    def __init__(self, text: str, columns: Iterable[str] = (), *, parameters: bool = False) -> None:
        if len(text) > MAX_LENGTH:
            raise SceneError(f"A formula of {len(text):,} characters is past the limit of {MAX_LENGTH}.")
        self.text = " ".join(text.split())
        try:
            self._read(set(columns) - {""}, parameters)
        except Misread as misread:
            fault = "can be read in two ways" if isinstance(misread, TwoReadings) else "is not a formula"
            raise SceneError(f"{self.text[:QUOTED]!r} {fault}. {misread}") from None
        self.degree = self.degree_in(self.names)
        self.smooth = all(
            OPERATIONS[node.operation].smooth or not degree(node, self.names)
            for node in walk(self._tree)
            if isinstance(node, Apply)
        )
        self._with_slopes: dict[tuple[str, ...], tuple[list[str], Program]] = {}
        self._curvatures: dict[tuple[str, ...], Program] = {}

    def __call__(self, values: Mapping[str, Value], slopes_in: Collection[str] = ()) -> tuple[Value, dict[str, Value]]:
        """The value, and the slope in each of `slopes_in` that it depends on. A constant slope is one number."""
        names = tuple(slopes_in)
        if names not in self._with_slopes:
            tape, value = self._taped()
            slopes = {name: place for name in names if (place := tape.slope(value, name)) != ZERO}
            self._with_slopes[names] = list(slopes), Program(tape, [*slopes.values(), value])
        sloped, program = self._with_slopes[names]
        results = program(values)
        return results[-1], dict(zip(sloped, results, strict=False))

    def curvatures(self, values: Mapping[str, Value], names: Collection[str]) -> dict[tuple[str, str], Value]:
        """The second derivative in each pair of `names`, in both orders."""
        names = tuple(names)
        pairs = list(combinations_with_replacement(names, 2))
        if names not in self._curvatures:
            tape, value = self._taped()
            slopes = {name: tape.slope(value, name) for name in names}
            self._curvatures[names] = Program(tape, [tape.slope(slopes[a], b) for a, b in pairs])
        found = dict(zip(pairs, self._curvatures[names](values), strict=True))
        return found | {(b, a): value for (a, b), value in found.items()}

    def degree_in(self, names: Collection[str]) -> float:
        """As a polynomial in `names`, with the others held still; infinite if it is none."""
        return degree(self._tree, names)

    def takes_any(self, names: Collection[str]) -> bool:
        """Whether no value of `names` can take it out of its domain, as a root's or a logarithm's can."""
        applied = (node for node in walk(self._tree) if isinstance(node, Apply))
        return not any(
            OPERATIONS[node.operation].has_edge and degree(node.operands[0], names) and not is_whole_power(node)
            for node in applied
        )

    def pretty(self, values: Mapping[str, str] | None = None) -> str:
        """The right-hand side as a book prints it. `values` are written numbers that stand in for names."""
        return printed(self._tree, values or {})

    def _taped(self) -> tuple[Tape, int]:
        tape = Tape()
        return tape, tape.write(self._tree, {})

    def _read(self, columns: set[str], model: bool) -> None:
        self.left, self.arguments, body = split_heading(tokenize(self.text, columns))
        if model and any(token.text in ("x", "x1") for token in body):
            columns -= {"e", *PI_SPELLINGS}  # the features go by x, so a column called pi is not meant
        known = columns | set(self.arguments)
        self._tree = parse(read_names(body, known, model=model, declared=bool(self.arguments)), known)
        names = sorted({node.name for node in walk(self._tree) if isinstance(node, Name)}, key=alphabetical)
        refuse_run_together(names, known)
        if not model and "e" in names and "e" not in known:
            raise TwoReadings("exp(1) for the number e", "another letter for a variable")
        if self.left in names and not self.arguments and self.left not in columns:
            raise Misread(f"{self.left} stands on both sides of =.")
        self.names = tuple(names) if model or not self.arguments else _as_listed(names, self.arguments)


def _as_listed(names: list[str], arguments: tuple[str, ...]) -> tuple[str, ...]:
    """In the order of the arguments, of which w stands for w0, w1, … too."""
    listed: list[str] = []
    for argument in arguments:
        elements = [name for name in names if name not in arguments and name.rstrip("0123456789_") == argument]
        listed += elements if elements and argument not in names else [argument]
    if unlisted := [name for name in names if name not in listed]:
        raise Misread(f"{unlisted[0]} is not among its variables ({', '.join(arguments)}). List it, or put a number.")
    return tuple(listed)
