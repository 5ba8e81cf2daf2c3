"""The figure that panels draw on, measured in points from the top left."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D, Bbox

from gdanim.draw.actor import Actor
from gdanim.draw.cast import Cast
from gdanim.draw.fonts import font
from gdanim.draw.layout import BELOW, CAPTION, GAP, LEFT, MARGIN, Box
from gdanim.draw.lettering import Lettering, cell_width
from gdanim.draw.ticks import Ticks, number_ticks
from gdanim.draw.wrapping import fit_text
from gdanim.fit.problem import Range
from gdanim.media.film import Size

TICK_SIZE, LABEL_SIZE, NOTE_SIZE = 14, 15, 13
ATTEMPTS = [(1, 1), (0.9, 1), (0.8, 1), (0.7, 1), (0.68, 2), (0.58, 2)]  # share of full size, most lines


class Moment(NamedTuple):
    step: int
    since: int  # the step of the frame before; -1 in the first


Update = Callable[[Moment], Iterable[Artist]]


@dataclass(frozen=True)
class Cell:
    """A panel's place, and the runs that it shows."""

    box: Box
    actors: Sequence[Actor]
    y_axis: bool = True
    crowded: bool = False  # a neighbour stands close on either side


@dataclass(frozen=True)
class Scale:
    limits: Range
    title: str
    ticks: Callable[[Range, int], Ticks] = number_ticks


class Sheet:
    def __init__(self, cast: Cast, size: Size, zoom: float) -> None:
        self.cast, self.size, self.zoom = cast, size, zoom
        self.width, self.height = size[0] / zoom, size[1] / zoom
        inches = [(pixels + 1e-6) / (72 * zoom) for pixels in size]  # the canvas rounds down
        self.figure = Figure((inches[0], inches[1]), dpi=72 * zoom, facecolor=cast.theme.ground)
        self.canvas = FigureCanvasAgg(self.figure)
        self.points = Affine2D().scale(zoom, -zoom).translate(0, size[1])

    def snap(self, box: Box) -> Box:
        """To whole pixels, so that edges are crisp and aspect ratios exact."""
        left, top, right, bottom = (
            round(v * self.zoom) / self.zoom for v in (box.left, box.top, box.right, box.bottom)
        )
        return Box(left, top, right - left, bottom - top)

    def measure(self, text: str, size: float, bold: bool = False, math: bool = False) -> float:
        renderer = self.canvas.get_renderer()
        return float(renderer.get_text_width_height_descent(text, font(size, bold), math)[0] / self.zoom)

    def measure_mono(self, text: str, size: float) -> float:
        return sum(1 + (character >= "\u3000") for character in text) * cell_width(size * self.zoom) / self.zoom

    def mono_size(self, text: str, size: float, room: float) -> float:
        """The largest size, up to `size`, at which monospaced text fits."""
        while size > 4 and self.measure_mono(text, size) > room:
            size -= 0.5
        return size

    def fit(
        self, text: str, size: float, room: float, bold: bool = False, attempts: list[tuple[float, int]] = ATTEMPTS
    ) -> tuple[list[str], float]:
        lines, share = fit_text(text, lambda line: 1.02 * self.measure(line, size, bold), room, attempts)
        return lines, share * size

    def text(
        self, x: float, y: float, text: str, size: float, colour: str, bold: bool = False, room: float = 0, **style: Any
    ) -> float:
        """Text on a baseline, as typed. Given `room` it shrinks to fit, then wraps upward. Gives its width."""
        lines = [text]
        if room:
            lines, size = self.fit(" ".join(text.split()), size, max(room, 1), bold)
        style.setdefault("parse_math", False)
        if bold and max(text, default="") >= "\u3000":  # the Japanese font has no bold: thicken its outline
            bold, style["path_effects"] = False, [withStroke(linewidth=0.045 * size, foreground=colour)]
        for index, line in enumerate(reversed(lines)):
            rise = index * size - 2.5 * (len(lines) > 1)
            place = (x - rise, y) if style.get("rotation") else (x, y - rise)
            self.figure.text(
                *place,
                line,
                font=font(size, bold),
                color=colour,
                transform=self.points,
                rotation_mode="anchor",
                **style,
            )
        return max(self.measure(line, size, bold, style["parse_math"]) for line in lines)

    def lettering(
        self, x: float, y: float, size: float, colour: str, bold: bool = False, mono: bool = True, right: bool = False
    ) -> Lettering:
        return Lettering(x * self.zoom, self.size[1] - y * self.zoom, size * self.zoom, colour, bold, mono, right)

    def blank_axes(self, box: Box, x: Range, y: Range) -> Axes:
        corners = self.points.transform([(box.left, box.bottom), (box.right, box.top)])
        ax = Axes(self.figure, Bbox(corners).transformed(self.figure.transFigure.inverted()), xlim=x, ylim=y)
        ax.set_axis_off()
        return self.figure.add_axes(ax)

    def axes(self, cell: Cell, x: Scale, y: Scale) -> Axes:
        """Axes with quiet rules and few ticks, whose labels keep to the gutters that the layout left."""
        box, theme = cell.box, self.cast.theme
        ax = self.blank_axes(box, x.limits, y.limits)
        ax.set_axis_on()
        ax.patch.set_visible(False)
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[:].set_color(theme.rule)
        ax.tick_params(color=theme.rule, labelcolor=theme.muted, length=4, pad=3, labelleft=cell.y_axis)

        across = self._spaced(x.ticks(x.limits, int(min(box.width / 75, 8))), x.limits, cell)
        ax.set_xticks(across.values, across.labels, font=font(TICK_SIZE))
        title, centre = _with_unit(x.title, across), box.left + box.width / 2
        self.text(centre, box.bottom + BELOW - 4, title, LABEL_SIZE, theme.muted, room=box.width + 16, ha="center")

        up = y.ticks(y.limits, int(min(max(box.height / 48, 3), 6)))
        widest = max((self.measure(label, TICK_SIZE) for label in up.labels), default=1)
        shrink = min(1, (LEFT - 22) / widest)
        ax.set_yticks(up.values, up.labels, font=font(TICK_SIZE * shrink))
        if cell.y_axis:
            title, left = _with_unit(y.title, up), box.left - 13 - max(widest * shrink, 14)
            middle, room = box.top + box.height / 2, box.height + 30
            self.text(left, middle, title, LABEL_SIZE, theme.muted, room=room, ha="center", rotation=90)
        return ax

    def _spaced(self, ticks: Ticks, limits: Range, cell: Cell) -> Ticks:
        """Without the labels that would touch one another, a neighbour's or the edge."""
        spill, span = GAP / 2 - 3 if cell.crowded else MARGIN - 1.5, cell.box.width
        kept = []
        for value, label in zip(ticks.values, ticks.labels, strict=True):
            at, half = (span * (value - limits[0]) / (limits[1] - limits[0]), self.measure(label, TICK_SIZE) / 2)
            if -spill <= at - half and at + half <= span + spill:
                kept.append((value, label, at - half, at + half))
        stride = 1
        while any(b[2] - a[3] < 12 for a, b in pairwise(kept[::stride])):
            stride += 1
        return Ticks([tick[0] for tick in kept[::stride]], [tick[1] for tick in kept[::stride]], ticks.unit)


