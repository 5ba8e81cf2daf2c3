"""The animations, as real Chromium plays them."""

from base64 import b64encode
from pathlib import Path

import numpy as np
import pytest
from browser.pages import open_post, shown
from media.films import ORANGE, make_film
from playwright.sync_api import expect

from gdanim.media import publish

SIZE = (320, 180)


@pytest.mark.parametrize("kind", ["gif", "webp"])
def test_pictures_load_and_last_as_long_as_asked(page, kind):
    (clip,) = publish(make_film(30, SIZE, delay=1 / 60, hold=1), [Path(f"a.{kind}")])
    open_post(page, clip.html())
    assert page.locator("img").evaluate("image => image.naturalWidth") == SIZE[0]
    microseconds = page.evaluate(
        """async ([base64, type]) => {
            const data = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
            const decoder = new ImageDecoder({ data, type });
            await decoder.tracks.ready;
            const durations = [];
            for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {
                durations.push((await decoder.decode({ frameIndex })).image.duration);
            }
            return durations;
        }""",
        [b64encode(clip.path.read_bytes()).decode(), f"image/{kind}"],
    )
    assert sum(microseconds) == 1_500_000


def test_a_video_plays_to_its_end_in_true_colours(page):
    size = (1280, 720)  # from this height on, an untagged video is read in another colour space
    orange = np.full((720, 1280, 4), (*ORANGE, 255), np.uint8)
    film = make_film(3, size, hold=0.5, loop=False, draw=lambda steps, size: (orange for _ in steps))
    (clip,) = publish(film, [Path("a.mp4")])
    open_post(page, clip.html().replace(" controls", ""))
    video = page.locator("video")
    expect(video).to_have_js_property("ended", True)
    assert video.evaluate("video => video.played.end(0)") == pytest.approx(0.65, abs=0.01)
    assert shown(video).getpixel((640, 360)) == pytest.approx(ORANGE, abs=3)
