"""The hypothesis, the cost and the update rule, with this step's numbers filled in."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from gdanim.draw.moment import Moment
from gdanim.draw.page import maths
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import Area, Mark
from gdanim.draw.page.text import LARGE, MEDIUM, SMALL, TITLE
from gdanim.draw.panels.base import Panel, Scenery
from gdanim.draw.panels.equation.rules import Row, Sum, rows_of, sums_of
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun

PAD, GAP = 12, 26
LINE, TALL_LINE = 1.5, 2.5  # times the size of the type
SUMS_BEFORE = {1: 4, 2: 2, 3: 2, 4: 1, 5: 1, 6: 0}  # how many lines of numbers are kept before a row of each need


class Arrangement(NamedTuple):
    """One way to fill the panel."""

    rows: list[Row]
    sums: list[Sum]
    size: float
    indent: float  # for the labels; 0 for none
    beside: float  # where the sums start; 0 if they go under the rows

    @property
    def heights(self) -> tuple[float, float]:
        rows = sum(TALL_LINE if maths.is_tall(row.pieces) else LINE for row in self.rows)
        return rows * self.size, len(self.sums) * LINE * self.size

    @property
    def height(self) -> float:
        return (max(self.heights) if self.beside else sum(self.heights) + 6) + PAD


class Equations(Panel):
    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        self.rows = rows_of(self.picture, runs)
        self.sums = sums_of(self.picture, runs) if self.picture.shows("numbers") else []

    def height_at(self, width: float) -> float:
        return self._arranged(self.rows, self.sums, MEDIUM, width).height + 8

    def _arranged(self, rows: list[Row], sums: list[Sum], size: float, width: float) -> Arrangement:
        room, widest = width - 3 * PAD, self._rows_width(rows, size)
        labels = max((self.type.width(row.label) for row in rows), default=0) + 14
        indent = labels if labels + widest <= room else 0
        beside = indent + widest + GAP
        return Arrangement(rows, sums, size, indent, beside if sums and beside + self._sums_width * size <= room else 0)

    def _rows_width(self, rows: list[Row], size: float) -> float:
        return max((maths.width_of(row.pieces, self.type, size) for row in rows), default=0)

    @cached_property
    def _sums_width(self) -> float:
        """For type of size 1."""
        steps = self.picture.recording.snapshots
        moments = [Moment.at(self.picture, step) for step in {*steps[:3], steps[len(steps) // 2], steps[-1]}]
        texts = (text for moment in moments for text in self._texts(self.sums, moment))
        return max((self.type.width(text, SMALL, True) for text in texts), default=0) / SMALL

    @cached_property
    def plan(self) -> Arrangement:
        """The largest type at which all fits. Failing that, fractions lie down, and then the least needed goes."""
        rows, sums, width = self.rows, self.sums, self.box.width + PAD
        for size in (TITLE, LARGE, MEDIUM, SMALL):
            plan = self._arranged(rows, sums, size, width)
            widest = max(self._rows_width(rows, size), self._sums_width * size) + 2 * PAD
            if plan.height <= self.box.height and widest <= self.box.width and (plan.indent or size <= MEDIUM):
                return plan
        rows = [row._replace(pieces=maths.flattened(row.pieces)) for row in rows]
        while (plan := self._arranged(rows, sums, SMALL, width)).height > self.box.height and (rows or sums):
            least = min(rows, key=lambda row: row.need, default=None)
            rows_are_taller = plan.beside and plan.heights[0] > plan.heights[1]
            if least and (rows_are_taller or len(sums) <= SUMS_BEFORE[least.need]):
                rows = [row for row in rows if row is not least]
            else:
                sums = sums[:-1]
        return plan

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        plan, left, labelled = self.plan, self.box.left + PAD, ""
        marks: list[Mark] = [Area(self.box.corners, self.theme.plot)]
        top = self.box.centre[1] - (plan.heights[0] if plan.beside else plan.height - PAD) / 2
        room = self.box.width - 2 * PAD - plan.indent
        for row in plan.rows:
            height = plan.size * (TALL_LINE if maths.is_tall(row.pieces) else LINE)
            baseline, pieces = top + height / 2 + 0.3 * plan.size, row.pieces
            if plan.indent and row.label != labelled:
                marks.append(self.type.set(labelled := row.label, left, baseline, self.theme.muted))
            if maths.width_of(pieces, self.type, plan.size) > room:
                text = "".join(piece.text for piece in maths.flattened(pieces))
                pieces = [maths.Piece(self.type.shortened(text, room, plan.size))]
            marks += maths.set_pieces(pieces, self.type, left + plan.indent, baseline, self.theme.ink, plan.size)
            top += height
        return marks

    def _texts(self, sums: list[Sum], moment: Moment) -> list[str]:
        current = moment.of(self.runs)[0][0]
        return [each.text((each.styled or current).run, moment.states[each.styled or current]) for each in sums]

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        plan, middle = self.plan, self.box.centre[1]
        rows, sums = plan.heights
        left = self.box.left + PAD + plan.beside
        top = middle - sums / 2 if plan.beside else middle + (rows + 6 - sums) / 2
        marks: list[Mark] = []
        for line, (each, text) in enumerate(zip(plan.sums, self._texts(plan.sums, moment), strict=True)):
            text = self.type.shortened(text, self.box.right - left - 4, plan.size, True)
            baseline, colour = top + plan.size * (LINE * (line + 0.5) + 0.3), (each.styled or self.runs[0]).colour
            marks.append(self.type.set(text, left, baseline, colour, plan.size, True))
        return marks

    def readout(self, moment: Moment) -> tuple[int, ...]:
        return tuple(state.step for _, state in moment.of(self.runs))


panel = Equations
