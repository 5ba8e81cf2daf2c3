"""Classes over one feature: their rows lie in bands, outside the range of probabilities."""

import numpy as np

from gdanim.arrays import Array, Rows
from gdanim.draw.page.axes import Axis
from gdanim.draw.page.geometry import Box, scatter
from gdanim.draw.page.marks import Area, Mark
from gdanim.draw.panels.base import Scenery
from gdanim.draw.panels.fit.rows import RowsPanel

BAND = 0.13  # of the probability axis: the rows of a class are spread over this, so that they do not merge
ROOM_FOR_ENDS = 220  # points: a lower plot has no room for 0 and 1 beside the names of the bands
TICKS = ((0.0, "0"), (0.5, "0.5"), (1.0, "1"))


def axis(panel: RowsPanel) -> Axis:
    """It names the bands of two classes, or their rows would read as probabilities past 0 and 1."""
    if len(panel.classes) > 2:
        return Axis((-2 * BAND - 0.06, 1.06), names=TICKS)
    low, high = (panel.type.shortened(f"y = {name}" if name.isdigit() else name, 90) for name in panel.classes)
    ticks = TICKS if panel.box.height > ROOM_FOR_ENDS else TICKS[1:2]
    return Axis((-BAND - 0.06, 1.06 + BAND), names=((-0.04 - BAND / 2, low), *ticks, (1.04 + BAND / 2, high)))


def heights(y: Array, rows: Rows, classes: int) -> Array:
    if classes == 2:
        return y + (2 * y - 1) * (0.02 + BAND * scatter(rows))
    return -0.03 - 2 * BAND * (y + 0.8 * scatter(rows)) / classes


def strips(panel: RowsPanel, scenery: Scenery) -> list[Mark]:
    """Under the rows of two classes."""
    if len(panel.classes) != 2:
        return []
    view, box = scenery.view, panel.box
    for height in (-BAND, 1 + BAND):  # words in a band would seem to name it
        scenery.space.add_line(view.place(view.x.limits, [height, height]), 3)
    (left, top), (right, bottom) = view.place(view.x.limits, [1.015, -0.015])
    parts = Box(left, bottom, right, box.bottom), Box(left, box.top, right, top)
    return [
        Area(part.corners, panel.theme.tint(panel.class_style(k)[0], 0.13), clip=box) for k, part in enumerate(parts)
    ]


def names(panel: RowsPanel, scenery: Scenery, points: Array) -> list[Mark]:
    """Of three or more classes, beside the ends of their bands."""
    marks: list[Mark] = []
    box, is_named = panel.box, len(panel.classes) > 2 and panel.labelled
    for index, name in enumerate(panel.classes if is_named else ()):
        if len(own := points[panel.y == index]):
            y = np.clip(own[:, 1].mean(), box.top + 12, box.bottom - 12)
            spots = [(x, y) for x in (own[:, 0].min(), own[:, 0].max(), box.left, box.right)]
            colour = panel.class_style(index)[0]
            marks += scenery.space.label(name, spots, colour, bold=True, gaps=(8,), sides=((-1, 0), (1, 0)))
    return marks
