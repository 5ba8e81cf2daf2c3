import json
import pickle
import re
import weakref
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from samples import ROOT

from gdanim import Scene
from gdanim.post import build, workers
from gdanim.post.figures import read_post

SHARED = 'size = "400x300"\nsteps = 4\nevery = 1\n'


@pytest.fixture
def in_process(monkeypatch):
    """Spares a test the start of the worker processes."""
    monkeypatch.setattr(build, "in_parallel", lambda stage, jobs, scratch: [job() for job in jobs])


def post(text):
    Path("post.toml").write_text(SHARED + text, "utf-8")
    return "post.toml"


def test_the_scene_then_the_shared_keys_then_the_figures_own(gdanim):
    text = 'lang = "ja"\n[figure.a]\nscene = "divergence"\n[figure."図 2"]\nfunction = "x^2"\nsize = "500x300"\n'
    assert gdanim("build", post(text + 'formats = ["gif", "png"]'), "-o", "out").status == 0
    assert {file.name for file in Path("out").iterdir()} == {"a.gif", "図 2.gif", "図 2.png", "figures.md"}
    with Image.open("out/a.gif") as first, Image.open("out/図 2.gif") as second:
        assert (first.size, first.n_frames, second.size) == ((400, 300), 5, (500, 300))
    snippets = Path("out/figures.md").read_text("utf-8")
    assert "発散" in snippets
    assert "](a.gif)" in snippets


@pytest.mark.parametrize(
    ("figure", "named"),
    [
        ('[figure.b]\ndata = "missing.csv"', "'b'.*missing.csv"),
        ('[figure.b]\nfunction = "x^2"\npanels = ["surface"]', "'b'.*surface"),
        ('[figure.b]\nsite = "zenn"\nformats = ["mp4"]', "'b'.*Zenn"),
        ('[figure.b]\nformats = ["gif/../../x.gif"]', "'b'.*formats"),
        ('[figure.b]\nformats = ["png"]\nat = [9]', "'b'.*no step 9"),
        ('[figure."../b"]', "plain file name"),
        ('[figure."c:b"]', "plain file name"),
        ("[figure.NUL]", "plain file name"),
        ('[figure.b]\nvariants = "dark"\n[figure."b.dark"]', "b.dark.gif is also a file of figure 'b'"),
        ('[figure.b]\nscene = "post.toml:b"', "starts from itself"),
        ('[figure.b]\ndata = "-"', "standard input"),
        ("[figure.A]", "only in case"),
    ],
)
def test_a_bad_figure_is_named_and_nothing_is_written(gdanim, in_process, figure, named):
    result = gdanim("build", post(f"[figure.a]\n{figure}"), "-o", "out")
    assert (result.status, bool(re.search(named, result.err)), Path("out").exists()) == (2, True, False), result.err


def test_a_missing_table_is_named_before_any_figure_is_drawn(gdanim, monkeypatch):
    monkeypatch.setattr(build, "in_parallel", lambda *_: pytest.fail("the drawing began"))
    assert "missing.csv" in gdanim("build", post('[figure.a]\n[figure.b]\ndata = "missing.csv"')).err


def test_each_figure_is_fitted_once(gdanim, in_process, monkeypatch):
    fitted, record = [], Scene.record
    monkeypatch.setattr(Scene, "record", lambda scene: fitted.append(scene.name) or record(scene))
    assert gdanim("build", post(TWO), "--variants", "dark").status == 0
    assert fitted == ["first_one", "second"]


@pytest.mark.parametrize(
    "notes",
    [
        "# My notes\n",
        "## a\n\n![A line](a.png)\n\nRedraw this one.\n",
        "## a\n\n![A line](a.png) is too wide\n",
        "## a\n\nMine\n\n## a\n\n![A line](a.png)\n",
        "## Figure 1\n\n![My photo](cat.png)\n",
        "## To do\n",
    ],
)
def test_a_sheet_with_the_authors_own_text_is_kept(gdanim, monkeypatch, notes):
    monkeypatch.setattr(build, "in_parallel", lambda *_: pytest.fail("the drawing began"))
    Path("figures.md").write_text(notes)
    result = gdanim("build", post("[figure.a]"), "-o", ".")
    assert (result.status, "did not write" in result.err, Path("figures.md").read_text()) == (2, True, notes)


@pytest.mark.parametrize("flags", [[], ["--embed", "html", "--link-prefix", "{{ site.url }}/i"]])
def test_every_kind_of_snippet_is_known_again(gdanim, in_process, flags):
    text = 'formats = ["png", "svg", "mp4", "html"]\n[figure."図_(1)"]\n[figure.b]\nformats = "png"\nvariants = "dark"'
    assert gdanim("build", post(text), "-o", ".", *flags).status == 0
    first = Path("figures.md").read_bytes()
    assert gdanim("build", "post.toml:b", "-o", ".", *flags).status == 0
    assert Path("figures.md").read_bytes() == first


