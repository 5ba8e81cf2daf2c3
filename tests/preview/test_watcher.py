"""When the watcher reads a file again, on a clock of the test's own."""

from pathlib import Path
from types import SimpleNamespace

from preview.previews import subject_of

from gdanim.preview import watcher


def readings(monkeypatch, text_at):
    """The time and the steps of each reading in two seconds, while an editor writes the text of each moment."""
    now, found, file = 0.0, [], Path("s.toml")

    def sleep(seconds):
        nonlocal now
        now += seconds
        board.closed = now > 2
        if file.read_text() != text_at(now):
            file.write_text(text_at(now))

    file.write_text(text_at(0))
    board = SimpleNamespace(closed=False, read=lambda saves: found.append((now, saves["s"].scene.steps)))
    monkeypatch.setattr(watcher, "time", SimpleNamespace(sleep=sleep))
    watcher.Watcher(subject_of("s.toml"), board).watch()
    return found


def test_a_save_is_read_once_and_before_the_author_looks(folder, monkeypatch):
    _, (time, steps) = readings(monkeypatch, lambda now: f"steps = {1 if now < 0.5 else 25}")
    assert (steps, 0.5 < time < 0.75) == (25, True)


def test_a_file_that_is_still_being_written_is_not_read(folder, monkeypatch):
    def a_digit_each_20_ms(now):
        return "steps = " + "123456"[: 1 + max(0, int((now - 0.5) / 0.02))]

    assert [steps for _, steps in readings(monkeypatch, a_digit_each_20_ms)] == [1, 123456]
