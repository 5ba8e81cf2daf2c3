"""Tokens into a tree, by recursive descent. A product needs no sign unless that leaves two readings."""

import unicodedata
from collections.abc import Collection
from functools import reduce

from gdanim.errors import suggest
from gdanim.formula.operations import FUNCTIONS, OPERATIONS
from gdanim.formula.tokens import FRACTIONS, Misread, Token, TwoReadings
from gdanim.formula.tree import PI, Apply, E, Name, Node, Number
from gdanim.formula.vocabulary import FUNCTION_LETTERS, PI_SPELLINGS, RESERVED, SYMBOL, function_named

MAX_DEPTH = 100
CLOSING = {"(": ")", "[": "]", "{": "}", "|": "|"}


def parse(tokens: list[Token], known: Collection[str] = ()) -> Node:
    parser = _Parser(tokens, known)
    tree = parser.sum()
    if parser.next.kind != "end":
        raise parser.unexpected()
    return tree


class _Parser:
    def __init__(self, tokens: list[Token], known: Collection[str]) -> None:
        self.tokens, self.known = tokens, known
        self.at = self.depth = 0
        self.awaited = [""]  # the closing bracket of each open one

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def skip(self, sign: str) -> bool:
        found = self.next.is_sign(sign)
        self.at += found
        return found

    def sum(self) -> Node:
        node = self.product()
        while self.next.is_sign("+-"):
            node = Apply(self.take().text, (node, self.product()))
        return node

    def product(self) -> Node:
        first = last = self.at
        node, sign = self.signed(), "*"
        while self.next.is_sign("*/") or self.factor_follows():
            if self.next.is_sign("*/"):
                sign, last = self.take().text, self.at
                node = Apply(sign, (node, self.signed()))
                continue
            if self.next.kind == "number":
                number = self.next.text
                raise Misread(f"A sign is missing before {number}. Write *{number} or ^{number}.")
            if self.next.is_sign("[") and self.lone_in_brackets():
                raise Misread("An index is a whole number from 0, and follows a name, as in w[0].")
            middle, factor = self.at, self.signed()
            if sign == "/":
                above, below, after = self.typed(first, last - 1), self.typed(last, middle), self.typed(middle)
                raise TwoReadings(f"({above}/{below})*{after}", f"{above}/({below}*{after})")
            node = Apply("*", (node, factor))
        return node

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Misread(f"It is nested past the limit of {MAX_DEPTH} levels.")
        if self.skip("-"):
            node: Node = Apply("negative", (self.signed(),))
        else:
            node = self.signed() if self.skip("+") else self.power()
        self.depth -= 1
        return node

    def power(self) -> Node:
        first, base = self.at, self.atom()
        if self.next.kind == "raised":
            return self.raised(base, _number(self.take().text))
        if not self.skip("^"):
            return base
        middle, exponent = self.at, self.signed()
        node = self.raised(base, exponent)
        if self.factor_follows() and self.next.kind != "number" and self.exponent_may_go_on(node, middle):
            under, over, rest = self.typed(first, middle - 1), self.typed(middle), self.at
            self.signed()
            raise TwoReadings(f"{under}^({over}*{self.typed(rest)})", f"{under}^({over})*{self.typed(rest)}")
        return node

    def exponent_may_go_on(self, power: Apply, start: int) -> bool:
        """It may in e^2x and e^-k t, but not in x^2y, e^(2)x or e^x sin(x)."""
        base, exponent = power.operands
        if self.tokens[start].is_sign("({["):
            return False
        if self.next.spaced:
            return self.tokens[start].is_sign("-") and not function_named(self.next.text)
        return isinstance(base, Number) or not isinstance(exponent, Number)

    def raised(self, base: Node, exponent: Node) -> Apply:
        if base == Name("e") and not ("e" in self.known and isinstance(exponent, Number)):
            base = E
        elif isinstance(base, Name) and base.name not in self.known and not isinstance(exponent, Number):
            factor = base.name.removesuffix("e")
            if factor != base.name and len(factor) == 1:
                raise TwoReadings(f"{factor}*e^… for a product", f"{factor}_e for one name")
        return Apply("^", (base, exponent))

    def atom(self) -> Node:
        if self.next.is_sign("([{|"):
            return self.bracketed(several=False)[0]
        if self.next.kind not in ("number", "constant", "name", "word"):
            raise self.unexpected()
        kind, text, _ = self.take()
        if kind == "number":
            return _number(text)
        if kind == "constant":
            return PI if text in PI_SPELLINGS else E
        if kind == "word" and (function := function_named(text)):
            applied = text not in self.known and (text in RESERVED or self.factor_follows())
            if applied or self.next.is_sign("("):
                return self.call(text, function)
        if text in PI_SPELLINGS and text not in self.known:
            return PI
        if kind == "word" and text not in self.known and self.next.is_sign("("):
            self.refuse_unknown_function(text)
        return Name(text)

    def refuse_unknown_function(self, word: str) -> None:
        """a(x - b) is a product, but f(x - b) and a(x) may not be."""
        if not SYMBOL.fullmatch(word):
            if not self.next.spaced or len(word) > 2:
                raise Misread(f"There is no function {word!r}. {suggest(word, FUNCTIONS)} A product needs *.")
        elif word in FUNCTION_LETTERS or self.lone_in_brackets():
            raise Misread(f"There is no function {word!r}. Write it out, or write {word}*(…) for a product.")

    def bracketed(self, *, several: bool) -> list[Node]:
        closing = CLOSING[self.take().text]
        self.awaited.append(closing)
        nodes = [self.sum()]
        while several and self.skip(","):
            nodes.append(self.sum())
        if not self.skip(closing):
            raise Misread(f"A closing {closing} is missing.") if self.next.kind == "end" else self.unexpected()
        self.awaited.pop()
        return [Apply("abs", (nodes[0],))] if closing == "|" else nodes

    def call(self, word: str, function: str) -> Node:
        power = None
        if self.next.kind == "raised" or self.skip("^"):  # sin²(x)
            if not self.next.text.isdecimal() or self.next.kind == "name":
                raise TwoReadings(f"{word}(x)^(…) for a power", "the inverse by its name, such as arcsin(x)")
            power = _number(self.take().text)
        if self.next.is_sign("([{|"):
            operands = self.bracketed(several=not self.next.is_sign("|"))
        else:
            operands = [self.bare_operand(word)]
        node = _called(word, function, operands)
        return Apply("^", (node, power)) if power else node

    def bare_operand(self, word: str) -> Node:
        """That of sin x, cos 2x or √x, if it is plain where it ends."""
        factors: list[Node] = []
        first = self.at
        while self.next.kind in ("number", "word", "name", "constant") and not function_named(self.next.text):
            if factors and (word == "√" or self.next.spaced or self.next.kind == "number"):
                break
            factors.append(self.atom())
        if not factors:
            raise Misread(f"Write {word}(x), with brackets.")
        ends = "+-)]},|*/" if word == "√" else "+-)]},|"
        if not (self.next.kind == "end" or self.next.is_sign(ends) or function_named(self.next.text)):
            operand = self.typed(first)
            raise TwoReadings(f"{word}({operand})…", f"{word}({operand}…), to show where it ends")
        return reduce(lambda left, right: Apply("*", (left, right)), factors)

    def factor_follows(self) -> bool:
        if self.next.is_sign("|"):
            return self.awaited[-1] != "|"
        return self.next.kind in ("number", "constant", "word", "name") or self.next.is_sign("([{")

    def lone_in_brackets(self) -> bool:
        """Whether the bracket that comes next starts as a call or an index does: (x), (x, …), [i] or [-1]."""
        inside = [token for token in self.tokens[self.at + 1 : self.at + 4] if not token.is_sign("-")]
        return len(inside) > 1 and inside[1].is_sign(")],") and not self.tokens[self.at + 2].is_sign("-")

    def typed(self, start: int, stop: int | None = None) -> str:
        tokens = self.tokens[start : self.at if stop is None else stop]
        return "".join(" " * token.spaced + "^" * (token.kind == "raised") + token.text for token in tokens).strip()

    def unexpected(self) -> Misread:
        if self.next.kind == "end":
            return Misread(f"Something must follow {self.typed(self.at - 1)!r}." if self.at else "It is empty.")
        if self.next.is_sign(","):
            return Misread("A comma may only part the operands of max or min. Write decimals with a point, as in 0.5.")
        place = f"follow {self.typed(self.at - 1)!r}" if self.at else "come first"
        return Misread(f"{self.typed(self.at, self.at + 1)!r} cannot {place}.")


def _number(text: str) -> Node:
    if text.startswith("-"):
        return Apply("negative", (_number(text[1:]),))
    return Number(unicodedata.numeric(text) if text in FRACTIONS else float(text), text.lstrip("+").rstrip("."))


def _called(word: str, function: str, operands: list[Node]) -> Node:
    if function in ("max", "min") and len(operands) > 1:
        return reduce(lambda left, right: Apply(function, (left, right)), operands)
    needed = len(OPERATIONS[function].slopes)
    if len(operands) != needed:
        raise Misread(f"Write {word}({'x' if needed == 1 else 'x, y'}), with {needed} in the brackets.")
    return Apply("^", (operands[0], _number("2"))) if function == "square" else Apply(function, tuple(operands))
