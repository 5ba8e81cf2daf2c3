"""What the panels of a number against time share: the axis of steps or epochs, and lines that grow along it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View, padded
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import DASHED, Line, Mark
from gdanim.draw.panels import markers
from gdanim.draw.panels.base import Scenery
from gdanim.draw.panels.graph import Entry, Graph
from gdanim.draw.panels.trail import Trail
from gdanim.draw.part import Page
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
from gdanim.recording.run import State

MOST_DECADES = 8
SAMPLES = 24  # of a line's numbers, which are measured for the margin
EARLY = 0.12  # of the steps: if the cost does nearly all its falling in these, the step axis is logarithmic


@dataclass(frozen=True, eq=False)
class Series:
    styled: StyledRun
    values: Array  # one for each point of the path
    colour: str
    name: str = ""  # to put in the margin, before the value
    dashed: bool = False
    width: float = 2.4
    marked: bool = True  # with a marker, and a number in the margin
    live: Callable[[State], float | None] | None = None  # its value between steps, if that is not the last step's

    @cached_property
    def last(self) -> int:
        """The last point that has a value. A log's held-out cost may end before its run does."""
        return int(np.flatnonzero(~np.isnan(self.values)).max(initial=0))

    def value_at(self, state: State) -> float:
        if state.index >= self.last:
            return float(self.values[self.last])
        value = self.live(state) if self.live else self.values[state.index]
        return np.nan if value is None else float(value)


class SeriesPanel(Graph):
    """A subclass gives its `series` and its `y_axis`."""

    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        self.x_axis, self.x_title = time_axis(self.picture)
        self._entries = lru_cache(1)(self._entries_at)  # the signature asks first, and then the marks
        self.leave_margin(self._possible_entries())

    def make_series(self) -> list[Series]:
        raise NotImplementedError

    @cached_property
    def series(self) -> list[Series]:
        return self.make_series()

    def _possible_entries(self) -> Iterator[Entry]:
        for each in (each for each in self.series if each.marked):
            count = len(each.values)
            rows = {*range(min(count, SAMPLES)), *(np.geomspace(1, count, SAMPLES).astype(int) - 1), count - 1}
            yield from (self.entry_at(each, row, each.values[row]) for row in rows)

    def along(self, styled: StyledRun) -> Array:
        """The x of each point of a run."""
        recording = self.picture.recording
        times = styled.run.steps / (1 if recording.sweep else float(styled.run.pace))
        return np.asarray(times / (recording.steps_per_epoch or 1))

    @cached_property
    def _points(self) -> dict[Series, Array]:
        reach = self.box.grown(self.box.height)
        return {each: reach.clamp(self.views[0].place(self.along(each.styled), each.values)) for each in self.series}

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        marks, past = self.axes(scenery.view), []
        for each, points in self._points.items():
            scenery.trails[each] = trail = Trail(each.styled, points, self.box, each.width, each.colour)
            if not self.picture.recording.sweep:
                scenery.space.add_line(trail.outline())
                past += [] if each.dashed else trail.lasting()
                if self.picture.shows("future") and self.shows_future:
                    marks.append(Line(trail.outline(), self.theme.faint, 1.6, clip=self.box, gid="future"))
        return marks + self.annotations(scenery) + self.remarks_inside(scenery.space) + past

    def annotations(self, scenery: Scenery) -> list[Mark]:
        return []

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        shown = [(each, moment.states[each.styled]) for each in self.series if each.styled in moment.states]
        heads = self.traced(moment)
        lines: list[Mark] = []
        over: list[Mark] = []
        for (each, state), point in zip(shown, heads, strict=True):
            trail = scenery.trails[each]
            if each.dashed:
                line = trail.outline(0, trail.place_of(state.index), head=point)
                lines.append(Line(line, each.colour, each.width - 0.3, DASHED, clip=self.box))
            else:
                lines += trail.whole() if self.picture.recording.sweep else trail.newest(state.index, point)
            if each.marked:
                over += self._head(each, state, point)
        return lines + over + self.margin(self._entries(moment))

    def _head(self, each: Series, state: State, head: Array) -> list[Mark]:
        """A line that has left the plot ends in an arrowhead, where it left."""
        points, box = self._points[each], self.box.grown(1)
        if not box.contains(*head) and np.isfinite(head).all():
            inside = box.holds(points[: state.index + 2])
            before = np.flatnonzero(inside[: state.index + 1])
            if len(before) and not inside[before[-1] + 1 :].any():
                tip, heading = self.box.way_out(points[before[-1]], points[before[-1] + 1])
                return [markers.pointer(tip + 3 * heading, heading, each.colour)]
        return markers.head_of_graph(each.styled, head, self.box, self.theme, each.colour)

    def _entries_at(self, moment: Moment) -> list[Entry]:
        shown = ((each, moment.states.get(each.styled)) for each in self.series if each.marked)
        return [self.entry_at(each, state.index, each.value_at(state)) for each, state in shown if state]

    def entry_at(self, each: Series, row: int, value: float) -> Entry:
        return self.entry(each.name, value, each.colour, each.styled)

    def trace(self, view: View, moment: Moment) -> Array:
        """A marker is at the height of its number."""
        heads, reach = [], self.box.grown(self.box.height)
        for each, points in self._points.items():
            if state := moment.states.get(each.styled):
                here, share = points[min(state.index, each.last)], each.styled.share(state) * (state.index < each.last)
                head = here + share * (points[state.index + 1] - here) if share else here
                if share and each.live and np.isfinite(value := each.value_at(state)):
                    head[1] = reach.clamp(view.place(0, value))[1]
                heads.append(head)
        return np.array(heads)

    def readout(self, moment: Moment) -> tuple[str, ...]:
        return tuple(entry.number for entry in self._entries(moment))


