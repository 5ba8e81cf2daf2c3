"""Every figure on the page, and the order in which they are drawn.

One thread draws, because matplotlib's parser of equations cannot be shared. It keeps no queue: it looks at
the cards for the most urgent thing that they lack, so a request that a newer one replaced is never drawn.
"""

import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Condition
from typing import Any

from gdanim.errors import SceneError
from gdanim.media.variants import Version
from gdanim.numbers import flag_value
from gdanim.post.figures import Summarise
from gdanim.preview.card import Card, Save, Saves
from gdanim.preview.columns import columns_of
from gdanim.preview.drawing import DOWNLOADS, Drawing, reel_of
from gdanim.preview.screening import FILM, Screening
from gdanim.preview.subject import Subject
from gdanim.preview.tryout import Edit, start_under
from gdanim.process import freeing
from gdanim.progress import listening

# Seconds that a still may go on after it was overtaken. Without them, a dragged slider would show nothing new.
PATIENCE = 1.0
MOST_TABS = 8
CALM = 0.3  # seconds without a change before a clip is begun


@dataclass(frozen=True)
class Chore:
    card: Card
    part: str  # "click", "still", "saved still", "reel", the suffix of a download, or "film", which is of all the cards
    asked: int


class Overtaken(Exception):
    """There is something more urgent to draw."""


