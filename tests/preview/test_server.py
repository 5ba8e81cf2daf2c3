"""The preview as its page sees it, over HTTP."""

import shlex
import signal
import socket
import subprocess
import sys
from pathlib import Path
from select import select
from threading import Event
from urllib.request import urlopen

import pytest
from preview.previews import POST, pixels, previewing, write_post
from samples import ROOT

from gdanim import Scene
from gdanim.cli.summary import summarise


@pytest.fixture
def preview(folder):
    with previewing(write_post()) as client:
        yield client


def last_frame(source):
    *_, frame = Scene.load(source).images()
    return frame


def errors(state):
    return state["error"] + state["line"]["fault"] + state["line"]["error"]


def test_a_save_redraws_only_what_changed(preview):
    before = preview.state()
    Path("post/points.csv").write_text("x,y\n1,9\n2,4.5\n3,1\n")
    after = preview.state(lambda state: state["line"] != before["line"])
    assert after["bowl"] == before["bowl"]
    assert (pixels(preview.ask("/figures/line.png")[1]) == last_frame("post/post.toml:line")).all()
    write_post(POST.replace("figure.line", "figure.renamed"))
    after = preview.state(lambda state: "renamed" in state)
    assert [figure["name"] for figure in after["figures"]] == ["renamed", "bowl"]
    assert after["bowl"] == before["bowl"]


@pytest.mark.parametrize(
    ("slip", "message"), [("data = = ", "not valid TOML"), ("dta = ", "Did you mean"), ('data = "no.csv" # ', "no.csv")]
)
def test_a_bad_save_keeps_the_picture_and_the_next_recovers(preview, slip, message):
    good = preview.ask("/figures/line.png")
    write_post(POST.replace("data = ", slip))
    state = preview.state(lambda state: message in errors(state))
    assert preview.ask("/figures/line.png") == good == (200, preview.part(state["line"], "png"))
    write_post()
    preview.state(lambda state: not errors(state))


def test_no_tryout_hides_a_bad_save(preview):
    preview.state()
    write_post(POST.replace("data = ", "dta = "))
    preview.state(errors)
    assert "dta" in preview.change("line", steps=2)["fault"]
    assert "dta" in preview.change("line", reset=True)["fault"]


def test_a_flag_holds_until_a_save_sets_the_same_thing(folder):
    def command(until):
        return preview.state(lambda state: until in state["line"]["drawing"]["toml"])["line"]["drawing"]["command"]

    with previewing(write_post(), "--lr", "0.05", "--steps", "2") as preview:
        write_post(POST.replace('["fit"]', '["cost"]'))
        assert "--lr 0.05 --steps 2" in command("cost")
        write_post(POST.replace('lr = 0.1\npanels = ["fit"]', "lr = 0.02"))
        assert "--lr" not in command("lr = 0.02")
        write_post(POST.replace('panels = ["fit"]', "epochs = 4"))
        assert "--" not in command("epochs = 4")
        assert "--lr 0.05 --steps 2" in preview.state()["bowl"]["drawing"]["command"]


def test_a_second_tab_does_not_stall_the_first(preview):
    preview.ask("/views/first", {"line": None})
    preview.ask("/views/second", {})
    preview.change("line", steps=2)
    preview.state(lambda state: "reel" in state["line"]["drawing"]["sizes"])


def test_a_readers_view_changes_the_picture_alone(preview):
    plain = preview.state()["bowl"]["drawing"]
    preview.ask("/reader", ["dark", "phone"])
    preview.ask("/views/tab", {"bowl": None})
    figure = preview.state(lambda state: "gif" in state["bowl"]["drawing"]["sizes"])["bowl"]
    assert (figure["drawing"]["toml"], figure["drawing"]["command"]) == (plain["toml"], plain["command"])
    still = pixels(preview.part(figure, "png"))
    assert (still.shape, still[0, 0].min()) == ((900, 720, 3), 255)  # it publishes no dark variant
    assert (
        pixels(preview.part(figure, "gif")).shape == pixels(preview.ask("/figures/bowl.png")[1]).shape == (270, 480, 3)
    )


def test_a_scene_file_that_comes_later_is_noticed(folder):
    with previewing(write_post(POST + '[figure.late]\nscene = "late.toml"')) as preview:
        assert "late.toml" in preview.state()["late"]["fault"]
        assert preview.ask("/figures/late.png")[0] == 404
        Path("post/late.toml").write_text('function = "x^2"')
        assert preview.state(lambda state: state["late"]["drawing"])["late"]["fault"] == ""


