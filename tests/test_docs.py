"""The manual is true: its commands and examples run, its links lead somewhere, and its options are today's."""

import re
import runpy
import shlex
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from samples import ROOT

from gdanim import Post
from gdanim.options.scenefile import built_in_scenes

PAGES = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|python|toml|csv)(?: (\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
OPTIONAL = re.compile(r"^(?:import|from) (torch|jax|sklearn)\b", re.MULTILINE)


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8"))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, gdanim, monkeypatch):
    # A preview starts and reads its figures, and then ends at once, with no browser.
    monkeypatch.setattr("gdanim.preview.Board.work", lambda board: None)
    monkeypatch.setattr("gdanim.preview.open_browser", lambda address: None)
    shutil.copytree(ROOT / "scenes", "scenes")
    skipped = []
    for language, file, code in blocks(page):
        if language in ("toml", "csv"):
            Path(file).write_text(code, "utf-8")
        elif language == "sh":
            for program, *args in filter(None, (shlex.split(line, comments=True) for line in code.splitlines())):
                result = gdanim(*args)
                assert (program, result.status) == ("gdanim", 0), (args, result.err)
        elif lacking := [name for name in re.findall(OPTIONAL, code) if not find_spec(name)]:
            skipped += lacking
        else:
            exec(code, names := {})
            for test in (value for name, value in names.items() if name.startswith("test_")):
                test()
    if skipped:
        pytest.skip(f"its other examples ran, but some need {', '.join(dict.fromkeys(skipped))}")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_gallery_lists_every_built_in_scene_in_the_order_of_its_post():
    listed = re.findall(r"`([a-z-]+)`", (ROOT / "docs/gallery.md").read_text("utf-8"))
    assert listed == list(Post.load(ROOT / "docs/gallery.toml").scenes)
    assert sorted(listed) == sorted(built_in_scenes())


def test_the_pictures_are_few_and_small():
    # Each redraw stays in the repository's history.
    sizes = [file.stat().st_size for file in ROOT.glob("docs/images/*") if file.suffix != ".md"]
    assert len(sizes) <= 5
    assert max(sizes) < 700_000


def test_the_options_page_and_the_keywords_are_up_to_date():
    script = runpy.run_path(str(ROOT / "docs/make_options.py"))
    assert script["KEYWORDS"].read_text("utf-8") == script["keywords"](), "run: python docs/make_options.py"
    assert (ROOT / "docs/options.md").read_text("utf-8") == script["page"](), "run: python docs/make_options.py"
