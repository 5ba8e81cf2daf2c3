"""The one error that bad input raises, and help with the words that people type."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice


class SceneError(ValueError):
    """Bad input. The message gives the cause and the way out, in a line or two."""


def folded(word: object) -> str:
    """A typed word as it is looked up: in lower case, and without the full-width forms of a Japanese keyboard."""
    return unicodedata.normalize("NFKC", str(word)).strip().lower()


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice nearest to a mistyped word, or else all of them."""
    by_lower = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(word.lower(), by_lower, n=1):
        return f"Did you mean {by_lower[nearest[0]]!r}?"
    return f"Choose from: {', '.join(by_lower.values())}."


def listing(items: Iterable[object], most: int) -> str:
    """The first few items, for a message."""
    first = [str(item) for item in islice(items, most + 1)]
    return ", ".join(first[:most]) + (", …" if len(first) > most else "")
