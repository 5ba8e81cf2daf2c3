"""Steps glide, nothing flashes, and a note waits for its reader."""

import numpy as np
import pytest
from pictures import Layout
from pytest import approx
from samples import LINE

from gdanim import Scene

CRITICAL = Scene(**LINE, lr=0.1, steps=1).record().runs[0].setup.critical_lr


def test_steps_glide_unless_snapshots_are_asked_for():
    def times(**options):
        return Scene(**LINE, lr=0.1, steps=5, **options).film().times

    assert sum(0 < time < 1 for time in times()) >= 8
    assert times(smooth=False) == times(every=1) == times(fps=5) == (0, 1, 2, 3, 4, 5)
    assert len(times(every=1, smooth=True)) > 25


def test_fps_times_all_frames_alike():
    for smooth in (False, True):
        assert set(Scene(**LINE, steps=5, fps=20, hold=0, smooth=smooth).film().delays) == {0.05}


def test_a_frame_between_steps_is_on_the_path_and_has_its_numbers():
    layout = Layout(Scene(function="x^2 + 2*y^2", start=[4, 2], lr=0.125, steps=3, panels="contour,cost"))
    head = next(mark.points[0] for mark in layout.marks(1.5) if mark.gid == "head")
    assert layout.panels[0].views[0].values_at(head) == approx([2.625, 0.75])
    assert "| 8.02" in layout.words(1.5)  # 2.625² + 2 × 0.75²
    assert "step | 1 |" in layout.words(1.5)


@pytest.mark.parametrize(
    "options",
    [
        {"lr": 0.998 * CRITICAL, "steps": 400},
        {"lr": [0.02, 1.002 * CRITICAL], "steps": 60},
        {"lr": 0.2, "steps": 60, "batch": 2},
        {"lr": 0.99 * CRITICAL, "steps": 50, "smooth": False},
    ],
    ids=["zigzag", "divergence", "batches", "snapshots"],
)
def test_nothing_flashes_more_than_three_times_a_second(options):
    film = Scene(**LINE, **options, size="480x270").film()
    dark = [frame[..., 2].astype(np.int16) for frame in film.draw(film.times, film.size)]
    starts, turning = np.cumsum([0, *film.delays]), set()
    snapshots = np.flatnonzero(np.isin(film.times, film.snapshots))  # a diverging line waits at each, and then jumps
    for frames in (range(len(dark)), snapshots):
        for first, middle, last in zip(frames, frames[1:], frames[2:], strict=False):
            before, now, after = dark[first], dark[middle], dark[last]
            returns = np.abs(before - after) < 20
            if min((returns & (before - now > 50)).sum(), (returns & (now - before > 50)).sum()) > 120:
                turning.add(middle)
    turns = starts[sorted(turning)].tolist()
    assert turns, "it does swing"
    assert all(later - turn > 0.999 for turn, later in zip(turns, turns[6:], strict=False))


def test_the_view_moves_in_on_a_crawl_that_a_far_start_would_hide():
    scene = Scene(function="x^2/50 + y^2", start=[-4, 100], lr=0.45, steps=300, panels="contour")
    wide, close = Layout(scene).panels[0].views
    assert np.ptp(close.y.limits) < 0.2 * np.ptp(wide.y.limits)
    film = scene.film()
    assert sum(close.since - 1 < time < close.since for time in film.times) >= 10
    assert len(Layout(scene.replace(smooth=False)).panels[0].views) == 1


def test_a_note_is_shown_from_its_step_and_waited_for():
    options, note = {"function": "x^2", "start": 9, "lr": 0.1, "steps": 500}, "It slows down, for $5 to $10 a step."
    scene = Scene(**options, note={33: note, 400: ""})
    assert [note in Layout(scene).words(step) for step in (32, 33, 399, 400)] == [False, True, True, False]
    film = scene.film()
    assert film.delays[film.times.index(33)] > 2.5
    assert film.note(40) == note
