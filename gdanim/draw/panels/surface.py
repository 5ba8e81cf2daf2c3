"""The cost in three dimensions, with the path drawn on it."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from matplotlib.colors import to_rgba

from gdanim.arrays import Array, Mask
from gdanim.draw.landscape.contours import GridContours
from gdanim.draw.landscape.relief import TALL, Camera, Relief
from gdanim.draw.landscape.terrain import Terrain
from gdanim.draw.landscape.window import window_of
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View, padded, span
from gdanim.draw.page.geometry import joined, strokes, unit
from gdanim.draw.page.labels import Space
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import DOTTED, Line, Mark, Mesh
from gdanim.draw.panels import markers
from gdanim.draw.panels.base import Panel, Scenery
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.theme import mix

CONTOURS = 14
PIECE = 0.03  # of the floor's half-width: a longer step is cut into pieces, so that it lies on the surface
MOST_PIECES = 6000
FLOOR = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0), (-1, -1, 0)], np.float64)


class Surface(Panel):
    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        self.terrain = Terrain.of(self.picture, runs)
        self.land, self.orbits = self.terrain.land, self.look.view == "orbit"
        self.rests = not self.orbits
        self._sighted = lru_cache(len(runs))(self._sight)

    @cached_property
    def relief(self) -> Relief:
        return Relief(self.land, window_of(self.terrain, None if self.land.window else 1, whole_bowl=True), self.orbits)

    @cached_property
    def _routes(self) -> dict[StyledRun, tuple[Array, Array]]:
        return {styled: self._route(styled) for styled in (*self.runs, *self.terrain.company)}

    def _route(self, styled: StyledRun) -> tuple[Array, Array]:
        """A run's way over the surface, cut into short pieces: the points, NaN past the edge, and the time of each."""
        path, rows = self.land.path(styled.run)[: styled.gone + 1], np.arange(min(styled.gone + 1, len(styled.times)))
        moves = np.diff(path, axis=0) * 2 / np.ptp(self.relief.sides, axis=0)
        lengths = np.nan_to_num(np.hypot(*moves.T)).clip(0, 3)
        walked = np.append(0, np.cumsum(lengths))
        evenly = np.interp(np.arange(0, walked[-1], max(PIECE / 2, walked[-1] / MOST_PIECES)), walked, rows)
        places = np.unique(np.concatenate([evenly, rows[:-1][lengths > PIECE][:MOST_PIECES], rows[[0, -1]]]))
        points = self.relief.at(np.column_stack([np.interp(places, rows, axis) for axis in path.T]))
        return _only(points, _on_the_floor(points)), np.interp(places, rows, styled.times[rows])

    @cached_property
    def camera(self) -> Camera:
        """The one camera, or that in the middle of the orbit."""
        if isinstance(self.look.view, tuple):
            return Camera(*self.look.view)
        some = self.terrain.company[:: len(self.terrain.company) // 12 + 1]  # a sweep has very many
        routes = [points[_on_the_floor(points)] for points, _ in map(self._routes.__getitem__, some)]
        return self.relief.best_camera([*routes, self._minima])

    @cached_property
    def _minima(self) -> Array:
        minima = self.relief.at(self.land.minima) if len(self.land.minima) else np.empty((0, 3))
        return minima[_on_the_floor(minima)]

    def plan_views(self) -> list[View]:
        cameras = map(self.camera.orbited, np.linspace(0, 1, 9)) if self.orbits else [self.camera]
        points = np.vstack([self.relief.points.reshape(-1, 3), FLOOR])
        outline = np.vstack([camera.project(points) for camera in cameras])
        x, y = padded(outline[:, 0], 0.02), padded(outline[:, 1], 0.03)
        stretch = self.box.width / self.box.height * span(y) / span(x)  # a little is allowed, to fill the plot
        wider, taller = max(stretch / 1.3, 1) - 1, max(1 / stretch / 1.25, 1) - 1
        return [View(self.box, Axis(padded(x, wider / 2)), Axis(padded(y, taller / 2)))]

    @cached_property
    def y_title(self) -> str:
        key = "height linear" if self.relief.scale == "linear" else "height flattened"
        height = self.say(key, what=self.terrain.height_name)
        aside = "" if self.relief.scale == "linear" else self.say("semicolon") + height
        titles = [title + aside for title in self.picture.function_titles]
        return self.type.first_fitting(titles, self.box.width) or height

    def remarks(self) -> list[str]:
        return self.terrain.remarks

    def _place(self, points: Array, camera: Camera) -> Array:
        return self.views[0].place_points(camera.project(points))

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        scenery.space.add_points(self._place(self.relief.points[::3, ::3].reshape(-1, 3), self.camera))
        if self.orbits:
            return self.remarks_inside(scenery.space)
        scenery.over.extend(self._goal())
        return self._ground(self.camera) + self.remarks_inside(scenery.space)

    def _goal(self) -> list[Mark]:
        """The name of a minimum, unless a map beside it has that."""
        if not self.labelled or not self.picture.shows("optimum") or "contour" in self.look.panels:
            return []
        space = Space(self.box, self.type)
        for styled in self.runs:
            space.add_line(self._sighted(styled, self.camera)[0])
        return space.label(self.terrain.goal_name, self._place(self._minima, self.camera), self.theme.ink, gaps=(12,))

    def _ground(self, camera: Camera) -> list[Mark]:
        points, theme = self.relief.points, self.theme
        corners = points[[0, 0, -1, -1], [0, -1, 0, -1]]
        posts = strokes(self._place(corners * (1, 1, 0), camera), self._place(corners, camera))
        rim = np.vstack([points[0], points[:, -1], points[-1, ::-1], points[::-1, 0]])
        return [
            Line(joined([self._place(FLOOR, camera), posts]), mix(theme.ground, theme.muted, 0.45), 1),
            self._mesh(camera),
            Line(self._seen(self._contours, camera), theme.ink, 1, alpha=0.2),
            Line(self._seen(rim, camera), mix(*theme.relief, 0.4), 1.4),
            *self._axis_names(camera),
        ]

    def _seen(self, points: Array, camera: Camera) -> Array:
        return _only(self._place(points, camera), self.relief.seen(points, camera))

    def _sight(self, styled: StyledRun, camera: Camera) -> tuple[Array, Mask]:
        """A run's route on the page, and which of its points are not hidden."""
        points = self._routes[styled][0]
        return self._place(points, camera), self.relief.seen(points, camera)

    @cached_property
    def _contours(self) -> Array:
        points = self.relief.points
        grid, levels = GridContours(points[..., :2], points[..., 2]), TALL * (np.arange(CONTOURS) + 0.4) / CONTOURS
        return np.vstack([np.insert(joined([grid.line(level)]), 2, level, axis=1) for level in levels])

    @cached_property
    def _colours(self) -> Array:
        """Of each tile. The lamp does not move with the camera."""
        points, light = self.relief.points, self.relief.light(self.camera)
        heights = (points[1:, 1:, 2] + points[:-1, :-1, 2]) / 2 / TALL
        shade = (0.68 * light + 0.32 * (heights if self.theme.is_dark else 1 - heights))[..., None]
        dark, bright = (np.array(to_rgba(colour)) for colour in self.theme.relief)
        return np.asarray(np.nan_to_num(dark + shade.clip(0, 1) * (bright - dark)))  # clear where there is no cost

    def _mesh(self, camera: Camera) -> Mark:
        """The far side is painted first."""
        across, down = (slice(None, None, 1 if way > 0 else -1) for way in camera.towards[:2])
        corners = self._place(np.nan_to_num(self.relief.points), camera)[down, across]
        return Mesh(np.ascontiguousarray(corners), np.ascontiguousarray(self._colours[down, across]), gid="surface")

    def _axis_names(self, camera: Camera) -> list[Mark]:
        """Outside the two edges of the floor that face the viewer."""
        near_x, near_y = np.where(camera.towards[:2] > 0, 1, -1)
        middle, *edges = self._place(np.array([(0, 0, 0), (0, near_y, 0), (near_x, 0, 0)], np.float64), camera)
        marks: list[Mark] = []
        for title, (x, y) in zip(self.terrain.names(self.type, 0.45 * self.box.width), edges, strict=True):
            width = self.type.width(title)
            left = np.clip(x + 6 if x > middle[0] else x - 6 - width, self.box.left, self.box.right - width)
            marks.append(self.type.set(title, left, min(y + 19, self.box.bottom - 5), self.theme.muted))
        return marks

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        camera = self.camera.orbited(moment.played) if self.orbits else self.camera
        under = self._ground(camera) if self.orbits else []
        over: list[Mark] = []
        shown, heads = moment.of(self.runs), self._heads(moment, camera)
        for (styled, state), head in zip(shown, heads, strict=True):
            points, seen = self._sighted(styled, camera)
            count = int(self._routes[styled][1].searchsorted(state.time / styled.run.pace, "right"))
            line, seen = np.vstack([points[:count], head]), np.append(seen[:count], seen[count - 1])
            if not seen.all():
                under.append(Line(_only(line, ~seen | ~np.roll(seen, 1)), styled.colour, 2, DOTTED, gid="hidden"))
            under.append(Line(_only(line, seen), styled.colour, 2.6, gid="path"))
            under += markers.start(points[0], styled.colour if self.alone else self.theme.ink, self.box, self.theme)
            known = line[np.isfinite(line).all(axis=1)]
            if np.isfinite(head).all():
                over += markers.head(styled, head, self.box, self.theme)
            elif len(known) > 1:
                heading = unit(known[-1] - known[-2])  # where it runs off the edge
                over.append(markers.pointer(known[-1] + 10 * heading, heading, styled.colour))
        under += markers.halos(shown, heads, self.box)
        minima = self._minima if self.picture.shows("optimum") else self._minima[:0]
        return [*under, *markers.crosses(self._place(minima, camera), self.theme.ink, self.box), *over, *scenery.over]

    def _heads(self, moment: Moment, camera: Camera) -> Array:
        heads = [self.land.place(styled.run, state.position) for styled, state in moment.of(self.runs)]
        points = self.relief.at(np.array(heads))
        return _only(self._place(points, camera), _on_the_floor(points))

    def trace(self, view: View, moment: Moment) -> Array:
        return self._heads(moment, self.camera)


def _on_the_floor(points: Array) -> Mask:
    return np.asarray((np.abs(points[:, :2]) <= 1.001).all(axis=1))


def _only(points: Array, kept: Mask) -> Array:
    return np.where(kept[:, None], points, np.nan)


panel = Surface
