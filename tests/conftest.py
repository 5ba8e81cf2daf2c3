import os
from dataclasses import dataclass

import pytest

from gdanim.cli.status import run

# On a busy machine, PyTorch's threads take far longer to wait for each other than a small model takes.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def gdanim(folder, capsys):
    """Runs the command in this process."""

    def command(*args):
        status = run([str(arg) for arg in args])
        return Result(status, *capsys.readouterr())

    return command
