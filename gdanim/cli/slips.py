"""Slips on the command line: an option by another name, and values that are parted by spaces."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from gdanim.errors import SceneError
from gdanim.options.settings import SETTINGS

NUMBERS = re.compile(r"[\d.,]+(e[-+]?\d+)?")


def options_meant(flag: str, helps: Mapping[str, str]) -> list[str]:
    """Those whose symbol has that name, or whose help opens with those words. None for a slip of spelling."""
    words = re.sub("[-_]", " ", flag).strip().lower()
    if not flag.startswith("--") or get_close_matches(words, helps, cutoff=0.8):
        return []
    by_symbol = [name for name in helps if name in SETTINGS and words == _spoken(SETTINGS[name].symbol)]
    opening = re.compile(rf"(the |a )?{re.escape(words)}s?\b", re.IGNORECASE)
    return by_symbol or [name for name, text in helps.items() if opening.match(text)]


def refuse_strays(source: str | None, extra: Sequence[str]) -> None:
    """The second value of `--lr 0.01 0.1` is left over, or else is taken for the scene."""
    is_value = source and NUMBERS.fullmatch(source) and not os.path.exists(source)  # noqa: PTH110 (never raises)
    if strays := [source] if is_value else extra:
        raise SceneError(
            f"{strays[0]!r} belongs to no option. Part values with commas alone, as in --lr 0.01,0.1, "
            "and put text with spaces in quotes."
        )


def _spoken(symbol: str) -> str:
    """α is alpha. Unicode spells lambda without its b."""
    return unicodedata.name(symbol[0]).split()[-1].lower().replace("lamda", "lambda") if symbol else ""
