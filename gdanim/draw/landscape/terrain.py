"""The landscape that a panel draws under its runs, and the words on its axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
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

    @cached_property
    def titles(self) -> tuple[str, ...]:
        look = self.picture.look
        chosen = (look.xlabel, look.ylabel) if self.has_own_axes else (None, None)
        return tuple(title or self._title(each) for each, title in zip(self.land.directions, chosen, strict=False))

    def _title(self, direction: Direction) -> str:
        picture, run, j = self.picture, self.land.runs[0], direction.number
        if direction.kind != "parameter":
            x = picture.name_of(picture.data.x[0].name) if picture.data else ""
            return picture.say(f"axis {direction.kind}", x=x, number=j + 1)
        symbol, meaning = picture.parameters(run)[j], meanings_of(picture, run)[j]
        if meaning and run.fit and run.fit.weights[j] and not run.fit.is_line:
            return picture.say("weight of", name=meaning, symbol=symbol)
        return f"{meaning} {symbol}".strip()

    @property
    def remarks(self) -> list[str]:
        say, land, data = self.picture.say, self.land, self.picture.data
        loss, *others = dict.fromkeys(run.settings.get("cost") for run in land.runs)
        return [
            say("without penalty") if land.without_penalty else "",
            say("cost shown", name=say(f"name {loss}", or_else=loss)) if others else "",
            say("sample", shown=f"{land.sampled_rows:,}", rows=f"{data.rows:,}") if land.sampled_rows and data else "",
        ]


def meanings_of(picture: Picture, run: Run) -> list[str]:
    """What each parameter stands for, in a few words; "" where nothing short can be said."""
    if (fit := run.fit) is None or (equation := fit.equation) is None:
        return [""] * len(run.parameters)
    if fit.is_line:
        return [picture.say("intercept"), picture.say("slope")]
    names = [picture.name_of(column.name) for column in fit.data.x]
    if not fit.is_straight:
        names = ["x"] if len(names) == 1 else [name if len(name) == 1 else f"({name})" for name in names]
    terms = [picture.say("intercept"), *replace(equation, centre=0 * equation.centre).terms(names)[1:]]
    if fit.heads == 1:
        return terms
    return [f"{name}{picture.say('colon')}{term}" for name in picture.classes_of(fit.data.y) for term in terms]
