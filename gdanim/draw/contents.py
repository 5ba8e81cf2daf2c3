"""Chooses the panels, and how the runs share them."""

import numpy as np

from gdanim.draw.checks import OF_THE_FIT, refuse_what_cannot_be_shown
from gdanim.draw.landscape.terrain import Terrain
from gdanim.draw.landscape.window import window_of
from gdanim.draw.page.axes import span
from gdanim.draw.page.layout import Contents
from gdanim.draw.panels import PANELS
from gdanim.draw.picture import Picture
from gdanim.draw.runs import naming
from gdanim.fit.models import Linear
from gdanim.options.look import SIZES

THIN = 6  # a valley that is so many times as long as it is wide has stripes for contours
FLAT = 2.3  # the aspect of a window that wants the width of the page


def contents_of(picture: Picture) -> Contents:
    panels, recording = picture.look.panels or _suitable(picture), picture.recording
    if recording.sweep and "weights" not in panels:
        panels += ("outcome",)
    refuse_what_cannot_be_shown(picture, panels)
    own = (tuple(name for name in panels if _for_each_run(picture, name)) or panels) if picture.in_columns else ()
    one_terrain = len({run.problem for run in recording.runs}) == 1
    alike = tuple(name for name in own if not PANELS[name].of_parameters or (one_terrain and name != "weights"))
    return Contents(panels, len(picture.runs), own, alike, picture.has_legend, flat=not own and _flat(picture, panels))


def _for_each_run(picture: Picture, panel: str) -> bool:
    """In columns, the runs still share a graph against time, unless each has two lines in it."""
    held_out = panel == "cost" and picture.recording.runs[0].validation is not None
    return PANELS[panel].shape == "plot" or PANELS[panel].of_parameters or held_out


def _flat(picture: Picture, panels: tuple[str, ...]) -> bool:
    if panels[0] != "contour" or picture.data or "equation" in panels:
        return False
    window = window_of(Terrain.of(picture, picture.runs), None)
    return span(window.x) > FLAT * span(window.y)


def _suitable(picture: Picture) -> tuple[str, ...]:
    """The usual panels, and those that the author's other options are for."""
    panels, look = _usual(picture), picture.look
    if look.size == SIZES["card"] and picture.in_columns:  # which has room for one row
        panels = panels[:1]
    if look.view and "surface" not in panels:
        panels = ("surface", *(name for name in panels if name not in ("contour", "bowl")))
    if (look.add or (look.window and not look.view)) and "contour" not in panels:
        plots = tuple(name for name in panels if name not in ("bowl", "cost"))
        panels = (*plots, "contour", *(["cost"] if "cost" in panels else []))
    return (*panels, "cost") if look.cost_axis and "cost" not in panels else panels


def _usual(picture: Picture) -> tuple[str, ...]:
    recording, task, count = picture.recording, picture.problem.task, len(picture.problem.parameters)
    terrain = "bowl" if count == 1 else "contour"
    if task is None:
        return terrain, "cost"
    linear, features = isinstance(task.model, Linear), len(task.data.x)
    if recording.sweep in ("l1", "l2"):
        return ("fit", "weights") if recording.runs[0].validation is None else ("fit", "cost")
    if not recording.one_set_of_parameters:
        return "fit", "cost"
    whitened = any(run.problem.scaling == "whiten" for run in recording.runs)  # then its axes mean nothing simple
    plane = count <= 2 or (linear and count == 3 and features == 2 and not whitened)
    if len(picture.runs) == 1:
        weights = linear and task.model.heads == 1 and features == count - 1 and 3 < count <= 9
        return ("fit", terrain, "cost") if plane else ("fit", "weights", "cost") if weights else ("fit", "cost")
    names = set(naming(recording))
    if picture.in_columns and names == {"lr"} and count <= 2 and not picture.look.residuals:
        return "fit", "bowl" if _contours_would_mislead(picture) else "contour"
    if names & {"l1", "l2"}:
        return ("contour", "cost") if count == 3 and plane else ("fit", "cost")
    asked = any(getattr(picture.look, option) for option in ("predict", *OF_THE_FIT))
    about_the_fit = asked or names & {"cost", "model"}
    return "fit" if about_the_fit or (not plane and (features == 1 or not linear)) else terrain, "cost"


def _contours_would_mislead(picture: Picture) -> bool:
    """In a thin valley they are stripes, and in a round bowl an overshoot hides in its own track."""
    terrain = Terrain.of(picture, picture.runs)
    if len(terrain.anchor) == 1 or terrain.unit_ring is None:
        return len(terrain.anchor) == 1
    long, short = np.linalg.svd(terrain.unit_ring, compute_uv=False)
    return not 1.3 * short < long < THIN * short
