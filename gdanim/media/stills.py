"""PNG stills. Several steps in one file make a sheet that is no wider than one picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import imageio.v3 as iio
import numpy as np

from gdanim.media.film import Film, Size
from gdanim.media.formats import sheet_grid, tile_size
from gdanim.progress import report


def write_png(files: Mapping[Path, Sequence[int]], film: Film, size: Size) -> None:
    stills = max(map(len, files.values()))
    (width, height), (columns, rows) = tile_size(size, stills), sheet_grid(stills)
    frames = film.draw([step for steps in files.values() for step in steps], (width, height))
    sheet = np.empty((rows * height, columns * width, 3), np.uint8)
    for done, (path, steps) in enumerate(files.items(), 1):
        for cell in range(len(steps)):
            frame, (row, column) = next(frames), divmod(cell, columns)
            if cell == 0 and len(steps) < rows * columns:
                sheet[:] = frame[0, 0, :3]  # the cell that is left over takes the background
            sheet[row * height : (row + 1) * height, column * width : (column + 1) * width] = frame[..., :3]
        # Encoded in memory, because the plugin leaves its file open if the disk is full.
        path.write_bytes(iio.imwrite("<bytes>", sheet, plugin="pillow", extension=".png"))
        report("drawing", done, len(files))
