"""SVG and PDF stills, from real matplotlib figures."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from threading import Lock

import matplotlib.style

from gdanim.media.film import Film, Size
from gdanim.progress import report

SETTINGS = {
    "svg.fonttype": "path",  # an SVG in an <img> cannot load fonts, so letters are outlines
    "svg.hashsalt": "gdanim",  # the same ids, and so the same bytes, every time
    "pdf.fonttype": 42,  # text that can be searched, and that publishers accept
}
_one_at_a_time = Lock()  # matplotlib has one set of settings for all threads


def write_svg(files: Mapping[Path, Sequence[int]], film: Film, size: Size) -> None:
    for done, (path, (step,)) in enumerate(files.items(), 1):
        with _settings():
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
        with _settings(), PdfPages(content := BytesIO(), metadata=metadata) as pages:
            for step in steps:
                pages.savefig(film.figure(step, size))
                report("drawing", done := done + 1, total)
        path.write_bytes(content.getvalue())


@contextmanager
def _settings() -> Iterator[None]:
    """Ours, in place of the user's, which could crop the page or make it transparent."""
    with _one_at_a_time, matplotlib.style.context(["default", SETTINGS]):
        yield
