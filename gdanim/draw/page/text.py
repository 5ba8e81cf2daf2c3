"""Measures and sets text. Text never shrinks to fit: it wraps, or it is shortened."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from matplotlib.backends.backend_agg import get_hinting_flag

from gdanim.draw.page.marks import Mark, Text
from gdanim.draw.style.fonts import Font, Fonts
from gdanim.draw.style.theme import Theme
from gdanim.media.settings import default_letters

SMALL, MEDIUM, LARGE, TITLE = 16, 18, 20, 24
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
# A word with the space after it, or one Japanese character with the punctuation that must not start a line.
# It is slow to compile, so that waits until a text has to wrap.
WORDS = r"[（「『]?[\u3000-\u9fff\uff00-\uffef][、。）」』ー]*\s*|[^\s\u3000-\u9fff\uff00-\uffef]{1,24}\s*"
UNIT = re.compile(r" ?[(（][^()（）]*[)）]$")  # at the end of a name, and kept when that is shortened


class Span(NamedTuple):
    """A stretch of a line in one style."""

    text: str
    colour: str
    bold: bool = False
    gap: float = 0  # before it


class Typesetter:
    def __init__(self, fonts: Fonts, theme: Theme, zoom: float) -> None:
        self.fonts, self.zoom, self._legible = fonts, zoom, cache(theme.legible)

    def width(self, text: str, size: float = SMALL, bold: bool = False) -> float:
        return _line_width(self.fonts, text, size * self.zoom, bold) / self.zoom

    def set(
        self, text: str, x: float, y: float, colour: str, size: float = SMALL, bold: bool = False, align: float = LEFT
    ) -> Text:
        width = self.width(text, size, bold)
        left, baseline = (round(at * self.zoom) / self.zoom for at in (x - align * width, y))
        return Text(text, left, baseline, width, size, self._legible(colour), bold)

    def span_width(self, spans: Iterable[Span], size: float) -> float:
        return sum(span.gap + self.width(span.text, size, span.bold) for span in spans if span.text)

    def set_spans(self, spans: Sequence[Span], x: float, y: float, size: float, align: float = LEFT) -> list[Mark]:
        texts: list[Mark] = []
        x -= align * self.span_width(spans, size)
        for span in spans:
            if span.text:
                texts.append(text := self.set(span.text, x + span.gap, y, span.colour, size, span.bold))
                x += span.gap + text.width
        return texts

    def first_fitting(self, texts: Iterable[str], room: float, size: float = SMALL, bold: bool = False) -> str:
        return next((text for text in texts if self.width(text, size, bold) <= room), "")

    def shortened(self, text: str, room: float, size: float = SMALL, bold: bool = False) -> str:
        text = " ".join(text.split())
        if (width := self.width(text, size, bold)) <= max(room, 0):
            return text
        if (unit := UNIT.search(text)) and unit.start() and (kept := self.width(unit[0], size, bold)) < room / 2:
            return self.shortened(text[: unit.start()], room - kept, size, bold) + unit[0]
        text = text[: int(len(text) * max(room, 0) / width) + 2]
        while text and self.width(text + "…", size, bold) > room:
            text = text[:-1].rstrip()
        return text + "…" if text else ""

    def wrapped(self, text: str, room: float, most: int, size: float = SMALL, bold: bool = False) -> list[str]:
        lines: list[str] = []
        for paragraph in text.strip().splitlines():
            if self.width(paragraph, size, bold) <= room:
                lines.append(paragraph)
                continue
            lines.append("")
            for word in re.findall(WORDS, paragraph):
                if lines[-1] and self.width((lines[-1] + word).rstrip(), size, bold) > room:
                    lines.append("")
                lines[-1] += word
        if len(lines) > most:
            lines[most - 1 :] = [" ".join(lines[most - 1 :])]
        return [self.shortened(line, room, size, bold) for line in lines]


@lru_cache(maxsize=2048)
def _line_width(fonts: Fonts, text: str, pixels: float, bold: bool) -> float:
    font = fonts.font(text, bold)
    return sum(piece_width(font, piece, pixels) for piece in font.pieces(fonts.drawable(text)))


@lru_cache(maxsize=8192)
def piece_width(font: Font, piece: str, pixels: float) -> float:
    """How far it moves the pen. A bar on each side shows that, even with a space at its end, and in any direction."""
    return _ink_width(font, f"|{piece}|", pixels) - _ink_width(font, "||", pixels)


@lru_cache(maxsize=64)
def _ink_width(font: Font, text: str, pixels: float) -> float:
    with default_letters():
        face = font.face(pixels)
        face.set_text(text, 0, flags=get_hinting_flag())
        return face.get_width_height()[0] / 64
