"""The model as a curve over its one feature."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gdanim.arrays import Array, Rows
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View, padded
from gdanim.draw.page.geometry import joined, scatter, strokes
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import DASHED, DOTTED, Dots, Line, Mark, Text, arrowhead
from gdanim.draw.panels.base import Scenery
from gdanim.draw.panels.fit.following import following
from gdanim.draw.panels.fit.rows import MANY_ROWS, RowsPanel
from gdanim.draw.panels.fit.squares import squares
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun

BAND = 0.13  # of the probability axis: the rows of a class are spread over this, so that they do not merge
TRACED = 9  # points of a curve


class Curve(RowsPanel):
    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        (x,) = self.data.x
        self.x_axis = self.axis(x, padded([x.values.min(), x.values.max(), *(self.look.predict or ())]), self.look.xlim)
        straight = all(self.fits[styled].is_line and self.fits[styled].link.is_identity for styled in runs)
        self.across = np.linspace(*self.x_axis.limits, TRACED if straight else 20 * TRACED)
        self.x_title, self.y_title = self.title(x, self.look.xlabel), self.title(self.data.y, self.look.ylabel)
        if self.classes and self.look.ylabel is None:
            self.y_title = f"P({self.classes[1] if len(self.classes) == 2 else self.y_title})"

    def plan_views(self) -> list[View]:
        y, look, best = self.data.y, self.look, self.fit.best
        if look.ylim:
            return [View(self.box, self.x_axis, self.axis(y, (0, 1), look.ylim))]
        if self.classes:
            limits = (-BAND - 0.06, 1.06 + BAND) if len(self.classes) == 2 else (-2 * BAND - 0.06, 1.06)
            return [View(self.box, self.x_axis, Axis(limits, names=((0, "0"), (0.5, "0.5"), (1, "1"))))]
        asked = self.fit.answer(best, look.predict) if look.predict and best is not None else ()
        data, across = padded([y.values.min(), y.values.max(), *asked], 0), np.linspace(*self.x_axis.limits, 41)
        ranges = following(self.picture, data, lambda styled, w: self.fits[styled].predict(w, across[:, None]))
        return [View(self.box, self.x_axis, self.axis(y, limits, None), since) for since, limits in ranges]

    def remarks(self) -> list[str]:
        days = self.say("days") if self.data.x[0].dates and self.wording else ""
        hinges = self.say("hinges") if self._hinged(self.runs[0]) else ""
        return [days, *super().remarks(), "" if self.classes else self.sharing_remark, hinges]

    def _place_rows(self, view: View, rows: Rows) -> Array:
        """Those of a class lie in a band outside the range of probabilities."""
        y = self.data.y.values[rows]
        if len(self.classes) == 2:
            y = y + (2 * y - 1) * (0.02 + BAND * scatter(rows))
        elif self.classes:
            y = -0.03 - 2 * BAND * (y + 0.8 * scatter(rows)) / len(self.classes)
        return view.place(self.data.x[0].values[rows], y)

    def _curves(self, view: View, styled: StyledRun, w: Array, stride: int = 1) -> Array:
        """One, or one for each of three or more classes."""
        across = self.across[::stride]
        return view.place(across, np.atleast_2d(self.fits[styled].predict(w, across[:, None]).T))

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        view, space, box = scenery.view, scenery.space, self.box
        marks, points = self.ground(view) + self.tick_labels(view), self._place_rows(view, self.rows)
        space.add_points(points)
        for styled in self.runs[-1:] if self.alone else self.runs:  # words keep clear of where a run ends
            end = styled.run.path[styled.framed - 1]
            space.add_line(joined(self._curves(view, styled, end)), 3)
            if self.shows_residuals and len(self.classes) <= 2:
                space.add_line(self._residuals(view, styled, end).points, 0.5)
        for time, styled, state in self.ghosts(view) if len(self.classes) <= 2 else ():
            (line,), colour = self._curves(view, styled, state.w), self.picture.line_colour(styled)
            alpha = 0.45 if styled.diverges else 0.24  # in the end they are all that is left of a diverging run
            space.add_line(line, 0.2 * styled.diverges)
            marks.append(Line(line, colour, 1.2, alpha=alpha, clip=box, since=np.nextafter(time, np.inf), gid="ghost"))
        if self.look.predict:
            rule = view.place(self.look.predict[0], view.y.limits)
            marks.append(Line(rule, self.theme.muted, 1.2, DOTTED, clip=box))
        # A few dots are cheap to draw in every frame, over the lines.
        dots = self.dots(points, counted=not self.classes)
        scenery.kept["dots"], under = (dots, []) if len(points) <= MANY_ROWS else ([], dots)
        scenery.kept["label"] = []
        return marks + under + self._best_fit(scenery) + self._class_names(scenery, points) + self.remarks_inside(space)

    def _best_fit(self, scenery: Scenery) -> list[Mark]:
        if (best := self.best) is None:
            return []
        curves, muted = self._curves(scenery.view, self.runs[0], best), self.theme.muted
        marks: list[Mark] = [Line(joined(curves), muted, 1.3, DASHED, clip=self.box, gid="best")]
        scenery.space.add_line(joined(curves), 3)
        one_best = len({fit.task for fit in self.fits.values()}) == 1
        if self.picture.shows("labels") and self.cell.titled and len(curves) == 1 and one_best:
            x = self.box.left + self.box.width * np.array([0.92, 0.08, 0.84, 0.16, 0.76, 0.24, 0.65, 0.35, 0.5])
            spots, sides = np.column_stack([x, np.interp(x, *curves[0].T)]), ((1, 1), (-1, -1), (-1, 1), (1, -1))
            for moment, _, _ in self.history[::2]:  # the side that the line does not come from is the better one
                scenery.space.add_line(self.trace(scenery.view, moment), 0.01)
            text = self.say("best fit")
            scenery.kept["label"] = scenery.space.label(text, spots, muted, gaps=(9, 12), sides=sides, most_crowd=6)
        return marks

    def _class_names(self, scenery: Scenery, points: Array) -> list[Mark]:
        """Beside the ends of each class's band."""
        marks: list[Mark] = []
        for index, name in enumerate(self.classes if self.picture.shows("labels") else ()):
            if len(own := points[self.y == index]):
                spots = [(x, own[:, 1].mean()) for x in np.quantile(own[:, 0], [0, 1, 0.5])]
                colour, sides = self.class_style(index)[0], ((-1, 0), (1, 0), (0, -1), (0, 1))
                marks += scenery.space.label(name, spots, colour, bold=True, gaps=(10, 24, 38), sides=sides)
        return marks

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        view = scenery.view
        lines: list[Mark] = []
        over: list[Mark] = []
        for styled, state in moment.of(self.runs):
            if state.index >= styled.gone:
                over += self.gone_words(scenery, styled)
                continue
            curves = self._curves(view, styled, state.position)
            if self.shows_residuals and len(curves) == 1:
                lines.append(self._residuals(view, styled, state.position))
            if "squares" in self.look.add:
                at = self.features_of(self.squared)
                model = view.place(at[:, 0], self.fits[styled].predict(state.position, at))
                lines[:0] = squares(self._place_rows(view, self.squared), model, styled.colour, self.box)
            for index, curve in enumerate(curves):
                colour = (
                    self.class_style(index)[0] if len(curves) > 1 and self.alone else self.picture.line_colour(styled)
                )
                lines.append(Line(curve, colour, 3.6 if self.alone else 2.8, clip=self.box, gid="model"))
            over += self._pointer(curves[0], styled) + self._hinges(view, styled, state.position)
            over += self.batch(styled, state, partial(self._place_rows, view))
        over += [label for label in scenery.kept["label"] if not _crossed(label, lines)]
        x = self.look.predict or (0,)
        over += self.predictions(scenery, moment, lambda outputs: view.place(x[0], outputs.max()))
        return [*lines, *scenery.kept["dots"], *over, *self.equation(moment)]

    def _residuals(self, view: View, styled: StyledRun, w: Array) -> Line:
        features, y = self.features[~self.held_out], self.y[~self.held_out]
        gaps = strokes(
            view.place(features[:, 0], y), view.place(features[:, 0], self.fits[styled].predict(w, features))
        )
        gaps[:, 0] = self.page.crisp(gaps[:, 0])
        return Line(gaps, self.theme.tint(styled.colour, 0.45), 1.1, clip=self.box, gid="residuals")

    def _pointer(self, curve: Array, styled: StyledRun) -> list[Mark]:
        """An arrowhead at the edge, if all of the curve is beyond it."""
        above, below = curve[:, 1].max() < self.box.top, curve[:, 1].min() > self.box.bottom
        if not (above or below):
            return []
        tip = np.array([self.box.centre[0], self.box.top + 3 if above else self.box.bottom - 3])
        return [arrowhead(tip, np.array([0, -1 if above else 1]), 15, styled.colour)]

    def _hinged(self, styled: StyledRun) -> bool:
        """Whether its model is one layer of ReLU units: a curve of straight pieces."""
        layers = self.fits[styled].form.layers
        return bool(self.alone and layers and layers.activation == "relu" and layers.widths[2:] == (1,))

    def _hinges(self, view: View, styled: StyledRun, w: Array) -> list[Mark]:
        if not (self._hinged(styled) and (layers := self.fits[styled].form.layers)):
            return []
        bias, weight = layers.matrices(styled.run.to_data(w))[0].T
        x = -bias / weight
        points = view.place(x, self.fits[styled].predict(w, x[:, None]))
        return [Dots(points, 8, self.theme.ground, styled.colour, 2, "diamond", clip=self.box, gid="hinges")]

    def trace(self, view: View, moment: Moment) -> Array:
        stride = len(self.across) // TRACED
        curves = [self._curves(view, styled, styled.position(state), stride) for styled, state in moment.of(self.runs)]
        return np.concatenate(curves).reshape(-1, 2)


def _crossed(label: Text, lines: list[Mark]) -> bool:
    """Whether a model's line runs through it."""
    box = label.box.grown(2)
    curves = (line.points for line in lines if isinstance(line, Line) and line.gid == "model")
    heights = (np.interp((box.left, box.centre[0], box.right), *curve.T) for curve in curves)
    return any(each.min() < box.bottom and each.max() > box.top for each in heights)
