"""Chooses the panels, and how the runs share them."""

from gdanim.draw.checks import ADDED_TO, OF_THE_FIT, refuse_what_cannot_be_shown
from gdanim.draw.landscape.terrain import Terrain
from gdanim.draw.landscape.window import window_of
from gdanim.draw.look import SIZES
from gdanim.draw.page.axes import span
from gdanim.draw.page.layout import Contents
from gdanim.draw.panels import PANELS
from gdanim.draw.picture import Picture

FLAT = 2.3  # the aspect of a window that wants the width of the page


def contents_of(picture: Picture) -> Contents:
    panels, recording = picture.look.panels or _suitable(picture), picture.recording
    if recording.sweep and "weights" not in panels:
        panels += ("outcome",)
    refuse_what_cannot_be_shown(picture, panels)
    own = (tuple(name for name in panels if _for_each_run(picture, name)) or panels) if picture.in_columns else ()
    one_terrain = recording.one_cost and len({run.scaling for run in recording.runs}) == 1
    alike = tuple(name for name in own if not PANELS[name].of_parameters or (one_terrain and name != "weights"))
    has_numbers = picture.data is not None and not picture.data.y.classes and not picture.look.ylim
    apart = tuple(index for index, each in enumerate(picture.runs) if each.diverges and has_numbers and "fit" in own)
    flat = not own and _flat(picture, panels)
    legend = picture.comparison and not own and "arrival" not in panels
    return Contents(panels, len(picture.runs), own, alike, legend, flat, apart)


def _for_each_run(picture: Picture, panel: str) -> bool:
    """In columns, the runs still share a graph against time, unless each has two lines in it."""
    first = picture.recording.runs[0]
    held_out = panel in ("cost", "accuracy") and first.validation is not None and first.shows_parameters
    return PANELS[panel].shape == "plot" or PANELS[panel].of_parameters or held_out or panel == "scores"


def _flat(picture: Picture, panels: tuple[str, ...]) -> bool:
    if panels[1:] == ("arrival",):
        return True
    if panels[0] != "contour" or picture.data or "equation" in panels:
        return False
    window = window_of(Terrain.of(picture, picture.runs), None)
    return span(window.x) > FLAT * span(window.y)


def _has_a_place(picture: Picture, panel: str) -> bool:
    if panel == "arrival":
        return PANELS[panel].can_show(picture.recording) and picture.shows("verdict") and not picture.in_columns
    return panel != "scores" or picture.in_columns


def _suitable(picture: Picture) -> tuple[str, ...]:
    """The usual panels, and those that the author's other options are for."""
    panels, look = picture.recording.story.panels, picture.look
    panels = tuple(dict.fromkeys(name if _has_a_place(picture, name) else "cost" for name in panels))
    if "arrival" in panels and (look.size[0] <= look.size[1] or _flat(picture, panels)):
        panels = panels[0], "arrival"
    if picture.data and "fit" not in panels and any(getattr(look, option) for option in ("predict", *OF_THE_FIT)):
        panels = ("fit", *panels[1:])
    if "squares" in look.add and "fit" not in panels:
        panels = ("fit", *panels[1:])
    if look.size == SIZES["card"] and picture.in_columns:  # which has room for one row
        panels = panels[:1]
    if look.view and "surface" not in panels:
        panels = ("surface", *(name for name in panels if name not in ("contour", "bowl")))
    if (set(look.add) - set(ADDED_TO) or (look.window and not look.view)) and "contour" not in panels:
        plots = tuple(name for name in panels if name not in ("bowl", "cost"))
        panels = (*plots, "contour", *(["cost"] if "cost" in panels else []))
    return (*panels, "cost") if look.cost_axis and "cost" not in panels else panels
