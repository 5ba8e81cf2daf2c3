"""The preview's page in real Chromium."""

import re
from pathlib import Path

import pytest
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
    for key in ("ArrowRight", "ArrowRight", "Tab", "Tab", "ArrowDown", "Tab", "2", "Tab", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    command = "gdanim render post/post.toml:bowl --lr 0.11 --steps 2 --optimizer momentum --theme dark -o bowl.gif"
    expect(bowl.locator(".command")).to_have_text(command)
    bowl.get_by_role("button", name="Copy the command").press("Enter")
    expect(bowl.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == command
    with page.expect_download() as download:
        bowl.get_by_role("link", name="GIF").press("Enter")
    assert download.value.suggested_filename == "bowl.gif"
    expect(bowl.get_by_role("link", name="GIF")).to_contain_text(f"{download.value.path().stat().st_size / 1e3:.0f} kB")


def test_phone_width_shows_what_a_reader_gets_and_the_page_fits_a_phone(page, bowl):
    page.get_by_role("switch", name="Phone width").check()
    expect(bowl.locator(".command")).to_contain_text("--size phone")  # its post publishes that variant
    expect(page.locator("#figure-line .command")).not_to_contain_text("--size")
    assert [canvas.bounding_box()["width"] for canvas in page.locator("canvas").all()] == [343, 343]
    page.set_viewport_size({"width": 375, "height": 667})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
