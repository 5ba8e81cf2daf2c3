"""Consoles that are closed, or that lack letters."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gdanim.cli.status import run

GDANIM = [sys.executable, "-m", "gdanim"]
RENDER = ["render", "--steps", "1", "--size", "400x300", "-o", "a.png", "--embed", "markdown"]


class Closed(io.StringIO):
    def write(self, text):
        raise OSError(5, "Input/output error")


@pytest.mark.parametrize(("stream", "status"), [("stdout", 2), ("stderr", 0)])
def test_a_file_is_replaced_only_if_the_command_succeeds(folder, monkeypatch, stream, status):
    Path("a.png").write_bytes(b"older")
    monkeypatch.setattr(sys, stream, Closed())
    assert (run(RENDER), Path("a.png").read_bytes() == b"older") == (status, bool(status))


@pytest.mark.parametrize(("x", "status"), [("Größe", 0), ("Höhe", 2)])
def test_a_message_gets_through_a_strict_cp932_console(folder, monkeypatch, x, status):
    Path("t.csv").write_text("Größe,価格\n1,2\n2,5\n3,6\n", "utf-8")
    monkeypatch.setattr(sys, "stderr", io.TextIOWrapper(io.BytesIO(), "cp932"))
    assert run(["frames", "t.csv", "--x", x, "--y", "価格", "-o", "a.json"]) == status
    assert r"Gr\xf6\xdfe" in sys.stderr.buffer.getvalue().decode("cp932")


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_a_console_gets_its_own_code_page_and_a_pipe_gets_utf8():
    command, env = [*GDANIM, "show", "--title", "価格é"], os.environ | {"PYTHONIOENCODING": "cp932"}
    assert "価格é" in subprocess.check_output(command, env=env).decode()
    screen, console = os.openpty()
    with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(console, "wb") as out:
        subprocess.run(command, env=env, stdout=out, check=True)
        assert r"価格\xe9" in shown.read(1000).decode("cp932")
