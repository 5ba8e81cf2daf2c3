"""A tree as a book would print it, in plain Unicode."""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from gdanim.formula.tree import Apply, Name, Node, Number
from gdanim.formula.vocabulary import GREEK, LOWERED, ON_THE_LINE, RAISED, SYMBOL

PLAIN_NUMBER = re.compile(r"[\d.,]+|[¼-¾⅓-⅛]")


class Level(IntEnum):
    """How tightly a part holds together."""

    SUM = 0
    QUOTIENT = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


class Printed(NamedTuple):
    text: str
    level: Level
    negative: bool = False  # kept apart from the text, so that a + −3·x can become a − 3x

    def signed(self) -> str:
        return "−" + self.unsigned(Level.QUOTIENT) if self.negative else self.text

    def unsigned(self, level: Level) -> str:
        return self.text if self.level >= level else f"({self.text})"

    def whole(self, level: Level) -> str:
        return f"({self.signed()})" if self.negative else self.unsigned(level)


def printed(node: Node, values: Mapping[str, str]) -> str:
    return _printed(node, values).signed()


def _printed(node: Node, values: Mapping[str, str]) -> Printed:
    match node:
        case Number(text=text):
            return _number(text)
        case Name(name):
            return _number(values[name]) if name in values else _name(name)
    return _applied(node, [_printed(operand, values) for operand in node.operands])


def _applied(node: Apply, parts: list[Printed]) -> Printed:
    first, last = parts[0], parts[-1]
    match node.operation:
        case "negative":
            return first._replace(negative=not first.negative)
        case "+" | "-":
            sign = "−" if (node.operation == "-") != last.negative else "+"
            return Printed(f"{first.signed()} {sign} {last.unsigned(Level.QUOTIENT)}", Level.SUM)
        case "*":
            text = _product(first.unsigned(Level.PRODUCT), last.unsigned(Level.PRODUCT))
            return Printed(text, Level.PRODUCT, first.negative != last.negative)
        case "/":
            text = f"{first.unsigned(Level.PRODUCT)}/{last.unsigned(Level.POWER)}"
            return Printed(text, Level.QUOTIENT, first.negative != last.negative)
        case "^":
            whole_number = re.fullmatch("[0-9]+", last.text)
            exponent = _raised(last.signed()) if whole_number else f"^{last.whole(Level.ATOM)}"
            return Printed(first.whole(Level.ATOM) + exponent, Level.POWER)
        case "sqrt":
            simple = first.text.replace(".", "").isalnum()
            return Printed("√" + (first.whole(Level.ATOM) if simple else f"({first.signed()})"), Level.POWER)
        case "abs" if "|" not in first.text:
            return Printed(f"|{first.signed()}|", Level.ATOM)
    return Printed(f"{_lowered(node.operation)}({', '.join(part.signed() for part in parts)})", Level.ATOM)


def _product(left: str, right: str) -> str:
    """2x, 2(x + 1) and (x − 1)(x + 2), but x·y, 2·3 and 2·sin(x)."""
    letter = re.match(r"[A-DF-Za-df-zΑ-ω](?![A-Za-z_])|e\^", right)
    after_number = PLAIN_NUMBER.fullmatch(left) and (letter or right[0] in "(√|")
    between_brackets = left[-1] == ")" and right[0] == "(" and left[0] == "(" and "^" not in left
    return left + right if after_number or between_brackets else f"{left}·{right}"


def _number(text: str) -> Printed:
    negative, text = text.strip().startswith(("-", "−")), text.strip().lstrip("-−+")
    if found := re.fullmatch(r"([\d.]+)[eE]([-−+]?\d+)", text):
        text = f"{found[1]}×10{_raised(str(int(found[2].replace('−', '-'))))}"
    return Printed(text, Level.ATOM if PLAIN_NUMBER.fullmatch(text) or text.isalpha() else Level.PRODUCT, negative)


def _name(name: str) -> Printed:
    if found := SYMBOL.fullmatch(name):
        return Printed(GREEK.get(found["letter"], found["letter"]) + _lowered(found["index"] or ""), Level.ATOM)
    return Printed(name, Level.ATOM if name.isidentifier() else Level.POWER)


def _raised(text: str) -> str:
    return text.replace("−", "-").translate(str.maketrans(ON_THE_LINE, RAISED))


def _lowered(text: str) -> str:
    return text.translate(str.maketrans(ON_THE_LINE[:10], LOWERED)) if text[-1:].isdigit() else text
