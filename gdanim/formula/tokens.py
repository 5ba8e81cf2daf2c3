"""Text into numbers, words and signs, whichever way they were typed or typeset."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple, cast

from gdanim.formula.vocabulary import MODULES, ON_THE_LINE, RAISED, function_named

# A "word" may yet be a function or a constant; a "name" is surely a variable.
Kind = Literal["number", "word", "name", "constant", "raised", "sign", "end"]

FRACTIONS = "¼½¾⅓⅔⅕⅙⅛"
SIGNS = {
    **dict.fromkeys(["**", ".^", ".**"], "^"),
    **dict.fromkeys([".*", "×", "·", "⋅", "∙", "•", "∗", "・"], "*"),
    **dict.fromkeys(["./", "÷", "⁄", "∕"], "/"),
    **dict.fromkeys("−–‐ー", "-"),
    "、": ",",
    ":=": "=",
} | {sign: sign for sign in "+-*/^()[]{}|,;=:@"}
HINTS = {
    "\\": "LaTeX is not read. Write (a)/(b) for \\frac{a}{b}, and sin(x) for \\sin x.",
    ".": f"A dot may follow only {', '.join(MODULES[:4])}, as in np.exp(x).",
}
IN_WORD = rf"[^\W{RAISED}{FRACTIONS}]"
DIGITS = "[0-9]+(?:_[0-9]+)*"
PATTERN = re.compile(
    rf"(?P<number>(?:{DIGITS}\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?|(?<![0-9])[{FRACTIONS}])"
    rf"|(?P<raised>[⁻⁺]?[{RAISED[:10]}]+)"
    rf"|(?P<sign>{'|'.join(map(re.escape, sorted(SIGNS, key=len, reverse=True)))})"
    rf"|(?:{'|'.join(MODULES)})\.(?P<constant>pi|PI|e|E)\b"
    rf"|(?:(?:{'|'.join(MODULES)})\.)*(?P<word>√|π(?![0-9_])|(?!\d){IN_WORD}(?:(?!π){IN_WORD})*)"
    r"|`(?P<name>[^`]+)`"
)


class Misread(Exception):
    """The text is not a formula. The message is the way out."""


class TwoReadings(Misread):
    def __init__(self, one: str, other: str) -> None:
        super().__init__(f"Write {one}, or {other}.")


class Token(NamedTuple):
    kind: Kind
    text: str
    spaced: bool = False  # a space comes before it

    def is_sign(self, signs: str) -> bool:
        return self.kind == "sign" and self.text in signs


END = Token("end", "")


def tokenize(text: str, columns: Collection[str]) -> list[Token]:
    return [*_tokens(_plain(text), {_plain(column): column for column in columns}), END]


def _plain(text: str) -> str:
    """Full-width, italic and lowered characters become ordinary ones. Powers and fractions would lose their sense."""
    text = re.sub(f"[^{RAISED}{FRACTIONS}]+", lambda run: unicodedata.normalize("NFKC", run[0]), " ".join(text.split()))
    return re.sub("(?<=[A-Za-z0-9])ー", "-", text)  # what the minus key gives while typing Japanese


def _tokens(text: str, columns: dict[str, str]) -> Iterator[Token]:
    phrases = sorted((column for column in columns if column in text and _is_phrase(column)), key=len, reverse=True)
    phrase = re.compile(f"(?:{'|'.join(map(re.escape, phrases)) or '(?!)'})(?!{IN_WORD})")
    at = 0
    while at < len(text):
        if text[at] == " ":
            at += 1
            continue
        spaced = text[at - 1 : at] == " "
        if found := phrase.match(text, at):
            yield Token("name", columns[found[0]], spaced)
        elif found := PATTERN.match(text, at):
            kind = cast(Kind, found.lastgroup)
            yield Token(kind, _spelled(kind, found[kind], columns), spaced)
        else:
            usual = "Use numbers, names, + - * / ^, brackets and functions such as exp(x)."
            raise Misread(HINTS.get(text[at], f"{text[at]!r} has no meaning here. {usual}"))
        at = found.end()


def _is_phrase(column: str) -> bool:
    """A name such as `body weight (kg)` or `Sepal.Length`, but none that is arithmetic itself, such as `x-1`."""
    first = re.match(rf"(?!\d){IN_WORD}+", column)
    if not first or first[0] == column or function_named(first[0]):
        return False
    return not re.search(r"[-+*/^=]", re.sub(r"(?<=\w\w) ?[(\[].*[)\]]$", "", column)) and len(first[0]) > 1


def _spelled(kind: Kind, text: str, columns: dict[str, str]) -> str:
    match kind:
        case "sign":
            return SIGNS[text]
        case "raised":
            return text.translate(str.maketrans(RAISED, ON_THE_LINE))
        case "number":
            return text.replace("−", "-")
    return columns.get(text, text)
