"""A PDF with a page for each step."""

# matplotlib gives no types for the methods that `_Pages` inherits.
# mypy: allow-untyped-calls

from collections.abc import Hashable, Mapping, Sequence
from io import BytesIO
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfFile, RendererPdf

from gdanim.media.film import Film, Size, Vectors
from gdanim.media.settings import default_settings
from gdanim.progress import report

SETTINGS = {
    "pdf.fonttype": 42,  # text that can be searched, and that publishers accept
    "pdf.compression": 3,  # twice as quick as the usual 6
}
DPI = 72  # so that a point is a unit


def write_pdf(files: Mapping[Path, Sequence[int]], film: Film, size: Size) -> None:
    done, total = 0, sum(map(len, files.values()))
    for path, steps in files.items():
        with default_settings(SETTINGS):
            pages = _Pages(content := BytesIO(), film.title)
            for step in steps:
                pages.add(film.vectors(step, size))
                report("drawing", done := done + 1, total)
            pages.finalize()
            pages.close()
        path.write_bytes(content.getvalue())


class _Pages(PdfFile):
    """Most of a page is as on the page before, so the commands of those marks are copied from there."""

    def __init__(self, file: BytesIO, title: str) -> None:
        self._latest = bytearray()
        self._page_before: dict[Hashable, bytes] = {}
        super().__init__(file, metadata={"Title": title, "Creator": "gdanim", "CreationDate": None})

    def write(self, data: bytes) -> None:
        self._latest += data
        super().write(data)

    def add(self, still: Vectors) -> None:
        self.newPage(still.width / DPI, still.height / DPI)
        renderer = RendererPdf(self, DPI, still.height / DPI, still.width / DPI)
        commands: dict[Hashable, bytes] = {}
        for key, paint in still.marks:
            self._latest.clear()
            if key in self._page_before:
                self.write(self._page_before[key])
            else:  # the page's colours and clipping are restored, so that the commands can be used anywhere
                self.output(*renderer.gc.push())
                paint(renderer)
                renderer.finalize()
            commands[key] = bytes(self._latest)
        self.endStream()
        self._page_before = commands
