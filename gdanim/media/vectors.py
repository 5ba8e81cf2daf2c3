"""SVG and PDF stills, from real matplotlib figures."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path

from gdanim.media.film import Film, Size
from gdanim.media.settings import default_settings
from gdanim.progress import report

SETTINGS = {
    "svg.fonttype": "path",  # an SVG in an <img> cannot load fonts, so letters are outlines
    "svg.hashsalt": "gdanim",  # the same ids, and so the same bytes, every time
    "pdf.fonttype": 42,  # text that can be searched, and that publishers accept
    "pdf.compression": 3,  # twice as quick as the usual 6
}


def write_svg(files: Mapping[Path, Sequence[int]], film: Film, size: Size) -> None:
    for done, (path, (step,)) in enumerate(files.items(), 1):
        with default_settings(SETTINGS):
            figure = film.figure(step, size)
            figure.savefig(content := BytesIO(), format="svg", metadata={"Date": None, "Creator": "gdanim"})
        path.write_bytes(content.getvalue())
        report("drawing", done, len(files))


def write_pdf(files: Mapping[Path, Sequence[int]], film: Film, size: Size) -> None:
    """A page for each step."""
    from matplotlib.backends.backend_pdf import PdfPages

    done, total = 0, sum(map(len, files.values()))
    metadata = {"Title": film.title, "Creator": "gdanim", "CreationDate": None}
    for path, steps in files.items():
        with default_settings(SETTINGS), PdfPages(content := BytesIO(), metadata=metadata) as pages:
            for step in steps:
                pages.savefig(film.sheet(step, size))
                report("drawing", done := done + 1, total)
        path.write_bytes(content.getvalue())
