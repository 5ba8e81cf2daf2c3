"""The player in real Chromium."""

import re
from pathlib import Path

import pytest
from browser.pages import open_post, shown
from media.films import HOSTILE, WORDS, make_film, picture, psnr
from playwright.sync_api import expect

from gdanim import Scene
from gdanim.media import publish
from gdanim.media.join import joined

SIZE, SHARP = (320, 180), (960, 540)  # in a page, and as it is drawn


def write_player(**changes):
    film = make_film(**{"frames": 11, "size": SIZE, "steps": tuple(range(0, 101, 10))} | changes)
    return publish(film, [Path("player.html")])[0]


def open_player(page, motion="reduce", **changes):
    page.emulate_media(reduced_motion=motion)
    page.goto(write_player(**changes).path.resolve().as_uri())
    expect(page.locator(".step")).not_to_be_empty()


def test_it_plays_in_time_pauses_and_loops(page):
    page.clock.install(time=0)
    page.clock.pause_at(1)
    open_player(page, "no-preference", delay=0.2, hold=1)
    page.screenshot()  # by now the browser has noticed that the picture is on the screen
    step = page.locator(".step")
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


@pytest.mark.parametrize(("motion", "loop"), [("no-preference", False), ("reduce", True)])
def test_it_waits_on_the_last_frame_if_it_does_not_loop_or_motion_is_unwanted(page, motion, loop):
    open_player(page, motion, delay=0.02, loop=loop)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.locator(".step")).to_have_text("100 / 100")


def test_it_starts_when_seen_and_rests_when_not(page):
    def moves():
        page.wait_for_timeout(150)
        before = step.text_content()
        page.wait_for_timeout(250)
        return step.text_content() != before

    open_post(page, '<div style="height:3000px"></div>' + write_player().html())
    step = page.frame_locator("iframe").locator(".step")
    expect(step).to_have_text("0 / 100")
    assert not moves()
    page.locator("iframe").scroll_into_view_if_needed()
    expect(step).not_to_have_text("0 / 100")
    page.evaluate("scrollTo(0, 0)")
    assert not moves()


def test_the_slider_shows_every_frame_and_the_arrows_go_by_whole_steps(page):
    def check(time):
        expect(page.locator(".caption")).to_have_text(f"cost {100 - time}")
        assert psnr(shown(page.locator("canvas")), picture(time, SHARP)) > 48

    page.set_viewport_size({"width": SHARP[0], "height": 700})
    open_player(page, frames=5, steps=(0, 0.5, 1, 1.5, 2), snapshots=(0, 1, 2))
    page.locator("main").evaluate("main => main.style.maxWidth = 'none'")
    page.get_by_role("slider").fill("1")
    check(0.5)
    expect(page.locator(".step")).to_have_text("0 / 2")
    for key, time in [("ArrowRight", 1), ("End", 2), ("ArrowLeft", 1), ("Home", 0), ("ArrowLeft", 0)]:
        page.keyboard.press(key)
        check(time)
    page.get_by_role("button", name="Next").click()
    check(1)


def test_space_plays_after_a_click_on_an_arrow_and_holding_the_thumb_pauses(page):
    open_player(page, delay=5)
    page.get_by_role("button", name="Back").click()
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    box = page.get_by_role("slider").bounding_box()
    page.mouse.move(box["x"] + 7 + 0.9 * (box["width"] - 14), box["y"] + box["height"] / 2)
    page.mouse.down()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.locator(".step")).to_have_text("90 / 100")


def test_numbers_and_notes_change_without_moving_anything(page):
    page.set_viewport_size({"width": 320, "height": 568})
    open_player(
        page,
        caption=lambda time: f"w = {(50 - time) ** 3:,}, b = {time / 8}, J = 1".replace("-", "−"),
        note=lambda time: "It overshoots. " * 9 if time >= 50 else "",
    )
    places = []
    for frame in (0, 4, 5, 10):
        page.get_by_role("slider").fill(str(frame))
        expect(page.locator(".note")).to_have_text("It overshoots. " * 9 if frame >= 5 else "")
        places.append(page.locator(".caption .number").last.bounding_box())
    assert all(place == pytest.approx(places[0], abs=0.1) for place in places)


