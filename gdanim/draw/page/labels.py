"""Finds room for words inside a plot, clear of its lines, its markers and one another."""

from collections.abc import Iterable, Sequence

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import DOTTED, Area, Line, Mark, Text
from gdanim.draw.page.text import CENTRE, SMALL, Typesetter

GRAIN = 4  # points, of the grid that remembers what is drawn where
EDGE = 3  # points between a label and the edge of its plot
STRAYING = 0.7  # how much crowd is worth one more point of distance from the anchor
LINE = 18  # points, from one line of a label to the next
MOST_SEGMENTS = 3000
# Which side of its anchor a label takes, the best first. The page's y runs downwards.
SIDES = ((1, -1), (-1, -1), (1, 0), (-1, 0), (0, -1), (1, 1), (-1, 1), (0, 1))


class Space:
    """How crowded each part of a plot is."""

    def __init__(self, box: Box, type_: Typesetter) -> None:
        self.box, self.type = box, type_
        self.taken: list[Box] = []  # by words that stay
        self._crowd = np.zeros((int(box.height / GRAIN) + 1, int(box.width / GRAIN) + 1))
        self._sums: list[list[float]] | None = None

    def add_points(self, points: Array, weight: float = 8) -> None:
        cells = ((points[self.box.holds(points)] - self.box[:2]) / GRAIN).astype(int)
        self._crowd[cells[:, 1], cells[:, 0]] += weight
        self._sums = None

    def add_line(self, points: Array, weight: float = 1) -> None:
        stride = len(points) // MOST_SEGMENTS + 1
        points = self.box.grown(self.box.width + self.box.height).clamp(points)
        starts, moves = points[:-1:stride], np.diff(points, axis=0)[::stride]
        counts = np.nan_to_num(np.hypot(*moves.T) / GRAIN).astype(int) + 1
        segment = np.repeat(np.arange(len(counts)), counts)
        shares = (np.arange(len(segment)) - (np.cumsum(counts) - counts)[segment]) / counts[segment]
        self.add_points(starts[segment] + shares[:, None] * moves[segment], weight)

    def crowd(self, box: Box) -> float:
        if self._sums is None:
            self._sums = np.pad(self._crowd, ((1, 0), (1, 0))).cumsum(0).cumsum(1).tolist()
        left, right = int((box.left - 2 - self.box.left) / GRAIN), int((box.right + 2 - self.box.left) / GRAIN) + 1
        top, bottom = int((box.top - 2 - self.box.top) / GRAIN), int((box.bottom + 2 - self.box.top) / GRAIN) + 1
        return self._sums[bottom][right] - self._sums[bottom][left] - self._sums[top][right] + self._sums[top][left]

    def label(
        self,
        text: str,
        anchors: Iterable[Sequence[float] | Array],
        colour: str,
        *,
        size: float = SMALL,
        bold: bool = False,
        gaps: Sequence[float] = (9, 20),
        sides: Sequence[tuple[int, int]] = SIDES,
        avoid: list[Box] | None = None,
        most_crowd: float = np.inf,
        lead: float = 0,
    ) -> list[Mark]:
        """The text in the emptiest place beside any anchor, after a blank `lead`, or nothing if there is no room.

        A passing label gives the boxes to `avoid` in its frame, and joins them. Any other stays in `taken`.
        """
        width, height = lead + self.type.width(text, size, bold), 1.05 * size
        inner, others = self.box.grown(-EDGE), [*self.taken, *(avoid or ())]
        best, least = None, most_crowd
        spots = [(float(x), float(y)) for x, y in anchors]
        for gap, (x, y), (across, down) in ((gap, spot, side) for gap in gaps for spot in spots for side in sides):
            reach = gap * (0.7 if across and down else 1)
            left, top = x + across * reach + (across - 1) * width / 2, y + down * reach + (down - 1) * height / 2
            if not across:  # above or below its anchor, it may slide along the edge
                left = max(min(left, inner.right - width), inner.left)
            box = Box(left, top, left + width, top + height)
            if not (inner.contains(left, top) and inner.contains(box.right - 1e-6, box.bottom)):
                continue
            if (crowd := self.crowd(box) + STRAYING * (gap - gaps[0])) < least and not any(
                map(box.grown(1).overlaps, others)
            ):
                best, least = box, crowd
                if crowd <= STRAYING * (gap - gaps[0]):
                    break
        if best is None or not text:
            return []
        (self.taken if avoid is None else avoid).append(best)
        return [self.type.set(text, best.left + lead, best.top + 0.8 * size, colour, size, bold)]

    def at_marker(self, text: str, point: Array, colour: str, avoid: list[Box]) -> list[Mark]:
        """A live number beside a marker, or beside its arrowhead at the edge."""
        if not text or np.isnan(point).any():
            return []
        spot = point if self.box.grown(1).contains(*point) else self.box.grown(-8).clamp(point)
        return self.label(text, [spot], colour, bold=True, gaps=(11, 22, 38, 56), avoid=avoid)

    def over(self, text: str, point: Array, colour: str) -> list[Mark]:
        """At the top of the plot, with a dotted line down to the point."""
        marks: list[Mark] = []
        y = self.box.top
        for line in self.type.wrapped(text, 0.72 * self.box.width, 2):
            marks.append(words := self.type.set(line.strip(), point[0], y := y + LINE, colour, align=CENTRE))
            self.taken.append(words.box)
        ends = np.array([(point[0], y + LINE / 2), (point[0], point[1] - LINE / 2)])
        return [*marks, Line(ends, colour, 1.3, DOTTED)] if ends[0, 1] < ends[1, 1] else marks

    def corner(
        self, text: str, colour: str, bold: bool = False, avoid: list[Box] | None = None, lead: float = 0
    ) -> list[Mark]:
        """In the emptiest corner, or a line further in."""
        rows = [self.box.inset(4, down, 4, down).corners for down in (2, 22, 42)]
        sides = ((1, 1), (-1, 1), (-1, -1), (1, -1))
        spots = [corners[index] for corners in rows for index in (1, 0, 3, 2)]
        return self.label(text, spots, colour, bold=bold, gaps=(4,), sides=sides, avoid=avoid, lead=lead)


def parted(line: Array, labels: Iterable[Mark]) -> Array:
    """A line of short segments, without those that would strike through a label."""
    boxes = [label.box.grown(2) for label in labels if isinstance(label, Text)]
    lows, highs = np.minimum(line[:-1], line[1:]), np.maximum(line[:-1], line[1:])
    struck = np.zeros(len(lows), bool)
    for left, top, right, bottom in boxes:
        struck |= (lows[:, 0] < right) & (highs[:, 0] > left) & (lows[:, 1] < bottom) & (highs[:, 1] > top)
    return np.insert(line, np.flatnonzero(struck) + 1, np.nan, axis=0) if struck.any() else line


def backed(labels: Sequence[Mark], ground: str) -> list[Mark]:
    """Each on a patch of the plot's ground, so that no line under it strikes it through."""
    patches = [Area(text.box.grown(1.5).corners, ground, since=text.since) for text in labels if isinstance(text, Text)]
    return [*patches, *labels]
