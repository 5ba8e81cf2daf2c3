"""What the panels of bars share. They have no axes: each bar has its number beside it."""

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import View
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Area, Line, Mark
from gdanim.draw.panels.base import Panel

THICKNESS, LEAST, BREAK = 14, 2, 6  # points


class Bars(Panel):
    flash = np.inf

    def shares(self, moment: Moment) -> list[float]:
        """How long each bar is: 1 for all its room, and more for one that does not fit."""
        raise NotImplementedError

    def trace(self, view: View, moment: Moment) -> Array:
        shares = np.nan_to_num(self.shares(moment)).clip(0, 1)
        return np.column_stack([self.box.left + shares * self.box.width, np.full(len(shares), self.box.top)])

    def bar(self, room: Box, share: float, colour: str, hollow: bool = False, pointed: bool = False) -> list[Mark]:
        """In the middle of its room. One that does not fit is broken in two, by a slanting gap."""
        if not (share > 0 and room.width > THICKNESS):
            return []
        left, right = room.left, room.left + max(room.width * min(share, 1), LEAST)
        top, bottom = room.centre[1] - THICKNESS / 2, room.centre[1] + THICKNESS / 2
        pieces = [(left, right, right, left)]  # the x of each corner, clockwise from the top left
        if share > 1:
            cut = left + 0.6 * room.width
            pieces = [(left, cut, cut - BREAK, left), (cut + BREAK, right, right, cut)]
        heights = top, top, bottom, bottom, top
        outlines = [self.page.crisp(np.column_stack([(*across, across[0]), heights])) for across in pieces]
        if pointed:
            outlines[-1][1:3, 0] = max(right - THICKNESS, outlines[-1][0, 0])
            outlines[-1] = np.insert(outlines[-1], 2, (right, room.centre[1]), axis=0)
        return [Line(each, colour, 1.6, gid="bar") if hollow else Area(each, colour, gid="bar") for each in outlines]
