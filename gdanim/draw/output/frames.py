"""The frame loop. What stays is drawn once, and a part that has not changed is not drawn again."""

from collections.abc import Hashable, Iterator
from functools import partial
from itertools import chain, islice

import numpy as np

from gdanim.draw.composition import Composition
from gdanim.draw.moment import Moment
from gdanim.draw.output.brush import Stroke
from gdanim.draw.output.canvas import Canvas
from gdanim.draw.page.marks import Mark
from gdanim.draw.part import Part
from gdanim.media.film import BATCH, Pixels


def frames(composition: Composition, moments: Iterator[Moment]) -> Iterator[Pixels]:
    page = composition.page
    back, front = Canvas(page), Canvas(page)
    with np.errstate(all="ignore"):
        back.fill(page.picture.theme.ground)
        for stroke in back.strokes(composition.fixed, None):
            stroke()
    front.pixels[:] = blank = back.pixels.copy()
    painters = [_Painter(part, blank, back, front) for part in composition.parts]
    while batch := list(islice(moments, BATCH)):
        with np.errstate(all="ignore"):  # left before any frame is given, so that nothing leaks to the caller
            by_part = [[painter.strokes(moment) for moment in batch] for painter in painters]
        for frame in zip(*by_part, strict=True):
            for stroke in chain(*frame):
                stroke()
            yield front.pixels


class _Painter:
    """Keeps one part's region up to date. Lasting marks build up on `back`, and a frame is a copy of that."""

    def __init__(self, part: Part, blank: Pixels, back: Canvas, front: Canvas) -> None:
        self.part, self.back, self.front = part, back, front
        region = back.region_of(part.region)
        self.wipe_back = partial(np.copyto, back.pixels[region], blank[region])
        self.wipe_front = partial(np.copyto, front.pixels[region], back.pixels[region])
        self.lasting: list[Mark] | None = None
        self.drawn = 0
        self.signature: Hashable = None
        self.passing: dict[Mark, Stroke] = {}  # of the frame before, most of whose marks are in the next one too

    def strokes(self, moment: Moment) -> list[Stroke]:
        """Those that lead from the moment before to this one."""
        lasting, signature = self.part.lasting(moment), self.part.signature(moment)
        afresh = lasting is not self.lasting
        due = drawn = 0 if afresh else self.drawn
        while due < len(lasting) and lasting[due].since <= moment.time:
            due += 1
        if not afresh and due == drawn and signature == self.signature:
            return []
        self.lasting, self.drawn, self.signature = lasting, due, signature
        marks, region = self.part.passing(moment), self.part.region
        self.passing = {mark: self.passing.get(mark) or self.front.stroke(mark, mark.clip or region) for mark in marks}
        return [
            *([self.wipe_back] if afresh else []),
            *self.back.strokes(lasting[drawn:due], region),
            self.wipe_front,
            *map(self.passing.__getitem__, marks),
        ]
