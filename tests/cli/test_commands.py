import io
import json
import os
import re
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image
from samples import ROOT

from gdanim import Scene
from gdanim import progress_bar as progress
from gdanim.progress import report

HOUSES = ROOT / "scenes/houses.csv"
QUICK = ["--steps", 4, "--size", "400x300"]


def test_flags_a_file_and_python_give_the_same_runs(gdanim):
    flags = [HOUSES, "--lr", "0.01,0.1", "--start", "-1,3", "--start", "0,1", "--label", "a, b", "--steps", 9]
    Path("s.toml").write_text(gdanim("show", *flags).out, "utf-8")
    scene = Scene(data=HOUSES, lr=[0.01, 0.1], start=[(-1, 3), (0, 1)], label="a, b", steps=9)
    for args in (flags, ["s.toml"]):
        assert json.loads(gdanim("frames", *args).out)["runs"] == scene.record().to_dict()["runs"]


def test_values_can_be_typed_in_place_of_a_table(gdanim):
    data = json.loads(gdanim("frames", "--x", "1,2,3", "--y", "3,5,7").out)
    assert data["optimum"]["params"] == pytest.approx([1, 2])


@pytest.mark.parametrize(
    "args",
    [
        [ROOT / "scenes/flats.csv", "--x", 1, "--y", 3],
        [HOUSES, "--lr", "small,good,large"],
        ["--function", "x^2 + 3*y^2", "--optimizer", "gd,adam"],
    ],
)
def test_what_was_chosen_can_be_typed_back(gdanim, args):
    first = gdanim("frames", *args)
    chosen = re.search("^Chose (.*)", first.err, re.MULTILINE)[1].split()
    again = gdanim("frames", *(args[:1] if "--lr" in args else args), *chosen)
    assert "Chose" not in again.err
    assert json.loads(again.out)["runs"] == json.loads(first.out)["runs"]


def test_the_summary_gives_the_line_the_prediction_and_the_advice(gdanim):
    Path("t.csv").write_text("size,price\n100,1\n200,3\n300,\n400,7\n")
    summary = gdanim("frames", "t.csv", "--scale", "off,on", "--steps", 300, "--predict", 500).err
    for words in [
        "3 rows: x = size; y = price",
        "skipped",
        "crawls",
        "y = -1 + 0.02 x",
        "At 500: 9\n",
    ]:
        assert words in summary


def test_render_writes_each_file_for_as_long_as_asked(gdanim):
    result = gdanim(
        "render", HOUSES, *QUICK, "--fps", 10, "--hold", 1, "-o", "a/b.gif", "-o", "c.mp4", "--embed", "html"
    )
    with Image.open("a/b.gif") as gif:
        assert (gif.n_frames, gif.size) == (5, (400, 300))
    with av.open("c.mp4") as video:
        assert video.duration / av.time_base == pytest.approx(1.5, abs=0.02)
    assert [line[:4] for line in result.out.splitlines()] == ["<img", "<vid"]


def test_a_gif_shows_what_was_drawn(folder):
    scene = Scene.load("optimizer-race", steps=20, every=1)
    with Image.open(scene.save("a.gif").path) as gif:
        for index, drawn in enumerate(scene.images()):
            gif.seek(index)
            error = np.mean((np.asarray(gif.convert("RGB"), float) - drawn) ** 2)
            assert 10 * np.log10(255**2 / error) >= 48


def test_quiet_is_silent_and_the_file_is_named_after_the_scene(gdanim):
    result = gdanim("render", HOUSES, *QUICK, "--quiet")
    assert (result.out, result.err, Path("output/houses.gif").exists()) == ("", "", True)