@pytest.mark.parametrize(
    "other", ['data = "b.csv"', 'data = "b.csv"\nstepz = 1', 'replay = ["b.csv"]', 'scene = "in/s.toml:c"']
)
def test_no_output_replaces_the_input_of_another_figure(gdanim, other):
    Path("in").mkdir()
    Path("in/s.toml").write_text('[figure.c]\ndata = "../b.csv"\n[figure.d]\nscene = "../post.toml:a"')
    Path("b.csv").write_text("1,2\n2,5\n")
    result = gdanim("frames", post(f"[figure.a]\n[figure.b]\n{other}") + ":a", "-o", "b.csv")
    assert (result.status, "is an input" in result.err, Path("b.csv").read_text()) == (2, True, "1,2\n2,5\n")


def test_a_worker_keeps_nothing_of_a_finished_job(monkeypatch):
    def job():
        loop = [np.zeros(1)]
        loop.append(loop)
        return weakref.ref(loop[0])

    monkeypatch.setitem(workers._shared, "stop", SimpleNamespace(value=False))
    assert workers._work(job)() is None


def test_a_figure_that_fails_while_drawing_changes_nothing(gdanim, in_process):
    Path("out").mkdir()
    Path("out/a.gif").write_text("older")
    result = gdanim("build", post('[figure.a]\n[figure.b]\nmax_size = "1kB"'), "-o", "out")
    assert (result.status, result.err[:30]) == (2, "Error: Figure 'b': b.gif canno")
    assert [(file.name, file.read_text()) for file in Path("out").iterdir()] == [("a.gif", "older")]


@pytest.mark.parametrize("file", ["examples/post.toml", "docs/gallery.toml", "docs/images.toml", "docs/film.toml"])
def test_the_posts_that_ship_can_be_read_and_sent_to_workers(file):
    figures = read_post(ROOT / file, {})
    assert [each.scene.given() for each in pickle.loads(pickle.dumps(figures))] == [
        each.scene.given() for each in figures
    ]


def test_a_folder_in_the_way_of_one_file_keeps_all_the_older_ones(gdanim):
    Path("out/figures.md").mkdir(parents=True)
    Path("out/a.gif").write_text("older")
    result = gdanim("build", post("[figure.a]"), "-o", "out")
    assert (result.status, "figures.md" in result.err, Path("out/a.gif").read_text()) == (2, True, "older")


TWO = """formats = ["png"]
[figure.first_one]
scene = "line-fit"
[figure.second]
function = "x^2"
start = 3
lr = 1.5
"""


def test_only_draws_one_figure_with_the_flags_and_keeps_the_other_snippets(gdanim, in_process):
    gdanim("build", post(TWO), "-o", "out")
    first, snippets = Path("out/first_one.png").stat().st_ino, Path("out/figures.md").read_text("utf-8")
    result = gdanim("build", "post.toml", "-o", "out", "--only", "second", "--theme", "dark", "--link-prefix", "/i")
    with Image.open("out/second.png") as second:
        assert max(second.getpixel((0, 0))) < 80
    assert Path("out/first_one.png").stat().st_ino == first
    assert Path("out/figures.md").read_text("utf-8") == snippets.replace("(second.png", "(/i/second.png")
    assert re.match(r"second\n.*diverges", result.err, re.DOTALL)
    assert "Did you mean 'second'" in gdanim("build", "post.toml", "--only", "secnod").err


def test_one_figure_goes_wherever_a_scene_goes(gdanim):
    Path("other.toml").write_text('[figure.copy]\nscene = "post.toml:second"\nsteps = 2')
    (run,) = json.loads(gdanim("frames", f"{post(TWO)}:second").out)["runs"]
    assert [frame["params"] for frame in run["frames"]] == [[3], [-6], [12], [-24], [48]]
    assert Scene.load(Path("other.toml:copy")).given() == Scene.load("post.toml:second", steps=2).given()
    assert gdanim("render", "post.toml:second").status == 0
    assert [file.name for file in Path("output").iterdir()] == ["second.png"]


def test_what_a_post_says_of_publishing_holds_for_a_named_file_where_it_can(gdanim):
    post('site = "zenn"\nembed = "html"\nat = [0]\n' + TWO)
    assert gdanim("render", "post.toml:second", "-o", "images/a.gif").out.endswith("](/images/a.gif)\n")
    assert gdanim("render", "post.toml:second", "-o", "a.mp4").out.startswith("<video")


def test_a_whole_post_is_checked_and_each_change_is_named(gdanim):
    assert gdanim("check", post(TWO), "baselines").status == 2
    assert gdanim("check", "post.toml", "baselines", "--update").status == 0
    assert gdanim("check", "post.toml", "baselines", "-q").err == ""
    result = gdanim("check", post(TWO.replace("1.5", "1.4")), "baselines", "-q")
    assert (result.status, "second.json" in result.err, "first_one" in result.err) == (1, True, False)


def test_baselines_of_a_post_are_updated_together_or_not_at_all(gdanim):
    Path("second.json").write_text("notes")
    assert gdanim("check", post(TWO), ".", "--update").status == 2
    assert sorted(file.name for file in Path().iterdir()) == ["post.toml", "second.json"]
