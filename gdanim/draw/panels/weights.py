"""Each parameter at each step or, in a sweep, at the end of each run."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.landscape.terrain import meanings_of
from gdanim.draw.page.axes import Axis, padded
from gdanim.draw.page.layout import Cell
from gdanim.draw.panels.base import Panel
from gdanim.draw.panels.graph import Entry, Graph
from gdanim.draw.panels.outcome import Outcome, Track
from gdanim.draw.panels.series import Series, SeriesPanel
from gdanim.draw.part import Page
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import brief
from gdanim.numbers import round_up
from gdanim.recording.run import State

MOST_NAMED, MOST_DRAWN = 8, 60


class Shown:
    """Which parameters of some runs are drawn, in which units, and under which names."""

    def __init__(self, picture: Picture, runs: Sequence[StyledRun]) -> None:
        run, fit, sweep = runs[0].run, runs[0].run.fit, picture.recording.sweep
        self.standardised = picture.has_scaled_weights(runs)
        weights = fit.weights if fit and fit.equation else np.ones(len(run.parameters), bool)
        only_weights = weights.sum() > 1 or (weights.any() and sweep in ("l1", "l2"))
        ends = np.abs([self.values(styled)[styled.framed - 1] for styled in runs])
        # Those that a growing penalty takes last come first, and then those that were largest when last seen.
        last_seen = len(ends) - 1 - (ends[::-1] != 0).argmax(axis=0)
        ranked = np.lexsort((-ends[last_seen, np.arange(ends.shape[1])], -np.count_nonzero(ends, axis=0)))
        kept = [j for j in ranked.tolist() if weights[j] or not only_weights]
        meanings, symbols = meanings_of(picture, run), picture.parameters(run, self.standardised)
        named = kept[:MOST_NAMED] if len(kept) <= MOST_NAMED or any(meanings) else []
        self.names = {j: meanings[j] if len(symbols) > 2 and meanings[j] else symbols[j] for j in named}
        palette = [colour for colour in picture.theme.runs[1:] if colour not in picture.theme.taken]
        colours = dict(zip(sorted(named), palette or picture.theme.runs, strict=False))
        if fit and fit.equation and fit.heads > 1:  # each has the colour of its class
            of_classes = np.resize(picture.theme.classes, fit.heads).repeat(len(symbols) // fit.heads).tolist()
            colours = {j: of_classes[j] for j in named}
        self.colours = {j: colours.get(j, picture.theme.tint(picture.theme.muted, 0.5)) for j in kept[:MOST_DRAWN]}
        is_of_a_table = only_weights and fit is not None and fit.equation is not None
        self.title = picture.say(
            "weights" if not is_of_a_table else "standardised weights" if self.standardised else "only weights"
        )
        self.remark = picture.say("largest of", shown=MOST_DRAWN, count=f"{len(kept):,}") * (len(kept) > MOST_DRAWN)

    def values(self, styled: StyledRun) -> Array:
        return styled.run.path if self.standardised else styled.run.params

    def value_at(self, j: int, state: State) -> float:
        return float((state.position if self.standardised else state.params)[j])


class Named(Graph):
    shows_future = False

    @cached_property
    def shown(self) -> Shown:
        return Shown(self.picture, self.runs)

    @cached_property
    def y_title(self) -> str:
        return self.shown.title

    def remarks(self) -> list[str]:
        return [self.shown.remark]


class StepWeights(Named, SeriesPanel):
    def entry_at(self, each: Series, row: int, value: float) -> Entry:
        entry = super().entry_at(each, row, value)
        is_dropped = each.styled.run.settings.get("l1") and row and not each.values[row:].any()
        return entry._replace(number=self.say("dropped")) if entry.number and is_dropped else entry

    def make_series(self) -> list[Series]:
        shown = self.shown
        return [
            Series(
                styled,
                shown.values(styled)[:, j],
                colour if self.alone else styled.colour,
                shown.names.get(j, ""),
                width=2.2 if j in shown.names else 1.2,
                marked=j in shown.names,
                live=partial(shown.value_at, j),
            )
            for styled in self.runs
            for j, colour in reversed(shown.colours.items())
        ]

    def y_axis(self) -> Axis:
        return Axis(padded(np.concatenate([[0], *(each.values[: each.styled.framed] for each in self.series)]), 0.1))


class SweptWeights(Named, Outcome):
    def make_tracks(self) -> list[Track]:
        names, ends = self.shown.names, np.array([self.shown.values(styled)[-1] for styled in self.runs])
        colours = reversed(self.shown.colours.items())
        return [Track(ends[:, j], colour, names.get(j, ""), marked=j in names) for j, colour in colours]

    def entries(self, index: int) -> list[Entry]:
        """A weight that is gone says by which of the values, and stands over those that went before it."""
        entries = []
        for track in (track for track in reversed(self.tracks) if track.marked):
            entry = self.entry(track.name, track.values[index], track.colour, self.runs[index])
            since = int(np.flatnonzero(track.values[: index + 1]).max(initial=-1)) + 1
            if entry.number and 0 < since <= index and self.picture.recording.sweep == "l1":
                entry = entry._replace(number=self.say("zero by", value=brief(round_up(self.swept[since], 2))))
            entries.append(entry)
        return entries

    def y_axis(self) -> Axis:
        staying = [not styled.diverges for styled in self.runs]
        return Axis(padded(np.concatenate([[0], *(track.values[staying] for track in self.tracks)]), 0.1))


def panel(page: Page, cell: Cell, runs: Sequence[StyledRun]) -> Panel:
    return (SweptWeights if page.picture.recording.sweep else StepWeights)(page, cell, runs)
