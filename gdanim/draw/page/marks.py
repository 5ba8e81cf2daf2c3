"""The five kinds of thing that a picture is made of. They only describe; `output` draws them."""

from dataclasses import KW_ONLY, dataclass
from functools import cache

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.page.geometry import Box, unit

DASHED, DOTTED = (5.0, 4.0), (0.5, 5.0)


@dataclass(eq=False, slots=True)
class Mark:
    _: KW_ONLY
    clip: Box | None = None
    gid: str | None = None  # its name in a figure
    since: float = -np.inf  # for a mark that stays: the time at which it appears


@dataclass(eq=False, slots=True)
class Line(Mark):
    points: Array  # a row of NaN lifts the pen
    colour: str
    width: float
    dashes: tuple[float, float] | None = None
    alpha: float = 1


@dataclass(eq=False, slots=True)
class Dots(Mark):
    points: Array
    size: float
    fill: str | None
    edge: str | None = None
    edge_width: float = 1
    shape: str = "circle"
    alpha: float = 1


@dataclass(eq=False, slots=True)
class Area(Mark):
    outline: Array
    colour: str
    codes: Array | None = None  # matplotlib's, if it has several outlines
    alpha: float = 1


@dataclass(eq=False, slots=True)
class Mesh(Mark):
    """Four-sided tiles, painted row by row."""

    corners: Array  # by row, column and axis
    colours: Array  # RGBA from 0 to 1, of each tile


@dataclass(eq=False, slots=True)
class Text(Mark):
    text: str
    x: float  # of its left end
    y: float  # of its baseline
    width: float
    size: float
    colour: str
    bold: bool

    @property
    def box(self) -> Box:
        return Box(self.x, self.y - 0.8 * self.size, self.x + self.width, self.y + 0.25 * self.size)


def arrow(tail: Array, tip: Array, colour: str, width: float = 2, clip: Box | None = None) -> list[Mark]:
    length = float(np.hypot(*(tip - tail)))
    if not 2 < length < np.inf:
        return []
    heading, size = unit(tip - tail), min(3.5 + 3 * width, 0.7 * length)
    shaft = Line(np.array([tail, tip - 0.8 * size * heading]), colour, width, clip=clip, gid="arrow")
    return [shaft, arrowhead(tip, heading, size, colour, clip)]


def arrowhead(tip: Array, heading: Array, size: float, colour: str, clip: Box | None = None) -> Area:
    base, across = tip - size * heading, 0.42 * size * np.array([-heading[1], heading[0]])
    return Area(np.array([tip, base + across, base - across]), colour, clip=clip)


@cache
def outline_of(shape: str) -> Array:
    """A marker of size 1, with y upwards. All have about the area of the circle."""

    def polygon(radii: list[float], turn: float = 0) -> Array:
        angles = np.radians(turn) + np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
        return np.column_stack([radii * np.sin(angles), radii * np.cos(angles)])

    def bars(half: float, reach: float, turn: float) -> Array:
        arm = np.array([-half + reach * 1j, half + reach * 1j, half + half * 1j])
        points = np.concatenate([arm * (-1j) ** k for k in range(4)]) * np.exp(1j * np.radians(turn))
        return np.column_stack([points.real, points.imag])

    triangles = {"up": 0, "right": 90, "down": 180, "left": 270}
    shapes = {name: polygon([0.68] * 3, turn) for name, turn in triangles.items()}
    return (
        shapes
        | {
            "circle": polygon([0.5] * 28),
            "square": polygon([0.64] * 4, 45),
            "diamond": polygon([0.64] * 4),
            "pentagon": polygon([0.57] * 5),
            "hexagon": polygon([0.54] * 6),
            "star": polygon([0.74, 0.36] * 5),
            "plus": bars(0.2, 0.58, 0),
            "cross": bars(0.2, 0.58, 45),
            "minimum": bars(0.07, 0.5, 0),
        }
    )[shape]