def test_the_command_the_toml_and_the_downloads_are_of_the_picture(preview, gdanim):
    preview.state()
    preview.ask("/views/tab", {"line": None})
    preview.change("line", lr=[0.05], optimizer=["momentum"], start=["-1,2"], theme="dark")
    figure = preview.state(lambda state: "mp4" in state["line"]["drawing"]["sizes"])["line"]
    assert (pixels(preview.ask("/figures/line.png")[1]) == last_frame("post/post.toml:line")).all()
    assert sorted(path.name for path in Path().rglob("*")) == ["points.csv", "post", "post.toml"]
    assert Path("post/post.toml").read_text() == POST
    gif, still = preview.part(figure, "gif"), pixels(preview.part(figure, "png"))

    write_post(figure["drawing"]["toml"])
    assert preview.state(lambda state: "bowl" not in state)["line"]["tried"] == []
    assert (last_frame("post/post.toml:line") == still).all()
    write_post()
    preview.state(lambda state: "bowl" in state)  # two threads must not draw at once
    preview.ask("/views/tab", {})
    preview.state()
    assert gdanim(*shlex.split(figure["drawing"]["command"])[1:]).status == 0
    assert Path("line.gif").read_bytes() == gif


def test_only_the_newest_request_is_drawn(folder):
    rates, has_begun, may_go_on = [], Event(), Event()

    def slowly(scene, recording):
        rates.append(scene.lr[0])
        has_begun.set()
        assert may_go_on.wait(60)
        return summarise(scene, recording)

    with previewing(write_post() + ":bowl", summarise=slowly) as preview:
        assert has_begun.wait(60)
        for rate in (0.2, 0.3, 0.4):
            preview.ask("/figures/bowl", {"lr": [rate]})
        may_go_on.set()
        preview.state()
    assert rates == [0.1, 0.4]


def test_the_usual_limits_hold(preview):
    good = preview.state()["line"]["drawing"]
    figure = preview.change("line", steps=10**9)
    assert "limit" in figure["error"]
    assert figure["drawing"] == good
    assert preview.change("line", steps=None)["error"] == ""


def test_it_serves_only_its_own_page_and_takes_only_the_options_shown(preview):
    for path in ("/post/post.toml", "/points.csv", "/figures/../points.csv", "/../pyproject.toml", "/drawings/a.png"):
        assert preview.ask(path)[0] == 404
    for headers in ({"Host": "elsewhere.example"}, {"Origin": "http://elsewhere.example"}, {"Origin": "null"}):
        assert preview.ask("/", **headers)[0] == preview.ask("/figures/line", {"steps": 1}, **headers)[0] == 403
    for message in ({"data": "a.csv"}, {"font": "a.ttf"}, {"size": "4096x4096"}, {"start": ["0" * 70_000]}, [1]):
        assert preview.ask("/figures/line", message)[0] == 400
    assert preview.ask("/figures/line", {"steps": 1}, **{"Content-Type": "text/plain"})[0] == 400
    assert preview.state()["line"]["tried"] == []


@pytest.mark.parametrize(
    ("args", "message"), [(["no.toml"], "no.toml"), (["no.csv"], "no.csv"), (["--lr", "-1"], "above zero")]
)
def test_what_cannot_be_read_at_all_is_refused_at_once(gdanim, args, message):
    result = gdanim("preview", *args, "--no-open", "--port", 0)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_port_in_use_is_named(gdanim):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Give another --port" in gdanim("preview", "--no-open", "--port", taken.getsockname()[1]).err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_the_command_prints_its_address_and_ends_cleanly(folder):
    command = [sys.executable, "-m", "gdanim", "preview", write_post(), "--no-open", "--port", "0", "-q"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert select([process.stdout], [], [], 60)[0]
            with urlopen(process.stdout.readline().strip() + "figures/bowl.png", timeout=60) as reply:
                assert pixels(reply.read()).shape == (270, 480, 3)
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read()) == (0, "")
        finally:
            process.kill()


@pytest.mark.parametrize("source", [ROOT / "tests/training/run-v1.npz", "log.csv"], ids=["saved run", "log"])
def test_training_that_was_done_elsewhere(folder, source):
    Path("log.csv").write_text("step,loss,val_loss\n1,3,4\n2,2,3\n3,1,3.5\n")
    with previewing(str(source), "--size", "480x270") as preview:
        (figure,) = preview.state()["figures"]
        assert (figure["error"], figure["drawing"]["controls"]["rates"]) == ("", [])
        assert "(to step 2)" in " ".join(preview.change(figure["name"], steps=2)["drawing"]["summary"])
