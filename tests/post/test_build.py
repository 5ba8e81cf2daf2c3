from pathlib import Path

import pytest
from PIL import Image
from samples import ROOT

from gdanim.post.figures import read_post

SHARED = 'size = "400x300"\nsteps = 4\n'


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
        ("[figure.A]", "only in case"),
    ],
)
def test_a_bad_figure_is_named_before_any_is_drawn(folder, figure, named):
    with pytest.raises(ValueError, match=named):
        read_post(Path(post(f"[figure.a]\n{figure}")), Path("out"), {})


def test_a_figure_that_fails_while_drawing_changes_nothing(gdanim):
    Path("out").mkdir()
    Path("out/a.gif").write_text("older")
    result = gdanim("build", post('[figure.a]\n[figure.b]\nmax_size = "1kB"'), "-o", "out")
    assert (result.status, result.err[:30]) == (2, "Error: Figure 'b': b.gif canno")
    assert [(file.name, file.read_text()) for file in Path("out").iterdir()] == [("a.gif", "older")]


@pytest.mark.parametrize(("file", "figures"), [("examples/post.toml", 6), ("docs/gallery.toml", 16)])
def test_the_posts_that_ship_are_sound(file, figures):
    assert len(read_post(ROOT / file, Path("unused"), {})) == figures


def test_a_folder_in_the_way_of_one_file_keeps_all_the_older_ones(gdanim):
    Path("out/figures.md").mkdir(parents=True)
    Path("out/a.gif").write_text("older")
    result = gdanim("build", post("[figure.a]"), "-o", "out")
    assert (result.status, "figures.md" in result.err, Path("out/a.gif").read_text()) == (2, True, "older")
