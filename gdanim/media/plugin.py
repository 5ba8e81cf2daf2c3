"""What gdanim's imageio plugins share. imageio's own hold every frame, or cannot set quality and colour tags."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from fractions import Fraction
from itertools import repeat
from pathlib import Path
from typing import Any, BinaryIO

import imageio.v3 as iio
import numpy as np
from imageio.core.request import Request
from imageio.core.v3_plugin_api import PluginV3
from numpy.typing import ArrayLike

from gdanim.media.background import Job, in_background
from gdanim.media.changes import Change, in_batches
from gdanim.media.cut import Cut
from gdanim.media.film import Pixels, Size
from gdanim.media.palette import OPAQUE, pack

Encode = Callable[[Pixels, int], None]  # takes an RGBA frame that it may not keep, and the ticks for which that stays
THREADS = 2  # to compress a frame can take twice as long as to draw it


class AnimationPlugin(PluginV3):
    """Writes opaque RGB or RGBA frames of one size, all at once or a few at a time."""

    ticks_per_second: int | None = None  # of the format's clock. None is a tick for each frame.
    fewest_ticks = 1

    def __init__(self, request: Request) -> None:
        self._open = ExitStack()
        self._encode: Encode | None = None
        self._seconds, self._ticks = 0.0, 0
        super().__init__(request)

    def encoder(self, size: Size, rate: Fraction) -> AbstractContextManager[Encode]:
        """The file is whole when this ends. `rate` is its ticks a second. Each format adds its settings."""
        raise NotImplementedError

    def write(
        self, ndimage: Any, *, duration: ArrayLike | None = None, fps: float | Fraction = 20, **settings: Any
    ) -> bytes | None:
        """`duration` is in milliseconds, for all these frames or for each. The first call settles the `settings`."""
        frames = [ndimage] if getattr(ndimage, "ndim", None) == 3 else ndimage
        seconds = np.asarray(1 / fps if duration is None else np.divide(duration, 1000), float)
        for image, delay in zip(frames, seconds if seconds.ndim else repeat(seconds), strict=seconds.ndim > 0):
            frame = _rgba(image)
            if self._encode is None:
                if pack(frame).min() < OPAQUE:  # only the first, since it reads every pixel
                    raise ValueError("Frames must be opaque.")
                self._size = frame.shape[1], frame.shape[0]
                self._rate = Fraction(self.ticks_per_second or fps).limit_denominator(1001)
                self._encode = self._open.enter_context(self.encoder(self._size, self._rate, **settings))
            if frame.shape[1::-1] != self._size:
                raise ValueError("All frames must have one size.")
            self._encode(frame, self._advance(float(delay)))
        if self._encode is None:
            raise ValueError("There are no frames to write.")
        if self.request.raw_uri != "<bytes>":
            return None
        self.close()
        return self.request.get_result()

    def _advance(self, seconds: float) -> int:
        """The running time is rounded, so that errors do not add up."""
        self._seconds += seconds
        ticks = max(self.fewest_ticks, round(self._seconds * self._rate) - self._ticks)
        self._ticks += ticks
        return ticks

    def close(self) -> None:
        self.__exit__(None, None, None)

    def __exit__(self, *error: Any) -> None:
        try:
            self._open.__exit__(*error)
        finally:
            super().close()


@contextmanager
def streaming(
    path: Path, plugin: type[AnimationPlugin], cut: Cut, **settings: Any
) -> Iterator[Callable[[Pixels], None]]:
    """Gives a function that hands imageio each frame of a cut."""
    delays = iter(cut.delays)
    with iio.imopen(path, "w", plugin=plugin) as file:

        def write(frame: Pixels) -> None:
            file.write(frame, **settings | {"duration": 1000 * next(delays)})

        yield write


@contextmanager
def storing_changes(
    file: BinaryIO, size: Size, job_for: Callable[[list[Change], list[int]], Job[bytes]]
) -> Iterator[Encode]:
    """For a format that stores only what changed. `job_for` gets a few changes at a time in order, with their ticks.

    It gives the job that compresses them, which is done in the background and should hardly need the GIL.
    """
    delays = deque[int]()

    def encode(frame: Pixels, ticks: int) -> None:
        delays.append(ticks)
        take(frame)

    def hand_over(changes: list[Change]) -> None:
        send(job_for(changes, [delays.popleft() for _ in changes]))

    with in_background(file.write, THREADS) as send, in_batches(hand_over, size) as take:
        yield encode


def _rgba(image: ArrayLike) -> Pixels:
    frame = np.asarray(image)
    if frame.dtype != np.uint8 or frame.ndim != 3 or frame.shape[2] not in (3, 4) or not frame.size:
        raise ValueError(f"A frame must be (height, width, 3 or 4) of uint8, not {frame.shape} of {frame.dtype}.")
    if frame.shape[2] == 3:
        frame = np.dstack([frame, np.full(frame.shape[:2], 255, np.uint8)])
    return np.ascontiguousarray(frame)
