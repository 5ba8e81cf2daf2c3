"""A snippet follows the reader's theme and width, and keeps its place when they change."""

import pytest
from browser.pages import open_post, shown
from playwright.sync_api import expect

from gdanim import Scene

PHONE, WIDE = {"width": 375, "height": 800}, {"width": 1000, "height": 800}


def open_figure(page, name):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    scene = Scene(function="x^2", lr=0.1, steps=3, fps=2, size="480x270", panels="cost")
    open_post(page, scene.save(name, variants="dark,phone").markdown())


def looks(element):
    """Whether it is upright, and whether it is dark."""
    picture = shown(element)
    return picture.height > picture.width, max(picture.getpixel((4, 4))) < 80


def test_the_player(page):
    open_figure(page, "a.html")
    player = page.frame_locator("iframe")
    expect(player.locator("canvas")).to_have_js_property("clientHeight", round(343 * 900 / 720))
    assert looks(player.locator("canvas")) == (True, True)
    player.get_by_role("button", name="Previous step").click()
    page.emulate_media(color_scheme="light")
    expect(player.locator("main")).to_have_attribute("data-ground", "light")
    page.set_viewport_size(WIDE)
    expect(player.locator("canvas")).to_have_js_property("clientHeight", 270)
    expect(player.locator(".step")).to_have_text("2 / 3")
    assert looks(player.locator("canvas")) == (False, False)
    assert page.evaluate("history.length") == 2  # the blank page and the post


def test_a_video(page):
    open_figure(page, "a.mp4")
    video = page.locator("video")
    expect(video).to_have_js_property("paused", False)
    assert (video.get_attribute("height"), looks(video)) == ("900", (True, True))
    video.evaluate("video => { video.pause(); video.currentTime = 1.2 }")
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(WIDE)
    expect(video).to_have_js_property("videoWidth", 480)
    expect(video).to_have_js_property("readyState", 4)
    assert looks(video) == (False, False)
    assert video.evaluate("video => [video.paused, video.currentTime]") == [True, pytest.approx(1.2)]
