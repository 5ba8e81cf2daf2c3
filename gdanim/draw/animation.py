"""From a recording and a look to a film."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from gdanim.draw.composition import Composition, compose
from gdanim.draw.contents import contents_of
from gdanim.draw.describe import Description
from gdanim.draw.header import note_at
from gdanim.draw.moment import Moment
from gdanim.draw.output.frames import frames
from gdanim.draw.picture import Picture
from gdanim.draw.style.languages import LANGUAGES
from gdanim.draw.timeline import timeline_of
from gdanim.fit.recording import Recording
from gdanim.media.film import Film, Size
from gdanim.options.look import Look

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SNAPSHOT_OPTIONS = {"every", "fps", "max_frames"}  # whoever sets one of these wants just those frames


def picture_of(recording: Recording, look: Look, sample_data: bool = False) -> Picture:
    smooth = not (SNAPSHOT_OPTIONS & look.model_fields_set or recording.sweep) if look.smooth is None else look.smooth
    return Picture(recording, look, smooth, sample_data)


@np.errstate(all="ignore")
def animate(recording: Recording, look: Look, sample_data: bool = False) -> Film:
    picture = picture_of(recording, look, sample_data)
    contents = contents_of(picture)
    description, theme, missing = (
        Description(picture, contents.panels),
        picture.theme,
        picture.fonts.missing(picture.own_texts),
    )

    @lru_cache(maxsize=2)
    def composition(size: Size) -> Composition:
        return compose(picture, contents, size)

    def figure(step: int, size: Size) -> "Figure":
        from gdanim.draw.output.figure import figure_of  # a clip needs none of these slow imports

        return figure_of(composition(size), Moment.at(picture, step))

    def start_at(across: float, down: float, time: float) -> tuple[float, ...] | None:
        whole = composition(look.size)
        x, y = across * whole.page.box.width, down * whole.page.box.height
        panel = next((panel for panel in whole.panels if panel.box.contains(x, y)), None)
        return panel.start_at(panel.view_at(time).values_at(np.array([x, y]))) if panel else None

    timeline = timeline_of(picture, lambda: composition(look.size))
    classes = theme.classes[: len(picture.data.y.classes or ())] if picture.data else ()
    return Film(
        draw=lambda times, size: frames(composition(size), (Moment.at(picture, time) for time in times)),
        figure=figure,
        size=look.size,
        times=timeline.times,
        delays=timeline.delays,
        snapshots=recording.snapshots,
        loop=look.loop,
        colours=(
            theme.ground,
            theme.ink,
            theme.muted,
            theme.plot,
            theme.dots,
            *classes,
            *(s.colour for s in picture.runs),
        ),
        lang=look.lang,
        words=_player_words(picture),
        title=picture.title,
        alt=description.alt,
        caption=description.caption,
        note=lambda time: note_at(picture, time),
        start_at=start_at,
        notes=(f"No font here has {' '.join(missing)}, so the picture shows a box instead.",) if missing else (),
    )


def _player_words(picture: Picture) -> dict[str, str]:
    keys = (key for key in LANGUAGES[picture.look.lang] if key.startswith("player "))
    words = {key.removeprefix("player "): picture.say(key) for key in keys}
    return words | ({"step": picture.say("frame")} if picture.recording.sweep else {})
