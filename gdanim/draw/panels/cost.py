"""The cost at each step, and that of any held-out rows."""

from functools import cached_property
from operator import attrgetter

import numpy as np

from gdanim.draw.page.axes import Axis
from gdanim.draw.page.marks import DASHED, Dots, Line, Mark
from gdanim.draw.panels.base import Scenery
from gdanim.draw.panels.series import Series, SeriesPanel, cost_axis

ALONE_GROWTH, SHARED_GROWTH = 1e6, 30  # times the starting cost
TURNS_UP = 1.02  # times its lowest
COST, HELD = attrgetter("cost"), attrgetter("validation")


class Cost(SeriesPanel):
    @cached_property
    def y_title(self) -> str:
        return self.with_scale(self.picture.cost_title)

    def make_series(self) -> list[Series]:
        series = []
        for styled in self.runs:
            run, colour, width = styled.run, styled.colour, 2.4 if self.alone else 2
            name = "" if run.validation is None else self.say("training")
            series.append(Series(styled, run.costs, colour, name, width=width, live=COST))
            if run.validation is not None and self.alone:
                held_out = self.theme.held_out
                series.append(Series(styled, run.validation, held_out, self.say("held out"), dashed=True, live=HELD))
            elif run.validation is not None:
                series.append(Series(styled, run.validation, colour, dashed=True, width=width, marked=False))
        return series

    def y_axis(self) -> Axis:
        """The same in every column. A diverging run may rise far only if it has the plot to itself."""
        runs = self.picture.runs
        curves = [(s, costs) for s in runs for costs in (s.run.costs, s.run.validation) if costs is not None]
        starts = np.array([styled.run.costs[0] for styled in runs])
        framed = np.concatenate([costs[: styled.framed] for styled, costs in curves])
        growth = ALONE_GROWTH if all(styled.diverges for styled in runs) else SHARED_GROWTH
        ceiling = max(growth * starts.max(), np.fmax.reduce(framed))
        far = np.minimum(np.concatenate([costs for _, costs in curves]), ceiling)
        return cost_axis(self.picture, framed, far, starts)

    def remarks(self) -> list[str]:
        held_out = any(each.dashed for each in self.series) and not self.alone
        losses = len({styled.run.settings.get("cost") for styled in self.runs}) > 1
        return [self.say("own losses") if losses else "", self.say("dashed held out") if held_out else ""]

    def annotations(self, scenery: Scenery) -> list[Mark]:
        if self.picture.recording.sweep or not self.picture.shows("optimum"):
            return []
        return [mark for each in self.series if each.dashed for mark in self._lowest(scenery, each)]

    def _lowest(self, scenery: Scenery, held_out: Series) -> list[Mark]:
        """Where the held-out cost is lowest, if it then turns up. A straight model only passes those rows."""
        costs, styled, box, muted = held_out.values, held_out.styled, self.box, self.theme.muted
        best = int(np.nan_to_num(costs, nan=np.inf).argmin())
        is_straight = styled.run.fit and styled.run.fit.is_straight
        if is_straight or styled.diverges or not (best and costs[~np.isnan(costs)][-1] > TURNS_UP * costs[best]):
            return []
        x, y = scenery.view.place(self.along(styled)[best], costs[best])
        marks: list[Mark] = [Dots(np.array([(x, y)]), 9, self.theme.ground, held_out.colour, 2, gid="best", clip=box)]
        if self.alone:
            marks.insert(0, rule := Line(np.array([(x, box.top), (x, box.bottom)]), muted, 1, DASHED, clip=box))
            scenery.space.add_line(rule.points)
        if self.alone and self.picture.shows("labels"):
            key = "lowest in" if self.picture.recording.steps_per_epoch == 1 else "lowest at"
            text = self.say(key, step=f"{styled.run.steps[best]:,}")
            spots = [(x, box.top + 14), (x, box.bottom - 14)]
            marks += scenery.space.label(text, spots, muted, gaps=(6,), sides=((-1, 0), (1, 0)))
        elif self.picture.shows("labels"):
            text, above = self.say("lowest"), ((0, -1),)
            marks += scenery.space.label(text, [(x, y)], held_out.colour, gaps=(9, 16), sides=above, most_crowd=8)
        for mark in marks:
            mark.since = -np.inf if self.picture.shows("future") else styled.times[best]
        return marks


panel = Cost
