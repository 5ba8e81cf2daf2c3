"""PNG stills. Several steps in one file make a sheet that is no wider than one picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PIL import Image

from gdanim.media.film import Film, Size
from gdanim.media.formats import sheet_grid, sheet_size, tile_size
from gdanim.progress import report


def write_png(files: Mapping[Path, Sequence[int]], film: Film, size: Size) -> None:
    stills = max(map(len, files.values()))
    (width, height), (columns, _) = tile_size(size, stills), sheet_grid(stills)
    frames = film.draw([step for steps in files.values() for step in steps], (width, height))
    for done, path in enumerate(files, 1):
        for cell in range(stills):
            tile, (row, column) = Image.fromarray(next(frames)), divmod(cell, columns)
            if cell == 0:  # a cell that is left over takes the background
                sheet = Image.new("RGB", sheet_size(size, stills), tile.getpixel((0, 0)))
            sheet.paste(tile, (column * width, row * height))
        sheet.save(path, "png")
        report("drawing", done, len(files))