def time_axis(picture: Picture) -> tuple[Axis, str]:
    """And its title."""
    recording = picture.recording
    last = max(styled.run.last for styled in picture.runs) if recording.sweep else recording.steps
    if recording.steps_per_epoch:
        return Axis((0, max(last / recording.steps_per_epoch, 1e-9)), holds="counts"), picture.say("epoch")
    paced = len(set(np.diff(recording.snapshots)[:-1])) > 1 and not recording.sweep
    is_scheduled = any(styled.run.rule and styled.run.rule.schedule for styled in picture.runs)
    if paced and not is_scheduled and _falls_early(picture):
        return Axis((0, last), "log-steps"), picture.say("log step")
    return Axis((0, max(last, 1)), holds="counts"), picture.say("step")


def _falls_early(picture: Picture) -> bool:
    def early(styled: StyledRun) -> bool:
        costs = styled.run.costs[: styled.gone]
        if styled.diverges:
            return styled.gone < EARLY * picture.recording.steps
        held_out = styled.run.validation
        if held_out is not None and np.nan_to_num(held_out, nan=np.inf).argmin() < 2 * EARLY * len(costs):
            return True
        heights = np.log(np.maximum(costs, costs[0] * 10.0**-MOST_DECADES)) if reads_better_in_log(costs) else costs
        return bool(heights[0] - heights[int(EARLY * (len(costs) - 1))] > 0.72 * (heights[0] - heights.min()))

    return 2 * sum(map(early, picture.runs)) > len(picture.runs)


def reads_better_in_log(costs: Array) -> bool:
    return bool(costs.min() >= 0 and costs.max() > 20 * costs.min())


def cost_axis(picture: Picture, framed: Array, far: Array, starts: Array) -> Axis:
    """For the `framed` costs and, if logarithmic, the `far` ones too."""
    framed, far = framed[np.isfinite(framed)], far[np.isfinite(far)]
    if not (picture.look.cost_axis == "log" or (picture.look.cost_axis is None and reads_better_in_log(far))):
        low, high = padded(framed, 0.08)
        return Axis((0 if 0 <= framed.min() < 0.35 * high else low, high))
    # On its way to zero, and not to a floor, a cost is followed only so far below its start.
    start = float(starts.max() or far.max() or 1)
    floors = [styled.run.lowest or 0 for styled in picture.runs]
    decades = MOST_DECADES * (2 if picture.recording.sweep else 1)
    lowest = min(floors) if min(floors) > 1e-22 * start else start * 10.0**-decades
    low, high = padded(np.log10([max(far.min(), min(lowest, start)), max(far.max(), start)]), 0.1)
    return Axis((10.0 ** max(low, -300), 10.0 ** min(high, 300)), "log")
