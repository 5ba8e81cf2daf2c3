"""Marks as pixels."""

import math
from functools import lru_cache, partial

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Affine2D

from gdanim.draw.output.brush import Brush, Stroke
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Mesh, Text
from gdanim.draw.page.text import piece_width
from gdanim.draw.part import Page
from gdanim.draw.style.fonts import Font, Fonts
from gdanim.media.film import Pixels
from gdanim.media.settings import default_letters

DESCENT, HEIGHT, OVERHANG = 0.35, 1.45, 0.2  # of a glyph's cell, in units of the font's size


class Canvas(Brush):
    def __init__(self, page: Page) -> None:
        renderer = RendererAgg(*page.size, 72 * page.zoom)
        super().__init__(renderer, page.zoom, page.size[1])
        self._fonts = page.type.fonts
        self.pixels: Pixels = np.asarray(renderer.buffer_rgba())

    def fill(self, colour: str) -> None:
        self.pixels.view(np.uint32)[:] = _packed(colour)

    def region_of(self, box: Box) -> tuple[slice, slice]:
        """Its rows and columns of pixels."""
        left, top, right, bottom = (max(round(side * self._zoom), 0) for side in box)
        return slice(top, bottom), slice(left, right)

    def _mesh(self, mesh: Mesh, clip: Box | None) -> Stroke:
        return self._tiles(mesh, self._pen(clip), edges=np.empty((0, 4)))

    def _text(self, text: Text, clip: Box | None) -> Stroke:
        size = text.size * self._zoom
        image = _sprite(self._fonts, text.text, size, text.bold, text.colour)
        left = round(text.x * self._zoom) - math.ceil(OVERHANG * size)
        bottom = self._height - round(text.y * self._zoom) - math.ceil(DESCENT * size)
        return partial(self._renderer.draw_image, self._pen(clip), left, bottom, image)


@lru_cache(maxsize=512)
def _sprite(fonts: Fonts, text: str, size: float, bold: bool, colour: str) -> Pixels:
    """Its pixels, bottom row first, put together from pieces that are each drawn only once."""
    font, glyphs, pen = fonts.font(text, bold), [], 0.0
    for piece in font.pieces(fonts.drawable(text)) or [" "]:
        cover, width = _glyphs(font, piece, size)
        glyphs.append((round(pen), cover))
        pen += width
    alpha = np.zeros((len(glyphs[0][1]), max(left + cover.shape[1] for left, cover in glyphs)), np.uint8)
    for left, cover in glyphs:
        under = alpha[:, left : left + cover.shape[1]]
        np.maximum(under, cover, out=under)
    sprite = np.full((*alpha.shape, 1), _packed(colour)).view(np.uint8)
    sprite[..., 3] = alpha
    return sprite


@lru_cache(maxsize=512)
def _packed(colour: str) -> np.uint32:
    """As one opaque pixel."""
    return np.frombuffer(bytes.fromhex(colour[1:] + "ff"), np.uint32).take(0)


@lru_cache(maxsize=2048)
def _glyphs(font: Font, piece: str, size: float) -> tuple[Pixels, float]:
    """How much of each pixel the ink covers, and how far the pen moves."""
    width, margin, height = piece_width(font, piece, size), math.ceil(OVERHANG * size), math.ceil(HEIGHT * size)
    renderer = RendererAgg(math.ceil(max(width, 0)) + 2 * margin, height, 72)
    baseline = height - math.ceil(DESCENT * size)
    pen = renderer.new_gc()
    with default_letters():
        if font.thickening:
            pen.set_linewidth(font.thickening * size)
            pen.set_snap(False)
            placed = Affine2D().translate(margin, height - baseline)
            renderer.draw_path(pen, font.outline(piece, size), placed, pen.get_rgb())
        else:
            renderer.draw_text(pen, margin, baseline, piece, font.properties(size, piece), 0)
    return np.asarray(renderer.buffer_rgba())[::-1, :, 3].copy(), width
