"""What the panels of bars share. They have no axes: each bar has its number beside it."""

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Area, Line, Mark
from gdanim.draw.panels.base import Panel, Scenery

THICKNESS = 14


class Bars(Panel):
    flash = np.inf

    def shares(self, moment: Moment) -> list[float]:
        """How long each bar is: 1 for all its room, and more for one that does not fit."""
        raise NotImplementedError

    def plan_views(self) -> list[View]:
        return [View(self.box, Axis((0, 1), names=()), Axis((0, 1), names=()))]

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        return []

    def trace(self, view: View, moment: Moment) -> Array:
        shares = np.nan_to_num(self.shares(moment)).clip(0, 1)
        return np.column_stack([self.box.left + shares * self.box.width, np.full(len(shares), self.box.top)])

    def bar(self, room: Box, share: float, colour: str, hollow: bool = False) -> list[Mark]:
        """In the middle of its room. One that does not fit ends in a point."""
        left, middle, point = room.left, room.centre[1], THICKNESS / 2 * (share > 1)
        right = left + room.width * min(share, 1) - point
        top, bottom = middle - THICKNESS / 2, middle + THICKNESS / 2
        corners = [(left, top), (right, top), (right + point, middle), (right, bottom), (left, bottom), (left, top)]
        outline = self.page.crisp(np.array(corners))
        if not (share > 0 and room.width > THICKNESS):
            return []
        return [Line(outline, colour, 1.6, gid="bar") if hollow else Area(outline, colour, gid="bar")]
