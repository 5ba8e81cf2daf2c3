"""The fonts of a picture, in the order in which they are asked for a character."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from string import printable
from typing import Any, NamedTuple

import matplotlib
from matplotlib.font_manager import FontEntry, FontProperties, fontManager, get_font
from matplotlib.ft2font import FT2Font

from gdanim.errors import SceneError, suggest
from gdanim.options.look import FONT_SUFFIXES

REGULAR, SEMIBOLD = 400, 600
MISSING = "□"


class Family(NamedTuple):
    name: str
    regular: Path
    bold: Path  # the same file if there is no bold, because a thickened outline clogs small kanji

    def has(self, character: str) -> bool:
        return _has(self.regular, character) and _has(self.bold, character)


@dataclass(frozen=True, eq=False)
class Fonts:
    families: tuple[Family, ...]

    @staticmethod
    def of(choice: str | None, texts: Iterable[str]) -> "Fonts":
        """The author's choice, the built-in fonts, and any installed ones that the texts need."""
        families = [*([_chosen(choice)] if choice else []), *_built_in()]
        for character in sorted(set("".join(texts)) - set(printable)):
            lacking = character.isprintable() and not any(family.has(character) for family in families)
            if lacking and (found := _installed_with(character)):
                families.append(found)
        return _fonts(tuple(families))

    def properties(self, size: float, bold: bool, text: str | None = None) -> FontProperties:
        """Given a text that the first family can draw, they name its file, which saves matplotlib a slow search."""
        first, names = self.families[0], [family.name for family in self.families]
        if text is not None and all(map(first.has, text)):
            return FontProperties(family=names[:1], fname=first.bold if bold else first.regular, size=size)
        upright: dict[str, Any] = dict.fromkeys(("style", "variant", "stretch"), "normal")  # whatever matplotlibrc says
        return FontProperties(family=names, weight=SEMIBOLD if bold else REGULAR, size=size, **upright)

    def face(self, pixels: float, bold: bool) -> FT2Font:
        """What `properties` stands for, without the search for it. Each thread has its own."""
        face = get_font(tuple(str(family.bold if bold else family.regular) for family in self.families))
        face.set_size(pixels, 72)
        return face

    def missing(self, texts: Iterable[str]) -> str:
        characters = dict.fromkeys(character for text in texts for character in "".join(text.split()))
        return "".join(character for character in characters if not _drawable(self, character))

    def drawable(self, text: str) -> str:
        """On one line, and with a box for each character that no font has."""
        if text.isascii() and text.isprintable():
            return text
        return "".join(c if _drawable(self, c) else " " if c.isspace() else MISSING for c in text)


@lru_cache(maxsize=8192)
def _has(path: Path, character: str) -> bool:
    return bool(get_font(path).get_char_index(ord(character)))


@cache
def _fonts(families: tuple[Family, ...]) -> Fonts:
    """One object for all pictures, so that they share what has been measured and drawn."""
    return Fonts(tuple(map(_registered, families)))


@lru_cache(maxsize=8192)
def _drawable(fonts: Fonts, character: str) -> bool:
    return character >= " " and any(family.has(character) for family in fonts.families)


@cache
def _built_in() -> tuple[Family, ...]:
    source, dejavu = _package("font_source_sans_pro") / "files", Path(matplotlib.get_data_path(), "fonts/ttf")
    japanese = _package("matplotlib_fontja") / "fonts/ipaexg.ttf"
    return (
        Family("Source Sans Pro", source / "SourceSansPro-Regular.ttf", source / "SourceSansPro-Semibold.ttf"),
        Family("DejaVu Sans", dejavu / "DejaVuSans.ttf", dejavu / "DejaVuSans-Bold.ttf"),
        Family("IPAexGothic", japanese, japanese),
    )


def _package(name: str) -> Path:
    """Its folder. To import matplotlib_fontja would change the user's matplotlib settings."""
    spec = find_spec(name)
    assert spec is not None
    return Path(str(spec.origin)).parent


def _chosen(choice: str) -> Family:
    if choice.lower().endswith(FONT_SUFFIXES):
        path = Path(choice).expanduser().resolve()
        try:
            get_font(path)
        except (OSError, RuntimeError):
            raise SceneError(f"font: {choice} {'is not a font' if path.exists() else 'does not exist'}.") from None
        return Family(path.stem, path, path)
    families = _installed() | {family.name.lower(): family for family in _built_in()}
    if choice.lower() not in families:
        names = sorted(family.name for family in families.values())
        raise SceneError(f"font: {choice!r} is not installed. Give a family or a font file. {suggest(choice, names)}")
    return families[choice.lower()]


def _installed() -> dict[str, Family]:
    faces: dict[str, list[FontEntry]] = {}
    for entry in fontManager.ttflist:
        faces.setdefault(entry.name, []).append(entry)

    def nearest(entries: list[FontEntry], weight: int) -> Path:
        def distance(entry: FontEntry) -> tuple[bool, bool, int]:
            own = entry.weight if isinstance(entry.weight, int) else REGULAR
            return entry.style != "normal", entry.stretch != "normal", abs(own - weight)

        return Path(min(entries, key=distance).fname)

    return {name.lower(): Family(name, nearest(each, REGULAR), nearest(each, SEMIBOLD)) for name, each in faces.items()}


@lru_cache(maxsize=1024)
def _installed_with(character: str) -> Family | None:
    """Sans-serif families come first. Last Resort has a sign for every character, and none of the characters."""
    for name, family in sorted(_installed().items(), key=lambda item: ("sans" not in item[0], item[0])):
        try:
            if not name.replace(" ", "").lstrip(".").startswith("lastresort") and family.has(character):
                return family
        except (OSError, RuntimeError):  # matplotlib's list outlives a font that was removed
            continue
    return None


@cache
def _registered(family: Family) -> Family:
    """With both of our weights, so that matplotlib neither guesses nor warns."""
    for weight, path in ((REGULAR, family.regular), (SEMIBOLD, family.bold)):
        fontManager.ttflist.append(FontEntry(str(path), name=family.name, weight=weight, size="scalable"))
    return family
