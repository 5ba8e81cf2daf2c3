"""A recording under one look: its runs, colours, words and symbols, at no size yet."""

from dataclasses import dataclass
from functools import cached_property

from matplotlib.colors import to_hex

from gdanim.data.dataset import Column, Dataset
from gdanim.draw.page.ticks import Units
from gdanim.draw.panels import PANELS
from gdanim.draw.runs import StyledRun, styled_runs
from gdanim.draw.style.fonts import Fonts
from gdanim.draw.style.languages import LANGUAGES
from gdanim.draw.style.notation import NOTATIONS, Notation, subscripted
from gdanim.draw.style.numbers import significant
from gdanim.draw.style.theme import THEMES, Theme, theme_on
from gdanim.options.look import Look
from gdanim.recording.recording import Recording
from gdanim.recording.run import Run


@dataclass(frozen=True, eq=False)
class Picture:
    recording: Recording
    look: Look
    smooth: bool  # steps glide, and views follow
    sample_data: bool  # the table is a built-in scene's, so its names may be translated

    def say(self, key: str, or_else: str | None = None, **values: object) -> str:
        words = LANGUAGES[self.look.lang]
        return or_else if or_else is not None and key not in words else words[key].format(**values)

    def shows(self, part: str) -> bool:
        return part not in self.look.hide

    @cached_property
    def theme(self) -> Theme:
        return theme_on(to_hex(self.look.background)) if self.look.background else THEMES[self.look.theme]

    @cached_property
    def runs(self) -> tuple[StyledRun, ...]:
        return styled_runs(
            self.recording, self.theme, [to_hex(colour) for colour in self.look.color], self.say, self.notation
        )

    @property
    def comparison(self) -> bool:
        return len(self.runs) > 1 and not self.recording.sweep

    @cached_property
    def in_columns(self) -> bool:
        """Whether each run has plots of its own."""
        if not self.comparison or self.look.compare:
            return self.comparison and self.look.compare == "columns"
        if not self.recording.one_set_of_parameters or "network" in self.look.panels:
            return True
        return self.recording.story.columns and any(
            PANELS[name].shape == "plot" for name in self.look.panels or ["fit"]
        )

    @property
    def has_legend(self) -> bool:
        return self.comparison and not self.in_columns

    @property
    def data(self) -> Dataset | None:
        return self.recording.data

    @property
    def notation(self) -> Notation:
        return NOTATIONS[self.look.notation]

    @cached_property
    def units(self) -> Units:
        return {float(size): word for size, word in (each.split("=") for each in self.say("units").split())}

    def line_colour(self, styled: StyledRun) -> str:
        """A lone run's usual colour is also that of a class, so among classes its model is drawn in ink."""
        classes = self.data and self.data.y.classes
        return self.theme.ink if classes and not (self.comparison or self.look.color) else styled.colour

    def amount(self, value: float, digits: int = 3) -> str:
        """A live number that may be of any size: 0.649, 6,535 or 73.6M."""
        if not 1e6 <= abs(value) < 1e12:
            return significant(value, digits)
        unit = max(size for size in self.units if size <= abs(value))
        return significant(value / unit, digits) + self.units[unit]

    @property
    def cost_symbol(self) -> str:
        return "f" if self.recording.function else self.notation.cost

    @property
    def cost_title(self) -> str:
        if self.recording.function is None:
            return self.say("cost", symbol=self.cost_symbol)
        names = self.parameters(self.runs[0].run)
        return f"f({', '.join(names if len(names) <= 3 else [self.notation.parameter])})"

    @cached_property
    def function_titles(self) -> list[str]:
        """What is minimised, from the fullest form to the shortest. None for a table."""
        if (function := self.recording.function) is None:
            return []
        name = self.say(f"name {function.name}", or_else=function.name)
        formula = function.formula and f"{self.cost_title} = {function.formula.pretty()}"
        return [text for text in (name and formula and f"{name}{self.say('colon')}{formula}", name or formula) if text]

    def parameters(self, run: Run, primed: bool = False) -> tuple[str, ...]:
        """Their symbols. A prime marks those of scaled features."""
        numbered = (subscripted(self.notation.parameter, j) for j in range(len(run.parameters)))
        return tuple(symbol + "′" * primed for symbol in (run.parameters if run.has_named_parameters else numbered))

    def name_of(self, name: str) -> str:
        return self.say(f"name {name}", or_else=name) if self.sample_data else name

    def classes_of(self, column: Column) -> list[str]:
        return [self.name_of(name) for name in column.classes or ()]

    @cached_property
    def title(self) -> str:
        if self.look.title is not None:
            return self.look.title
        question, steps = self.recording.story.question, max(styled.run.last for styled in self.runs)
        return self.say(f"title {question}", or_else=self.say("title comparison"), steps=f"{steps:,}")

    @cached_property
    def own_texts(self) -> list[str]:
        """All that the user wrote, which may need any font."""
        look = self.look
        texts = [look.title, look.subtitle, look.xlabel, look.ylabel, *look.note.values(), *self.function_titles]
        texts += [text for styled in self.runs for text in (styled.name, *styled.run.parameters[:20])]
        if data := self.data:
            texts += [None if look.xlabel else data.x[0].name, None if look.ylabel else data.y.name]
            texts += [*(column.name for column in data.x[1:]), *(data.y.classes or ())]
        return [text for text in texts if text]

    @cached_property
    def fonts(self) -> Fonts:
        return Fonts.of(self.look.font, self.own_texts)
