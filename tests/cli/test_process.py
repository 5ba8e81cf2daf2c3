"""The command as a real process: signals, standard input and odd names."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from gdanim import Scene

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sends signals, and needs a disk that takes any name")

GDANIM = [sys.executable, "-m", "gdanim"]
RENDER, BUILD = ["render", "s.toml", "-o", "a.gif"], ["build", "post.toml", "-o", "."]


def stopped_while_drawing(command, stop):
    """The status and message of a command that was stopped, once it is known to have left nothing behind."""

    def hear_signals():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    Path("s.toml").write_text('scene = "contour-path"\nsteps = 600\nevery = 1\nsize = "slide"')
    Path("post.toml").write_text('scene = "s.toml"\n[figure.a]')
    Path("a.gif").write_text("older")
    before = set(Path().iterdir())
    with subprocess.Popen(
        GDANIM + command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=hear_signals
    ) as process:
        while process.poll() is None and not list(Path().glob(".gdanim-*/**/a.gif")):
            time.sleep(0.05)
        stop(process.pid)
        # This returns only when every process that shares the pipe has ended.
        message = process.communicate(timeout=60)[1]
    assert (Path("a.gif").read_text(), set(Path().iterdir())) == ("older", before)
    return process.returncode, message.strip()


@pytest.mark.parametrize(("command", "name"), [(RENDER, "SIGHUP"), (BUILD, "SIGINT")])
def test_a_signal_from_the_terminal_changes_nothing(folder, command, name):
    ending = stopped_while_drawing(command, lambda pid: os.killpg(pid, getattr(signal, name)))
    assert ending == (130, "Interrupted. No file was changed.")


def test_workers_end_and_tidy_up_when_their_parent_is_killed(folder):
    status, _ = stopped_while_drawing(BUILD, lambda pid: os.kill(pid, signal.SIGKILL))
    assert status == -signal.SIGKILL


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "utf-16"])
def test_the_short_cuts_of_the_process_change_no_byte(folder, encoding):
    Path("t.csv").write_text("部屋の面積,毎月の家賃\n20,6.1\n35,9.0\n50,12.4\n65,15.2\n", encoding)
    subprocess.run([*GDANIM, "render", "t.csv", "--steps", "3", "-o", "command.gif"], check=True, capture_output=True)
    clip = Scene.load("t.csv", steps=3).save("python.gif")
    assert "毎月の家賃" in clip.alt
    assert Path("command.gif").read_bytes() == clip.path.read_bytes()


def test_the_file_on_standard_input_is_not_overwritten(folder):
    Path("t.csv").write_text("1,2\n2,5\n")
    with Path("t.csv").open() as table:
        done = subprocess.run([*GDANIM, "frames", "-", "-o", "t.csv"], stdin=table, capture_output=True, text=True)
    assert (done.returncode, "is an input" in done.stderr, Path("t.csv").read_text()) == (2, True, "1,2\n2,5\n")


def test_a_name_that_is_not_utf8_is_drawn_and_linked(folder):
    Path(name := os.fsdecode(b"caf\xe9.csv")).write_text("x,y\n1,2\n2,5\n3,6\n")
    done = subprocess.run([*GDANIM, "render", name, "--steps", "1", "--embed", "html"], capture_output=True, text=True)
    assert (done.returncode, '"output/caf%E9.gif"' in done.stdout) == (0, True), done.stderr
    done = subprocess.run([*GDANIM, "show", name], capture_output=True, text=True)
    assert (done.returncode, "not UTF-8" in done.stderr) == (2, True)


def test_the_commands_short_cuts_change_no_byte(folder):
    subprocess.run([*GDANIM, "render", "contour-path", "--steps", "2", "-q", "-o", "command.gif"], check=True)
    assert Scene.load("contour-path", steps=2).save("python.gif").path.read_bytes() == Path("command.gif").read_bytes()


INTERRUPTED_IN = """
import signal, time, weakref
import gdanim.cli.status
from gdanim.__main__ import main

def finalizer():
    weakref.finalize(set(), signal.raise_signal, signal.SIGTERM)
    for _ in range(300):
        time.sleep(0.1)

def an_import():
    try:
        signal.raise_signal(signal.SIGTERM)
    except KeyboardInterrupt as error:
        raise ImportError from error

def a_handler():
    try:
        raise ValueError
    except ValueError:
        signal.raise_signal(signal.SIGTERM)
        print("went on")

def the_tidying():
    try:
        signal.raise_signal(signal.SIGTERM)
    finally:
        signal.raise_signal(signal.SIGTERM)
        print("tidied")

gdanim.cli.status.run = {}
main()
"""


@pytest.mark.parametrize("place", ["finalizer", "an_import", "a_handler", "the_tidying"])
def test_an_interruption_is_obeyed_wherever_it_falls(place):
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_IN.format(place)], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (130, "tidied\n" * (place == "the_tidying"))
