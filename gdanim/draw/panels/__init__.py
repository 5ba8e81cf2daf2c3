"""The panels, a file each. The module `NAME` has `panel(page, cell, runs)`, which makes a `Panel`.

This list imports none of them, so that options can be checked without matplotlib.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from gdanim.fit.recording import Recording, Run


class Kind(NamedTuple):
    shape: Literal["plot", "strip", "text"]  # a plot wants to be near square, and a strip can be flat
    shows: Callable[[Run], bool] = lambda run: True
    needs: str = ""  # what a run that it cannot show is lacking
    of_parameters: bool = False  # so runs with different parameters cannot share one
    axes: bool = True
    label: str = ""  # of its axes in a figure, if not its name

    def can_show(self, recording: Recording) -> bool:
        return all(map(self.shows, recording.runs))


PANELS = {
    "fit": Kind("plot", lambda run: run.problem.task is not None, "data"),
    "contour": Kind("plot", lambda run: len(run.problem.parameters) >= 2, "two parameters or more", True),
    "cost": Kind("strip"),
    "bowl": Kind("plot", of_parameters=True),
    "surface": Kind("plot", lambda run: len(run.problem.parameters) == 2, "exactly two parameters", True, axes=False),
    "equation": Kind("text", axes=False),
    "rate": Kind("strip", lambda run: run.setup.optimizer is not None, "a rate, and a replay has none"),
    "weights": Kind("strip", of_parameters=True),
    "outcome": Kind("strip", label="cost"),
}
CHOICES = tuple(name for name in PANELS if name != "outcome")  # a sweep adds that one by itself
