"""The version of a film that one file holds: which frames, for how long, how large and how fine."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np

from gdanim.media.film import Film, Size

BEST_PSNR = 49  # dB, of a palette before it is refined; every frame should then reach 48
BEST_QP = 20
SHORTEST_DELAY = 2  # hundredths of a second: browsers play anything shorter as a tenth
FIRST_FRAMES = 8  # where a descent moves most
LONGEST_GLIDE_STRIDE = 4  # with fewer in-between frames than one in four, nothing seems to glide
VIDEO_RATES = (25, 30, 50, 60)  # frames a second that every editor knows
SLOWEST_VIDEO_RATE = 10


@dataclass(frozen=True)
class Cut:
    times: tuple[float, ...]
    delays: tuple[float, ...]
    size: Size
    psnr: int = BEST_PSNR  # that a palette must reach
    qp: int = BEST_QP  # the quantizer of H.264: higher is coarser
    glides: frozenset[float] = frozenset()  # the film's times that lie between its snapshots
    pauses: frozenset[float] = frozenset()  # where the clip waits: at a new note, and at the end of a chapter
    rate: Fraction | None = None  # frames a second of a video, which repeats a frame to make it stay

    @classmethod
    def of(cls, film: Film) -> "Cut":
        pauses = frozenset(time for before, time in pairwise(film.times) if film.note(before) != film.note(time))
        pauses |= {chapter.last for chapter in film.chapters}
        glides = frozenset(film.times) - frozenset(film.snapshots) - pauses
        return cls(film.times, film.delays, film.size, glides=glides, pauses=pauses)

    def ticks(self, per_second: int | Fraction) -> list[int]:
        """The delays in whole ticks. The running time is rounded, so that errors do not add up."""
        times = [round(time * per_second) for time in accumulate(self.delays, initial=0.0)]
        return [end - start for start, end in pairwise(times)]

    def seconds_at(self, time: float) -> float:
        """When its first frame from that time on appears. After the last frame, its length."""
        return math.fsum(self.delays[: bisect_left(self.times, time)])

    def scaled(self, factor: float) -> "Cut":
        width, height = (max(1, int(side * factor + 1e-6)) for side in self.size)
        return replace(self, size=(width, height))

    def with_fewer_glides(self) -> list["Cut"]:
        """With every second in-between frame, then every third, and so on, and lastly with none."""
        fixed = [0, *(frame for frame, time in enumerate(self.times) if time not in self.glides), len(self.times) - 1]
        spans = list(pairwise(sorted(set(fixed))))

        def spread(stride: float) -> list[int]:
            """Evenly from each snapshot to the next, because uneven motion is seen as a stutter."""
            counts = [max(1, round((end - start) / stride)) for start, end in spans]
            return [a + (b - a) * part // n for (a, b), n in zip(spans, counts, strict=True) for part in range(n)]

        strides = [*range(2, LONGEST_GLIDE_STRIDE + 1), math.inf]
        return [self._keeping([*spread(stride), fixed[-1]]) for stride in strides]

    def thinned(self, count: int) -> "Cut":
        """At most `count` frames in the same time. In-between frames go first, and only then snapshots."""
        if count >= len(self.times):
            return self
        cuts = self.with_fewer_glides()
        return next((cut for cut in cuts if len(cut.times) <= count), None) or cuts[-1]._fewer_snapshots(count)

    def playable(self) -> "Cut":
        """In hundredths of a second, without the frames that are too brief for a GIF or WebP."""
        return self._in_ticks(100, SHORTEST_DELAY)

    def at_constant_rate(self) -> "Cut":
        rate = self._video_rate()
        return replace(self._in_ticks(rate, 1), rate=rate)

    def _video_rate(self) -> Fraction:
        """The film's own rate if it has one, and otherwise a usual rate that suits its delays."""
        moving = np.array(self.delays[:-1] or self.delays)
        if np.allclose(moving, moving[0]) and moving[0] * VIDEO_RATES[-1] > 0.999:
            own = Fraction(1 / moving[0]).limit_denominator(1001)
            return own * math.ceil(SLOWEST_VIDEO_RATE / own)
        exact = (rate for rate in VIDEO_RATES if np.allclose(moving * rate, np.rint(moving * rate), atol=1e-4))
        return Fraction(next(exact, 30 if moving.min() >= 1 / 30 else 60))

    def _fewer_snapshots(self, count: int) -> "Cut":
        """The first few, the last, and a spread between that includes the pauses."""
        total = len(self.times)
        head = max(1, min(FIRST_FRAMES, count // 4), 2 * count - total)
        # An overshooting run changes sides at every step, and would flicker between odd and even ones.
        between = range(head, total - 1)
        odd = [frame for frame in between if (self.times[-1] - self.times[frame]) % 2]
        even = [frame for frame in between if (self.times[-1] - self.times[frame]) % 2 == 0]
        wanted = count - head - 1
        steady = even if len(even) >= wanted else odd
        # Evenly in time, not in frames: where the clip is slow, something is happening.
        starts, order = np.cumsum([0, *self.delays]), np.arange(wanted)
        due = starts[steady].searchsorted(np.linspace(starts[head - 1], starts[total - 1], wanted + 2)[1:-1])
        places = np.minimum(np.maximum.accumulate(due - order), len(steady) - wanted) + order
        spread = [steady[place] for place in places]
        pauses = {frame for frame in between if self.times[frame] in self.pauses}
        for pause in sorted(pauses - set(spread)):  # each takes the place of the nearest frame that is not one
            if others := [frame for frame in spread if frame not in pauses]:
                spread[spread.index(min(others, key=lambda frame: abs(frame - pause)))] = pause
        return self._keeping(sorted({*range(head), *spread, total - 1}))

    def _in_ticks(self, per_second: int | Fraction, shortest: int) -> "Cut":
        """With whole ticks for delays, and without the frames that would last fewer than `shortest`."""
        *starts, end = accumulate(self.ticks(per_second), initial=0)
        last = len(starts) - 1
        last_start = max(min(starts[last], end - shortest), shortest if last else 0)
        kept = {0: 0}  # the start of each frame
        for frame, start in enumerate(starts):
            before = next(reversed(kept))
            if kept[before] + shortest <= start <= last_start - shortest:
                kept[frame] = start
            elif before and start <= last_start - shortest and self.delays[frame] > 1.5 * self.delays[before]:
                kept[frame] = kept.pop(before)  # a frame that is meant to stay takes the place of a fleeting one
        kept[last] = last_start
        ends = [*kept.values(), max(end, last_start + shortest)]
        delays = tuple(float((stop - start) / per_second) for start, stop in pairwise(ends))
        return replace(self, times=tuple(self.times[frame] for frame in kept), delays=delays)

    def _keeping(self, frames: Sequence[int]) -> "Cut":
        """Only these frames, each staying on for those dropped after it."""
        delays = np.add.reduceat(self.delays, frames).tolist()
        return replace(self, times=tuple(self.times[frame] for frame in frames), delays=tuple(delays))
