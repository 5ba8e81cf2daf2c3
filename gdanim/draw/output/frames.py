"""The frame loop. What stays is drawn once, and a part that has not changed is not drawn again."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from gdanim.draw.composition import Composition
from gdanim.draw.moment import Moment
from gdanim.draw.output.canvas import Canvas
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Mark
from gdanim.draw.part import Part
from gdanim.media.film import Pixels

# Frames that are described before any of them is painted. A frame's pixels push all else out of the processor's
# cache, so describing each just before it is painted would take twice as long.
AHEAD = 24


class Repaint(NamedTuple):
    """What one part needs for one frame."""

    region: Box
    afresh: bool  # whether its lasting marks so far are wiped
    appearing: list[Mark]
    passing: list[Mark]


def frames(composition: Composition, moments: Iterable[Moment]) -> Iterator[Pixels]:
    """Lasting marks build up on `back`. A frame is a copy of that, with the passing marks on top."""
    back, front = Canvas(composition.page), Canvas(composition.page)
    with np.errstate(all="ignore"):
        back.fill(composition.page.picture.theme.ground)
        back.draw(composition.fixed, None)
    front.pixels[:] = blank = back.pixels.copy()
    for repaints in _repaints(composition.parts, iter(moments)):
        with np.errstate(all="ignore"):  # entered for each frame, so that nothing leaks to the caller in between
            for box, afresh, appearing, passing in repaints:
                region = back.region_of(box)
                if afresh:
                    back.pixels[region] = blank[region]
                back.draw(appearing, box)
                front.pixels[region] = back.pixels[region]
                front.draw(passing, box)
        yield front.pixels


def _repaints(parts: list[Part], moments: Iterator[Moment]) -> Iterator[list[Repaint]]:
    """Those of each frame."""
    followers = [_Follower(part) for part in parts]
    while batch := list(islice(moments, AHEAD)):
        with np.errstate(all="ignore"):
            by_part = [[follower.repaint(moment) for moment in batch] for follower in followers]
        yield from (list(filter(None, frame)) for frame in zip(*by_part, strict=True))


class _Follower:
    """Remembers what a part has shown so far."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self.lasting: list[Mark] | None = None
        self.drawn = 0
        self.signature: Hashable = None

    def repaint(self, moment: Moment) -> Repaint | None:
        lasting, signature = self.part.lasting(moment), self.part.signature(moment)
        afresh = lasting is not self.lasting
        due = drawn = 0 if afresh else self.drawn
        while due < len(lasting) and lasting[due].since <= moment.time:
            due += 1
        if not afresh and due == drawn and signature == self.signature:
            return None
        self.lasting, self.drawn, self.signature = lasting, due, signature
        return Repaint(self.part.region, afresh, lasting[drawn:due], self.part.passing(moment))
