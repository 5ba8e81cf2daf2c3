"""A landscape as a contour map: bands of colour, with a line between each and the next."""

from collections.abc import Sequence

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.landscape.contours import BANDS, contours_of, levels_of
from gdanim.draw.landscape.window import Window
from gdanim.draw.page.axes import View
from gdanim.draw.page.marks import Area, Line, Mark
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.theme import Theme, mix
from gdanim.recording.landscape import Landscape
from gdanim.recording.run import Run, State


class Shading:
    """For one view, or a wide one and a close-up. They have the same levels, so that one can move into the other."""

    def __init__(self, land: Landscape, views: Sequence[View], theme: Theme, shades: tuple[str, str]) -> None:
        self._land, self._closest, self._ground = land, views[-1], theme.plot
        wide, close = Window.of(views[0]), Window.of(views[-1])
        self._near = self._far = contours_of(land, close)
        levels = levels_of(land, close)
        if close != wide:
            self._far = contours_of(land, wide.including(close))
            outer = levels_of(land, wide)
            levels = np.concatenate([levels, outer[outer > levels.max(initial=-np.inf)]])
        self._levels = levels
        self._colours = [mix(*shades, share) for share in np.linspace(0, 1, len(levels) + 1)]
        self._lines = [
            (level, mix(colour, theme.dots, 0.2)) for level, colour in zip(levels, self._colours[1:], strict=True)
        ]

    def _line(self, view: View, level: float) -> Array:
        """A contour, on the page."""
        return view.place_points((self._near if view is self._closest else self._far).line(level))

    def through(self, view: View, run: Run, w: Array) -> Array:
        """The contour through these parameters of a run."""
        return self._line(view, float(self._land.costs(self._land.place(run, w[None]))[0]))

    def ring(self, view: View, styled: StyledRun, state: State) -> Line:
        """The contour through a run's marker. A step across the valley does not make it shrink and grow again."""
        points = np.array([state.position, state.w, state.w if state.next is None else state.next])
        here, *ends = self._land.costs(self._land.place(styled.run, points)).tolist()
        return Line(self._line(view, max(here, min(ends))), styled.colour, 1.3, alpha=0.75, clip=view.box, gid="level")

    def marks(self, view: View) -> list[Mark]:
        contours, lines, box = self._near, self._lines, view.box
        if view is not self._closest:  # from afar, all the contours of the close-up would look like a steep pit
            contours, lines = self._far, lines[2:BANDS:4] + lines[BANDS:]
        marks: list[Mark] = [Area(box.corners, self._ground)]
        for patch, colour in zip(contours.bands(self._levels), reversed(self._colours), strict=True):
            marks += [Area(view.place_points(patch[0]), colour, patch[1], clip=box)] if patch else []
        return marks + [Line(self._line(view, level), colour, 0.8, clip=box) for level, colour in lines]
