"""The words above and below the panels: the title, the settings, the step, and the author's note."""

import re
from collections.abc import Hashable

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
GAP = 20
SETTING_OUT = 0.01  # a time just after the start, when a count of epochs has the most decimals
LOW_PAGE = 380  # points, of one with type so large that it has no line to spare
NOTE_PAD, MOST_NOTE_LINES = 4, 5
SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])|(?<=。)(?=\w)")


class Header(Part):
    """One line if it can be: the title at the left, and at the right the settings, the verdict and the step."""

    def __init__(self, page: Page) -> None:
        super().__init__(page, page.box)
        picture, type_ = self.picture, self.type
        self.right, width = page.box.right - MARGIN, page.box.width - 2 * MARGIN
        widest = (SETTING_OUT, *picture.clock.endings)
        self.counter_width = max(type_.span_width(self._counter(time), LARGE) for time in widest)

        title, free = picture.title if picture.shows("title") else "", width - self.counter_width - GAP
        self.title_size = TITLE if type_.width(title, TITLE, True) <= free else LONG_TITLE
        self.title = type_.wrapped(title, width, 2, self.title_size, True)
        self.subtitle = [line for text in self._subtitles() for line in type_.wrapped(text, width, 2)]
        self.baseline: float = FIRST_BASELINE + TITLE_LINE * max(len(self.title) - 1, 0)
        self.subtitle_top = self.baseline
        used = type_.width(self.title[-1], self.title_size, True) if self.title else 0
        self.step_baseline = self.baseline
        self.before = self.right - self.counter_width - GAP
        if used and used > free - self._verdict_width(-1):  # the verdict goes on the next line
            self.baseline = self.subtitle_top = self.baseline + SMALL_LINE + 2
            if used > free:  # and so does the step
                self.step_baseline = self.baseline
            else:
                self.before = self.right
            used = 0
        self.room = self.before - MARGIN - used - (GAP if used else 0)
        self._is_tall = page.box.height >= LOW_PAGE
        self.settings = self._placed_settings(width)
        bottom = max([self.subtitle_top + SMALL_LINE * len(self.subtitle), *self.settings.values()]) + 10
        self.region = page.box._replace(bottom=bottom).snapped(page.zoom)
        self._before_the_step: dict[Span | None, list[Mark]] = {}  # by the verdict that is shown

    def _subtitles(self) -> list[str]:
        reason, *others = {styled.run.no_optimum for styled in self.picture.runs}
        why = self.say(f"no optimum {reason}", or_else="") if self.picture.shows("verdict") and not others else ""
        return [text for text in (self.look.subtitle, why) if text]

    def fixed(self) -> list[Mark]:
        marks: list[Mark] = []
        for row, line in enumerate(self.title):
            baseline = FIRST_BASELINE + row * TITLE_LINE
            marks.append(self.type.set(line, MARGIN, baseline, self.theme.ink, self.title_size, bold=True))
        for row, line in enumerate(self.subtitle, 1):
            marks.append(self.type.set(line, MARGIN, self.subtitle_top + row * SMALL_LINE, self.theme.muted))
        for line, y in self.settings.items():
            if y > self.baseline:
                marks.append(self.type.set(line, self.right, y, self.theme.muted, align=RIGHT))
        return marks

    def _counter(self, time: float) -> list[Span]:
        if not self.picture.shows("step"):
            return []
        unit, now, out_of, _ = self.picture.clock.counter(time)
        if not unit:
            (styled,) = self.picture.clock.states(time)
            return [Span(now, styled.colour, True)]
        muted = self.theme.muted
        return [Span(self.say(unit), muted), Span(now, self.theme.ink, True, 5), Span(out_of, muted)]

    def _settings(self) -> list[str]:
        """The symbol of the rate is spelt out once, here if not in the title."""
        picture, story, spelt_out = self.picture, self.picture.recording.story, self.picture.rate_title
        if not picture.shows("step"):
            return []
        notation = picture.notation._replace(rate=spelt_out) if self._is_tall else picture.notation
        words = shared_settings(picture.recording, self.say, notation)
        said = (picture.title * picture.shows("title"), picture.remark, *words)
        if picture.comparison and "lr" in story.names + story.details and not any(spelt_out in each for each in said):
            words.append(self.say("rate key", symbol=picture.notation.rate))
        return list(filter(None, [*words, picture.remark, critical_words(picture)]))

    def _placed_settings(self, width: float) -> dict[str, float]:
        """Lines and their baselines. What does not fit before the verdict goes below, and any help comes last."""
        comma, settings, help_ = self.say("comma"), self._settings(), self.picture.help
        for count in (2, 1, 0) if self._is_tall or self.picture.comparison else (1, 0):
            parts = [comma.join(settings), help_]
            first, rest = (comma.join(filter(None, each)) for each in (parts[:count], parts[count:]))
            if self.type.width(first) <= self.room - self._verdict_width(0) * self._is_tall or not first:
                break
        lines = self.type.wrapped(rest, width, 3) if rest else []
        top = self.subtitle_top + SMALL_LINE * len(self.subtitle)
        if self.subtitle and self.type.width(self.subtitle[-1]) + 2 * GAP + self.type.width(rest) <= width:
            top -= SMALL_LINE
        return {first: self.baseline} | {line: top + SMALL_LINE * row for row, line in enumerate(lines, 1)}

    def _verdict_width(self, form: int) -> float:
        """Of the widest that it may show, in full (0) or in short (-1)."""
        said = (verdict_words(self.picture, styled) for styled in self.picture.runs if not self.picture.comparison)
        return max((self.type.width(words[form], MEDIUM, True) + GAP for words in said if words), default=0)

    def _verdict(self, moment: Moment) -> Span | None:
        """Of a lone run, at its end."""
        if self.picture.comparison or moment.time < self.picture.clock.endings[0]:
            return None
        (styled,) = moment.states
        words = self.type.first_fitting(verdict_words(self.picture, styled), self.room, MEDIUM, True)
        return Span(words, styled.colour, True) if words else None

    def lasting(self, moment: Moment) -> list[Mark]:
        if (verdict := self._verdict(moment)) not in self._before_the_step:
            right, marks = self.before, []
            if verdict:
                marks = self.type.set_spans([verdict], right, self.baseline, MEDIUM, RIGHT)
            taken = self.type.span_width([verdict], MEDIUM) + GAP if verdict else 0
            if len(self.picture.clock.endings) > 1:  # the verdict changes, and the settings stay still
                taken = self._verdict_width(0)
            settings = self.type.first_fitting(list(self.settings)[:1], self.room - taken + 1)
            marks += self.type.set_spans([Span(settings, self.theme.muted)], right - taken, self.baseline, SMALL, RIGHT)
            self._before_the_step[verdict] = marks
        return self._before_the_step[verdict]

    def passing(self, moment: Moment) -> list[Mark]:
        spans = self._counter(moment.time)
        left = self.right - self.type.span_width(spans, LARGE)
        if spans and (towards := self.picture.clock.counter(moment.time).towards):
            spans[-1] = Span(towards, self.theme.ink)
        return self.type.set_spans(spans, left, self.step_baseline, LARGE)

    def signature(self, moment: Moment) -> Hashable:
        return self.picture.clock.counter(moment.time)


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
