"""A GIF streamed a frame at a time: one palette, and only the pixels that changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from imageio.core.request import Request
from imageio.core.v3_plugin_api import PluginV3
from PIL import GifImagePlugin, Image

from gdanim.film import Film, Pixels
from gdanim.media.cut import Cut
from gdanim.media.palette import UNCHANGED, Entries, Palette, Places, Screen

LONGEST_DELAY = 60_000  # hundredths of a second: the field has 16 bits
LEAVE_IN_PLACE = 1  # the disposal method under which transparent pixels show the frame before


@contextmanager
def writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    palette = Palette(film, cut)
    with iio.imopen(path, "w", plugin=GifPlugin, cut=cut, palette=palette, loop=film.loop) as gif:
        assert isinstance(gif, GifPlugin)
        yield gif.write
        gif.finish()


class GifPlugin(PluginV3):
    """imageio's own GIF writer holds every frame until it is closed, and gives each a palette."""

    def __init__(self, request: Request, cut: Cut, palette: Palette, loop: bool) -> None:
        super().__init__(request)
        self._file = request.get_file()
        self._width = cut.size[0]
        self._delays = iter(cut.ticks(100))
        self._screen = Screen(palette, cut)
        canvas = Image.new("P", cut.size)
        canvas.putpalette(bytes(palette))
        header, _ = GifImagePlugin.getheader(canvas, info={"duration": 1, "loop": 0 if loop else None})
        self._file.writelines(header)

    def write(self, frame: Pixels) -> None:  # type: ignore[override]
        delay = next(self._delays)
        parts = -(-delay // LONGEST_DELAY)
        for part in range(parts):
            patch, corner = _patch(*self._screen.update(frame), self._width)
            blocks = GifImagePlugin.getdata(
                patch,
                corner,
                duration=10 * ((delay + part) // parts),
                transparency=UNCHANGED,
                disposal=LEAVE_IN_PLACE,
            )
            self._file.writelines(blocks)

    def finish(self) -> None:
        self._file.write(b";")


def _patch(places: Places, entries: Entries, width: int) -> tuple[Image.Image, tuple[int, int]]:
    """The smallest picture that holds the changed pixels, and where its top left corner goes."""
    if not len(places):
        return Image.new("L", (1, 1), UNCHANGED), (0, 0)
    rows, columns = np.divmod(places, width)
    left, top = int(columns.min()), int(rows[0])
    patch = np.full((rows[-1] - top + 1, columns.max() - left + 1), UNCHANGED, np.uint8)
    patch[rows - top, columns - left] = entries
    return Image.fromarray(patch), (left, top)
