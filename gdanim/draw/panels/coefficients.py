"""A bar for each feature's weight, on one scale for all runs, so that a penalty is seen to shrink and drop them."""

from functools import cached_property

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View, padded, span
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Area, Line, Mark
from gdanim.draw.page.text import SMALL
from gdanim.draw.panels.base import Panel, Scenery
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
from gdanim.recording.run import State

ROW, THICKEST, NUMBER = SMALL + 3, 30, 64  # points: the least for a feature, the most for its bars, and for its number
LONGEST_NAME = 0.17  # of the page's width


def scaled_weights(styled: StyledRun, state: State) -> Array:
    """Each for one standard deviation of its feature. Otherwise they would only compare the features' units."""
    assert styled.run.fit
    return state.params[1:] * styled.run.fit.spreads


def count_of_zeros(picture: Picture, weights: Array) -> str:
    """In words, where a lasso is in the picture."""
    is_told = any(each.run.settings.get("l1") for each in picture.runs) and picture.shows("numbers")
    return picture.say("zeros", zeros=f"{(weights == 0).sum():,}", count=f"{len(weights):,}") * is_told


class Coefficients(Panel):
    rests, flash = True, np.inf

    @cached_property
    def x_title(self) -> str:
        title, shown, count = self.say("standardised weights"), len(self._shown), self._ends.shape[1]
        some = self.say("largest of", shown=shown, count=f"{count:,}")
        return self.say("alt aside", words=title, aside=some) if shown < count else title

    def _weights(self, state: State) -> Array:
        return scaled_weights(self.runs[0], state)

    @cached_property
    def _ends(self) -> Array:
        """By run and feature, in all the columns."""
        runs = [each for each in self.picture.runs if not each.diverges]
        return np.array([self._weights(each.end) for each in runs] or [self._weights(self.runs[0].run.state_at(0))])

    @cached_property
    def _shown(self) -> list[int]:
        """The features that fit, from the smallest, which is at the bottom. Every column has the same."""
        rows = max(round(self.cell.box.height) // ROW, 1)
        return list(np.argsort(-np.abs(self._ends).max(axis=0), kind="stable")[:rows][::-1])

    @property
    def _has_numbers(self) -> bool:
        return self.alone and self.picture.shows("numbers") and self.box.width > 2.5 * NUMBER

    def plan_views(self) -> list[View]:
        assert self.picture.data
        columns, room = self.picture.data.x, LONGEST_NAME * self.page.box.width
        names = [self.type.shortened(self.picture.name_of(columns[j].name), room) for j in self._shown]
        low, high = limits = padded([0, *self._ends.ravel()], 0.04)
        high += span(limits) * NUMBER / (self.box.width - NUMBER) if self._has_numbers else 0
        return [View(self.box, Axis((low, high)), Axis((-0.5, len(names) - 0.5), names=tuple(enumerate(names))))]

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        view = scenery.view
        zero = Line(self.page.crisp(view.place(0, view.y.limits)), self.theme.muted, 1)
        return [*self.axes(view), zero]

    def trace(self, view: View, moment: Moment) -> Array:
        """The end of each bar."""
        rows = np.arange(len(self._shown))
        return np.vstack([view.place(self._weights(state)[self._shown], rows) for _, state in moment.of(self.runs)])

    @property
    def caption_width(self) -> float:
        widest = self.type.width(count_of_zeros(self.picture, 0 * self._ends[0]), SMALL, True)
        return min(widest, self.caption_room) if self.alone else 0

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        shown, marks = moment.of(self.runs), list[Mark]()
        thickness = min(0.7 * self.box.height / len(self._shown), THICKEST) / len(shown)
        for place, (styled, state) in enumerate(shown):
            if state.index < styled.gone:
                marks += self._bars(scenery.view, styled, state, (place - len(shown) / 2) * thickness, thickness)
        styled, state = shown[0]
        return marks + self.caption(count_of_zeros(self.picture, self._weights(state)), styled.colour, SMALL)

    def _bars(self, view: View, styled: StyledRun, state: State, offset: float, thickness: float) -> list[Mark]:
        weights, zero, marks = self._weights(state)[self._shown], view.place(0, 0)[0], list[Mark]()
        right = self.box.right - NUMBER * self._has_numbers
        for weight, (x, y) in zip(weights, view.place(weights, np.arange(len(weights))), strict=True):
            bar = Box(zero, y + offset, np.clip(x, self.box.left, right), y + offset + thickness)
            if weight:
                marks.append(Area(bar.corners, styled.colour, gid="bar"))
            if self._has_numbers:
                left = max(zero, bar.right) + 6
                number = self.type.shortened(self.picture.amount(weight, 2) if weight else "0", self.box.right - left)
                colour = self.theme.muted if weight else styled.colour
                marks.append(self.type.set(number, left, y + 5, colour, SMALL, not weight))
        return marks


panel = Coefficients
