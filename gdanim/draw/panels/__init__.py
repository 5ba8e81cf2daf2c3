"""The panels, a file each. The module `NAME` has `panel(page, cell, runs)`, which makes a `Panel`.

This list imports none of them, so that options can be checked without matplotlib.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

if TYPE_CHECKING:  # --help reads this list too
    from gdanim.recording.recording import Recording


class Kind(NamedTuple):
    shape: Literal["plot", "strip", "text"]  # a plot wants to be near square, and a strip can be flat
    can_show: Callable[[Recording], bool] = lambda recording: True
    needs: str = ""  # what a recording that it cannot show is lacking
    of_parameters: bool = False  # so runs with different parameters cannot share one
    axes: bool = True
    tall: bool = False  # so the runs stand in one row for as long as they can
    label: str = ""  # of its axes in a figure, if not its name


def _shows_parameters(recording: Recording) -> bool:
    return recording.runs[0].shows_parameters


def _has_a_weight_each(recording: Recording) -> bool:
    fits = [run.fit for run in recording.runs if run.shows_parameters]
    return bool(fits) and all(fit and fit.is_straight and len(fit.weights) == 1 + len(fit.data.x) > 2 for fit in fits)


def _has_accuracy(recording: Recording) -> bool:
    return recording.runs[0].accuracy is not None or recording.runs[0].validation_accuracy is not None


def _has_rates(recording: Recording) -> bool:
    return all(run.rule or np.isfinite(run.rates).any() for run in recording.runs)


OWN = "parameters of its own, and a recorded run or a log keeps none"
RACE, SCORED = "a race in which some run arrives", "data, and no sweep"
PANELS = {
    "fit": Kind("plot", lambda recording: recording.data is not None, "data"),
    "contour": Kind("plot", lambda recording: recording.dimensions == 2, "two parameters or more", True),
    "cost": Kind("strip"),
    "bowl": Kind("plot", lambda recording: recording.dimensions > 0, "a cost that is known off the path", True),
    "surface": Kind("plot", lambda recording: recording.dimensions == 2, "two parameters or more", True, axes=False),
    "equation": Kind("text", _shows_parameters, OWN, axes=False),
    "rate": Kind("strip", _has_rates, "a rate, and a replay has none"),
    "weights": Kind("strip", _shows_parameters, OWN, of_parameters=True),
    "coefficients": Kind("plot", _has_a_weight_each, "one weight for each of several features", tall=True),
    "accuracy": Kind("strip", _has_accuracy, "a y of classes"),
    "network": Kind(
        "plot",
        lambda recording: all(run.fit and run.fit.hidden for run in recording.runs),
        "a network, such as --model net:4",
        axes=False,
    ),
    "arrival": Kind("text", lambda recording: any(run.arrival for run in recording.runs), RACE, axes=False),
    "scores": Kind(
        "text", lambda recording: recording.data is not None and not recording.sweep, SCORED, axes=False, label="cost"
    ),
    "number": Kind("plot", axes=False),
    "outcome": Kind("strip", label="cost"),
}
CHOICES = tuple(name for name in PANELS if name != "outcome")  # a sweep adds that one by itself
