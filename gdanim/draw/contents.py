"""Chooses the panels, and refuses a look that the recording cannot show."""

import numpy as np

from gdanim.draw.landscape.terrain import Terrain
from gdanim.draw.landscape.window import window_of
from gdanim.draw.page.axes import span
from gdanim.draw.page.layout import Contents
from gdanim.draw.panels import CHOICES, PANELS
from gdanim.draw.picture import Picture
from gdanim.draw.runs import naming
from gdanim.errors import SceneError
from gdanim.fit.models import Linear
from gdanim.fit.predictions import question

THIN = 6  # a valley that is so many times as long as it is wide has stripes for contours
FLAT = 2.3  # the aspect of a window that wants the width of the page


def contents_of(picture: Picture) -> Contents:
    look, recording = picture.look, picture.recording
    panels = look.panels or _suitable(picture)
    if recording.sweep and "weights" not in panels:
        panels += ("outcome",)
    _check(picture, panels)
    own: tuple[str, ...] = ()
    if picture.in_columns:
        held_out = recording.runs[0].validation is not None
        own = tuple(
            name
            for name in panels
            if PANELS[name].shape == "plot" or PANELS[name].of_parameters or (name == "cost" and held_out)
        )
        own = own or panels
    one_terrain = len({run.problem for run in recording.runs}) == 1
    alike = tuple(name for name in own if (one_terrain and name != "weights") or not PANELS[name].of_parameters)
    flat = False
    if panels[0] == "contour" and picture.problem.function and not own and "equation" not in panels:
        window = window_of(Terrain.of(picture, picture.runs), None)
        flat = span(window.x) > FLAT * span(window.y)
    return Contents(panels, len(picture.runs), own, alike, picture.has_legend, flat)


def _suitable(picture: Picture) -> tuple[str, ...]:
    panels, look = _usual(picture), picture.look
    if look.view and "surface" not in panels:
        panels = ("surface", *(name for name in panels if name not in ("contour", "bowl")))
    if (look.add or (look.window and not look.view)) and "contour" not in panels:
        panels = (*(name for name in panels[:-1] if name != "bowl"), "contour", panels[-1])
    return panels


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
    about_the_fit = picture.look.predict or picture.look.residuals or names & {"cost", "model"}
    return "fit" if about_the_fit or (not plane and (features == 1 or not linear)) else terrain, "cost"


def _contours_would_mislead(picture: Picture) -> bool:
    """In a thin valley they are stripes, and in a round bowl an overshoot hides in its own track."""
    terrain = Terrain.of(picture, picture.runs)
    if len(terrain.anchor) == 1 or terrain.unit_ring is None:
        return len(terrain.anchor) == 1
    long, short = np.linalg.svd(terrain.unit_ring, compute_uv=False)
    return not 1.3 * short < long < THIN * short


def _check(picture: Picture, panels: tuple[str, ...]) -> None:
    look, recording = picture.look, picture.recording
    for name in panels:
        if not PANELS[name].can_show(recording):
            others = ", ".join(other for other in CHOICES if PANELS[other].can_show(recording))
            asked = "panels" if look.panels else "view" if name == "surface" else "add" if look.add else "window"
            raise SceneError(f"{asked}: {name} needs {PANELS[name].needs}. This problem can show {others}.")
        if PANELS[name].of_parameters and not recording.one_set_of_parameters and not picture.in_columns:
            raise SceneError(
                f"panels: the models have different parameters, so they cannot share {name}. Use --compare columns."
            )
    for option, takers in (("add", ["contour"]), ("window", ["contour", "surface"]), ("view", ["surface"])):
        if getattr(look, option) and not set(takers) & set(panels):
            raise SceneError(f"{option}: it is for the panel {' or '.join(takers)}. Add that to --panels.")
    if "velocity" in look.add and all(run.trajectory.velocities is None for run in recording.runs):
        raise SceneError("add: no optimizer here has a velocity. Add --optimizer momentum, nesterov or adam.")
    if recording.sweep and (look.smooth or look.compare or set(look.add) - {"field"}):
        option = "smooth" if look.smooth else "compare" if look.compare else "add"
        raise SceneError(f"{option}: each frame of a sweep is one whole run, so this has nothing to act on.")
    if len(look.color) not in (0, 1, runs := 1 if recording.sweep else len(recording.runs)):
        raise SceneError(
            f"color: {len(look.color)} colours for {runs} run{'s' * (runs > 1)}. Give one for all, or one for each."
        )
    if (late := max(look.note, default=0)) > recording.steps:
        raise SceneError(f"note: there is no step {late:,}. The last is {recording.steps:,}.")
    if picture.data and look.predict:
        question(picture.data, look.predict)
    if look.cost_axis == "log" and any(run.costs.min() < 0 for run in recording.runs):
        raise SceneError("cost_axis: log cannot show a cost below zero. Use --cost-axis linear.")
