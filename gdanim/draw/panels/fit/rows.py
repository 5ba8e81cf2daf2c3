"""What the three views of a fit share: the rows as dots, the batch, and the model's numbers."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from gdanim.arrays import Array, Range, Rows
from gdanim.data.dataset import Column
from gdanim.draw.hypothesis import Wording, hypotheses
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import Dots, Mark
from gdanim.draw.page.text import LARGE, MEDIUM, SMALL
from gdanim.draw.panels.base import Panel, Scenery
from gdanim.draw.panels.fit.squares import squared_rows
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import significant
from gdanim.draw.style.theme import CLASS_SHAPES
from gdanim.recording.fit import question
from gdanim.recording.run import State

FEW_ROWS, MANY_ROWS, A_CLOUD = 60, 250, 1000
USUAL_AREA = 170_000  # of a plot, in square points
RARE = 0.15  # of the rows
MOST_RINGS, MOST_GHOSTS = 300, 12


class RowsPanel(Panel):
    flash, flash_points = 0.7, 2  # a whole line moves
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
        sample = self.say("sample", shown=f"{len(self.rows):,}", rows=f"{self.data.rows:,}")
        return [self.say("hollow") if self.held_out.any() else "", sample if len(self.rows) < self.data.rows else ""]

    # The rows

    def dots(self, points: Array, style: tuple[str, str] | None = None, counted: bool = False) -> list[Mark]:
        """A dot for each drawn row: smaller as they crowd, hollow if held out, and the rarest class on top."""
        crowd = len(points) * USUAL_AREA / (self.box.width * self.box.height)
        usual = 8.5 if crowd <= FEW_ROWS else 7.4 if crowd <= MANY_ROWS else 5.6 if crowd <= A_CLOUD else 4.2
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
            size = (max(usual, 7) if rare else usual) * 1.3**grade * (1.2 if by_class else 1)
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
    def sharing_remark(self) -> str:
        return self.say("shared dots", most=self.sharing.max()) if self.sharing.max() > 1 else ""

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
        """Rings round the rows that the next step is taken on."""
        if state.rows is None or self.picture.recording.sweep:
            return []
        return [Dots(place(state.rows[:MOST_RINGS]), 14, None, styled.colour, 2, clip=self.box, gid="batch")]

    # The model

    def ghosts(self, view: View) -> list[tuple[float, StyledRun, State]]:
        """A few earlier states and their times, far enough apart on the page that a still tells the story."""
        if not (self.alone and self.picture.shows("ghosts")):
            return []
        kept, last, reach = [], None, self.box.grown(self.box.height / 3)
        for moment, styled, state in self.history:
            points = reach.clamp(np.nan_to_num(self.trace(view, moment)))
            moved = last is None or np.abs(points - last).max() > self.box.height / (1.2 * MOST_GHOSTS)
            if moved and self.box.holds(points).any():
                kept.append((moment.time, styled, state))
                last = points
        return kept[:4] + kept[4 :: len(kept) // MOST_GHOSTS | 1]  # an odd stride keeps both sides of a zigzag

    @cached_property
    def history(self) -> list[tuple[Moment, StyledRun, State]]:
        """The first snapshots, and some of the later ones."""
        steps = self.picture.recording.snapshots
        chosen = {*range(min(len(steps), 17)), *np.geomspace(1, len(steps), 44).round().astype(int) - 1}
        moments = [Moment.at(self.picture, steps[index]) for index in sorted(chosen)]
        shown = [(moment, *moment.of(self.runs)[0]) for moment in moments]
        return [(moment, styled, state) for moment, styled, state in shown if state.index < styled.framed + 2]

    def gone_words(self, scenery: Scenery, styled: StyledRun) -> list[Mark]:
        """For a run with the plot to itself, unless its answer for `predict` takes the corner and shows as much."""
        return self.off_the_chart(scenery, styled, []) if self.alone and not self.look.predict else []

    @property
    def caption_size(self) -> float:
        if self.picture.comparison:
            return SMALL
        return LARGE if self.box.width > 400 and len(self.runs[0].run.parameters) == 2 else MEDIUM

    @cached_property
    def wording(self) -> Wording | None:
        """Of the equation above the plot. Runs on one problem have the digits of the one that ends lowest."""
        if not (self.alone and self.picture.shows("numbers") and self.picture.recording.one_set_of_parameters):
            return None
        own = min(self.runs, key=lambda styled: styled.end.cost)
        peers = (
            styled
            for styled in self.picture.runs
            if styled.run.scaling == own.run.scaling and self.fits[styled].task is self.fits[own].task
        )
        choices = hypotheses(self.picture, min(peers, key=lambda styled: styled.end.cost))
        return Wording.first_fitting(choices, own, self.type, self.caption_room, self.caption_size)

    @property
    def caption_width(self) -> float:
        return self.wording.width if self.wording else 0

    def equation(self, moment: Moment) -> list[Mark]:
        styled, state = moment.of(self.runs)[0]
        if self.wording is None:
            return []
        return self.caption(self.wording.text(state), self.picture.line_colour(styled), self.caption_size)

    def predictions(self, scenery: Scenery, moment: Moment, place: Callable[[Array], Array] | None) -> list[Mark]:
        """Each run's answer for `predict`: where `place` puts the model's outputs, or else in a corner."""
        if (x := self.look.predict) is None:
            return []
        marks: list[Mark] = []
        avoid: list[Box] = []
        for styled, state in moment.of(self.runs):
            text, colour, beside = self._answer(x, styled, state), self.picture.line_colour(styled), []
            if place and self.box.contains(*(point := place(self.fits[styled].answer(state.position, x)))):
                marks.append(Dots(point[None], 12, colour, self.theme.ground, 1.5, "diamond", gid="prediction"))
                beside = scenery.space.at_marker(text, point, colour, avoid)
            marks += beside or scenery.space.corner(text, colour, bold=True, avoid=avoid)
        return marks

    def _answer(self, x: Sequence[float], styled: StyledRun, state: State) -> str:
        """h(120) = 4,760, or the likeliest of several classes."""
        if not self.picture.shows("numbers"):
            return ""
        asked, values = re.sub(r"(?<!\d)-", "−", question(self.data, x)), self.fits[styled].answer(state.position, x)
        if len(values) > 1:
            return f"h({asked}): {self.classes[values.argmax()]} {values.max():.0%}"
        return f"h({asked}) = {significant(values[0], 4)}"

    def readout(self, moment: Moment) -> Hashable:
        shown = moment.of(self.runs)
        if self.look.predict or any(state.rows is not None for _, state in shown):
            return moment.time
        return self.wording and self.wording.text(shown[0][1]), *(state.index < s.gone for s, state in shown)
