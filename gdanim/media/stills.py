"""PNG stills: chosen steps side by side on one sheet, or a numbered file for every snapshot."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import imageio.v3 as iio
import numpy as np

from gdanim.media.cut import Cut
from gdanim.media.film import Film, Pixels
from gdanim.media.formats import grid, numbered


@contextmanager
def sheet_writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    (width, height), (columns, rows) = cut.size, grid(len(cut.times))
    sheet = np.empty((rows * height, columns * width, 3), np.uint8)
    cells = iter(np.ndindex(rows, columns))

    def paste(frame: Pixels) -> None:
        row, column = next(cells)
        if row == column == 0:
            sheet[:] = frame[0, 0, :3]  # cells left over take the background
        sheet[row * height : (row + 1) * height, column * width : (column + 1) * width] = frame[..., :3]

    yield paste
    _save(path, sheet)


@contextmanager
def series_writer(pattern: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    steps = iter(cut.times)
    yield lambda frame: _save(numbered(pattern, next(steps)), frame[..., :3])


def _save(path: Path, rgb: Pixels) -> None:
    # Encoded in memory, because the plugin leaves its file open if the disk is full.
    path.write_bytes(iio.imwrite("<bytes>", rgb, plugin="pillow", extension=".png"))
