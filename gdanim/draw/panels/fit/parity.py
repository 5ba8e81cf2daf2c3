"""For several features: each row's prediction against its actual value, or against its class."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gdanim.arrays import Array, Rows
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View, padded
from gdanim.draw.page.geometry import scatter
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import DASHED, Line, Mark
from gdanim.draw.panels.base import Scenery
from gdanim.draw.panels.fit.model import ModelPanel
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun


class Parity(ModelPanel):
    most_rows = 500  # they all move

    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        predicted = self.say("predicted")
        if self.fit.link.is_probability:
            predicted = f"P({self.classes[1]})" if len(self.classes) == 2 else self.say("own class")
        actual = self.say("actual", name=self.picture.title_of(self.data.y))
        self.x_title = actual if self.look.xlabel is None else self.look.xlabel
        self.y_title = predicted if self.look.ylabel is None else self.look.ylabel

    @property
    def best(self) -> None:
        """The dashed line here is that of perfect predictions."""

    def plan_views(self) -> list[View]:
        look, y = self.look, self.data.y
        if self.classes:
            across = Axis((-0.6, len(self.classes) - 0.4), names=tuple(enumerate(self.classes)))
            return [View(self.box, across, self.axis(y, (-0.05, 1.05), look.ylim))]
        data = padded([y.values.min(), y.values.max()], 0)
        ranges = self.ranges(data, lambda styled, w: self.fits[styled].predict(w, self.features[:100]))
        across = self.axis(y, padded(data), look.xlim)
        views = [View(self.box, across, self.axis(y, up, look.ylim), since) for since, up in ranges]
        return views[:1] if look.ylim else views

    def _place(self, view: View, styled: StyledRun, w: Array, rows: Rows) -> Array:
        predicted, actual = self.fits[styled].predict(w, self.features_of(rows)), self.data.y.values[rows]
        if not self.classes:
            return view.place(actual, predicted)
        own = predicted if predicted.ndim == 1 else predicted[np.arange(len(rows)), actual.astype(int)]
        return view.place(actual + 0.7 * (scatter(rows) - 0.5), own)

    def gaps(self, view: View, styled: StyledRun, w: Array, rows: Rows) -> tuple[Array, Array]:
        predicted = self._place(view, styled, w, rows)
        ideal = np.ones(len(rows)) if len(self.classes) > 2 else self.data.y.values[rows]
        return np.column_stack([predicted[:, 0], view.place(0, ideal)[:, 1]]), predicted

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        view, space = scenery.view, scenery.space
        marks = self.axes(view)
        for styled in self.runs[-1:] if self.alone else self.runs:
            for row in (0, styled.framed - 1):
                space.add_points(self._place(view, styled, styled.run.path[row], self.rows))
        if not self.classes and self.picture.shows("optimum"):
            along = np.linspace(*view.x.limits, 11)
            line = view.place(along, along)
            marks.append(Line(line[[0, -1]], self.theme.muted, 1.3, DASHED, clip=self.box, gid="best"))
            space.add_line(line, 3)
            if self.labelled:
                sides = ((-1, -1), (1, 1))
                marks += space.label(self.say("perfect"), line[-2:0:-1], self.theme.muted, sides=sides, most_crowd=9)
        return marks + self.remarks_inside(space)

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        view = scenery.view
        marks: list[Mark] = []
        for styled, state in moment.of(self.runs):
            if not self.is_drawn(styled, state):
                marks += self.gone_words(scenery, styled)
                continue
            w = styled.position(state)
            points = self._place(view, styled, w, self.rows)
            marks += self.errors(view, styled, w)
            marks += self.dots(points, None if self.classes and self.alone else (styled.colour, styled.shape))
            marks += self.batch(styled, state, partial(self._place, view, styled, w))
        return marks + self.predictions(scenery, moment, None, []) + self.equation(moment)

    def trace(self, view: View, moment: Moment) -> Array:
        rows, shown = self.rows[:: len(self.rows) // 24 + 1], moment.of(self.runs)
        return np.concatenate([self._place(view, styled, styled.position(state), rows) for styled, state in shown])
