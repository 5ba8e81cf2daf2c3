"""Which earlier places of a model stay in the picture, so that a still tells the story."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.page.geometry import Box
from gdanim.draw.runs import StyledRun

MOST_LINES, MOST_CURVES = 7, 3  # curves cross one another, and soon make a tangle
MOST_SWINGS = 5
APART = 1 / 14  # of the plot's height
FIRST, LATER = 17, 44  # how many points of a path are considered


class Ghost(NamedTuple):
    since: float
    w: Array
    strength: float  # from 0 to 1; the newest is the strongest


def ghosts_of(styled: StyledRun, trace: Callable[[Array], Array], box: Box, most: int) -> list[Ghost]:
    """Those that are in view, and clear of one another and of where the run ends. `trace` places a model."""
    run, last = styled.run, min(styled.gone, len(styled.times) - 1)
    later = np.geomspace(1, last + 1, LATER).round().astype(int) - 1
    rows = sorted({*range(min(FIRST, last)), *later.tolist(), *range(max(last - 4, 0), last)} - {last})
    reach, kept = box.grown(box.height / 3), []
    seen = [reach.clamp(np.nan_to_num(trace(run.path[last])))]
    for row in rows[::-1] if styled.diverges else rows:  # its last swings are the ones to see
        points = reach.clamp(np.nan_to_num(trace(run.path[row])))
        is_apart = all(np.abs(points - other).max() > APART * box.height for other in seen)
        if is_apart and box.grown(1).holds(points).mean() > 0.4:
            kept.append(row)
            seen.append(points)
    chosen = np.unique(np.linspace(0, len(kept) - 1, min(most, len(kept))).round().astype(int))
    rows = sorted(kept[: min(most, MOST_SWINGS)] if styled.diverges else [kept[index] for index in chosen])
    since = np.nextafter(styled.times, np.inf)  # once the model has moved on
    return [Ghost(float(since[row]), run.path[row], rank / len(rows)) for rank, row in enumerate(rows, 1)]
