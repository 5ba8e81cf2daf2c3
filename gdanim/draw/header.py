"""The words above and below the panels: the title, the settings, the step, and the author's note."""

from collections.abc import Hashable
from functools import cached_property

from gdanim.draw.counter import counter_at
from gdanim.draw.legend import verdict_words
from gdanim.draw.moment import Moment
from gdanim.draw.page.layout import MARGIN
from gdanim.draw.page.marks import Area, Mark
from gdanim.draw.page.text import CENTRE, LARGE, MEDIUM, RIGHT, TITLE, Span
from gdanim.draw.part import Page, Part
from gdanim.draw.picture import Picture
from gdanim.draw.runs import shared_settings
from gdanim.draw.style.numbers import brief
from gdanim.numbers import round_down
from gdanim.recording.run import ARRIVED

FIRST_BASELINE, TITLE_LINE, SMALL_LINE, NOTE_LINE = 36, 28, 22, 25
LONG_TITLE = 21  # the size of a title that does not fit beside the step
GAP, LEAST_FOR_SETTINGS = 20, 130
NOTE_PAD, MOST_NOTE_LINES = 4, 5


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
        self.subtitle = type_.wrapped(self.say("semicolon").join(self._subtitles()), width, 2)
        self.baseline = self.subtitle_top = FIRST_BASELINE + TITLE_LINE * max(len(self.title) - 1, 0)
        used = type_.width(self.title[-1], self.title_size, True) if self.title else 0
        # A narrow picture of one run has no other place for its rate and its verdict.
        upright = page.box.width < page.box.height and not picture.comparison
        if used > free - (LEAST_FOR_SETTINGS if upright and used else 0):  # the step goes on the next line
            self.baseline += SMALL_LINE + 2
            used = type_.width(self.subtitle[0]) if self.subtitle else 0
            if used > free or len(self.subtitle) > 1:
                used, self.subtitle_top = 0, self.baseline
        self.room = free - used - (GAP if used else 0)
        bottom = max(self.baseline, self.subtitle_top + SMALL_LINE * len(self.subtitle)) + 10
        self.region = page.box._replace(bottom=bottom).snapped(page.zoom)
        self._before_the_step: dict[Span | None, list[Mark]] = {}  # by the verdict that is shown

    def _subtitles(self) -> list[str]:
        reason = self.picture.runs[0].run.no_optimum
        why = self.say(f"no optimum {reason}", or_else="") if self.picture.shows("verdict") else ""
        return [text for text in (self.look.subtitle, why) if text]

    def fixed(self) -> list[Mark]:
        marks: list[Mark] = []
        for row, line in enumerate(self.title):
            baseline = FIRST_BASELINE + row * TITLE_LINE
            marks.append(self.type.set(line, MARGIN, baseline, self.theme.ink, self.title_size, bold=True))
        for row, line in enumerate(self.subtitle, 1):
            marks.append(self.type.set(line, MARGIN, self.subtitle_top + row * SMALL_LINE, self.theme.muted))
        return marks

    def _counter(self, moment: Moment) -> list[Span]:
        unit, now, out_of = counter_at(self.picture, moment)
        if not unit:
            (styled,) = moment.states
            return [Span(now, styled.colour, True)]
        muted = self.theme.muted
        return [Span(self.say(unit), muted), Span(now, self.theme.ink, True, 5), Span(out_of, muted)]

    @cached_property
    def _settings(self) -> str:
        """As many as fit."""
        settings = shared_settings(self.picture.recording, self.say, self.picture.notation)
        critical = _critical(self.picture)
        lists = [self.say("comma").join(settings[:count]) for count in range(len(settings), 0, -1)]
        with_critical = [each + self.say("semicolon") + critical for each in lists if critical]
        alone = [critical] if critical and self.picture.comparison else []
        return self.type.first_fitting([*with_critical, *alone, *lists], self.room, MEDIUM)

    def _verdict(self, moment: Moment) -> Span | None:
        """Of a lone run, at its end. A sweep of a penalty is not about whether its runs arrive."""
        sweep = self.picture.recording.sweep
        if self.picture.comparison or not (moment.final or sweep):
            return None
        (styled,) = moment.states
        words = self.type.first_fitting(verdict_words(self.picture, styled), self.room, MEDIUM, True)
        beside_the_point = sweep in ("l1", "l2") and styled.run.verdict in ARRIVED
        return Span(words, styled.colour, True) if words and not beside_the_point else None

    def lasting(self, moment: Moment) -> list[Mark]:
        if (verdict := self._verdict(moment)) not in self._before_the_step:
            spans = [Span(self._settings, self.theme.muted, gap=GAP)]
            if verdict:
                fits = self.type.span_width([verdict, *spans], MEDIUM) <= self.room and not self.picture.recording.sweep
                spans = [verdict, *spans] if fits else [verdict]
            right = self.right - self.counter_width - GAP
            self._before_the_step[verdict] = self.type.set_spans(spans, right, self.baseline, MEDIUM, RIGHT)
        return self._before_the_step[verdict]

    def passing(self, moment: Moment) -> list[Mark]:
        return self.type.set_spans(self._counter(moment), self.right, self.baseline, LARGE, RIGHT)

    def signature(self, moment: Moment) -> Hashable:
        return int(moment.time)


def _critical(picture: Picture) -> str:
    """The rate above which descent diverges, where the picture is about that and it holds for all its runs."""
    about_rates = picture.recording.story.names == ("lr",) if picture.comparison else picture.runs[0].diverges
    if not about_rates or picture.recording.sweep or not picture.shows("verdict"):
        return ""
    rate, *others = {styled.run.critical_lr for styled in picture.runs}
    if others or not rate:
        return ""
    return picture.say("diverges above", rate=f"{picture.notation.rate} = {brief(round_down(rate, 3))}")


class Note(Part):
    """The author's words under the picture."""

    def __init__(self, page: Page) -> None:
        super().__init__(page, page.box)
        width = page.box.width - 2 * MARGIN - 4 * NOTE_PAD
        self.lines = {text: self.type.wrapped(text, width, MOST_NOTE_LINES, LARGE) for text in self.look.note.values()}
        height = NOTE_LINE * max(map(len, self.lines.values()), default=0)
        height += 2 * NOTE_PAD + 6 if height else 0
        self.region = page.box.inset(top=page.box.height - height - 8).snapped(page.zoom)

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
