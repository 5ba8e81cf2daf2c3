"""A player in one HTML file. Its frames are the changed pixels only, deflated together.

The stream that assets/reel.js reads is a row of chunks, each after its length: a JSON header, then for
every frame the runs (pixels to skip and to set, in turn) and the palette entries to set them to.
"""

import json
import re
import zlib
from base64 import b64encode
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

import numpy as np

from gdanim.media.changes import Change, Places, in_batches
from gdanim.media.cut import Cut
from gdanim.media.film import Film, Pixels
from gdanim.media.palette import Palette, colours_for
from gdanim.media.screen import Screen

ASSETS = files("gdanim.media") / "assets"
SCRIPTS = ("reel.js", "readout.js", "slider.js", "player.js", "embedding.js")


@contextmanager
def writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    reel = bytearray()
    with reel_writer(reel, film, cut) as write:
        yield write
    path.write_bytes(_page(film, cut, b64encode(reel).decode()).encode())


@contextmanager
def reel_writer(reel: bytearray, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    """Fills `reel` with the stream alone, for any page that has the player's scripts."""
    palette = Palette(colours_for(film, cut))
    screen, deflater = Screen(palette, cut.size, cut.psnr), zlib.compressobj()
    header = {
        "size": cut.size,
        "palette": list(bytes(palette)),
        "times": cut.times,
        "delays": cut.ticks(1000),
        "stops": [frame for frame, time in enumerate(cut.times) if time not in cut.glides],
        "chapters": [{"title": each.title, "frame": bisect_left(cut.times, each.first)} for each in film.chapters],
        "loop": film.loop,
        "counters": [film.counter(time) for time in cut.times],
        "captions": [film.caption(time) for time in cut.times],
        "notes": [film.note(time) for time in cut.times],
        "alt": film.alt(cut.times[-1]),
        "lang": film.lang,
        "words": dict(film.words),
    }

    def add(chunk: bytes) -> None:
        reel.extend(deflater.compress(len(chunk).to_bytes(4, "little") + chunk))

    def store(changes: list[Change]) -> None:
        for places in screen.updates(changes):
            add(_runs(places))
            add(screen.shown[places].tobytes())

    add(json.dumps(header).encode())
    with in_batches(store, cut.size) as write:
        yield write
    reel.extend(deflater.flush())


def _runs(places: Places) -> bytes:
    """The lengths of the gaps and runs of some places, in bytes. After a 255 the same length goes on."""
    starts = places[np.diff(places, prepend=-2) > 1]
    ends = places[np.diff(places, append=places[-1:] + 2) > 1] + 1
    full, rest = np.divmod(np.diff(np.column_stack([starts, ends]).ravel(), prepend=0), 255)
    lengths = np.full(len(rest) + full.sum(), 255, np.uint8)
    lengths[np.cumsum(full + 1) - 1] = rest
    return lengths.tobytes()


def _page(film: Film, cut: Cut, frames: str) -> str:
    page, style, *modules = ((ASSETS / name).read_text("utf-8") for name in ("player.html", "player.css", *SCRIPTS))
    script = re.sub(r"^import .*\n", "", "".join(modules), flags=re.MULTILINE)  # they become one module
    alt = film.alt(cut.times[-1])
    texts = {"lang": film.lang, "title": film.title or alt, "alt": alt}
    fields = {name: escape(text) for name, text in texts.items()}
    return Template(page).substitute(fields, style=style, script=script, width=film.size[0], frames=frames)
