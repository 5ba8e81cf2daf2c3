"""Divides the page below the header among the panels."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from gdanim.draw.page.geometry import Box
from gdanim.draw.panels import PANELS

MARGIN = 22
CAPTION, TICKS, AXIS_TITLE, HEADING = 27, 22, 20, 27  # heights
GAP = 12  # beside a plot, for the half of a marker or a tick's label that sticks out
LEAST_GUTTER = 20
ROOMY = 150  # a shorter cell puts the title of its x axis in the row of its ticks
SHARES = {"plot": 1.0, "strip": 0.8, "text": 0.55}  # of the room in a run's block
MOST_ABOVE = 3  # runs, of a legend that stands over a lone plot and not beside it
WIDE, UPRIGHT = 2.3, 1.15  # aspects of the page


class Contents(NamedTuple):
    panels: tuple[str, ...]
    runs: int
    own: tuple[str, ...] = ()  # the panels of which each run has its own
    alike: tuple[str, ...] = ()  # those of them whose axes are the same for every run
    legend: bool = False
    flat: bool = False  # the first panel shows something far wider than tall
    apart: tuple[int, ...] = ()  # the runs whose view pulls back, so that they need a y axis of their own


class Cell(NamedTuple):
    panel: str
    run: int | None  # None for all of them
    region: Box  # all that it may draw on
    box: Box  # of the plot
    y_axis: bool = True  # whether it has the labels of its y ticks
    titled: bool = True  # whether its y title and remarks go above it
    numbers: bool = True  # whether live numbers do
    x_title: Box | None = None  # where that is centred; a box with no height for the row of the ticks


class Layout(NamedTuple):
    cells: list[Cell]
    headings: list[Box]  # of each run's column
    legend: Box | None


class Needs(NamedTuple):
    """What the panels and the legend have been found to need."""

    gutters: Mapping[tuple[str, int | None], float]  # left of a plot, for its ticks
    text_height: Callable[[float], float]  # of the equations, at a width
    legend_height: Callable[[float], float]
    legend_width: float
    even: bool  # all get the room of a plot, to match another chapter of a film


def arrange(body: Box, contents: Contents, needs: Needs) -> Layout:
    """`body` reaches the page's right edge but for the margin less `GAP`."""
    return (_by_run if contents.own else _by_panel)(body, contents, needs)


