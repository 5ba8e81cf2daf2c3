"""Draws marks straight through one of matplotlib's renderers, with none of the cost of its artists."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from gdanim.arrays import Array
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Area, Dots, Line, Mark, Mesh, Text, outline_of

Stroke = Callable[[], None]  # paints one thing, when it is called

MOST_PENS = 512  # a mark that fades needs a new one in every frame
SEAM = 0.4  # points. Each tile's own edge closes the seams that a viewer of vectors would show.


class Brush:
    """Text and meshes are left to each kind of output."""

    def __init__(self, renderer: RendererBase, zoom: float, height: float) -> None:
        self._renderer, self._zoom, self._height = renderer, zoom, height
        self._to_device = Affine2D().scale(zoom, -zoom).translate(0, height).frozen()
        # Not a method, which would keep a whole canvas alive until the next collection of garbage.
        self._pen = lru_cache(MOST_PENS)(partial(_new_pen, renderer, self._to_device))

    def strokes(self, marks: Iterable[Mark], region: Box | None) -> list[Stroke]:
        return [self.stroke(mark, mark.clip or region) for mark in marks]

    def stroke(self, mark: Mark, clip: Box | None) -> Stroke:
        match mark:
            case Text():
                return self._text(mark, clip)
            case Line():
                pen = self._pen(clip, mark.colour, mark.width, mark.alpha, mark.dashes)
                return partial(self._renderer.draw_path, pen, self._path(mark.points), self._to_device)
            case Dots():
                return self._dots(mark, self._pen(clip, mark.edge, mark.edge_width, mark.alpha))
            case Area():
                pen, fill = self._pen(clip, alpha=mark.alpha), to_rgba(mark.colour, mark.alpha)
                return partial(
                    self._renderer.draw_path, pen, self._path(mark.outline, mark.codes), self._to_device, fill
                )
        assert isinstance(mark, Mesh)
        return self._mesh(mark, clip)

    def _dots(self, dots: Dots, pen: GraphicsContextBase) -> Stroke:
        fill, marker = to_rgba(dots.fill, dots.alpha) if dots.fill else None, marker_of(dots.shape)
        size = dots.size * self._zoom
        if len(dots.points) == 1:  # markers land on whole pixels, and one that glides must not
            x, y = (dots.points[0] * self._zoom).tolist()
            placed = Affine2D(np.array([(size, 0, x), (0, size, self._height - y), (0, 0, 1.0)]))
            return partial(self._renderer.draw_path, pen, marker, placed, fill)
        scaled = Affine2D.from_values(size, 0, 0, size, 0, 0)
        return partial(self._renderer.draw_markers, pen, marker, scaled, self._path(dots.points), self._to_device, fill)

    def _tiles(self, mesh: Mesh, pen: GraphicsContextBase, edges: Array) -> Stroke:
        rows, columns, _ = mesh.colours.shape
        tiles: Any = (columns, rows, mesh.corners, np.zeros((1, 2)), Affine2D(), mesh.colours.reshape(-1, 4))
        smooth_and_edges: Any = (False, edges)  # smoothed tiles would show their seams
        return partial(self._renderer.draw_quad_mesh, pen, self._to_device, *tiles, *smooth_and_edges)

    def _path(self, points: Array, codes: Array | None = None) -> Path:
        return path_of(points, codes)

    def _mesh(self, mesh: Mesh, clip: Box | None) -> Stroke:
        raise NotImplementedError

    def _text(self, text: Text, clip: Box | None) -> Stroke:
        raise NotImplementedError


def _new_pen(
    renderer: RendererBase,
    to_device: Affine2D,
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
        corners = to_device.transform([(clip.left, clip.bottom), (clip.right, clip.top)])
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
