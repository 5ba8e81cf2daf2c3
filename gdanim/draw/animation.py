"""From a recording and a look to a film: choose the panels, refuse what cannot be shown, and time it."""

from functools import lru_cache

import numpy as np

from gdanim.draw.cast import Cast
from gdanim.draw.describe import Captions, alt_text
from gdanim.draw.fonts import missing_characters
from gdanim.draw.layout import Contents
from gdanim.draw.panels import PANELS
from gdanim.draw.predictions import question
from gdanim.draw.stage import Stage
from gdanim.draw.timing import delays
from gdanim.errors import SceneError
from gdanim.fit.recording import Recording
from gdanim.media.film import Film, Size
from gdanim.options.look import Look

MOST_COLUMNS = 4
PLAYER_WORDS = {
    "en": {"play": "Play", "pause": "Pause", "back": "Previous frame", "forward": "Next frame", "step": "Step"},
    "ja": {"play": "再生", "pause": "一時停止", "back": "前のコマ", "forward": "次のコマ", "step": "ステップ"},
}


@np.errstate(all="ignore")
def animate(recording: Recording, look: Look, sample_data: bool = False) -> Film:
    cast = Cast(recording, look, sample_data)
    contents = contents_of(cast)
    _check(cast, contents)

    @lru_cache(maxsize=1)
    def stage(size: Size) -> Stage:
        return Stage(cast, contents, size)

    theme, captions = cast.theme, Captions(cast)
    return Film(
        draw=lambda times, size: stage(size).frames([int(time) for time in times]),
        figure=lambda step, size: Stage(cast, contents, size).sheet.figure,
        size=look.size,
        times=recording.snapshots,
        snapshots=recording.snapshots,
        delays=delays(cast),
        loop=look.loop,
        colours=(theme.ground, theme.ink, theme.muted, theme.rule, theme.dots, *(a.colour for a in cast.actors)),
        lang=look.lang,
        words=PLAYER_WORDS[look.lang],
        title=cast.title,
        alt=lambda time: alt_text(cast, int(time)),
        caption=lambda time: captions(int(time)),
        note=lambda time: "",
        start_at=lambda x, y: None,
        notes=_notes(cast),
    )


def contents_of(cast: Cast) -> Contents:
    runs, look = cast.recording.runs, cast.look
    few_rates = len(runs) <= MOST_COLUMNS and set(cast.recording.differing) <= {"lr", "scale"}
    columns = len(runs) > 1 and (few_rates if look.compare is None else look.compare == "columns")
    panels = look.panels or _suitable_panels(cast)
    columns &= any(PANELS[name].shape == "plot" for name in panels)
    return Contents(panels, len(runs), columns, shared_y=len({run.problem for run in runs}) == 1)


def _suitable_panels(cast: Cast) -> tuple[str, ...]:
    model, parameters = cast.problem.model, len(cast.parameters)
    terrain = "bowl" if parameters == 1 else "contour"
    if model is None:
        return terrain, "cost"
    if len(cast.actors) == 1:
        return ("fit", terrain, "cost") if parameters <= 2 or len(model.data.x) == 2 else ("fit", "cost")
    if parameters == 2 and all(run.setup.plain and run.problem.scaled for run in cast.recording.runs):
        straight = cast.problem.root is not None and "start" not in cast.recording.differing
        terrain = "bowl" if straight else terrain  # on the contours, an overshoot would hide in its own track
    about_the_fit = cast.look.predict or cast.look.residuals or (parameters > 2 and len(model.data.x) == 1)
    return "fit" if about_the_fit else terrain, "cost"


def _check(cast: Cast, contents: Contents) -> None:
    problem = cast.problem
    for name in contents.panels:
        if not PANELS[name].shows(problem):
            others = ", ".join(other for other, panel in PANELS.items() if panel.shows(problem))
            raise SceneError(f"panels: {name} needs {PANELS[name].needs}. This problem can show {others}.")
    if problem.model and cast.look.predict:
        question(problem.model, cast.look.predict)
    if cast.look.cost_axis == "log" and any(actor.run.costs.min() < 0 for actor in cast.actors):
        raise SceneError("cost_axis: log cannot show a cost below zero. Use --cost-axis linear.")


def _notes(cast: Cast) -> tuple[str, ...]:
    texts = [cast.title, cast.look.xlabel, cast.look.ylabel, cast.problem.formula, *(a.name for a in cast.actors)]
    if model := cast.problem.model:
        x, y = model.data.x, model.data.y
        texts += [None if cast.look.xlabel else x[0].name, None if cast.look.ylabel else y.name, *(y.classes or ())]
        texts += [column.name for column in x[1:]]
    missing = missing_characters(text for text in texts if text)
    return (f"No font here has {' '.join(missing)}, so the picture shows a box instead.",) if missing else ()