def _by_panel(body: Box, contents: Contents, needs: Needs) -> Layout:
    names, aspect, legend = list(contents.panels), body.width / body.height, None
    side_by_side = aspect > UPRIGHT * 1.2 and not (contents.flat and len(names) <= 3 and aspect < WIDE)
    has_place = any(PANELS[name].shape == "strip" for name in names[1:]) if names[1:] else contents.runs > MOST_ABOVE
    beside = side_by_side and has_place
    if contents.legend and not beside:
        legend, body = _cut(body, needs.legend_height(body.width))
    if not side_by_side:
        return Layout(_in_rows(body, names, needs), [], legend)

    count = len(names) if aspect > WIDE and len(names) <= 4 else min(len(names), 2 if len(names) <= 4 else 3)
    stacks = [names[len(names) * k // count : len(names) * (k + 1) // count] for k in range(count)]
    if [PANELS[name].shape for name in names] == ["plot", "plot", "strip", "strip"] and count == 2:
        stacks = [names[::2], names[1::2]]  # two plots in one column would both be flat
    widths = [max(1.0 if PANELS[name].shape == "plot" or needs.even else 0.8 for name in stack) for stack in stacks]
    widths[0] *= 1.06
    if contents.legend and beside and len(names) == 1:
        beside_width = min(needs.legend_width, 0.4 * body.width)
        stacks, widths = [names, []], [body.width - beside_width, beside_width]
    cells = []
    for stack, column in zip(stacks, _across(body, widths), strict=True):
        if contents.legend and beside and stack is stacks[-1]:
            legend, column = _cut(column.inset(left=10), needs.legend_height(column.width - 10))
            column = column.inset(left=-10)
        gutter = max((needs.gutters.get((name, None), 0) for name in stack), default=0)
        regions = _down(column, _heights(column, [[name] for name in stack], needs))
        indent = 0 if stack is stacks[0] else 10
        for name, region in zip(stack, regions, strict=True):
            cells.append(_cell(name, region.inset(left=indent), gutter, body))
    return Layout(cells, [], legend)


def _in_rows(body: Box, names: Sequence[str], needs: Needs) -> list[Cell]:
    """The first plot across the page, the others in pairs under it, and text last."""
    plots, texts = ([name for name in names if (PANELS[name].shape == "text") == text] for text in (False, True))
    rows = [row for row in (plots[:1], *(plots[k : k + 2] for k in range(1, len(plots), 2)), texts) if row]
    heights = _heights(body, rows, needs, first=1.25 if body.width < UPRIGHT * body.height else 1)
    first_gutter = max(needs.gutters.get((row[0], None), 0) for row in rows)
    cells = []
    for row, strip in zip(rows, _down(body, heights), strict=True):
        boxes = _across(strip, [1.0 if PANELS[name].shape == "plot" else 0.85 for name in row])
        cells.append(_cell(row[0], boxes[0], first_gutter, body))
        if len(row) > 1:
            cells.append(_cell(row[1], boxes[1].inset(left=4), needs.gutters.get((row[1], None), 0), body))
    return cells


def _by_run(body: Box, contents: Contents, needs: Needs) -> Layout:
    """A grid with a block for each run, over a row of the panels that they share."""
    own, runs, cells, headings = contents.own, contents.runs, [], []
    across = _blocks_across(body, contents)
    down = math.ceil(runs / across)
    if shared := [name for name in contents.panels if name not in own]:
        height = (0.34 if down * len(own) == 1 else 0.27) * body.height
        if all(PANELS[name].shape == "text" for name in shared):
            height = min(needs.text_height(body.width), 0.4 * body.height)
        for name, box in zip(shared, _across(body.inset(top=body.height - height), [1.0] * len(shared)), strict=True):
            cells.append(_cell(name, box, needs.gutters.get((name, None), 0), body))
        body = body.inset(bottom=height)

    gutters = {name: max(needs.gutters[name, run] for run in range(runs)) for name in own}
    lying = across == 1  # then a run's panels stand side by side
    alike = set(own) <= set(contents.alike) and not lying  # then only the first column has y axes
    gutters = gutters if lying else dict.fromkeys(own, max(gutters.values()))
    lead = gutters[own[0]] if alike else 0
    heights = [(body.height - AXIS_TITLE - (CAPTION - 4)) / down] * down
    heights[0] += CAPTION - 4  # only the first row has words above its plots
    heights[-1] += AXIS_TITLE
    for row, strip in enumerate(_down(body, heights)):
        blocks = _across(strip.inset(left=lead), [1.0] * across)
        for place, (run, block) in enumerate(zip(range(row * across, runs), blocks, strict=False)):
            heading, block = _cut(block, HEADING)
            headings.append(heading.inset(left=0 if alike or lying else gutters[own[0]]))
            regions = (
                _across(block, [SHARES[PANELS[name].shape] for name in own]) if lying else _stack(block, own, needs)
            )
            for name, region in zip(own, regions, strict=True):
                first, captioned = not (alike and place), row == 0
                if PANELS[name].shape == "text":
                    beside = region.inset(8, 4 if captioned else -18, GAP, 6 + AXIS_TITLE * (row == down - 1))
                    box = beside if lying else region.inset(gutters[name] - lead, 0, GAP)
                    cells.append(Cell(name, run, region.inset(left=-lead * first), box, titled=first and captioned))
                    continue
                titled = row == down - 1 or not (lying or name == own[-1])
                box = region.inset(gutters[name] - lead, CAPTION if captioned else 4, GAP, TICKS + AXIS_TITLE * titled)
                under = Box(box.left, region.bottom - AXIS_TITLE, box.right, region.bottom)
                if alike:
                    under = under._replace(right=strip.right - GAP)
                    region = region.inset(left=-lead if first else -GAP / 2, right=GAP / 2)
                if is_apart := not first and run in contents.apart:
                    box = box.inset(left=max(needs.gutters[each, run] for each in own) - GAP / 2)
                x_title = under if titled and first else None
                y_axis = first or is_apart
                cells.append(Cell(name, run, region, box, y_axis, first and captioned, down == 1, x_title))
    return Layout(cells, headings, None)


def _stack(block: Box, names: Sequence[str], needs: Needs) -> list[Box]:
    """Text has the height that it needs, and the plots share the rest."""
    shares = [0 if PANELS[name].shape == "text" else SHARES[PANELS[name].shape] for name in names]
    text = min(needs.text_height(block.width), 0.4 * block.height) if 0 in shares else 0
    return _down(block, [(block.height - text) * share / sum(shares) if share else text for share in shares])


def _blocks_across(body: Box, contents: Contents) -> int:
    runs = contents.runs
    if body.width < UPRIGHT * body.height:
        return 1 if runs <= 3 or (runs == 4 and len(contents.own) > 1) else 2
    if runs <= (5 if PANELS[contents.own[0]].tall else 4 if len(contents.panels) > 1 else 3):
        return runs
    return math.ceil(runs / (2 if runs <= 8 else 3))


def _cell(name: str, region: Box, gutter: float, body: Box) -> Cell:
    """For all the runs."""
    if PANELS[name].shape == "text":
        level = region.top == body.top and region.width < body.width  # with the plot beside it
        return Cell(name, None, region, region.inset(top=CAPTION if level else 2, right=GAP, bottom=4))
    if not PANELS[name].axes:
        return Cell(name, None, region, region.inset(top=CAPTION, right=GAP))
    roomy = region.height >= ROOMY or region.width < 300
    box = region.inset(max(gutter, LEAST_GUTTER), CAPTION, GAP, TICKS + (AXIS_TITLE if roomy else 2))
    under = Box(box.left, region.bottom - (AXIS_TITLE if roomy else 0), box.right, region.bottom)
    return Cell(name, None, region, box, x_title=under)


def _heights(box: Box, rows: Sequence[Sequence[str]], needs: Needs, first: float = 1) -> list[float]:
    shapes = [{PANELS[name].shape for name in row} for row in rows]
    flat = 1.0 if needs.even else 0.6
    weights = [1.0 if "plot" in each else flat if "strip" in each else 0 for each in shapes]
    if not any(weights):
        return [1.0] * len(rows)
    weights[0] *= first
    text = min(needs.text_height(box.width), box.height * 1.3 / (len(rows) + 0.3)) if 0 in weights else 0
    return [(box.height - text) * weight / sum(weights) or text for weight in weights]


def _cut(box: Box, height: float) -> tuple[Box, Box]:
    return box._replace(bottom=box.top + height), box.inset(top=height)


def _edges(start: float, length: float, weights: Sequence[float]) -> list[tuple[float, float]]:
    return list(pairwise(start + length * part / (sum(weights) or 1) for part in accumulate(weights, initial=0.0)))


def _across(box: Box, weights: Sequence[float]) -> list[Box]:
    return [box._replace(left=left, right=right) for left, right in _edges(box.left, box.width, weights)]


def _down(box: Box, weights: Sequence[float]) -> list[Box]:
    return [box._replace(top=top, bottom=bottom) for top, bottom in _edges(box.top, box.height, weights)]
