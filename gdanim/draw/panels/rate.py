"""The learning rate of each step."""

from functools import cached_property

import numpy as np

from gdanim.draw.page.axes import Axis, padded
from gdanim.draw.panels.series import Series, SeriesPanel


class Rate(SeriesPanel):
    @cached_property
    def y_title(self) -> str:
        return self.say("rate", symbol=self.picture.notation.rate)

    def make_series(self) -> list[Series]:
        series = []
        for styled in self.runs:
            rates = styled.run.rates.copy()
            rates[-1] = rates[-2] if np.isnan(rates[-1]) and len(rates) > 1 else rates[-1]  # no step leaves the end
            series.append(Series(styled, rates, styled.colour))
        return series

    def y_axis(self) -> Axis:
        rates = np.concatenate([styled.run.rates for styled in self.picture.runs])
        peaks = [np.fmax.reduce(styled.run.rates) for styled in self.picture.runs]
        if len(positive := rates[rates > 0]) and np.fmax.reduce(peaks) > 30 * np.fmin.reduce(peaks):
            low, high = padded(np.log10(positive), 0.1)
            return Axis((10**low, 10**high), "log")
        top = positive.max() if len(positive) else 1
        return Axis((0, 1.18 * top))


panel = Rate
