"""Which units of a network are drawn, and where."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array, Rows
from gdanim.draw.page.geometry import Box

MOST_UNITS, FEW_UNITS = 8, 4  # a layer of more than the first shows only the second
LEAST_SIDE, MOST_SIDE = 17, 132  # of a unit, in points
LEAST_COLUMN = 95  # a unit and its lines
FILL = 0.86  # of the height that a unit has to itself
MORE = 22  # the height of the words that count the units left out


class Stack(NamedTuple):
    layer: int  # the inputs are 0
    units: Rows  # those that are drawn
    boxes: list[Box]
    left_out: int

    @property
    def middle(self) -> float:
        return self.boxes[0].centre[0]


def columns_of(box: Box, matrices: Sequence[Array], input_width: float, most_side: float = MOST_SIDE) -> list[Stack]:
    """Of a large network: the first and the last layers, and in each the units with the largest weights."""
    strengths = [np.abs(matrix[:, 1:]).sum(axis=0) for matrix in matrices] + [np.ones(len(matrices[-1]))]
    layers, room = list(range(len(strengths))), box.width - input_width
    while len(layers) > 4 and room / (len(layers) - 1) < LEAST_COLUMN:
        del layers[-3]
    chosen = [_strongest(strengths[layer], box.height) for layer in layers]
    left_out = [len(strengths[layer]) - len(units) for layer, units in zip(layers, chosen, strict=True)]
    heights = [box.height - MORE * bool(count) for count in left_out]
    pitches = [height / len(units) for height, units in zip(heights, chosen, strict=True)]

    widest = min(0.52 * room / (len(layers) - 1), most_side)
    hidden = min(widest, FILL * min(pitches[1:-1]))  # so that all the hidden units are alike
    sides = [
        min(input_width, 46, FILL * pitches[0]),
        *[hidden] * (len(layers) - 2),
        min(widest, FILL * pitches[-1], 2.2 * hidden),
    ]
    widths = [input_width, *sides[1:]]
    gap, left, columns = (box.width - sum(widths)) / (len(layers) - 1), box.left, []
    for k, layer in enumerate(layers):
        count, side = len(chosen[k]), sides[k]
        pitch = min(pitches[k], 0.36 * box.height if k == 0 else 1.5 * side + 24)
        tops = box.top + (heights[k] - side) / 2 + pitch * (np.arange(count) - (count - 1) / 2)
        boxes = [Box(left, top, left + widths[k], top + side) for top in tops.tolist()]
        columns.append(Stack(layer, chosen[k], boxes, left_out[k]))
        left += widths[k] + gap
    return columns


def _strongest(strengths: Array, height: float) -> Rows:
    if len(strengths) <= min(MOST_UNITS, FILL * height / LEAST_SIDE):
        return np.arange(len(strengths))
    count = int(np.clip(FILL * (height - MORE) / (1.4 * LEAST_SIDE), 1, FEW_UNITS))
    return np.sort(np.argsort(-strengths, kind="stable")[:count])


def wires(before: Stack, after: Stack) -> Array:
    """An S-curve for each weight, by the unit that it enters and the one that it leaves. They fan out at both ends."""

    def ends(column: Stack, others: int) -> Array:
        spread = min(0.4 * column.boxes[0].height, 7 * (others - 1))
        return np.add.outer([box.centre[1] for box in column.boxes], np.linspace(-0.5, 0.5, others) * spread)

    starts, stops = ends(before, len(after.units)).T[..., None], ends(after, len(before.units))[..., None]
    t = np.linspace(0, 1, 24)
    left, right = before.boxes[0].right, after.boxes[0].left
    x = left + (right - left) * (1.5 * t - 1.5 * t**2 + t**3)  # a Bézier curve that is level at both ends
    y = starts + (stops - starts) * (3 * t**2 - 2 * t**3)
    return np.stack(np.broadcast_arrays(x, y), axis=-1)
