"""The picture of a penalty: its best point is where a contour of the error touches a contour of the penalty."""

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.page.labels import Space
from gdanim.draw.page.marks import DASHED, Area, Line, Mark
from gdanim.draw.picture import Picture


def touching(picture: Picture, shape: Array, contour: Array, colour: str, space: Space, named: bool) -> list[Mark]:
    """The two outlines, on the page. Each has its name beside it."""
    box, muted = space.box, picture.theme.muted
    marks: list[Mark] = [
        Area(shape, colour, alpha=0.13, clip=box),
        Line(shape, colour, 1.5, clip=box, gid="penalty"),
        Line(contour, muted, 1.4, DASHED, clip=box, gid="touching"),
    ]
    if not named:
        return marks
    space.add_line(shape, 3)
    space.add_line(contour, 3)
    for key, line, ink in (("same penalty", shape, colour), ("same error", contour, muted)):
        spots = line[box.holds(line)]
        spots = spots[np.argsort(spots[:, 1])][:: len(spots) // 16 + 1]
        marks += space.label(picture.say(key), spots, ink, gaps=(6, 10), most_crowd=6)
    return marks


def is_closed(shape: Array) -> bool:
    """And not a band, as it is along an intercept."""
    short, long = np.sort(np.ptp(shape, axis=0))
    return bool(long < 100 * short)
