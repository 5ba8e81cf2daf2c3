"""A GIF streamed a frame at a time: one palette, and only the pixels that changed."""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from imageio.core.request import Request
from imageio.core.v3_plugin_api import PluginV3
from PIL import GifImagePlugin, Image

from gdanim.media.background import in_background
from gdanim.media.cut import Cut
from gdanim.media.film import Film, Pixels
from gdanim.media.palette import UNCHANGED, Entries, Palette
from gdanim.media.screen import Places, Screen

LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
HAS_PALETTE = 0xF0  # flags of the screen: a global table of 8-bit colours
STAYS = 1  # a frame's disposal: it stays under the next
LONGEST_DELAY = 0xFFFF  # hundredths of a second
SHORT_GAP = 8  # pixels


@contextmanager
def writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    palette = Palette(film, cut)
    with iio.imopen(path, "w", plugin=GifPlugin, cut=cut, palette=palette, loop=film.loop) as gif:
        assert isinstance(gif, GifPlugin)
        with in_background(gif.write) as send:
            yield lambda frame: send(frame.copy())
        gif.finish()


class GifPlugin(PluginV3):
    """imageio's own GIF writer holds every frame until it is closed, and gives each a palette."""

    def __init__(self, request: Request, cut: Cut, palette: Palette, loop: bool) -> None:
        super().__init__(request)
        self._width = cut.size[0]
        self._delays = iter(cut.ticks(100))
        self._screen = Screen(palette, cut)
        bits = max(2, (len(palette) - 1).bit_length())
        self._file = request.get_file()
        self._file.write(struct.pack("<6s2HB2x", b"GIF89a", *cut.size, HAS_PALETTE | bits - 1))
        self._file.write(bytes(palette).ljust(3 << bits, b"\0") + LOOP_FOREVER * loop)

    def write(self, frame: Pixels) -> None:  # type: ignore[override]
        delay = next(self._delays)
        parts = -(-delay // LONGEST_DELAY)
        for part in range(parts):
            patch, corner = _patch(self._screen.update(frame), self._screen.shown, self._width)
            duration = 10 * ((delay + part) // parts)
            blocks = GifImagePlugin.getdata(patch, corner, duration=duration, transparency=UNCHANGED, disposal=STAYS)
            self._file.writelines(blocks)
            blocks.clear()  # Pillow keeps the list until the next garbage collection

    def finish(self) -> None:
        self._file.write(b";")


def _patch(places: Places, shown: Entries, width: int) -> tuple[Image.Image, tuple[int, int]]:
    """The smallest picture that holds the changed pixels, and where its top left corner goes."""
    if not len(places):
        return Image.new("L", (1, 1), UNCHANGED), (0, 0)
    top, bottom = int(places[0] // width), int(places[-1] // width)
    rows = np.full((bottom + 1) * width, UNCHANGED, np.uint8)
    for painted in (places, _short_gaps(places)):
        rows[painted] = shown[painted]
    columns = places % width
    left, right = int(columns.min()), int(columns.max())
    return Image.fromarray(rows.reshape(-1, width)[top:, left : right + 1]), (left, top)


def _short_gaps(places: Places) -> Places:
    """Unchanged pixels amid changed ones, as in a digit. They compress better painted than transparent."""
    strides = np.diff(places)
    gaps = np.flatnonzero((strides > 1) & (strides <= SHORT_GAP))[:, None]
    offsets = np.arange(1, SHORT_GAP)
    return (places[gaps] + offsets)[offsets < strides[gaps]]
