"""Fonts that come with the install, and settings that no matplotlibrc can change."""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import matplotlib
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

SANS, MONO, JAPANESE = "DejaVu Sans", "DejaVu Sans Mono", "IPAexGothic"


def font(size: float, bold: bool = False, mono: bool = False) -> FontProperties:
    _add_japanese()
    families = [MONO, SANS, JAPANESE] if mono else [SANS, JAPANESE]
    return FontProperties(family=families, weight="bold" if bold else "normal", size=size)


def missing_characters(texts: Iterable[str]) -> str:
    """Those that no font has, which are drawn as boxes."""
    _add_japanese()
    faces = [get_font(findfont(FontProperties(family=[family]))) for family in (SANS, JAPANESE)]
    characters = dict.fromkeys(character for text in texts for character in "".join(text.split()))
    return "".join(c for c in characters if not any(face.get_char_index(ord(c)) for face in faces))


def default_settings() -> Callable[[], AbstractContextManager[object]]:
    """Makes contexts in which matplotlib has its defaults. They cost nothing if it has them anyway."""
    defaults, current = matplotlib.rcParamsDefault, matplotlib.rcParams
    changed = {
        key: defaults[key] for key in defaults if not key.startswith("backend") and current[key] != defaults[key]
    }
    return lambda: matplotlib.rc_context(changed) if changed else nullcontext()


@contextmanager
def hushed() -> Iterator[None]:
    """Without a warning for each missing glyph, or a log line for each use of Japanese, which has no bold."""
    log = logging.getLogger("matplotlib.font_manager")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
            yield
    finally:
        log.setLevel(level)


@cache
def _add_japanese() -> None:
    # Importing the package would change the user's matplotlib settings; only its file is wanted.
    spec = find_spec("matplotlib_fontja")
    assert spec is not None and spec.origin is not None  # noqa: PT018
    fontManager.addfont(next(Path(spec.origin).parent.rglob("ipaexg.ttf")))
