"""Frames as the pixels in which each differs from the one before."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.media.film import BATCH, Pixels, Size
from gdanim.media.palette import Packed, pack

Places = NDArray[np.intp]  # of pixels, counted along the rows
Bounds = tuple[int, int, int, int]  # left, top, right, bottom

MOST_PIXELS = 200_000  # a batch ends early once it has so many, so that it takes little memory


class Change(NamedTuple):
    places: Places
    colours: Packed


@contextmanager
def in_batches(work: Callable[[list[Change]], None], size: Size) -> Iterator[Callable[[Pixels], None]]:
    """Gives a function that takes each frame. `work` gets their changes in order, and the first is a whole frame."""
    before = np.zeros(math.prod(size), np.uint32)  # transparent, and so unlike any pixel of a frame
    batch: list[Change] = []

    def take(frame: Pixels) -> None:
        pixels = pack(frame)
        places = np.flatnonzero(pixels != before)
        before[places] = colours = pixels.take(places)
        batch.append(Change(places, colours))
        if len(batch) == BATCH or sum(len(change.places) for change in batch) > MOST_PIXELS:
            work(batch.copy())
            batch.clear()

    yield take
    if batch:
        work(batch)


def bounds_of(places: Places, width: int) -> Bounds:
    columns = places - places // width * width  # numpy divides by one number far quicker than it takes a remainder
    return int(columns.min()), int(places[0] // width), int(columns.max()) + 1, int(places[-1] // width) + 1
