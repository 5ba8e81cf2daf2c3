"""The player and the animations in real Chromium."""

import io
import os
import shutil
from base64 import b64encode
from pathlib import Path

import numpy as np
import pytest
from media.films import HOSTILE, ORANGE, make_film, picture, psnr
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from gdanim.media import publish

SIZE = (320, 180)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("GDANIM_REQUIRE_BROWSER") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A page that must raise no error, and ask for nothing but local files."""
    with browser.new_context(offline=True) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or problems.append(sent.url))
        yield page
    assert not problems


def open_player(page, motion="reduce", **changes):
    film = make_film(**{"frames": 11, "size": SIZE, "steps": tuple(range(0, 101, 10))} | changes)
    (clip,) = publish(film, [Path("player.html")])
    page.emulate_media(reduced_motion=motion)
    page.goto(clip.path.resolve().as_uri())
    expect(page.locator("#step")).not_to_be_empty()
    return clip


def open_post(page, html):
    Path("post.html").write_text(f'<!doctype html><meta charset="utf-8">{html}', "utf-8")
    page.goto(Path("post.html").resolve().as_uri())


def shown(element):
    return Image.open(io.BytesIO(element.screenshot())).convert("RGB")


def test_the_player_plays_in_time_pauses_and_loops(page):
    page.clock.install(time=0)
    page.clock.pause_at(1)
    open_player(page, "no-preference", delay=0.2, hold=1)
    step = page.locator("#step")
    page.clock.run_for(700)
    expect(step).to_have_text("30 / 100")
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(1000)
    expect(step).to_have_text("30 / 100")
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(2500)
    expect(step).to_have_text("100 / 100")
    page.clock.run_for(200)
    expect(step).to_have_text("0 / 100")


def test_a_player_that_does_not_loop_stops_at_the_end(page):
    open_player(page, "no-preference", delay=0.02, loop=False)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.locator("#step")).to_have_text("100 / 100")


def test_with_reduced_motion_it_waits_on_the_last_frame(page):
    open_player(page)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.locator("#step")).to_have_text("100 / 100")


def test_the_slider_keys_and_buttons_show_each_frame_and_its_numbers(page):
    def check(step):
        expect(page.locator("#caption")).to_have_text(f"cost {100 - step}")
        assert psnr(shown(page.locator("canvas")), picture(step, SIZE)) > 48

    open_player(page)
    page.get_by_role("slider").fill("4")
    check(40)
    for key, step in [("ArrowRight", 50), ("End", 100), ("ArrowLeft", 90), ("Home", 0), ("ArrowLeft", 0)]:
        page.keyboard.press(key)
        check(step)
    page.get_by_role("button", name="Next frame").click()
    check(10)


def test_the_player_fits_a_phone_in_japanese(page):
    page.set_viewport_size({"width": 320, "height": 568})
    open_player(
        page, size=(640, 360), words=make_film().words | {"play": "再生"}, caption=lambda step: "θ₀=1.000," * 12
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.locator("canvas").bounding_box()["height"] == 180
    expect(page.get_by_role("button", name="再生")).to_be_in_viewport(ratio=1)


def test_hostile_text_stays_text(page):
    open_player(page, title=HOSTILE, alt=lambda step: HOSTILE, caption=lambda step: HOSTILE)
    assert page.title().split() == HOSTILE.split()
    assert page.locator("#caption").text_content() == HOSTILE
    assert page.locator("img").count() == 0


def test_the_player_works_in_a_post_and_in_a_notebook(page):
    clip = open_player(page)
    for snippet in (clip.html(), clip._repr_html_()):
        open_post(page, snippet)
        player = page.frame_locator("iframe")
        expect(player.locator("#step")).to_have_text("100 / 100")
        player.get_by_role("button", name="Previous frame").click()
        expect(player.locator("#caption")).to_have_text("cost 10")
        expect(player.locator("#caption")).to_be_in_viewport(ratio=1)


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
