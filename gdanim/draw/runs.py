"""The runs as a picture shows them: named and coloured."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.style.notation import Notation
from gdanim.draw.style.numbers import among, brief
from gdanim.draw.style.theme import SHAPES
from gdanim.options.settings import SETTINGS
from gdanim.recording.recording import Recording
from gdanim.recording.run import GONE, Run, State, Verdict

STILL = 1e-8  # of a parameter
PENALTIES = {"l1": "lasso", "l2": "ridge"}  # by which they are told apart, where a picture has both

Say = Callable[..., str]


@dataclass(frozen=True, eq=False)
class StyledRun:
    run: Run
    colour: str
    shape: str
    name: str
    details: str  # the settings that its name leaves out

    @property
    def diverges(self) -> bool:
        return self.run.verdict in GONE

    @property
    def framed(self) -> int:
        return self.run.framed

    @property
    def gone(self) -> int:
        return self.run.gone

    @cached_property
    def end(self) -> State:
        return self.run.state_at(np.inf)

    @cached_property
    def at_rest(self) -> float:
        """The time from which it no longer moves in any digit that is shown."""
        path = self.run.path
        moving = (np.abs(path - path[-1]) > STILL * np.minimum(np.ptp(path, axis=0), np.abs(path[-1]))).any(axis=1)
        return np.inf if self.run.noisy else float(self.times[np.flatnonzero(moving).max(initial=-1) + 1])

    def is_lost(self, state: State) -> bool:
        """Whether it swings so far out that no arrow could point to it without flipping from edge to edge."""
        return state.index >= self.gone and self.run.verdict is Verdict.DIVERGES

    def position(self, state: State) -> Array:
        """A run that is long gone is followed no further."""
        return state.position if state.index < self.gone else self.run.path[self.gone]

    def share(self, state: State) -> float:
        """How much it has done of the step that it is in."""
        if state.time == state.step:
            return 0
        return float((state.time - state.step) / (self.run.steps[state.index + 1] - state.step))

    @cached_property
    def times(self) -> Array:
        """At which it reaches each point of its path."""
        return self.run.steps * self.run.pace.denominator / self.run.pace.numerator


def styled_runs(recording: Recording, colours: list[str], say: Say, notation: Notation) -> tuple[StyledRun, ...]:
    shapes = SHAPES[: recording.runs_at_once]
    return tuple(
        StyledRun(
            run, colours[index % len(colours)], shapes[index % len(shapes)], *_names(run, recording, say, notation)
        )
        for index, run in enumerate(recording.runs)
    )


def _names(run: Run, recording: Recording, say: Say, notation: Notation) -> tuple[str, str]:
    story = recording.story

    def listed(names: tuple[str, ...]) -> str:
        return say("comma").join(filter(None, (_words(run, name, recording, say, notation) for name in names)))

    if run.rule is None:
        several = sum(other.rule is None for other in recording.runs) > 1
        return run.label or (listed(("replay",)) if several else "") or say("replay"), ""
    # What all runs share is said once, in the header.
    details = story.details if recording.runs_at_once > 1 else story.shared
    if recording.steps_per_epoch and "batch" in story.names:  # the same epochs hold more steps of a smaller batch
        details += ("step count",)
    names = story.names
    if story.question == "ridge or lasso":  # each is called by the penalties that it has
        names = tuple(name for name in PENALTIES if run.settings.get(name)) or ("l2",)
        details = tuple(name for name in story.names + details if name not in PENALTIES)
    if run.label:
        return run.label, listed(names + details)
    if name := listed(names):
        return name, listed(details)
    return listed(("optimizer",)), listed(tuple(each for each in details if each != "optimizer"))


def shared_settings(recording: Recording, say: Say, notation: Notation) -> list[str]:
    """What is worth saying of all the runs, the most important first."""
    run = next((run for run in recording.runs if run.rule), None)
    if run is None:
        size, *others = {each.model_size for each in recording.runs}
        counted = [say("weight count", count=f"{size:,}")] if size > 1 and not others else []
        return [say("replay")] if recording.runs[0].shows_parameters else counted
    names = sorted(recording.story.shared, key=lambda name: (name != "optimizer", name != "lr"))
    names = [name for name in names if name != "scale" or not _is_helped_by_scaling(run)]  # the help says that
    return list(filter(None, (_words(run, name, recording, say, notation) for name in names)))


def _is_helped_by_scaling(run: Run) -> bool:
    return bool({"whiten", "steps"} & set(run.help))


def steps_in_words(say: Say, count: int) -> str:
    return say("one step") if count == 1 else say("steps", count=f"{count:,}")


def _words(run: Run, name: str, recording: Recording, say: Say, notation: Notation) -> str:
    """A setting in words, or "" if the run has none."""
    if name == "step count":
        return steps_in_words(say, run.last)
    if (value := run.settings.get(name)) is None:
        return ""
    if name in PENALTIES and not (run.settings.get("l1") or run.settings.get("l2")):
        return say("no penalty")
    if name in PENALTIES and all(any(each.settings.get(kind) for each in recording.runs) for kind in PENALTIES):
        return f"{say(PENALTIES[name])} = {brief(value, 6)}"
    if name in SETTINGS and (symbol := SETTINGS[name].symbol):
        number = among(value, [each.settings.get(name, 0) for each in recording.runs])
        return f"{notation.rate if symbol == 'α' else say(f'name {symbol}', or_else=symbol)} = {number}"
    if name == "optimizer" and run.rule:
        return say(f"name {run.rule.title}", or_else=run.rule.title)
    if name == "scale" and value == "whiten" and not _is_helped_by_scaling(run):  # as for a network
        return say("scale all")
    if name == "start":
        point = ", ".join(map(brief, value[:3])) + (", …" if len(value) > 3 else "")
        return say("from", point=f"({point})" if len(value) > 1 else point)
    if name == "model" and value.startswith("poly:"):
        return say("degree", degree=value.removeprefix("poly:"))
    if isinstance(value, str | bool):
        return say(f"{name} {value}", or_else=say(f"name {value}", or_else=str(value)))
    return say(name, or_else=f"{name} = {brief(value, 6)}", value=brief(value, 6))
