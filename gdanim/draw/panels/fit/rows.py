"""The rows of a table in a plot: dots, with rings round those of the batch."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from gdanim.arrays import Array, Range, Rows
from gdanim.data.dataset import Column
from gdanim.draw.page.axes import Axis
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import Dots, Mark
from gdanim.draw.panels.base import Panel
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.theme import CLASS_SHAPES
from gdanim.recording.run import State

FEW_ROWS, MANY_ROWS, A_CLOUD = 60, 250, 1000
DOT_SIZES = {FEW_ROWS: 8.5, MANY_ROWS: 6.4, A_CLOUD: 5.2, 3 * A_CLOUD: 4.2}
USUAL_AREA = 170_000  # of a plot, in square points
TRUTH_TABLE = 8  # so few rows of classes are drawn larger
RARE = 0.15  # of the rows
MOST_RINGS = 300


class RowsPanel(Panel):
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

    @property
    def panels(self) -> tuple[str, ...]:
        """Those of the picture."""
        return self.look.panels or self.picture.recording.story.panels

    def features_of(self, rows: Rows) -> Array:
        return np.column_stack([column.values[rows] for column in self.data.x])

    def axis(self, column: Column, limits: Range, chosen: tuple[float, ...] | None) -> Axis:
        return Axis((chosen[0], chosen[1]) if chosen else limits, holds="dates" if column.dates else "numbers")

    def title(self, column: Column, chosen: str | None) -> str:
        return self.picture.title_of(column) if chosen is None else chosen

    def class_style(self, index: int) -> tuple[str, str]:
        """Its colour and shape."""
        colours = self.theme.classes
        return colours[index % len(colours)], CLASS_SHAPES[(index + index // len(colours)) % len(CLASS_SHAPES)]

    def remarks(self) -> list[str]:
        """Keys to the marks."""
        has_batches = not self.picture.recording.sweep and any(each.run.batch_at(0) is not None for each in self.runs)
        is_unexplained = self.held_out.any() and "scores" not in self.panels
        ringed = "ringed row" if all(each.run.settings.get("batch") == 1 for each in self.runs) else "ringed"
        return [self.say("hollow") if is_unexplained else "", self.say(ringed) if has_batches else ""]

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

    def batch(self, styled: StyledRun, state: State, place: Callable[[Rows], Array]) -> list[Mark]:
        """Rings round the rows that the next step is taken on. The more there are, the finer."""
        if state.rows is None or self.picture.recording.sweep:
            return []
        size = self.emphasis * float(np.clip(16 - 1.5 * np.log2(len(state.rows)), 6, 16))
        return [Dots(place(state.rows[:MOST_RINGS]), size, None, styled.colour, size / 7, clip=self.box, gid="batch")]