def test_it_fills_the_screen_from_inside_a_post_and_every_button_has_a_tooltip(page):
    page.emulate_media(reduced_motion="reduce")
    open_post(page, write_player(words=WORDS | {"play": "再生"}).html())
    player = page.frame_locator("iframe")
    player.get_by_role("button", name="Fill").click()
    expect(player.locator(":fullscreen canvas")).to_have_js_property("clientWidth", page.viewport_size["width"])
    titles = [button.get_attribute("title") for button in player.get_by_role("button").all()]
    assert titles == ["再生 (Space)", "Back (←)", "Next (→)", "Fill (F)"]
    page.keyboard.press("PageUp")
    expect(player.locator(".step")).to_have_text("90 / 100")
    page.keyboard.press("f")
    expect(player.locator(":fullscreen")).to_have_count(0)


@pytest.mark.parametrize(("where", "widths"), [("html", (1200, 320, 500)), ("_repr_html_", (375,))])
def test_its_frame_fits_it_at_any_width_and_a_long_readout_is_whole(page, where, widths):
    clip = write_player(size=(640, 360), frames=1, steps=(0,), caption=lambda time: "\n".join(["θ₀ = 1.000, " * 7] * 4))
    open_post(page, getattr(clip, where)())
    player = page.frame_locator("iframe")
    expect(player.locator(".step")).not_to_be_empty()
    for width in widths:
        page.set_viewport_size({"width": width, "height": 900})
        expect(player.locator("canvas")).to_have_js_property("clientHeight", round(min(width - 32, 640) * 9 / 16))
        page.wait_for_timeout(50)
        frame, last_line = page.locator("iframe").bounding_box(), player.locator(".caption").bounding_box()
        assert 0 <= frame["y"] + frame["height"] - last_line["y"] - last_line["height"] <= 14
        assert player.locator("html").evaluate("html => html.scrollWidth") == frame["width"]


def test_where_a_site_allows_no_script_the_frame_nearly_fits(page):
    page.set_viewport_size({"width": 375, "height": 667})
    open_post(page, re.sub(' onload="[^"]*"', "", write_player(size=(960, 540), frames=1, steps=(0,)).html()))
    caption = page.frame_locator("iframe").locator(".caption")
    expect(caption).to_be_in_viewport(ratio=1)
    frame = page.locator("iframe").bounding_box()
    assert frame["y"] + frame["height"] - caption.bounding_box()["y"] < 80


