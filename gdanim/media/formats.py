"""All that is known about each file format, as one record."""

import math
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from gdanim.media.cut import Cut
from gdanim.media.film import Size

SMALL_AREA = 640 * 360  # about the width of a blog's column
LEGIBLE_AREA = 480 * 270  # text scales with the picture, and below this it cannot be read
LONGEST_COLUMN = 4  # stills on a sheet; more go in two columns

# What a file gives up to meet a budget, in order, and how far.
Sacrifices = tuple[tuple[str, int], ...]
GLIDES: Sacrifices = (("glides", 0),)
AREA: Sacrifices = (("area", LEGIBLE_AREA),)
FRAMES_AND_AREA: Sacrifices = (("frames", 30), ("area", SMALL_AREA), ("frames", 20), *AREA, ("frames", 10))
PALETTED: Sacrifices = (*GLIDES, ("frames", 60), ("psnr", 43), *FRAMES_AND_AREA, ("psnr", 37))
VIDEO: Sacrifices = (*GLIDES, ("qp", 28), ("frames", 120), ("qp", 32), ("area", SMALL_AREA), ("qp", 36))


def sheet_grid(stills: int) -> tuple[int, int]:
    """Columns and rows of a sheet of stills."""
    columns = 1 if stills <= LONGEST_COLUMN else 2
    return columns, math.ceil(stills / columns)


def tile_size(size: Size, stills: int) -> Size:
    """Of each still on a sheet, which is never wider than one picture."""
    columns, _ = sheet_grid(stills)
    return size[0] // columns, size[1] // columns


def sheet_size(size: Size, stills: int) -> Size:
    (width, height), (columns, rows) = tile_size(size, stills), sheet_grid(stills)
    return columns * width, rows * height


def even_size(size: Size, frames: int = 0) -> Size:
    """H.264 takes no odd side."""
    return size[0] + size[0] % 2, size[1] + size[1] % 2


class Format(NamedTuple):
    """The writer of an animation is `writer(path, film, cut)`, a context manager that gives a function to call
    with each frame. That of stills is `writer(files, film, size)`, where `files` maps each path to its steps.
    That of text is `writer(path, film, cut)`.
    """

    writer: str  # as module:function, so that a GIF does not wait for a video library to load
    media_type: str
    tag: str  # the HTML element that shows it
    sacrifices: Sacrifices = ()
    most_stills: int = 0  # in one file; an animation holds none
    timed: Callable[[Cut], Cut] = lambda cut: cut  # with the delays that the format can hold
    outer_size: Callable[[Size, int], Size] = lambda size, frames: size
    frame_power: float = 0.8  # its bytes grow about as the number of frames to this power
    fills_screens: bool = False  # so it is drawn with more pixels than it takes in a page
    is_text: bool = False  # so it needs no frames

    def load_writer(self) -> Any:
        module, function = self.writer.split(":")
        return getattr(import_module(f"gdanim.media.{module}"), function)


FORMATS = {
    ".gif": Format("gif:writer", "image/gif", "img", PALETTED, timed=Cut.playable),
    ".mp4": Format(
        "video:writer",
        "video/mp4",
        "video",
        VIDEO + FRAMES_AND_AREA,
        timed=Cut.at_constant_rate,
        outer_size=even_size,
        frame_power=0.45,  # frames that are further apart differ more, which a video codec feels most
    ),
    ".webp": Format("webp:writer", "image/webp", "img", GLIDES + FRAMES_AND_AREA, timed=Cut.playable),
    ".png": Format("stills:write_png", "image/png", "img", AREA, most_stills=36, outer_size=sheet_size),
    ".svg": Format("svg:write_svg", "image/svg+xml", "img", most_stills=1),
    ".pdf": Format("pdf:write_pdf", "application/pdf", "a", most_stills=1000),
    ".html": Format("player:writer", "text/html", "iframe", PALETTED, fills_screens=True),
    ".vtt": Format("subtitles:write_vtt", "text/vtt", "a", is_text=True),
}


def format_of(path: Path) -> Format:
    return FORMATS[path.suffix.lower()]
