"""The share of the training rows, and of any held-out ones, that are classified correctly at each step."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.page.axes import Axis
from gdanim.draw.panels.graph import Entry
from gdanim.draw.panels.series import Series, SeriesPanel
from gdanim.draw.runs import StyledRun
from gdanim.recording.run import State


class Accuracy(SeriesPanel):
    @cached_property
    def y_title(self) -> str:
        return self.say("accuracy")

    def make_series(self) -> list[Series]:
        """Among several runs, only the held-out share has a number: that is the one to compare."""
        series = []
        for styled in self.runs:
            training, held_out = styled.run.accuracy, styled.run.validation_accuracy
            if training is not None:
                line = self._series(styled, training, styled.colour, "" if held_out is None else self.say("training"))
                series.append(replace(line, marked=self.alone or held_out is None))
            if held_out is not None:
                colour = self.theme.held_out if self.alone else styled.colour
                series.append(self._series(styled, held_out, colour, self.say("held out"), held_out=True))
        return series

    @staticmethod
    def _series(styled: StyledRun, shares: Array, colour: str, name: str, held_out: bool = False) -> Series:
        """Between two steps too, its number is that of the boundary as it is drawn, but no better than both."""

        def live(state: State) -> float:
            fit, best = styled.run.fit, shares[state.index : state.index + 2].max()
            between = fit.accuracy(state.position[None], held_out) if fit and styled.run.rule else None
            return 100 * float(shares[state.index] if between is None else min(between[0], best))

        return Series(styled, 100 * shares, colour, name, dashed=held_out, live=live)

    def entry(self, name: str, value: float, colour: str, styled: StyledRun) -> Entry:
        """100% means that no row is wrong."""
        entry = super().entry(name, value, colour, styled)
        return entry._replace(number=entry.number and f"{value if value == 100 else min(value, 99):.0f}%")

    def y_axis(self) -> Axis:
        """The same in every column, and always up to 100."""
        shares = (each for s in self.picture.runs for each in (s.run.accuracy, s.run.validation_accuracy))
        low = min([50.0, *(100 * float(np.nanmin(each)) for each in shares if each is not None)])
        room = 0.12 * (100 - low)
        return Axis((low - room, 100 + room))

    def remarks(self) -> list[str]:
        return [self.say("dashed held out") if any(each.dashed for each in self.series) and not self.alone else ""]


panel = Accuracy
