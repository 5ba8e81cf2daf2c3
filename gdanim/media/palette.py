"""One palette for a whole clip."""

import math
import mmap
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdanim.media.cut import Cut
from gdanim.media.film import Film, Pixels, Size

Packed = NDArray[np.uint32]  # colours as 0xBBGGRR
Floats = NDArray[np.float64]  # colours as rows of red, green and blue, or their weights
Entries = NDArray[np.uint8]  # of a palette

UNCHANGED = 0  # the entry that stands for no colour
MAX_COLOURS = 255
SAMPLES = 5
# An error on an edge is hidden, but one in a smooth area shows as a band or a tint, so it counts for more.
SMOOTH_RUN, SMOOTH_WEIGHT = 3, 12  # pixels in a row of one colour, and how much each counts
RGB, OPAQUE = 0xFFFFFF, 0xFF000000
BLOCK = 512  # colours whose distances to a palette fit the cache


def colours_for(film: Film, cut: Cut) -> Pixels:
    """A palette's colours, from a few frames and the end of each chapter. Early frames differ most."""
    times = {cut.times[round((len(cut.times) - 1) * place**2)] for place in np.linspace(0, 1, SAMPLES)}
    samples = film.draw(sorted(times | {chapter.last for chapter in film.chapters}), cut.size)
    return colours_of(samples, cut.size, cut.psnr, film.colours)


def colours_of(frames: Iterable[Pixels], size: Size, psnr: float, exact: Iterable[str] = ()) -> Pixels:
    """No more colours than `psnr` takes, since fewer compress better. It keeps `exact`, or else the commonest."""
    seen, counts = _histogram(frames)
    grounds = _unpack(seen[np.argsort(-counts, kind="stable")[:3]])
    named = [list(bytes.fromhex(colour[1:])) for colour in dict.fromkeys(exact)]
    flat = np.array(named, float) if named else grounds[:1]
    edges = _blends(flat, grounds)
    candidates = np.vstack([_unpack(seen), edges])
    weights = np.concatenate([counts, np.ones(len(edges))])
    colours = _choose(candidates, weights, flat, tolerance=math.prod(size) * squared_error(psnr))
    for _ in range(3):  # Lloyd's algorithm
        colours[len(flat) :] = _centres(candidates, weights, colours)[len(flat) :]
    return colours.astype(np.uint8)


class Palette:
    """Finds the entry that shows each pixel."""

    def __init__(self, colours: ArrayLike) -> None:
        self._colours = np.asarray(colours, np.uint8).astype(float)
        if self._colours.shape[1:] != (3,) or not 0 < len(self._colours) <= MAX_COLOURS:
            raise ValueError(f"A palette must have 1 to {MAX_COLOURS} rows of red, green and blue.")
        self._nearest = _nearest_in(self._colours)
        # Filled as colours turn up. Mapped, so that only the few pages that a clip uses take up memory.
        self._table = np.frombuffer(mmap.mmap(-1, RGB + 1), np.uint8)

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
        runs, _ = _runs(colours[entries == UNCHANGED])
        new, _ = _runs(np.sort(runs))
        self._table[new] = 1 + self._nearest(_unpack(new))
        return self._table.take(colours)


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
