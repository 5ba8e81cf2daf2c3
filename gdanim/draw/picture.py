"""A recording under one look: its runs, colours, words and symbols, at no size yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from matplotlib.colors import to_hex

from gdanim.data.dataset import Column, Dataset
from gdanim.draw.clock import Clock, clock_of
from gdanim.draw.colours import run_colours
from gdanim.draw.look import Look
from gdanim.draw.page.ticks import Units
from gdanim.draw.panels import PANELS
from gdanim.draw.runs import StyledRun, styled_runs
from gdanim.draw.style.fonts import Fonts
from gdanim.draw.style.languages import LANGUAGES
from gdanim.draw.style.notation import NOTATIONS, Notation
from gdanim.draw.style.numbers import significant
from gdanim.draw.style.theme import THEMES, Theme, theme_on
from gdanim.draw.style.vocabulary import Vocabulary
from gdanim.formula import Formula
from gdanim.names import NAMELESS
from gdanim.options.settings import SETTINGS
from gdanim.recording.recording import Recording
from gdanim.recording.run import Run, State

SNAPSHOT_OPTIONS = {"every", "fps", "max_frames"}  # whoever sets one of these wants just those frames


@dataclass(frozen=True, eq=False)
class Picture:
    recording: Recording
    look: Look
    sample_data: bool = False  # the table is a built-in scene's, so its names may be translated

    @cached_property
    def vocabulary(self) -> Vocabulary:
        phrases, notation, names = LANGUAGES[self.look.lang], NOTATIONS[self.look.notation], set()
        said = (*self.recording.story.names, *self.recording.story.details, *self.recording.story.shared)
        for run in self.recording.runs if self.look.rename else ():
            names |= {*notation, *run.parameters, *_symbols(run, notation)}
            # A setting for which the language has no words goes by its own name.
            own = [SETTINGS[name].symbol or str(run.settings.get(name)) for name in said if name in SETTINGS]
            names |= {name for name in (*own, run.rule.title if run.rule else "") if f"name {name}" not in phrases}
        if data := self.data:
            names |= {data.y.name, *(column.name for column in data.x), *(data.y.classes or ())}
        return Vocabulary(phrases, self.look.rename, names - {""})

    def say(self, key: str, or_else: str | None = None, **values: object) -> str:
        return self.vocabulary.say(key, or_else, **values)

    def shows(self, part: str) -> bool:
        return part not in self.look.hide

    @cached_property
    def _plain_theme(self) -> Theme:
        return theme_on(to_hex(self.look.background)) if self.look.background else THEMES[self.look.theme]

    @cached_property
    def theme(self) -> Theme:
        return self._plain_theme._replace(taken=tuple(styled.colour for styled in self.runs))

    @cached_property
    def runs(self) -> tuple[StyledRun, ...]:
        colours = [to_hex(colour) for colour in self.look.color]
        colours = colours or run_colours(self.recording, self._plain_theme, self.shows("verdict"))
        return styled_runs(self.recording, colours, self.say, self.notation)

    @cached_property
    def clock(self) -> Clock:
        return clock_of(self.recording, self.runs)

    @cached_property
    def smooth(self) -> bool:
        """Whether steps glide, and views follow."""
        if self.look.smooth is not None:
            return self.look.smooth
        return self.clock.continuous and not SNAPSHOT_OPTIONS & self.look.model_fields_set

    @property
    def comparison(self) -> bool:
        return self.recording.runs_at_once > 1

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
    def data(self) -> Dataset | None:
        return self.recording.data

    @cached_property
    def notation(self) -> Notation:
        return Notation(*map(self.vocabulary.name, NOTATIONS[self.look.notation]))

    @cached_property
    def units(self) -> Units:
        pairs = (each.split("=") for each in self.vocabulary.phrases["units"].split())
        return {float(size): self.vocabulary.name(word) for size, word in pairs}

    def amount(self, value: float, digits: int = 3) -> str:
        """A live number that may be of any size: 0.649, 6,535 or 73.6M."""
        if not 1e6 <= abs(value) < 1e12:
            return significant(value, digits)
        unit = max(size for size in self.units if size <= abs(value))
        return significant(value / unit, digits) + self.units[unit]

    def cost_of(self, styled: StyledRun, state: State, digits: int = 3) -> str:
        """cost = 0.649 or, once a run is long gone, which way its cost goes."""
        if state.index < styled.gone:
            name = self.cost_symbol if self.recording.function else self.cost_title
            return f"{name} = {self.amount(state.cost, digits)}"
        return self.say("keeps falling" if state.cost < styled.run.costs[0] else "keeps rising")

    @property
    def cost_symbol(self) -> str:
        return "f" if self.recording.function else self.notation.cost

    @property
    def cost_title(self) -> str:
        if self.recording.cost_name:
            return self.say("", or_else=self.recording.cost_name)
        if self.recording.function is None:
            needs_symbol = "equation" in self.look.panels or "notation" in self.look.model_fields_set
            return self.say("cost", symbol=self.cost_symbol * needs_symbol).strip()
        names = self.parameters(self.runs[0].run)
        return f"f({', '.join(names if len(names) <= 3 else [self.notation.parameter])})"

    @cached_property
    def function_titles(self) -> list[str]:
        """What is minimised, from the fullest form to the shortest. None for a table."""
        if (function := self.recording.function) is None:
            return []
        name = "" if function.name == NAMELESS else self.say(f"name {function.name}", or_else=function.name)
        formula = f"{self.cost_title} = {self.written(function.formula)}" if function.formula else ""
        full = [f"{name}{self.say('colon')}{formula}"] if name and formula else []
        return [*full, name or formula or self.cost_title]

    def written(self, formula: Formula) -> str:
        """In the author's names."""
        return formula.pretty({old: new for old, new in self.look.rename.items() if new})

    def parameters(self, run: Run, primed: bool = False) -> tuple[str, ...]:
        """Their symbols. A prime marks those of scaled features."""
        pairs, renamed = zip(run.parameters, _symbols(run, self.notation), strict=True), self.look.rename
        return tuple(renamed.get(symbol, renamed.get(name, symbol)) + "′" * primed for name, symbol in pairs)

    def has_scaled_weights(self, runs: Sequence[StyledRun]) -> bool:
        """Whether a graph shows those of the scaled inputs. Beside a line or a map, they are in the data's units."""
        panels = self.look.panels or self.recording.story.panels
        most_in_units = 3 if {"contour", "surface"} & set(panels) else 2
        are_scaled = all(styled.run.scaling in ("on", "minmax") for styled in runs)
        return "weights" in panels and are_scaled and len(runs[0].run.parameters) > most_in_units

    def name_of(self, name: str) -> str:
        is_translated = self.sample_data and name not in self.look.rename
        return self.say(f"name {name}", or_else=name) if is_translated else self.vocabulary.name(name)

    def title_of(self, column: Column) -> str:
        """For an axis. A name that the author has chosen stands as it is."""
        name = self.name_of(column.name)
        return name if column.unit in name or column.name in self.look.rename else f"{name} ({column.unit})"

    def classes_of(self, column: Column) -> list[str]:
        return [self.name_of(name) for name in column.classes or ()]

    @cached_property
    def title(self) -> str:
        if self.look.title is not None:
            return self.say(f"name {self.look.title}", or_else=self.look.title) if self.sample_data else self.look.title
        question, steps = self.recording.story.question, max(styled.run.last for styled in self.runs)
        rule = self.runs[0].run.rule
        method = self.say(f"method {rule.title if rule else ''}", or_else=self.say("method"))
        values = {"steps": f"{steps:,}", "symbol": self.notation.rate, "method": method}
        return self.say(f"title {question}", self.say("title comparison"), **values)

    @property
    def rate_title(self) -> str:
        return self.say("rate", symbol=self.notation.rate)

    @property
    def remark(self) -> str:
        return self.say(self.recording.story.remark, "", rate=self.rate_title)

    @cached_property
    def help(self) -> str:
        """What the runs were given that a reader's own descent would not have."""
        helped = [styled for styled in self.runs if styled.run.help]
        kinds = dict.fromkeys(self.say(" ".join(["help", *styled.run.help])) for styled in helped)
        if not (what := self.say("semicolon").join(filter(None, kinds))):
            return ""
        if len(helped) == len(self.runs) or not self.comparison:
            return what
        return self.say("help for", what=what, names=self.say("comma").join(styled.name for styled in helped))

    @cached_property
    def own_texts(self) -> list[str]:
        """All that the user wrote, which may need any font."""
        look = self.look
        texts = [
            look.title,
            look.subtitle,
            look.xlabel,
            look.ylabel,
            self.recording.cost_name,
            *look.note.values(),
            *self.function_titles,
        ]
        texts += look.rename.values()
        texts += [text for styled in self.runs for text in (styled.name, *styled.run.parameters[:20])]
        if data := self.data:
            texts += [None if look.xlabel else data.x[0].name, None if look.ylabel else data.y.name]
            texts += [*(column.name for column in data.x[1:]), *(data.y.classes or ())]
            texts += [column.unit for column in (*data.x, data.y)]
        return [text for text in texts if text]

    @cached_property
    def fonts(self) -> Fonts:
        return Fonts.of(self.look.font, self.own_texts)


def _symbols(run: Run, notation: Notation) -> Sequence[str]:
    if run.has_named_parameters:
        return run.parameters
    is_known = run.fit and len(run.fit.weights) == len(run.parameters)
    return notation.symbols(run.fit.weights.tolist() if run.fit and is_known else [True] * len(run.parameters))
