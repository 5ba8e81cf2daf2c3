"""Which moments become frames, and how long each stays."""

from collections.abc import Callable
from itertools import cycle, pairwise
from typing import NamedTuple

import numpy as np

from gdanim.draw.composition import Composition
from gdanim.draw.moment import Moment
from gdanim.draw.picture import Picture
from gdanim.fit.arrays import Array, Mask

TICK = 0.04  # seconds. Every delay is a whole number of these, so that a video has a steady rate.
OPENING, BODY, SWEEP = 0.9, 4.4, 7.0  # seconds: for the start to register, and for all the frames to share
LONGEST_STEP, VIEW_MOVE = 0.72, 0.56
SPEED = 330  # points a second
SWINGS = (4, 4, 5)  # ticks between reversals, in turn: three flashes a second at most (WCAG 2.3.1)
FIRST_STEPS = 8
LEAST_GLIDE = 2.5  # points from one frame to the next
MOST_FRAMES = 200  # unless there are more snapshots


class Timeline(NamedTuple):
    times: tuple[float, ...]
    delays: tuple[float, ...]


@np.errstate(all="ignore")
def timeline_of(picture: Picture, composition: Callable[[], Composition]) -> Timeline:
    look, stops = picture.look, list(picture.recording.snapshots)
    if look.fps and not picture.smooth:
        times, delays = [float(stop) for stop in stops], [1 / look.fps] * len(stops)
    else:
        times, delays = _for_a_reader(picture, composition())
        if look.fps:
            starts = np.cumsum([0, *delays[:-1]])
            evenly = np.interp(np.arange(0, starts[-1], 1 / look.fps), starts, times)
            times = sorted({*stops, *(time for time in evenly.tolist() if not float(time).is_integer())})
            delays = [1 / look.fps] * len(times)
    for step, text in look.note.items():
        delays[int(np.searchsorted(times, step))] += _reading_time(text)
    delays[-1] += look.hold
    return Timeline(tuple(times), tuple(delays))


def _reading_time(text: str) -> float:
    letters = sum(3 if character >= "\u3000" else 1 for character in text)
    return TICK * round((1 + letters / 18) / TICK) if text else 0


def _for_a_reader(picture: Picture, composition: Composition) -> tuple[list[float], list[float]]:
    """A pause, slow first steps, and then an even pace that slows for a long way or a swing."""
    moves = {view.since for panel in composition.panels for view in panel.views[1:]}
    extra = {*picture.look.note, *(since - 1 for since in moves)} if picture.smooth else set()
    stops = np.array(sorted({*picture.recording.snapshots, *extra}))
    if len(stops) == 1:
        return [0.0], [OPENING]
    distances, reversals = _motion(picture, composition, stops)
    if picture.recording.sweep:
        seconds = np.full(len(distances), np.clip(SWEEP / len(distances), 2 * TICK, LONGEST_STEP))
    else:
        order = np.arange(len(distances))
        even = np.clip(BODY / len(distances), TICK, 0.5) + 0.3 * 0.78**order
        far = np.minimum(distances / SPEED, np.where(order < FIRST_STEPS, LONGEST_STEP, 0.16))
        seconds = np.where(distances < 0.05, np.minimum(even, max(TICK, 2 / len(distances))), np.maximum(even, far))
    moving_view = np.isin(stops[1:], list(moves))
    ticks = np.rint(np.maximum(seconds, VIEW_MOVE * moving_view) / TICK).astype(int)
    for (before, after), least in zip(pairwise(np.flatnonzero(reversals)), cycle(SWINGS)):
        ticks[after - 1] += max(least - ticks[before:after].sum(), 0)

    counts = np.ones(len(ticks), int)  # of frames, from each stop to the next
    if picture.smooth:
        counts = np.where(_straight(picture, stops), np.minimum(ticks, distances // LEAST_GLIDE + 1), 1).astype(int)
        counts[moving_view] = ticks[moving_view]
        later = ~moving_view & (np.arange(len(ticks)) >= FIRST_STEPS)
        while counts.sum() > MOST_FRAMES and counts[later].max(initial=1) > 2:
            counts[later] = np.minimum(counts[later], counts[later].max() - 1)
    times, delays = [], []
    for (start, end), count, total in zip(pairwise(stops.tolist()), counts, ticks, strict=True):
        shares = np.arange(count) / count
        if count >= 7:  # a slow step eases out of one point and into the next
            shares = shares + 0.8 * (shares**2 * (3 - 2 * shares) - shares)
        times += (start + shares * (end - start)).tolist()
        delays += [TICK * (total // count + (part < total % count)) for part in range(count)]
    delays[0] = max(delays[0], TICK * round(OPENING / TICK))
    return [*times, float(stops[-1])], [round(float(delay), 2) for delay in (*delays, 2 * TICK)]


def _motion(picture: Picture, composition: Composition, stops: Array) -> tuple[Array, Mask]:
    """How far things move on the page from each stop to the next, and at which stops something large turns back."""
    moments = [Moment.at(picture, stop) for stop in stops.tolist()]
    distances, reversals = np.zeros(len(stops) - 1), np.zeros(len(stops), bool)
    for panel in composition.panels:
        traces = np.array([panel.trace(panel.view_at(moment.time), moment) for moment in moments])
        moves = np.nan_to_num(np.diff(panel.box.grown(10).clamp(traces), axis=0))
        lengths = np.hypot(moves[..., 0], moves[..., 1])
        distances = np.maximum(distances, lengths.max(axis=1, initial=0))
        turns = ((moves[1:] * moves[:-1]).sum(axis=2) < 0) & (np.minimum(lengths[1:], lengths[:-1]) > panel.flash)
        reversals[1:-1] |= turns.any(axis=1)
    return distances, reversals


def _straight(picture: Picture, stops: Array) -> Mask:
    """From each stop to the next: whether no run swings on the way. Frames between would show that as flicker."""
    straight = np.ones(len(stops) - 1, bool)
    for styled in picture.runs:
        path, rows = styled.run.path[: styled.gone + 1], styled.times.searchsorted(stops, "right") - 1
        rows = np.minimum(rows, len(path) - 1)
        walked = np.append(0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
        straight &= (
            np.diff(walked[rows]) <= 1.2 * np.linalg.norm(np.diff(path[rows], axis=0), axis=1) + 1e-4 * walked[-1]
        )
    return np.asarray(straight | (np.diff(stops) == 1))
