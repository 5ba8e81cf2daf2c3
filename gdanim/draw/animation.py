"""From a recording and a look to a film."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from gdanim.draw.checks import notes_on
from gdanim.draw.composition import Composition, compose
from gdanim.draw.contents import contents_of
from gdanim.draw.describe import Description
from gdanim.draw.header import note_at
from gdanim.draw.look import Look
from gdanim.draw.moment import Moment
from gdanim.draw.output.frames import frames
from gdanim.draw.picture import Picture
from gdanim.draw.style.languages import LANGUAGES
from gdanim.draw.timeline import timeline_of
from gdanim.media.film import Film, Margins, Size, Stage, Vectors
from gdanim.recording.recording import Recording

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@np.errstate(all="ignore")
def animate(recording: Recording, look: Look, sample_data: bool = False) -> Film:
    picture = Picture(recording, look, sample_data)
    contents = contents_of(picture)
    description = Description(picture, contents.panels)
    notes = notes_on(picture, contents.panels)

    @lru_cache(maxsize=2)
    def composition(size: Size, **margins: float) -> Composition:
        return compose(picture, contents, size, margins)

    def stage(size: Size, margins: Margins) -> Stage:
        whole = composition(size, **margins)
        return Stage(lambda times: frames(whole, map(moment, times)), whole.margins, whole.places)

    def moment(time: float) -> Moment:
        return Moment.at(picture, time, timeline.played(time))

    def figure(step: int, size: Size) -> "Figure":
        from gdanim.draw.output.figure import figure_of  # a clip needs none of these slow imports

        return figure_of(composition(size), moment(step))

    def vectors(step: int, size: Size) -> Vectors:
        from gdanim.draw.output.vectors import vectors_of

        return vectors_of(composition(size), moment(step))

    def start_at(across: float, down: float, time: float) -> tuple[float, ...] | None:
        whole = composition(look.size)
        x, y = across * whole.page.box.width, down * whole.page.box.height
        panel = next((panel for panel in whole.panels if panel.box.contains(x, y)), None)
        return panel.start_at(panel.view_at(time).values_at(np.array([x, y]))) if panel else None

    timeline = timeline_of(picture, lambda: composition(look.size))
    return Film(
        draw=lambda times, size: stage(size, {}).draw(times),
        stage=stage,
        figure=figure,
        vectors=vectors,
        size=look.size,
        times=timeline.times,
        delays=timeline.delays,
        snapshots=recording.snapshots,
        loop=look.loop,
        colours=_flat_colours(picture),
        lang=look.lang,
        words=_player_words(picture),
        title=picture.title,
        alt=description.alt,
        counter=description.counter,
        caption=description.caption,
        note=lambda time: note_at(picture, time),
        start_at=start_at,
        notes=notes,
    )


def _player_words(picture: Picture) -> dict[str, str]:
    keys = (key for key in LANGUAGES[picture.look.lang] if key.startswith("player "))
    words = {key.removeprefix("player "): picture.say(key) for key in keys}
    return words | {"step": picture.say(picture.clock.player_unit)}


def _flat_colours(picture: Picture) -> tuple[str, ...]:
    theme, classes = picture.theme, len(picture.data.y.classes or ()) if picture.data else 0
    inks = (theme.ink, theme.muted, theme.dots, *theme.classes[:classes], *(styled.colour for styled in picture.runs))
    return theme.ground, theme.plot, *inks
