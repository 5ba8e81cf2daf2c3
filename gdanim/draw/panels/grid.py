"""The ticks of a plot, as many as its size has room for, and the grid that they make."""

import numpy as np

from gdanim.draw.page.axes import View
from gdanim.draw.page.geometry import joined
from gdanim.draw.page.marks import Area, Line, Mark
from gdanim.draw.page.ticks import Ticks
from gdanim.draw.part import Page


def x_ticks(page: Page, view: View) -> Ticks:
    for most in range(int(np.clip(view.box.width / 50, 3, 8)), 1, -1):
        ticks = view.x.ticks(most, page.picture.units)
        if sum(page.type.width(label) + 20 for _, label in ticks) < view.box.width:
            break
    return ticks


def y_ticks(page: Page, view: View) -> Ticks:
    most = int(np.clip(view.box.height / (22 if view.y.spacing == "log" else 32), 3, 7))
    ticks = view.y.ticks(most, page.picture.units)
    return ticks if len(ticks) > 1 else view.y.ticks(most + 2, page.picture.units)  # one alone gives no scale


def ground(page: Page, view: View) -> list[Mark]:
    across = [view.place(value, view.y.limits) for value, _ in x_ticks(page, view)]
    up = [view.place(view.x.limits, [value, value]) for value, _ in y_ticks(page, view)]
    theme = page.picture.theme
    return [Area(view.box.corners, theme.plot), Line(page.crisp(joined(across + up)), theme.grid, 1, clip=view.box)]
