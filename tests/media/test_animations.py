"""GIF, WebP and MP4 show what was drawn, for as long as was asked."""

import tracemalloc
from pathlib import Path

import av
import numpy as np
import pytest
from media.films import GREEN, ORANGE, WHITE, decode, drawn, make_film, psnr
from PIL import Image

from gdanim.media import publish

ANIMATIONS = [Path("a.gif"), Path("a.webp"), Path("a.mp4")]


@pytest.mark.parametrize(("name", "decibels"), [("a.gif", 48), ("a.webp", 100), ("a.mp4", 30)])
def test_every_frame_is_the_one_drawn(name, decibels):
    film = make_film(30, (320, 180))
    (clip,) = publish(film, [Path(name)])
    frames, _ = decode(clip.path)
    assert min(psnr(a, b) for a, b in zip(frames, drawn(film), strict=True)) > decibels
    assert (clip.size, clip.frames, clip.bytes) == ((320, 180), 30, clip.path.stat().st_size)


def test_a_gif_keeps_flat_colours_exact_even_if_one_frame_has_them():
    film = make_film(40)
    frames, _ = decode(publish(film, [Path("a.gif")])[0].path)
    for colour in (WHITE, ORANGE, GREEN):
        flat = (drawn(film)[7] == colour).all(axis=2)
        assert flat.any()
        assert (frames[7][flat] == colour).all()


def test_faint_changes_over_a_wide_area_do_not_pile_up():
    def draw(steps, size):
        for step in steps:
            frame = np.full((90, 160, 4), 255, np.uint8)
            frame[..., :3] = (np.linspace(0, 200, 160) + step / 2)[:, None]
            yield frame

    film = make_film(60, draw=draw)
    frames, _ = decode(publish(film, [Path("a.gif")])[0].path)
    assert min(psnr(a, b) for a, b in zip(frames, drawn(film), strict=True)) > 48


@pytest.mark.parametrize(
    ("delays", "rate", "repeats"),
    [
        ((0.05, 0.05, 0.25), 20, [1, 1, 5]),
        ((0.5, 0.5, 1.0), 10, [5, 5, 10]),
        ((0.04, 0.2, 0.08), 25, [1, 5, 2]),
        ((0.02, 0.06, 0.1), 50, [1, 3, 5]),
        ((0.07, 0.125, 0.2), 30, [2, 4, 6]),
        ((0.001, 0.001, 0.1), 60, [1, 0, 5]),
    ],
)
def test_an_mp4_has_a_plain_constant_rate_and_a_level_to_match(delays, rate, repeats):
    film = make_film(3, (320, 180), delays=delays)
    (clip,) = publish(film, [Path("a.mp4")])
    with av.open("a.mp4") as container:
        stream = container.streams.video[0]
        assert stream.base_rate == stream.average_rate == rate
        # In the avcC box, the level follows the version, the profile and its flags.
        assert clip.path.read_bytes().partition(b"avcC")[2][3] <= 21
    frames, shown_for = decode(clip.path)
    nearest = [np.argmax([psnr(frame, picture) for picture in drawn(film)]) for frame in frames]
    assert np.bincount(nearest).tolist() == repeats
    assert shown_for == pytest.approx([1 / rate] * len(frames), abs=1e-4)


@pytest.mark.parametrize("path", ANIMATIONS[:2], ids=str)
def test_uneven_delays_are_kept(path):
    delays = (0.8, 0.3, 0.02, 0.05, 2.5)
    (clip,) = publish(make_film(5, delays=delays), [path])
    assert decode(path)[1] == pytest.approx(delays, abs=0.001)
    assert clip.seconds == pytest.approx(sum(delays))


@pytest.mark.parametrize("fps", [24, 30, 60, 240])
def test_rounding_does_not_add_up(fps):
    film = make_film(45, (64, 36), delay=1 / fps)
    publish(film, ANIMATIONS)
    for path in ANIMATIONS:
        frames, delays = decode(path)
        assert sum(delays) == pytest.approx(45 / fps, abs=0.5 / 60 if path.suffix == ".mp4" else 0.0051)
        assert path.suffix == ".mp4" or min(delays) >= 0.02
        assert psnr(frames[-1], drawn(film)[-1]) > 25


def test_a_hold_longer_than_a_gif_delay_can_be():
    publish(make_film(2, delay=1, hold=1000), [Path("a.gif")])
    assert sum(decode(Path("a.gif"))[1]) == pytest.approx(1002)


@pytest.mark.parametrize("path", ANIMATIONS, ids=str)
@pytest.mark.parametrize("frames", [1, 3])
def test_a_film_in_which_nothing_moves(path, frames):
    blank = np.full((36, 64, 4), 255, np.uint8)
    publish(make_film(frames, (64, 36), draw=lambda steps, size: (blank for _ in steps), colours=()), [path])
    assert psnr(decode(path)[0][-1], blank[..., :3]) > 45


@pytest.mark.parametrize(("loop", "in_gif", "in_webp"), [(True, 0, 0), (False, None, 1)])
def test_looping(loop, in_gif, in_webp):
    publish(make_film(3, loop=loop), ANIMATIONS[:2])
    with Image.open("a.gif") as gif, Image.open("a.webp") as webp:
        assert (gif.info.get("loop"), webp.info["loop"]) == (in_gif, in_webp)


def test_an_mp4_is_padded_tagged_and_starts_early():
    film = make_film(3, (161, 91))
    (clip,) = publish(film, [Path("a.mp4")])
    with av.open("a.mp4") as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 162, 92)
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (6, 1, 13)
    assert psnr(decode(clip.path)[0][0][:91, :161], drawn(film)[0]) > 30
    assert clip.size == (162, 92)
    content = clip.path.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.mp4", "a.html"])
def test_frames_are_not_held(name, monkeypatch):
    def flicker(steps, size):
        return (pair[step % 2] for step in steps)

    monkeypatch.setattr("gdanim.media.publishing.MOST_ENLARGED", 1)
    pair = np.full((2, 180, 320, 4), 255, np.uint8)
    pair[1, ::9, ::7, :3] = ORANGE

    def peak(frames):
        film = make_film(frames, (320, 180), draw=flicker)
        tracemalloc.start()
        publish(film, [Path(name)])
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(2)  # imports
    assert peak(1200) - peak(100) < 3_000_000  # a few batches may wait for the encoder
