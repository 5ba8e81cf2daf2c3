import tomllib
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from samples import LINE

from gdanim import Scene, SceneError
from gdanim.options import scenefile
from gdanim.options.conflicts import overlay
from gdanim.options.scenefile import built_in_scenes


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"stpes": 3}, "Did you mean 'steps'"),
        ({"self": 3}, "Unknown option"),
        ({"lr": 0}, "lr: must be a number above zero"),
        ({"lr": "god"}, "Did you mean 'good'"),
        ({"lr": []}, "lr: needs at least one"),
        ({"steps": 2.5}, "steps: must be a valid integer"),
        ({"steps": 1_000_001}, "limit of 1,000,000"),
        ({"start": (1, float("nan"))}, "start: must be numbers"),
        ({"start": [1, [2, 3]]}, "start"),
        ({"lr": [0.1] * 13}, "limit of 12"),
        ({"lr": [0.1, 0.2], "label": list("abc")}, "lr has 2 values and label has 3"),
        ({"panels": "fit,contuor"}, "Did you mean 'contour'"),
        ({"size": "5000x400"}, "limit of 4096"),
        ({"xlim": (3, 1)}, "the lower first"),
        ({"optimizer": lambda: None}, r"\(grad, w, lr\)"),
        ({"function": "x^2"}, "function and x cannot go together"),
        ({"every": 2, "max_frames": 9}, "every and max_frames"),
        ({"shuffle": False}, "--batch"),
        ({"replay": [(0, 0), (1, 1)], "lr": 0.1}, "replay and lr"),
        ({"sheet": 2}, "how to read a file"),
    ],
)
def test_a_bad_option_is_named_at_once(options, named):
    with pytest.raises(SceneError, match=named):
        Scene(**LINE | options)


@pytest.mark.parametrize(
    ("earlier", "later", "left"),
    [
        ({"every": 5, "lr": 1}, {"max_frames": 9}, {"lr": 1}),
        ({"x": [1, 2], "y": [3, 4]}, {"data": "a.csv"}, {}),
        ({"data": "a.csv", "x": "size"}, {"data": "b.csv"}, {"x": "size"}),
        ({"data": "a.csv", "sheet": 2}, {"x": [1, 2], "y": [3, 4]}, {}),
        ({"optimizer": ["gd", "adam"], "lr": [1, 2], "steps": 3}, {"optimizer": "adam"}, {"steps": 3}),
        ({"data": "a.csv", "cost": "mse", "steps": 3}, {"function": "x^2"}, {"steps": 3}),
    ],
)
def test_a_later_layer_replaces_its_counterparts(earlier, later, left):
    assert overlay(earlier, later) == left | later


def test_with_nothing_to_descend_on_it_is_line_fit():
    assert Scene(steps=5).record().to_dict() == Scene.load("line-fit", steps=5).record().to_dict()


def test_paths_in_a_file_are_relative_to_it(folder):
    Path("post").mkdir()
    Path("post/t.csv").write_text("1,3\n2,5\n")
    Path("post/s.toml").write_text('data = "t.csv"\r\n', "utf-8-sig")
    assert Scene.load("post/s.toml").record().runs[0].problem.optimum == pytest.approx([1, 2])


@pytest.mark.parametrize("name", built_in_scenes())
def test_a_shown_scene_is_the_same_scene_anywhere(name, folder):
    scene = Scene.load(name, title='"a" \\ 勾配\n😀\x7f', steps=5)
    Path("s.toml").write_text(scene.to_toml(), "utf-8")
    assert "data" not in tomllib.loads(scene.to_toml())
    assert Scene.load("s.toml").given() == scene.given()


def test_every_kind_of_path_moves_with_its_scene_file(folder):
    Path("post").mkdir()
    for name in ("x.dat", "y.dat"):
        Path("post", name).touch()
    Path("post/s.toml").write_text(
        'x = "x.dat"\ny = "y.dat"\nfont = "my.ttf"\nreplay = ["a.csv", "-"]\ntitle = "x.dat"'
    )
    stored = scenefile.read("post/s.toml")
    moved = {"x": "post/x.dat", "y": "post/y.dat", "font": "post/my.ttf", "replay": ["post/a.csv", "-"]}
    assert stored.options == moved | {"title": "x.dat"}
    assert scenefile.portable(stored.options, (), Path("post")) == tomllib.loads(Path("post/s.toml").read_text())


def test_replace_lays_options_over_a_scene_and_none_takes_one_out():
    scene = Scene.load("line-fit", title="Mine", every=5).replace(title=None, max_frames=9)
    assert (scene.title, scene.every, scene.max_frames, scene.name) == (None, None, 9, "line-fit")


def test_a_scene_shows_itself_in_a_notebook_and_leaves_no_file(folder):
    assert Scene(**LINE, steps=1, size="400x300")._repr_html_().startswith('<img src="data:image/gif;base64,R0lG')
    assert not list(folder.iterdir())


@pytest.mark.parametrize("step", [-1, 3, 0.5, "last"])
def test_a_figure_needs_a_step_of_the_run(step):
    with pytest.raises(SceneError, match="0 to 2"):
        Scene(**LINE, steps=2).figure(step)


def test_images_are_the_callers_to_keep():
    images = list(Scene(**LINE, steps=3, size="321x243").images())
    assert [image.shape for image in images] == [(243, 321, 3)] * 4
    assert not np.array_equal(images[0], images[-1])


def test_the_users_matplotlib_settings_neither_leak_in_nor_are_lost():
    scene = Scene(**LINE, steps=2, size="400x300")
    plain = list(scene.images())
    with matplotlib.rc_context({"lines.linewidth": 9, "axes.grid": True, "font.style": "italic", "path.snap": False}):
        before = dict(matplotlib.rcParams.copy().find_all("^(?!backend)"))
        for expected, image in zip(plain, scene.images(), strict=True):
            assert np.array_equal(image, expected)
            assert dict(matplotlib.rcParams.copy().find_all("^(?!backend)")) == before


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "sets no options"),
        ('data = "C:\\Users\\t.csv"', "single quotes"),
        ("lr = 0.1\nsteps\u3000= 3", "line 2.*full-width"),
        ("lr = good\n", '"quotes"'),
        ('scene = "line-fti"', "'line-fit'"),
        ("[figure.a]", "gdanim build.*s.toml:a"),
        pytest.param("x = " + "[" * 3000 + "]" * 3000, "levels deep", id="nested lists"),
        pytest.param("x" + ".a" * 3000 + " = 1", "levels deep", id="nested tables"),
        pytest.param("lr = " + "9" * 5000, "Cannot read", id="a long integer"),
    ],
)
def test_a_slip_in_a_scene_file_is_named(folder, text, named):
    Path("s.toml").write_text(text, "utf-8")
    with pytest.raises(SceneError, match=named):
        Scene.load("s.toml")
