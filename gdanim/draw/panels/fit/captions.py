"""Words beside the lines of a fit."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.labels import SIDES, Space
from gdanim.draw.page.marks import DASHED, Area, Line, Mark, Text
from gdanim.draw.picture import Picture

BESIDE = ((1, 1), (-1, -1), (-1, 1), (1, -1))  # the sides of a line that its label may take
CLEAR = 24  # points from any other line, so that it is plain which one a label is for
MOST_SWINGS = 3
SAMPLE = 24  # points, of a line in a key


def along(line: Array, box: Box) -> Array:
    """Places for a line's label, from its ends inwards."""
    x = box.left + box.width * (0.5 + np.outer(np.linspace(0.42, 0, 11), (1, -1)).ravel())
    return np.column_stack([x, np.interp(x, *line.T)])


def best_fit(picture: Picture, space: Space) -> list[Mark]:
    """A key in a corner. Beside its line, the name would be taken for that of the model or the rows."""
    words = space.corner(picture.say("best fit"), picture.theme.muted, lead=SAMPLE + 5)
    return [mark for text in words if isinstance(text, Text) for mark in _with_sample(picture, text)]


def _with_sample(picture: Picture, text: Text) -> list[Mark]:
    ends = np.array([(text.x - 5 - SAMPLE, text.y - 5), (text.x - 5, text.y - 5)])
    patch = text.box._replace(left=ends[0, 0]).grown(2)
    return [Area(patch.corners, picture.theme.plot), Line(ends, picture.theme.ink, 1.3, DASHED), text]


def of_swings(picture: Picture, space: Space, lines: Mapping[int, tuple[float, Array]], colour: str) -> list[Mark]:
    """`lines` has the time and the line of each step of a diverging run, from the last back."""
    places, last = {step: along(line, space.box) for step, (_, line) in lines.items()}, max(lines)
    marks: list[Mark] = []
    for step in (step for step in lines if step > last - MOST_SWINGS):
        gaps = [np.abs(other - places[step])[:, 1] for each, other in places.items() if each != step]
        spots = places[step] if step == last or not gaps else places[step][np.min(gaps, axis=0) > CLEAR]
        short, long = (picture.say(key, step=f"{step:,}") for key in ("at step", "last drawn"))
        label = partial(space.label, anchors=spots, colour=colour, gaps=(7,), sides=BESIDE, most_crowd=2)
        # The last line is always named, and says more where that crosses no other.
        labels = (label(long) or label(short, sides=SIDES, most_crowd=np.inf)) if step == last else label(short)
        marks += [replace(label, since=lines[step][0]) for label in labels]
    return marks


def boxes_along(marks: list[Mark], box: Box) -> list[Box]:
    """That cover the models' lines, for a passing label to avoid."""
    curves = [line.points for line in marks if isinstance(line, Line) and line.gid == "model"]
    across = np.arange(box.left, box.right, 12)
    return [Box.around(x, y, 2) for curve in curves for x, y in zip(across, np.interp(across, *curve.T), strict=True)]
