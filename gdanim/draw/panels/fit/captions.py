"""Words beside the lines of a fit."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.labels import Space
from gdanim.draw.page.marks import Line, Mark
from gdanim.draw.picture import Picture

BESIDE = ((1, 1), (-1, -1), (-1, 1), (1, -1))  # the sides of a line that its label may take
CLEAR = 24  # points from any other line, so that it is plain which one a label is for
MOST_SWINGS = 3


def along(line: Array, box: Box) -> Array:
    """Places for a line's label, from its ends inwards."""
    x = box.left + box.width * (0.5 + np.outer(np.linspace(0.42, 0, 11), (1, -1)).ravel())
    return np.column_stack([x, np.interp(x, *line.T)])


def reach_of(line: Array, box: Box) -> Box:
    """The part of the plot's width in which the line is seen."""
    across = np.linspace(line[0, 0], line[-1, 0], 50)
    seen = across[box.holds(np.column_stack([across, np.interp(across, *line.T)]))]
    return box._replace(left=seen[0], right=seen[-1]) if len(seen) else box


def of_swings(picture: Picture, space: Space, lines: Mapping[int, tuple[float, Array]], colour: str) -> list[Mark]:
    """`lines` has the time and the line of each step of a diverging run, from the last back."""
    places, last = {step: along(line, space.box) for step, (_, line) in lines.items()}, max(lines)
    marks: list[Mark] = []
    for step in (step for step in lines if step > last - MOST_SWINGS):
        gaps = [np.abs(other - places[step])[:, 1] for each, other in places.items() if each != step]
        spots = places[step] if step == last or not gaps else places[step][np.min(gaps, axis=0) > CLEAR]
        text, is_last = picture.say("at step", step=f"{step:,}"), step == last
        labels = space.label(text, spots, colour, bold=is_last, gaps=(7,), sides=BESIDE, most_crowd=6 if is_last else 2)
        marks += [replace(label, since=lines[step][0]) for label in labels]
    return marks


def boxes_along(marks: list[Mark], box: Box) -> list[Box]:
    """That cover the models' lines, for a passing label to avoid."""
    curves = [line.points for line in marks if isinstance(line, Line) and line.gid == "model"]
    across = np.arange(box.left, box.right, 12)
    return [Box.around(x, y, 2) for curve in curves for x, y in zip(across, np.interp(across, *curve.T), strict=True)]
