"""The marks that a run leaves in any plot: its trail, its start, its marker, and the minima that it is bound for."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from gdanim.arrays import Array, Mask, Rows
from gdanim.draw.page.geometry import BREAK, Box, unit
from gdanim.draw.page.marks import Dots, Line, Mark, arrowhead
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.theme import Theme

HEAD, START, CROSS = 13, 10, 14  # sizes
STEP_DOTS = {8: 5.5, 5.5: 4.8, 3.5: 4.1, 1.5: 3.4}  # the size of the dot after a step of at least each length
LEAST_DOT_GAP, MOST_DOTS = 7, 100
RECENT, RECENT_SWINGS = 14, 2  # steps
PATCH, MOST_PASSES = 5, 3  # a step is in a knot if it shares its patches of this size with more steps than so many
WIDER = 2.6  # points, than a trail that lies on it
NOISY_PATCH, MOST_INK = 10, 50  # a noisy trail draws no more than this length in a patch of this size
MOST_SEGMENTS, MOST_CHUNKS, LEAST_CHUNK = 12_000, 150, 12


class Trail:
    """A run's line through `points`, one for each of its first steps.

    Whole stretches of it are lasting marks, so that a frame draws only the newest few segments.
    """

    def __init__(
        self, styled: StyledRun, points: Array, box: Box, width: float = 2.4, dots: bool = False, colour: str = ""
    ) -> None:
        self.styled, self.points, self.box, self.width = styled, points, box, width
        self.colour = colour or styled.colour
        # A noisy path ties itself in knots, so only its last steps are drawn in full colour.
        self._fades = dots and styled.run.noisy
        self._rows, self._pen_down = _worth_drawing(points, box)
        drawn = points[self._rows]
        self._knotted = _knotted(drawn, box) if dots and not self._fades else np.zeros(len(drawn), bool)
        self._hatched = _hatched(drawn, self._knotted)
        self._full = _sparse(drawn) if self._fades else ~self._knotted
        self._dots = _dot_sizes(drawn) * ~self._knotted * dots
        # A wide trail is laid down at once, so that later runs are drawn over it.
        self._chunk = max(LEAST_CHUNK if width < 2 + WIDER else 1, len(self._rows) // MOST_CHUNKS)

    def lasting(self) -> list[Mark]:
        marks = []
        for end in range(self._chunk, len(self._rows), self._chunk):
            for mark in self._stretch(end - self._chunk, end):
                mark.since = self.styled.times[self._rows[end]]
                marks.append(mark)
        return marks

    def newest(self, index: int, head: Array) -> list[Mark]:
        """From the end of the lasting marks to the head, which has passed the point `index`."""
        end = self.place_of(index)
        marks = self._stretch(end - end % self._chunk, end, head if index < len(self.points) - 1 else None)
        if (self._fades or self.is_knotted(index)) and index < len(self.points):
            first = max(index - (RECENT if self._fades else RECENT_SWINGS), 0)
            recent = np.concatenate([self.points[first : index + 1], head[None]])
            marks.append(Line(recent, self.colour, self.width, clip=self.box))
        return marks

    def place_of(self, index: int) -> int:
        """Among the points that are drawn."""
        return int(self._rows.searchsorted(index, "right")) - 1

    def is_knotted(self, index: int) -> bool:
        return bool(self._knotted[self.place_of(index)])

    def whole(self) -> list[Mark]:
        return self._stretch(0, len(self._rows) - 1)

    def outline(self, start: int = 0, end: int | None = None, drawn: Mask | None = None) -> Array:
        """`drawn` tells, for each point, whether the segment that leads to it is."""
        part = slice(start, None if end is None else end + 1)
        points, down = self.points[self._rows[part]], self._pen_down[part] & (True if drawn is None else drawn[part])
        return points if down[1:].all() else np.insert(points, np.flatnonzero(~down[1:]) + 1, BREAK, axis=0)

    def _stretch(self, start: int, end: int, head: Array | None = None) -> list[Mark]:
        line = self.outline(start, end, self._full)
        line = line if head is None else np.concatenate([line, head[None]])
        if self._fades:
            return [Line(line, self.colour, 0.5 * self.width, alpha=0.5, clip=self.box)]
        marks: list[Mark] = [Line(line, self.colour, self.width, clip=self.box)] if len(line) > 1 else []
        if self._hatched[start + 1 : end + 1].any():
            knot = self.outline(start, end, self._hatched)
            marks.insert(0, Line(knot, self.colour, 1, alpha=0.65, clip=self.box, gid="knot"))
        rows, sizes = self._rows[start : end + 1], self._dots[start : end + 1]
        for size in sorted(set(sizes.tolist()) - {0}):
            marks.append(Dots(self.points[rows[sizes == size]], size, self.colour, clip=self.box))
        return marks


def _patches(points: Array, size: float) -> Rows:
    """A number for each point, the same for those in one square of this size."""
    return np.asarray(np.rint(np.nan_to_num(points) / size).astype(np.int64) @ (1 << 15, 1))


def _worth_drawing(points: Array, box: Box) -> tuple[Rows, Mask]:
    """The rows that add something to the line, and whether a segment leads to each from the one before."""
    cells = _patches(box.grown(2000).clamp(points), 1 / 1.5)
    moves = np.append(True, cells[1:] != cells[:-1])
    moves[-1] = True
    rows = np.flatnonzero(moves)
    if len(rows) < 500:
        return rows, np.ones(len(rows), bool)
    # A long run goes over the same ground again and again.
    fresh = np.sort(np.unique((cells[rows[:-1]] << 31) + cells[rows[1:]], return_index=True)[1])
    if len(fresh) > MOST_SEGMENTS:
        fresh = np.append(fresh[: MOST_SEGMENTS // 2], fresh[MOST_SEGMENTS // 2 :: 2 * len(fresh) // MOST_SEGMENTS])
    kept, pen_down = np.zeros((2, len(rows)), bool)
    kept[fresh] = kept[fresh + 1] = pen_down[fresh + 1] = True
    return rows[kept], pen_down[kept]


def _knotted(points: Array, box: Box) -> Mask:
    """For each point: whether the step to it turns back over ground that many other steps cross."""
    moves = np.nan_to_num(np.diff(box.clamp(points), axis=0))
    lengths = np.hypot(*moves.T)
    turns = np.append(False, (moves[1:] * moves[:-1]).sum(axis=1) < 0)[: len(moves)]
    swings = np.flatnonzero((turns | np.roll(turns, -1)) & (lengths > PATCH / 2))
    counts = (lengths[swings] / PATCH).round().astype(int).clip(1)
    swing = np.repeat(np.arange(len(swings)), counts)
    shares = (np.arange(len(swing)) - (np.cumsum(counts) - counts)[swing] + 0.5) / counts[swing]
    spots = box.clamp(points)[swings[swing]] + shares[:, None] * moves[swings[swing]]
    _, patch, passes = np.unique(_patches(spots, PATCH), return_inverse=True, return_counts=True)
    knotted = np.zeros(len(points), bool)
    knotted[swings + 1] = np.bincount(swing, passes[patch], len(swings)) > MOST_PASSES * counts
    return knotted


def _hatched(points: Array, knotted: Mask) -> Mask:
    """The steps of a knot that are drawn: the first whose middle is in each patch. All of them would make a blot."""
    rows, hatched = np.flatnonzero(knotted), np.zeros(len(points), bool)
    middles = (points[rows] + points[rows - 1]) / 2
    hatched[rows[np.unique(_patches(middles, PATCH), return_index=True)[1]]] = True
    return hatched


def _sparse(points: Array) -> Mask:
    """The steps of a noisy path that are drawn: each, until its patch has had its share of ink."""
    patches = _patches((points[1:] + points[:-1]) / 2, NOISY_PATCH)
    order = np.argsort(patches, kind="stable")
    patches, lengths = patches[order], np.nan_to_num(np.hypot(*np.diff(points, axis=0).T))[order]
    before, drawn = np.cumsum(lengths) - lengths, np.ones(len(points), bool)
    drawn[order + 1] = before - before[patches.searchsorted(patches)] < MOST_INK
    return drawn


def nested_widths(paths: Mapping[StyledRun, Array], box: Box) -> dict[StyledRun, float]:
    """A trail is wider than those that later go the same way, so that it shows on both sides of them."""
    lines = {styled: box.clamp(np.nan_to_num(points)) for styled, points in paths.items()}
    marks = {styled: _waypoints(line) for styled, line in lines.items()}

    def buries(later: StyledRun, earlier: StyledRun) -> bool:
        (points, rows), (others, other_rows) = marks[earlier], marks[later]
        gaps = np.linalg.norm(points[:, None] - others, axis=-1)
        is_after = later.times[other_rows[gaps.argmin(axis=1)]] > earlier.times[rows]
        return bool(np.mean((gaps.min(axis=1) < PATCH) & is_after) > 0.5)

    smooth = [styled for styled in paths if not (styled.run.noisy or styled.diverges)]
    covers = {styled: sum(buries(other, styled) for other in smooth if other is not styled) for styled in smooth}
    return {styled: 2 + WIDER * min(covers.get(styled, 0), 2) for styled in paths}


def _waypoints(line: Array) -> tuple[Array, Rows]:
    """Points along a line, one at most in each patch, and the row that leads to each."""
    walked = np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T)))
    evenly = np.linspace(0, walked[-1], 200)
    points = np.column_stack([np.interp(evenly, walked, axis) for axis in line.T])
    firsts = np.unique(_patches(points, PATCH), return_index=True)[1]
    return points[firsts], walked.searchsorted(evenly[firsts])


def until_out(points: Array, box: Box) -> Array:
    """Once both ends of a step are outside, further steps would only scribble across the plot."""
    outside = ~box.holds(points)
    both = np.flatnonzero(outside[:-1] & outside[1:] & np.logical_or.accumulate(~outside)[:-1])
    return points[: both[0] + 1] if len(both) else points


def _dot_sizes(points: Array) -> Array:
    """Dots get smaller as the steps shorten, until they merge with the line. So many as would bury it are left out."""
    lengths = np.append(0, np.hypot(*np.diff(points, axis=0).T))
    sizes = np.select([lengths > gap for gap in STEP_DOTS], list(STEP_DOTS.values()), 0)
    return np.asarray(sizes * (np.cumsum(sizes > 0) <= MOST_DOTS))


def head(styled: StyledRun, point: Array, box: Box, theme: Theme) -> list[Mark]:
    """The run's marker or, if that is off the chart, an arrowhead at the edge that points to it."""
    if box.grown(1).contains(*point):
        return [Dots(point[None], HEAD, styled.colour, theme.ground, 1.5, styled.shape, gid="head")]
    if np.isnan(point).any():
        return []
    return [pointer(*box.grown(-2).way_out(np.array(box.centre), point), styled.colour)]


