"""The frame loop. What stays is drawn once, and a part that has not changed is not drawn again."""

from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from gdanim.draw.composition import Composition
from gdanim.draw.moment import Moment
from gdanim.draw.output.canvas import Canvas
from gdanim.draw.page.marks import Mark
from gdanim.draw.part import Part
from gdanim.media.film import Pixels


def frames(composition: Composition, moments: Iterable[Moment]) -> Iterator[Pixels]:
    page = composition.page
    blank, back, front = (Canvas(page) for _ in range(3))
    with np.errstate(all="ignore"):
        blank.fill(page.picture.theme.ground)
        blank.draw(composition.fixed, None)
    back.pixels[:] = front.pixels[:] = blank.pixels
    painters = [_Painter(part, blank, back, front) for part in composition.parts]
    for moment in moments:
        with np.errstate(all="ignore"):  # entered for each frame, so that nothing leaks to the caller in between
            for painter in painters:
                painter.show(moment)
        yield front.pixels


class _Painter:
    """Keeps one part's region up to date. Lasting marks build up on `back`, and a frame is a copy of that."""

    def __init__(self, part: Part, blank: Canvas, back: Canvas, front: Canvas) -> None:
        self.part, self.back, self.front = part, back, front
        self.blank_pixels, self.back_pixels, self.front_pixels = (c.within(part.region) for c in (blank, back, front))
        self.lasting: list[Mark] | None = None
        self.drawn = 0
        self.signature: Hashable = object()

    def show(self, moment: Moment) -> None:
        lasting, signature = self.part.lasting(moment), self.part.signature(moment)
        if lasting is not self.lasting:
            self.lasting, self.drawn, self.signature = lasting, 0, object()
            self.back_pixels[:] = self.blank_pixels
        due = self.drawn
        while due < len(lasting) and lasting[due].since <= moment.time:
            due += 1
        if due == self.drawn and signature == self.signature:
            return
        self.back.draw(lasting[self.drawn : due], self.part.region)
        self.drawn, self.signature = due, signature
        self.front_pixels[:] = self.back_pixels
        self.front.draw(self.part.passing(moment), self.part.region)
