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
