import av
import numpy as np
from media.films import make_film

from gdanim.media.yuv import Yuv420


def test_flat_blocks_convert_as_ffmpeg_converts_them():
    for colour in np.random.default_rng(0).integers(0, 256, (20, 3)):
        frame = np.full((16, 16, 4), (*colour, 255), np.uint8)
        expected = av.VideoFrame.from_ndarray(frame, "rgba").to_ndarray(format="yuv420p")
        assert np.abs(Yuv420((16, 16)).convert(frame) - expected.astype(int)).max() <= 1


def test_converting_the_changes_equals_converting_the_whole():
    film = make_film(size=(63, 35))
    running = Yuv420(film.size)
    for frame in film.draw([0, 1, 7, 7, 8], film.size):
        assert np.array_equal(running.convert(frame), Yuv420(film.size).convert(frame))
