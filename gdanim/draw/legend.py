"""Says which run is which: a legend for runs that share their plots, or a heading over each run's own."""

import math
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np

from gdanim.draw.moment import Moment
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.layout import GAP
from gdanim.draw.page.marks import Area, Dots, Mark
from gdanim.draw.page.text import LARGE, LEFT, MEDIUM, RIGHT, SMALL, Span
from gdanim.draw.part import Page, Part
from gdanim.draw.runs import StyledRun
from gdanim.draw.verdicts import verdict_words
from gdanim.recording.run import Verdict

MARKER, NUMBER, BETWEEN, PAD = 20, 6.6, 28, 10  # widths, in points; that of the number in units of its size
FEW_RUNS = 3
# What an entry holds beside its name, the fullest first: its details, and which form of its verdict.
WITH_VERDICT = ((True, 0), (True, 1), (False, 0), (False, 1))
WITHOUT_VERDICT = ((True, None), (False, None))
Form = tuple[bool, int | None]


class Entries(Part):
    size: float

    def entry(self, styled: StyledRun, form: Form, room: float = math.inf) -> list[Span]:
        details, verdict = form
        spans = [Span(self.type.shortened(styled.name, room, self.size, True), styled.colour, True)]
        if details:
            spans.append(Span(styled.details, self.theme.muted, gap=10))
        if verdict is not None and (words := verdict_words(self.picture, styled)):
            spans.append(Span(words[verdict], styled.colour, gap=10))
        return spans

    def width(self, styled: StyledRun, form: Form) -> float:
        return self.type.span_width(self.entry(styled, form), self.size)

    def fullest(self, forms: tuple[Form, ...], rooms: dict[StyledRun, float]) -> Form:
        fitting = (form for form in forms if all(self.width(each, form) <= room + 1 for each, room in rooms.items()))
        return next(fitting, WITHOUT_VERDICT[-1])


class ColumnHead(Entries):
    def __init__(self, page: Page, region: Box, styled: StyledRun) -> None:
        super().__init__(page, region)
        self.styled = styled
        self.size = LARGE if region.width > 330 else MEDIUM if region.width > 235 else SMALL

    def _is_due(self, moment: Moment) -> bool:
        """A verdict waits for a first step or, if it speaks of the end, for that."""
        run = self.styled.run
        if run.arrival is not None:
            return moment.states[self.styled].step >= max(run.arrival, 1)
        return (
            moment.time >= 1
            and run.verdict is not Verdict.NOT_THERE_YET
            and not self.picture.recording.story.about_ends
        )

    def passing(self, moment: Moment) -> list[Mark]:
        """Only at the end may a verdict take the room of the details. Then it does so in every column."""
        styled, room = self.styled, self.region.width - 12
        judged = WITH_VERDICT if moment.final else WITH_VERDICT[:2] if self._is_due(moment) else ()
        if moment.final and not self.fullest(WITH_VERDICT, dict.fromkeys(self.picture.runs, room))[0]:
            judged = WITH_VERDICT[2:]
        spans = self.entry(styled, self.fullest(judged + WITHOUT_VERDICT, {styled: room}), room)
        return self.type.set_spans(spans, self.region.left, self.region.bottom - 6, self.size)

    def signature(self, moment: Moment) -> Hashable:
        return self._is_due(moment), moment.final


