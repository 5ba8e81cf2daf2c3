"""SVG stills, from real matplotlib figures."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path

from gdanim.media.film import Film, Size
from gdanim.media.settings import default_settings
from gdanim.progress import report

SETTINGS = {
    "svg.fonttype": "path",  # an SVG in an <img> cannot load fonts, so letters are outlines
    "svg.hashsalt": "gdanim",  # the same ids, and so the same bytes, every time
}


def write_svg(files: Mapping[Path, Sequence[int]], film: Film, size: Size) -> None:
    for done, (path, (step,)) in enumerate(files.items(), 1):
        with default_settings(SETTINGS):
            figure = film.figure(step, size)
            figure.savefig(content := BytesIO(), format="svg", metadata={"Date": None, "Creator": "gdanim"})
        path.write_bytes(content.getvalue())
        report("drawing", done, len(files))
