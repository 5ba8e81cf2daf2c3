"""A GIF streamed a frame at a time: one palette, and only the pixels that changed."""

import math
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import imageio.v3 as iio
import numpy as np
from imageio.core.request import Request
from imageio.core.v3_plugin_api import PluginV3
from PIL import Image, ImageFile

from gdanim.media.background import in_background
from gdanim.media.cut import Cut
from gdanim.media.film import Film, Pixels, Size
from gdanim.media.palette import UNCHANGED, Entries, Palette
from gdanim.media.screen import Places, Screen

LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
HAS_PALETTE = 0xF0  # flags of the screen: a global table of 8-bit colours
OVERLAY = 0x05  # flags of a frame: it has a transparent entry, and stays under the next
LONGEST_DELAY = 0xFFFF  # hundredths of a second
SHORT_GAP = 8  # pixels


class Patch(NamedTuple):
    """A frame as a GIF stores it."""

    rows: Entries
    top: int  # where the first of them goes
    left: int  # the columns of them that are stored
    right: int
    delay: int  # hundredths of a second


@contextmanager
def writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    palette = Palette(film, cut)
    screen, delays = Screen(palette, cut), iter(cut.ticks(100))

    def write(frame: Pixels) -> None:
        delay = next(delays)
        parts = math.ceil(delay / LONGEST_DELAY)
        for part in range(parts):
            send(_patch(screen.update(frame), screen.shown, cut.size[0], (delay + part) // parts))

    with iio.imopen(path, "w", plugin=GifPlugin, size=cut.size, palette=palette, loop=film.loop) as gif:
        assert isinstance(gif, GifPlugin)
        with in_background(gif.write) as send:
            yield write
        gif.finish()


class GifPlugin(PluginV3):
    """imageio's own GIF writer holds every frame until it is closed, and gives each a palette."""

    def __init__(self, request: Request, size: Size, palette: Palette, loop: bool) -> None:
        super().__init__(request)
        self._bits = max(2, (len(palette) - 1).bit_length())
        self._file = request.get_file()
        self._file.write(struct.pack("<6s2HB2x", b"GIF89a", *size, HAS_PALETTE | self._bits - 1))
        self._file.write(bytes(palette).ljust(3 << self._bits, b"\0") + LOOP_FOREVER * loop)

    def write(self, patch: Patch) -> None:  # type: ignore[override]
        rows, top, left, right, delay = patch
        control = struct.pack("<3sBHBx", b"!\xf9\x04", OVERLAY, delay, UNCHANGED)
        self._file.write(control + struct.pack("<c4HxB", b",", left, top, right - left, len(rows), self._bits))
        # The call that Pillow offers its plugins. The public `GifImagePlugin.getdata` holds the GIL, so the second
        # core would idle, and it always codes 8 bits. With it, the benchmark's frames took 0.71 s and 347 kB;
        # with this, 0.44 s and 329 kB.
        tile = ImageFile._Tile("gif", (left, 0, right, len(rows)), 0, ("L", self._bits))
        ImageFile._save(Image.fromarray(rows), self._file, [tile])
        self._file.write(b"\0")

    def finish(self) -> None:
        self._file.write(b";")


def _patch(places: Places, shown: Entries, width: int, delay: int) -> Patch:
    """The smallest one that holds the changed pixels."""
    if not len(places):
        return Patch(np.full((1, 1), UNCHANGED, np.uint8), 0, 0, 1, delay)
    if len(places) == len(shown):
        return Patch(shown.reshape(-1, width).copy(), 0, 0, width, delay)
    top, bottom = int(places[0] // width), int(places[-1] // width)
    rows = np.full((bottom + 1) * width, UNCHANGED, np.uint8)
    painted = _with_short_gaps(places)
    rows[painted] = shown[painted]
    columns = places % width
    return Patch(rows.reshape(-1, width)[top:], top, int(columns.min()), int(columns.max()) + 1, delay)


def _with_short_gaps(places: Places) -> Places:
    """Unchanged pixels amid changed ones, as in a digit, compress better painted than transparent."""
    lengths = np.append(places[1:] - places[:-1], 1)
    lengths[lengths > SHORT_GAP] = 1
    ends = lengths.cumsum()
    painted: Places = np.arange(ends[-1]) + (places + lengths - ends).repeat(lengths)
    return painted
