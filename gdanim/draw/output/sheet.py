"""A page of a PDF: a figure with one artist, which paints all the marks of a moment."""

from collections.abc import Hashable
from functools import cache, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_pdf import PdfFile, RendererPdf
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
from gdanim.draw.page.marks import Area, Mark, Mesh, Text
from gdanim.draw.part import Page
from gdanim.draw.style.fonts import Font

TRUETYPE = (1, 0)  # the version of a font's `maxp` table, which is 0.5 with CFF outlines

_pages_before: WeakKeyDictionary[PdfFile, dict[Hashable, bytes]] = WeakKeyDictionary()


@np.errstate(all="ignore")
def sheet_of(composition: Composition, moment: Moment) -> Figure:
    page, marks = composition.page, [mark for part in composition.parts for mark in part.marks(moment)]
    figure = blank_figure(page)
    figure.set_frameon(False)  # the marks must find the page's colours untouched, so the ground is one of them
    figure.add_artist(_Marks(page, [Area(page.box.grown(1).corners, page.picture.theme.ground), *marks]))
    return figure


class _Marks(Artist):
    def __init__(self, page: Page, marks: list[Mark]) -> None:
        super().__init__()
        self._page, self._marks = page, marks

    def draw(self, renderer: RendererBase) -> None:
        if isinstance(file := getattr(renderer, "file", None), PdfFile):
            self._write(file)
        else:
            for stroke in _VectorBrush(renderer, self._page).strokes(self._marks, None):
                stroke()

    def _write(self, file: PdfFile) -> None:
        """Most of a page is as on the page before, so its commands are copied from there."""
        tape, before = _Tape(file, self._page), _pages_before.get(file, {})
        commands = _pages_before[file] = {}
        for mark in self._marks:
            key = _identity(mark)
            commands[key] = before.get(key) or tape.commands_for(mark)
            file.write(commands[key])


def _identity(mark: Mark) -> Hashable:
    """A panel keeps its lasting marks, but the same words are often set afresh."""
    if isinstance(mark, Text):
        return mark.text, mark.x, mark.y, mark.size, mark.colour, mark.bold, mark.clip
    return mark


class _Tape:
    """Stands between a renderer and its file. It keeps the commands, and the fonts and markers go to the file."""

    output, writePath = PdfFile.output, PdfFile.writePath  # both end in `write`

    def __init__(self, file: PdfFile, page: Page) -> None:
        self._file = file
        self._written: list[bytes] = []
        self._renderer = RendererPdf(self, 72, file.height, file.width)
        self._brush = _VectorBrush(self._renderer, page)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def write(self, data: bytes) -> None:
        self._written.append(data)

    def commands_for(self, mark: Mark) -> bytes:
        """They leave the page's colours and clipping as they found them, so they can be used anywhere."""
        self._written.clear()
        self._renderer.file.output(*self._renderer.gc.push())
        self._brush.stroke(mark, mark.clip)()
        self._renderer.finalize()
        return b"".join(self._written)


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
