"""The version of a film that one file holds: which frames, for how long, how large and how fine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from gdanim.media.film import Size

BEST_PSNR = 49  # dB, of a palette before it is refined; every frame should then reach 48
BEST_CRF = 18
SHORTEST_DELAY = 2  # hundredths of a second: browsers play anything shorter as a tenth
FIRST_FRAMES = 8  # where a descent moves most


@dataclass(frozen=True)
class Cut:
    times: tuple[float, ...]
    delays: tuple[float, ...]
    size: Size
    psnr: int = BEST_PSNR  # that a palette must reach
    crf: int = BEST_CRF  # of H.264: higher is coarser

    def ticks(self, per_second: int) -> list[int]:
        """The delays in whole ticks. The running time is rounded, so that errors do not add up."""
        times = [round(time * per_second) for time in accumulate(self.delays, initial=0.0)]
        return [end - start for start, end in pairwise(times)]

    def scaled(self, factor: float) -> "Cut":
        width, height = (max(1, int(side * factor + 1e-6)) for side in self.size)
        return replace(self, size=(width, height))

    def thinned(self, count: int) -> "Cut":
        """At most `count` frames in the same time: the first few, the last, and a spread between."""
        total = len(self.times)
        if count >= total:
            return self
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
        return self._keeping(sorted({*range(head), *spread, total - 1}))

    def playable(self) -> "Cut":
        """In hundredths of a second, without the frames that are too brief for a GIF or WebP."""
        *starts, end = accumulate(self.ticks(100), initial=0)
        last = len(starts) - 1
        last_start = max(min(starts[last], end - SHORTEST_DELAY), SHORTEST_DELAY if last else 0)
        kept = {0: 0}
        earliest = SHORTEST_DELAY
        for frame, start in enumerate(starts):
            if earliest <= start <= last_start - SHORTEST_DELAY:
                kept[frame] = start
                earliest = start + SHORTEST_DELAY
        kept[last] = last_start
        times = [*kept.values(), max(end, last_start + SHORTEST_DELAY)]
        delays = tuple((stop - start) / 100 for start, stop in pairwise(times))
        return replace(self, times=tuple(self.times[frame] for frame in kept), delays=delays)

    def _keeping(self, frames: Sequence[int]) -> "Cut":
        """Only these frames, each staying on for those dropped after it."""
        delays = np.add.reduceat(self.delays, frames).tolist()
        return replace(self, times=tuple(self.times[frame] for frame in frames), delays=tuple(delays))
