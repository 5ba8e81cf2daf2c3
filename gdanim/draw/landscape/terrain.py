"""The landscape that a panel draws under its runs, and the words on its axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from gdanim.data.dataset import Dataset
from gdanim.draw.hypothesis import spans_years
from gdanim.draw.page.text import Typesetter
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import brief
from gdanim.recording.fit import question
from gdanim.recording.landscape import Direction, Landscape
from gdanim.recording.run import Run


@dataclass(frozen=True, eq=False)
class Terrain:
    picture: Picture
    land: Landscape

    @classmethod
    def of(
        cls, picture: Picture, runs: Sequence[StyledRun], dimensions: int = 2, without_penalty: bool = False
    ) -> "Terrain":
        return cls(picture, picture.recording.landscape([styled.run for styled in runs], dimensions, without_penalty))

    @cached_property
    def company(self) -> tuple[StyledRun, ...]:
        """The runs to make room for."""
        return tuple(styled for styled in self.picture.runs if styled.run in self.land.runs)

    @property
    def has_own_axes(self) -> bool:
        """Whether they are a function's variables, which xlabel, xlim and the like are for."""
        return self.picture.recording.function is not None and self.land.directions[0].kind == "parameter"

    @property
    def is_principal(self) -> bool:
        """Whether its axes mix all the parameters, so that numbers on them would mean nothing to a reader."""
        return self.land.directions[0].kind == "principal"

    def names(self, type_: Typesetter, room: float) -> list[str]:
        """Of its axes: the fullest that fit."""
        look = self.picture.look
        chosen = (look.xlabel, look.ylabel) if self.has_own_axes else (None, None)
        choices = [[own] if own else self._names(each) for each, own in zip(self.land.directions, chosen, strict=False)]
        return [type_.first_fitting(each, room) or type_.shortened(each[-1], room) for each in choices]

    def _names(self, direction: Direction) -> list[str]:
        picture, say, run, j = self.picture, self.picture.say, self.land.runs[0], direction.number
        if direction.kind == "principal":
            return [say("axis principal", number=j + 1)]
        if direction.kind == "height" and (data := picture.data):
            x = picture.name_of(data.x[0].name)
            fullest, what = say("predicted y", y=picture.name_of(data.y.name)), say("prediction")
            if self.has_probability:
                fullest = what = f"P({picture.classes_of(data.y)[1]})"
            if not direction.is_mean:
                value = written_x(data, direction)
                return [say("at x", what=fullest, x=f"{x} = {value}"), say("at x", what=what, x=value)]
            return [*(say("at the mean x", what=each, x=x) for each in (fullest, what)), say("at the mean", what=what)]
        if direction.kind != "parameter":
            return [say(f"axis {direction.kind}")]
        if j == 1 and self.is_per_year:
            return [say("per year", what=say("slope"))]
        symbol, meaning = picture.parameters(run)[j], meanings_of(picture, run)[j]
        is_weight = meaning and run.fit and run.fit.weights[j] and not run.fit.is_line
        name = say("weight of", name=meaning) if is_weight else meaning
        is_explained = "equation" in picture.look.panels and not run.scaled  # no other panel says what θ is
        return [f"{name} {symbol}" if name and is_explained else name or symbol, meaning or symbol]

    @property
    def has_probability(self) -> bool:
        """Whether its first axis is the height of an S-curve, which a reader knows as a probability."""
        fit = self.land.runs[0].fit
        is_s_curve = fit is not None and fit.link.is_probability
        return is_s_curve and self.land.directions[0].kind == "height"

    @property
    def is_per_year(self) -> bool:
        """Whether its slope is over years, as in the line's caption. The `equation` panel keeps to days."""
        fit = self.land.runs[0].fit
        is_dated = fit is not None and fit.is_line and fit.data.x[0].dates and spans_years(fit.data.x[0].values)
        return bool(is_dated) and "equation" not in self.picture.look.panels

    @property
    def height_name(self) -> str:
        return self.picture.say("error") if self.land.without_penalty else self.picture.cost_title

    @property
    def goal_name(self) -> str:
        """For the cross at a minimum."""
        if self.land.without_penalty:
            return self.picture.say("best unpenalised")
        return self.picture.say("lowest cost" if self.land.is_convex and self.picture.data else "minimum")

    @property
    def remarks(self) -> list[str]:
        say = self.picture.say
        loss, *others = dict.fromkeys(run.settings.get("cost") for run in self.land.runs)
        hidden = [say("off the plane", name=styled.name) for styled in self.company if self.land.hides(styled.run)]
        return [say("cost shown", name=say(f"name {loss}", or_else=loss))] if others else hidden


def written_x(data: Dataset, height: Direction) -> str:
    return question(data, [height.x]) if data.x[0].dates else brief(height.x, 4).replace(",", "")


def meanings_of(picture: Picture, run: Run) -> list[str]:
    """What each parameter stands for, in a few words; "" where nothing short can be said."""
    if (fit := run.fit) is None or (equation := fit.equation) is None:
        return [""] * len(run.parameters)
    if fit.is_line:
        slope = picture.say("slope")
        return [picture.say("intercept"), picture.say("per day", what=slope) if fit.data.x[0].dates else slope]
    names = [picture.name_of(column.name) for column in fit.data.x]
    if not fit.is_straight:
        names = ["x"] if len(names) == 1 else [name if len(name) == 1 else f"({name})" for name in names]
    terms = [picture.say("intercept"), *replace(equation, centre=0 * equation.centre).terms(names)[1:]]
    if fit.heads == 1:
        return terms
    return [f"{name}{picture.say('colon')}{term}" for name in picture.classes_of(fit.data.y) for term in terms]
