"""The model as a curve over its one feature."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View, padded, span
from gdanim.draw.page.geometry import joined, strokes
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import DASHED, DOTTED, Dots, Line, Mark, arrowhead
from gdanim.draw.panels.base import Scenery
from gdanim.draw.panels.fit.following import following
from gdanim.draw.panels.fit.rows import MANY_ROWS, RowsPanel
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.fit.arrays import Array, Rows
from gdanim.fit.models import Linear, Network
from gdanim.fit.predictions import answer
from gdanim.fit.recording import State

JITTER = 0.13  # of the probability axis: how far the rows of a class are spread, so that they do not merge


class Curve(RowsPanel):
    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        (x,) = self.data.x
        self.x_axis = self.axis(x, padded([x.values.min(), x.values.max(), *(self.look.predict or ())]), self.look.xlim)
        straight = all(
            len(s.run.path[0]) == 2 and isinstance(s.run.problem.task and s.run.problem.task.model, Linear)
            for s in runs
        )
        self.across = np.linspace(*self.x_axis.limits, 9 if straight and not self.classes else 180)
        self.x_title, self.y_title = self.title(x, self.look.xlabel), self.title(self.data.y, self.look.ylabel)
        if self.classes and self.look.ylabel is None:
            self.y_title = f"P({self.classes[1] if len(self.classes) == 2 else self.y_title})"

    def plan_views(self) -> list[View]:
        if self.classes:
            names = tuple((p, f"{p:g}") for p in (0, 0.5, 1))
            limits = (-JITTER - 0.06, 1.06 + JITTER) if len(self.classes) == 2 else (-2 * JITTER - 0.06, 1.06)
            chosen = self.axis(self.data.y, limits, self.look.ylim)
            return [View(self.box, self.x_axis, chosen if self.look.ylim else Axis(limits, names=names))]
        values, across = self.data.y.values, np.linspace(*self.x_axis.limits, 41)[:, None]
        data = padded([values.min(), values.max()], 0)
        if self.look.predict and (best := self._best(self.runs[0])) is not None:
            data = padded([*data, *answer(self.runs[0].run.problem, best, self.look.predict)], 0)
        ranges = following(self.picture, data, lambda styled, w: styled.run.problem.predict(w, across))
        kept = ranges[:1] if self.look.ylim else ranges
        return [View(self.box, self.x_axis, self.axis(self.data.y, y, self.look.ylim), since) for since, y in kept]

    def remarks(self) -> list[str]:
        days = self.say("days") if self.data.x[0].dates and self.wordings else ""
        hinges = self.say("hinges") if any(map(self._hinged, self.runs)) else ""
        return [days, *super().remarks(), "" if self.classes else self.sharing_remark, hinges]

    def _heights(self, rows: Rows) -> Array:
        """A class's rows are spread over a band outside the range of probabilities."""
        y = self.data.y.values[rows]
        if not self.classes:
            return y
        spread = rows * 0.6180339887 % 1
        if len(self.classes) == 2:
            return np.asarray(y + (2 * y - 1) * (0.02 + JITTER * spread))
        return np.asarray(-0.03 - 2 * JITTER * (y + 0.8 * spread) / len(self.classes))

    def _place_rows(self, view: View, rows: Rows) -> Array:
        return view.place(self.data.x[0].values[rows], self._heights(rows))

    def _curves(self, view: View, styled: StyledRun, w: Array) -> Array:
        """One, or one for each of three or more classes."""
        return view.place(self.across, np.atleast_2d(styled.run.problem.predict(w, self.across[:, None]).T))

    def _best(self, styled: StyledRun) -> Array | None:
        return styled.run.problem.optimum

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        view, space, theme = scenery.view, scenery.space, self.theme
        points = self._place_rows(view, self.rows)
        dots, marks = self.dots(points, counted=not self.classes), self.ground(view) + self.tick_labels(view)
        space.add_points(points)
        for styled in self.runs[-1:] if self.alone else self.runs:
            space.add_line(joined(list(self._curves(view, styled, styled.run.path[styled.framed - 1]))), 3)
        for moment in self.ghost_moments(scenery, self.runs[0]):
            for styled, state in moment.of(self.runs):
                line = joined(list(self._curves(view, styled, state.w)))
                space.add_line(line, 0.02)
                if len(self.classes) <= 2:
                    marks.append(
                        Line(line, styled.colour, 1.2, alpha=0.24, clip=self.box, since=moment.time + 1e-9, gid="ghost")
                    )
        if self.look.predict:
            x = view.place(self.look.predict[0], 0.0)[0]
            marks.append(
                Line(np.array([(x, self.box.top), (x, self.box.bottom)]), theme.muted, 1.2, DOTTED, clip=self.box)
            )
        # A few dots are cheap to draw in every frame, over the lines.
        scenery.kept["dots"] = dots if len(points) <= MANY_ROWS else []
        marks += [] if scenery.kept["dots"] else dots
        return marks + self._best_fit(scenery) + self._class_names(scenery, points) + self.remarks_inside(space)

    def _best_fit(self, scenery: Scenery) -> list[Mark]:
        styled, same = self.runs[0], len({each.run.problem.task for each in self.runs}) == 1
        if not (same and self.picture.shows("optimum")) or (best := self._best(styled)) is None:
            return []
        line = joined(list(self._curves(scenery.view, styled, best)))
        marks: list[Mark] = [Line(line, self.theme.muted, 1.3, DASHED, clip=self.box, gid="best")]
        scenery.space.add_line(line, 3)
        if self.picture.shows("labels") and self.cell.y_axis and len(self.classes) <= 2:
            shares = np.array([0.9, 0.1, 0.8, 0.2, 0.7, 0.3, 0.5])
            x = self.box.left + shares * self.box.width
            anchors = np.column_stack([x, np.interp(x, *line[:-1].T)])
            sides = ((1, 1), (-1, -1), (-1, 1), (1, -1), (0, 1), (0, -1))
            marks += scenery.space.label(
                self.say("best fit"), anchors, self.theme.muted, gaps=(9,), sides=sides, most_crowd=3
            )
        return marks

    def _class_names(self, scenery: Scenery, points: Array) -> list[Mark]:
        marks: list[Mark] = []
        for index, name in enumerate(self.classes if self.picture.shows("labels") else ()):
            if len(own := points[self.y == index]):
                x = np.median(own[:, 0])
                anchors = [
                    (x, own[:, 1].min()),
                    (x, own[:, 1].max()),
                    (own[:, 0].min(), own[0, 1]),
                    (own[:, 0].max(), own[0, 1]),
                ]
                marks += scenery.space.label(name, anchors, self.class_style(index)[0], bold=True, gaps=(9, 20, 34))
        return marks

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        view, box = scenery.view, self.box
        lines: list[Mark] = []
        over: list[Mark] = []
        for styled, state in moment.of(self.runs):
            if state.index >= styled.gone:
                over += scenery.space.corner(self.say("off the chart"), styled.colour, avoid=[]) if self.alone else []
                continue
            curves = self._curves(view, styled, state.position)
            if self.shows_residuals and len(curves) == 1:
                lines.append(self._residuals(view, styled, state))
            for index, curve in enumerate(curves):
                colour = self.class_style(index)[0] if len(curves) > 1 and self.alone else styled.colour
                colour = self.theme.ink if len(self.classes) == 2 and self._plain_colour else colour
                lines.append(Line(curve, colour, 3.6 if self.alone else 2.8, clip=box, gid="model"))
            over += self._pointer(curves[0], styled) + self._hinges(view, styled, state)
            over += self.batch(styled, state, lambda rows: self._place_rows(view, rows))

        def at(styled: StyledRun, state: State) -> Array:
            x = self.look.predict or ()
            return view.place(x[0], answer(styled.run.problem, state.position, x).max())

        return lines + scenery.kept["dots"] + over + self.predictions(scenery, moment, at) + self.equation(moment)

    @cached_property
    def _plain_colour(self) -> bool:
        """A lone run's usual colour is also that of a class."""
        return not self.picture.comparison and not self.look.color

    def _residuals(self, view: View, styled: StyledRun, state: State) -> Mark:
        rows = ~self.held_out
        x, ends = self.features[rows, 0], styled.run.problem.predict(state.position, self.features[rows])
        gaps = strokes(view.place(x, self.y[rows]), view.place(x, ends))
        gaps[:, 0] = (np.floor(gaps[:, 0] * self.page.zoom) + 0.5) / self.page.zoom
        return Line(gaps, self.theme.tint(styled.colour, 0.45), 1.1, clip=self.box, gid="residuals")

    def _pointer(self, curve: Array, styled: StyledRun) -> list[Mark]:
        """An arrowhead at the edge, if all of the curve is beyond it."""
        for beyond, edge, way in (
            (curve[:, 1] < self.box.top, self.box.top, -1),
            (curve[:, 1] > self.box.bottom, self.box.bottom, 1),
        ):
            if beyond.all():
                return [
                    arrowhead(np.array([self.box.centre[0], edge - 3 * way]), np.array([0, way]), 15, styled.colour)
                ]
        return []

    def _hinged(self, styled: StyledRun) -> Network | None:
        model = styled.run.problem.task and styled.run.problem.task.model
        hinged = (
            isinstance(model, Network) and model.activation == "relu" and len(model.widths) == 3 and model.heads == 1
        )
        return model if isinstance(model, Network) and hinged and self.alone else None

    def _hinges(self, view: View, styled: StyledRun, state: State) -> list[Mark]:
        """Where each unit of a one-layer ReLU network switches on."""
        if (network := self._hinged(styled)) is None:
            return []
        bias, weight = next(network.layers(styled.run.problem.to_data(state.position))).T
        x = -bias / weight
        x = x[np.abs(x - np.mean(self.x_axis.limits)) < span(self.x_axis.limits) / 2]
        points = view.place(x, styled.run.problem.predict(state.position, x[:, None]))
        return [Dots(points, 8, self.theme.ground, styled.colour, 2, "diamond", clip=self.box, gid="hinges")]

    def trace(self, view: View, moment: Moment) -> Array:
        stride = len(self.across) // 9
        shown = [
            (s, state.position if state.index < s.gone else s.run.path[s.gone]) for s, state in moment.of(self.runs)
        ]
        return np.concatenate([self._curves(view, styled, w)[:, ::stride].reshape(-1, 2) for styled, w in shown])
