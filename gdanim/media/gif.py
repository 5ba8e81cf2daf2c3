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
from gdanim.media.changes import Change, Places, in_batches
from gdanim.media.cut import Cut
from gdanim.media.film import Film, Pixels
from gdanim.media.palette import UNCHANGED, Entries, Palette
from gdanim.media.screen import Screen

LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
HAS_PALETTE = 0xF0  # flags of the screen: a global table of 8-bit colours
OVERLAY = 0x05  # flags of a frame: it has a transparent entry, and stays under the next
LONGEST_DELAY = 0xFFFF  # hundredths of a second
SHORT_GAP = 8  # pixels


class Patch(NamedTuple):
    """The pixels that a frame paints. It stores all of its box, with the others transparent."""

    places: Places | slice
    entries: Entries
    box: tuple[int, int, int, int]  # left, top, right, bottom


EMPTY = Patch(slice(0), np.empty(0, np.uint8), (0, 0, 1, 1))


@contextmanager
def writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    palette = Palette(film, cut)
    screen = Screen(palette, cut)

    def prepare(changes: list[Change]) -> None:
        send([_patch(places, screen.shown, cut.size[0]) for places in screen.updates(changes)])

    with iio.imopen(path, "w", plugin=GifPlugin, cut=cut, palette=palette, loop=film.loop) as gif:
        assert isinstance(gif, GifPlugin)
        with in_background(gif.write) as send, in_batches(prepare, cut.size) as write:
            yield write
        gif.finish()


class GifPlugin(PluginV3):
    """imageio's own GIF writer holds every frame until it is closed, and gives each a palette."""

    def __init__(self, request: Request, cut: Cut, palette: Palette, loop: bool) -> None:
        super().__init__(request)
        self._width, self._delays = cut.size[0], iter(cut.ticks(100))
        self._bits = max(2, (len(palette) - 1).bit_length())
        self._file = request.get_file()
        self._file.write(struct.pack("<6s2HB2x", b"GIF89a", *cut.size, HAS_PALETTE | self._bits - 1))
        self._file.write(bytes(palette).ljust(3 << self._bits, b"\0") + LOOP_FOREVER * loop)

    def write(self, patches: list[Patch]) -> None:  # type: ignore[override]
        for patch, delay in zip(patches, self._delays, strict=False):
            parts = math.ceil(delay / LONGEST_DELAY)
            for part in range(parts):
                self._store(EMPTY if part else patch, (delay + part) // parts)

    def _store(self, patch: Patch, delay: int) -> None:
        left, top, right, bottom = patch.box
        rows = np.full((bottom, self._width), UNCHANGED, np.uint8)
        rows.ravel()[patch.places] = patch.entries
        control = struct.pack("<3sBHBx", b"!\xf9\x04", OVERLAY, delay, UNCHANGED)
        self._file.write(control + struct.pack("<c4HxB", b",", left, top, right - left, bottom - top, self._bits))
        # The call that Pillow offers its plugins. The public `GifImagePlugin.getdata` holds the GIL, so the second
        # core would idle, and it always codes 8 bits. With it, the benchmark's frames took 0.71 s and 347 kB;
        # with this, 0.44 s and 329 kB.
        tile = ImageFile._Tile("gif", patch.box, 0, ("L", self._bits))
        ImageFile._save(Image.fromarray(rows), self._file, [tile])
        self._file.write(b"\0")

    def finish(self) -> None:
        self._file.write(b";")


def _patch(places: Places, shown: Entries, width: int) -> Patch:
    """The smallest one that holds the changed pixels."""
    if not len(places):
        return EMPTY
    if len(places) == len(shown):
        return Patch(slice(None), shown.copy(), (0, 0, width, len(shown) // width))
    painted, columns = _with_short_gaps(places), places % width
    box = int(columns.min()), int(places[0] // width), int(columns.max()) + 1, int(places[-1] // width) + 1
    return Patch(painted, shown[painted], box)


def _with_short_gaps(places: Places) -> Places:
    """Unchanged pixels amid changed ones, as in a digit, compress better painted than transparent."""
    lengths = np.append(places[1:] - places[:-1], 1)
    lengths[lengths > SHORT_GAP] = 1
    ends = lengths.cumsum()
    painted: Places = np.arange(ends[-1]) + (places + lengths - ends).repeat(lengths)
    return painted
