"""The panels, a file each. `NAME.panel(sheet, cell)` draws what never moves and returns an update for what does.

This list imports none of them, so that options can be checked without matplotlib.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from gdanim.fit.problem import Problem

Shape = Literal["plot", "strip", "text"]


@dataclass(frozen=True)
class Panel:
    shape: Shape  # a plot wants to be near square, a strip can be flat, and text has no axes
    shows: Callable[[Problem], bool] = lambda problem: True
    needs: str = ""  # what a problem that it cannot show is lacking


PANELS = {
    "fit": Panel("plot", lambda problem: problem.model is not None, "data"),
    "contour": Panel("plot", lambda problem: len(problem.parameters) >= 2, "two parameters or more"),
    "cost": Panel("strip"),
    "bowl": Panel("plot"),
    "surface": Panel("plot", lambda problem: len(problem.parameters) == 2, "exactly two parameters"),
    "equation": Panel("text"),
}
