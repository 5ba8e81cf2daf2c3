"""The markers of any plot: where a run is, where it started, and the minima that it is bound for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.marks import Dots, Mark, arrowhead
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.theme import Theme
from gdanim.recording.run import State

HEAD, START, CROSS, HALO = 13, 10, 14, 6  # sizes


def head(styled: StyledRun, point: Array, box: Box, theme: Theme) -> list[Mark]:
    """The run's marker or, if that is off the chart, an arrowhead at the edge that points to it."""
    if box.grown(1).contains(*point):
        return [Dots(point[None], HEAD, styled.colour, theme.ground, 1.5, styled.shape, gid="head")]
    if np.isnan(point).any():
        return []
    return [pointer(*box.grown(-2).way_out(np.array(box.centre), point), styled.colour)]


def has_ended(styled: StyledRun, state: State) -> bool:
    return state.step >= (styled.run.arrival or styled.run.last) or styled.times[state.index] >= styled.at_rest


def halos(shown: Sequence[tuple[StyledRun, State]], heads: Array, box: Box) -> list[Mark]:
    """A ring for each run that has ended under the markers of others, so that all which end on one spot are seen."""
    ended = [index for index, each in enumerate(shown) if has_ended(*each)]
    marks: list[Mark] = []
    for place, index in enumerate(ended[:-1], 1):
        later = heads[ended[place:]]
        if len(covers := later[np.hypot(*(later - heads[index]).T) < HEAD / 3]):
            size, colour = HEAD + 1 + HALO * len(covers), shown[index][0].colour
            marks.append(Dots(covers[-1:], size, None, colour, 2, clip=box, gid="halo"))
    return marks


def head_of_graph(styled: StyledRun, point: Array, box: Box, theme: Theme, colour: str) -> list[Mark]:
    """The same where the height is a value, so that off the chart means above or below."""
    if box.grown(1).contains(*point):
        return [Dots(point[None], HEAD - 1, colour, theme.ground, 1.5, styled.shape, gid="head")]
    if np.isnan(point).any():
        return []
    tip = box.inset(7, 1, 7, 1).clamp(point)
    return [pointer(tip, np.array([0, 1 if point[1] > box.bottom else -1]), colour)]


def pointer(tip: Array, heading: Array, colour: str) -> Mark:
    return replace(arrowhead(tip, heading, HEAD + 1, colour), gid="off the chart")


def room_of(point: Array) -> Box:
    """That a marker takes, for labels to keep clear of."""
    return Box.around(float(point[0]), float(point[1]), HEAD // 2)


def start(point: Array, colour: str, box: Box, theme: Theme) -> list[Mark]:
    return [Dots(point[None], START, theme.ground, colour, 2, gid="start")] if box.contains(*point) else []


def crosses(points: Array, colour: str, box: Box) -> list[Mark]:
    inside = points[box.holds(points)]
    return [Dots(point[None], CROSS, colour, shape="minimum", gid="optimum") for point in inside]
