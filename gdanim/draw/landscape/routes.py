"""A run's trail on a map. There it may cross itself and others, so it is thinned where it would make a blot."""

from collections.abc import Mapping

import numpy as np

from gdanim.arrays import Array, Mask, Rows
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Dots, Line, Mark
from gdanim.draw.panels.trail import MOST_CHUNKS, Trail, patches_of
from gdanim.draw.runs import StyledRun

STEP_DOTS = {8: 5.5, 5.5: 4.8, 3.5: 4.1, 1.5: 3.4}  # the size of the dot after a step of at least each length
MOST_DOTS = 100
RECENT, RECENT_SWINGS = 14, 2  # steps
PATCH, MOST_PASSES = 5, 3  # a step is in a knot if it shares its patches of this size with more steps than so many
THIN, WIDER = 1.6, 2.2  # points: of a trail among others, and for each that will lie on it
NOISY_PATCH, MOST_INK = 10, 50  # a noisy trail draws no more than this length in a patch of this size


def route_of(styled: StyledRun, points: Array, box: Box, width: float, dots: bool) -> Trail:
    if styled.diverges:
        points, width = _until_out(points, box), 1.7
    return NoisyRoute(styled, points, box, width) if styled.run.noisy else Route(styled, points, box, width, dots)


class Route(Trail):
    """With a dot for each step, if it has `dots`. Where it swings to and fro over one spot, it is only hatched."""

    def __init__(self, styled: StyledRun, points: Array, box: Box, width: float, dots: bool) -> None:
        super().__init__(styled, points, box, width, styled.colour)
        drawn = self.points[self.rows]
        self._knotted = _knotted(drawn, box)
        self._clear = ~self._knotted
        self._hatched = _hatched(drawn, self._knotted)
        self._dots = _dot_sizes(drawn) * self._clear * dots
        if width >= THIN + WIDER:  # laid down at once, so that later runs are drawn over it
            self.chunk = len(drawn) // MOST_CHUNKS + 1

    def is_knotted(self, index: int) -> bool:
        return bool(self._knotted[self.place_of(index)])

    def newest(self, index: int, head: Array) -> list[Mark]:
        return super().newest(index, head) + (
            _recent(self, index, head, RECENT_SWINGS) if self.is_knotted(index) else []
        )

    def stretch(self, start: int, end: int, head: Array | None = None) -> list[Mark]:
        marks: list[Mark] = []
        if self._hatched[start + 1 : end + 1].any():
            knot = self.outline(start, end, self._hatched)
            marks.append(Line(knot, self.colour, 1, alpha=0.65, clip=self.box, gid="knot"))
        if len(line := self.outline(start, end, self._clear, head)) > 1:
            marks.append(Line(line, self.colour, self.width, clip=self.box))
        rows, sizes = self.rows[start : end + 1], self._dots[start : end + 1]
        for size in sorted(set(sizes.tolist()) - {0}):
            marks.append(Dots(self.points[rows[sizes == size]], size, self.colour, clip=self.box))
        return marks


class NoisyRoute(Trail):
    """It is one tangle, so it is faint but for its last steps."""

    def __init__(self, styled: StyledRun, points: Array, box: Box, width: float) -> None:
        super().__init__(styled, points, box, width, styled.colour)
        self._drawn = _sparse(self.points[self.rows])

    def newest(self, index: int, head: Array) -> list[Mark]:
        return super().newest(index, head) + _recent(self, index, head, RECENT)

    def stretch(self, start: int, end: int, head: Array | None = None) -> list[Mark]:
        return [
            Line(self.outline(start, end, self._drawn, head), self.colour, self.width / 2, alpha=0.5, clip=self.box)
        ]


def _recent(trail: Trail, index: int, head: Array, steps: int) -> list[Mark]:
    """Its last steps in full, unless it is followed no further."""
    points = np.concatenate([trail.points[max(index - steps, 0) : index + 1], head[None]])
    return [Line(points, trail.colour, trail.width, clip=trail.box)] if index < len(trail.points) else []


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
    _, patch, passes = np.unique(patches_of(spots, PATCH), return_inverse=True, return_counts=True)
    knotted = np.zeros(len(points), bool)
    knotted[swings + 1] = np.bincount(swing, passes[patch], len(swings)) > MOST_PASSES * counts
    return knotted


def _hatched(points: Array, knotted: Mask) -> Mask:
    """The steps of a knot that are drawn: the first whose middle is in each patch. All of them would make a blot."""
    rows, hatched = np.flatnonzero(knotted), np.zeros(len(points), bool)
    middles = (points[rows] + points[rows - 1]) / 2
    hatched[rows[np.unique(patches_of(middles, PATCH), return_index=True)[1]]] = True
    return hatched


def _sparse(points: Array) -> Mask:
    """The steps of a noisy path that are drawn: each, until its patch has had its share of ink."""
    patches = patches_of((points[1:] + points[:-1]) / 2, NOISY_PATCH)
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
    return {styled: THIN + WIDER * min(covers.get(styled, 0), 2) for styled in paths}


def _waypoints(line: Array) -> tuple[Array, Rows]:
    """Points along a line, one at most in each patch, and the row that leads to each."""
    walked = np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T)))
    evenly = np.linspace(0, walked[-1], 200)
    points = np.column_stack([np.interp(evenly, walked, axis) for axis in line.T])
    firsts = np.unique(patches_of(points, PATCH), return_index=True)[1]
    return points[firsts], walked.searchsorted(evenly[firsts])


def _until_out(points: Array, box: Box) -> Array:
    """Once both ends of a step are outside, further steps would only scribble across the plot."""
    outside = ~box.holds(points)
    both = np.flatnonzero(outside[:-1] & outside[1:] & np.logical_or.accumulate(~outside)[:-1])
    return points[: both[0] + 1] if len(both) else points


def _dot_sizes(points: Array) -> Array:
    """Dots get smaller as the steps shorten, until they merge with the line. So many as would bury it are left out."""
    lengths = np.append(0, np.hypot(*np.diff(points, axis=0).T))
    sizes = np.select([lengths > gap for gap in STEP_DOTS], list(STEP_DOTS.values()), 0)
    return np.asarray(sizes * (np.cumsum(sizes > 0) <= MOST_DOTS))
