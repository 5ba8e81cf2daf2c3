"""What the panels of growing lines share: a margin at the right for their live numbers, where no line goes."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdanim.draw.page.axes import Axis, View
from gdanim.draw.page.layout import GAP
from gdanim.draw.page.marks import Mark
from gdanim.draw.page.text import SMALL, Span
from gdanim.draw.panels.base import Panel
from gdanim.draw.panels.grid import y_ticks
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import scientific

INDENT, LINE, SPACE = 12, 18, 6  # points: before a label, from one to the next, and between a name and its number
MOST_MARGIN, MOST_STACKED = 0.4, 0.55  # of the width
NARROW = 200  # points, of a plot that has no room to spare


class Entry(NamedTuple):
    value: float
    name: str
    number: str
    colour: str


class Graph(Panel):
    x_axis: Axis
    flash = np.inf
    shows_future = True
    _above = 0.0  # the width of a lone number that stands over a narrow plot instead
    _stacked = False  # whether each name stands over its number, for want of width

    @property
    def caption_width(self) -> float:
        return self._above

    def y_axis(self) -> Axis:
        raise NotImplementedError

    @cached_property
    def _y_axis(self) -> Axis:
        return self.y_axis()

    def with_scale(self, title: str) -> str:
        return self.say("log scale", what=title) if self._y_axis.spacing == "log" and title else title

    @cached_property
    def _has_powers(self) -> bool:
        """Whether its ticks are powers of ten, as 10⁶. Its large numbers are then written so too."""
        return any(set(label) & set("⁰¹²³⁴⁵⁶⁷⁸⁹") for _, label in y_ticks(self.page, self.plan_views()[0]))

    def plan_views(self) -> list[View]:
        return [View(self.box, self.x_axis, self._y_axis)]

    def entry(self, name: str, value: float, colour: str, styled: StyledRun) -> Entry:
        """A number that has left the plot says only where it goes."""
        (low, high), picture = self._y_axis.limits, self.picture
        number = picture.amount(value) if picture.shows("numbers") and not np.isnan(value) else ""
        if number and abs(value) >= 1e6 and self._has_powers:
            number = scientific(value)
        if number and styled.diverges and not low <= value <= high and abs(value) > abs(low):
            number = self.say("keeps rising" if value > high else "keeps falling")
        elif number and 0 <= value < low and self._y_axis.spacing == "log":
            number = "≈ 0"
        return Entry(value, name if picture.shows("labels") else "", number, colour)

    def leave_margin(self, entries: Iterable[Entry]) -> None:
        """Wide enough for any of these. It must come before the views are planned."""
        entries = list(entries)
        widest = max((self.type.span_width(self._spans(entry), SMALL) for entry in entries), default=0)
        is_lone = self.alone and self.picture.shows("labels") and not any(entry.name for entry in entries)
        if is_lone and self.cell.numbers and self.box.width < NARROW:
            self._above = min(widest, self.box.width)
            return
        names = {(entry.name, entry.colour) for entry in entries if entry.name}
        if INDENT + widest + GAP > MOST_MARGIN * self.box.width and 0 < 2 * LINE * len(names) <= self.box.height + LINE:
            self._stacked = True
            widest = max(max(self.type.width(each.name), self.type.width(each.number, bold=True)) for each in entries)
        most = (MOST_STACKED if self._stacked else MOST_MARGIN) * self.box.width
        margin = min(INDENT + widest + GAP - 2, most) if widest else 0
        self.box = self.box._replace(right=min(self.box.right, self.region.right - margin)).snapped(self.page.zoom)
        if under := self.cell.x_title:
            self.cell = self.cell._replace(x_title=under.inset(right=self.cell.box.right - self.box.right))

    def margin(self, entries: Iterable[Entry]) -> list[Mark]:
        """Each at the height of its line: in the order of their values, and pushed apart where they crowd."""
        known = (entry for entry in entries if (entry.name or entry.number) and not np.isnan(entry.value))
        ranked, box = sorted(known, key=lambda entry: -entry.value), self.box
        if ranked and self._above:
            return self.caption(ranked[0].number, ranked[0].colour, SMALL)
        if self._stacked:
            ranked = [half for each in ranked for half in (each._replace(number=""), each._replace(name=""))]
        if not ranked or LINE * (len(ranked) - 1) > box.height:
            return []
        rows, values = LINE * np.arange(len(ranked)), [entry.value for entry in ranked]
        wanted = self.views[0].place(self.x_axis.limits[1], values)[:, 1].clip(box.top, box.bottom) - rows
        pushed = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
        middles = pushed.clip(box.top + LINE / 3, box.bottom - LINE / 3 - rows[-1]) + rows
        left, marks = box.right + INDENT, []
        for entry, y in zip(ranked, middles, strict=True):
            marks += self.type.set_spans(self._spans(entry, self.region.right - left), left, y + 0.3 * SMALL, SMALL)
        return marks

    def _spans(self, entry: Entry, room: float = np.inf) -> list[Span]:
        """A long name gives way to its number."""
        number = self.type.first_fitting([entry.number], room, bold=True)
        name = self.type.shortened(entry.name, room - SPACE * bool(number) - self.type.width(number, bold=True))
        return [Span(name, entry.colour), Span(number, entry.colour, True, SPACE if name else 0)]
