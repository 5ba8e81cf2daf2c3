"""Where everything goes, in points from the top left. A point is a pixel at 960x540."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from gdanim.draw.panels import PANELS
from gdanim.media.film import Size

MARGIN = 24
LEFT, BELOW, CAPTION = 64, 42, 20  # round a plot: its y axis, its x axis, its notes
GAP = 26  # between columns that share a y axis
CARD, CARD_WIDTH = 44, 300  # a run's name and numbers
NARROW, TALL_CARD = 225, 61  # a narrower card gives its verdict a line of its own
STRIP, TEXT = 112, 170
SMALLEST = 105  # of a plot's sides; below it everything is drawn smaller instead


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(self.left + left, self.top + top, self.width - left - right, self.height - top - bottom)

    def grid(self, count: int, across: int, gap: float = 0) -> list["Box"]:
        width, height = (self.width + gap) / across, self.height / math.ceil(count / across)
        places = (divmod(index, across) for index in range(count))
        return [Box(self.left + column * width, self.top + row * height, width - gap, height) for row, column in places]


@dataclass(frozen=True)
class Slot:
    panel: str
    box: Box  # inside the axes
    run: int | None = None  # None shows every run
    y_axis: bool = True


@dataclass(frozen=True)
class Layout:
    slots: list[Slot] = field(default_factory=list)
    cards: list[Box] = field(default_factory=list)  # one for each run of a comparison

    def __add__(self, other: "Layout") -> "Layout":
        return Layout(self.slots + other.slots, self.cards + other.cards)

    @property
    def room(self) -> float:
        """The size of its most cramped panel, as the side of a square plot."""
        wanted = {"plot": (1.2, 1), "strip": (1.0, 0.2), "text": (2.4, 0.9)}
        sides = [(slot.box, wanted[PANELS[slot.panel].shape]) for slot in self.slots]
        return min(min(box.width / width, box.height / height) for box, (width, height) in sides)


@dataclass(frozen=True)
class Contents:
    panels: Sequence[str]
    runs: int
    columns: bool  # each run has plots of its own
    shared_y: bool  # and they have the same limits

    @property
    def plots(self) -> list[str]:
        return [name for name in self.panels if PANELS[name].shape == "plot"]

    @property
    def extras(self) -> list[str]:
        return [name for name in self.panels if name not in self.plots]

    @property
    def legend(self) -> int:
        return self.runs if self.runs > 1 and not self.columns else 0


def pixels_per_point(size: Size, contents: Contents) -> float:
    """Text keeps pace with a large picture, lags in a small one to stay legible, and yields to a crowd."""
    width, height = size
    ratio = math.sqrt(width * height / (960 * 540))
    zoom = min(ratio if ratio > 1 else ratio**0.65, width / 520, height / 330)
    while arrange(body(width / zoom, height / zoom, 100), contents).room < SMALLEST:
        zoom *= 0.95
    return zoom


def body(width: float, height: float, header: float) -> Box:
    return Box(0, 0, width, height).inset(left=12, top=header, right=MARGIN, bottom=8)


def arrange(area: Box, contents: Contents) -> Layout:
    """The roomier of two plans: the cost, equation and legend in bands across, or in a column beside."""
    bands = _in_bands(area, contents)
    if not contents.plots or not (contents.extras or contents.legend) or area.width < area.height:
        return bands
    beside = _beside(area, contents)
    # Alone in a band, a plot would be long and flat.
    alone = len(contents.plots) == 1 and not contents.columns
    return beside if beside.room > (0.8 if alone else 1.1) * bands.room else bands


def _in_bands(area: Box, contents: Contents) -> Layout:
    layout, area = _legend(area, contents.legend)
    if extras := contents.extras:
        across = len(extras) if area.width > 800 else 1
        heights = [
            TEXT if PANELS[name].shape == "text" else max(STRIP + 14 * (contents.runs > 1), 0.17 * area.height)
            for name in extras
        ]
        wanted = max(heights) if across > 1 else sum(heights)
        height = min(wanted, 0.5 * area.height) if contents.plots else area.height
        band = area.inset(top=area.height - height)
        layout += _extras(band, extras, across if contents.plots else 1)
        area = area.inset(bottom=height)
    return _plots(area, contents) + layout if contents.plots else layout


def _beside(area: Box, contents: Contents) -> Layout:
    blocks = len(contents.plots) * (contents.runs if contents.columns else 1)
    share = 1 / (blocks + 1) if blocks > 1 else 0.47 if "equation" in contents.panels else 0.42
    width = max(share * area.width, CARD_WIDTH + 20 if contents.legend else 250)
    layout, side = _legend(area.inset(left=area.width - width + 10), contents.legend)
    if contents.extras:
        layout += _extras(side.inset(top=0 if contents.legend else CAPTION - 10), contents.extras, 1)
    return _plots(area.inset(right=width), contents) + layout


def _legend(area: Box, runs: int) -> tuple[Layout, Box]:
    """Cards along the top, and what is left below them."""
    if not runs:
        return Layout(), area
    rows = math.ceil(runs / max(1, int(area.width // CARD_WIDTH)))
    band = replace(area, height=rows * CARD).inset(left=MARGIN - 12)
    return Layout(cards=band.grid(runs, math.ceil(runs / rows), gap=14)), area.inset(top=rows * CARD + 4)


def _extras(area: Box, names: Sequence[str], across: int) -> Layout:
    slots = []
    for name, cell in zip(names, area.grid(len(names), across, gap=12), strict=True):
        is_text = PANELS[name].shape == "text"
        slots.append(Slot(name, cell.inset(left=MARGIN - 12, top=6) if is_text else cell.inset(LEFT, 10, 0, BELOW)))
    return Layout(slots)


def _plots(area: Box, contents: Contents) -> Layout:
    if not contents.columns:
        return max(
            (_block(area, contents.plots, across) for across in range(len(contents.plots), 0, -1)),
            key=lambda layout: layout.room,
        )
    shapes = ((runs, plots) for runs in range(contents.runs, 0, -1) for plots in {1, len(contents.plots)})
    # A grid with holes in it has to be much roomier to be worth them.
    filled = {runs: contents.runs / (runs * math.ceil(contents.runs / runs)) for runs in range(1, contents.runs + 1)}
    options = [(_columns(area, contents, runs, plots), filled[runs]) for runs, plots in shapes]
    return max(options, key=lambda option: option[0].room - 300 * (1 - option[1]))[0]


def _block(area: Box, names: Sequence[str], across: int) -> Layout:
    cells = area.grid(len(names), across, gap=18)
    return Layout([Slot(name, cell.inset(LEFT, CAPTION, 0, BELOW)) for name, cell in zip(names, cells, strict=True)])


def _columns(area: Box, contents: Contents, across: int, plots_across: int) -> Layout:
    """A block for each run, under its card. Blocks in a row that have the same limits share one y axis."""
    shared = contents.shared_y and plots_across == 1
    blocks = area.inset(left=LEFT if shared else 0).grid(contents.runs, across, gap=GAP if shared else 18)
    layout = Layout()
    for run, block in enumerate(blocks):
        block = block.inset(left=-LEFT) if shared else block
        card = replace(block, height=CARD if block.width - LEFT >= NARROW else TALL_CARD).inset(left=LEFT)
        slots = _block(block.inset(top=card.height - 2), contents.plots, plots_across).slots
        slots = [replace(slot, run=run, y_axis=not shared or run % across == 0) for slot in slots]
        layout += Layout(slots, [card])
    return layout
