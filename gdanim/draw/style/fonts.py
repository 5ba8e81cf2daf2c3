"""The fonts of a picture, and which of them set a line of text."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from string import printable
from typing import Any

import matplotlib
import numpy as np
from matplotlib.font_manager import FontProperties, get_font
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from gdanim.draw.style.families import REGULAR, SEMIBOLD, Family, built_in, chosen, installed_with, registered

MISSING = "□"
THICKENING = 0.031  # of the size: how much wider a stem of Source Sans Pro is in semibold
PLAIN = "a1"  # stands for the ASCII in any line
ASCII = re.compile(r"[\0-\x7f]+")
# Each digit stands alone, so that a number which changes needs nothing new to be measured or drawn.
PIECES = re.compile(r"[0-9]|[^0-9]+")
ORDERS_TEXT = matplotlib.__version_info__ >= (3, 11)  # before it, all text runs from left to right


@dataclass(frozen=True, eq=False)
class Font:
    """Families in the order in which they are asked for a character, in one weight."""

    families: tuple[Family, ...]
    bold: bool
    thickening: float  # of the size. It stands in for a bold that a family lacks.
    right_to_left: bool

    def pieces(self, text: str) -> list[str]:
        """Stretches that can be set apart, and put side by side."""
        return [text] if self.right_to_left else PIECES.findall(text)

    def families_for(self, text: str) -> list[Family]:
        """Only those that are asked."""
        return _asked(self.families, text)

    def properties(self, size: float, text: str | None = None) -> FontProperties:
        """Given a text that one family draws, they name its file, which saves matplotlib a slow search."""
        families = self.families_for(text) if text else self.families
        names = [family.name for family in families]
        if len(families) == 1:
            return FontProperties(family=names, fname=families[0].file(self.bold), size=size)
        upright: dict[str, Any] = dict.fromkeys(("style", "variant", "stretch"), "normal")  # whatever matplotlibrc says
        return FontProperties(family=names, weight=SEMIBOLD if self.bold else REGULAR, size=size, **upright)

    def face(self, pixels: float) -> FT2Font:
        """What `properties` stands for, without the search for it. Each thread has its own."""
        face = get_font(self._files)
        face.set_size(pixels, 72)
        return face

    def outline(self, text: str, size: float) -> Path:
        points, codes = text_to_path.get_text_path(self.properties(size, text), text)
        return Path(np.reshape(points, (-1, 2)) * size / text_to_path.FONT_SCALE, codes)

    @cached_property
    def _files(self) -> tuple[str, ...]:
        return tuple(family.file(self.bold) for family in self.families)


@dataclass(frozen=True, eq=False)
class Fonts:
    families: tuple[Family, ...]

    @staticmethod
    def of(choice: str | None, texts: Iterable[str]) -> "Fonts":
        """The author's choice, the built-in fonts, and any installed ones that the texts need."""
        families = [*([chosen(choice)] if choice else []), *built_in()]
        for text in map(_composed, texts):
            for character in sorted(set(text) - set(printable)):
                lacking = character.isprintable() and not any(family.has(character) for family in families)
                if lacking and (found := installed_with(character, _letters(text))):
                    families.append(found)
        return _fonts(tuple(families))

    def font(self, text: str, bold: bool) -> Font:
        return _font(self, ASCII.sub("", text), bold)

    def missing(self, texts: Iterable[str]) -> str:
        characters = dict.fromkeys(character for text in texts for character in "".join(_composed(text).split()))
        return "".join(character for character in characters if not _drawable(self, character))

    def drawable(self, text: str) -> str:
        """On one line, and with a box for each character that no font has."""
        if text.isascii() and text.isprintable():
            return text
        return "".join(c if _drawable(self, c) else " " if c.isspace() else MISSING for c in _composed(text))


def misordered(texts: Iterable[str]) -> bool:
    return not ORDERS_TEXT and any(map(_right_to_left, texts))


@cache
def _fonts(families: tuple[Family, ...]) -> Fonts:
    """One object for all pictures, so that they share what has been measured and drawn."""
    return Fonts(tuple(map(registered, families)))


@lru_cache(maxsize=2048)
def _font(fonts: Fonts, text: str, bold: bool) -> Font:
    """A line takes its letters from one family if it can.

    Any other is asked last: if it lacks a syllable of Hangul, it may draw the parts side by side and not give way.
    """
    text = fonts.drawable(text)
    families, letters = fonts.families, _letters(text)
    if letters:
        most = max(family.coverage(letters) for family in families)
        ranked = sorted(families, key=lambda family: 0 < family.coverage(letters) < most)
        families = tuple(dict.fromkeys([*_asked(ranked, PLAIN + text), *ranked]))
    thickened = bold and not all(family.has_bold for family in _asked(families, PLAIN + text))
    return _shared_font(families, bold and not thickened, THICKENING * thickened, _right_to_left(text))


_shared_font = cache(Font)


def _asked(families: Iterable[Family], text: str) -> list[Family]:
    asked, left = [], set(text)
    for family in families:
        if found := set(filter(family.has, left)):
            asked.append(family)
            left -= found
    return asked


@lru_cache(maxsize=8192)
def _drawable(fonts: Fonts, character: str) -> bool:
    return character >= " " and any(family.has(character) for family in fonts.families)


def _composed(text: str) -> str:
    """macOS spells a name in parts of letters, which a font may draw side by side."""
    return unicodedata.normalize("NFC", text)


def _letters(text: str) -> frozenset[str]:
    """Those of scripts with no capitals, such as kanji, Hangul and Arabic. Latin and Greek also serve as symbols."""
    return frozenset(character for character in text if unicodedata.category(character) == "Lo")


def _right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)
