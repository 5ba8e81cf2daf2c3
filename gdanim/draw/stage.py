"""The frame loop: lay out and draw the background once, then only what moves."""

from collections.abc import Iterator, Sequence
from importlib import import_module

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg

from gdanim.draw.cast import Cast
from gdanim.draw.fonts import default_settings, hushed
from gdanim.draw.header import card, header
from gdanim.draw.layout import Contents, arrange, body, pixels_per_point
from gdanim.draw.marks import Lasting, together
from gdanim.draw.sheet import Cell, Moment, Sheet, Update
from gdanim.media.film import Pixels, Size


class Stage:
    def __init__(self, cast: Cast, contents: Contents, size: Size) -> None:
        with default_settings()(), hushed(), np.errstate(all="ignore"):
            self.sheet = Sheet(cast, size, pixels_per_point(size, contents))
            self.update = _build(self.sheet, contents)
            self.sheet.canvas.draw()
        self._background = np.asarray(self.sheet.canvas.buffer_rgba())

    def frames(self, steps: Sequence[int]) -> Iterator[Pixels]:
        """Trails build up on a back layer. Each frame is a copy of it, under the marks that pass."""
        back, front = (RendererAgg(*self.sheet.size, self.sheet.figure.dpi) for _ in range(2))
        behind, frame = (np.asarray(layer.buffer_rgba()) for layer in (back, front))
        behind[:] = self._background
        settings = default_settings()
        for since, step in zip((-1, *steps), steps, strict=False):
            # Entered for each frame, so that nothing leaks to the caller in between.
            with settings(), np.errstate(all="ignore"):
                passing = []
                for artist in self.update(Moment(step, since)):
                    if isinstance(artist, Lasting):
                        artist.draw(back)
                    else:
                        passing.append(artist)
                frame[:] = behind
                for artist in passing:
                    artist.draw(front)
            yield frame


def _build(sheet: Sheet, contents: Contents) -> Update:
    actors = sheet.cast.actors
    heading, height = header(sheet)
    layout = arrange(body(sheet.width, sheet.height, height), contents)
    updates = [
        heading,
        *(card(sheet, actor, box, contents.columns) for actor, box in zip(actors, layout.cards, strict=False)),
    ]
    for slot in layout.slots:
        own = slot.run is not None
        shown = actors if slot.run is None else [actors[slot.run]]
        cell = Cell(sheet.snap(slot.box), shown, slot.y_axis, crowded=own and contents.shared_y)
        updates.append(import_module(f"gdanim.draw.panels.{slot.panel}").panel(sheet, cell))
    return together(updates)
