import os
import stat
from pathlib import Path

import pytest

from gdanim.errors import SceneError
from gdanim.files import Batch, writing

pytestmark = pytest.mark.usefixtures("folder")
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes or pipes")


def write(*names, inputs=()):
    with Batch(map(Path, inputs)) as batch:
        for name in names:
            batch.write_text(Path(name), "θ\n")


def everything():
    return {path.as_posix(): path.is_file() and path.read_text("utf-8") for path in Path().rglob("*")}


def test_text_is_written_as_given_in_a_new_folder():
    write("new/er/a.txt", "nosuch/../b.txt")
    assert everything() == {"new": False, "new/er": False, "new/er/a.txt": "θ\n", "b.txt": "θ\n"}
    assert Path("b.txt").read_bytes() == "θ\n".encode()


@pytest.mark.parametrize("failing", ["a", "b", "c", "d"])
@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_at_any_rename_puts_every_older_file_back(monkeypatch, failing, error):
    def replace(path, target):
        if path.name == failing:
            raise error
        return real(path, target)

    for name in "acd":
        Path(name).write_text("older")
    before, real = everything(), Path.replace
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises((SceneError, KeyboardInterrupt)):
        write("a", "new/er/b", "c", "d")
    assert everything() == before


def test_every_file_is_on_the_disk_before_any_older_one_goes(monkeypatch):
    Path("a").write_text("older")
    seen = []
    monkeypatch.setattr(os, "fsync", lambda file: seen.append((os.fstat(file).st_ino, Path("a").read_bytes())))
    write("a", "b")
    assert seen[:2] == [(Path(name).stat().st_ino, b"older") for name in "ab"]


def test_a_file_in_place_of_a_folder_is_reported():
    Path("taken").touch()
    with pytest.raises(SceneError, match="Cannot write"):
        write("taken/a.txt")


def test_a_file_that_a_windows_player_holds_is_named():
    error = PermissionError(13, "Access is denied")
    error.winerror = 32
    with pytest.raises(SceneError, match=r"a\.mp4.*has it open"), writing(Path("a.mp4")):
        raise error


@posix
@pytest.mark.parametrize("name", ["t.csv", "nosuch/../t.csv", "hard.csv", "soft.csv", "here/here/t.csv"])
def test_an_input_is_protected_under_any_name(name):
    Path("t.csv").write_text("mine")
    Path("hard.csv").hardlink_to("t.csv")
    Path("soft.csv").symlink_to("t.csv")
    Path("here").symlink_to(".")
    with pytest.raises(SceneError, match="is an input"):
        write(name, inputs=["t.csv"])
    assert Path("t.csv").read_text() == "mine"


@posix
def test_a_link_stays_a_link_and_a_private_file_stays_private():
    Path("real").touch(0o600)
    Path("link").symlink_to("real")
    write("link")
    assert (Path("link").is_symlink(), Path("real").read_text("utf-8")) == (True, "θ\n")
    assert stat.S_IMODE(Path("real").stat().st_mode) == 0o600


@posix
def test_a_pipe_is_not_replaced_by_a_file():
    os.mkfifo("pipe")
    with pytest.raises(SceneError, match="not an ordinary file"):
        write("pipe")
