"""Where a family of fonts comes from: our own packages, the author's choice, or the machine."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.font_manager import FontEntry, fontManager, get_font

from gdanim.errors import SceneError, suggest
from gdanim.options.scenefile import FONT_SUFFIXES

REGULAR, SEMIBOLD = 400, 600


class Family(NamedTuple):
    name: str
    regular: FontEntry
    bold: FontEntry  # the same, if it has no bold

    @classmethod
    def of(cls, name: str, regular: Path, bold: Path | None = None) -> "Family":
        return cls(name, FontEntry(str(regular)), FontEntry(str(bold or regular)))

    @property
    def has_bold(self) -> bool:
        return self.file(bold=True) != self.file(bold=False)

    def file(self, bold: bool) -> str:
        """A .ttc file holds several faces, and then this also says which."""
        entry = self.bold if bold else self.regular
        return font_manager.FontPath(entry.fname, _index(entry)) if _index(entry) else entry.fname

    def has(self, character: str) -> bool:
        return _has(self, character)

    def coverage(self, characters: Collection[str]) -> int:
        return sum(map(self.has, characters))


@cache
def built_in() -> tuple[Family, ...]:
    source, dejavu = _package("font_source_sans_pro") / "files", Path(matplotlib.get_data_path(), "fonts/ttf")
    return (
        Family.of("Source Sans Pro", source / "SourceSansPro-Regular.ttf", source / "SourceSansPro-Semibold.ttf"),
        Family.of("DejaVu Sans", dejavu / "DejaVuSans.ttf", dejavu / "DejaVuSans-Bold.ttf"),
        Family.of("IPAexGothic", _package("matplotlib_fontja") / "fonts/ipaexg.ttf"),
    )


def chosen(choice: str) -> Family:
    if choice.lower().endswith(FONT_SUFFIXES):
        path = Path(choice).expanduser().resolve()
        try:
            get_font(path)
        except (OSError, RuntimeError):
            raise SceneError(f"font: {choice} {'is not a font' if path.exists() else 'does not exist'}.") from None
        return Family.of(path.stem, path)
    families = {family.name.lower(): family for family in (*_installed(), *built_in())}
    if choice.lower() not in families:
        names = sorted(family.name for family in families.values())
        raise SceneError(f"font: {choice!r} is not installed. Give a family or a font file. {suggest(choice, names)}")
    return families[choice.lower()]


@lru_cache(maxsize=1024)
def installed_with(character: str, others: frozenset[str]) -> Family | None:
    """The family that has this character, and as many of the others as any."""
    best, most = None, -1
    for family in _installed():
        try:
            if family.has(character) and (count := family.coverage(others)) > most:
                best, most = family, count
        except (OSError, RuntimeError):  # matplotlib's list outlives a font that was removed
            continue
        if most == len(others):
            break
    return best


@cache
def registered(family: Family) -> Family:
    """With both of our weights, so that matplotlib neither guesses nor warns."""
    for weight, entry in ((REGULAR, family.regular), (SEMIBOLD, family.bold)):
        fontManager.ttflist.append(replace(entry, name=family.name, weight=weight, size="scalable"))
    return family


def _installed() -> list[Family]:
    """Sans-serif ones first. Last Resort has a sign for every character, and none of the characters."""
    faces: dict[str, list[FontEntry]] = {}
    for entry in fontManager.ttflist:
        if not entry.name.lower().replace(" ", "").lstrip(".").startswith("lastresort"):
            faces.setdefault(entry.name, []).append(entry)

    def nearest(entries: list[FontEntry], weight: int) -> FontEntry:
        def distance(entry: FontEntry) -> tuple[bool, bool, int]:
            own = entry.weight if isinstance(entry.weight, int) else REGULAR
            return entry.style != "normal", entry.stretch != "normal", abs(own - weight)

        return min(entries, key=distance)

    families = (Family(name, nearest(each, REGULAR), nearest(each, SEMIBOLD)) for name, each in faces.items())
    return sorted(families, key=lambda family: ("sans" not in family.name.lower(), _index(family.regular), family.name))


@lru_cache(maxsize=8192)
def _has(family: Family, character: str) -> bool:
    return all(get_font(family.file(bold)).get_char_index(ord(character)) for bold in (False, True))


def _index(entry: FontEntry) -> int:
    return getattr(entry, "index", 0)  # matplotlib 3.10 lists only the first face of a file


def _package(name: str) -> Path:
    """Its folder. To import matplotlib_fontja would change the user's matplotlib settings."""
    spec = find_spec(name)
    assert spec is not None
    return Path(str(spec.origin)).parent
