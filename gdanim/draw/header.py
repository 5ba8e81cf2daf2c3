"""The words above and below the panels: the title, the settings, the step, and the author's note."""

import re
from collections.abc import Hashable
from functools import cached_property
from itertools import chain

from gdanim.draw.counter import counter_at
from gdanim.draw.moment import Moment
from gdanim.draw.page.layout import MARGIN
from gdanim.draw.page.marks import Area, Mark
from gdanim.draw.page.text import CENTRE, LARGE, MEDIUM, RIGHT, SMALL, TITLE, Span
from gdanim.draw.part import Page, Part
from gdanim.draw.picture import Picture
from gdanim.draw.runs import shared_settings
from gdanim.draw.verdicts import critical_words, verdict_words

FIRST_BASELINE, TITLE_LINE, SMALL_LINE, NOTE_LINE = 36, 28, 22, 25
LONG_TITLE = 21  # the size of a title that does not fit beside the step
GAP, LEAST_FOR_SETTINGS = 20, 240
NOTE_PAD, MOST_NOTE_LINES = 4, 5
SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])|(?<=。)(?=\w)")


class Header(Part):
    """One line if it can be: the title at the left, and at the right as much as fits before the step."""

    def __init__(self, page: Page) -> None:
        super().__init__(page, page.box)
        picture, recording, type_ = self.picture, self.picture.recording, self.type
        self.right, width = page.box.right - MARGIN, page.box.width - 2 * MARGIN
        widest = (Moment.at(picture, time) for time in (recording.snapshots if recording.sweep else [recording.steps]))
        self.counter_width = max(type_.span_width(self._counter(moment), LARGE) for moment in widest)

        title, free = picture.title if picture.shows("title") else "", width - self.counter_width - GAP
        self.title_size = TITLE if type_.width(title, TITLE, True) <= free else LONG_TITLE
        self.title = type_.wrapped(title, width, 2, self.title_size, True)
        self.subtitle = [line for text in self._subtitles() for line in type_.wrapped(text, width, 2)]
        self.baseline = self.subtitle_top = FIRST_BASELINE + TITLE_LINE * max(len(self.title) - 1, 0)
        used = type_.width(self.title[-1], self.title_size, True) if self.title else 0
        needed = type_.width(self._wordings[0][-1]) + GAP if any(self._wordings[0]) else 0
        if used and used > free - min(needed, LEAST_FOR_SETTINGS):  # the step goes on the next line
            self.baseline += SMALL_LINE + 2
            used = type_.width(self.subtitle[0]) if self.subtitle else 0
            if used > free - needed:  # and the subtitle under it
                used, self.subtitle_top = 0, self.baseline
        self.room = free - used - (GAP if used else 0)
        bottom = max(self.baseline, self.subtitle_top + SMALL_LINE * len(self.subtitle)) + 10
        self.region = page.box._replace(bottom=bottom).snapped(page.zoom)
        self._before_the_step: dict[Span | None, list[Mark]] = {}  # by the verdict that is shown

    def _subtitles(self) -> list[str]:
        reason, *others = {styled.run.no_optimum for styled in self.picture.runs}
        why = self.say(f"no optimum {reason}", or_else="") if self.picture.shows("verdict") and not others else ""
        return [text for text in (self.look.subtitle, self.picture.help, why) if text]

    def fixed(self) -> list[Mark]:
        marks: list[Mark] = []
        for row, line in enumerate(self.title):
            baseline = FIRST_BASELINE + row * TITLE_LINE
            marks.append(self.type.set(line, MARGIN, baseline, self.theme.ink, self.title_size, bold=True))
        for row, line in enumerate(self.subtitle, 1):
            marks.append(self.type.set(line, MARGIN, self.subtitle_top + row * SMALL_LINE, self.theme.muted))
        return marks

    def _counter(self, moment: Moment) -> list[Span]:
        if not self.picture.shows("step"):
            return []
        unit, now, out_of, _ = counter_at(self.picture, moment)
        if not unit:
            (styled,) = moment.states
            return [Span(now, styled.colour, True)]
        muted = self.theme.muted
        return [Span(self.say(unit), muted), Span(now, self.theme.ink, True, 5), Span(out_of, muted)]

    @cached_property
    def _wordings(self) -> list[list[str]]:
        """The settings: all of them, and then ever fewer. Each list has its long form first."""
        picture, comma = self.picture, self.say("comma")
        if not picture.shows("step"):
            return [[""]]
        spelt_out = picture.notation._replace(rate=self.say("rate", symbol=picture.notation.rate))
        forms = [shared_settings(picture.recording, self.say, each) for each in (spelt_out, picture.notation)]
        critical = [words] if (words := critical_words(picture)) else []
        counts = range(len(forms[0]), -1, -1)
        lists = [[comma.join([*form[:count], *critical]) for form in forms] for count in counts]
        return lists if picture.comparison else [*lists[:-1], [comma.join(forms[1][:1])]]

    def _settings(self, room: float) -> str:
        return self.type.first_fitting(chain(*self._wordings), room)

    def _verdict(self, moment: Moment) -> Span | None:
        """Of a lone run, at its end."""
        sweep = self.picture.recording.sweep
        if self.picture.comparison or not (moment.final or sweep):
            return None
        (styled,) = moment.states
        words = self.type.first_fitting(verdict_words(self.picture, styled), self.room, MEDIUM, True)
        return Span(words, styled.colour, True) if words else None

    def lasting(self, moment: Moment) -> list[Mark]:
        if (verdict := self._verdict(moment)) not in self._before_the_step:
            right, marks = self.right - self.counter_width - GAP, []
            if verdict:
                marks = self.type.set_spans([verdict], right, self.baseline, MEDIUM, RIGHT)
            taken = self.type.span_width([verdict], MEDIUM) + GAP if verdict else 0
            if not (verdict and self.picture.recording.sweep):
                settings = Span(self._settings(self.room - taken), self.theme.muted)
                marks += self.type.set_spans([settings], right - taken, self.baseline, SMALL, RIGHT)
            self._before_the_step[verdict] = marks
        return self._before_the_step[verdict]

    def passing(self, moment: Moment) -> list[Mark]:
        spans = self._counter(moment)
        left = self.right - self.type.span_width(spans, LARGE)
        if spans and (towards := counter_at(self.picture, moment).towards):
            spans[-1] = Span(towards, self.theme.ink)
        return self.type.set_spans(spans, left, self.baseline, LARGE)

    def signature(self, moment: Moment) -> Hashable:
        return counter_at(self.picture, moment)


