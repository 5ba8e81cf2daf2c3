"""Which moments become frames, and how long each stays."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, pairwise
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array, Mask, Rows
from gdanim.draw.composition import Composition
from gdanim.draw.moment import Moment
from gdanim.draw.picture import Picture
from gdanim.draw.verdicts import verdict_words

TICK = 0.04  # seconds. Every delay is a whole number of these, so that a video has a steady rate.
PAUSE = 0.12  # seconds; a frame that stays longer is a pause
OPENING = 0.88  # seconds, for the start to register
GLANCE = 0.72  # seconds, at the cost of each guess
EVENLY, BY_DISTANCE, SWEEP = 3.6, 2.4, 7.0  # seconds that all the frames share
LONGEST_STEP, VIEW_MOVE = 0.72, 0.48
SPEED = 330  # points a second, of the first steps
SWINGS = (4, 4, 5)  # ticks between reversals, in turn: three flashes a second at most (WCAG 2.3.1)
FIRST_STEPS = 8
LEAST_GLIDE = 2.5  # points from one frame to the next
EASED = 7  # a step of this many frames eases out of one point and into the next
COARSER = ((6, 190), (4, 190), (3, 260), (2, 300), (1, 340))  # the frames of each later step, past so many in all
CONCLUSION = (2.4, 4.0)  # the least and the most seconds
LETTERS_A_SECOND = 18  # of a note; a Japanese character counts as three


@dataclass(frozen=True, eq=False)
class Timeline:
    times: tuple[float, ...]
    delays: tuple[float, ...]

    def played(self, time: float) -> float:
        """The share of the clip that has gone by at this time. Its pauses do not count."""
        return float(np.interp(time, *self._progress))

    @cached_property
    def _progress(self) -> tuple[Array, Array]:
        seconds = np.cumsum([0, *np.minimum(self.delays[:-1], PAUSE)])
        return np.array(self.times), seconds / (seconds[-1] or 1)


class Motion(NamedTuple):
    """From each stop to the next."""

    distances: Array  # that anything moves on the page
    of_the_model: Array  # the same without the graphs against time, whose markers move even when nothing happens
    reversals: Mask  # at each stop: whether something large turns back


@np.errstate(all="ignore")
def timeline_of(picture: Picture, composition: Callable[[], Composition]) -> Timeline:
    look, snapshots = picture.look, sorted({*picture.recording.snapshots, *picture.look.note})
    times, delays = [float(step) for step in snapshots], [OPENING]
    if len(snapshots) > 1 and (picture.smooth or not look.fps):
        times, delays = _for_a_reader(picture, composition())
    if look.fps:
        if picture.smooth:
            starts = np.cumsum([0, *delays[:-1]])
            times = sorted({*snapshots, *np.interp(np.arange(0, starts[-1], 1 / look.fps), starts, times).tolist()})
        delays = [1 / look.fps] * len(times)
    if "tries" in look.add and not look.fps:
        delays = [delay + GLANCE * time.is_integer() for time, delay in zip(times, delays, strict=True)]
    for step, text in look.note.items():
        delays[int(np.searchsorted(times, step))] += _reading_time(text)
    delays[-1] += look.hold if look.fps or "hold" in look.model_fields_set else _time_to_conclude(picture)
    return Timeline(tuple(times), tuple(delays))


def _time_to_conclude(picture: Picture) -> float:
    """To read what is said of each run."""
    said = "".join(styled.name + "".join(verdict_words(picture, styled)[:1]) for styled in picture.runs)
    return float(np.clip(_reading_time(said), *CONCLUSION))


def _reading_time(text: str) -> float:
    letters = sum(3 if character >= "\u3000" else 1 for character in text)
    return TICK * round((1 + letters / LETTERS_A_SECOND) / TICK) if text else 0


def _for_a_reader(picture: Picture, composition: Composition) -> tuple[list[float], list[float]]:
    """A pause, slow first steps, and then a pace that slows for a long way or a swing."""
    moves = {view.since for panel in composition.panels for view in panel.views[1:]}
    before_moves = {since - 1 for since in moves if picture.smooth}
    stops = np.array(sorted({*picture.recording.snapshots, *picture.look.note, *before_moves}))
    motion, view_moves = _motion(picture, composition, stops), np.isin(stops[1:], list(moves))
    ticks = np.rint(np.maximum(_seconds(picture, motion), VIEW_MOVE * view_moves) / TICK).astype(int)
    for (before, after), least in zip(pairwise(np.flatnonzero(motion.reversals)), cycle(SWINGS)):
        ticks[after - 1] += max(least - ticks[before:after].sum(), 0)
    counts = _glides(picture, stops, motion, ticks, view_moves) if picture.smooth else np.ones(len(ticks), int)

    times, delays = [], []
    for (start, end), count, total in zip(pairwise(stops.tolist()), counts.tolist(), ticks.tolist(), strict=True):
        shares = np.arange(count) / count
        if count >= EASED:
            shares = 0.2 * shares + 0.8 * shares**2 * (3 - 2 * shares)
        times += (start + shares * (end - start)).tolist()
        delays += [round(TICK * (total // count + (part < total % count)), 2) for part in range(count)]
    return [*times, float(stops[-1])], [max(delays[0], OPENING), *delays[1:], 2 * TICK]


def _seconds(picture: Picture, motion: Motion) -> Array:
    count, distances = len(motion.distances), motion.of_the_model
    if not picture.clock.continuous:
        return np.full(count, np.clip(SWEEP / count, 2 * TICK, LONGEST_STEP))
    order, weights = np.arange(count), np.minimum(distances, 40) ** 0.7
    shared = np.maximum(EVENLY / count + BY_DISTANCE * weights / (weights.sum() or 1), TICK) + 0.22 * 0.75**order
    seconds = np.maximum(shared, np.where(order < FIRST_STEPS, distances / SPEED, 0))
    longest = LONGEST_STEP * (0.88 ** np.minimum(order, FIRST_STEPS) if count > 2 * FIRST_STEPS else 1)
    return np.asarray(np.minimum(seconds, longest))


def _glides(picture: Picture, stops: Array, motion: Motion, ticks: Rows, view_moves: Mask) -> Rows:
    """How many frames there are from each stop to the next."""
    if picture.look.view == "orbit":  # the whole surface moves all the time
        return np.where(view_moves | _straight(picture, stops), ticks, 1)
    useful = np.minimum(ticks, motion.distances // LEAST_GLIDE + 1)
    counts = np.where(view_moves, ticks, np.where(_straight(picture, stops), useful, 1)).astype(np.intp)
    later = ~view_moves & (np.arange(len(ticks)) >= FIRST_STEPS)
    for most, frames in COARSER:
        if counts.sum() > frames:
            counts[later] = np.minimum(counts[later], most)
    return counts


def _motion(picture: Picture, composition: Composition, stops: Array) -> Motion:
    moments = [Moment.at(picture, stop) for stop in stops.tolist()]
    distances, of_the_model, reversals = np.zeros(len(stops) - 1), np.zeros(len(stops) - 1), np.zeros(len(stops), bool)
    for panel in composition.panels:
        traces = panel.box.grown(10).clamp(np.array([panel.traced(moment) for moment in moments]))
        moves = np.nan_to_num(np.diff(traces, axis=0))
        lengths = np.hypot(moves[..., 0], moves[..., 1])
        distances = np.maximum(distances, lengths.max(axis=1, initial=0))
        if np.isfinite(panel.flash):
            of_the_model = np.maximum(of_the_model, lengths.max(axis=1, initial=0))
        turns = ((moves[1:] * moves[:-1]).sum(axis=2) < 0) & (np.minimum(lengths[1:], lengths[:-1]) > panel.flash)
        reversals[1:-1] |= turns.sum(axis=1) >= panel.flash_points
    return Motion(distances, of_the_model if of_the_model.any() else distances, reversals)


def _straight(picture: Picture, stops: Array) -> Mask:
    """From each stop to the next: whether no run swings on the way. Frames between would show that as flicker."""
    straight = np.ones(len(stops) - 1, bool)
    for styled in picture.runs:
        path = styled.run.path[: styled.gone + 1]
        rows = np.minimum(styled.times.searchsorted(stops, "right"), len(path)) - 1
        walked = np.append(0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
        direct = np.linalg.norm(np.diff(path[rows], axis=0), axis=1)
        straight &= np.diff(walked[rows]) <= 1.2 * direct + 1e-6 * walked[-1]
    return np.asarray(straight | (np.diff(stops) == 1))
