"""The steps as guesses on an empty map: a dot for each, with its cost. The contours come up with the last."""

from gdanim.arrays import Array
from gdanim.draw.moment import Moment
from gdanim.draw.page.marks import Area, Dots, Mark
from gdanim.draw.panels import markers
from gdanim.draw.panels.base import Panel, Scenery

MOST_LABELLED = 12


def tries(panel: Panel, scenery: Scenery, moment: Moment, heads: Array) -> list[Mark]:
    picture, theme, box = panel.picture, panel.theme, panel.box
    unseen = min(picture.recording.steps - moment.time, 1)
    marks: list[Mark] = [Area(box.corners, theme.plot, alpha=unseen)] if unseen > 0 else []
    for (styled, state), head in zip(moment.of(panel.runs), heads, strict=True):
        points = scenery.trails[styled].points
        left = points[: state.index + (state.time > state.step)]  # the guesses that it has moved on from
        marks.append(Dots(left, 9, theme.tint(styled.colour, 0.6), theme.ground, 1, clip=box, gid="tries"))
        marks += markers.head(styled, head, box, theme)
        if not picture.shows("numbers"):
            continue
        avoid = [markers.room_of(point) for point in points[:MOST_LABELLED]]
        for point, cost in zip(left[:MOST_LABELLED], styled.run.costs, strict=False):
            if box.contains(*point):
                marks += scenery.space.label(picture.amount(cost), [point], theme.ink, avoid=avoid)
        if state.time == state.step:
            text = f"{picture.cost_title} = {picture.amount(state.cost)}"
            marks += scenery.space.at_marker(text, head, styled.colour, avoid)
    return marks
