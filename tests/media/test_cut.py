import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from media.films import make_film

from gdanim.media.cut import Cut

SCHEDULES = [
    range(101),
    range(0, 300, 3),
    [*range(0, 103, 2), 103],
    [0, 1, 2, 3, 5, 8, 13, 21, 34, 55],
    [0, 1],
]


def cut_of(steps, delay=0.04):
    return Cut(tuple(steps), (delay,) * len(steps), (960, 540))


@pytest.mark.parametrize("steps", SCHEDULES)
def test_thinning_keeps_the_ends_and_the_running_time(steps):
    full = cut_of(steps)
    for count in range(2, len(steps) + 1):
        cut = full.thinned(count)
        assert len(cut.times) == len(cut.delays) == count
        assert (cut.times[0], cut.times[-1]) == (steps[0], steps[-1])
        assert sum(cut.delays) == pytest.approx(sum(full.delays))


def test_thinning_keeps_the_first_steps_and_each_frame_on_time():
    cut = cut_of(range(1001)).thinned(40)
    assert cut.times[:8] == tuple(range(8))
    assert np.cumsum(cut.delays)[:-1] == pytest.approx(0.04 * np.array(cut.times[1:]))


@pytest.mark.parametrize("count", [15, 34, 50])
def test_past_the_first_steps_an_oscillation_is_seen_from_one_side(count):
    steps = cut_of(range(101)).thinned(count).times
    assert all((later - earlier) % 2 == 0 for earlier, later in pairwise(steps[8:]))


@pytest.mark.parametrize("delay", [0.001, 0.007, 1 / 60, 0.02, 1 / 30, 1])
@pytest.mark.parametrize("frames", [1, 2, 3, 50])
def test_no_playable_frame_is_too_brief(frames, delay):
    cut = cut_of(range(frames), delay).playable()
    assert min(cut.ticks(100)) >= 2
    assert (cut.times[0], cut.times[-1]) == (0, frames - 1)
    assert math.isclose(sum(cut.delays), max(frames * delay, 0.02 * min(frames, 2)), abs_tol=0.0051)
    assert delay < 0.02 or len(cut.times) == frames


def test_thinning_does_not_freeze_on_the_slow_part():
    cut = replace(cut_of(range(121)), delays=(0.2,) * 21 + (0.02,) * 100).thinned(16)
    assert max(cut.delays) < 0.9


def test_in_between_frames_thin_out_evenly_before_any_snapshot_goes():
    times = (*(tick / 12 for tick in range(12)), *(1 + tick / 4 for tick in range(4)), 2, 3, 4)
    full = replace(cut_of(times), glides=frozenset(times) - set(range(5)))
    assert full.thinned(12).times == pytest.approx([0, 1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 1, 1.5, 2, 3, 4])
    assert full.thinned(5).times == (0, 1, 2, 3, 4)
    assert set(full.thinned(3).times) < {0, 1, 2, 3, 4}


def test_a_frame_that_waits_for_the_reader_is_not_lost_among_brief_ones():
    cut = replace(cut_of(range(6)), delays=(0.02, 0.01, 3, 0.01, 0.01, 1)).playable()
    assert cut.times[np.argmax(cut.delays)] == 2


@pytest.mark.parametrize("snapshots", [range(101), range(0, 101, 4)])
def test_a_note_keeps_its_frame_and_its_reading_time(snapshots):
    delays = [3.0 if step in (33, 35) else 0.04 for step in range(101)]
    film = make_film(
        101, snapshots=tuple(snapshots), delays=delays, note=lambda time: "a" * (time >= 33) + "b" * (time >= 35)
    )
    cut = Cut.of(film).thinned(12)
    assert [time for time, delay in zip(cut.times, cut.delays, strict=True) if delay >= 3] == [33, 35]


@pytest.mark.parametrize("timed", [Cut.playable, Cut.at_constant_rate])
def test_any_film_keeps_its_ends_its_order_and_its_time(timed):
    random = np.random.default_rng(0)
    for _ in range(300):
        snapshots = np.unique([0, *random.integers(0, 200, random.integers(0, 40))]).tolist()
        times = sorted({*snapshots, *random.uniform(0, snapshots[-1], random.integers(0, 60)).tolist()})
        delays = (
            10 ** random.uniform(-2.5, 0.5, len(times))
            if random.integers(2)
            else np.full(len(times), random.uniform(0.005, 1))
        )
        pauses = frozenset(random.choice(times, 3).tolist())
        full = timed(
            Cut(tuple(times), tuple(delays), (9, 9), glides=frozenset(times) - set(snapshots) - pauses, pauses=pauses)
        )
        count = int(random.integers(2, 80))
        cut = full.thinned(count)
        assert len(cut.times) <= count
        assert (cut.times[0], cut.times[-1]) == (0, snapshots[-1])
        assert list(cut.times) == sorted(set(cut.times))
        assert min(cut.ticks(cut.rate or 100)) >= (1 if cut.rate else 2)
        assert sum(cut.delays) == pytest.approx(sum(delays), abs=0.051)
