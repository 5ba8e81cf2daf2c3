"""Says which run is which: a legend for runs that share their plots, or a heading over each run's own."""

import math
from collections.abc import Hashable

import numpy as np

from gdanim.draw.moment import Moment
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.layout import GAP
from gdanim.draw.page.marks import Dots, Mark
from gdanim.draw.page.text import LARGE, MEDIUM, RIGHT, SMALL, Span
from gdanim.draw.part import Page, Part
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import significant

MARKER, NUMBER, BETWEEN = 20, 74, 30  # widths
FEW_RUNS = 4


def verdict_words(picture: Picture, styled: StyledRun) -> list[str]:
    """From the fullest to the shortest."""
    if styled.run.verdict is None or not picture.shows("verdict"):
        return []
    full = picture.say(f"verdict {styled.run.verdict.value}")
    return [full, picture.say(f"short {styled.run.verdict.value}", or_else=full)]


class Entries(Part):
    def spans(self, styled: StyledRun, moment: Moment, room: float, size: float) -> list[Span]:
        """Its name, and what else fits. The verdict waits for a first step, or for the end if it needs the details' room."""
        name = Span(self.type.shortened(styled.name, room, size, True), styled.colour, True)
        details = Span(styled.details, self.theme.muted, gap=10)
        verdicts = [Span(words, styled.colour, gap=10) for words in verdict_words(self.picture, styled)]
        choices = [[name, details, verdict] for verdict in verdicts]
        choices += [[name, verdict] for verdict in verdicts if moment.final or not styled.details]
        choices = [*(choices if moment.time >= 1 else []), [name, details], [name]]
        return next(spans for spans in choices if self.type.span_width(spans, size) <= room + 1 or len(spans) == 1)


class Heading(Entries):
    def __init__(self, page: Page, region: Box, styled: StyledRun) -> None:
        super().__init__(page, region)
        self.styled = styled

    def passing(self, moment: Moment) -> list[Mark]:
        size = LARGE if self.region.width > 330 else MEDIUM if self.region.width > 235 else SMALL
        spans = self.spans(self.styled, moment, self.region.width - 6, size)
        return list(self.type.set_spans(spans, self.region.left, self.region.bottom - 6, size))

    def signature(self, moment: Moment) -> Hashable:
        return moment.time >= 1, moment.final


class Legend(Entries):
    """A table: each run's marker, name and verdict, and its cost. The columns of a wide one are packed to the left."""

    def __init__(self, page: Page, region: Box) -> None:
        super().__init__(page, region)
        self.runs = self.picture.runs
        self.size, self.line = (MEDIUM, 26) if len(self.runs) <= FEW_RUNS and page.box.width > 600 else (SMALL, 21)
        end = Moment.at(self.picture, self.picture.recording.steps)
        self.number = NUMBER * self.size / SMALL if self.picture.shows("numbers") else 0
        texts = max(
            self.type.span_width(self.spans(styled, end, math.inf, self.size), self.size) for styled in self.runs
        )
        names = max(self.type.width(styled.name, self.size, True) for styled in self.runs)
        self.wanted, self.least = (MARKER + width + self.number + BETWEEN for width in (texts + 8, names))

    def _columns(self, width: float) -> int:
        """As many as hold whole entries, or more if the rows would take too much of the page."""
        rows = max(int(0.4 * self.page.box.height / self.line), 1) if width < 0.6 * self.page.box.width else 3
        needed = min(math.ceil(len(self.runs) / rows), int((width + BETWEEN) / self.least))
        return min(max(int((width + BETWEEN) / self.wanted), needed, 1), len(self.runs))

    def height_at(self, width: float) -> float:
        return self.line * math.ceil(len(self.runs) / self._columns(width)) + 8

    def passing(self, moment: Moment) -> list[Mark]:
        columns, marks = self._columns(self.region.width), []
        rows, pitch = math.ceil(len(self.runs) / columns), (self.region.width - GAP + BETWEEN) / columns
        pitch = min(pitch, self.wanted) if self.region.width > 0.6 * self.page.box.width else pitch
        for index, (styled, state) in enumerate(moment.of(self.runs)):
            left, baseline = (
                self.region.left + index // rows * pitch,
                self.region.top + (index % rows + 1) * self.line - 2,
            )
            marks.append(
                Dots(np.array([(left + 7, baseline - 0.32 * self.size)]), 11.5, styled.colour, shape=styled.shape)
            )
            room = pitch - BETWEEN - MARKER - self.number
            marks += self.type.set_spans(
                self.spans(styled, moment, room, self.size), left + MARKER, baseline, self.size
            )
            if self.number:
                cost = self.type.first_fitting(
                    [significant(state.cost, digits) for digits in (3, 2, 1)], self.number - 4, self.size, True
                )
                cost = cost or self.type.shortened(significant(state.cost, 1), self.number - 4, self.size, True)
                marks.append(
                    self.type.set(cost, left + pitch - BETWEEN, baseline, styled.colour, self.size, True, RIGHT)
                )
        return marks

    def signature(self, moment: Moment) -> Hashable:
        return moment.time >= 1, moment.final, *(significant(state.cost) for state in moment.states.values())
