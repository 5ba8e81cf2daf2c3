"""A page, and what every part of it can do."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.moment import Moment
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Mark
from gdanim.draw.page.text import Typesetter
from gdanim.draw.picture import Picture
from gdanim.media.film import Size

NOTHING: list[Mark] = []


@dataclass(frozen=True, eq=False)
class Page:
    picture: Picture
    size: Size  # in pixels
    zoom: float  # pixels for each point

    @cached_property
    def box(self) -> Box:
        return Box(0, 0, self.size[0] / self.zoom, self.size[1] / self.zoom)

    @cached_property
    def type(self) -> Typesetter:
        return Typesetter(self.picture.fonts, self.picture.theme, self.zoom)

    def crisp(self, places: Array) -> Array:
        """The middles of the nearest pixels, where a thin line does not blur."""
        return np.asarray((np.floor(places * self.zoom) + 0.5) / self.zoom)


class Part:
    """A panel, the header, a legend or the note. Its marks lie in three layers."""

    def __init__(self, page: Page, region: Box) -> None:
        self.page, self.region = page, region.snapped(page.zoom)
        self.picture, self.type = page.picture, page.type
        self.look, self.theme, self.say = page.picture.look, page.picture.theme, page.picture.say

    def fixed(self) -> list[Mark]:
        """What never changes. Only these marks may lie outside the region."""
        return []

    def lasting(self, moment: Moment) -> list[Mark]:
        """What stays once it has appeared, in the order of `since`. The same list for as long as it holds."""
        return NOTHING

    def passing(self, moment: Moment) -> list[Mark]:
        """What is drawn afresh in each frame."""
        return []

    def marks(self, moment: Moment) -> list[Mark]:
        """All three layers."""
        lasting = [mark for mark in self.lasting(moment) if mark.since <= moment.time]
        return [*self.fixed(), *lasting, *self.passing(moment)]

    def signature(self, moment: Moment) -> Hashable:
        """While this stays the same, the passing marks look the same."""
        return moment.time
