"""What a scene's picture shows, so that the next chapter and the notes can agree with it."""

import math
from collections.abc import Iterable
from functools import partial

import numpy as np

from gdanim.draw.composition import Composition, compose
from gdanim.draw.contents import contents_of
from gdanim.draw.hypothesis import YEAR, formats_of, spans_years
from gdanim.draw.panels.base import Panel
from gdanim.draw.picture import Picture
from gdanim.draw.style.numbers import brief
from gdanim.media.film import Margins, widest
from gdanim.scene import Scene


def picture(scene: Scene) -> Picture:
    return Picture(scene.record(), scene, scene.has_sample_data)


def panels(scene: Scene, among: Iterable[Scene] = ()) -> list[Panel]:
    """As they are laid out in one film with those scenes."""
    return _composed(scene, widest([_composed(other, {}).margins for other in among])).panels


def limits(panel: Panel) -> tuple[float, ...]:
    """Its left, right, bottom and top at the start, each to a hundredth of its side or finer."""
    sides = (panel.views[0].x.limits, panel.views[0].y.limits)
    return tuple(round(float(end), 2 - math.floor(math.log10(b - a))) for a, b in sides for end in (a, b))


def slopes(shown: Picture) -> tuple[str, str]:
    """As it prints them: that at which its run ends, and that of the best fit."""
    styled = shown.runs[0]
    fit = styled.run.fit
    assert fit is not None
    assert fit.equation is not None
    # On dates the picture counts from a near day, and so needs none of the digits that 1970 would.
    x = fit.data.x[0]
    printed = partial(brief, digits=3) if x.dates else formats_of(styled, fit.equation)[1]
    unit = YEAR if x.dates and spans_years(x.values) else 1
    end, best = unit * fit.equation.coefficients(np.array([styled.end.w, fit.best]))[:, 0, 1]
    return printed(end), printed(best)


def _composed(scene: Scene, margins: Margins) -> Composition:
    shown = picture(scene)
    return compose(shown, contents_of(shown), scene.size, margins)
