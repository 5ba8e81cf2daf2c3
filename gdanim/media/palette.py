"""One palette for a whole clip."""

import math
import mmap
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdanim.media.cut import Cut
from gdanim.media.film import Film, Pixels

Packed = NDArray[np.uint32]  # colours as 0xBBGGRR
Floats = NDArray[np.float64]  # colours as rows of red, green and blue, or their weights
Entries = NDArray[np.uint8]  # of a palette

UNCHANGED = 0  # the entry that stands for no colour
MAX_COLOURS = 255
SAMPLES = 5
# An error on an edge is hidden, but one in a smooth area shows as a band or a tint, so it counts for more.
SMOOTH_RUN, SMOOTH_WEIGHT = 3, 12  # pixels in a row of one colour, and how much each counts
RGB = 0xFFFFFF
BLOCK = 512  # colours whose distances to a palette fit the cache


class Palette:
    """No more colours than `cut.psnr` takes, since fewer compress better. The flat colours stay exact."""

    def __init__(self, film: Film, cut: Cut) -> None:
        # Early frames are sampled more densely, because they differ most.
        frames = {round((len(cut.times) - 1) * place**2) for place in np.linspace(0, 1, SAMPLES)}
        seen, counts = _histogram(film.draw([cut.times[frame] for frame in sorted(frames)], cut.size))
        channels = bytes.fromhex("".join(colour[1:] for colour in dict.fromkeys(film.colours)))
        flat = np.array(list(channels), float).reshape(-1, 3)
        edges = _blends(flat, grounds=_unpack(seen[np.argsort(-counts, kind="stable")[:3]]))
        candidates = np.vstack([_unpack(seen), edges])
        weights = np.concatenate([counts, np.ones(len(edges))])
        tolerance = math.prod(cut.size) * squared_error(cut.psnr)
        self._colours = _choose(candidates, weights, flat, tolerance)
        for _ in range(3):  # Lloyd's algorithm
            self._colours[len(flat) :] = _centres(candidates, weights, self._colours)[len(flat) :]
        self._nearest = _nearest_in(self._colours)
        # Filled as colours turn up. Mapped, so that only the few pages that a clip uses take up memory.
        self._table = np.frombuffer(mmap.mmap(-1, RGB + 1), np.uint8)
        self._learn(seen)

    def __len__(self) -> int:
        return 1 + len(self._colours)

    def __bytes__(self) -> bytes:
        """Red, green and blue of each entry, `UNCHANGED` included."""
        return bytes(3) + self._colours.astype(np.uint8).tobytes()

    def entries(self, pixels: Packed) -> Entries:
        """The entry nearest to each pixel."""
        colours = pixels & RGB
        entries = self._table.take(colours)
        if entries.all():
            return entries
        self._learn(np.fromiter(set(colours[entries == UNCHANGED].tolist()), np.uint32))
        return self._table.take(colours)

    def _learn(self, colours: Packed) -> None:
        self._table[colours] = 1 + self._nearest(_unpack(colours))


def squared_error(psnr: float) -> float:
    """Of an average pixel, summed over its channels, in a picture of this PSNR."""
    return 3 * 255**2 / 10 ** (psnr / 10)


def pack(frame: Pixels) -> Packed:
    """A frame as one number a pixel, which compares far faster than four bytes."""
    return np.ascontiguousarray(frame).view("<u4").ravel()


def _unpack(colours: Packed) -> Floats:
    return colours.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3].astype(float)


def _histogram(frames: Iterable[Pixels]) -> tuple[Packed, Floats]:
    """The colours of some frames, and the greatest weight of pixels that each has in any one frame."""
    colours, weights = map(np.concatenate, zip(*map(_weights, frames), strict=True))
    return _by_colour(np.maximum, colours, weights)


def _weights(frame: Pixels) -> tuple[Packed, Floats]:
    colours, runs = _runs(pack(frame))  # which are far fewer than pixels
    return _by_colour(np.add, colours & np.uint32(RGB), np.where(runs >= SMOOTH_RUN, SMOOTH_WEIGHT * runs, runs))


def _by_colour(combine: np.ufunc, colours: Packed, weights: ArrayLike) -> tuple[Packed, Floats]:
    """Each colour once, with its weights combined. A pair is packed into one number, which needs no `argsort`."""
    pairs = np.sort(colours.astype(np.int64) << 32 | np.asarray(weights, np.int64))
    seen, counts = _runs((pairs >> 32).astype(np.uint32))
    return seen, combine.reduceat(pairs & 0xFFFFFFFF, np.cumsum(counts) - counts).astype(float)


def _runs(values: Packed) -> tuple[Packed, NDArray[np.intp]]:
    """The value and the length of each run of equal values."""
    starts = np.append(0, np.flatnonzero(values[1:] != values[:-1]) + 1)
    return values[starts], np.diff(starts, append=len(values))


def _blends(inks: Floats, grounds: Floats) -> Floats:
    """The colours of antialiased edges, which the sampled frames may not all show."""
    cover = np.linspace(0, 1, 9)[1:-1, None, None, None]
    return np.rint(cover * inks[:, None] + (1 - cover) * grounds).reshape(-1, 3)


def _choose(candidates: Floats, weights: Floats, flat: Floats, tolerance: float) -> Floats:
    """Start from the flat colours, and keep adding the candidate that bears the most squared error."""
    channels = np.ascontiguousarray(candidates.T, np.float32)
    squares = (channels * channels).sum(axis=0)
    errors = np.full(len(candidates), 3 * 255**2, np.float32)
    chosen: list[Floats] = []
    required = list(flat)
    while len(chosen) < MAX_COLOURS:
        burdens = weights * errors
        if not required and burdens.sum() <= tolerance:
            break
        colour = required.pop() if required else candidates[np.argmax(burdens)]
        chosen.append(colour)
        np.minimum(errors, squares - np.float32(2 * colour) @ channels + np.float32(colour @ colour), out=errors)
    return np.array(chosen)


def _centres(candidates: Floats, weights: Floats, palette: Floats) -> Floats:
    """The weighted mean of the candidates that each colour of a palette stands for."""
    nearest = _nearest_in(palette)(candidates)
    totals = np.bincount(nearest, weights, len(palette))[:, None]
    sums = np.column_stack([np.bincount(nearest, weights * channel, len(palette)) for channel in candidates.T])
    centres: Floats = np.divide(sums, totals, out=palette.copy(), where=totals > 0)
    return np.rint(centres)


def _nearest_in(palette: Floats) -> Callable[[Floats], NDArray[np.intp]]:
    # |c − p|² without its constant |c|². Whole numbers that float32 holds, so exact on every machine.
    squares, doubled = (palette**2).sum(axis=1).astype(np.float32), 2 * palette.T.astype(np.float32)

    def nearest(colours: Floats) -> NDArray[np.intp]:
        blocks = (colours[start : start + BLOCK].astype(np.float32) for start in range(0, len(colours), BLOCK))
        return np.concatenate([(squares - block @ doubled).argmin(axis=1) for block in blocks])

    return nearest
