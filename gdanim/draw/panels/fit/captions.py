"""Words beside the lines of a fit."""

from dataclasses import replace
from functools import partial

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.labels import Space
from gdanim.draw.page.marks import Line, Mark, Text
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun

SAMPLE = 29  # points, that a line in a key takes


def _along(line: Array, box: Box) -> Array:
    """Places for a line's label, from its ends inwards."""
    x = box.left + box.width * (0.5 + np.outer(np.linspace(0.42, 0, 11), (1, -1)).ravel())
    return np.column_stack([x, np.interp(x, *line.T)])


def with_sample(text: Text, colour: str, dashes: tuple[float, float] | None = None) -> list[Mark]:
    """A key: the name of a line, after a piece of it."""
    ends = np.array([(text.x - SAMPLE, text.y - 5), (text.x - 5, text.y - 5)])
    return [Line(ends, colour, 1.3, dashes), text]


def of_last_swing(picture: Picture, space: Space, line: Array, styled: StyledRun) -> list[Mark]:
    """The step of the last line that is drawn of a diverging run. It says more where that crosses no other line."""
    short, long = (picture.say(key, step=f"{styled.run.steps[styled.gone]:,}") for key in ("at step", "last drawn"))
    label = partial(space.label, anchors=_along(line, space.box), colour=styled.colour, gaps=(7,))
    return [replace(text, since=styled.times[styled.gone]) for text in label(long, most_crowd=2) or label(short)]


def boxes_along(marks: list[Mark], box: Box) -> list[Box]:
    """That cover the models' lines, for a passing label to avoid."""
    curves = [line.points for line in marks if isinstance(line, Line) and line.gid == "model"]
    across = np.arange(box.left, box.right, 12)
    return [Box.around(x, y, 2) for curve in curves for x, y in zip(across, np.interp(across, *curve.T), strict=True)]
