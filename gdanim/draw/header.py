"""The words above and below the panels: the title, the settings, the step, and the author's note."""

from collections.abc import Hashable
from functools import cached_property

from gdanim.draw.legend import verdict_words
from gdanim.draw.moment import Moment
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.layout import MARGIN
from gdanim.draw.page.marks import Mark
from gdanim.draw.page.text import CENTRE, LARGE, MEDIUM, RIGHT, SMALL, TITLE, Span
from gdanim.draw.part import Page, Part
from gdanim.draw.picture import Picture
from gdanim.draw.runs import naming, shared_settings
from gdanim.draw.style.numbers import brief, fixed
from gdanim.numbers import round_down

FIRST_BASELINE, TITLE_LINE, SMALL_LINE, NOTE_LINE = 36, 28, 22, 25
GAP = 22
MOST_NOTE_LINES = 4


class Header(Part):
    """One line if it can be: the title at the left, and at the right as much as fits before the step."""

    def __init__(self, page: Page) -> None:
        super().__init__(page, page.box)
        picture, self.right = self.picture, page.box.right - MARGIN
        width, title = self.right - MARGIN, picture.title if picture.shows("title") else ""
        ends = [
            Moment.at(picture, time)
            for time in (picture.recording.snapshots if picture.recording.sweep else [picture.recording.steps])
        ]
        counter = max(self.type.span_width(self._counter(moment), LARGE) for moment in ends)
        self.title_size = TITLE if self.type.width(title, TITLE, True) + counter + GAP <= width else TITLE - 3
        self.title = self.type.wrapped(title, width, 2, self.title_size, True)
        used = self.type.width(self.title[-1], self.title_size, True) + GAP if self.title else 0
        self.baseline = FIRST_BASELINE + TITLE_LINE * max(len(self.title) - 1, 0)
        self.below = self.type.wrapped(self.say("semicolon").join(self._subtitles()), width, 2)
        self.subtitle_top = self.baseline
        if used + counter > width:  # the step goes on a line of its own, or beside a short subtitle
            used = self.type.width(self.below[0]) + GAP if self.below else 0
            self.baseline += SMALL_LINE + 2
            if used + counter > width:
                used, self.subtitle_top = 0, self.baseline
        self.room = width - used - counter - GAP
        bottom = max(self.baseline, self.subtitle_top + SMALL_LINE * len(self.below)) + 10
        self.region = page.box._replace(bottom=bottom).snapped(page.zoom)

    def _subtitles(self) -> list[str]:
        reason = self.picture.problem.solution.no_optimum
        why = self.say(f"no optimum {reason}", or_else="") if self.picture.shows("verdict") else ""
        return [text for text in (self.look.subtitle, why) if text]

    def fixed(self) -> list[Mark]:
        ink, muted, size = self.theme.ink, self.theme.muted, self.title_size
        marks = [
            self.type.set(line, MARGIN, FIRST_BASELINE + k * TITLE_LINE, ink, size, True)
            for k, line in enumerate(self.title)
        ]
        return marks + [
            self.type.set(line, MARGIN, self.subtitle_top + (k + 1) * SMALL_LINE, muted, SMALL)
            for k, line in enumerate(self.below)
        ]  # type: ignore[return-value]

    def _counter(self, moment: Moment) -> list[Span]:
        recording, muted = self.picture.recording, self.theme.muted
        if recording.sweep:
            (styled,) = moment.states
            return [Span(styled.name, styled.colour, True)]
        step, word, last = int(moment.time), self.say("step"), recording.steps
        if per_epoch := recording.steps_per_epoch:
            now, word, last = fixed(step * 10 // per_epoch / 10, 1), self.say("epoch"), -(-last // per_epoch)
        else:
            now = f"{max(state.step for state in moment.states.values()) if self._skips else step:,}"
        # The step keeps the room of its last value, so that nothing before it moves.
        spare = self.type.width(f"{last:,}" + (".0" if per_epoch else ""), LARGE, True) - self.type.width(
            now, LARGE, True
        )
        return [
            Span(word, muted),
            Span(now, self.theme.ink, True, 5 + spare),
            Span(f" / {last:,}" if last else "", muted),
        ]

    @cached_property
    def _skips(self) -> bool:
        return all(len(styled.run.steps) <= styled.run.last for styled in self.picture.runs)

    @cached_property
    def _settings(self) -> str:
        """As many as fit."""
        settings, comma = shared_settings(self.picture.recording, self.say), self.say("comma")
        lists = [comma.join(settings[:count]) for count in range(len(settings), 0, -1)]
        if critical := _critical(self.picture):
            lists = (
                [*(f"{each}{self.say('semicolon')}{critical}" for each in lists), *lists]
                if settings and not self.picture.comparison
                else [critical]
            )
        return self.type.first_fitting(lists, self.room, MEDIUM)

    def passing(self, moment: Moment) -> list[Mark]:
        counter = self.type.set_spans(self._counter(moment), self.right, self.baseline, LARGE, RIGHT)
        spans = [Span(self._settings, self.theme.muted)]
        if not self.picture.comparison and (moment.final or self.picture.recording.sweep):
            (styled,) = moment.states
            if words := self.type.first_fitting(verdict_words(self.picture, styled), self.room, MEDIUM, True):
                verdict = Span(words, styled.colour, True, GAP)
                fits = self.type.span_width([*spans, verdict], MEDIUM) <= self.room and not self.picture.recording.sweep
                spans = [verdict._replace(gap=0), spans[0]._replace(gap=GAP)] if fits else [verdict]
        return [*counter, *self.type.set_spans(spans, counter[0].x - GAP, self.baseline, MEDIUM, RIGHT)]

    def signature(self, moment: Moment) -> Hashable:
        return int(moment.time)


def _critical(picture: Picture) -> str:
    """The rate above which descent diverges, where the picture is about that and it holds for all its runs."""
    rates = {styled.run.setup.critical_lr for styled in picture.runs}
    about_rates = naming(picture.recording) == ["lr"] and (picture.comparison or picture.runs[0].diverges)
    if (
        len(rates) > 1
        or not (rate := rates.pop())
        or not about_rates
        or picture.recording.sweep
        or not picture.shows("verdict")
    ):
        return ""
    return picture.say("diverges above", rate=f"{picture.notation.rate} = {brief(round_down(rate, 3))}")


class Note(Part):
    """The author's words under the picture."""

    def __init__(self, page: Page) -> None:
        super().__init__(page, page.box)
        width = page.box.width - 2 * MARGIN
        self.lines = {text: self.type.wrapped(text, width, MOST_NOTE_LINES, LARGE) for text in self.look.note.values()}
        height = NOTE_LINE * max(map(len, self.lines.values()), default=0)
        self.region = page.box._replace(top=page.box.bottom - height - 8).snapped(page.zoom)

    def passing(self, moment: Moment) -> list[Mark]:
        lines, x, top = self.lines.get(note_at(self.picture, moment.time), []), self.region.centre[0], self.region.top
        return [
            self.type.set(line, x, top + 20 + k * NOTE_LINE, self.theme.ink, LARGE, align=CENTRE)
            for k, line in enumerate(lines)
        ]

    def signature(self, moment: Moment) -> Hashable:
        return note_at(self.picture, moment.time)


def note_at(picture: Picture, time: float) -> str:
    return next((text for step, text in reversed(picture.look.note.items()) if step <= time), "")


def body_between(header: Header, note: Note) -> Box:
    return Box(MARGIN, header.region.bottom, header.page.box.right - MARGIN, note.region.top)
