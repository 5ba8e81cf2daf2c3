"""The cost at each step, and that of any held-out rows."""

import numpy as np

from gdanim.draw.page.axes import Axis
from gdanim.draw.page.marks import DASHED, Dots, Line, Mark
from gdanim.draw.panels.base import Scenery
from gdanim.draw.panels.series import Series, SeriesPanel, cost_axis


class Cost(SeriesPanel):
    @property
    def y_title(self) -> str:  # type: ignore[override]
        title = self.picture.cost_title
        return self.say("at each step", what=title) if self.picture.recording.sweep else title

    def make_series(self) -> list[Series]:
        named = self.alone or not self.picture.has_legend
        series = []
        for styled in self.runs:
            run, name = styled.run, f"{self.picture.cost_symbol} =" if named else ""
            if run.validation is None:
                series.append(Series(styled, run.costs, styled.colour, name, width=2.4 if self.alone else 2))
            elif self.alone:
                own = (
                    self.picture.comparison
                    or self.look.color
                    or (self.picture.data and not self.picture.data.y.classes)
                )
                training = styled.colour if own else self.theme.dots
                series.append(Series(styled, run.costs, training, self.say("training")))
                series.append(Series(styled, run.validation, self.theme.held_out, self.say("held out"), dashed=True))
            else:
                series.append(Series(styled, run.costs, styled.colour, name, width=2))
                series.append(Series(styled, run.validation, styled.colour, dashed=True, width=2, marked=False))
        return series

    def y_axis(self) -> Axis:
        """The same in every column."""
        runs = self.picture.runs
        curves = [(s, costs) for s in runs for costs in (s.run.costs, s.run.validation) if costs is not None]
        starts = np.array([styled.run.costs[0] for styled in runs])
        framed = np.concatenate([costs[: styled.framed] for styled, costs in curves])
        far = np.concatenate([costs[: styled.gone + 1] for styled, costs in curves])
        if any(styled.diverges for styled in runs) and starts.max() > 0 and not all(s.diverges for s in runs):
            far = np.minimum(far, max(30 * starts.max(), framed.max()))
        return cost_axis(self.picture, framed, far, starts)

    def remarks(self) -> list[str]:
        held_out = any(each.dashed for each in self.series) and not self.alone
        return [self.say("dashed held out") if held_out else ""]

    def annotations(self, scenery: Scenery) -> list[Mark]:
        """Where the held-out cost is lowest, if it then turns up."""
        marks: list[Mark] = []
        for each in self.series if self.picture.shows("optimum") and not self.picture.recording.sweep else ():
            best = int(np.nan_to_num(each.values, nan=np.inf).argmin())
            if each.dashed and each.values[-1] > 1.02 * each.values[best]:
                x, y = point = scenery.view.place(self.along(each.styled)[best], each.values[best])
                own: list[Mark] = [Dots(point[None], 9, self.theme.ground, each.colour, 2, gid="best", clip=self.box)]
                if self.alone:
                    rule = np.array([(x, self.box.top), (x, self.box.bottom)])
                    own.insert(0, Line(rule, self.theme.muted, 1, DASHED, clip=self.box))
                    scenery.space.add_line(rule)
                    text = self.say("lowest at", step=f"{each.styled.run.steps[best]:,}") * self.picture.shows("labels")
                    spots = [(x, self.box.top + 16), (x, self.box.bottom - 16)]
                    own += scenery.space.label(text, spots, self.theme.muted, gaps=(6,), sides=((-1, 0), (1, 0)))
                for mark in own:
                    mark.since = -np.inf if self.picture.shows("future") else each.styled.times[best]
                marks += own
        return marks


panel = Cost
