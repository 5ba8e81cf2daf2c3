"""MP4 and animated WebP, streamed through PyAV."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
import imageio.v3 as iio
from av.container import OutputContainer
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream
from imageio.core.request import Request
from imageio.core.v3_plugin_api import PluginV3

from gdanim.media.cut import Cut
from gdanim.media.film import Film, Pixels, Size
from gdanim.media.yuv import Yuv420

MP4_TICKS = 90_000  # a second, as is usual for video
X264 = {
    "preset": "veryfast",
    "bf": "0",  # without B-frames, packets leave in order and can be given their frames' durations
    "x264-params": "cpu-independent=1",  # on AVX-512, the bytes otherwise vary from run to run
}


@contextmanager
def mp4_writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    """H.264 as every browser plays it, with its index first so that playback starts early."""
    with _video(path, "mp4", {"movflags": "+faststart"}, cut, MP4_TICKS) as video:
        yuv = Yuv420(cut.size)
        codec = video.add_stream("libx264", "yuv420p", yuv.size, X264 | {"crf": str(cut.crf)})
        codec.thread_type, codec.thread_count = "FRAME", 2  # fixed, since the bytes depend on it
        # Untagged, a browser guesses the colour space from the height. This is sRGB by the BT.601 matrix.
        codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range = 6, 1, 13, 1
        yield lambda frame: video.write(yuv.convert(frame), "yuv420p")


@contextmanager
def webp_writer(path: Path, film: Film, cut: Cut) -> Iterator[Callable[[Pixels], None]]:
    """Lossless. Pillow's writer would hold every frame."""
    with _video(path, "webp", {"loop": "0" if film.loop else "1"}, cut, 1000) as video:
        video.add_stream("libwebp_anim", "bgra", cut.size, {"lossless": "1"})
        yield lambda frame: video.write(frame, "rgba")
    _set_running_time(path, sum(cut.ticks(1000)))


class VideoPlugin(PluginV3):
    """imageio's own PyAV plugin cannot set quality, colour tags or a frame's duration."""

    def __init__(self, request: Request, muxer: str, options: dict[str, str], cut: Cut, ticks: int) -> None:
        super().__init__(request)
        self._container: OutputContainer = av.open(
            request.get_local_filename(), "w", muxer, container_options=options | {"fflags": "+bitexact"}
        )
        self._tick = Fraction(1, ticks)
        self._delays = (max(1, delay) for delay in cut.ticks(ticks))
        self._in_encoder: deque[int] = deque()  # the delays of frames that have not come out yet
        self._time = 0

    def add_stream(self, codec: str, pixel_format: str, size: Size, options: dict[str, str]) -> VideoCodecContext:
        stream = self._container.add_stream(codec, options=options, time_base=self._tick)
        assert isinstance(stream, VideoStream)
        self._stream, context = stream, stream.codec_context
        context.width, context.height = size
        context.pix_fmt, context.time_base = pixel_format, self._tick
        return context

    def write(self, pixels: Pixels, pixel_format: str) -> None:  # type: ignore[override]
        frame = av.VideoFrame.from_numpy_buffer(pixels, pixel_format)
        delay = next(self._delays)
        frame.pts, frame.duration, frame.time_base = self._time, delay, self._tick
        self._time += delay
        self._in_encoder.append(delay)
        self._encode(frame)

    def finish(self) -> None:
        self._encode(None)
        self._container.close()

    def close(self) -> None:
        with suppress(av.FFmpegError):  # only a file that is being abandoned is still open
            self._container.close()
        super().close()

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._in_encoder.popleft()
            self._container.mux(packet)


@contextmanager
def _video(path: Path, muxer: str, options: dict[str, str], cut: Cut, ticks: int) -> Iterator[VideoPlugin]:
    try:
        with iio.imopen(path, "w", plugin=VideoPlugin, muxer=muxer, options=options, cut=cut, ticks=ticks) as video:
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
