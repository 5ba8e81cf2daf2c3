import numpy as np
import pytest
from samples import LINE

from gdanim import Scene


def test_with_fps_the_timing_is_even():
    assert Scene(**LINE, steps=3, fps=8, hold=1).film().delays == (0.125, 0.125, 0.125, 1.125)


@pytest.mark.parametrize("steps", [20, 100, 5000])
def test_a_reader_gets_a_pause_slow_first_steps_and_a_short_clip(steps):
    delays = Scene(**LINE, lr=0.05, steps=steps).film().delays
    assert delays[0] > delays[1] > 0.25
    assert delays[1] > delays[-2]
    assert 5 <= sum(delays) <= 10


def test_an_overshooting_line_flashes_at_most_three_times_a_second():
    delays = Scene(**LINE, scale="on", lr=1.99, steps=100).film().delays
    assert np.min(delays) >= 1 / 6


def test_the_clip_slows_again_when_the_line_comes_into_view():
    scene = Scene(x=LINE["x"], y=LINE["y"] + 1e5, scale="on")
    recording = scene.record()
    in_view = np.abs(recording.runs[0].path[list(recording.snapshots), 0] - 1e5) < 10
    delays = np.array(scene.film().delays)
    assert delays[in_view][:-1].sum() > delays[~in_view][4:].sum()
