import math
import re
from pathlib import Path

import numpy as np
import pytest
from media.films import decode, make_film, picture, psnr, watched

from gdanim.errors import SceneError
from gdanim.media import SITES, budget, publish
from gdanim.media.cut import Cut
from gdanim.media.formats import FORMATS, LEGIBLE_AREA
from gdanim.options.delivery import Delivery

FULL = Cut(tuple(range(1001)), (0.02,) * 1001, (1600, 900))


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.mp4", "a.html"])
def test_a_budget_is_met_and_well_used(name):
    film, calls = watched(make_film(90, hold=1))
    (full,) = publish(film, [Path("full", name)])
    calls.clear()
    (clip,) = publish(film, [Path(name)], max_size=full.bytes // 2)
    assert 0.35 * full.bytes < Path(name).stat().st_size == clip.bytes <= full.bytes // 2
    assert sum(len(steps) > 5 for steps, _ in calls) <= 4
    assert clip.seconds == pytest.approx(full.seconds)
    assert re.fullmatch(r"To fit in [\d.]+ kB, reduced to .+\.", *clip.notes)


def test_a_squeezed_gif_keeps_its_ends_and_its_time():
    film = make_film(90, hold=1)
    (full,) = publish(film, [Path("a.gif")])
    publish(film, [Path("a.gif")], max_size=full.bytes // 4)
    frames, delays = decode(Path("a.gif"))
    assert len(frames) < 45
    assert sum(delays) == pytest.approx(5.5)
    assert psnr(frames[0], picture(0, film.size)) > 40
    assert psnr(frames[-1], picture(89, film.size)) > 40


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_in_between_frames_are_given_up_first(name):
    times = tuple(tick / 4 for tick in range(4 * 20 + 1))
    film, calls = watched(make_film(len(times), times=times, snapshots=tuple(range(21))))
    (full,) = publish(film, [Path(name)])
    (clip,) = publish(film, [Path(name)], max_size=int(0.85 * full.bytes))
    assert set(film.snapshots) <= set(calls[-1][0]) < set(times)
    assert re.fullmatch(r".*, reduced to \d+ of 81 frames\.", *clip.notes)


def test_x_has_other_limits_for_video():
    blank = np.full((1, 1, 4), 255, np.uint8)
    film = make_film(
        2, (1920, 1080), delay=0.3, draw=lambda times, size: (np.tile(blank, (*size[::-1], 1)) for _ in times)
    )
    video, still = publish(film, [Path("a.mp4"), Path("a.png")], site="x")
    assert (decode(video.path)[0][0].shape, still.size) == ((720, 1280, 3), (1920, 1080))


@pytest.mark.parametrize(
    ("film", "named"),
    [(make_film(2, hold=140), "0.5 to 140"), (make_film(2), "0.5 to 140"), (make_film(size=(400, 100)), "1:3")],
)
def test_a_video_that_x_would_refuse_is_refused(film, named):
    with pytest.raises(SceneError, match=named):
        publish(film, [Path("a.mp4")], site="x")


def test_a_still_is_drawn_again_smaller():
    film = make_film(2, (960, 540))
    (full,) = publish(film, [Path("a.png")])
    (clip,) = publish(film, [Path("a.png")], max_size=int(full.bytes * 0.7))
    assert 480 <= clip.size[0] < 960
    assert (decode(clip.path)[0][0] == picture(1, clip.size)).all()
    assert "instead of 960x540" in clip.notes[0]


def test_a_clip_that_just_fits_is_left_alone():
    (free,) = publish(make_film(), [Path("a.gif")])
    (bound,) = publish(make_film(), [Path("b.gif")], max_size=free.bytes, site="x")
    assert bound.path.read_bytes() == free.path.read_bytes()
    assert bound.notes == ()


def test_an_impossible_budget_spares_every_older_file_and_names_one_that_works():
    film, paths = make_film(40), [Path("a.png"), Path("a.gif")]
    for path in paths:
        path.write_text("older")
    with pytest.raises(SceneError, match=r"a\.gif cannot fit in 5 kB") as refusal:
        publish(film, paths, max_size=5000)
    assert [path.read_text() for path in Path().iterdir()] == ["older", "older"]
    enough = 1000 * int(re.search(r"Allow (\d+)kB", str(refusal.value))[1])
    assert publish(film, paths, max_size=enough)[1].bytes <= enough


def test_x_limits_the_frames_of_a_gif_only():
    gif, mp4 = publish(make_film(400, (32, 18)), [Path("a.gif"), Path("a.mp4")], site="x")
    assert (len(decode(gif.path)[0]), mp4.frames) == (350, 400)
    assert gif.notes == ("For X, reduced to 350 of 400 frames.",)


@pytest.mark.parametrize(("size", "fitted"), [((1600, 900), (1280, 720)), ((2160, 2160), (1080, 1080))])
def test_x_limits_the_sides_and_all_pixels_together(size, fitted):
    cut = budget.within(Cut(FULL.times, FULL.delays, size), SITES["x"].takes[".gif"])
    assert cut.size == fitted
    assert 295e6 < math.prod(fitted) * len(cut.times) <= 300e6


@pytest.mark.parametrize("power", [0.5, 0.8, 1.0])
@pytest.mark.parametrize("share", [0.95, 0.5, 0.2, 0.1, 0.05, 1e-6])
def test_the_search_is_short_even_if_the_estimate_is_poor(power, share):
    written = []

    def encode(cut):
        written.append(cut)
        return int((len(cut.times) * math.prod(cut.size)) ** power)

    size = encode(FULL)
    cut = budget.squeeze(FULL, FORMATS[".webp"], size, int(share * size), encode)
    assert cut == written[-1]
    assert len(written) <= 5
    if share > 0.01:
        assert 0.6 * share * size < encode(cut) <= share * size
    else:
        assert math.prod(cut.size) == pytest.approx(LEGIBLE_AREA, rel=0.01)


@pytest.mark.parametrize(
    ("typed", "size"), [("2MB", 2_000_000), ("1.5 mb", 1_500_000), ("2MiB", 2_097_152), ("500kB", 500_000), ("9", 9)]
)
def test_a_budget_is_in_powers_of_ten_unless_it_says_otherwise(typed, size):
    assert Delivery(max_size=typed).max_size == size


def test_a_site_counts_bytes_in_its_own_units():
    limits = {name: SITES[name].takes[".gif"].bytes for name in ("qiita", "wordpress", "zenn")}
    assert limits == {"qiita": 10_000_000, "wordpress": 2_000_000, "zenn": 3_145_728}
