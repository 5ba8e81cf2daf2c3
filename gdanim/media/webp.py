"""A lossless WebP streamed a frame at a time, with only the pixels that changed."""

import struct
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from fractions import Fraction
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.WebPImagePlugin import WebPImageFile  # named, so that Pillow does not load every format to find it

from gdanim.media.background import Job
from gdanim.media.changes import Change, bounds_of
from gdanim.media.cut import SHORTEST_DELAY, Cut
from gdanim.media.film import Film, Pixels, Size
from gdanim.media.plugin import AnimationPlugin, Encode, storing_changes, streaming

ANIMATED = 0x12  # flags of the file: it moves, and its frames have transparent pixels
OVERLAY = b"\0"  # flags of a frame: it is blended with the one before, and stays under the next
LONGEST_DELAY = 2**24 - 1  # milliseconds
EFFORT = 51  # of 100. More takes longer and saves nothing.
LARGE = 2_000_000  # pixels. libwebp's method 1 is the quickest of those that compress well, but above this 4 is.


def writer(path: Path, film: Film, cut: Cut) -> AbstractContextManager[Callable[[Pixels], None]]:
    return streaming(path, WebpPlugin, cut, loop=0 if film.loop else 1)


class WebpPlugin(AnimationPlugin):
    """`loop` is how often it plays, or 0 for ever."""

    ticks_per_second, fewest_ticks = 1000, 10 * SHORTEST_DELAY

    @contextmanager
    def encoder(self, size: Size, rate: Fraction, loop: int = 0) -> Iterator[Encode]:
        def job_for(changes: list[Change], delays: list[int]) -> Job[bytes]:
            return lambda: b"".join(_frame(*each, size[0]) for each in zip(changes, delays, strict=True))

        file = self.request.get_file()
        start = file.tell()
        file.write(_chunk(b"RIFF", b"WEBP"))
        file.write(_chunk(b"VP8X", struct.pack("<I", ANIMATED) + _numbers(size[0] - 1, size[1] - 1)))
        file.write(_chunk(b"ANIM", struct.pack("<4xH", loop)))
        with storing_changes(file, size, job_for) as encode:
            yield encode
        end = file.tell()
        file.seek(start + 4)
        file.write(struct.pack("<I", end - start - 8))
        file.seek(end)


def _frame(change: Change, delay: int, width: int) -> bytes:
    left, top, right, bottom = bounds_of(change.places, width) if len(change.places) else (0, 0, 1, 1)
    left, top = left - left % 2, top - top % 2  # the format stores half of each
    rows = np.zeros((bottom, width), "<u4")
    rows.ravel()[change.places] = change.colours
    patch = Image.fromarray(rows[top:, left:right, None].view(np.uint8))
    method = 4 if patch.width * patch.height > LARGE else 1
    patch.save(still := BytesIO(), WebPImageFile.format, lossless=True, exact=True, quality=EFFORT, method=method)
    content = still.getvalue()
    place = _numbers(left // 2, top // 2, right - left - 1, bottom - top - 1)
    return _chunk(b"ANMF", place + _numbers(min(delay, LONGEST_DELAY)) + OVERLAY + content[content.index(b"VP8L") :])


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)


def _numbers(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
