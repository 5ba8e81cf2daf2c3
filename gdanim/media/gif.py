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

    picture: Image.Image
    corner: tuple[int, int]  # where its top left pixel goes
    delay: int  # hundredths of a second


@contextmanager
def writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    palette = Palette(film, cut)
    screen, delays = Screen(palette, cut), iter(cut.ticks(100))

    def write(frame: Pixels) -> None:
        delay = next(delays)
        parts = math.ceil(delay / LONGEST_DELAY)
        for part in range(parts):
            send(Patch(*_patch(screen.update(frame), screen.shown, cut.size[0]), (delay + part) // parts))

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
        picture, corner, delay = patch
        control = struct.pack("<3sBHBx", b"!\xf9\x04", OVERLAY, delay, UNCHANGED)
        self._file.write(control + struct.pack("<c4HxB", b",", *corner, *picture.size, self._bits))
        # The call that Pillow offers its plugins. The public `GifImagePlugin.getdata` holds the GIL, so the second
        # core would idle, and it always codes 8 bits. With it, the benchmark's frames took 0.71 s and 347 kB;
        # with this, 0.44 s and 329 kB.
        ImageFile._save(picture, self._file, [ImageFile._Tile("gif", (0, 0, *picture.size), 0, ("L", self._bits))])
        self._file.write(b"\0")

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
