"""What a scene's picture shows, so that the next chapter and the notes can agree with it."""

import math

from gdanim.draw.animation import picture_of
from gdanim.draw.composition import compose
from gdanim.draw.contents import contents_of
from gdanim.draw.panels.base import Panel
from gdanim.draw.picture import Picture
from gdanim.scene import Scene


def picture(scene: Scene) -> Picture:
    return picture_of(scene.record(), scene, scene.has_sample_data)


def panels(scene: Scene) -> list[Panel]:
    shown = picture(scene)
    return compose(shown, contents_of(shown), scene.size, {}).panels


def limits(panel: Panel) -> tuple[float, ...]:
    """Its left, right, bottom and top at the start, each to a hundredth of its side or finer."""
    sides = (panel.views[0].x.limits, panel.views[0].y.limits)
    return tuple(round(float(end), 2 - math.floor(math.log10(b - a))) for a, b in sides for end in (a, b))
