"""A page of a PDF: a figure with one artist, which paints all the marks of a moment."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, get_font
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from gdanim.arrays import Array
from gdanim.draw.composition import Composition
from gdanim.draw.moment import Moment
from gdanim.draw.output.brush import Brush, Stroke, path_of
from gdanim.draw.output.figure import SEAM, blank_figure
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Mark, Mesh, Text
from gdanim.draw.part import Page
from gdanim.draw.style.fonts import Font

TRUETYPE = (1, 0)  # the version of a font's `maxp` table, which is 0.5 with CFF outlines


@np.errstate(all="ignore")
def sheet_of(composition: Composition, moment: Moment) -> Figure:
    figure = blank_figure(composition.page)
    figure.add_artist(_Marks(composition.page, [mark for part in composition.parts for mark in part.marks(moment)]))
    return figure


class _Marks(Artist):
    def __init__(self, page: Page, marks: list[Mark]) -> None:
        super().__init__()
        self._page, self._marks = page, marks

    def draw(self, renderer: RendererBase) -> None:
        for stroke in _VectorBrush(renderer, self._page).strokes(self._marks, None):
            stroke()


class _VectorBrush(Brush):
    def __init__(self, renderer: RendererBase, page: Page) -> None:
        super().__init__(renderer, 1, page.box.height)
        self._fonts, self._ink = page.type.fonts, page.picture.theme.ink

    def _path(self, points: Array, codes: Array | None = None) -> Path:
        return path_of(points.round(2), codes)  # further digits cannot be seen, and would be half of the file

    def _mesh(self, mesh: Mesh, clip: Box | None) -> Stroke:
        return self._tiles(mesh, self._pen(clip, self._ink, SEAM), edges=mesh.colours.reshape(-1, 4))

    def _text(self, text: Text, clip: Box | None) -> Stroke:
        font, letters = self._fonts.font(text.text, text.bold), self._fonts.drawable(text.text)
        properties, embeddable = _setting(font, letters, text.size)
        pen, x, y = self._pen(clip, text.colour, font.thickening * text.size), text.x, self._height - text.y

        def stroke() -> None:
            if embeddable:
                self._renderer.draw_text(pen, x, text.y if self._renderer.flipy() else y, letters, properties, 0)
            if font.thickening or not embeddable:
                placed = Affine2D().translate(x, y)
                self._renderer.draw_path(pen, _outline(font, letters, text.size), placed, to_rgba(text.colour))

        return stroke if letters.strip() else lambda: None


_outline = lru_cache(maxsize=128)(Font.outline)


@lru_cache(maxsize=512)
def _setting(font: Font, text: str, size: float) -> tuple[FontProperties, bool]:
    """The second is whether a PDF can hold its fonts. If not, the letters are outlines."""
    return font.properties(size, text), all(_is_truetype(family.file(font.bold)) for family in font.families_for(text))


@cache
def _is_truetype(file: str) -> bool:
    table: Any = get_font(file).get_sfnt_table("maxp")
    return bool(table and table["version"] == TRUETYPE)
