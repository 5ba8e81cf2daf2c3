"""The story, as a scene for each chapter. They share their axes, and every descent has the same start."""

from typing import Any

import numpy as np

from gdanim.draw.panels.surface import Surface
from gdanim.explain.notes import Notes
from gdanim.explain.shown import limits, panels, picture, slopes
from gdanim.explain.walk import Walk
from gdanim.lessons.picks.rate import NoLargeRate
from gdanim.scene import Scene

HOLD = 0.4  # seconds at the end of a chapter, after its last note has been read
QUIET = ("optimum", "verdict")  # these would give the end away
# Guesses round the minimum: how far out, as a share of the first guess's distance, and how many degrees on from it.
OTHERS = ((0.75, 70), (0.9, 150), (0.55, 215), (0.85, 290))
EXTENSION, MOST_EXTENSIONS = 10, 5  # steps
BETTER = 0.025  # of the first guess's cost above the lowest


def of_a_table(walk: Walk) -> dict[str, Scene]:
    notes, first = Notes(walk), list(walk.scene.start[0])
    is_line, (better, *others) = notes.kind == "line", _guesses(walk)
    guess = walk.but(steps=0, panels="fit", residuals=False, hide=(*QUIET, "step"))
    if is_line:
        guess = guess.replace(ylim=limits(*panels(guess))[2:])
    cost = guess.replace(replay=[first, first, better], scale="on", panels="fit,number", hide=(*guess.hide, "ghosts"))
    cost = cost.replace(add="squares") if is_line else cost.replace(residuals=True)
    guesses = [better, *others, first]
    tries = guess.replace(replay=guesses, scale="on", panels="fit,contour", add="tries")
    stage = guess.replace(panels="fit,contour", hide=QUIET)
    chapters = {
        "guess": _chapter(guess, notes, "guess", notes.of_the_guess()),
        "cost": _chapter(cost, notes, "cost", notes.of_the_cost(picture(cost))),
        "map": _chapter(tries, notes, "map", notes.of_the_map(len(guesses) - 1)),
        # Only a line's gradient is of a length that suits the map, and only its path is straight, as `bowl` needs.
        **_descent(walk, notes, stage, add="step" if is_line else None),
        **_rates(walk, notes, "bowl" if is_line else "contour"),
    }
    window = limits(panels(chapters["map"], among=chapters.values())[1])  # in which the rings are round
    return {name: each.replace(window=window) if "contour" in each.panels else each for name, each in chapters.items()}


def of_a_function(walk: Walk) -> dict[str, Scene]:
    notes, (width, height) = Notes(walk), walk.scene.size
    names = "bowl" if notes.kind == "curve" else "surface,contour" if width > height else "contour"
    stage = walk.but(panels=names, hide=QUIET)
    chapters = {
        "guess": _chapter(stage, notes, "guess", notes.of_the_guess(), steps=0, hide=(*QUIET, "step", "gradient")),
        **_descent(walk, notes, stage),
        **_rates(walk, notes, stage.panels[-1]),
    }
    shown = panels(stage, among=chapters.values())
    sides = limits(shown[-1])
    frame: dict[str, Any] = {"xlim": sides[:2], "ylim": sides[2:]} if notes.kind == "curve" else {"window": sides}
    if isinstance(surface := shown[0], Surface):
        frame["view"] = surface.camera.azimuth, surface.camera.elevation
    return chapters | {name: chapters[name].replace(**frame) for name in ("guess", "step", "again")}


def _descent(walk: Walk, notes: Notes, stage: Scene, add: str | None = None) -> dict[str, Scene]:
    rest = stage.replace(steps=walk.run.last)
    for _ in range(MOST_EXTENSIONS):  # its last note calls it the best line, so the printed slope must be that
        if notes.kind != "line" or len(set(slopes(picture(rest)))) == 1:
            break
        rest = rest.replace(steps=(rest.steps or 0) + EXTENSION)
    return {
        "step": _chapter(stage, notes, "step", notes.of_a_step(), steps=1, add=add),
        "again": _chapter(rest, notes, "again", notes.of_the_rest(picture(rest)), add=add),
    }


def _rates(walk: Walk, notes: Notes, panel: str) -> dict[str, Scene]:
    """No chapter for classes that hardly overlap: their cost has no near bottom to overshoot."""
    if not walk.arrives:
        return {}
    scene = walk.but(lr=("small", walk.rate, "large"), panels=panel, compare="columns")
    scene = scene.replace(color=None, xlabel=None, ylabel=None) if walk.run.fit else scene.replace(color=None)
    try:
        recording = scene.record()
    except NoLargeRate:
        return {}
    return {"rates": _chapter(scene.pinned(recording.picks), notes, "rates", notes.of_the_rates(recording))}


def _chapter(scene: Scene, notes: Notes, name: str, note: dict[int, str], **options: Any) -> Scene:
    return scene.replace(title=notes.say(f"title {name}"), note=note, hold=HOLD, **options)


def _guesses(walk: Walk) -> list[list[float]]:
    """A better one from the path, and then others round its end, in data units."""
    path, heights = walk.run.path, walk.run.costs - walk.run.costs[-1]
    better = path[np.argmax(heights < BETTER * heights[0])]
    centre, first = complex(*path[-1]), complex(*path[0])
    others = [centre + (first - centre) * share * np.exp(1j * np.radians(turn)) for share, turn in OTHERS]
    points = np.array([better, *((point.real, point.imag) for point in others)])
    return [walk.shortened(params) for params in walk.run.to_data(points)]
