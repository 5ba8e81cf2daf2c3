"""Marks as vectors, for a page of a PDF."""

from collections.abc import Hashable
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties, get_font
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from gdanim.arrays import Array
from gdanim.draw.composition import Composition
from gdanim.draw.moment import Moment
from gdanim.draw.output.brush import SEAM, Brush, Stroke, path_of
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Area, Mark, Mesh, Text
from gdanim.draw.part import Page
from gdanim.draw.style.fonts import Font
from gdanim.media.film import Vectors

TRUETYPE = (1, 0)  # the version of a font's `maxp` table, which is 0.5 with CFF outlines


@np.errstate(all="ignore")
def vectors_of(composition: Composition, moment: Moment) -> Vectors:
    page, marks = composition.page, [mark for part in composition.parts for mark in part.marks(moment)]
    brush_for = cache(partial(_VectorBrush, page=page))

    def paint(mark: Mark, renderer: RendererBase) -> None:
        brush_for(renderer).stroke(mark, mark.clip)()

    ground = Area(page.box.grown(1).corners, page.picture.theme.ground)
    painters = [(_identity(mark), partial(paint, mark)) for mark in (ground, *marks)]
    return Vectors(page.box.width, page.box.height, painters)


def _identity(mark: Mark) -> Hashable:
    """A panel keeps its lasting marks, but the same words are often set afresh."""
    if isinstance(mark, Text):
        return mark.text, mark.x, mark.y, mark.size, mark.colour, mark.bold, mark.clip
    return mark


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
