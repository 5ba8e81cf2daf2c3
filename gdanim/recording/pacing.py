"""Which steps become frames. Integers only, so that every machine picks the same ones."""

from collections.abc import Sequence

from gdanim.errors import SceneError
from gdanim.options.runs import MAX_FRAMES


def every_nth(steps: int, every: int) -> tuple[int, ...]:
    _refuse_too_many(steps, every)
    return (*range(0, steps, every), steps)


def paced(steps: int, frames: int) -> tuple[int, ...]:
    """One step a frame at first, then ever longer strides.

    The strides are even, so that a run which zigzags is always caught on the same side and does not strobe.
    """
    if steps < frames:
        return tuple(range(steps + 1))
    singles = min(16, frames // 4)
    pairs = (steps - singles) // 2
    strides = min(frames - 1 - singles, pairs)
    spare = pairs - strides
    later = (singles + 2 * (k + spare * k**3 // strides**3) for k in range(1, strides))
    return (*range(singles + 1), *later, steps)


def among(steps: Sequence[int], every: int | None, frames: int) -> tuple[int, ...]:
    """The frames of a log that has only these steps."""
    if every is None:
        return tuple(steps[index] for index in paced(len(steps) - 1, frames))
    kept = {step // every: step for step in reversed(steps)}  # the first in each stretch
    if len(kept) >= MAX_FRAMES:
        _refuse_too_many(steps[-1], every)
    return tuple(sorted({*kept.values(), steps[-1]}))


def _refuse_too_many(steps: int, every: int) -> None:
    if (frames := -(-steps // every) + 1) > MAX_FRAMES:
        least = -(-steps // (MAX_FRAMES - 1))
        raise SceneError(f"every: {frames:,} frames are past the limit of {MAX_FRAMES:,}. Use --every {least} or more.")
