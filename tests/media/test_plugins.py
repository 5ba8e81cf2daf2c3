"""The imageio plugins, given plain arrays."""

from io import BytesIO
from pathlib import Path

import av
import imageio.v3 as iio
import numpy as np
import pytest
from media.films import GREEN, WHITE, decode, drawn, make_film, psnr
from PIL import Image

from gdanim.errors import SceneError
from gdanim.media import publish
from gdanim.media.gif import GifPlugin
from gdanim.media.video import Mp4Plugin
from gdanim.media.webp import WebpPlugin

PLUGINS = {Path("a.gif"): GifPlugin, Path("a.webp"): WebpPlugin, Path("a.mp4"): Mp4Plugin}
FILM = make_film(20)
FRAMES = drawn(FILM)
each_format = pytest.mark.parametrize("path", PLUGINS, ids=str)


def test_plain_arrays_make_as_small_and_faithful_a_gif():
    (clip,) = publish(FILM, [Path("film.gif")])
    iio.imwrite("a.gif", FRAMES, plugin=GifPlugin)
    frames, delays = decode(Path("a.gif"))
    assert min(psnr(a, b) for a, b in zip(frames, FRAMES, strict=True)) > 48
    assert delays == [0.05] * 20
    assert Path("a.gif").stat().st_size < 1.1 * clip.bytes
    assert (frames[7][(FRAMES[7] == WHITE).all(axis=2)] == WHITE).all()
    assert frames[7][(FRAMES[7] == GREEN).all(axis=2)].mean(axis=0) == pytest.approx(GREEN, abs=2)


@pytest.mark.parametrize("name", ["a.webp", "a.mp4"])
def test_plain_arrays_make_the_same_bytes(name):
    (clip,) = publish(FILM, [Path(name)])
    assert iio.imwrite("<bytes>", FRAMES, plugin=PLUGINS[clip.path]) == clip.path.read_bytes()


@each_format
def test_frames_come_all_at_once_or_one_by_one(path):
    plugin, durations = PLUGINS[path], [100, 50, 300]
    iio.imwrite(path, np.array(FRAMES[:3]), plugin=plugin, duration=durations)
    iio.imwrite(in_memory := BytesIO(), iter(FRAMES[:3]), plugin=plugin, duration=durations)
    with iio.imopen("streamed", "w", plugin=plugin) as file:
        for frame, duration in zip(FRAMES, durations, strict=False):
            file.write(frame, duration=duration)
    assert Path("streamed").read_bytes() == in_memory.getvalue() == path.read_bytes()
    assert sum(decode(path)[1]) == pytest.approx(0.45)


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
@pytest.mark.parametrize("seed", range(8))
def test_any_patch_of_any_picture_is_exact(name, seed):
    random = np.random.default_rng(seed)
    inks, (height, width) = random.integers(0, 256, (6, 3), np.uint8), random.integers(1, 40, 2)
    frames = [np.tile(inks[0], (height, width, 1))]
    for ink in inks:
        frames.append(frames[-1].copy())
        frames[-1][random.integers(height) :: 3, random.integers(width) :: 2] = ink
    iio.imwrite(name, frames, plugin=PLUGINS[Path(name)])
    assert np.array_equal(decode(Path(name))[0], frames)


def test_a_gif_keeps_to_the_palette_that_it_is_given():
    iio.imwrite("a.gif", FRAMES, plugin=GifPlugin, palette=[(0, 0, 0), WHITE], loop=3)
    assert np.unique(decode(Path("a.gif"))[0]).tolist() == [0, 255]
    with Image.open("a.gif") as gif:
        assert gif.info["loop"] == 2  # it counts the repeats


@each_format
@pytest.mark.parametrize(
    ("frames", "message"),
    [
        ([], "no frames"),
        ([FRAMES[0] / 255], "uint8"),
        ([FRAMES[0][..., 0]], "3 or 4"),
        ([FRAMES[0], FRAMES[0][1:]], "one size"),
        ([np.zeros((4, 4, 4), np.uint8)], "opaque"),
    ],
)
def test_what_is_no_animation_is_refused(path, frames, message):
    with pytest.raises(ValueError, match=message):
        iio.imwrite(path, frames, plugin=PLUGINS[path])


def test_a_pyav_with_no_libx264_is_named_and_changes_no_file(monkeypatch):
    monkeypatch.setattr(av, "codecs_available", av.codecs_available - {"libx264"})
    with pytest.raises(SceneError, match="PyAV has no libx264"):
        publish(FILM, [Path("a.gif"), Path("a.mp4")])
    assert not list(Path().iterdir())
