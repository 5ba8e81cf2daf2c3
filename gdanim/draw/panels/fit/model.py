"""What the three views of a fit share: the model's errors, its numbers, and the keys to its lines."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from gdanim.arrays import Array, Range, Rows
from gdanim.draw.hypothesis import Wording, hypotheses
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import View
from gdanim.draw.page.geometry import Box, strokes
from gdanim.draw.page.labels import Space, backed
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import DASHED, Dots, Line, Mark, Text
from gdanim.draw.page.text import LARGE, LEFT, MEDIUM, RIGHT, SMALL
from gdanim.draw.panels.base import TITLE_DROP, Scenery
from gdanim.draw.panels.fit import captions
from gdanim.draw.panels.fit.following import Values, following, pulling_back
from gdanim.draw.panels.fit.rows import FEW_ROWS, RowsPanel
from gdanim.draw.panels.fit.squares import squared_rows, squares
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import significant
from gdanim.recording.fit import STEP, question
from gdanim.recording.run import State, Verdict


class ModelPanel(RowsPanel):
    flash, flash_points = 0.7, 3  # a third of a line moves, and not one short piece of a curve
    rests = True

    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        self._equation = lru_cache(1)(self._equation_at)  # the signature asks first, and then the marks

    @property
    def best(self) -> Array | None:
        """The optimum, if it is to be drawn as a dashed line. All the runs must have the same."""
        same = len({self.fits[styled].task for styled in self.runs}) == 1
        return self.fit.best if same and self.picture.shows("optimum") else None

    def _beside_x_title(self, phrase: str, side: float) -> Text | None:
        """The words of a key, at one end of that row if it has room. There they are clear of the rows and the lines."""
        row = self.cell.x_title
        if not (row and row.height and self.labelled and (name := self.say(phrase))):
            return None
        if captions.SAMPLE + self.type.width(name) + 14 >= (row.width - self.type.width(self.x_title)) / 2:
            return None
        x = row.left + captions.SAMPLE if side == LEFT else row.right
        return self.type.set(name, x, self.box.bottom + TITLE_DROP, self.theme.muted, align=side)

    @cached_property
    def _key_below(self) -> list[Mark]:
        text = None if self.best is None else self._beside_x_title("best fit", LEFT)
        return captions.with_sample(text, self.theme.ink, DASHED) if text else []

    @property
    def has_ghosts(self) -> bool:
        return False

    @property
    def _key_to_ghosts(self) -> list[Mark]:
        """Columns share one key, which is grey."""
        text = self._beside_x_title("ghosts", RIGHT) if self.has_ghosts else None
        colour = self.theme.muted if self.picture.comparison else self.runs[0].colour
        return captions.with_sample(text, self.theme.tint(colour, 0.45)) if text else []

    def key_inside(self, space: Space) -> list[Mark]:
        """Or else in a corner. Beside its line, the name would be taken for that of the model or the rows."""
        if self._key_below or not self.labelled or self.best is None:
            return []
        words, ink = space.corner(self.say("best fit"), self.theme.muted, lead=captions.SAMPLE), self.theme.ink
        key = [mark for text in words if isinstance(text, Text) for mark in captions.with_sample(text, ink, DASHED)]
        return backed(key, self.theme.plot)

    def fixed(self) -> list[Mark]:
        return super().fixed() + self._key_below + self._key_to_ghosts

    @cached_property
    def pulls_back(self) -> bool:
        """Whether the plot has only diverging runs, so that its view is free to follow them."""
        is_free = not (self.classes or self.look.ylim or self.picture.recording.sweep)
        return is_free and all(styled.diverges for styled in self.runs)

    def ranges(self, data: Range, values: Values) -> list[tuple[int, Range]]:
        """Of the y axis, each with the step from which it is used."""
        if self.pulls_back:
            return pulling_back(self.picture, self.runs, data, values)
        return following(self.picture, data, values)

    @property
    def shows_residuals(self) -> bool:
        """As the author says or else, for one run on few rows."""
        few = len(self.rows) <= FEW_ROWS and not self.picture.comparison and not self.classes
        return few and "squares" not in self.look.add if self.look.residuals is None else self.look.residuals

    def gaps(self, view: View, styled: StyledRun, w: Array, rows: Rows) -> tuple[Array, Array]:
        """The two ends of each row's error: its true value, and the model's."""
        raise NotImplementedError

    def residuals(self, view: View, styled: StyledRun, w: Array) -> Line:
        gaps = strokes(*self.gaps(view, styled, w, self.rows[~self.held_out]))
        gaps[:, 0] = self.page.crisp(gaps[:, 0])
        return Line(gaps, self.theme.tint(styled.colour, 0.45), 1.1, clip=self.box, gid="residuals")

    def errors(self, view: View, styled: StyledRun, w: Array) -> list[Mark]:
        """Of the training rows, as squares and as lines: whichever are shown."""
        is_squared = "squares" in self.look.add
        marks = squares(*self.gaps(view, styled, w, self._squared), styled.colour, self.box) if is_squared else []
        return [*marks, self.residuals(view, styled, w)] if self.shows_residuals else marks

    @cached_property
    def _squared(self) -> Rows:
        rows, along = self.rows[~self.held_out], self.data.x[0] if len(self.data.x) == 1 else self.data.y
        return rows[squared_rows(along.values[rows])]

    @property
    def shows_ghosts(self) -> bool:
        """Not where models are compared: there the lesson is in how each ends."""
        one_model = len({fit.task for fit in self.fits.values()}) == 1
        return len(self.runs) == 1 and one_model and self.picture.shows("ghosts")

    def signature(self, moment: Moment) -> Hashable:
        return super().signature(_landed(moment))

    def passing(self, moment: Moment) -> list[Mark]:
        return super().passing(_landed(moment))

    def is_drawn(self, styled: StyledRun, state: State) -> bool:
        """A run that is long gone rests where it was last seen, if the view has followed it there."""
        return state.index < styled.gone or self.pulls_back

    def gone_words(self, scenery: Scenery, styled: StyledRun) -> list[Mark]:
        """For a run with the plot to itself, unless its answer for `predict` takes the corner and shows as much."""
        return self.off_the_chart(scenery, styled, []) if self.alone and not self.look.predict else []

    @cached_property
    def wording(self) -> Wording | None:
        """Of the one equation above the plot. A comparison has none. A sweep has the digits of its lowest run."""
        if self.picture.comparison or not self.picture.shows("numbers") or self.picture.has_scaled_weights(self.runs):
            return None
        styled = min(self.runs, key=lambda styled: styled.end.cost)
        choices = hypotheses(self.picture, styled, whole=True)
        beside_title = min(self.box.right - self.region.left - self.type.width(self.y_title) - 14, self.caption_room)
        sizes = (LARGE, MEDIUM, SMALL) if self.box.width > 400 and len(styled.run.parameters) == 2 else (MEDIUM, SMALL)
        tries = [(text, beside_title, size) for text in choices for size in sizes]
        tries += [(text, self.caption_room, SMALL) for text in choices[-1:]]
        return Wording.first_fitting(tries, styled, self.type)

    @property
    def caption_width(self) -> float:
        return self.wording.width if self.wording else 0

    def _equation_at(self, moment: Moment) -> str:
        styled, state = moment.of(self.runs)[0]
        return self.wording.text(state) if self.wording and state.index < styled.gone else ""

    def equation(self, moment: Moment) -> list[Mark]:
        return self.caption(self._equation(moment), self.runs[0].colour, self.wording.size) if self.wording else []

    def predictions(
        self, scenery: Scenery, moment: Moment, place: Callable[[Array], Array] | None, avoid: list[Box]
    ) -> list[Mark]:
        """Each run's answer for `predict`: where `place` puts the model's outputs, or else in a corner."""
        if (x := self.look.predict) is None:
            return []
        marks: list[Mark] = []
        for styled, state in moment.of(self.runs):
            text, colour, beside = self._answer(x, styled, state), styled.colour, []
            if place and self.box.contains(*(point := place(self.fits[styled].answer(styled.position(state), x)))):
                marks.append(Dots(point[None], 12, colour, self.theme.ground, 1.5, "diamond", gid="prediction"))
                beside = scenery.space.at_marker(text, point, colour, avoid)
            marks += backed(beside or scenery.space.corner(text, colour, bold=True, avoid=avoid), self.theme.plot)
        return marks

    def _answer(self, x: Sequence[float], styled: StyledRun, state: State) -> str:
        """120 → 4,760, or the likeliest of several classes."""
        if not self.picture.shows("numbers"):
            return ""
        asked = re.sub(r"(?<!\d)-", "−", question(self.data, x))
        values = self.fits[styled].answer(styled.position(state), x)
        if len(values) > 1:
            return f"{asked} → {self.classes[values.argmax()]} {values.max():.0%}"
        is_a_class = self.fits[styled].link is STEP
        return f"{asked} → {self.classes[int(values[0])] if is_a_class else significant(values[0], 4)}"

    def readout(self, moment: Moment) -> Hashable:
        shown = moment.of(self.runs)
        if self.look.predict or any(state.rows is not None for _, state in shown):
            return moment.time
        return self._equation(moment), *(state.index < styled.gone for styled, state in shown)


def _landed(moment: Moment) -> Moment:
    """With each diverging run at its last whole step. Halfway through a leap, its model would seem to fit the rows."""
    leaping = {
        styled: styled.run.state_at(styled.times[state.index])
        for styled, state in moment.states.items()
        if styled.run.verdict is Verdict.DIVERGES and state.time > state.step
    }
    return replace(moment, states=moment.states | leaping) if leaping else moment
