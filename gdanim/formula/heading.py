"""What may stand before the arithmetic: `z =`, `f(x, y) =`, `lambda x, y:` or `@(x, y)`."""

import re
from typing import NamedTuple

from gdanim.formula.tokens import Misread, Token
from gdanim.formula.vocabulary import function_named

# Over the outline of the tokens, in which a name is n, lambda is L and a sign is itself.
_LIST = "[nL](?:[,;][nL])*"
HEADING = re.compile(rf"(?:(?P<left>n)(?:\((?P<listed>{_LIST})\))?=)?(?P<anonymous>L{_LIST}:|@\({_LIST}\))?")


class Heading(NamedTuple):
    left: str | None
    arguments: tuple[str, ...]
    body: list[Token]


def split_heading(tokens: list[Token]) -> Heading:
    found = HEADING.match("".join(map(_outline, tokens)))
    assert found, "every part is optional"
    left, body = tokens[0].text if found["left"] else None, tokens[found.end() :]
    start, stop = found.span("anonymous" if found["anonymous"] else "listed")
    listed = tokens[start + bool(found["anonymous"]) : stop]
    arguments = tuple(token.text for token in listed if token.kind != "sign")
    if any(token.is_sign("=") for token in body) or (found["listed"] and function_named(tokens[0].text)):
        raise Misread("Only a name may stand before =, as in y = a*x or f(x, y) = x*y.")
    if len(set(arguments)) < len(arguments):
        raise Misread("It lists a variable twice.")
    return Heading(left, arguments, body[:-2] + body[-1:] if body[1:] and body[-2].is_sign(";") else body)


def _outline(token: Token) -> str:
    if token.kind in ("word", "name"):
        return "L" if token.text == "lambda" else "n"
    return token.text if token.kind == "sign" else "?"
