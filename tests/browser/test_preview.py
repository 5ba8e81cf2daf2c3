"""The preview's page in real Chromium."""

import re
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect
from preview.previews import POST, previewing, write_post

expect.set_options(timeout=30_000)  # a busy machine draws slowly


@pytest.fixture
def bowl(page):
    """The card of the post's second figure, with its clip drawn."""
    page.emulate_media(reduced_motion="reduce")
    with previewing(write_post()) as preview:
        page.goto(preview.address)
        page.get_by_role("link", name="bowl").click()
        card = page.get_by_role("region", name="bowl")
        expect(card.locator(".step")).to_have_text("3 / 3")
        yield card


def test_a_save_keeps_the_place_and_a_bad_one_keeps_the_picture(page, bowl):
    bowl.get_by_role("button", name="Previous step").click()
    scrolled, caption = page.evaluate("scrollY"), bowl.locator(".caption")
    write_post(POST + "title = <b>")
    expect(page.locator("#error")).to_contain_text("not valid TOML")
    expect(page.locator("#error")).to_be_in_viewport()
    expect(caption).to_contain_text("x = 1.28")  # 2 × 0.8²
    write_post(POST.replace("[2, 1]", "[3, 1]"))
    expect(caption).to_contain_text("x = 1.92")
    expect(page.locator("#error")).to_be_hidden()
    expect(bowl.get_by_role("button", name="Previous step")).to_be_focused()
    assert page.evaluate("scrollY") == scrolled > 0


def test_the_picture_follows_a_dragged_rate_and_a_click_on_the_contours(page, bowl):
    expect(bowl.locator(".critical")).to_have_text("diverges above 0.5")
    box = bowl.get_by_role("slider", name="Learning rate").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=10)
    expect(bowl.locator(".command")).to_contain_text("--lr 2 ")
    expect(bowl.locator(".summary")).to_contain_text("lr=2: diverges")
    page.mouse.up()
    bowl.get_by_role("button", name="Back to saved").click()
    expect(bowl.get_by_label("Learning rate, typed")).to_have_value("0.1")

    box = bowl.locator("canvas").bounding_box()
    bowl.locator("canvas").click(position={"x": 3, "y": 3})
    expect(bowl.locator(".status")).to_contain_text("click on the contours")
    bowl.locator("canvas").click(position={"x": box["width"] / 2, "y": box["height"] / 2})
    expect(bowl.locator(".command")).to_contain_text("--start")
    start = re.search(r"--start (\S+)", bowl.locator(".command").text_content())[1]
    expect(bowl.get_by_label("Start", exact=True)).to_have_value(start.replace(",", ", "))
    assert Path("post/post.toml").read_text() == POST


