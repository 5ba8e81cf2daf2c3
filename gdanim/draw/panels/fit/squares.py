"""Each error as a true square on the page."""

import numpy as np

from gdanim.arrays import Array, Rows
from gdanim.draw.page.geometry import Box, joined
from gdanim.draw.page.marks import Area, Line, Mark

MOST_SQUARES, STAND_INS = 12, 8


def squared_rows(along: Array) -> Rows:
    """Given each row's place along the x axis: all of a few rows, or else some that are evenly spread."""
    if len(along) <= MOST_SQUARES:
        return np.arange(len(along))
    spots = np.linspace(np.quantile(along, 0.02), np.quantile(along, 0.98), STAND_INS)
    mixed = np.random.RandomState(0).permutation(len(along))  # in a sorted table, the first row at an x is its lowest
    return np.unique(mixed[np.abs(along[mixed] - spots[:, None]).argmin(axis=1)])


def squares(rows: Array, model: Array, colour: str, box: Box) -> list[Mark]:
    """One side joins a row to the model. The square lies towards the middle of the plot, where there is room."""
    inwards = np.where(rows[:, 0] < box.centre[0], 1, -1)
    across = np.outer(inwards * np.abs(model - rows)[:, 1], (1, 0))
    outlines = np.stack([rows, model, model + across, rows + across, rows], axis=1)
    outlines = box.grown(4).clamp(outlines[np.isfinite(outlines).all(axis=(1, 2))])
    fills: list[Mark] = [Area(outline, colour, alpha=0.1, clip=box) for outline in outlines]
    return [*fills, Line(joined(outlines), colour, 1.1, alpha=0.8, clip=box, gid="squares")]