class Note(Part):
    """The author's words under the picture."""

    def __init__(self, page: Page) -> None:
        super().__init__(page, page.box)
        width = page.box.width - 2 * MARGIN - 4 * NOTE_PAD
        self.lines = {text: self._wrapped(text, width) for text in self.look.note.values()}
        height = NOTE_LINE * max(map(len, self.lines.values()), default=0)
        height += 2 * NOTE_PAD + 6 if height else 0
        self.region = page.box.inset(top=page.box.height - height - 8).snapped(page.zoom)

    def _wrapped(self, text: str, width: float) -> list[str]:
        """Between sentences, or else in lines of about one length, if that takes no more of them."""
        full = self.type.wrapped(text, width, MOST_NOTE_LINES, LARGE)
        if len(full) <= len(text.splitlines()):
            return full
        sentences = SENTENCE_END.sub("\n", text).splitlines()
        if len(sentences) == len(full) and all(self.type.width(each, LARGE) <= width for each in sentences):
            return sentences
        room = sum(self.type.width(line, LARGE) for line in full) / len(full) + 2 * LARGE
        even = self.type.wrapped(text, min(room, width), len(full) + 1, LARGE)
        return even if len(even) == len(full) else full

    def passing(self, moment: Moment) -> list[Mark]:
        if not (lines := self.lines.get(note_at(self.picture, moment.time))):
            return []
        band = self.region.inset(MARGIN, 5, MARGIN, 9).snapped(self.page.zoom)
        (x, y), first = band.centre, 0.33 * LARGE - NOTE_LINE * (len(lines) - 1) / 2
        marks: list[Mark] = [Area(band.corners, self.theme.plot)]
        for row, line in enumerate(lines):
            marks.append(self.type.set(line, x, y + first + row * NOTE_LINE, self.theme.ink, LARGE, align=CENTRE))
        return marks

    def signature(self, moment: Moment) -> Hashable:
        return note_at(self.picture, moment.time)


def note_at(picture: Picture, time: float) -> str:
    return next((text for step, text in reversed(picture.look.note.items()) if step <= time), "")
