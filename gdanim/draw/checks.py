"""Refuses a look that the recording cannot show, and tells of what a picture leaves out."""

from gdanim.draw.panels import CHOICES, PANELS
from gdanim.draw.picture import Picture
from gdanim.draw.style.fonts import misordered
from gdanim.errors import SceneError
from gdanim.recording.fit import question

OF_THE_FIT = ("residuals", "xlim", "ylim", "xlabel", "ylabel")  # where the problem is a table
ADDED_TO = {"squares": "fit"}  # all else is added to the contours
TAKERS = {"window": ("contour", "surface"), "view": ("surface",)}


def refuse_what_cannot_be_shown(picture: Picture, panels: tuple[str, ...]) -> None:
    look, recording = picture.look, picture.recording
    picture.vocabulary.refuse_unknown()
    for name in panels:
        _refuse_panel(picture, name)
    for option, takers in TAKERS.items():
        if getattr(look, option) and not set(takers) & set(panels):
            raise SceneError(f"{option}: it is for the panel {' or '.join(takers)}. Add that to --panels.")
    for added in look.add:
        if (taker := ADDED_TO.get(added, "contour")) not in panels:
            raise SceneError(f"add: {added} is for the panel {taker}. Add that to --panels.")
    if "squares" in look.add and picture.data and picture.data.y.classes:
        raise SceneError("add: squares are for a y of numbers. To see the errors of classes, use --residuals.")
    if {"field", "components"} & set(look.add) and not recording.runs[0].shows_parameters:
        raise SceneError("add: a recorded run has no gradients, so it has no field and no components.")
    if "velocity" in look.add and all(run.trajectory.velocities is None for run in recording.runs):
        raise SceneError("add: no optimizer here has a velocity. Add --optimizer momentum, nesterov or adam.")
    if "basins" in look.add:
        _refuse_basins(picture)
    of_steps = {"smooth": look.smooth, "compare": look.compare, "add": set(look.add) - {"field", "squares"}}
    if recording.sweep and (given := [option for option, value in of_steps.items() if value]):
        raise SceneError(f"{given[0]}: each frame of a sweep is one whole run, so this has nothing to act on.")
    if len(look.color) not in (0, 1, runs := recording.runs_at_once):
        counted = f"{runs} runs" if runs > 1 else "1 run"
        raise SceneError(f"color: {len(look.color)} colours for {counted}. Give one for all, or one for each.")
    if (late := max(look.note, default=0)) > recording.steps:
        raise SceneError(f"note: there is no step {late:,}. The last is {recording.steps:,}.")
    if picture.data and look.predict:
        question(picture.data, look.predict)
    if look.cost_axis == "log" and any(run.costs.min() < 0 for run in recording.runs):
        raise SceneError("cost_axis: log cannot show a cost below zero. Use --cost-axis linear.")


def _refuse_basins(picture: Picture) -> None:
    runs, story = picture.recording.runs, picture.recording.story
    if any(run.rule is None for run in runs):
        raise SceneError("add: basins are found by taking steps from every place, and a replay has no rule for them.")
    if any(run.no_optimum not in (None, "tied", "unsure") for run in runs):
        raise SceneError("add: basins need minima that stand apart, and this model has none.")
    if (
        picture.comparison
        and not picture.in_columns
        and (others := [name for name in (*story.names, *story.details) if name != "start"])
    ):
        raise SceneError(
            f"add: basins change with {others[0]}, so these runs have none in common. Use --compare columns."
        )


def _refuse_panel(picture: Picture, name: str) -> None:
    look, recording, kind = picture.look, picture.recording, PANELS[name]
    if not kind.can_show(recording):
        others = ", ".join(other for other in CHOICES if PANELS[other].can_show(recording))
        asked = "panels" if look.panels else "view" if name == "surface" else "add" if look.add else "window"
        raise SceneError(f"{asked}: {name} needs {kind.needs}. This problem can show {others}.")
    if name in ("network", "scores") and picture.comparison and not picture.in_columns:
        raise SceneError(f"panels: {name} shows one run at a time. Use --compare columns.")
    if kind.of_parameters and not recording.one_set_of_parameters and not picture.in_columns:
        raise SceneError(f"panels: models with different parameters cannot share {name}. Use --compare columns.")


def notes_on(picture: Picture, panels: tuple[str, ...]) -> tuple[str, ...]:
    """Sentences for the author. A scene may keep an option for a panel that one of its figures leaves out."""
    look, notes = picture.look, []
    takers = dict.fromkeys(OF_THE_FIT if picture.data else ("residuals",), "fit") | {"cost_axis": "cost"}
    for option, panel in takers.items():
        if getattr(look, option) and panel not in panels:
            instead = " To frame contour or surface, use window." if option in ("xlim", "ylim") else ""
            notes.append(f"{option} is for the panel {panel}, which is not shown.{instead}")
    if missing := picture.fonts.missing(picture.own_texts):
        notes.append(f"No font here has {' '.join(missing)}, so the picture shows a box instead.")
    if misordered(picture.own_texts):
        notes.append("Text that runs from right to left is drawn backwards. It needs matplotlib 3.11 or later.")
    return tuple(notes)
