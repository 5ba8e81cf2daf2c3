"""Turns the marks of one moment into an ordinary matplotlib figure: real axes, lines and text."""

from itertools import count

import numpy as np
from matplotlib import text as mtext
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox

from gdanim.arrays import Array
from gdanim.draw.composition import Composition
from gdanim.draw.moment import Moment
from gdanim.draw.output.brush import SEAM, marker_of, path_of
from gdanim.draw.page.axes import View
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Area, Dots, Line, Mark, Mesh, Text
from gdanim.draw.panels import PANELS
from gdanim.draw.panels.base import Panel
from gdanim.draw.part import Page


@np.errstate(all="ignore")
def figure_of(composition: Composition, moment: Moment) -> Figure:
    builder = _Builder(composition.page)
    for part in composition.parts:
        marks = part.marks(moment)
        if isinstance(part, Panel):
            builder.add_panel(PANELS[part.cell.panel].label or part.cell.panel, part.view_at(moment.time), marks)
        else:
            for mark in marks:
                builder.figure.add_artist(builder.artist(mark, None, builder.on_page))
    return builder.figure


def _blank_figure(page: Page) -> Figure:
    width, height = ((pixels + 1e-6) / (72 * page.zoom) for pixels in page.size)  # the canvas rounds down
    figure = Figure((width, height), dpi=72 * page.zoom, facecolor=page.picture.theme.ground)
    figure.set_layout_engine("none")
    FigureCanvasAgg(figure)
    return figure


class _Builder:
    def __init__(self, page: Page) -> None:
        self.fonts, self.figure = page.type.fonts, _blank_figure(page)
        self.to_fractions = Affine2D().scale(1 / page.box.width, -1 / page.box.height).translate(0, 1)
        self.on_page = self.to_fractions + self.figure.transFigure
        self._order = count()

    def add_panel(self, label: str, view: View, marks: list[Mark]) -> None:
        axes = self.figure.add_axes(Axes(self.figure, self._fractions(view.box), label=label, frameon=False))
        for axis, set_scale in ((view.x, axes.set_xscale), (view.y, axes.set_yscale)):
            if axis.spacing == "log-steps":
                set_scale("function", functions=(lambda steps: np.log1p(np.maximum(steps, -0.999)), np.expm1))
            elif axis.spacing == "log":
                set_scale("log")
        axes.set(xlim=view.x.limits, ylim=view.y.limits, xticks=[], yticks=[])
        axes.minorticks_off()
        titles = {"xlabel": axes.xaxis, "ylabel": axes.yaxis}
        for mark in marks:
            if isinstance(mark, Text) and mark.gid in titles:  # so that set_xlabel replaces it
                self._style(titles[mark.gid].label, mark)
                titles[mark.gid].set_label_coords(mark.x, mark.y, self.on_page)
            else:
                artist = self.artist(mark, view, axes.transData)
                axes.add_artist(artist)
                artist.set_clip_path(None)

    def artist(self, mark: Mark, view: View | None, transform: Transform) -> Artist:
        def values(points: Array) -> Array:
            return view.values_at(points) if view else points

        artist: Artist
        match mark:
            case Text():
                artist, transform = self._style(mtext.Text(mark.x, mark.y), mark), self.on_page
            case Line():
                artist = _line(values(mark.points), mark)
            case Dots():
                artist = _dots(values(mark.points), mark)
            case Area():
                outline = path_of(values(mark.outline), mark.codes)
                artist = PathPatch(outline, facecolor=mark.colour, edgecolor="none", linewidth=0, alpha=mark.alpha)
            case Mesh():
                colours = mark.colours.reshape(-1, 4)
                artist = QuadMesh(values(mark.corners), facecolors=colours, edgecolors=colours, linewidths=SEAM)
        # All lie under whatever the user adds.
        artist.set(transform=transform, gid=mark.gid, zorder=1 - 1 / (2 + next(self._order)), snap=False)
        artist.set_clip_on(mark.clip is not None)
        if mark.clip:
            artist.set_clip_box(TransformedBbox(self._fractions(mark.clip), self.figure.transFigure))
        return artist

    def _fractions(self, box: Box) -> Bbox:
        return Bbox(self.to_fractions.transform([(box.left, box.bottom), (box.right, box.top)]))

    def _style(self, artist: mtext.Text, mark: Text) -> mtext.Text:
        font = self.fonts.font(mark.text, mark.bold)
        artist.set(text=self.fonts.drawable(mark.text), fontproperties=font.properties(mark.size))
        if font.thickening:
            artist.set_path_effects([withStroke(linewidth=font.thickening * mark.size)])
        artist.set(color=mark.colour, ha="left", va="baseline", rotation=0, parse_math=False, usetex=False)
        return artist


def _line(values: Array, mark: Line) -> Line2D:
    line = Line2D(*values.T, color=mark.colour, linewidth=mark.width, alpha=mark.alpha, marker="", linestyle="-")
    line.set(solid_capstyle="round", dash_capstyle="round", solid_joinstyle="round")
    if mark.dashes:
        line.set_dashes([length / mark.width for length in mark.dashes])
    return line


def _dots(values: Array, mark: Dots) -> Line2D:
    marker = marker_of(mark.shape)
    size = 2 * mark.size * float(np.abs(marker.vertices).max())  # matplotlib scales a marker by its reach
    dots = Line2D(*values.T, linestyle="", marker=marker, markersize=size, alpha=mark.alpha)
    dots.set(mfc=mark.fill or "none", mec=mark.edge or "none", mew=mark.edge_width if mark.edge else 0)
    return dots
