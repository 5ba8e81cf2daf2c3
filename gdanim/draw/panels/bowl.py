"""The cost along one direction, with the tangent and an arrow for each step."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from gdanim.arrays import Array, Range, staying_from
from gdanim.draw.landscape.terrain import Terrain
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View, extended, padded
from gdanim.draw.page.geometry import unit
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import Area, Dots, Line, Mark, arrowhead
from gdanim.draw.page.text import SMALL
from gdanim.draw.panels import markers
from gdanim.draw.panels.base import Panel, Scenery
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.theme import mix
from gdanim.recording.run import SLOW, State

MOST_ARROWS, MOST_DOTS = 24, 100
NAME_ROOM = 34  # points under the lowest of several minima, for its name
LEAST_ARROW, LEAST_GAP, TANGENT, NUMBERS_WIDTH = 17, 7, 36, 132  # points


class Bowl(Panel):
    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        self.terrain = Terrain.of(self.picture, runs, dimensions=1)
        self.land, self.own_axes = self.terrain.land, self.terrain.has_own_axes
        self.exact = all(map(self.land.is_true_of, self.land.runs))
        self.one_variable = self.land.directions[0].kind == "parameter"
        self._numbers = lru_cache(1)(self._numbers_at)  # the signature asks first, and then the marks
        (self.x_title,) = self.terrain.names(self.type, (cell.x_title or self.box).width)
        formulas = self.picture.function_titles if self.one_variable else []
        self.y_title = (self.own_axes and self.look.ylabel) or (formulas or [self.picture.cost_title])[0]

    def remarks(self) -> list[str]:
        return self.terrain.remarks

    def start_at(self, values: Array) -> tuple[float, ...] | None:
        return self.land.start_at(values[:1])

    def _height(self, along: Array) -> Array:
        return self.land.costs(along[:, None])

    @cached_property
    def _curve(self) -> tuple[Array, Array]:
        along = np.linspace(*self._width(), 300)
        return along, self._height(along)

    def _width(self) -> Range:
        framed, minima = self.land.points[:, 0], self.land.minima[:, 0]
        if self.own_axes and self.look.xlim:
            return self.look.xlim[0], self.look.xlim[1]
        if len(self.land.window) == 1:
            return extended(self.land.window[0], framed)
        # Both walls of the bowl, though a run may only ever see one.
        return padded(np.concatenate([framed, 2 * minima[0] - framed if len(minima) == 1 else minima]), 0.08)

    def plan_views(self) -> list[View]:
        along, curve = self._curve
        heights = np.concatenate([self.land.heights(run)[: self.land.framed(run)] for run in self.land.runs])
        (low, high), reached = padded(curve, 0), padded(heights, 0)
        depth = max(reached[1] - (low if len(self.land.minima) else reached[0]), 1e-3 * (high - low))
        bottom, top = padded([max(low, reached[0] - depth), min(high, reached[1] + 0.3 * depth), *reached], 0.07)
        bottom -= (top - bottom) * NAME_ROOM / self.box.height * (len(self.land.minima) > 1)
        chosen = self.own_axes and self.look.ylim
        across = Axis((along[0], along[-1]), names=None if self.one_variable else ())
        return [View(self.box, across, Axis((chosen[0], chosen[1]) if chosen else (bottom, top)))]

    @cached_property
    def _points(self) -> dict[StyledRun, Array]:
        land, view = self.land, self.views[0]
        return {s: view.place(land.path(s.run)[:, 0], land.heights(s.run))[: s.gone + 1] for s in self.runs}

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        box, theme = self.box, self.theme
        curve = scenery.view.place(*self._curve)
        filled = np.column_stack([curve[:, 0], np.nan_to_num(curve[:, 1], nan=box.bottom)])
        ground = np.vstack([box.grown(1).clamp(filled), [(box.right, box.bottom), (box.left, box.bottom)]])
        marks = [Area(ground, mix(*theme.bands, 0.24), clip=box), Line(curve, theme.dots, 2, clip=box, gid="curve")]
        scenery.space.add_line(curve)
        for styled in self.runs:
            if not self.picture.recording.sweep:
                scenery.space.add_line(self._points[styled][:MOST_ARROWS])
                marks += self._steps(styled)
        words = self._minima(scenery) + self._still_moving(scenery) + self.remarks_inside(scenery.space)
        return marks + self.tick_labels(scenery.view) + words

    def _still_moving(self, scenery: Scenery) -> list[Mark]:
        """A slow run reaches the bottom of the section long before the minimum, and would seem to have arrived."""
        one_valley = len(self.land.minima) == 1 and not self.exact
        if not one_valley or self.picture.recording.sweep or not self.picture.shows("verdict"):
            return []
        bottom = scenery.view.place(0, self._height(np.zeros(1)))[0]
        for styled in self.runs:
            there = np.abs(self._points[styled] - bottom).max(axis=1) < markers.HEAD
            if styled.run.verdict in SLOW and there[-1]:
                marks = scenery.space.over(self.say("along the valley"), bottom, styled.colour)
                return [replace(mark, since=float(styled.times[staying_from(there)])) for mark in marks]
        return []

    def _minima(self, scenery: Scenery) -> list[Mark]:
        """Where there are several, which is the lowest."""
        minima = self.land.minima
        is_named = self.picture.shows("optimum") and self.picture.shows("labels")
        if not (is_named and self.one_variable and len(minima) > 1):
            return []
        heights = self._height(minima[:, 0])
        higher = heights > heights.min() + 1e-6 * np.ptp(scenery.view.y.limits)
        marks: list[Mark] = []
        gap = 11 if self.alone else 11 + markers.HALO
        for point, local in zip(scenery.view.place(minima[:, 0], heights), higher, strict=True):
            text = self.say("local minimum" if local else "global minimum")
            marks += scenery.space.label(text, [point], self.theme.ink, gaps=(gap,), sides=((0, 1), (0, -1)))
        return marks

    def _steps(self, styled: StyledRun) -> list[Mark]:
        """A dot for each step that can be told from the last, and an arrow for each long one that can."""
        points, colour, box = self._points[styled][:2000], styled.colour, self.box
        marks: list[Mark] = []
        dots, last, drawn = 0, points[0], np.empty((0, 2))
        for row in np.flatnonzero(box.holds(points[:-1])):
            tail, tip, first = points[row], points[row + 1], len(marks)
            is_new = (np.abs(drawn - (tail + tip) / 2).max(axis=1) > LEAST_GAP).all()  # or they would merge into a blot
            if (length := np.hypot(*(tip - tail))) > LEAST_ARROW and is_new and len(drawn) < MOST_ARROWS:
                drawn = np.vstack([drawn, (tail + tip) / 2])
                shaft = _hop(tail, tip, np.linspace(0, 1 - 4 / length, 16))
                marks.append(Line(shaft[:-1], colour, 1.6, clip=box))
                marks.append(arrowhead(shaft[-1], unit(shaft[-1] - shaft[-2]), 9, colour, box))
            if np.hypot(*(tip - last)) > LEAST_GAP and (dots := dots + 1) <= MOST_DOTS:
                marks.append(Dots((last := tip)[None], 6, colour, clip=box))
            for mark in marks[first:]:
                mark.since = styled.times[row + 1]
        return marks

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        box, theme, shown = self.box, self.theme, moment.of(self.runs)
        under: list[Mark] = []
        over: list[Mark] = []
        for (styled, state), head in zip(shown, self.traced(moment), strict=True):
            points = self._points[styled]
            under += self._steps(styled) if self.picture.recording.sweep else []
            if share := self._share(styled, state):
                hop = _hop(points[state.index], points[state.index + 1], np.linspace(0, share, 12))
                under.append(Line(hop, styled.colour, 1.6, clip=box))
            if self.alone and self.picture.shows("gradient") and state.index < styled.gone and self.exact:
                reach = TANGENT * unit(np.array([1, self._slope(styled, state)]) * scenery.view.per_unit)
                under.append(Line(points[state.index] + [-reach, reach], theme.ink, 1.5, clip=box, gid="tangent"))
            under += markers.start(points[0], styled.colour, box, theme)
            if styled.is_lost(state):  # the arrowhead then says only that it is above, and not on which wall
                head = np.array([box.centre[0], box.top - box.height])
            over += markers.head_of_graph(styled, head, box, theme, styled.colour)
        under += markers.halos(shown, self.traced(moment), box)
        if self.caption_width:
            over += self.caption(self._numbers(moment), shown[0][0].colour, SMALL)
        return under + over

    def _slope(self, styled: StyledRun, state: State) -> float:
        return float(-self.land.downhill(self.land.place(styled.run, state.w))[0] / self.land.units[0] ** 2)

    def _numbers_at(self, moment: Moment) -> str:
        """The slope if the bowl is all that there is to the cost, and otherwise the cost."""
        styled, state = moment.of(self.runs)[0]
        if state.index >= styled.gone:
            return self.say("off the chart")
        if self.one_variable:
            slope = self._slope(styled, state)
            is_rounding = abs(slope / self.views[0].per_unit[0] * self.views[0].per_unit[1]) < 1e-12
            return f"{self.say('slope')} {self.picture.amount(0 if is_rounding else slope)}"
        return self.picture.cost_of(styled, state)

    @property
    def caption_width(self) -> float:
        return min(self.caption_room, NUMBERS_WIDTH) if self.alone and self.picture.shows("numbers") else 0

    def _share(self, styled: StyledRun, state: State) -> float:
        return styled.share(state) if state.index + 1 < len(self._points[styled]) else 0

    def trace(self, view: View, moment: Moment) -> Array:
        heads = []
        for styled, state in moment.of(self.runs):
            points, share = self._points[styled], self._share(styled, state)
            here = points[min(state.index, len(points) - 1)]
            heads.append(_hop(here, points[state.index + 1], np.array([share]))[0] if share else here)
        return np.array(heads)

    def readout(self, moment: Moment) -> Hashable:
        return self._numbers(moment), *(markers.has_ended(*each) for each in moment.of(self.runs))


def _hop(tail: Array, tip: Array, shares: Array) -> Array:
    """Straight across the bowl; bowed upward along one wall, where a straight arrow would hide in the curve."""
    move, shares = tip - tail, shares[:, None]
    down_a_wall = move[1] > 0.4 * abs(move[0]) and np.hypot(*move) > LEAST_ARROW
    bow = 0.6 * np.sign(move[0]) * np.array([move[1], -move[0]]) * down_a_wall
    return np.asarray(tail + shares * move + shares * (1 - shares) * bow)


panel = Bowl
