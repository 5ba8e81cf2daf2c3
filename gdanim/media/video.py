"""MP4 and animated WebP, streamed through PyAV."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
import imageio.v3 as iio
import numpy as np
from av.container import OutputContainer
from av.video.codeccontext import VideoCodecContext
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream
from imageio.core.request import Request
from imageio.core.v3_plugin_api import PluginV3

from gdanim.media.background import in_background
from gdanim.media.cut import Cut
from gdanim.media.film import Film, Pixels, Size
from gdanim.media.formats import even_size

MILLISECONDS = Fraction(1000)
X264 = {
    "preset": "veryfast",
    "bf": "0",  # with B-frames a clip needs an edit list, which some slide programs ignore
    "x264-params": "cpu-independent=1",  # on AVX-512, the bytes otherwise vary from run to run
}


@contextmanager
def mp4_writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    """H.264 at a constant rate, as every browser and editor plays it. The index comes first, for an early start."""
    assert cut.rate
    size, repeats, reformatter = even_size(cut.size), iter(cut.ticks(cut.rate)), VideoReformatter()
    # An odd side gains a copy of its edge, since stretching would blur.
    padding = (0, size[1] - cut.size[1]), (0, size[0] - cut.size[0]), (0, 0)

    def encode(pixels: Pixels) -> None:
        frame = reformatter.reformat(av.VideoFrame.from_numpy_buffer(pixels, "rgba"), format="yuv420p")
        for _ in range(next(repeats)):
            video.write(frame, ticks=1)

    with _video(path, "mp4", {"movflags": "+faststart"}, cut.rate) as video, in_background(encode) as send:
        codec = video.add_stream("libx264", "yuv420p", size, X264 | {"crf": str(cut.crf)})
        codec.thread_type, codec.thread_count = "FRAME", 2  # fixed, since the bytes depend on it
        # Untagged, a browser guesses the colour space from the height. This is sRGB by the BT.601 matrix.
        codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range = 6, 1, 13, 1
        yield lambda frame: send(np.pad(frame, padding, mode="edge"))


@contextmanager
def webp_writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    """Lossless. Pillow's writer would hold every frame."""
    delays = iter(cut.ticks(MILLISECONDS))

    def encode(pixels: Pixels) -> None:
        video.write(av.VideoFrame.from_numpy_buffer(pixels, "rgba"), next(delays))

    options = {"loop": "0" if film.loop else "1"}
    with _video(path, "webp", options, MILLISECONDS) as video, in_background(encode) as send:
        video.add_stream("libwebp_anim", "bgra", cut.size, {"lossless": "1"})
        yield lambda frame: send(frame.copy())
    _set_running_time(path, sum(cut.ticks(MILLISECONDS)))


class VideoPlugin(PluginV3):
    """imageio's own PyAV plugin cannot set quality, colour tags or a frame's duration."""

    def __init__(self, request: Request, muxer: str, options: dict[str, str], rate: Fraction) -> None:
        super().__init__(request)
        self._container: OutputContainer = av.open(
            request.get_local_filename(), "w", muxer, container_options=options | {"fflags": "+bitexact"}
        )
        self._rate = rate  # ticks a second
        self._time = 0

    def add_stream(self, codec: str, pixel_format: str, size: Size, options: dict[str, str]) -> VideoCodecContext:
        stream = self._container.add_stream(codec, self._rate, options=options)
        assert isinstance(stream, VideoStream)
        self._stream, context = stream, stream.codec_context
        context.width, context.height = size
        context.pix_fmt, context.time_base = pixel_format, 1 / self._rate
        return context

    def write(self, frame: av.VideoFrame, ticks: int) -> None:  # type: ignore[override]
        frame.pts, frame.time_base = self._time, 1 / self._rate
        self._time += ticks
        self._container.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._container.mux(self._stream.encode(None))
        self._container.close()

    def close(self) -> None:
        with suppress(av.FFmpegError):  # only a file that is being abandoned is still open
            self._container.close()
        super().close()


@contextmanager
def _video(path: Path, muxer: str, options: dict[str, str], rate: Fraction) -> Iterator[VideoPlugin]:
    try:
        with iio.imopen(path, "w", plugin=VideoPlugin, muxer=muxer, options=options, rate=rate) as video:
            assert isinstance(video, VideoPlugin)
            yield video
            video.finish()
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from error


def _set_running_time(webp: Path, milliseconds: int) -> None:
    """Give a WebP's last frame the time that is left. The encoder gives it the average delay."""
    with webp.open("r+b") as file:
        delays = {}  # by their place in the file
        file.seek(12)  # past the RIFF header
        while header := file.read(8):
            start, length = file.tell(), int.from_bytes(header[4:], "little")
            if header.startswith(b"ANMF"):
                place = file.seek(start + 12)
                delays[place] = int.from_bytes(file.read(3), "little")
            file.seek(start + length + length % 2)
        if delays:  # a clip in which nothing moves is stored as a still
            file.seek(delays.popitem()[0])
            file.write(min(milliseconds - sum(delays.values()), 2**24 - 1).to_bytes(3, "little"))
