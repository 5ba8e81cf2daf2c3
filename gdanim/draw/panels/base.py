"""What all panels share: a view that may move, its grid and ticks, and the line of words above the plot."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.labels import Space
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import Mark, Text
from gdanim.draw.page.text import CENTRE, MEDIUM, RIGHT, SMALL
from gdanim.draw.panels import PANELS
from gdanim.draw.panels.grid import ground, x_ticks, y_ticks
from gdanim.draw.panels.trail import Trail
from gdanim.draw.part import Page, Part
from gdanim.draw.runs import StyledRun

TICK_GAP = 6  # between a y label and its plot
TITLE_DROP = 37  # from a plot to the baseline of its x title
MOST_TRACES = 400
FINEST_MOVE = 0.4  # points; less is not worth a new drawing


class Scenery(NamedTuple):
    """What a panel works out once for a view."""

    view: View
    space: Space
    marks: list[Mark]  # the backdrop
    over: list[Mark]  # these stay too, but lie over something that moves, so each frame draws them again
    trails: dict[Hashable, Trail]

    def over_at(self, time: float) -> list[Mark]:
        return [mark for mark in self.over if mark.since <= time]


class Panel(Part):
    """A subclass gives its `views` and titles, draws what stays in `backdrop`, and what moves in `moving`."""

    flash = 40.0  # a jump to and fro of this many points counts as a flash
    flash_points = 1  # if so many points of its trace make it
    neighbours: Sequence["Panel"] = ()  # all the panels of its picture
    rests = False  # whether nothing in it changes once the runs have stopped moving

    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell.region)
        self.cell, self.runs, self.box = cell, runs, cell.box.snapped(page.zoom)
        self.alone = len(runs) == 1 or not page.picture.comparison  # one run is shown at a time
        self.labelled = cell.titled and self.picture.shows("labels")  # of columns that are alike, only the first is
        self._sceneries: dict[View, Scenery] = {}
        self._traces: dict[float, Array] = {}
        self._moving_view: tuple[float, View] | None = None

    @cached_property
    def x_title(self) -> str:
        return ""

    @cached_property
    def y_title(self) -> str:
        return ""

    def plan_views(self) -> list[View]:
        return [View(self.box, Axis((0, 1), names=()), Axis((0, 1), names=()))]

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        return []

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        raise NotImplementedError

    def trace(self, view: View, moment: Moment) -> Array:
        """Where the things that move are, as points. The pace of the clip is set by these."""
        return np.empty((0, 2))

    def readout(self, moment: Moment) -> Hashable:
        """What the moving marks show besides the `trace`. The time itself says that every frame is new."""
        return moment.time

    def remarks(self) -> list[str]:
        """What a reader must know so as not to misread the plot, the most important first."""
        return []

    @property
    def caption_width(self) -> float:
        """Of what `moving` puts at the right above the plot."""
        return 0

    def height_at(self, width: float) -> float:
        """That a panel of text needs."""
        return 0

    def start_at(self, values: Array) -> tuple[float, ...] | None:
        """The parameters, in data units, at this x and y of the plot."""
        return None

    @cached_property
    def views(self) -> list[View]:
        return self.plan_views()

    def view_at(self, time: float) -> View:
        """One that is on the move has the `since` of the one that it comes from."""
        for before, after in pairwise(self.views):
            if time <= after.since - 1:
                return before
            if time < after.since:
                if self._moving_view is None or self._moving_view[0] != time:
                    share = time - after.since + 1
                    x, y = before.x.towards(after.x, share), before.y.towards(after.y, share)
                    self._moving_view = time, replace(before, x=x, y=y)
                return self._moving_view[1]
        return self.views[-1]

    def scenery(self, time: float) -> Scenery:
        view = self.view_at(time)
        if view not in self._sceneries:
            self._sceneries = {known: each for known, each in self._sceneries.items() if known in self.views}
            scenery = self._sceneries[view] = Scenery(view, Space(self.box, self.type), [], [], {})
            scenery.marks.extend(sorted(self.backdrop(scenery), key=lambda mark: mark.since))
        return self._sceneries[view]

    def lasting(self, moment: Moment) -> list[Mark]:
        return self.scenery(moment.time).marks

    def passing(self, moment: Moment) -> list[Mark]:
        return self.moving(self.scenery(moment.time), moment)

    def traced(self, moment: Moment) -> Array:
        """The `trace` in the view of that moment. The pace, the signature and the marks all ask for it."""
        if (points := self._traces.get(moment.time)) is None:
            if len(self._traces) > MOST_TRACES:
                self._traces.clear()
            points = self._traces[moment.time] = self.trace(self.view_at(moment.time), moment)
        return points

    @cached_property
    def _at_rest(self) -> float:
        return max(styled.at_rest for styled in self.runs)

    def signature(self, moment: Moment) -> Hashable:
        if self.picture.recording.sweep:
            return moment.time
        if self.rests and moment.time >= self._at_rest:
            return None
        if (readout := self.readout(moment)) == moment.time:
            return readout
        return np.rint(self.traced(moment) / FINEST_MOVE).tobytes(), readout

    # The axes

    @property
    def gutter(self) -> float:
        """The room that the y labels need."""
        if not PANELS[self.cell.panel].axes:
            return 0
        labels = [label for view in self.views for _, label in y_ticks(self.page, view)]
        return max(map(self.type.width, labels), default=0) + TICK_GAP

    def axes(self, view: View) -> list[Mark]:
        """The plot's ground, its grid and the labels of its ticks."""
        return ground(self.page, view) + self.tick_labels(view)

    def tick_labels(self, view: View) -> list[Mark]:
        box, muted, texts = self.box, self.theme.muted, []
        title = self._titles[0]
        end = title.x - 10 if title and title.y < box.bottom + 22 else self.region.right
        for value, label in x_ticks(self.page, view):
            at = view.place(value, view.y.limits[0])[0]
            text = self.type.set(label, at, box.bottom + 18, muted, align=CENTRE)
            if text.x >= self.region.left and text.box.right <= end:
                texts.append(text)
        while any(after.x - before.box.right < 8 for before, after in pairwise(texts)):
            texts = texts[::2]
        ceiling = np.inf
        for value, label in y_ticks(self.page, view) if self.cell.y_axis else ():
            baseline = np.clip(view.place(view.x.limits[0], value)[1] + 5, box.top + 10, box.bottom + 1)
            text = self.type.set(label, box.left - TICK_GAP, baseline, muted, align=RIGHT)
            if text.x >= self.region.left - 1 and baseline <= ceiling:
                texts.append(text)
                ceiling = baseline - SMALL - 1
        return list(texts)

    # The words round the plot

    def fixed(self) -> list[Mark]:
        return [*filter(None, self._titles), *self._remarks[0]]

    @property
    def caption_room(self) -> float:
        """For live words above the plot. A long y title gives up some of its own room for them."""
        if not self.cell.numbers:
            return 0
        if not (self.cell.titled and self.y_title):
            return self.box.width
        room = self.box.right - self.region.left
        return room - min(self.type.width(self.y_title) + 14, 0.42 * room)

    def caption(self, text: str, colour: str, size: float = MEDIUM, bold: bool = True) -> list[Mark]:
        """At the right above the plot. Numbers that have outgrown their room are left out, not cut short."""
        words = self.type.set(text, self.box.right, self.box.top - 9, colour, size, bold, RIGHT)
        return [words] if text and words.width <= self.caption_width + 8 else []

    def off_the_chart(self, scenery: Scenery, styled: StyledRun, avoid: list[Box]) -> list[Mark]:
        text = self.say("off the chart") if self.picture.shows("labels") else ""
        return scenery.space.corner(text, styled.colour, avoid=avoid)

    def remarks_inside(self, space: Space) -> list[Mark]:
        """Those that found no room above the plot."""
        return [text for remark in self._remarks[1] for text in space.corner(remark, self.theme.muted)]

    @cached_property
    def _titles(self) -> tuple[Text | None, Text | None]:
        across, up, box, muted = None, None, self.box, self.theme.muted
        if (under := self.cell.x_title) and self.x_title:
            if under.height:
                text = self.type.shortened(self.x_title, under.width + 20)
                baseline = box.bottom + (23 if self.views[0].x.names == () else TITLE_DROP)
                across = self.type.set(text, under.centre[0], baseline, muted, align=CENTRE)
            else:
                text = self.type.shortened(self.x_title, 0.55 * box.width)
                across = self.type.set(text, box.right, box.bottom + 18, muted, align=RIGHT)
            across.gid = "xlabel"
        if self.cell.titled and self.y_title:
            room = box.right - self.region.left - (self.caption_width + 12 if self.caption_width else 0)
            up = self.type.set(self.type.shortened(self.y_title, room), self.region.left, box.top - 9, muted)
            up.gid = "ylabel"
        return across, up

    @cached_property
    def _remarks(self) -> tuple[list[Mark], list[str]]:
        """Those that fit above the plot, and the rest. Columns that are alike have them in the first only."""
        remarks = [remark for remark in self.remarks() if remark] if self.cell.titled else []
        left = self._titles[1].box.right + 16 if self._titles[1] else self.region.left
        right = self.box.right - (self.caption_width + 16 if self.caption_width else 0)
        for count in range(len(remarks), 0, -1):
            if self.type.width(text := self.say("semicolon").join(remarks[:count])) <= right - left:
                middle = (left + right) / 2  # at the edge, it would run into the next plot's title
                return [self.type.set(text, middle, self.box.top - 9, self.theme.muted, align=CENTRE)], remarks[count:]
        return [], remarks