def head_of_graph(styled: StyledRun, point: Array, box: Box, theme: Theme, colour: str) -> list[Mark]:
    """The same where the height is a value, so that off the chart means above or below."""
    if box.grown(1).contains(*point):
        return [Dots(point[None], HEAD - 1, colour, theme.ground, 1.5, styled.shape, gid="head")]
    if np.isnan(point).any():
        return []
    tip = box.inset(7, 1, 7, 1).clamp(point)
    return [pointer(tip, np.array([0, 1 if point[1] > box.bottom else -1]), colour)]


def pointer(tip: Array, heading: Array, colour: str) -> Mark:
    return replace(arrowhead(tip, heading, HEAD + 1, colour), gid="off the chart")


def room_of(point: Array) -> Box:
    """That a marker takes, for labels to keep clear of."""
    return Box.around(float(point[0]), float(point[1]), HEAD // 2)


def start(point: Array, colour: str, box: Box, theme: Theme) -> list[Mark]:
    return [Dots(point[None], START, theme.ground, colour, 2, gid="start")] if box.contains(*point) else []


def crosses(points: Array, colour: str, box: Box) -> list[Mark]:
    inside = points[box.holds(points)]
    return [Dots(point[None], CROSS, colour, shape="minimum", gid="optimum") for point in inside]


def leaving(before: Array, last: Array, colour: str) -> list[Mark]:
    """An arrowhead where a trail runs off the edge."""
    heading = unit(last - before)
    return [pointer(last + 10 * heading, heading, colour)]
