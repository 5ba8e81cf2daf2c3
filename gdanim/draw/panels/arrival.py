"""The order in which the runs of a race arrive, with a bar for the steps that each has taken."""

from functools import cached_property
from itertools import accumulate

import numpy as np

from gdanim.draw.moment import Moment
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Dots, Mark
from gdanim.draw.page.text import MEDIUM, RIGHT, SMALL
from gdanim.draw.panels.bars import Bars
from gdanim.draw.panels.base import Scenery
from gdanim.draw.runs import StyledRun, steps_in_words
from gdanim.draw.verdicts import afterwards, verdict_words
from gdanim.recording.run import ARRIVED, SLOW

ROW, TITLE, MARKER, BETWEEN, LEAST_BAR = 26, 22, 22, 14, 50  # points


class Arrival(Bars):
    def height_at(self, width: float) -> float:
        return TITLE + ROW * len(self.runs) + 14

    def fixed(self) -> list[Mark]:
        gets_away = any(styled.diverges and styled.run.arrival for styled in self.runs)
        title = self.type.shortened(self.say("steps to get away" if gets_away else "steps taken"), self.box.width)
        left = min(self._columns[2], self.box.right - self.type.width(title))
        return [self.type.set(title, left, self.box.top + SMALL, self.theme.muted)]

    @cached_property
    def _size(self) -> float:
        return MEDIUM if self.box.width > 600 else SMALL

    @cached_property
    def _is_terse(self) -> bool:
        """Whether the steps are bare numbers, which they are if only that leaves room for the rates."""
        (_, details, bars, _), (_, terse_details, terse_bars, _) = map(self._columns_for, (False, True))
        return terse_bars - terse_details > bars - details

    @cached_property
    def _columns(self) -> list[float]:
        return self._columns_for(self._is_terse)

    def _columns_for(self, terse: bool) -> list[float]:
        """Where the names, the details and the bars start, and where the bars end. Details give way to the bars."""
        width, size, box = self.type.width, self._size, self.box
        words = [self._first_word(terse), *(self._last_word(styled, terse) for styled in self.runs)]
        end = box.right - max(width(word, size, True) for word in words) - BETWEEN
        name = min(max(width(styled.name, size, True) for styled in self.runs), end - box.left - MARKER - BETWEEN)
        details = max(width(styled.details) for styled in self.runs)
        has_room = details and box.left + MARKER + name + details + 2 * BETWEEN + LEAST_BAR <= end
        return [*accumulate([box.left + MARKER, name + BETWEEN, details + BETWEEN if has_room else 0]), end]

    def _first_word(self, terse: bool) -> str:
        return "" if terse else self.say("on its way")

    def _last_word(self, styled: StyledRun, terse: bool) -> str:
        run = styled.run
        if run.arrival is None:
            if run.verdict not in (*ARRIVED, *SLOW) and (words := verdict_words(self.picture, styled)):
                return words[-1]
            return f"> {run.last:,}" if terse else self.say("over steps", count=f"{run.last:,}")
        remark = afterwards(self.picture, styled)
        return f"{run.arrival:,}{remark}" if remark or terse else steps_in_words(self.say, run.arrival)

    def _has_arrived(self, styled: StyledRun, moment: Moment) -> bool:
        return styled.run.arrival is not None and moment.states[styled].step >= styled.run.arrival

    def shares(self, moment: Moment) -> list[float]:
        """All to one scale, on which the longest bar fills its room."""
        most = max(styled.run.last if styled.run.arrival is None else styled.run.arrival for styled in self.runs) or 1
        steps = ((moment.states[styled].time, styled.run.arrival) for styled in self.runs)
        return [min(now, np.inf if arrival is None else arrival) / most for now, arrival in steps]

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        """A run moves up to its place when it arrives, or else at the end, so that the order gives nothing away."""
        shares, box, size = dict(zip(self.runs, self.shares(moment), strict=True)), self.box, self._size
        order = sorted(self.runs, key=lambda each: each.end.cost) if moment.final else list(self.runs)
        order.sort(key=lambda each: shares[each] if self._has_arrived(each, moment) else np.inf)
        names, details, bars, end = self._columns
        height = min(ROW, (box.height - TITLE) / len(order))
        marks: list[Mark] = []
        for row, styled in enumerate(order):
            top, colour, arrived = box.top + TITLE + row * height, styled.colour, self._has_arrived(styled, moment)
            room = Box(bars, top, end, top + height)
            baseline = room.centre[1] + 0.32 * size
            is_known, terse = arrived or moment.final, self._is_terse
            word = self._last_word(styled, terse) if is_known else self._first_word(terse) * (moment.time > 0)
            name = self.type.shortened(styled.name, details - names, size, True)
            marks += [
                Dots(np.array([(box.left + 7, room.centre[1])]), 11.5, colour, shape=styled.shape),
                self.type.set(name, names, baseline, colour, size, True),
                self.type.set(styled.details * (bars > details), details, baseline, self.theme.muted),
                *self.bar(room, 1, self.theme.plot),
                *self.bar(
                    room, shares[styled], colour if arrived else self.theme.tint(colour, 0.45), pointed=not arrived
                ),
                self.type.set(word, box.right, baseline, colour if arrived else self.theme.muted, size, arrived, RIGHT),
            ]
        return marks

    def readout(self, moment: Moment) -> tuple[bool, ...]:
        return moment.time > 0, moment.final, *(self._has_arrived(styled, moment) for styled in self.runs)


panel = Arrival
