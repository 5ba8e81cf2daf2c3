import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image
from samples import ROOT

from gdanim import Scene
from gdanim.cli import progress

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
        "feature scaling",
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


def test_no_input_is_overwritten(gdanim):
    Path("t.csv").write_text("1,2\n2,5\n")
    Path("s.toml").write_text('data = "t.csv"')
    assert gdanim("frames", "s.toml", "-o", "./t.csv").status == 2
    assert gdanim("check", "s.toml", "s.toml", "--update").status == 2
    assert (Path("t.csv").read_text(), Path("s.toml").read_text()) == ("1,2\n2,5\n", 'data = "t.csv"')


def test_the_bar_shows_only_after_a_wait_and_is_wiped(monkeypatch, capsys):
    now = [0]
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(progress.time, "monotonic", lambda: now[0])
    with progress.progress_bar(quiet=False) as report:
        report(1, 10)
        now[0] = 2
        report(5, 10)
    _, bar, wipe, _ = capsys.readouterr().err.split("\r")
    assert (bar.count("#"), bar.endswith("5 / 10 frames"), wipe) == (15, True, " " * len(bar))


def test_a_legacy_locale_still_gets_utf8_json(folder):
    command = [sys.executable, "-m", "gdanim", "frames", str(HOUSES), "--label", "勾配 ²"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp932"}, check=True)
    assert json.loads(done.stdout.decode("utf-8"))["runs"][0]["label"] == "勾配 ²"


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
@pytest.mark.parametrize("command", [["render", "s.toml", "-o", "a.gif"], ["build", "post.toml", "-o", "."]])
def test_ctrl_c_leaves_the_older_file_and_no_process(folder, command):
    Path("s.toml").write_text('scene = "contour-path"\nsteps = 19000\nevery = 1\nsize = "1920x1080"')
    Path("post.toml").write_text('scene = "s.toml"\n[figure.a]\n[figure.b]\n[figure.c]')
    Path("a.gif").write_text("older")
    before = set(folder.iterdir())
    with subprocess.Popen(
        [sys.executable, "-m", "gdanim", *command],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(folder.rglob(".gdanim-*.gif")):
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        # This returns only when every process that shares the pipe has ended.
        message = process.communicate(timeout=60)[1]
    assert (process.returncode, message.strip()) == (130, "Interrupted. No file was changed.")
    assert (Path("a.gif").read_text(), set(folder.iterdir())) == ("older", before)
