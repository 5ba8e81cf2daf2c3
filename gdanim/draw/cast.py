"""A recording's runs and symbols, as one look names and colours them."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from gdanim.draw.actor import Actor
from gdanim.draw.numbers import short, typeset
from gdanim.draw.theme import MARKERS, THEMES, Theme
from gdanim.draw.words import LANGUAGES, NOTATIONS, Notation, Words
from gdanim.fit.models import SUBSCRIPTS, SUPERSCRIPTS
from gdanim.fit.problem import Problem
from gdanim.fit.recording import Recording, Run
from gdanim.options.look import Look

STATUS_COLOURS = {"diverged": 0, "unfinished": 1, "converged": 2}


@dataclass(frozen=True, eq=False)
class Cast:
    recording: Recording
    look: Look
    sample_data: bool = False  # the table is a built-in scene's, so its names may be translated

    def named(self, name: str) -> str:
        return self.words.names.get(name, name) if self.sample_data or not self.problem.model else name

    @property
    def problem(self) -> Problem:
        return self.recording.problem

    @property
    def theme(self) -> Theme:
        return THEMES[self.look.theme]

    @property
    def words(self) -> Words:
        return LANGUAGES[self.look.lang]

    @property
    def notation(self) -> Notation:
        return NOTATIONS[self.look.notation]

    @property
    def cost_symbol(self) -> str:
        return self.notation.cost if self.problem.model else "f"

    @property
    def cost_title(self) -> str:
        return self.words.cost.format(self.cost_symbol) if self.problem.model else f"f({', '.join(self.parameters)})"

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        if self.problem.model and self.problem.model.terms:
            numbers = range(len(self.problem.parameters))
            return tuple(self.notation.parameter + str(j).translate(SUBSCRIPTS) for j in numbers)
        return self.problem.parameters

    def full_name(self, actor: Actor) -> str:
        return self.words.comma.join(filter(None, [actor.name, actor.details]))

    def sample_note(self, shown: int, rows: int) -> str:
        return self.words.sample.format(f"{shown:,}", f"{rows:,}") if shown < rows else ""

    @property
    def formula(self) -> str:
        """As it would be printed: x² − 3·y."""
        text = re.sub(r"\s*(?:\^|\*\*)\s*(\d+)(?![.\w])(?!\s*(?:\^|\*\*))", _raised, self.problem.formula)
        return re.sub(r"(?<!\de)-", "−", text).replace("**", "^").replace("*", "·")

    @cached_property
    def title(self) -> str:
        if self.look.title is not None:
            return self.look.title
        titles, model = self.words.titles, self.problem.model
        if varied := [name for name in titles if name in self.recording.differing]:
            return titles[varied[0]]
        if model is None:
            return titles["function"]
        if self.problem.name == "line" and len(model.data.x) > 1:
            return titles["features"]
        return titles.get(self.problem.name, titles["curve"])

    @cached_property
    def actors(self) -> tuple[Actor, ...]:
        runs, palette = self.recording.runs, self.theme.runs
        # In the rate lesson the first run of each status has that status's colour; the rest take what is left.
        statuses = [run.outcome.status for run in runs] if self.recording.differing == ("lr",) else []
        taken = {statuses.index(status): STATUS_COLOURS[status] for status in set(statuses)}
        spare = count(len(STATUS_COLOURS) if taken else 0)
        colours = [taken[index] if index in taken else next(spare) for index in range(len(runs))]
        return tuple(
            Actor(run, palette[colour % len(palette)], marker, *self._names(run))
            for run, colour, marker in zip(runs, colours, MARKERS, strict=False)
        )

    def _names(self, run: Run) -> tuple[str, str]:
        setup, words, differing = run.setup, self.words, self.recording.differing
        if setup.optimizer is None or setup.lr is None:
            return run.label or words.replay, ""
        start = typeset(", ".join(short(value) for value in setup.start))
        texts = {
            "optimizer": setup.optimizer.title,
            "scale": words.scaled if run.problem.scaled else words.unscaled,
            "batch": words.batch.format(setup.batch) if setup.batch else words.all_rows,
            "momentum": f"β = {setup.momentum}" if run.settings["momentum"] is not None else "",
            "start": words.start.format(f"({start})" if len(setup.start) > 1 else start),
            "lr": f"{self.notation.rate} = {typeset(short(setup.lr, 6))}",
        }
        # A rate that differs only because something else does is a detail, not the name.
        naming = [name for name in differing if name != "lr" and texts[name]] or ["lr"]
        unusual = {
            "optimizer": setup.optimizer.name != "gd",
            "scale": run.problem.scaled,
            "batch": setup.batch,
            "momentum": True,
            "lr": True,
        }
        details = [name for name in texts if unusual.get(name) and (run.label or name not in naming)]
        name = run.label or words.comma.join(texts[name] for name in texts if name in naming)
        return name, words.comma.join(texts[name] for name in details if texts[name])


def _raised(power: re.Match[str]) -> str:
    return power[1].translate(SUPERSCRIPTS)
