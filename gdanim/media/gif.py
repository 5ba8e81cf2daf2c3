"""A GIF streamed a frame at a time: one palette, and only the pixels that changed."""

import struct
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from imageio.core.request import Request
from imageio.core.v3_plugin_api import PluginV3
from PIL import Image, ImageFile

from gdanim.media.cut import Cut
from gdanim.media.film import Film, Pixels
from gdanim.media.palette import UNCHANGED, Entries, Palette
from gdanim.media.screen import Places, Screen

LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
HAS_PALETTE = 0xF0  # flags of the screen: a global table of 8-bit colours
OVERLAY = 0x05  # flags of a frame: it has a transparent entry, and stays under the next
LONGEST_DELAY = 0xFFFF  # hundredths of a second
QUEUED_FRAMES = 8
SHORT_GAP = 8  # pixels


@contextmanager
def writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    palette = Palette(film, cut)
    with iio.imopen(path, "w", plugin=GifPlugin, cut=cut, palette=palette, loop=film.loop) as gif:
        assert isinstance(gif, GifPlugin)
        yield gif.write
        gif.finish()


class GifPlugin(PluginV3):
    """imageio's own GIF writer holds every frame until it is closed, and gives each a palette.

    Compressing a frame takes as long as drawing one, so a second thread does it meanwhile.
    """

    def __init__(self, request: Request, cut: Cut, palette: Palette, loop: bool) -> None:
        super().__init__(request)
        self._compressor = ThreadPoolExecutor(max_workers=1)
        self._queue: deque[Future[None]] = deque()
        self._width = cut.size[0]
        self._delays = iter(cut.ticks(100))
        self._screen = Screen(palette, cut)
        self._bits = max(2, (len(palette) - 1).bit_length())
        self._file = request.get_file()
        self._file.write(struct.pack("<6s2HB2x", b"GIF89a", *cut.size, HAS_PALETTE | self._bits - 1))
        self._file.write(bytes(palette).ljust(3 << self._bits, b"\0") + LOOP_FOREVER * loop)

    def write(self, frame: Pixels) -> None:  # type: ignore[override]
        delay = next(self._delays)
        parts = -(-delay // LONGEST_DELAY)
        for part in range(parts):
            patch, corner = _patch(self._screen.update(frame), self._screen.shown, self._width)
            self._queue.append(self._compressor.submit(self._append, patch, corner, (delay + part) // parts))
            if len(self._queue) > QUEUED_FRAMES:
                self._queue.popleft().result()

    def finish(self) -> None:
        while self._queue:
            self._queue.popleft().result()
        self._file.write(b";")

    def close(self) -> None:
        self._compressor.shutdown(cancel_futures=True)
        super().close()

    def _append(self, patch: Image.Image, corner: tuple[int, int], delay: int) -> None:
        control = struct.pack("<3sBHBx", b"!\xf9\x04", OVERLAY, delay, UNCHANGED)
        self._file.write(control + struct.pack("<c4HxB", b",", *corner, *patch.size, self._bits))
        # The call that Pillow offers its plugins. Given a real file, it compresses without the GIL.
        ImageFile._save(patch, self._file, [ImageFile._Tile("gif", (0, 0, *patch.size), 0, ("L", self._bits))])
        self._file.write(b"\0")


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
