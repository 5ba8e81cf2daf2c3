"""An MP4 streamed through PyAV."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from fractions import Fraction
from itertools import count, islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream

from gdanim.errors import SceneError
from gdanim.media.cut import BEST_QP, Cut
from gdanim.media.film import Film, Pixels, Size
from gdanim.media.formats import even_size
from gdanim.media.plugin import AnimationPlugin, Encode, streaming

if TYPE_CHECKING:
    from av.container.core import Chapter

MUXER = {"movflags": "+faststart", "fflags": "+bitexact"}  # the index comes first, for an early start
# Most frames are repeats. To meet a CRF, or to find fades and cuts, x264 would study each, and take twice as long.
X264 = (
    "weightp=0",
    "scenecut=0",
    "sync-lookahead=0",
    "subme=0",  # motion in whole pixels, so that it need not interpolate each frame
    "bframes=0",  # with B-frames a clip needs an edit list, which some slide programs ignore
    "cpu-independent=1",  # on AVX-512, the bytes otherwise vary from run to run
)


def writer(path: Path, film: Film, cut: Cut) -> AbstractContextManager[Callable[[Pixels], None]]:
    edges = [*(cut.seconds_at(chapter.first) for chapter in film.chapters), cut.seconds_at(math.inf)]
    chapters = [(chapter.title, *span) for chapter, span in zip(film.chapters, pairwise(edges), strict=True)]
    return streaming(path, Mp4Plugin, cut, fps=cut.rate, qp=cut.qp, chapters=chapters)


class Mp4Plugin(AnimationPlugin):
    """H.264 at a constant `fps`, as every browser and editor plays it. A higher quantizer, `qp`, is coarser.

    Each of `chapters` is a title, with the seconds at which it starts and ends.
    """

    @contextmanager
    def encoder(
        self, size: Size, rate: Fraction, qp: int = BEST_QP, chapters: Sequence[tuple[str, float, float]] = ()
    ) -> Iterator[Encode]:
        if "libx264" not in av.codecs_available:
            raise SceneError(
                "This PyAV has no libx264, which an MP4 needs. Write a GIF or a WebP, "
                "or get a PyAV that has it: pip install --force-reinstall --only-binary av av"
            )
        times, reformatter = count(), VideoReformatter()
        openings = {round(start * rate) for _, start, _ in chapters}

        def encode(pixels: Pixels, repeats: int) -> None:
            if size != even_size(size):  # an odd side gains a copy of its edge, since stretching would blur
                pixels = np.pad(pixels, ((0, size[1] % 2), (0, size[0] % 2), (0, 0)), mode="edge")
            frame = reformatter.reformat(av.VideoFrame.from_numpy_buffer(pixels, "rgba"), format="yuv420p")
            for time in islice(times, repeats):
                frame.pts, frame.time_base = time, 1 / rate
                # A chapter opens on a whole picture, which clears the faint traces of the dissolve.
                frame.pict_type = PictureType.I if time in openings else PictureType.NONE
                container.mux(stream.encode(frame))

        with _container(self.request.get_local_filename()) as container:
            stream = _add_stream(container, even_size(size), rate, qp)
            container.set_chapters([_chapter(number, *each) for number, each in enumerate(chapters)])
            yield encode
            container.mux(stream.encode(None))


def _chapter(number: int, title: str, start: float, end: float) -> "Chapter":
    first, last, unit = round(1000 * start), round(1000 * end), Fraction(1, 1000)
    return {"id": number, "start": first, "end": last, "time_base": unit, "metadata": {"title": title}}


@contextmanager
def _container(path: str) -> Iterator[OutputContainer]:
    container = av.open(path, "w", "mp4", container_options=MUXER)
    try:
        yield container
        container.close()
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from error
    finally:
        with suppress(av.FFmpegError):  # only a file that is being abandoned is still open
            container.close()


def _add_stream(container: OutputContainer, size: Size, rate: Fraction, qp: int) -> VideoStream:
    options = {"preset": "veryfast", "qp": str(qp), "x264-params": ":".join(X264)}
    stream = container.add_stream("libx264", rate, options=options)
    assert isinstance(stream, VideoStream)
    codec = stream.codec_context
    codec.width, codec.height = size
    codec.pix_fmt, codec.time_base = "yuv420p", 1 / rate
    # One frame is compressed while the next is drawn. The number is fixed, since the bytes depend on it.
    codec.thread_type, codec.thread_count = "FRAME", 2
    # Untagged, a browser guesses the colour space from the height. This is sRGB by the BT.601 matrix.
    codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range = 6, 1, 13, 1
    return stream
