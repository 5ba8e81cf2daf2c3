"""Each parameter at each step or, in a sweep, at the end of each run."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.landscape.terrain import meanings_of
from gdanim.draw.page.axes import Axis, View, padded
from gdanim.draw.page.labels import Space
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import Mark
from gdanim.draw.panels.base import Panel
from gdanim.draw.panels.outcome import Outcome, Track
from gdanim.draw.panels.series import Series, SeriesPanel
from gdanim.draw.part import Page
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun

MOST_NAMED, MOST_DRAWN = 8, 60
MOST_FOR_NAMES = 0.5  # of the width
DWARFS = 3  # an intercept that is so many times the largest of several weights is left out


class Shown:
    """Which parameters of some runs are drawn, in which units, and under which names."""

    def __init__(self, picture: Picture, runs: Sequence[StyledRun]) -> None:
        run, fit = runs[0].run, runs[0].run.fit
        self.standardised = all(styled.run.scaling in ("on", "minmax") for styled in runs)
        sizes = np.max([np.abs(self.values(styled)[: styled.framed]).max(axis=0) for styled in runs], axis=0)
        weights = fit.weights if fit and fit.equation else np.ones(len(sizes), bool)
        dwarfed = weights.sum() > 1 and sizes[~weights].max(initial=0) > DWARFS * sizes[weights].max()
        kept = np.flatnonzero(weights | (not dwarfed))
        self.indices = np.sort(kept[np.argsort(-sizes[kept], kind="stable")[:MOST_DRAWN]])
        meanings, symbols = meanings_of(picture, run), picture.parameters(run, self.standardised)
        self.names = [meanings[j][:24] if len(sizes) > 2 and meanings[j] else symbols[j] for j in self.indices]
        self.named = len(self.indices) <= MOST_NAMED
        self.colours = [colour for colour, _ in zip(cycle(picture.theme.runs[1:]), self.indices)]
        self.title = picture.say("standardised weights" if self.standardised else "weights")
        some = picture.say("largest of", shown=len(self.indices), count=f"{len(kept):,}")
        self.remarks = [picture.say("no intercept") if dwarfed else "", some if len(kept) > MOST_DRAWN else ""]

    def values(self, styled: StyledRun) -> Array:
        return styled.run.path if self.standardised else styled.run.params


class Named(Panel):
    """Puts each parameter's name to the right of its marker, where nothing else is drawn."""

    x_axis: Axis
    shows_future = False

    @cached_property
    def shown(self) -> Shown:
        return Shown(self.picture, self.runs)

    @cached_property
    def y_title(self) -> str:
        return self.shown.title

    def remarks(self) -> list[str]:
        return self.shown.remarks

    def y_axis(self) -> Axis:
        raise NotImplementedError

    def plan_views(self) -> list[View]:
        """The x axis runs on past its end, without ticks, to make room for the names."""
        widest = max(self.type.width(f"{name} = −0.0000", bold=True) for name in self.shown.names) + 14
        share = min(widest / self.box.width, MOST_FOR_NAMES) if self.shown.named else 0
        low, high = self.x_axis.forward(self.x_axis.limits)
        end = float(self.x_axis.backward(low + (high - low) / (1 - share)))
        ticks = self.x_axis.ticks(max(int(self.box.width * (1 - share) / 60), 3), self.picture.units)
        across = replace(self.x_axis, limits=(self.x_axis.limits[0], end), names=tuple(ticks))
        return [View(self.box, across, self.y_axis())]

    def labels(self, space: Space, texts: list[str], heads: Array, colours: list[str]) -> list[Mark]:
        """A long name gives way to its number."""
        room, short = self.box.right - heads[:, 0].max() - 12, []
        for name, equals, number in (text.rpartition(" = ") for text in texts):
            free = room - self.type.width(equals + number, bold=True)
            short.append(self.type.shortened(name, free, bold=True) + equals + number)
        return space.stack(short, heads, colours)


class Weights(Named, SeriesPanel):
    def make_series(self) -> list[Series]:
        shown = self.shown
        return [
            Series(
                styled,
                shown.values(styled)[:, j],
                colour if self.alone else styled.colour,
                f"{name} =" if shown.named and styled is self.runs[0] else "",
                width=2.2 if shown.named else 1.2,
                marked=shown.named,
            )
            for styled in self.runs
            for j, name, colour in zip(shown.indices, shown.names, shown.colours, strict=True)
        ]

    def y_axis(self) -> Axis:
        return Axis(padded(np.concatenate([[0], *(each.values[: each.styled.framed] for each in self.series)]), 0.1))


class SweptWeights(Named, Outcome):
    def make_tracks(self) -> list[Track]:
        shown, ends = self.shown, np.array([self.shown.values(styled)[-1] for styled in self.runs])
        triples = zip(shown.indices, shown.names, shown.colours, strict=True)
        return [Track(ends[:, j], colour, f"{name} =" if shown.named else "") for j, name, colour in triples]

    def y_axis(self) -> Axis:
        staying = [not styled.diverges for styled in self.runs]
        return Axis(padded(np.concatenate([[0], *(track.values[staying] for track in self.tracks)]), 0.1))


def panel(page: Page, cell: Cell, runs: Sequence[StyledRun]) -> Panel:
    return (SweptWeights if page.picture.recording.sweep else Weights)(page, cell, runs)
