"""A GIF streamed a frame at a time: one palette, and only the pixels that changed."""

import math
import struct
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from fractions import Fraction
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from gdanim.media.background import Job
from gdanim.media.changes import Bounds, Change, Places, bounds_of
from gdanim.media.cut import BEST_PSNR, SHORTEST_DELAY, Cut
from gdanim.media.film import Film, Pixels, Size
from gdanim.media.palette import UNCHANGED, Entries, Palette, colours_for, colours_of
from gdanim.media.plugin import AnimationPlugin, Encode, storing_changes, streaming
from gdanim.media.screen import Screen

REPEAT = b"!\xff\x0bNETSCAPE2.0\x03\x01"
HAS_PALETTE = 0xF0  # flags of the screen: a global table of 8-bit colours
OVERLAY = 0x05  # flags of a frame: it has a transparent entry, and stays under the next
SCREEN = struct.Struct("<6s2HB2x")
CONTROL = struct.Struct("<3sBHBx")
DESCRIPTOR = struct.Struct("<c4Hx")
LONGEST_DELAY = 0xFFFF  # hundredths of a second
SHORT_GAP = 8  # pixels


class Patch(NamedTuple):
    """The pixels that a frame paints. It stores all within its bounds, with the others transparent."""

    places: Places | slice
    entries: Entries
    bounds: Bounds


EMPTY = Patch(slice(0), np.empty(0, np.uint8), (0, 0, 1, 1))


def writer(path: Path, film: Film, cut: Cut) -> AbstractContextManager[Callable[[Pixels], None]]:
    return streaming(path, GifPlugin, cut, loop=0 if film.loop else 1, palette=colours_for(film, cut), psnr=cut.psnr)


class GifPlugin(AnimationPlugin):
    """`loop` is how often it plays, or 0 for ever. `psnr` is its fidelity, in dB.

    `palette` is up to 255 rows of red, green and blue. Without it, the frames are held until all have been seen.
    """

    ticks_per_second, fewest_ticks = 100, SHORTEST_DELAY

    def encoder(self, size: Size, rate: Fraction, **settings: Any) -> AbstractContextManager[Encode]:
        return (_streamed if "palette" in settings else _held)(self.request.get_file(), size, **settings)


@contextmanager
def _held(file: BinaryIO, size: Size, loop: int = 0, psnr: float = BEST_PSNR) -> Iterator[Encode]:
    held: list[tuple[Pixels, int]] = []
    yield lambda frame, delay: held.append((frame.copy(), delay))
    with _streamed(file, size, colours_of((frame for frame, _ in held), size, psnr), loop, psnr) as encode:
        for frame, delay in held:
            encode(frame, delay)


@contextmanager
def _streamed(
    file: BinaryIO, size: Size, palette: ArrayLike, loop: int = 0, psnr: float = BEST_PSNR
) -> Iterator[Encode]:
    table = Palette(palette)
    screen = Screen(table, size, psnr)

    def job_for(changes: list[Change], delays: list[int]) -> Job[bytes]:
        patches = [_patch(places, screen.shown, size[0]) for places in screen.updates(changes)]
        return partial(_frames, patches, delays, size[0])

    file.write(_header(size, table, loop))
    with storing_changes(file, size, job_for) as encode:
        yield encode
    file.write(b";")


def _header(size: Size, palette: Palette, loop: int) -> bytes:
    bits = max(2, (len(palette) - 1).bit_length())
    repeats = b"" if loop == 1 else REPEAT + struct.pack("<Hx", max(loop - 1, 0))
    return SCREEN.pack(b"GIF89a", *size, HAS_PALETTE | bits - 1) + bytes(palette).ljust(3 << bits, b"\0") + repeats


def _frames(patches: list[Patch], delays: list[int], width: int) -> bytes:
    with TemporaryFile() as scratch:
        return b"".join(
            _frame(EMPTY if number else patch, part, width, scratch)
            for patch, delay in zip(patches, delays, strict=True)
            for number, part in enumerate(_parts(delay))
        )


def _parts(delay: int) -> list[int]:
    """A delay that is too long for one frame is shared with empty ones."""
    count = math.ceil(delay / LONGEST_DELAY)
    return [(delay + part) // count for part in range(count)]


def _frame(patch: Patch, delay: int, width: int, scratch: IO[bytes]) -> bytes:
    left, top, right, bottom = patch.bounds
    rows = np.full((bottom, width), UNCHANGED, np.uint8)
    rows.ravel()[patch.places] = patch.entries
    control = CONTROL.pack(b"!\xf9\x04", OVERLAY, delay, UNCHANGED)
    descriptor = DESCRIPTOR.pack(b",", left, top, right - left, bottom - top)
    return control + descriptor + _compressed(rows[top:, left:right], scratch)


def _compressed(entries: Entries, scratch: IO[bytes]) -> bytes:
    """Cut out of a still GIF. Pillow lets other threads run only while it saves to a real file."""
    still = Image.frombuffer("P", entries.shape[::-1], np.ascontiguousarray(entries), "raw", "P", 0, 1)
    scratch.seek(0)
    still.save(scratch, "GIF", optimize=False, interlace=False)
    length = scratch.tell()
    scratch.seek(0)
    content = scratch.read(length)
    *_, flags = SCREEN.unpack_from(content)
    palette_length = 6 << (flags & 7)
    return content[SCREEN.size + palette_length + DESCRIPTOR.size : -1]


def _patch(places: Places, shown: Entries, width: int) -> Patch:
    """The smallest one that holds the changed pixels."""
    if not len(places):
        return EMPTY
    if len(places) == len(shown):
        return Patch(slice(None), shown.copy(), (0, 0, width, len(shown) // width))
    painted = _with_short_gaps(places)
    return Patch(painted, shown.take(painted), bounds_of(places, width))


def _with_short_gaps(places: Places) -> Places:
    """Unchanged pixels amid changed ones, as in a digit, compress better painted than transparent."""
    lengths = np.append(places[1:] - places[:-1], 1)
    lengths[lengths > SHORT_GAP] = 1
    ends = lengths.cumsum()
    painted: Places = np.arange(ends[-1]) + (places + lengths - ends).repeat(lengths)
    return painted