@pytest.mark.parametrize(
    ("args", "named"),
    [
        (["render", "missing.csv"], "missing.csv"),
        (["render", "missing.toml"], "missing.toml"),
        (["show", "missing.csv"], "missing.csv"),
        (["render", "line-fti"], "'line-fit'"),
        (["render", "--stpes", 3], "--steps"),
        (["rendr"], "rendr"),
        (["render", "--max-size", "big"], "2MB"),
        (["render", "--function", "x^2", "--panels", "fit"], "fit needs data"),
        (["render", "saddle", "--cost-axis", "log"], "below zero"),
        (["render", "two-features", "--predict", 3], "one value for each"),
        (["frames", "-o", "a.txt"], ".json or .csv"),
    ],
)
def test_bad_input_is_a_line_or_two_and_writes_nothing(gdanim, args, named):
    result = gdanim(*args)
    assert (result.status, result.out, list(Path().iterdir())) == (2, "", [])
    assert named in result.err
    assert len(result.err.splitlines()) <= 2


@pytest.mark.parametrize(
    "command",
    [
        "frames s.toml -o ./t.csv",
        "frames t.csv -o nosuch/../t.csv",
        "check s.toml s.toml --update",
        "check s.toml nosuch/../t.csv --update",
        "check line-fit nosuch/../t.csv --update",
        "show s.toml -o nosuch/../s.toml",
        "show line-fit -o t.csv",
    ],
)
def test_no_input_is_overwritten(gdanim, command):
    Path("t.csv").write_text("1,2\n2,5\n")
    Path("s.toml").write_text('data = "t.csv"')
    assert gdanim(*command.split()).status == 2
    assert {path.name: path.read_text() for path in Path().iterdir()} == {
        "t.csv": "1,2\n2,5\n",
        "s.toml": 'data = "t.csv"',
    }


def test_one_file_of_a_series_that_cannot_be_written_keeps_every_older_file(gdanim):
    Path("q/2.png").mkdir(parents=True)
    Path("z.gif").write_text("older")
    result = gdanim("render", *QUICK, "--every", 1, "-o", "q/%d.png", "-o", "z.gif")
    assert (result.status, "2.png" in result.err, Path("z.gif").read_text()) == (2, True, "older")
    assert sorted(path.name for path in Path().rglob("*")) == ["2.png", "q", "z.gif"]


def test_show_writes_paths_from_where_the_file_will_be(gdanim):
    Path("tables").mkdir()
    Path("tables/t.csv").write_text("1,3\n2,5\n")
    assert gdanim("show", Path("tables/t.csv").absolute()).out == 'data = "tables/t.csv"\n'
    assert gdanim("show", "tables/t.csv", "-o", "post/s.toml").status == 0
    assert Path("post/s.toml").read_text() == 'data = "../tables/t.csv"\n'


def test_show_names_built_in_data_even_at_second_hand(gdanim):
    Path("s.toml").write_text('scene = "contour-path"')
    shown = tomllib.loads(gdanim("show", "s.toml").out)
    assert (shown["scene"], "data" in shown) == ("contour-path", False)


def test_variants_are_written_beside_the_file_and_offered_in_one_snippet(gdanim):
    result = gdanim("render", *QUICK, "--variants", "dark", "--link-prefix", "/img", "-o", "static/a.png")
    with Image.open("static/a.png") as light, Image.open("static/a.dark.png") as dark:
        assert min(light.getpixel((0, 0))) > 200 > 80 > max(dark.getpixel((0, 0)))
    assert re.fullmatch(r'<picture><source .*"/img/a.dark.png".*<img src="/img/a.png".*\n', result.out)
    assert "Wrote static/a.dark.png" in result.err.replace("\\", "/")


def test_the_bar_moves_with_no_report_and_is_wiped(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    def wait_for(text):
        while text not in terminal.getvalue():
            time.sleep(0.001)

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "PATIENCE", 0)
    with progress.progress_bar(quiet=False):
        report("reading")
        wait_for("Reading")
        report("drawing", 5, 10)
        wait_for("Drawing")
    *_, bar, wipe, _ = terminal.getvalue().split("\r")
    assert (bar.count("#"), bar.endswith("5 / 10"), wipe) == (15, True, " " * len(bar))


def test_a_legacy_locale_still_gets_utf8_json(folder):
    command = [sys.executable, "-m", "gdanim", "frames", str(HOUSES), "--label", "勾配 ²"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp932"}, check=True)
    assert json.loads(done.stdout.decode("utf-8"))["runs"][0]["label"] == "勾配 ²"
