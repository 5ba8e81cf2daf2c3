"""The panels, a file each. The module `NAME` has `panel(page, cell, runs)`, which makes a `Panel`.

This list imports none of them, so that options can be checked without matplotlib.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from gdanim.recording.recording import Recording


class Kind(NamedTuple):
    shape: Literal["plot", "strip", "text"]  # a plot wants to be near square, and a strip can be flat
    can_show: Callable[[Recording], bool] = lambda recording: True
    needs: str = ""  # what a recording that it cannot show is lacking
    of_parameters: bool = False  # so runs with different parameters cannot share one
    axes: bool = True
    label: str = ""  # of its axes in a figure, if not its name


RACE, SCORED = "a race in which some run arrives", "data, and no sweep"
PANELS = {
    "fit": Kind("plot", lambda recording: recording.data is not None, "data"),
    "contour": Kind("plot", lambda recording: recording.dimensions == 2, "two parameters or more", True),
    "cost": Kind("strip"),
    "bowl": Kind("plot", lambda recording: recording.dimensions > 0, "a cost that is known off the path", True),
    "surface": Kind("plot", lambda recording: recording.dimensions == 2, "two parameters or more", True, axes=False),
    "equation": Kind("text", axes=False),
    "rate": Kind("strip", lambda recording: all(run.rule for run in recording.runs), "a rate, and a replay has none"),
    "weights": Kind("strip", of_parameters=True),
    "accuracy": Kind("strip", lambda recording: recording.runs[0].accuracy is not None, "a y of classes"),
    "network": Kind(
        "plot",
        lambda recording: all(run.fit and run.fit.hidden for run in recording.runs),
        "a network, such as --model net:4",
        axes=False,
    ),
    "arrival": Kind("text", lambda recording: any(run.arrival for run in recording.runs), RACE, axes=False),
    "scores": Kind("text", lambda recording: recording.data is not None and not recording.sweep, SCORED, axes=False),
    "outcome": Kind("strip", label="cost"),
}
CHOICES = tuple(name for name in PANELS if name != "outcome")  # a sweep adds that one by itself
