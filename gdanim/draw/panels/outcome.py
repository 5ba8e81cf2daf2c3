"""In a sweep: how each run ends, against the value that is swept."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array, lowest_places
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View, padded
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import DASHED, Area, Dots, Line, Mark
from gdanim.draw.panels import markers
from gdanim.draw.panels.base import Scenery
from gdanim.draw.panels.graph import Entry, Graph
from gdanim.draw.panels.series import cost_axis
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import brief
from gdanim.numbers import round_down
from gdanim.recording.run import Verdict


class Track(NamedTuple):
    values: Array  # one for each run
    colour: str
    name: str = ""
    dashed: bool = False
    marked: bool = True  # with a marker, and a number in the margin


class Outcome(Graph):
    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        self.x_axis = self._swept_axis()
        self.leave_margin(entry for index in range(len(runs)) for entry in self.entries(index))

    @cached_property
    def swept(self) -> Array:
        return np.array([styled.run.settings[self.picture.recording.sweep or ""] for styled in self.runs], float)

    def _swept_axis(self) -> Axis:
        low, high = self.swept.min(), self.swept.max()
        if low > 0 and high > 8 * low and self.picture.recording.sweep != "momentum":
            ends = padded(np.log([low, high]), 0.03)
            return Axis((float(np.exp(ends[0])), float(np.exp(ends[1]))), "log")
        return Axis(padded([low, high], 0.02))

    @cached_property
    def x_title(self) -> str:
        title = self.say(f"swept {self.picture.recording.sweep}", symbol=self.picture.notation.rate)
        return self.say("log scale", what=title) if self.x_axis.spacing == "log" else title

    @cached_property
    def y_title(self) -> str:
        steps = max(styled.run.last for styled in self.runs)
        return self.with_scale(self.say("after steps", what=self.picture.cost_title, steps=f"{steps:,}"))

    def make_tracks(self) -> list[Track]:
        costs, colour = np.array([styled.end.cost for styled in self.runs]), self.runs[0].colour
        if self.runs[0].run.validation is None:
            return [Track(costs, colour)]
        held_out = np.array([styled.end.validation for styled in self.runs], np.float64)
        return [
            Track(costs, colour, self.say("training")),
            Track(held_out, self.theme.held_out, self.say("held out"), dashed=True),
        ]

    @cached_property
    def tracks(self) -> list[Track]:
        return self.make_tracks()

    def y_axis(self) -> Axis:
        starts = np.array([styled.run.costs[0] for styled in self.runs])
        ends = np.concatenate([track.values for track in self.tracks])
        ends = np.minimum(ends, starts.max() + 5 * abs(starts.max()))
        return cost_axis(self.picture, ends, ends, np.array([min(starts.max(), np.nanmax(ends))]))

    @cached_property
    def _points(self) -> Array:
        values = np.array([track.values for track in self.tracks])
        return self.box.grown(self.box.height).clamp(self.views[0].place(self.swept, values))

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        for line in self._points:
            scenery.space.add_line(line)
        marks = self.axes(scenery.view) + self.annotations(scenery)
        marks += self._best(scenery)
        if self.picture.shows("future") and self.shows_future:
            marks += [Line(line, self.theme.faint, 1.6, clip=self.box, gid="future") for line in self._points]
        return marks + self.remarks_inside(scenery.space)

    def annotations(self, scenery: Scenery) -> list[Mark]:
        """Which rates are too small, and above which the descent diverges."""
        if self.picture.recording.sweep != "lr" or not (self.picture.shows("verdict") and self.picture.shows("future")):
            return []
        box, muted, critical = self.box, self.theme.muted, self.runs[0].run.critical_lr
        marks: list[Mark] = []
        if critical and box.left < (x := scenery.view.place(critical, 1.0)[0]) < box.right:
            rule = np.array([(x, box.top), (x, box.bottom)])
            scenery.space.add_line(rule)
            marks += [
                Area(box._replace(left=x).corners, self.theme.tint(self.theme.runs[0], 0.14)),
                Line(rule, muted, 1, DASHED),
            ]
            text = self.say("diverges above", rate=brief(round_down(critical, 3)))
            marks += scenery.space.label(text, [(x, box.top + 15)], muted, gaps=(8,), sides=((-1, 0), (1, 0)))
        if len(slow := self._points[0][[styled.run.verdict is Verdict.TOO_SMALL for styled in self.runs]]) > 3:
            spots = slow[[len(slow) // 3, len(slow) // 2]]
            marks += scenery.space.label(self.say("verdict too small"), spots, muted, gaps=(14, 24), most_crowd=8)
        return marks

    def _best(self, scenery: Scenery) -> list[Mark]:
        """The values that end lowest, unless the sweep may only have stopped short of a better one."""
        ties = lowest_places(self.tracks[-1].values)
        best = int(ties[len(ties) // 2])
        is_a_cost = self.cell.panel == "outcome" and self.picture.shows("optimum") and self.picture.shows("verdict")
        if not (is_a_cost and 0 < best < len(self.runs) - 1 and self.box.contains(*self._points[-1][best])):
            return []
        point, ink = self._points[-1][best], self.theme.ink
        ends = np.unique(ties[[0, -1]])
        marks: list[Mark] = [Dots(self._points[-1][ends], 9, self.theme.ground, ink, 1.6, gid="best")]
        if self.picture.shows("labels"):
            text = self.say("best value", value=self.say("through").join(brief(value, 3) for value in self.swept[ends]))
            spots = [point - (0, rise) for rise in (0, 34, 52)]
            marks += scenery.space.label(text, spots, ink, gaps=(14,), sides=((-1, 0), (1, 0)))
        for mark in marks:
            mark.since = -np.inf if self.picture.shows("future") else ends[-1]
        return marks

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        index, heads = int(moment.time), self.traced(moment)
        lines: list[Mark] = []
        over: list[Mark] = []
        for track, line, point in zip(self.tracks, self._points, heads, strict=True):
            width, dashes = 2.4 if track.marked else 1.2, DASHED if track.dashed else None
            lines.append(Line(line[: index + 1], track.colour, width, dashes, clip=self.box))
            if track.marked:
                over += markers.head_of_graph(self.runs[index], point, self.box, self.theme, track.colour)
        return lines + over + self.margin(self.entries(index))

    def entries(self, index: int) -> list[Entry]:
        marked = (track for track in self.tracks if track.marked and track.name)
        return [self.entry(track.name, track.values[index], track.colour, self.runs[index]) for track in marked]

    def trace(self, view: View, moment: Moment) -> Array:
        return self._points[:, int(moment.time)]


panel = Outcome
