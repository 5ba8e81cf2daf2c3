"""A run's cost on its training rows and on the held-out ones, as bars to compare with those of the other runs."""

from functools import cached_property

import numpy as np

from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Dots, Mark
from gdanim.draw.panels.bars import Bars
from gdanim.draw.panels.base import Scenery
from gdanim.draw.runs import StyledRun
from gdanim.recording.run import State

ROW, TITLE, MARKER, BETWEEN = 27, 22, 17, 8  # points
NARROW = 200  # below this width a bar goes under its words
MOST = 4  # times the lowest held-out cost: a longer bar is broken, so that the others can still be compared


def _costs(state: State) -> list[float]:
    return [state.training] if state.validation is None else [state.training, state.validation]


class Scores(Bars):
    @cached_property
    def _names(self) -> list[str]:
        return [self.say("training"), *([] if self.runs[0].run.validation is None else [self.say("held out")])]

    @cached_property
    def _comparable(self) -> list[StyledRun]:
        loss = self.runs[0].run.settings.get("cost")
        return [styled for styled in self.picture.runs if styled.run.settings.get("cost") == loss]

    def height_at(self, width: float) -> float:
        return TITLE + ROW * len(self._names) * (2 if width < NARROW else 1) + 10

    def fixed(self) -> list[Mark]:
        left = self.region.left if self.cell.run is None or self.box.top == self.region.top else self.box.left
        key = "scores" if len(self._comparable) == len(self.picture.runs) else "own scores"
        title = self.type.shortened(self.say(key), self.box.right - left) * self.cell.titled
        return [self.type.set(title, left, self.box.top + 14, self.theme.muted)]

    @cached_property
    def _longest(self) -> float:
        """The cost of a whole bar, the same in every column with this loss."""
        ends = [_costs(styled.end) for styled in self._comparable if not styled.diverges] or [[1.0]]
        enough = max(MOST * min(costs[-1] for costs in ends), *(costs[0] for costs in ends))
        return min(enough, max(map(max, ends))) or 1

    def shares(self, moment: Moment) -> list[float]:
        costs = [*_costs(moment.states[self.runs[0]]), np.nan]  # a held-out one may overflow, or be unmeasured
        return [cost / self._longest for cost in costs[: len(self._names)]]

    def readout(self, moment: Moment) -> tuple[str, ...]:
        state = moment.states[styled := self.runs[0]]
        numbers = map(self.picture.amount, _costs(state))
        if state.index >= styled.gone:
            return (self.say("keeps rising"),) * len(self._names)
        return tuple(number * self.picture.shows("numbers") for number in numbers)

    @cached_property
    def _widths(self) -> tuple[float, float]:
        """Of the names and of the numbers, the same in every column."""
        states = (state for styled in self.picture.runs for state in (styled.run.state_at(0), styled.end))
        numbers = [self.picture.amount(cost) for state in states for cost in _costs(state)]
        return max(map(self.type.width, self._names)), max(self.type.width(number, bold=True) for number in numbers)

    @cached_property
    def _track(self) -> Box:
        """From the foot of a bar to the end of a whole one."""
        name_width, number_width = self._widths
        beside = self.box.inset(left=MARKER + name_width + BETWEEN, right=number_width + 3 * BETWEEN)
        return beside if self.box.width >= NARROW and beside.width > 0 else self.box

    def plan_views(self) -> list[View]:
        """Its x is the cost, so that an author can mark one in the figure."""
        left, right = ((side - self._track.left) / self._track.width * self._longest for side in self.box[::2])
        return [View(self.box, Axis((left, right), names=()), Axis((0, 1), names=()))]

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        box, colour, dots, name_width = self.box, self.runs[0].colour, self.theme.dots, self._widths[0]
        is_narrow, after_name = self._track == box, box.left + MARKER + name_width + BETWEEN
        height = min(ROW, (box.height - TITLE) / len(self._names) / (1 + is_narrow))
        marks: list[Mark] = []
        for held_out, row in enumerate(zip(self._names, self.shares(moment), self.readout(moment), strict=False)):
            (name, share, number), middle = row, box.top + TITLE + height * (held_out * (1 + is_narrow) + 0.5)
            room = self._track._replace(top=middle, bottom=middle)
            after_bar = room.left + room.width * min(np.nan_to_num(share), 1) + BETWEEN
            if is_narrow:
                room, after_bar = Box(box.left, middle, box.right, middle + 1.6 * height), after_name
            if after_bar + self.type.width(number, bold=True) > self.region.right:
                share, after_bar = 0 if not is_narrow else share, after_name
            number = self.type.shortened(number, self.region.right - after_bar, bold=True)
            marks += [
                Dots(np.array([(box.left + 5, middle)]), 8, self.theme.ground if held_out else dots, dots, 1.4),
                self.type.set(name, box.left + MARKER, middle + 5, self.theme.muted),
                *self.bar(room, share, colour, hollow=bool(held_out)),
                self.type.set(number, after_bar, middle + 5, colour, bold=True),
            ]
        return marks


panel = Scores