class Legend(Entries):
    """A table of each run's marker, its name and, if no panel has it, its cost. The last frame adds the verdicts."""

    def __init__(self, page: Page, region: Box, panels: tuple[str, ...]) -> None:
        super().__init__(page, region)
        self.runs = self.picture.runs
        self.size, self.line = (MEDIUM, 26) if len(self.runs) <= FEW_RUNS and page.box.width > 600 else (SMALL, 21)
        is_concluded = self.picture.recording.story.about_ends or any(s.diverges and s.run.arrival for s in self.runs)
        needs_costs = "cost" not in panels and not is_concluded
        self.number = NUMBER * self.size if needs_costs and self.picture.shows("numbers") else 0

    def _spans_page(self, width: float) -> bool:
        """Then it lies on a band of its own, so that its entries do not read as the headings of the plots below."""
        return width > 0.7 * self.page.box.width

    @property
    def wanted_width(self) -> float:
        return self._widths(1, WITH_VERDICT[1])[0] + GAP + PAD

    def _widths(self, columns: int, form: Form) -> list[float]:
        rows = math.ceil(len(self.runs) / columns)
        groups = (self.runs[first : first + rows] for first in range(0, len(self.runs), rows))
        return [MARKER + max(self.width(styled, form) for styled in group) + self.number for group in groups]

    def _columns(self, width: float) -> list[float]:
        """Their widths. Across the page there are as many as fit, and beside the plots as few as can be."""
        count, room = len(self.runs), width - GAP - 2 * PAD * self._spans_page(width)
        most_rows = 3 if self._spans_page(width) else max(int(0.5 * self.page.box.height / self.line), 1)
        least = math.ceil(count / most_rows)
        choices = range(count, least - 1, -1) if self._spans_page(width) else [least]
        tries: list[tuple[int, Form]] = [(columns, WITH_VERDICT[1]) for columns in choices]
        tries += [(columns, form) for columns in range(least, 0, -1) for form in (WITH_VERDICT[3], WITHOUT_VERDICT[1])]
        for columns, form in tries:
            widths = self._widths(columns, form)
            if (spare := room - sum(widths) - BETWEEN * (len(widths) - 1)) >= 0:
                packed = self._spans_page(width) and len(widths) > 1 and form == WITH_VERDICT[1]
                return widths if packed else [each + spare / len(widths) for each in widths]
        return [room]

    def height_at(self, width: float) -> float:
        return self.line * math.ceil(len(self.runs) / len(self._columns(width))) + 10

    def lasting(self, moment: Moment) -> list[Mark]:
        return self._last_words if moment.final else self._first_words

    @cached_property
    def _cells(self) -> dict[StyledRun, Box]:
        """The bottom of each is its baseline."""
        widths, region = self._columns(self.region.width), self.region
        rows, start = math.ceil(len(self.runs) / len(widths)), region.left + PAD * self._spans_page(region.width)
        lefts = list(accumulate((width + BETWEEN for width in widths), initial=start))
        cells = {}
        for index, styled in enumerate(self.runs):
            column, row = divmod(index, rows)
            baseline = region.top + (row + 1) * self.line - 2
            cells[styled] = Box(lefts[column], baseline - self.size, lefts[column] + widths[column], baseline)
        return cells

    @cached_property
    def _first_words(self) -> list[Mark]:
        return self._words(WITHOUT_VERDICT, self.runs)

    @cached_property
    def _last_words(self) -> list[Mark]:
        """A list of names alone ends in the order of arrival."""
        is_a_list = not self.number and len(self._columns(self.region.width)) == 1 and self.picture.shows("verdict")
        order = sorted(self.runs, key=lambda styled: styled.run.arrival or math.inf) if is_a_list else self.runs
        return self._words(WITH_VERDICT + WITHOUT_VERDICT, order)

    def _words(self, forms: tuple[Form, ...], order: Sequence[StyledRun]) -> list[Mark]:
        cells = dict(zip(order, self._cells.values(), strict=True))
        rooms = {styled: cell.width - MARKER - self.number for styled, cell in cells.items()}
        form, band = self.fullest(forms, rooms), self.region.inset(top=1, right=GAP, bottom=2).snapped(self.page.zoom)
        marks: list[Mark] = [Area(band.corners, self.theme.plot)] if self._spans_page(self.region.width) else []
        for styled, cell in cells.items():
            marker = np.array([(cell.left + 7, cell.bottom - 0.32 * self.size)])
            marks.append(Dots(marker, 11.5, styled.colour, shape=styled.shape))
            spans = self.entry(styled, form, rooms[styled] + 1)
            marks += self.type.set_spans(spans, cell.left + MARKER, cell.bottom, self.size)
        return marks

    def passing(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for styled, state in moment.of(self.runs if self.number else ()):
            forms, cell = [self.picture.cost_of(styled, state, digits) for digits in (3, 2, 1)], self._cells[styled]
            cost = self.type.first_fitting(forms, self.number - 4, self.size) or "…"
            x, align = cell.right, RIGHT
            if self._in_one_row and not moment.final:  # or it would seem the next run's
                x, align = cell.left + MARKER + self.width(styled, WITHOUT_VERDICT[0]) + 12, LEFT
            marks.append(self.type.set(cost, x, cell.bottom, styled.colour, self.size, align=align))
        return marks

    @cached_property
    def _in_one_row(self) -> bool:
        """And with room for all its words."""
        roomy = (self.width(s, WITHOUT_VERDICT[0]) + MARKER + self.number < c.width for s, c in self._cells.items())
        return len({cell.bottom for cell in self._cells.values()}) == 1 and all(roomy)

    def signature(self, moment: Moment) -> Hashable:
        return tuple(self.picture.cost_of(*each) for each in moment.of(self.runs if self.number else ()))
