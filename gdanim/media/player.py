"""A player in one HTML file. Its frames are the changed pixels only, deflated together.

The stream that assets/player.js reads is a row of chunks, each after its length: a JSON header, then for
every frame the runs (pixels to skip and to set, in turn) and the palette entries to set them to.
"""

import json
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import BinaryIO

import numpy as np

from gdanim.media.cut import Cut
from gdanim.media.film import Film, Pixels
from gdanim.media.palette import Palette
from gdanim.media.screen import Places, Screen


@contextmanager
def writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    palette = Palette(film, cut)
    screen = Screen(palette, cut)
    header = {
        "steps": cut.times,
        "delays": cut.ticks(1000),
        "captions": [film.caption(step) for step in cut.times],
        "palette": list(bytes(palette)),
        "loop": film.loop,
    }
    before, after = _page(film, cut)
    with path.open("wb") as file:
        stream = _ChunkStream(file)

        def write(frame: Pixels) -> None:
            places = screen.update(frame)
            stream.write(_runs(places))
            stream.write(screen.shown[places].tobytes())

        file.write(before)
        stream.write(json.dumps(header).encode())
        yield write
        stream.finish()
        file.write(after)


class _ChunkStream:
    """Chunks, deflated and in Base64, written as they come."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._deflater = zlib.compressobj()
        self._waiting = b""

    def write(self, chunk: bytes) -> None:
        self._waiting += self._deflater.compress(len(chunk).to_bytes(4, "little") + chunk)
        whole = len(self._waiting) // 3 * 3  # Base64 takes three bytes at a time
        self._file.write(b64encode(self._waiting[:whole]))
        self._waiting = self._waiting[whole:]

    def finish(self) -> None:
        self._file.write(b64encode(self._waiting + self._deflater.flush()))


def _runs(places: Places) -> bytes:
    """The lengths of the gaps and runs of some places, in bytes. After a 255 the same length goes on."""
    starts = places[np.diff(places, prepend=-2) > 1]
    ends = places[np.diff(places, append=places[-1:] + 2) > 1] + 1
    full, rest = np.divmod(np.diff(np.column_stack([starts, ends]).ravel(), prepend=0), 255)
    lengths = np.full(len(rest) + full.sum(), 255, np.uint8)
    lengths[np.cumsum(full + 1) - 1] = rest
    return lengths.tobytes()


def _page(film: Film, cut: Cut) -> list[bytes]:
    """The page before and after its frames."""
    page, style, script = (
        (files(__package__) / "assets" / f"player.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js")
    )
    alt = film.alt(film.times[-1])
    texts = dict(film.words) | {"lang": film.lang, "title": film.title or alt, "alt": alt}
    fields = {name: escape(text) for name, text in texts.items()}
    width, height = cut.size
    return [
        Template(part).substitute(fields, style=style, script=script, width=width, height=height).encode()
        for part in page.split("$frames")
    ]
