"""The model as a curve over its one feature."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from gdanim.arrays import Array, Rows
from gdanim.draw.landscape.terrain import written_x
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import View, padded
from gdanim.draw.page.geometry import BREAK, joined
from gdanim.draw.page.labels import backed
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import DASHED, DOTTED, Dots, Line, Mark, arrowhead
from gdanim.draw.panels.base import Scenery
from gdanim.draw.panels.fit import bands, captions
from gdanim.draw.panels.fit.following import IN_VIEW
from gdanim.draw.panels.fit.ghosts import MOST_CURVES, MOST_LINES, Ghost, ghosts_of
from gdanim.draw.panels.fit.model import ModelPanel
from gdanim.draw.panels.fit.rows import MANY_ROWS
from gdanim.draw.panels.markers import HEAD
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.recording.landscape import Direction

TRACED = 9  # points of a curve


class Curve(ModelPanel):
    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        (x,) = self.data.x
        known = (x.values.min(), x.values.max(), *(self.look.predict or ()))
        self.x_axis = self.axis(x, padded(known), self.look.xlim)
        # Past its rows a bent curve may do anything, and x may have no meaning there.
        self.bends = not all(self.fits[styled].is_line for styled in runs)
        ends = padded(known, 0) if self.bends and not self.look.xlim else self.x_axis.limits
        straight = not self.bends and self.fit.link.is_identity
        self.across = np.linspace(*ends, TRACED if straight else 24 * TRACED + 1)
        self.x_title, self.y_title = self.title(x, self.look.xlabel), self.title(self.data.y, self.look.ylabel)
        if self.fit.link.is_probability and self.look.ylabel is None:
            self.y_title = f"P({self.classes[1] if len(self.classes) == 2 else self.y_title})"

    def plan_views(self) -> list[View]:
        """Columns share their y axis, so it comes from all the runs and not just from this plot's."""
        y, look = self.data.y, self.look
        bests = [(fit, fit.best) for fit in self.fits.values() if fit.best is not None]
        if look.ylim:
            return [View(self.box, self.x_axis, self.axis(y, (0, 1), look.ylim))]
        if self.classes:
            return [View(self.box, self.x_axis, bands.axis(self))]
        asked = [value for fit, best in bests if look.predict for value in fit.answer(best, look.predict)]
        data, spread = padded([y.values.min(), y.values.max(), *asked], 0), np.linspace(*self.x_axis.limits, 41)
        at_rows = np.quantile(self.features[~self.held_out, 0], np.linspace(0, 1, 41), method="nearest")

        ideals = (fit.predict(best, spread[:, None]) for fit, best in bests if fit.is_line)
        stays = self.pulls_back or all(np.mean((data[0] <= each) & (each <= data[1])) >= IN_VIEW for each in ideals)

        def values(styled: StyledRun, w: Array) -> Array:
            """A curve may be wild where there are no rows, and so may a line on skewed data."""
            return self.fits[styled].predict(w, (spread if stays and self.fits[styled].is_line else at_rows)[:, None])

        ranges = self.ranges(data, values)
        return [View(self.box, self.x_axis, self.axis(y, limits, None), since) for since, limits in ranges]

    def remarks(self) -> list[str]:
        return [*super().remarks(), self.say("hinges") if self._hinged(self.runs[0]) else ""]

    def _place_rows(self, view: View, rows: Rows) -> Array:
        y = self.data.y.values[rows]
        return view.place(self.data.x[0].values[rows], bands.heights(y, rows, len(self.classes)) if self.classes else y)

    def _curves(self, view: View, styled: StyledRun, w: Array, stride: int = 1) -> Array:
        """One, or one for each of three or more classes."""
        across = self.across[::stride]
        return view.place(across, np.atleast_2d(self.fits[styled].predict(w, across[:, None]).T))

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        view, space, box = scenery.view, scenery.space, self.box
        marks = self.axes(view) + bands.strips(self, scenery)
        points = self._place_rows(view, self.rows)
        space.add_points(points)
        for styled in self.runs[-1:] if self.alone else self.runs:  # words keep clear of where a run ends
            end = styled.position(styled.end)
            space.add_line(joined(self._curves(view, styled, end)), 3)
            if self.shows_residuals and len(self.classes) <= 2:
                space.add_line(self.residuals(view, styled, end).points, 0.5)
        styled, ghosts = self.runs[0], self._ghosts[view.since]
        for ghost in ghosts:
            line, alpha = self._drawn(styled, self._curves(view, styled, ghost.w)[0]), 0.14 + 0.22 * ghost.strength
            width, alpha = (1.6, 1.7 * alpha) if styled.diverges else (1.2, alpha)
            space.add_line(line, 0.3 if styled.diverges else 0.08)
            marks.append(Line(line, styled.colour, width, alpha=alpha, clip=box, since=ghost.since, gid="ghost"))
        if self.look.predict:
            rule = view.place(self.look.predict[0], view.y.limits)
            marks.append(Line(rule, self.theme.muted, 1.2, DOTTED, clip=box))
        dots = self.dots(points, counted=not self.classes)
        best = self._best_fit(scenery)
        scenery.over.extend([*best, *self._last_swing(scenery)])
        if len(points) <= MANY_ROWS:  # so few are cheap to draw in every frame, over the lines
            scenery.over.extend(dots)
        else:
            marks += [*dots, *(replace(line, colour=self.theme.plot, width=4, dashes=None, gid=None) for line in best)]
        scenery.over.extend(self.key_inside(space) if best else [])
        scenery.over.extend(backed(bands.names(self, scenery, points) + self.remarks_inside(space), self.theme.plot))
        return marks + self._height_rule(scenery)

    def _height_rule(self, scenery: Scenery) -> list[Mark]:
        """Named in the words of the map's axis."""
        if (axis := self._height_axis) is None:
            return []
        rule, muted = scenery.view.place(axis.x, scenery.view.y.limits), self.theme.muted
        if self.labelled:
            spots = np.linspace(rule[0], rule[1], 30)[[1, 2, 4, 6, -2, -3, -5, -7]]
            x = self.picture.name_of(self.data.x[0].name)
            text = self.say("mean x", x=x) if axis.is_mean else f"{x} = {written_x(self.data, axis)}"
            name = scenery.space.label(text, spots, muted, gaps=(5,), sides=((1, 0), (-1, 0)), most_crowd=6)
            scenery.over.extend(backed(name, self.theme.plot))
        return [Line(rule, muted, 1.5, DOTTED, clip=self.box)]

    @cached_property
    def _ghosts(self) -> dict[float, list[Ghost]]:
        """By the `since` of each view."""
        if not self.shows_ghosts or len(self.classes) > 2:
            return {view.since: [] for view in self.views}
        styled, most = self.runs[0], MOST_LINES if len(self.across) == TRACED else MOST_CURVES + (not self.bends)
        return {
            view.since: ghosts_of(styled, partial(self._traced, view, styled), self.box, most) for view in self.views
        }

    @property
    def has_ghosts(self) -> bool:
        return any(self._ghosts.values())

    def _last_swing(self, scenery: Scenery) -> list[Mark]:
        """The step at which a diverging run rests."""
        styled, view = self.runs[0], scenery.view
        rests = self.pulls_back and self.alone and styled.gone < len(styled.times)
        if not (rests and view is self.views[-1] and self.picture.shows("labels")):
            return []
        line = self._curves(view, styled, styled.run.path[styled.gone])[0]
        return backed(captions.of_last_swing(self.picture, scenery.space, line, styled), self.theme.plot)

    def _best_fit(self, scenery: Scenery) -> list[Line]:
        """Over the model, so that it is still there to see when the model has reached it."""
        if (best := self.best) is None or (self.pulls_back and self.picture.comparison):
            return []
        line = self._drawn(self.runs[0], joined(self._curves(scenery.view, self.runs[0], best)))
        scenery.space.add_line(line, 3)
        return [Line(line, self.theme.ink, 1.3, DASHED, clip=self.box, gid="best")]

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        view = scenery.view
        lines: list[Mark] = []
        over: list[Mark] = []
        for styled, state in moment.of(self.runs):
            if not self.is_drawn(styled, state):
                over += self.gone_words(scenery, styled)
                continue
            curves = self._curves(view, styled, w := styled.position(state))
            lines[:0] = self.errors(view, styled, w) if len(curves) == 1 else []
            for index, curve in enumerate(curves):
                colour = self.class_style(index)[0] if len(curves) > 1 and self.alone else styled.colour
                width = 1.6 if state.index >= styled.gone else self._widths[styled]
                lines.append(Line(self._drawn(styled, curve), colour, width, clip=self.box, gid="model"))
            if state.index >= styled.gone:  # its last line stays, as one more of the earlier ones
                continue
            over += self._pointer(curves[0], styled) + self._hinges(view, styled, w) + self._height(view, styled, w)
            over += self.batch(styled, state, partial(self._place_rows, view))
        if asked := self.look.predict:
            avoid = captions.boxes_along(lines, self.box)
            over += self.predictions(scenery, moment, lambda outputs: view.place(asked[0], outputs.max()), avoid)
        return [*lines, *scenery.over_at(moment.time), *over, *self.equation(moment)]

    @cached_property
    def _widths(self) -> dict[StyledRun, float]:
        """Where the ends are the point, a curve is wider than later ones that end on top of it, so that it shows."""
        if self.alone or not self.picture.recording.story.about_ends:
            return dict.fromkeys(self.runs, 3.6 if self.alone else 2.8)
        ends = np.array([self._traced(self.views[-1], each, each.position(each.end))[:, 1] for each in self.runs])
        covers = np.triu(np.abs(ends[:, None] - ends).max(axis=-1) < 2, 1).sum(axis=1)
        return dict(zip(self.runs, (2.8 + 3 * covers.clip(max=2)).tolist(), strict=True))

    def _drawn(self, styled: StyledRun, curve: Array) -> Array:
        """With the pen lifted at a formula's poles, where the curve leaps against its slope on both sides."""
        if not self.fits[styled].form.formula:
            return curve
        rises = np.diff(curve[:, 1])
        if not (is_leap := np.abs(rises) > self.box.height / 4).any():
            return curve
        against = (rises * np.roll(rises, 1) < 0) & (rises * np.roll(rises, -1) < 0)
        is_longest = np.abs(rises) > np.maximum(np.abs(np.roll(rises, 1)), np.abs(np.roll(rises, -1)))
        poles = np.flatnonzero(is_leap & against & is_longest)
        return np.insert(curve, poles + 1, BREAK, axis=0)

    @cached_property
    def _height_axis(self) -> Direction | None:
        """That of a map in the picture, if it is the line's height at some x."""
        if self.bends or not {"contour", "surface"} & set(self.panels):
            return None
        axis = self.picture.recording.landscape([styled.run for styled in self.runs]).directions[0]
        return axis if axis.kind == "height" else None

    def _height(self, view: View, styled: StyledRun, w: Array) -> list[Mark]:
        """The run's marker on the map, here on its line."""
        if (axis := self._height_axis) is None:
            return []
        point = view.place(axis.x, self.fits[styled].predict(w, np.array([[axis.x]])))
        return [Dots(point, HEAD, styled.colour, self.theme.ground, 1.5, styled.shape, clip=self.box, gid="height")]

    def gaps(self, view: View, styled: StyledRun, w: Array, rows: Rows) -> tuple[Array, Array]:
        x = self.data.x[0].values[rows]
        return view.place(x, self.data.y.values[rows]), view.place(x, self.fits[styled].predict(w, x[:, None]))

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
        shown = moment.of(self.runs)
        return np.concatenate([self._traced(view, styled, styled.position(state)) for styled, state in shown])

    def _traced(self, view: View, styled: StyledRun, w: Array) -> Array:
        return self._curves(view, styled, w, len(self.across) // TRACED).reshape(-1, 2)
