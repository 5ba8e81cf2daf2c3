"""Fitting a clip into a site's limits and a number of bytes, by giving up what a reader misses least."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from gdanim.media.cut import Cut
from gdanim.media.formats import Format
from gdanim.media.sites import Limits

AIM = 0.94  # of the budget, to leave room for a poor estimate
WELL_USED = 0.8  # of the budget
IMPATIENCE = 0.15  # how much less will do after each further encoding


def within(cut: Cut, limits: Limits) -> Cut:
    """The cut with no more pixels and frames than a site takes."""
    if limits.size:
        cut = cut.scaled(min(1, *(most / side for most, side in zip(limits.size, cut.size, strict=True))))
    frames = [limits.frames, limits.pixels and limits.pixels // math.prod(cut.size), len(cut.times)]
    return cut.thinned(min(count for count in frames if count))


def squeeze(cut: Cut, format: Format, size: int, budget: int, encode: Callable[[Cut], int]) -> Cut:
    """Search for the best cut within `budget`, given that `cut` took `size` bytes, which is too many.

    `encode` writes a cut and returns its bytes. The cut returned is the one written last: if none fits,
    the smallest there is.
    """
    ladder = [cut, *_ladder(cut, format)]
    bulks = [_bulk(rung, format) for rung in ladder]
    sizes = {0: size}
    too_large, fits = 0, len(ladder)  # the answer is between these rungs, or is `fits`
    rung = 0
    while fits - too_large > 1:
        between = range(too_large + 1, fits)
        likely = (rung for rung in between if _estimate(bulks, sizes, rung) <= AIM * budget)
        rung = next(likely, between[-1])
        sizes[rung] = encode(ladder[rung])
        too_large, fits = (too_large, rung) if sizes[rung] <= budget else (rung, fits)
        if sizes.get(fits, -math.inf) >= (WELL_USED - IMPATIENCE * (len(sizes) - 2)) * budget:
            break
    if fits in sizes and rung != fits:
        rung = fits
        encode(ladder[rung])
    return ladder[rung]


def losses(full: Cut, cut: Cut) -> list[str]:
    """What `cut` gave up, as phrases."""
    phrases = []
    if len(cut.times) < len(full.times):
        phrases.append(f"{len(cut.times):,} of {len(full.times):,} frames")
    if cut.psnr != full.psnr:
        phrases.append("fewer colours")
    if cut.qp != full.qp:
        phrases.append(f"lower quality (QP {cut.qp})")
    if cut.size != full.size:
        phrases.append("{}x{} pixels instead of {}x{}".format(*cut.size, *full.size))
    return phrases


def _ladder(full: Cut, format: Format) -> Iterator[Cut]:
    """Ever smaller cuts, each several percent below the last."""
    cut = full
    for what, floor in format.sacrifices:
        for fewer in full.with_fewer_glides() if what == "glides" else ():
            if len(fewer.times) < len(cut.times):
                yield (cut := fewer)
        while what == "frames" and len(cut.times) > floor:
            fewer = full.thinned(max(floor, int(len(cut.times) * 0.93)))
            yield (cut := replace(cut, times=fewer.times, delays=fewer.delays))
        while what == "psnr" and cut.psnr > floor:
            yield (cut := replace(cut, psnr=cut.psnr - 2))
        while what == "qp" and cut.qp < floor:
            yield (cut := replace(cut, qp=cut.qp + 1))
        while what == "area" and math.prod(cut.size) > floor:
            width = cut.size[0] * max(0.95, math.sqrt(floor / math.prod(cut.size)))
            yield (cut := replace(cut, size=full.scaled(int(width) / full.size[0]).size))


def _estimate(bulks: list[float], sizes: dict[int, int], rung: int) -> float:
    """The bytes of a rung, from its bulk and the sizes of the nearest rungs that were measured."""
    above = max(known for known in sizes if known < rung)
    below = min((known for known in sizes if known > rung), default=None)
    slope = 1 if below is None else math.log(sizes[below] / sizes[above]) / (bulks[below] - bulks[above])
    return sizes[above] * math.exp(slope * (bulks[rung] - bulks[above]))


def _bulk(cut: Cut, format: Format) -> float:
    """Roughly the log of a cut's bytes, but for a constant. Lines grow less than areas do."""
    frames = format.frame_power * math.log(len(cut.times) + 8)
    return frames + 0.65 * math.log(math.prod(cut.size)) + 0.025 * cut.psnr - 0.06 * cut.qp
