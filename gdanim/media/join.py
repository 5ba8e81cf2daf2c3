"""Several films as one, with a chapter for each. Only one of them is in memory at a time."""

import gc
import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import groupby

from gdanim.errors import SceneError
from gdanim.media.dissolve import Shot, dissolved
from gdanim.media.film import Chapter, Film, Margins, Pixels, Size, Stage, widest

MOST_MINUTES = 10
TICK = 0.04  # seconds, so that a video keeps its steady rate
DISSOLVE = 12  # ticks
MOST_COLOURS = 100  # that a palette keeps exact


def joined(makers: Sequence[Callable[[], Film]]) -> Film:
    """Each maker gives a film of the same size, and is called again whenever that film is needed.

    Time runs on from chapter to chapter, with one step between them, in which one dissolves into the next.
    """
    reels = _Reels(makers)
    times: list[float] = []
    delays: list[float] = []
    snapshots: list[int] = []
    notes: dict[float, str] = {}
    colours: list[str] = []
    remarks: list[str] = []
    endings: list[str] = []
    for number in range(len(makers)):
        film, start = reels.film(number), reels.chapters[-1].last + 1 if number else 0
        if number:
            delays[-1] = TICK * math.ceil(round(delays[-1] / TICK, 6))
            times += [start - 1 + tick / DISSOLVE for tick in range(1, DISSOLVE)]
            delays += [TICK] * (DISSOLVE - 1)
        else:
            own_size, loop, lang, words = film.size, film.loop, film.lang, film.words
        reels.add(film, start)
        times += [start + time for time in film.times]
        delays += film.delays
        snapshots += [start + step for step in film.snapshots]
        notes |= {start + time: film.note(time) for time in film.times}
        colours += film.colours
        remarks += film.notes
        endings.append(film.alt(film.times[-1]))
        if sum(delays) > 60 * MOST_MINUTES:
            raise SceneError(f"A film may last {MOST_MINUTES} minutes, and figure {number + 1} ends later.")
        del film  # before the next is made

    titles = [chapter.title for chapter in reels.chapters]

    def alt(time: float) -> str:
        """The titles so far, and the latest picture in words. An author's one text for all stands alone."""
        number = reels.number_at(time)
        earlier = titles[:number] if len(set(endings)) > 1 else []
        return " / ".join([*dict.fromkeys(filter(None, earlier)), endings[number]])

    return Film(
        draw=reels.draw,
        figure=lambda step, size: reels.at(step).figure(int(reels.own(step)), size),
        vectors=lambda step, size: reels.at(step).vectors(int(reels.own(step)), size),
        size=own_size,
        times=tuple(times),
        delays=tuple(delays),
        snapshots=tuple(snapshots),
        loop=loop,
        colours=tuple(dict.fromkeys(colours))[:MOST_COLOURS],
        lang=lang,
        words=words,
        title=titles[0],
        alt=alt,
        counter=lambda time: reels.at(time).counter(reels.own(time)),
        caption=lambda time: reels.at(time).caption(reels.own(time)),
        note=lambda time: notes.get(time, ""),
        start_at=lambda across, down, time: None,
        stage=lambda size, margins: Stage(partial(reels.draw, size=size), {}, {}),
        notes=tuple(dict.fromkeys(remarks)),
        chapters=tuple(reels.chapters),
    )


class _Reels:
    """The chapters' films, each made when it is asked for."""

    def __init__(self, makers: Sequence[Callable[[], Film]]) -> None:
        self.chapters: list[Chapter] = []
        self._makers = makers
        self._held: dict[int, Film] = {}
        self._needs: dict[Size, list[Margins]] = {}
        self.margins = cache(self._margins)

    def add(self, film: Film, start: int) -> None:
        self.chapters.append(Chapter(film.title, start, start + film.snapshots[-1]))
        self._needs.setdefault(film.size, []).append(film.stage(film.size, {}).margins)

    def film(self, number: int) -> Film:
        if number not in self._held:
            self._held.clear()
            gc.collect()  # the collector counts objects, not bytes, so it overlooks a few huge arrays
            self._held[number] = self._makers[number]()
        return self._held[number]

    def number_at(self, time: float) -> int:
        """A dissolve belongs to the chapter that it ends."""
        return bisect_right(self.chapters, time, key=lambda chapter: chapter.first) - 1

    def at(self, time: float) -> Film:
        return self.film(self.number_at(time))

    def own(self, time: float) -> float:
        """The time within its chapter."""
        chapter = self.chapters[self.number_at(time)]
        return min(time, chapter.last) - chapter.first

    def _margins(self, size: Size) -> Margins:
        films = map(self.film, range(len(self._makers)))
        return widest(self._needs.get(size) or [film.stage(size, {}).margins for film in films])

    def draw(self, times: Sequence[float], size: Size) -> Iterator[Pixels]:
        for number, group in groupby(times, self.number_at):
            _, first, last = self.chapters[number]
            own = [time - first for time in group]
            shares = [time - (last - first) for time in own if time > last - first]
            yield from self._stage(number, size).draw(own[: len(own) - len(shares)])
            if shares:
                yield from dissolved(self._shot(number, last - first, size), self._shot(number + 1, 0, size), shares)

    def _stage(self, number: int, size: Size) -> Stage:
        margins = self.margins(size)
        return self.film(number).stage(size, margins)

    def _shot(self, number: int, time: float, size: Size) -> Shot:
        stage = self._stage(number, size)
        return Shot(next(stage.draw([time])).copy(), stage.places)
