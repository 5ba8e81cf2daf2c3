"""Frames as the pixels that a viewer must repaint, which is all that a GIF or the player stores."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from gdanim.media.changes import Change, Places
from gdanim.media.film import Size
from gdanim.media.palette import RGB, UNCHANGED, Entries, Palette, squared_error

FAINT = 3 * 16**2  # a squared change of colour that cannot be seen on an antialiased edge
MARGIN = 5  # dB by which the pixels left behind must be better than the palette


class Screen:
    """What a viewer shows so far.

    As a line creeps, its edge changes faintly in every frame. Such pixels are left behind until the change
    has grown, as long as their error together stays small. A pixel that can be shown exactly always is,
    so nothing leaves a ghost on a flat background.
    """

    def __init__(self, palette: Palette, size: Size, psnr: float) -> None:
        pixels = size[0] * size[1]
        colours = np.frombuffer(bytes(palette), np.uint8).reshape(-1, 3).astype(np.int32)
        self._palette = palette
        self._packed = colours @ (1, 1 << 8, 1 << 16)
        self._distances = ((colours[:, None] - colours) ** 2).sum(axis=2)
        self.shown = np.full(pixels, UNCHANGED, np.uint8)
        self._errors = np.zeros(pixels, np.uint16)  # of the pixels left behind
        self._allowance = pixels * squared_error(psnr + MARGIN)  # what is left of it

    def updates(self, changes: Sequence[Change]) -> Iterator[Places]:
        """Shows each in turn, and gives the places at which `shown`, the palette entry of each pixel, changed."""
        entries = self._palette.entries(np.concatenate([change.colours for change in changes]))
        ends = list(accumulate(len(change.places) for change in changes))
        return map(self._update, changes, np.split(entries, ends[:-1]))

    def _update(self, change: Change, entries: Entries) -> Places:
        places, redrawn = change
        if self.shown[0] == UNCHANGED:  # the first frame, which would otherwise set the peak of memory
            self.shown[:] = entries
            return places
        before = self.shown.take(places)
        errors = self._distances.take(before * np.intp(len(self._distances)) + entries)
        errors[(errors > FAINT) | (self._packed.take(entries) == redrawn & RGB)] = 0
        self._allowance += int(self._errors.take(places).sum())
        while errors.sum() > self._allowance:
            errors[errors > 0.7 * errors.max()] = 0
        self._allowance -= int(errors.sum())
        self._errors[places] = errors
        repaint = (entries != before) & (errors == 0)
        repainted: Places = places[repaint]
        self.shown[repainted] = entries[repaint]
        return repainted