def test_it_works_by_keyboard_and_gives_its_text_and_files(page, bowl):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    bowl.get_by_role("slider", name="Learning rate").focus()
    for key in ("ArrowRight", "ArrowRight", "Tab", "Tab", "ArrowDown", "Tab", "2", "Tab", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    command = "gdanim render post/post.toml:bowl --optimizer momentum --lr 0.11 --steps 2 --theme dark -o bowl.gif"
    expect(bowl.locator(".command")).to_contain_text("--theme")
    assert sorted(bowl.locator(".command").text_content().split()) == sorted(command.split())
    bowl.get_by_role("button", name="Copy the command").press("Enter")
    expect(bowl.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == bowl.locator(".command").text_content()
    with page.expect_download() as download:
        bowl.get_by_role("button", name="GIF").press("Enter")
    assert download.value.suggested_filename == "bowl.gif"
    expect(bowl.get_by_role("button", name="GIF")).to_contain_text(
        f"{download.value.path().stat().st_size / 1e3:.0f} kB"
    )


def test_copy_and_download_wait_for_what_was_just_typed(page, bowl):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    bowl.get_by_role("spinbutton").fill("7")
    bowl.get_by_role("button", name="Copy the TOML").click()
    expect(bowl.get_by_text("Copied")).to_be_visible()
    assert "steps = 7" in page.evaluate("navigator.clipboard.readText()")
    bowl.get_by_role("spinbutton").fill("5")
    with page.expect_download() as download:
        bowl.get_by_role("button", name="GIF").click()
    with Image.open(download.value.path()) as clip:
        assert clip.n_frames == 6
    bowl.get_by_label("Learning rate, typed").fill("fast")
    bowl.get_by_role("button", name="Copy the command").click()
    expect(bowl.get_by_text("Not copied")).to_be_visible()


def test_phone_width_shows_what_a_reader_gets_and_the_page_fits_a_phone(page, bowl):
    toml = bowl.locator(".toml").text_content()
    page.get_by_role("switch", name="Phone width").check()
    page.get_by_role("switch", name="Dark mode").check()
    expect(bowl).to_be_in_viewport()
    expect(bowl.locator("canvas")).to_have_js_property("clientHeight", 429)  # its post publishes that variant
    expect(bowl.locator(".status")).to_contain_text("variants dark.")
    assert bowl.locator(".toml").text_content() == toml
    assert [canvas.bounding_box()["width"] for canvas in page.locator("main canvas").all()] == [343, 343]
    page.set_viewport_size({"width": 375, "height": 667})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_an_error_is_in_sight_until_it_is_mended(page, bowl):
    page.set_viewport_size({"width": 375, "height": 667})
    bowl.get_by_role("spinbutton").fill("1000000000")
    page.keyboard.press("Enter")
    bowl.get_by_label("Size").evaluate("menu => menu.scrollIntoView()")
    expect(bowl.get_by_role("alert")).to_be_in_viewport()
    bowl.get_by_role("button", name="Back to saved").click()
    expect(bowl.get_by_role("alert")).to_be_hidden()
    bowl.get_by_label("Size").scroll_into_view_if_needed()
    write_post(POST.replace("data = ", "dta = "))
    expect(page.locator("#error")).to_contain_text("line: Unknown option 'dta'")
    write_post()
    expect(page.locator("#error")).to_be_hidden()


def test_a_first_visit_in_japanese_goes_from_a_table_to_a_lesson(page):
    Path("t.csv").write_text("面積,築年数,家賃\n20,3,6.1\n35,20,7.0\n50,8,12.4\n65,15,15.2\n", "utf-8")
    with previewing("t.csv", "--lang", "ja", "--size", "480x270", "--steps", "3") as preview:
        page.goto(preview.address)
        expect(page.get_by_text("列を選んでください")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
        page.get_by_label("x の列", exact=True).select_option("面積")
        page.get_by_label("y の列").select_option("家賃")
        expect(page.locator(".command")).to_contain_text("--x '面積' --y '家賃'")
        page.get_by_label("見せたいこと").select_option(label="最適化手法の比較")
        expect(page.locator(".caption .line")).to_have_count(3)
        page.get_by_label("モデル", exact=True).select_option("poly:2")
        expect(page.locator(".command")).to_contain_text("--model poly:2")

        page.get_by_role("switch", name="すべて同じ学習率").check()
        page.get_by_label("学習率（2 本目）（入力欄）").fill("０.０１")
        page.keyboard.press("Enter")
        expect(page.locator(".command")).to_contain_text("--lr 0.01 ")
        page.get_by_role("switch", name="すべて同じ学習率").uncheck()
        page.get_by_label("学習率（3 本目）（入力欄）").fill("0.02")
        page.keyboard.press("Enter")
        expect(page.locator(".command")).to_contain_text("--lr 0.01,0.01,0.02 ")

        labels = page.locator("legend, label, button:not(.download, .player *), .hint").all_text_contents()
        assert [label for label in labels if label.isascii()] == []
        page.get_by_role("link", name="English").click()
        expect(page.get_by_label("Lesson")).to_have_value("optimizer")


def test_a_post_can_be_watched_as_its_film_which_follows_a_save(page, bowl):
    page.get_by_role("button", name="Film").click()
    film = page.get_by_role("dialog")
    expect(film.locator(".chapters button")).to_have_count(2)
    write_post(POST + 'title = "The end"')
    expect(film.get_by_role("button", name="2 The end")).to_be_visible()
    write_post(POST + "note = {9 = 'Too late'}")
    expect(film.get_by_role("alert")).to_contain_text("Figure 'bowl'")
    film.get_by_role("button", name="Close").click()
    expect(film).to_be_hidden()
