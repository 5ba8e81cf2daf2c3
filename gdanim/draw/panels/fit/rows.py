"""What the three views of a fit share: the rows as dots, the batch, and the model's numbers above the plot."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

import numpy as np

from gdanim.data.dataset import Column
from gdanim.draw.hypothesis import Wording, hypotheses
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import Dots, Mark
from gdanim.draw.page.text import LARGE, MEDIUM, SMALL
from gdanim.draw.panels.base import Panel, Scenery
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import significant
from gdanim.draw.style.theme import CLASS_SHAPES
from gdanim.fit.arrays import Array, Range, Rows
from gdanim.fit.predictions import answer, question
from gdanim.fit.problem import SAMPLE_ROWS
from gdanim.fit.recording import State

FEW_ROWS, MANY_ROWS, MOST_RINGS = 60, 250, 300
MOST_GHOSTS = 12


class RowsPanel(Panel):
    flash = 0.7  # a whole line moves
    most_rows = SAMPLE_ROWS

    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        task = runs[0].run.problem.task
        assert task is not None
        self.task, self.data = task, task.data
        self.classes = self.picture.classes_of(self.data.y)
        self.rows: Rows = np.arange(self.data.rows)  # those that are drawn
        if self.data.rows > self.most_rows:
            self.rows = np.sort(np.random.default_rng(0).choice(self.data.rows, self.most_rows, replace=False))
        self.features, self.y = self.features_of(self.rows), self.data.y.values[self.rows]
        self.held_out = np.isin(self.rows, task.held_out)

    def features_of(self, rows: Rows) -> Array:
        return np.column_stack([column.values[rows] for column in self.data.x])

    def axis(self, column: Column, limits: Range, chosen: tuple[float, ...] | None) -> Axis:
        return Axis((chosen[0], chosen[1]) if chosen else limits, holds="dates" if column.dates else "numbers")

    def title(self, column: Column, chosen: str | None) -> str:
        return self.picture.name_of(column.name) if chosen is None else chosen

    def class_style(self, index: int) -> tuple[str, str]:
        colours = self.theme.classes
        return colours[index % len(colours)], CLASS_SHAPES[(index + index // len(colours)) % len(CLASS_SHAPES)]

    def dots(self, points: Array, colour: str = "", shape: str = "circle", counted: bool = False) -> list[Mark]:
        """A dot for each drawn row: smaller as they crowd, hollow if held out, and the rarest class on top."""
        count = len(points) * 170_000 / max(self.box.width * self.box.height, 1)  # as if in a plot of the usual size
        size = 8.5 if count <= FEW_ROWS else 7.2 if count <= MANY_ROWS else 5.4 if count <= 1000 else 4
        kinds = self.y.astype(int) if self.classes and not colour else np.zeros(len(points), int)
        grades = np.log2(self.sharing).round().clip(0, 5).astype(int) if counted else np.zeros(len(points), int)
        totals, marks = np.bincount(kinds), []
        for kind in np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]:
            ink, form = self.class_style(kind) if self.classes and not colour else (colour or self.theme.dots, shape)
            rare = totals[kind] < 0.15 * len(points)
            alpha = 1 if count <= 1000 or rare else 0.6
            for grade in range(grades.max(), -1, -1):
                for hollow in (True, False):
                    if len(part := points[(kinds == kind) & (grades == grade) & (self.held_out == hollow)]):
                        large = max(size, 6.5 * rare) * 1.32**grade
                        fill, edge = (self.theme.ground, ink) if hollow else (ink, self.theme.ground)
                        sizes = (large - 1.6, fill, edge, 1.3) if hollow else (large, fill, edge, 0.7 * (alpha == 1))
                        marks.append(Dots(part, *sizes, form, alpha, clip=self.box, gid="rows"))
        return list(marks)

    @cached_property
    def sharing(self) -> Rows:
        """For each drawn row, how many have just its values."""
        _, which, counts = np.unique(
            np.column_stack([self.features, self.y]), axis=0, return_inverse=True, return_counts=True
        )
        return counts[which.ravel()]

    def remarks(self) -> list[str]:
        sample = self.say("sample", shown=f"{len(self.rows):,}", rows=f"{self.data.rows:,}")
        return [self.say("hollow") if self.held_out.any() else "", sample if len(self.rows) < self.data.rows else ""]

    @property
    def sharing_remark(self) -> str:
        return self.say("shared dots", most=self.sharing.max()) if self.sharing.max() > 1 else ""

    @property
    def shows_residuals(self) -> bool:
        """As the author says or else, for one run on few rows."""
        few = len(self.rows) <= FEW_ROWS and not self.picture.comparison and not self.classes
        return few if self.look.residuals is None else self.look.residuals

    def batch(self, styled: StyledRun, state: State, place: Callable[[Rows], Array]) -> list[Mark]:
        """Rings round the rows that the next step is taken on."""
        if state.rows is None or self.picture.recording.sweep:
            return []
        return [Dots(place(state.rows[:MOST_RINGS]), 14, None, styled.colour, 2, clip=self.box, gid="batch")]

    def ghost_moments(self, scenery: Scenery, styled: StyledRun) -> list[Moment]:
        """A few earlier moments, far enough apart on the page that a still tells the story."""
        if not (self.alone and self.picture.shows("ghosts")):
            return []
        kept, last = [], None
        for moment, points in self._history(scenery, styled):
            if last is None or np.abs(points - last).max() > self.box.height / (1.2 * MOST_GHOSTS):
                kept.append(moment)
                last = points
        return kept[:4] + kept[4 :: len(kept) // MOST_GHOSTS + 1]

    def _history(self, scenery: Scenery, styled: StyledRun) -> list[tuple[Moment, Array]]:
        reach = self.box.grown(self.box.height / 3)
        shown = [m for m in self.sampled_moments if all(state.index < s.gone for s, state in m.of(self.runs))]
        traces = ((moment, reach.clamp(np.nan_to_num(self.trace(scenery.view, moment)))) for moment in shown)
        return [(moment, points) for moment, points in traces if self.box.holds(points).any()]

    @cached_property
    def sampled_moments(self) -> list[Moment]:
        """The first snapshots, and some of the later ones."""
        steps = self.picture.recording.snapshots
        later = np.geomspace(1, len(steps), 44).round().astype(int) - 1
        return [Moment.at(self.picture, steps[index]) for index in sorted({*range(min(len(steps), 17)), *later})]

    # The model's numbers

    @property
    def caption_size(self) -> float:
        return (
            SMALL
            if self.picture.comparison
            else LARGE
            if self.box.width > 400 and self.data.rows and len(self.task.model.parameters) == 2
            else MEDIUM
        )

    @cached_property
    def wordings(self) -> dict[StyledRun, Wording]:
        if not (self.alone and self.picture.shows("numbers")):
            return {}
        # The runs of a sweep share the number format of the one that ends lowest.
        lead = min(self.runs, key=lambda styled: styled.run.costs[-1])
        choices = hypotheses(self.picture, lead)
        wording = Wording.first_fitting(choices, [lead], self.type, self.caption_room, self.caption_size)
        return dict.fromkeys(self.runs, wording) if wording else {}

    @property
    def caption_width(self) -> float:
        return max((wording.width for wording in self.wordings.values()), default=0)

    def equation(self, moment: Moment) -> list[Mark]:
        styled, state = moment.of(self.runs)[0]
        wording = self.wordings.get(styled)
        return self.caption(wording.text(state), styled.colour, self.caption_size) if wording else []

    def prediction(self, styled: StyledRun, state: State) -> str:
        """h(120) = 4,760, or the likeliest class."""
        assert self.look.predict is not None
        values = answer(styled.run.problem, state.w, self.look.predict)
        lead = f"h({question(self.data, self.look.predict).replace('-', '−') if not self.data.x[0].dates else question(self.data, self.look.predict)})"
        if len(values) > 1:
            return f"{lead}: {self.classes[values.argmax()]} {values.max():.0%}"
        return f"{lead} = {significant(values[0], 4)}"

    def predictions(
        self, scenery: Scenery, moment: Moment, at: Callable[[StyledRun, State], Array] | None
    ) -> list[Mark]:
        """Each run's answer, beside its place in the plot or else in a corner."""
        marks: list[Mark] = []
        avoid: list[Box] = []
        for styled, state in moment.of(self.runs) if self.look.predict else ():
            text, space = self.prediction(styled, state) if self.picture.shows("numbers") else "", scenery.space
            if at and self.box.contains(*(point := at(styled, state))):
                marks.append(Dots(point[None], 12, styled.colour, self.theme.ground, 1.5, "diamond", gid="prediction"))
                sides = ((-1, -1), (1, 1), (1, -1), (-1, 1))
                beside = space.label(text, [point], styled.colour, bold=True, gaps=(12, 26), sides=sides, avoid=avoid)
                marks += beside or space.corner(text, styled.colour, bold=True, avoid=avoid)
            else:
                marks += space.corner(text, styled.colour, bold=True, avoid=avoid)
        return marks

    def readout(self, moment: Moment) -> Hashable:
        styled, state = moment.of(self.runs)[0]
        if self.look.predict or any(each.run.setup.batch for each in self.runs):
            return moment.time
        return self.wordings[styled].text(state) if self.wordings else None
