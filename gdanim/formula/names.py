"""Which names the words of a formula stand for: w[0] is one, and ax may be two."""

import keyword
import re
from collections.abc import Collection, Iterator

from gdanim.formula.tokens import END, Misread, Token, TwoReadings
from gdanim.formula.vocabulary import GREEK, PI_SPELLINGS, RESERVED, SYMBOL, function_named

AFTER_A_FACTOR = re.compile(r"(.+?)(sin|cos|exp|log|ln|sqrt)")
NUMBERED_FACTOR = re.compile(r"(?P<first>(?P<stem>[^\W\d]+)[0-9]+)(?P<last>[^\W\d_][0-9]*)")
RUN_TOGETHER = re.compile(rf"({'|'.join(RESERVED)}|pi)([xy])")


def read_names(tokens: list[Token], known: Collection[str], *, model: bool, declared: bool) -> list[Token]:
    """`declared` says that the formula lists all its variables, as f(x, y) does."""
    tokens = list(_indexed(tokens, known, model))
    # A model must use a column. If it seems to use none, ax has only one reading.
    hidden = model and not any(token.text in known for token in tokens if token.kind in ("word", "name"))
    read: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], END], strict=True):
        if token.kind != "word" or token.text in known or token.text in PI_SPELLINGS:
            read.append(token)
            continue
        if keyword.iskeyword(token.text) and token.text != "lambda":
            raise Misread(f"{token.text!r} is Python, and only arithmetic is read.")
        parts = _factor_and_function(token.text, model) if following.is_sign("(") else []
        if not parts and hidden:
            parts = _factor_and_column(token.text, known, following)
        if not parts and declared and not model:
            parts = _all_known(token.text, [*known, "pi", "e"])
        first, *others = parts or [token.text]
        read += [token._replace(text=first), *(Token("word", part) for part in others)]
    return read


def refuse_run_together(names: Collection[str], known: Collection[str]) -> None:
    """bx beside x is as likely a product as a name."""
    for name in names:
        if name in known or name in GREEK:
            continue
        if name in ("xy", "yx") or (len(name) == 2 and name[1] in names) or (name[1:] == "x" and "x" in known):
            raise TwoReadings(f"{name[0]}*{name[1]} for a product", f"{name[0]}_{name[1]} for one name")
        if (found := NUMBERED_FACTOR.fullmatch(name)) and _is_a_term(found, names):
            raise TwoReadings(
                f"{found['first']}*{found['last']} for a product", f"{found['first']}_{found['last']} for one name"
            )
        if found := RUN_TOGETHER.fullmatch(name):
            meant = f"pi*{found[2]}" if found[1] == "pi" else f"{found[1]}({found[2]})"
            raise TwoReadings(meant, f"{found[1]}_{found[2]} for one name")


def alphabetical(name: str) -> tuple[str, int, str]:
    """b2 comes before b10."""
    stem = name.rstrip("0123456789")
    return stem.lower(), int(name[len(stem) :] or -1), name


def _is_a_term(found: re.Match[str], names: Collection[str]) -> bool:
    """x1x2 is, and so is w2x beside w1 and x. Alone, v0x is a name."""
    stems = {name.rstrip("0123456789") for name in names if name[-1].isdigit()}
    return found["last"].rstrip("0123456789") == found["stem"] or (found["last"] in names and found["stem"] in stems)


def _indexed(tokens: list[Token], known: Collection[str], model: bool) -> Iterator[Token]:
    """Python's w[1], MATLAB's w(1) and LaTeX's w_{1} are all w1."""
    indices = {at: index for at in range(len(tokens) - 3) if (index := _index(*tokens[at : at + 4])) is not None}
    from_zero = {tokens[at].text for at, index in indices.items() if index == 0}
    at = 0
    while at < len(tokens):
        token = tokens[at]
        if at in indices:
            stem, index = token.text.rstrip("_"), indices[at]
            if token.text in from_zero and f"{stem}1" in known and f"{stem}0" not in known:
                index += 1  # the features count from 1
            lone = index == 0 and stem == "x" and "x" in known and model  # the only feature
            token = Token("name", stem if lone else f"{stem}{index}", token.spaced)
        yield token
        at += 4 if at in indices else 1


def _index(word: Token, opening: Token, number: Token, closing: Token) -> int | None:
    if word.kind != "word" or function_named(word.text) or word.text in PI_SPELLINGS or opening.spaced:
        return None
    brackets = opening.text + closing.text
    symbol = SYMBOL.fullmatch(word.text)
    fits = brackets == "[]" or (brackets == "()" and symbol) or (brackets == "{}" and word.text.endswith("_"))
    return int(number.text) if fits and number.kind == "number" and number.text.isdecimal() else None


def _factor_and_function(word: str, model: bool) -> list[str]:
    """Asin(x) is A·sin(x)."""
    found = AFTER_A_FACTOR.fullmatch(word)
    if not found or not SYMBOL.fullmatch(found[1]) or (function_named(word) and not model):
        return []
    if word in ("asin", "acos"):
        raise TwoReadings(f"a*{found[2]}(…) for a product", f"arc{found[2]}(…) for the inverse")
    return [found[1], found[2]]


def _factor_and_column(word: str, known: Collection[str], following: Token) -> list[str]:
    """kt is k·t, and Ae^… is A·e^…."""
    if word in GREEK or function_named(word):
        return []
    word = re.sub("_(?=[0-9]+$)", "", word)  # x_1 is x1
    if word in known:
        return [word]
    for ending in [*sorted(known, key=len, reverse=True), *["e"] * following.is_sign("^")]:
        factor = word.removesuffix(ending)
        if factor != word and (SYMBOL.fullmatch(factor) or factor == "pi"):
            return [factor, ending]
    return []


def _all_known(word: str, known: list[str]) -> list[str]:
    """Under f(x, y), xy is x·y."""
    parts = re.findall("|".join(map(re.escape, sorted(known, key=len, reverse=True))), word)
    return parts if "".join(parts) == word and not function_named(word) else []
