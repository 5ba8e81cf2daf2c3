"""The path over the contours of the cost."""

from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache, partial

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.hypothesis import YEAR
from gdanim.draw.landscape import arrows, basins, penalties, routes
from gdanim.draw.landscape.shading import Shading
from gdanim.draw.landscape.terrain import Terrain
from gdanim.draw.landscape.window import Window, close_up, in_equal_units, window_of
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View
from gdanim.draw.page.geometry import Box, joined
from gdanim.draw.page.labels import backed, parted
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import Line, Mark, arrow
from gdanim.draw.page.text import MEDIUM
from gdanim.draw.panels import markers
from gdanim.draw.panels.base import Panel, Scenery
from gdanim.draw.panels.tries import tries
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.theme import mix
from gdanim.recording.landscape import BasinMap
from gdanim.recording.run import State


class Contour(Panel):
    rests = True

    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        self.terrain = terrain = Terrain.of(page.picture, runs, without_penalty=True)
        self.land = land = terrain.land
        # The shapes of several penalties in one plot would hide the paths.
        shaped = runs if len(runs) == 1 or not page.picture.comparison else ()
        self.shapes = {styled: shape for styled in shaped if (shape := land.penalty_of(styled.run)) is not None}
        closed = [shape for shape in self.shapes.values() if penalties.is_closed(shape / land.units)]
        self.window = window_of(terrain, cell.box.width / cell.box.height, np.vstack(closed) if closed else None)
        if terrain.has_own_axes:
            cell = cell._replace(box=in_equal_units(cell.box, self.window))
        super().__init__(page, cell, runs)
        self._tries, self._optimum = "tries" in self.look.add, self.picture.shows("optimum")
        self._arrows_in = lru_cache(len(runs))(partial(arrows.Arrows, terrain))
        self.x_title, self.y_title = terrain.names(self.type, self.box.width + 20)
        if terrain.is_principal:
            share = f"{np.floor(100 * land.share + 1e-6):.0f}%"
            titles = [self.say(key, share=share) for key in ("plane", "brief plane")]
            self.x_title = self.type.first_fitting(titles, self.box.width) or titles[-1]
            self.y_title = self.say("cost map")

    def plan_views(self) -> list[View]:
        closer = close_up(self.terrain, self.window, self.box.width / self.box.height)
        windows = [(0, self.window), *([closer] if closer else [])]
        return [View(self.box, *self._axes(window), since) for since, window in windows]

    def _axes(self, window: Window) -> tuple[Axis, Axis]:
        if self.terrain.is_principal:
            return Axis(window.x, names=()), Axis(window.y, names=())
        across = Axis(window.x, holds="log-odds" if self.terrain.has_probability else "numbers")
        return across, Axis(window.y, factor=YEAR if self.terrain.is_per_year else 1)

    def remarks(self) -> list[str]:
        times = self._arrows_in(self.runs[0], self.views[-1]).magnification
        is_first = self.cell.run in (None, 0)
        shading = self.say("lighter" if self.theme.is_dark else "darker", what=self.terrain.height_name)
        return [
            self.say("basins") if self._basins else "",
            self.say("no basin") if self._basins and (self._basins.numbers < 0).mean() > 0.02 else "",
            *self.terrain.remarks,
            self.say("magnified", times=times) if times > 1 else "",
            shading if is_first and self.picture.shows("labels") and not (self._basins or self._tries) else "",
        ]

    @cached_property
    def _formula(self) -> str:
        """Of the function or, in a race, what is fitted, unless another panel shows it."""
        if self.cell.run not in (None, 0) or {"surface", "equation"} & set(self.look.panels):
            return ""
        room = self.caption_room - (self.type.width(self.say("basins")) + 20 if self._basins else 0)
        return self.type.first_fitting([*self.picture.function_titles, *self._subjects], room, MEDIUM)

    @property
    def _subjects(self) -> list[str]:
        picture, data = self.picture, self.picture.data
        if data is None or (self.look.panels or picture.recording.story.panels) != ("contour", "arrival"):
            return []
        names = self.say("comma").join(picture.name_of(column.name) for column in data.x)
        inputs = [names, self.say("input count", count=len(data.x))] if data.x[1:] else [names]
        return [self.say("fitting", x=x, y=picture.name_of(data.y.name)) for x in inputs]

    @property
    def caption_width(self) -> float:
        return self.type.width(self._formula, MEDIUM)

    def fixed(self) -> list[Mark]:
        return super().fixed() + self.caption(self._formula, self.theme.ink, bold=False)

    def start_at(self, values: Array) -> tuple[float, ...] | None:
        return self.land.start_at(values)

    @cached_property
    def _basins(self) -> BasinMap | None:
        return self.land.basins(self.runs[0].run, np.array(self.window).T) if "basins" in self.look.add else None

    @cached_property
    def _shading(self) -> Shading:
        under_tints = self.theme.ground, mix(self.theme.ground, self.theme.muted, 0.2)
        return Shading(self.land, self.views, self.theme, under_tints if self._basins else self.theme.bands)

    @cached_property
    def _paths(self) -> dict[StyledRun, Array]:
        return {styled: self.land.path(styled.run)[: styled.gone + 1] for styled in self.runs}

    @cached_property
    def _widths(self) -> dict[StyledRun, float]:
        if self.alone:
            return dict.fromkeys(self.runs, 2.4)
        paths = {styled: self.views[-1].place_points(path) for styled, path in self._paths.items()}
        return routes.nested_widths(paths, self.box)

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        view, box, sweep = scenery.view, self.box, self.picture.recording.sweep
        marks = self._shading.marks(view) + self.tick_labels(view)
        if self._basins:
            marks += basins.tints(self.terrain, self._basins, self.window, view)
        if "field" in self.look.add:
            marks.append(field := arrows.field(self.terrain, view))
            scenery.space.add_line(field.points, 0.5)
        if self.land.without_penalty:  # on these lines a weight is zero
            zeros = joined([view.place(0, view.y.limits), view.place(view.x.limits, np.zeros(2))])
            marks.append(Line(zeros, self.theme.muted, 0.8, clip=box))
        # In a race, the paths have enough to show without their steps.
        is_race = not self.alone and any(styled.run.arrival for styled in self.runs)
        for styled, path in self._paths.items():
            trail = routes.route_of(styled, view.place_points(path), box, self._widths[styled], dots=not is_race)
            scenery.trails[styled] = trail
            marks += [] if sweep or self._tries else trail.lasting()
        if self._tries:
            return marks + self.remarks_inside(scenery.space)
        for styled in self.runs[:: len(self.runs) // 13 + 1]:  # a sweep has very many
            scenery.space.add_line(scenery.trails[styled].outline())
        if self._has_ring(first := self.runs[0]):  # the word "start" keeps clear of it
            scenery.space.add_line(self._shading.ring(view, first, first.run.state_at(0)).points, 0.3)
        if not sweep:
            marks += self._penalty(scenery, self.runs[0], named=self.labelled)
        scenery.over.extend(self._landmarks(scenery) + self.remarks_inside(scenery.space))
        return marks

    def _landmarks(self, scenery: Scenery) -> list[Mark]:
        """The minima, and the words for them and for the start."""
        space, ink, sweep = scenery.space, self.theme.ink, self.picture.recording.sweep
        minima = scenery.view.place_points((self._basins or self.land).minima)[: None if self._optimum else 0]
        starts = np.unique([trail.points[0] for trail in scenery.trails.values()], axis=0)
        ends = [trail.points[-1] for trail in scenery.trails.values() if not sweep]
        space.taken += map(markers.room_of, (*minima, *starts, *ends))
        marks = markers.crosses(minima, ink, self.box)
        for start in starts:
            marks += markers.start(start, self.runs[0].colour if self.alone else ink, self.box, self.theme)
        if self.labelled and len(starts) == 1 and self.box.contains(*starts[0]):
            marks += space.label(self.say("start"), starts, ink, gaps=(11, 20))
        if self.labelled and not (self._basins or sweep):  # no spot stays clear
            gap = 11 + markers.HALO / 2 * (len(ends) - 1)
            name = space.label(self.terrain.goal_name, minima[self.box.holds(minima)], ink, gaps=(gap, gap + 5))
            is_tangled = any(styled.run.noisy for styled in self.runs)
            marks += backed(name, self.theme.bands[0]) if is_tangled else name
        return marks

    def _penalty(self, scenery: Scenery, styled: StyledRun, named: bool = False) -> list[Mark]:
        run, view = styled.run, scenery.view
        best = run.fit.best if run.fit and run.fit.best is not None else run.minimum
        if styled not in self.shapes or best is None or not self._optimum:
            return []
        shape, contour = view.place_points(self.shapes[styled]), self._shading.through(view, run, best)
        return penalties.touching(self.picture, shape, contour, styled.colour, scenery.space, named)

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        view, box, theme, shown = scenery.view, self.box, self.theme, moment.of(self.runs)
        rings: list[Line] = []
        under: list[Mark] = []
        over: list[Mark] = []
        heads = self.traced(moment)
        if self._tries:
            return tries(self, scenery, moment, heads)
        avoid = [markers.room_of(point) for point in heads]
        for (styled, state), point in zip(shown, heads, strict=True):
            trail = scenery.trails[styled]
            if self._has_ring(styled) and box.contains(*point):
                rings.append(self._shading.ring(view, styled, state))
            if self.picture.recording.sweep:
                under += [*self._penalty(scenery, styled), *trail.whole()]
            else:
                under += trail.newest(state.index, point)
            over += self._arrows(scenery, styled, state, point, avoid)
        for (styled, state), point in zip(shown, heads, strict=True):
            if styled.diverges and state.time > state.step and not styled.is_lost(state) and box.contains(*point):
                # A marker in mid-leap would seem to have landed, perhaps at the minimum.
                over += arrow(self._place(view, styled, state.w), point, styled.colour, 3.2, box)
            elif not styled.is_lost(state):
                over += markers.head(styled, point, box, theme)
            if styled.is_lost(state) or not box.grown(1).contains(*point):
                over += self.off_the_chart(scenery, styled, avoid)
        under += markers.halos(shown, heads, box)
        for ring in rings:
            ring.points = parted(ring.points, [*scenery.over, *over])
        return [*rings, *under, *scenery.over, *over]

    def _has_ring(self, styled: StyledRun) -> bool:
        is_true = not self.land.without_penalty and self.land.is_true_of(styled.run)
        return self.alone and is_true and self.picture.shows("gradient")

    def _arrows(self, scenery: Scenery, styled: StyledRun, state: State, head: Array, avoid: list[Box]) -> list[Mark]:
        if not self.box.contains(*head) or self.picture.recording.sweep:
            return []
        space = scenery.space if self.labelled and self.alone else None
        is_calm = not scenery.trails[styled].is_knotted(state.index)  # or the arrow would flicker
        return self._arrows_in(styled, scenery.view).marks(state, head, self.alone and is_calm, space, avoid)

    def _place(self, view: View, styled: StyledRun, w: Array) -> Array:
        return view.place_points(self.land.place(styled.run, w))

    def trace(self, view: View, moment: Moment) -> Array:
        return np.array([self._place(view, styled, styled.position(state)) for styled, state in moment.of(self.runs)])

    def readout(self, moment: Moment) -> Hashable:
        if set(self.look.add) - {"field", "squares"} or self.runs[0].run.noisy:
            return moment.time
        return tuple(
            (styled.is_lost(state), markers.has_ended(styled, state)) for styled, state in moment.of(self.runs)
        )


panel = Contour