class Board:
    def __init__(self, subject: Subject, summarise: Summarise) -> None:
        self._subject, self._summarise = subject, summarise
        self._news = Condition()  # guards all below
        self._cards: dict[str, Card] = {}
        self._views: dict[str, list[str]] = {}  # the figures on the screen of each tab, the latest tab first
        self._film = Screening()
        self._reader: Version = ()  # whom the page imitates
        self._error = ""  # of the whole file
        self._version = 0
        self._changed_at = 0.0
        self.closed = False

    def read(self, saves: Saves) -> None:
        with self._changing():
            self._error = saves if isinstance(saves, str) else ""
            if isinstance(saves, str):
                for card in self._cards.values():
                    card.fault = ""  # the same save may have mended it
                return
            self._cards = {name: self._cards.get(name) or Card(name) for name in saves}
            for name, save in saves.items():
                self._cards[name].read(save)
                self._cards[name].show_to(self._reader)

    def imitate(self, reader: Version) -> None:
        """Show each figure as a reader gets it who wants these variants."""
        with self._changing():
            self._reader = reader
            for card in self._cards.values():
                card.show_to(reader)

    def edit(self, name: str, edit: Edit) -> int:
        """Gives the first version of the state that knows of it."""
        with self._changing():
            self._cards[name].edit(edit)
            self._changed_at = time.monotonic()
            return self._version + 1

    def look(self, tab: str, paused_at: Mapping[str, float | None]) -> None:
        """The figures on the screen of a tab, each with the time at which the author has stopped it."""
        with self._changing():
            others = [(other, names) for other, names in self._views.items() if other != tab]
            self._views = dict([(tab, list(paused_at)), *others][:MOST_TABS])
            for name in paused_at.keys() & self._cards.keys():
                self._cards[name].paused_at = paused_at[name]

    def state(self, after: int, timeout: float) -> dict[str, Any]:
        """Waits for a version other than `after`."""
        with self._news:
            self._news.wait_for(lambda: self._version != after or self.closed, timeout)
            return {
                "version": self._version,
                "title": self._subject.source or "",
                "error": self._error,
                "lang": next((card.save.scene.lang for card in self._cards.values() if card.save), "en"),
                "reader": self._reader,
                "film": self._film.state(self._saves),
                "figures": [card.state() for card in self._cards.values()],
            }

    def saved_still(self, name: str) -> bytes:
        """Waits until the last save has been drawn."""
        with self._news:
            card = self._cards[name]
            self._news.wait_for(lambda: card.still_is_of is card.save or name not in self._cards or self.closed)
            if card.saved_still is None:
                raise KeyError(name)
            return card.saved_still

    def part(self, drawing: str, suffix: str) -> bytes:
        with self._news:
            shown = {card.shown.id: card.shown for card in self._cards.values() if card.shown}
            return (self._film if drawing == self._film.id else shown[drawing]).parts[suffix]

    def close(self) -> None:
        with self._changing():
            self.closed = True

    def work(self) -> None:
        """Draws until the board is closed."""
        while chore := self._wait_for_chore():
            try:
                with listening(partial(self._give_way, chore, time.monotonic())), freeing():
                    self._do(chore)
            except Overtaken:
                continue
            except SceneError as error:
                self._fail(chore, str(error))
            except Exception as error:  # the preview must outlive a fault in one picture
                traceback.print_exc()
                self._fail(chore, f"gdanim could not draw this ({error!r}). The terminal shows the details.")

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._news:
            yield
            self._version += 1
            self._news.notify_all()

    @property
    def _saves(self) -> dict[str, Save]:
        return {name: card.save for name, card in self._cards.items() if card.save}

    def _chores(self) -> Iterator[Chore]:
        """The most urgent first."""
        cards = [card for card in self._cards.values() if card.save]
        seen = dict.fromkeys(name for names in self._views.values() for name in names)
        in_view = [self._cards[name] for name in seen if self._cards.get(name) in cards]

        def lacking(*parts: str) -> Iterator[Chore]:
            drawn = [(card, card.shown) for card in in_view if card.shown]
            return (Chore(card, part, card.asked) for card, shown in drawn for part in parts if shown.lacks(part))

        yield from (Chore(card, "click", card.asked) for card in cards if card.click)
        yield from (Chore(card, "still", card.asked) for card in in_view if card.answered < card.asked)
        if FILM in seen and not self._film.is_of(self._saves):
            yield from (Chore(card, "film", sum(each.asked for each in cards)) for card in cards[:1])
        yield from lacking("reel")
        yield from (Chore(card, "still", card.asked) for card in cards if card.answered < card.asked)
        yield from (Chore(card, "saved still", card.asked) for card in cards if card.still_is_of is not card.save)
        yield from lacking(*DOWNLOADS)

    def _wait_for_chore(self) -> Chore | None:
        with self._news:
            while not self.closed:
                chore = next(self._chores(), None)
                if chore and (chore.part in ("click", "still") or time.monotonic() >= self._changed_at + CALM):
                    return chore
                self._news.wait(CALM / 3)  # never for ever: on Windows, Ctrl-C would not end the wait
        return None

    def _give_way(self, chore: Chore, began: float, *_: object) -> None:
        with self._news:
            is_patient = chore.part == "still" and time.monotonic() < began + PATIENCE
            if self.closed or (next(self._chores(), None) != chore and not is_patient):
                raise Overtaken

    def _do(self, chore: Chore) -> None:
        card, shown, save = chore.card, chore.card.shown, chore.card.save
        assert save is not None
        if chore.part == "click":
            self._take_click(card)
        elif chore.part == "still":
            self._draw(chore, save)
        elif chore.part == "saved still":
            still = Drawing(save.scene, self._summarise).parts["png"]
            with self._changing():
                card.saved_still, card.still_is_of = still, save
        elif chore.part == "film":
            film = Screening.of(self._saves)
            with self._changing():
                self._film = film
        elif shown:
            parts = {"reel": reel_of(shown.film)} if chore.part == "reel" else shown.downloads(chore.part)
            with self._changing():
                shown.parts |= parts

    def _take_click(self, card: Card) -> None:
        """Turns a click into a start. Only the thread that draws may ask a film where its panels are."""
        with self._changing():
            click, card.click = card.click, None
            assert click is not None
            assert card.shown is not None
            start, starts = start_under(click, card.shown.film), card.shown.facts["controls"]["starts"]
            if start and starts:
                starts = [flag_value(start) if run == click.run else old for run, old in enumerate(starts)]
                card.edit(Edit(start=starts))
            else:
                card.missed = True

    def _draw(self, chore: Chore, save: Save) -> None:
        card, subject = chore.card, save.subject
        if card.columns_are_of is not save:
            columns = columns_of(save.scene)
            with self._changing():
                card.columns, card.columns_are_of = columns, save
        tried = card.tryout.options(save.scene, card.columns)
        scene = subject.load(save.source, tried) if tried else save.scene
        drawing = Drawing(scene, self._summarise, card.paused_at, card.version)
        drawing.facts |= {
            "command": subject.command(save.source, tried, f"{card.name}.gif"),
            "toml": subject.toml(save.source, scene),
        }
        is_saved_still = not (tried or drawing.version) and drawing.time == drawing.film.times[-1]
        with self._changing():
            card.answered = chore.asked
            card.shown = drawing
            if is_saved_still:
                card.saved_still, card.still_is_of = drawing.parts["png"], save

    def _fail(self, chore: Chore, reason: str) -> None:
        card = chore.card
        with self._changing():
            if chore.part == "film":
                self._film = Screening(self._saves, error=reason)
            elif chore.asked != card.asked:
                return
            elif chore.part == "still":
                card.answered, card.error = chore.asked, reason
            elif chore.part == "saved still":
                card.still_is_of = card.save
            elif card.shown:
                card.shown.problems[chore.part] = reason
