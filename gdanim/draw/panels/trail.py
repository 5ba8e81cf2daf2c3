"""The line that a run leaves behind it in a plot."""

import numpy as np

from gdanim.arrays import Array, Mask, Rows
from gdanim.draw.page.geometry import BREAK, Box
from gdanim.draw.page.marks import Line, Mark
from gdanim.draw.runs import StyledRun

MOST_SEGMENTS, MOST_CHUNKS, LEAST_CHUNK = 12_000, 150, 12


class Trail:
    """A run's line through `points`, one for each of its first steps.

    Whole stretches of it are lasting marks, so that a frame draws only the newest few segments.
    """

    def __init__(self, styled: StyledRun, points: Array, box: Box, width: float, colour: str) -> None:
        self.styled, self.points, self.box, self.width, self.colour = styled, points, box, width, colour
        self.rows, self._pen_down = _worth_drawing(points, box)
        self.chunk = max(LEAST_CHUNK, len(self.rows) // MOST_CHUNKS)

    def lasting(self) -> list[Mark]:
        marks = []
        for end in range(self.chunk, len(self.rows), self.chunk):
            for mark in self.stretch(end - self.chunk, end):
                mark.since = self.styled.times[self.rows[end]]
                marks.append(mark)
        return marks

    def newest(self, index: int, head: Array) -> list[Mark]:
        """From the end of the lasting marks to the head, which has passed the point `index`."""
        end = self.place_of(index)
        return self.stretch(end - end % self.chunk, end, head if index < len(self.points) - 1 else None)

    def whole(self) -> list[Mark]:
        return self.stretch(0, len(self.rows) - 1)

    def place_of(self, index: int) -> int:
        """Among the points that are drawn."""
        return int(self.rows.searchsorted(index, "right")) - 1

    def is_knotted(self, index: int) -> bool:
        """Whether it swings to and fro there."""
        return False

    def outline(
        self, start: int = 0, end: int | None = None, drawn: Mask | None = None, head: Array | None = None
    ) -> Array:
        """`drawn` tells, for each point, whether the segment that leads to it is."""
        part = slice(start, None if end is None else end + 1)
        points, down = self.points[self.rows[part]], self._pen_down[part] & (True if drawn is None else drawn[part])
        points = points if down[1:].all() else np.insert(points, np.flatnonzero(~down[1:]) + 1, BREAK, axis=0)
        return points if head is None else np.concatenate([points, head[None]])

    def stretch(self, start: int, end: int, head: Array | None = None) -> list[Mark]:
        line = self.outline(start, end, head=head)
        return [Line(line, self.colour, self.width, clip=self.box)] if len(line) > 1 else []


def patches_of(points: Array, size: float) -> Rows:
    """A number for each point, the same for those in one square of this size."""
    return np.asarray(np.rint(np.nan_to_num(points) / size).astype(np.int64) @ (1 << 15, 1))


def _worth_drawing(points: Array, box: Box) -> tuple[Rows, Mask]:
    """The rows that add something to the line, and whether a segment leads to each from the one before."""
    cells = patches_of(box.grown(2000).clamp(points), 1 / 1.5)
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
