"""The cost as one large number. Beside a fit with squares, also the average square, to the same scale."""

import numpy as np

from gdanim.draw.moment import Moment
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Mark
from gdanim.draw.page.text import CENTRE, LARGE, SMALL
from gdanim.draw.panels.base import Panel, Scenery
from gdanim.draw.panels.fit.rows import RowsPanel
from gdanim.draw.panels.fit.squares import squares
from gdanim.draw.runs import StyledRun

LARGEST = 56  # the size of the number


class LargeNumber(Panel):
    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        shown, box = moment.of(self.runs), self.box
        fit = next((panel for panel in self.neighbours if isinstance(panel, RowsPanel)), None)
        if fit and "squares" in self.look.add and len(shown) == 1:
            words, room = _halves(box)
            return self._numbers(words, moment) + self._average_square(room, fit, moment, shown[0][0])
        return self._numbers(box, moment)

    def _numbers(self, box: Box, moment: Moment) -> list[Mark]:
        """The title, and under it a line for each run."""
        shown, (x, y) = moment.of(self.runs), box.centre
        size = min(LARGEST, (box.height - LARGE) / len(shown) / 1.3, box.width / 5)
        top = y - (1.2 * size * len(shown) - LARGE) / 2
        title = self.type.shortened(self.picture.cost_title, box.width, LARGE)
        marks: list[Mark] = [self.type.set(title, x, top, self.theme.muted, LARGE, align=CENTRE)]
        for row, (styled, state) in enumerate(shown if self.picture.shows("numbers") and size > 0 else (), 1):
            text = self.picture.amount(state.cost) if state.index < styled.gone else "…"
            marks.append(self.type.set(text, x, top + size * (1.2 * row - 0.15), styled.colour, size, True, CENTRE))
        return marks

    def _average_square(self, box: Box, fit: RowsPanel, moment: Moment, styled: StyledRun) -> list[Mark]:
        """Nothing while it is larger than its room."""
        training = ~fit.held_out
        errors = fit.fits[styled].predict(moment.states[styled].position, fit.features[training]) - fit.y[training]
        side = np.sqrt(np.mean(errors**2)) * abs(fit.view_at(moment.time).per_unit[1])
        x = box.centre[0]
        if not side <= min(box.width, box.height - 1.5 * SMALL):
            return []
        floor = max(box.centre[1], box.top + side)  # near the number
        foot, top = np.array([[(x - side / 2, floor)], [(x - side / 2, floor - side)]])
        name = self.type.shortened(self.say("average square"), box.width)
        label = self.type.set(name, x, floor + 1.5 * SMALL - 4, self.theme.muted, align=CENTRE)
        return [*squares(foot, top, styled.colour, box), label]


def _halves(box: Box) -> tuple[Box, Box]:
    """For the number and the square: side by side in a flat box, and else one above the other."""
    if box.width > 1.5 * box.height:
        return box.inset(right=box.width / 2), box.inset(left=box.width / 2)
    return box.inset(bottom=0.7 * box.height), box.inset(top=0.3 * box.height)


panel = LargeNumber
