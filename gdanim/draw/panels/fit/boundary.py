"""Classes over two features: the rows by colour and shape, on the model's shaded probability."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.landscape.contours import GridContours, Negated, mesh
from gdanim.draw.landscape.window import Window
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import View, padded
from gdanim.draw.page.geometry import joined
from gdanim.draw.page.labels import backed
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import DASHED, Area, Dots, Line, Mark
from gdanim.draw.page.text import CENTRE, SMALL
from gdanim.draw.panels.base import Scenery
from gdanim.draw.panels.fit.ghosts import MOST_CURVES, Ghost, ghosts_of
from gdanim.draw.panels.fit.margin import named_margin
from gdanim.draw.panels.fit.model import ModelPanel
from gdanim.draw.panels.fit.rows import FEW_ROWS
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.recording.run import State

# How far a class leads the next, in log-odds (for two classes: 50%, 70% and 90%), and the strength of its tint.
SHADES = ((0.0, 0.07), (0.85, 0.14), (2.2, 0.22))
SHADES_BY_MARGIN = {None: SHADES, 0.0: ((0.0, 0.16),), 1.0: ((0.0, 0.05), (1.0, 0.2))}
KEY_MARKER = 15
Grids = Sequence[GridContours | Negated]  # of how far each class leads


class Boundary(ModelPanel):
    flash = 1.5

    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        across, up = self.data.x
        labels = self.data.labels or self.data.y
        self.classes, self.y = self.picture.classes_of(labels), labels.values[self.rows]
        self.x_title, self.y_title = self.title(across, self.look.xlabel), self.title(up, self.look.ylabel)

    def plan_views(self) -> list[View]:
        asked = [[value] for value in self.look.predict] if self.look.predict else [[], []]
        x, y = (
            self.axis(column, padded([column.values.min(), column.values.max(), *more], 0.08), chosen)
            for column, more, chosen in zip(self.data.x, asked, (self.look.xlim, self.look.ylim), strict=True)
        )
        return [View(self.box, x, y)]

    def remarks(self) -> list[str]:
        return [*super().remarks(), self.say("wrong rows") if self._marks_wrong_rows else ""]

    @property
    def _marks_wrong_rows(self) -> bool:
        """As the author says or else, for a perceptron, which learns only from them."""
        usual = self.fit.margin == 0 and self.alone and len(self.rows) <= FEW_ROWS
        return usual if self.look.residuals is None else self.look.residuals

    @cached_property
    def _flat(self) -> bool:
        """Whether the border is one straight line."""
        return all(self.fits[styled].is_straight and self.fits[styled].heads == 1 for styled in self.runs)

    @cached_property
    def _mesh(self) -> Array:
        side = 4 if self._flat else 72 if len(self.classes) == 2 else 110
        return mesh(Window.of(self.views[0]), side, side)

    @cached_property
    def _mesh_points(self) -> Array:
        return self.views[0].place_points(self._mesh)

    def _leads(self, styled: StyledRun, w: Array, points: Array) -> Array:
        """For each class, how far its output is above the best of the others."""
        h = self.fits[styled].outputs(w, points.reshape(-1, 2)).reshape(-1, *points.shape[:-1])
        if not self.data.y.classes:  # y's own two values are as sure as the darkest shade
            h = (h - self.data.threshold) * SHADES[-1][0] / (self.data.y.values.max() - self.data.threshold)
        if len(h) == 1:
            return np.concatenate([-h, h])
        second, first = np.partition(h, -2, axis=0)[-2:]
        return np.asarray(h - np.where(h == first, second, first))

    def _grids(self, styled: StyledRun, w: Array) -> Grids:
        leads = self._leads(styled, w, self._mesh)
        if len(leads) == 2:
            return [Negated(grid := GridContours(self._mesh_points, leads[1])), grid]
        return [GridContours(self._mesh_points, lead) for lead in leads]

    @staticmethod
    def _border(grids: Grids) -> Array:
        two_classes = len(grids) == 2  # which have one border between them
        return joined([grid.line(0) for grid in (grids[1:] if two_classes else grids)])

    @property
    def best(self) -> Array | None:
        return super().best if self._flat and not self.fit.margin else None  # more lines would only be clutter

    @cached_property
    def _ghosts(self) -> list[Ghost]:
        if not (self._flat and self.shows_ghosts and self.fit.margin is None):
            return []
        return ghosts_of(self.runs[0], partial(self._probes, self.runs[0]), self.box, MOST_CURVES)

    @property
    def has_ghosts(self) -> bool:
        return bool(self._ghosts)

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        """The shading moves, so all but the axes is drawn over it."""
        view, space, over, box = scenery.view, scenery.space, scenery.over, self.box
        points = view.place_points(self.features)
        space.add_points(points)
        for styled in self.runs[-1:] if self.alone else self.runs:
            space.add_line(self._border(self._grids(styled, styled.run.path[styled.framed - 1])), 3)
        first = self.runs[0]
        for ghost in self._ghosts:
            line = self._border(self._grids(first, ghost.w))
            over.append(Line(line, first.colour, 1, alpha=0.3, clip=box, since=ghost.since, gid="ghost"))
        over += self.dots(points, counted=True)
        if self.best is not None:
            line = self._border(self._grids(first, self.best))
            over.append(Line(line, self.theme.ink, 1.3, DASHED, clip=box, gid="best"))
            space.add_line(line, 3)
        over += self.key_inside(space) + self._names_inside(scenery, points) + self.remarks_inside(space)
        return self.axes(view)

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        view = scenery.view
        shades: list[Mark] = []
        over: list[Mark] = []
        for styled, state in moment.of(self.runs):
            grids = self._grids(styled, state.position)
            shades += self._shades(styled, grids) if self.alone else []
            colour = styled.colour
            over.append(Line(border := self._border(grids), colour, 2.6, clip=self.box, gid="model"))
            if self.alone and self.picture.shows("labels") and np.isnan(border).all():
                over += self._no_boundary(scenery, styled, state)
            over += self.batch(styled, state, lambda rows: view.place_points(self.features_of(rows)))
            if self.alone and self.fits[styled].margin:
                edges = [grid.line(1) for grid in grids]
                over.append(Line(joined(edges), colour, 1.1, clip=self.box, gid="margin"))
                if self._flat and self.picture.shows("labels"):
                    over += named_margin(self, edges, view.place_points(self.features), colour)
            if self._marks_wrong_rows:
                wrong = self._leads(styled, state.position, self.features).argmax(axis=0) != self.y
                points = view.place_points(self.features[wrong])
                over.append(Dots(points, 15 * self.emphasis, None, colour, 1, "square", clip=self.box))
        asked = self.predictions(scenery, moment, lambda outputs: view.place_points(np.array(self.look.predict)), [])
        return [*shades, *scenery.over_at(moment.time), *over, *asked]

    def _shades(self, styled: StyledRun, grids: Grids) -> list[Mark]:
        """The darkest first. The lighter ones are narrow bands along the border, which are quick to paint over it."""
        marks: list[Mark] = []
        for index, grid in enumerate(grids):
            reach = np.inf
            for lead, strength in reversed(SHADES_BY_MARGIN[self.fits[styled].margin]):
                if patch := grid.between(0, reach):
                    colour = self.theme.tint(self.class_style(index)[0], strength)
                    marks.append(Area(patch[0], colour, patch[1], clip=self.box, gid=f"class {index}"))
                reach = lead
        return marks

    def _no_boundary(self, scenery: Scenery, styled: StyledRun, state: State) -> list[Mark]:
        name = self.classes[self._leads(styled, state.position, self.features[:1]).argmax()]
        text = self.say("no boundary", name=name) if state.time else self.say("no boundary yet")
        if self.emphasis > 1:  # a truth table, which has a row in each corner
            return [self.type.set(text, *self.box.centre, self.theme.ink, align=CENTRE)]
        return backed(scenery.space.corner(text, self.theme.ink, avoid=[]), self.theme.plot)

    def trace(self, view: View, moment: Moment) -> Array:
        return np.concatenate([self._probes(styled, state.position) for styled, state in moment.of(self.runs)])

    def _probes(self, styled: StyledRun, w: Array) -> Array:
        """The border has no points of its own to follow, so these stand for it: they move as probabilities change."""
        probes = mesh(Window.of(self.views[0]), 7, 7)
        shares = (1 + np.tanh(self._leads(styled, w, probes)[1:].ravel() / 3)) / 2
        return np.column_stack([np.full(len(shares), self.box.left), self.box.top + shares * self.box.height / 2])

    def readout(self, moment: Moment) -> float:
        return moment.time

    # The classes' names go above the plot or, if they do not fit there, beside their rows.

    @cached_property
    def _key_width(self) -> float:
        return sum(self.type.width(name, SMALL, True) + KEY_MARKER + 14 for name in self.classes) - 14

    @cached_property
    def _key_title(self) -> str:
        """The name of y, if there is room."""
        title = self.picture.name_of(self.data.y.name) + self.say("colon").strip()
        return self.type.first_fitting([title], self.caption_room - self._key_width - 8)

    @property
    def caption_width(self) -> float:
        width = self._key_width + (self.type.width(self._key_title) + 8 if self._key_title else 0)
        return width if width <= self.caption_room and self.cell.run in (None, len(self.picture.runs) - 1) else 0

    def fixed(self) -> list[Mark]:
        marks, x, y = super().fixed(), self.box.right - self._key_width, self.box.top - 9
        if self.caption_width and self._key_title:
            marks.append(self.type.set(self._key_title, self.box.right - self.caption_width, y, self.theme.muted))
        for index, name in enumerate(self.classes if self.caption_width else ()):
            colour, shape = self.class_style(index)
            text = self.type.set(name, x + KEY_MARKER, y, colour, bold=True)
            marks += [Dots(np.array([(x + 5, y - 5)]), 10, colour, shape=shape), text]
            x = text.box.right + 14
        return marks

    def _names_inside(self, scenery: Scenery, points: Array) -> list[Mark]:
        """Beside each class's outermost rows, where there is most room."""
        if self.caption_width or self.cell.run not in (None, len(self.picture.runs) - 1):
            return []
        marks: list[Mark] = []
        for index, name in enumerate(self.classes):
            own = points[self.y == index]
            outermost = own[np.argsort(-np.hypot(*(own - points.mean(axis=0)).T))[:5]]
            marks += scenery.space.label(name, outermost, self.class_style(index)[0], bold=True)
        return marks