def test_a_held_key_switches_once(page):
    open_player(page, delay=5)
    for _ in range(4):
        page.keyboard.down("Space")
        expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_a_finger_on_the_slider_scrolls_unless_it_taps_or_moves_along(page):
    def touch(*points):
        for kind, point in zip(["touchStart", *["touchMove"] * len(points)], points, strict=False):
            spot = {"x": box["x"] + point[0] * box["width"], "y": box["y"] + 20 + point[1]}
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [spot]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    screen = page.context.new_cdp_session(page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    open_player(page)
    page.evaluate("document.body.style.height = '3000px'")
    box, step = page.get_by_role("slider").bounding_box(), page.locator(".step")
    touch((0.5, 0))
    expect(step).to_have_text("50 / 100")
    touch((0.5, 0), (0.3, 2), (0, 3))
    expect(step).to_have_text("0 / 100")
    touch((0.9, 0), (0.9, -30), (0.88, -90))
    page.wait_for_function("() => scrollY > 0")
    expect(step).to_have_text("0 / 100")


def test_many_runs_do_not_squeeze_the_picture_and_no_term_is_torn(page):
    page.set_viewport_size({"width": 320, "height": 300})
    line = "degree 5: f(x, y) = 1.25 − 30.5(x − 1) + 4.75 x² − 0.125 x³ + 1,024 x⁴ − 2.5 x⁵, J = 0.5"
    open_player(page, frames=1, steps=(0,), caption=lambda time: "\n".join([line] * 8))
    expect(page.locator("canvas")).to_have_js_property("clientHeight", SIZE[1])
    expect(page.get_by_role("slider")).to_be_in_viewport(ratio=1)
    terms = page.locator(".caption .line").first.locator(".term")
    assert terms.all_text_contents()[:2] == ["f(x, y) = 1.25", "− 30.5(x − 1)"]
    assert max(term.bounding_box()["height"] for term in terms.all()) < 20
    assert page.locator(".readout").evaluate("text => text.scrollWidth") == 320


def test_it_has_the_pixels_for_a_full_screen_and_the_layout_of_its_own_size(page):
    page.set_viewport_size({"width": 1920, "height": 1200})
    page.emulate_media(reduced_motion="reduce")
    scene = Scene(function="x^2", steps=1, size="640x360", smooth=False)
    clip = scene.save("a.html")
    page.goto(clip.path.resolve().as_uri())
    expect(page.locator(".step")).to_have_text("1 / 1")
    assert clip.size == (640, 360)
    assert psnr(shown(page.locator("canvas")), list(scene.images())[-1]) > 22
    page.keyboard.press("f")
    expect(page.locator("canvas")).to_have_js_property("width", 1920)


@pytest.mark.parametrize(
    ("options", "frame", "counter", "words"),
    [
        ({"batch": [1, 2], "epochs": 2, "lr": 0.01, "every": 1}, 6, "1.5 / 2", [", step 6", ", step 3"]),
        ({"sweep": "lr", "lr": [0.01, 0.02, 0.04], "steps": 5}, 1, "α = 0.02", [", step 5"]),
        ({"validation": 0.25, "lr": 0.01, "steps": 2, "every": 1}, 1, "1 / 2", [r", held out [\d.]+"]),
        ({"replay": {"step": [0, 10, 20], "w0": [0, 1, 1], "w1": [0, 1, 2]}}, 1, "0 / 20", [r"cost = [\d.]+"]),
    ],
)
def test_the_counter_is_the_pictures_and_a_run_at_another_step_says_so(page, options, frame, counter, words):
    scene = Scene(x=[1, 2, 3, 4], y=[3, 5, 6, 9], size="320x180", panels="cost", **options)
    page.goto(scene.save("a.html").path.resolve().as_uri())
    page.get_by_role("slider").fill(str(frame))
    expect(page.locator(".step")).to_have_text(counter)
    expect(page.locator(".caption .line")).to_have_text([re.compile(f"{end}$") for end in words])


def test_two_runs_of_one_optimizer_have_different_names(page):
    scene = Scene(function="x^2+y^2", optimizer="gd,adam,adam", lr="0.1,0.1,0.3", steps=1, size="480x270", smooth=False)
    page.goto(scene.save("runs.html").path.resolve().as_uri())
    lines = page.locator(".caption .line")
    expect(lines).to_have_count(3)
    assert len({line.partition(":")[0] for line in lines.all_text_contents()}) == 3


def test_hostile_text_stays_text(page):
    open_player(page, title=HOSTILE, **dict.fromkeys(("alt", "caption", "note"), lambda time: HOSTILE))
    assert page.title().split() == HOSTILE.split()
    assert page.locator(".caption .line").all_text_contents() == HOSTILE.split("\n")
    assert page.locator(".note").text_content() == HOSTILE
    assert page.locator("img").count() == 0


def test_a_reader_can_go_to_each_chapter_of_a_film(page):
    film = joined([lambda: make_film(3, SIZE, title=HOSTILE), lambda: make_film(5, SIZE, title="Second")])
    page.emulate_media(reduced_motion="reduce")
    page.goto(publish(film, [Path("player.html")])[0].path.resolve().as_uri())
    first, second = page.locator(".chapters button").first, page.get_by_role("button", name="2 Second")
    expect(second).to_have_attribute("aria-current", "true")
    expect(first).to_contain_text("<img src=x")
    first.click()
    expect(page.locator(".step")).to_have_text("0 / 2")
    expect(second).to_have_attribute("aria-current", "false")
    second.click()
    expect(page.locator(".step")).to_have_text("0 / 4")