class Caption:
    """The line above a plot, which keeps words off the data: live text from the right, then notes at the left."""

    def __init__(self, sheet: Sheet, cell: Cell) -> None:
        self.sheet, self.left, self.right = sheet, cell.box.left, cell.box.right
        self.baseline, self.cell = cell.box.top - CAPTION + 13, cell

    def live(self, longest: str, colour: str, mono: bool = True, bold: bool = True) -> Lettering:
        sheet, room = self.sheet, max(self.right - self.left, 1)
        if mono:
            size = sheet.mono_size(longest, NOTE_SIZE + 1, room)
            width = sheet.measure_mono(longest, size)
        else:
            size = NOTE_SIZE * min(1, room / sheet.measure(longest, NOTE_SIZE, bold=True))
            width = sheet.measure(longest, size, bold=True)
        lettering = sheet.lettering(self.right, self.baseline, size, colour, bold, mono, right=True)
        lettering.set_visible(size >= 7)  # where there is no room for the words, the marks must do
        self.right -= width + 12
        return lettering

    def sign(self, words: str) -> Lettering:
        """Words that come and go, in the colour of the run that they are about."""
        return self.live(words, "", mono=False).showing(words)

    def notes(self, notes: Iterable[str]) -> None:
        room = self.right - self.left
        if (text := " · ".join(note for note in notes if note)) and room > 30:
            self.sheet.text(self.left, self.baseline, text, NOTE_SIZE, self.sheet.cast.theme.muted, room=room)


def _with_unit(title: str, ticks: Ticks) -> str:
    return f"{title} ({ticks.unit})" if ticks.unit else title
