"""Real sites, set up as docs/publishing.md says, with the page in a subfolder."""

import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gdanim import Scene

ALT = "a*b*c & x_1_ <b> $5 | $6 `q` [n](m) \\ ~~s~~ {{ v }} 図"
FILES = [("a.gif", ()), ("図 b.png", "dark"), ("c.mp4", ()), ("d.mp4", "dark"), ("e.html", "dark"), ("f.pdf", ())]


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, "utf-8")


def post(folder, prefix):
    scene = Scene(function="x^2", steps=1, fps=5, size="240x160", panels="cost", alt=ALT)
    clips = [scene.save(Path(folder, name), variants=variants, link_prefix=prefix) for name, variants in FILES]
    return "\n\n".join(["# Descent", *(clip.markdown() for clip in clips), clips[0].html()]) + "\n"


def mkdocs():
    offline = "theme: {name: readthedocs, highlightjs: false}\nplugins: []"
    write("mkdocs.yml", f"site_name: Notes\n{offline}\nuse_directory_urls: false")
    write("docs/posts/descent.md", post("docs/img", "../img/"))
    return ["mkdocs", "build", "--strict"]


def sphinx():
    write("docs/conf.py", 'extensions = ["myst_parser"]\nhtml_static_path = ["_static"]')
    write("docs/index.md", "# Notes\n\n```{toctree}\nposts/descent\n```")
    write("docs/posts/descent.md", post("docs/_static/img", "../_static/img/"))
    return ["sphinx", "--fail-on-warning", "docs", "site"]


@pytest.mark.parametrize("engine", [mkdocs, sphinx])
def test_every_picture_loads_and_keeps_its_words(page, engine):
    done = subprocess.run([sys.executable, "-m", *engine()], capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    Path("docs").rename("gone")  # no link may lead to the sources
    page.emulate_media(color_scheme="dark")
    page.goto(Path("site/posts/descent.html").resolve().as_uri())
    images, videos = page.get_by_alt_text(ALT, exact=True), page.get_by_label(ALT, exact=True)
    assert images.evaluate_all("all => all.map((image) => image.naturalWidth)") == [240] * 3
    assert images.nth(1).evaluate("image => image.currentSrc").endswith(".dark.png")
    for video in (videos.nth(0), videos.nth(1)):
        expect(video).to_have_js_property("videoWidth", 240)
    expect(page.frame_locator("iframe").locator("main")).to_have_attribute("data-ground", "dark")
    pdf = page.locator("a[href$='f.pdf']")
    assert (Path("site/posts", pdf.get_attribute("href")).is_file(), pdf.text_content()) == (True, ALT)
