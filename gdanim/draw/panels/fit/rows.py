"""What the three views of a fit share: the rows as dots, the batch, and the model's numbers."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from gdanim.arrays import Array, Range, Rows
from gdanim.data.dataset import Column
from gdanim.draw.hypothesis import Wording, hypotheses
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.labels import backed
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import Dots, Mark
from gdanim.draw.page.text import LARGE, MEDIUM, SMALL
from gdanim.draw.panels.base import Panel, Scenery
from gdanim.draw.panels.fit.following import Values, following, pulling_back
from gdanim.draw.panels.fit.squares import squared_rows
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import significant
from gdanim.draw.style.theme import CLASS_SHAPES
from gdanim.recording.fit import question
from gdanim.recording.run import State

FEW_ROWS, MANY_ROWS, A_CLOUD = 60, 250, 1000
DOT_SIZES = {FEW_ROWS: 8.5, MANY_ROWS: 6.4, A_CLOUD: 5.2, 3 * A_CLOUD: 4.2}
USUAL_AREA = 170_000  # of a plot, in square points
TRUTH_TABLE = 8  # so few rows of classes are drawn larger
RARE = 0.15  # of the rows
MOST_RINGS = 300


class RowsPanel(Panel):
    flash, flash_points = 0.7, 3  # a third of a line moves, and not one short piece of a curve
    rests = True
    most_rows = 3000

    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        self.fits = {styled: fit for styled in self.picture.runs if (fit := styled.run.fit)}
        self.fit = self.fits[runs[0]]
        self.data, self.classes = self.fit.data, self.picture.classes_of(self.fit.data.y)
        self.rows: Rows = np.arange(self.data.rows)  # those that are drawn
        if self.data.rows > self.most_rows:
            self.rows = np.sort(np.random.default_rng(0).choice(self.data.rows, self.most_rows, replace=False))
        self.features, self.y = self.features_of(self.rows), self.data.y.values[self.rows]
        self.held_out = np.isin(self.rows, self.fit.held_out)
        self.emphasis = 1.6 if len(self.data.x) == 2 and self.data.labels and self.data.rows <= TRUTH_TABLE else 1
        self._equation = lru_cache(1)(self._equation_at)  # the signature asks first, and then the marks

    @property
    def panels(self) -> tuple[str, ...]:
        """Those of the picture."""
        return self.look.panels or self.picture.recording.story.panels

    def features_of(self, rows: Rows) -> Array:
        return np.column_stack([column.values[rows] for column in self.data.x])

    def axis(self, column: Column, limits: Range, chosen: tuple[float, ...] | None) -> Axis:
        return Axis((chosen[0], chosen[1]) if chosen else limits, holds="dates" if column.dates else "numbers")

    def title(self, column: Column, chosen: str | None) -> str:
        return self.picture.name_of(column.name) if chosen is None else chosen

    def class_style(self, index: int) -> tuple[str, str]:
        """Its colour and shape."""
        colours = self.theme.classes
        return colours[index % len(colours)], CLASS_SHAPES[(index + index // len(colours)) % len(CLASS_SHAPES)]

    @property
    def best(self) -> Array | None:
        """The optimum, if it is to be shown and all the runs have the same."""
        same = len({self.fits[styled].task for styled in self.runs}) == 1
        return self.fit.best if same and self.picture.shows("optimum") else None

    def remarks(self) -> list[str]:
        """Keys to the marks."""
        has_batches = not self.picture.recording.sweep and any(each.run.batch_at(0) is not None for each in self.runs)
        is_unexplained = self.held_out.any() and "scores" not in self.panels
        ringed = "ringed row" if all(each.run.settings.get("batch") == 1 for each in self.runs) else "ringed"
        return [self.say("hollow") if is_unexplained else "", self.say(ringed) if has_batches else ""]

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

    # The rows

    def dots(self, points: Array, style: tuple[str, str] | None = None, counted: bool = False) -> list[Mark]:
        """A dot for each drawn row: smaller as they crowd, hollow if held out, and the rarest class on top."""
        crowd = len(points) * USUAL_AREA / (self.box.width * self.box.height)
        usual = float(np.interp(np.log(crowd), np.log(list(DOT_SIZES)), list(DOT_SIZES.values())))
        by_class = self.classes and style is None
        kinds = self.y.astype(int) if by_class else np.zeros(len(points), int)
        grades = np.log2(self.sharing).round().clip(0, 5).astype(int) if counted else np.zeros(len(points), int)
        totals, ground = np.bincount(kinds), self.theme.ground
        marks: list[Mark] = []
        for kind, grade, hollow in product(np.argsort(-totals), range(grades.max(), -1, -1), (True, False)):
            if not len(part := points[(kinds == kind) & (grades == grade) & (self.held_out == hollow)]):
                continue
            colour, shape = self.class_style(kind) if by_class else style or (self.theme.dots, "circle")
            rare = totals[kind] < RARE * len(points)
            size = (max(usual, 7) if rare else usual) * 1.3**grade * (1.2 * self.emphasis if by_class else 1)
            if hollow:
                dots = Dots(part, size - 1.6, ground, colour, 1.3, shape)
            elif crowd <= MANY_ROWS or rare or grade:
                dots = Dots(part, size, colour, ground, 0.7, shape)
            else:
                dots = Dots(part, size - 0.5, colour, shape=shape, alpha=0.92 if crowd <= A_CLOUD else 0.55)
            dots.clip, dots.gid = self.box, "rows"
            marks.append(dots)
        return marks

    @cached_property
    def sharing(self) -> Rows:
        """For each drawn row, how many have just its values."""
        table = np.column_stack([self.features, self.y])
        _, which, counts = np.unique(table, axis=0, return_inverse=True, return_counts=True)
        return counts[which.ravel()]

    @property
    def shows_residuals(self) -> bool:
        """As the author says or else, for one run on few rows."""
        few = len(self.rows) <= FEW_ROWS and not self.picture.comparison and not self.classes
        return few and "squares" not in self.look.add if self.look.residuals is None else self.look.residuals

    @cached_property
    def squared(self) -> Rows:
        """The training rows whose errors are drawn as squares."""
        rows, along = self.rows[~self.held_out], self.data.x[0] if len(self.data.x) == 1 else self.data.y
        return rows[squared_rows(along.values[rows])]

    def batch(self, styled: StyledRun, state: State, place: Callable[[Rows], Array]) -> list[Mark]:
        """Rings round the rows that the next step is taken on. The more there are, the finer."""
        if state.rows is None or self.picture.recording.sweep:
            return []
        size = self.emphasis * float(np.clip(16 - 1.5 * np.log2(len(state.rows)), 6, 16))
        return [Dots(place(state.rows[:MOST_RINGS]), size, None, styled.colour, size / 7, clip=self.box, gid="batch")]

    # The model

    @property
    def shows_ghosts(self) -> bool:
        """Not where models are compared: there the lesson is in how each ends."""
        one_model = len({fit.task for fit in self.fits.values()}) == 1
        return len(self.runs) == 1 and one_model and self.picture.shows("ghosts")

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
        return f"{asked} → {significant(values[0], 4)}"

    def readout(self, moment: Moment) -> Hashable:
        shown = moment.of(self.runs)
        if self.look.predict or any(state.rows is not None for _, state in shown):
            return moment.time
        return self._equation(moment), *(state.index < styled.gone for styled, state in shown)
