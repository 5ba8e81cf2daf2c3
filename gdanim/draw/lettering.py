"""Text that changes every frame. matplotlib would lay it out anew each time; this pastes cached glyphs."""

import math
from functools import lru_cache

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba

from gdanim.draw.fonts import font, hushed
from gdanim.media.film import Pixels

DESCENT, HEIGHT = 0.35, 1.45  # of a glyph's cell, in units of the font size


class Lettering(Artist):
    """A line of text on a baseline at (x, y) pixels. Monospaced text is cached by character, other text whole."""

    def __init__(self, x: float, y: float, size: float, colour: str, bold: bool, mono: bool, right: bool) -> None:
        super().__init__()
        self.x, self.y, self.size, self.right = round(x), round(y), size, right
        self.colour, self.bold, self.mono = colour, bold, mono
        self.text = ""

    def showing(self, text: str) -> "Lettering":
        self.text = text
        return self

    def draw(self, renderer: RendererBase) -> None:
        if not (self.text and self.get_visible()):
            return
        pieces = self.text if self.mono else [self.text]
        image = np.concatenate([_sprite(piece, self.size, self.colour, self.bold, self.mono) for piece in pieces], 1)
        left = self.x - image.shape[1] if self.right else self.x
        renderer.draw_image(renderer.new_gc(), left, self.y - math.ceil(DESCENT * self.size), image)


def cell_width(size: float) -> int:
    """Of one monospaced character, in whole pixels."""
    return max(1, round(0.602 * size + 0.15))


@lru_cache(maxsize=2048)
def _sprite(text: str, size: float, colour: str, bold: bool, mono: bool) -> Pixels:
    """Its pixels, bottom row first."""
    face, height = font(size, bold, mono), math.ceil(HEIGHT * size)
    with hushed():
        width = math.ceil(RendererAgg(1, 1, 72).get_text_width_height_descent(text, face, False)[0])
        width = cell_width(size) if mono and width < 0.8 * size + 1 else width + 1
        renderer = RendererAgg(width, height, 72)
        renderer.draw_text(renderer.new_gc(), 0, height - math.ceil(DESCENT * size), text, face, 0)
    sprite = np.empty((height, width, 4), np.uint8)
    sprite[:] = np.round(np.multiply(to_rgba(colour), 255))
    sprite[..., 3] = np.asarray(renderer.buffer_rgba())[::-1, :, 3]
    return sprite
