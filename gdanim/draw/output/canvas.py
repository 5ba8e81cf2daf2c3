"""Draws marks straight onto pixels, with none of the cost of matplotlib's artists."""

import math
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Area, Dots, Line, Mark, Mesh, Text, outline_of
from gdanim.draw.page.text import PIECES, piece_width
from gdanim.draw.part import Page
from gdanim.draw.style.fonts import Fonts
from gdanim.fit.arrays import Array
from gdanim.media.film import Pixels

Stroke = Callable[[], None]  # paints one thing, when it is called

DESCENT, HEIGHT, OVERHANG = 0.35, 1.45, 0.2  # of a glyph's cell, in units of the font's size


class Canvas:
    def __init__(self, page: Page) -> None:
        self._zoom, self._height, self._fonts = page.zoom, page.size[1], page.type.fonts
        self._renderer = RendererAgg(*page.size, 72 * page.zoom)
        self._to_pixels = Affine2D().scale(page.zoom, -page.zoom).translate(0, self._height).frozen()
        self._pen = cache(partial(_new_pen, self._renderer, self._to_pixels))  # a method would keep the pixels alive
        self.pixels: Pixels = np.asarray(self._renderer.buffer_rgba())

    def fill(self, colour: str) -> None:
        self.pixels.view(np.uint32)[:] = _packed(colour)

    def region_of(self, box: Box) -> tuple[slice, slice]:
        """Its rows and columns of pixels."""
        left, top, right, bottom = (max(round(side * self._zoom), 0) for side in box)
        return slice(top, bottom), slice(left, right)

    def strokes(self, marks: Iterable[Mark], region: Box | None) -> list[Stroke]:
        return [self._stroke(mark, mark.clip or region) for mark in marks]

    def _stroke(self, mark: Mark, clip: Box | None) -> Stroke:
        match mark:
            case Text():
                return self._text(mark, self._pen(clip))
            case Line():
                pen = self._pen(clip, mark.colour, mark.width, mark.alpha, mark.dashes)
                return partial(self._renderer.draw_path, pen, path_of(mark.points), self._to_pixels)
            case Dots():
                return self._dots(mark, self._pen(clip, mark.edge, mark.edge_width, mark.alpha))
            case Area():
                pen, fill = self._pen(clip, alpha=mark.alpha), to_rgba(mark.colour, mark.alpha)
                return partial(self._renderer.draw_path, pen, path_of(mark.outline, mark.codes), self._to_pixels, fill)
        assert isinstance(mark, Mesh)
        return self._mesh(mark, self._pen(clip))

    def _mesh(self, mesh: Mesh, pen: GraphicsContextBase) -> Stroke:
        rows, columns, _ = mesh.colours.shape
        tiles: Any = (columns, rows, mesh.corners, np.zeros((1, 2)), Affine2D(), mesh.colours.reshape(-1, 4))
        smooth_and_edges: Any = (False, np.empty((0, 4)))  # smoothed tiles would show their seams
        return partial(self._renderer.draw_quad_mesh, pen, self._to_pixels, *tiles, *smooth_and_edges)

    def _dots(self, dots: Dots, pen: GraphicsContextBase) -> Stroke:
        fill, marker = to_rgba(dots.fill, dots.alpha) if dots.fill else None, marker_of(dots.shape)
        size = dots.size * self._zoom
        if len(dots.points) == 1:  # markers land on whole pixels, and one that glides must not
            x, y = (dots.points[0] * self._zoom).tolist()
            placed = Affine2D.from_values(size, 0, 0, size, x, self._height - y)
            return partial(self._renderer.draw_path, pen, marker, placed, fill)
        scaled = Affine2D.from_values(size, 0, 0, size, 0, 0)
        return partial(self._renderer.draw_markers, pen, marker, scaled, path_of(dots.points), self._to_pixels, fill)

    def _text(self, text: Text, pen: GraphicsContextBase) -> Stroke:
        size = text.size * self._zoom
        image = _sprite(self._fonts, text.text, size, text.bold, text.colour)
        left = round(text.x * self._zoom) - math.ceil(OVERHANG * size)
        bottom = self._height - round(text.y * self._zoom) - math.ceil(DESCENT * size)
        return partial(self._renderer.draw_image, pen, left, bottom, image)


def _new_pen(
    renderer: RendererAgg,
    to_pixels: Affine2D,
    clip: Box | None,
    colour: str | None = None,
    width: float = 0,
    alpha: float = 1,
    dashes: tuple[float, float] | None = None,
) -> GraphicsContextBase:
    pen = renderer.new_gc()
    pen.set_foreground(to_rgba(colour or "none", alpha), isRGBA=True)
    pen.set_linewidth(width if colour else 0)
    pen.set_capstyle("round")
    pen.set_snap(False)
    pen.set_dashes(0, dashes)
    if clip:
        corners = to_pixels.transform([(clip.left, clip.bottom), (clip.right, clip.top)])
        pen.set_clip_rectangle(Bbox(corners.round()))
    return pen


def path_of(points: Array, codes: Array | None = None) -> Path:
    path = Path(points, codes)
    path.should_simplify, path.simplify_threshold = codes is None and len(points) > 64, 0.11  # not as matplotlibrc says
    return path


@cache
def marker_of(shape: str) -> Path:
    outline = outline_of(shape)
    return Path(np.vstack([outline, outline[:1]]), closed=True)


@lru_cache(maxsize=512)
def _sprite(fonts: Fonts, text: str, size: float, bold: bool, colour: str) -> Pixels:
    """Its pixels, bottom row first, put together from pieces that are each drawn only once."""
    glyphs, pen = [], 0.0
    for piece in PIECES.findall(fonts.drawable(text)) or [" "]:
        cover, width = _glyphs(fonts, piece, size, bold)
        glyphs.append((round(pen), cover))
        pen += width
    alpha = np.zeros((len(glyphs[0][1]), max(left + cover.shape[1] for left, cover in glyphs)), np.uint8)
    for left, cover in glyphs:
        under = alpha[:, left : left + cover.shape[1]]
        np.maximum(under, cover, out=under)
    sprite = np.full((*alpha.shape, 1), _packed(colour)).view(np.uint8)
    sprite[..., 3] = alpha
    return sprite


@cache
def _packed(colour: str) -> np.uint32:
    """As one opaque pixel."""
    return np.frombuffer(bytes.fromhex(colour[1:] + "ff"), np.uint32).take(0)


@lru_cache(maxsize=2048)
def _glyphs(fonts: Fonts, piece: str, size: float, bold: bool) -> tuple[Pixels, float]:
    """How much of each pixel the ink covers, and how far the pen moves."""
    width, margin, height = piece_width(fonts, piece, size, bold), math.ceil(OVERHANG * size), math.ceil(HEIGHT * size)
    renderer = RendererAgg(math.ceil(max(width, 0)) + 2 * margin, height, 72)
    baseline = height - math.ceil(DESCENT * size)
    renderer.draw_text(renderer.new_gc(), margin, baseline, piece, fonts.properties(size, bold, piece), 0)
    return np.asarray(renderer.buffer_rgba())[::-1, :, 3].copy(), width
