"""The runs as a picture shows them: named, coloured, and followed only as far as teaches something."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.draw.style.notation import Notation
from gdanim.draw.style.numbers import brief
from gdanim.draw.style.theme import SHAPES, Theme
from gdanim.fit.arrays import Array
from gdanim.fit.models import Model
from gdanim.fit.problem import Problem
from gdanim.fit.recording import Recording, Run, State
from gdanim.fit.verdict import GONE, Verdict

# How many times its starting cost a diverging run may reach and still be given room; more in its first steps.
FRAMED_GROWTH, EARLY_GROWTH, EARLY_STEPS = 3.2, 40, 3
GONE_GROWTH = 300
STILL = 1e-8  # of a parameter
RISING = ("lr", "momentum", "l2", "l1", "noise", "beta2")  # settings whose runs take their colours from a ramp

USUAL_MOMENTUM = 0.9  # which is not worth a mention beside Adam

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
    def model(self) -> Model | None:
        task = self.run.problem.task
        return task.model if task else None

    @cached_property
    def end(self) -> State:
        return self.run.state_at(np.inf)

    @cached_property
    def at_rest(self) -> float:
        """The time from which it no longer moves in any digit that is shown."""
        path = self.run.path
        moving = (np.abs(path - path[-1]) > STILL * np.minimum(np.ptp(path, axis=0), np.abs(path[-1]))).any(axis=1)
        return np.inf if self.run.setup.noisy else float(self.times[np.flatnonzero(moving).max(initial=-1) + 1])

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

    def moved(self, w: Array, problem: Problem) -> Array:
        """Points of the run, in the coordinates of another problem with the same parameters."""
        own = self.run.problem
        return w if problem is own or not (own.scaled or problem.scaled) else problem.from_data(own.to_data(w))

    @cached_property
    def times(self) -> Array:
        """At which it reaches each point of its path."""
        return self.run.steps * self.run.pace.denominator / self.run.pace.numerator

    @cached_property
    def framed(self) -> int:
        """How many of its points the axes make room for: all, or a diverging run's first overshoots."""
        if not self.diverges:
            return len(self.run.path)
        allowed = np.where(np.arange(len(self.run.path)) < EARLY_STEPS, EARLY_GROWTH, FRAMED_GROWTH)
        return int(np.logical_and.accumulate(self._growth <= allowed).sum()) or 1

    @cached_property
    def gone(self) -> int:
        """The point from which it is so far out that following it teaches nothing more."""
        if self.diverges and (far := self._growth > GONE_GROWTH).any():
            return max(int(far.argmax()), 1)
        return len(self.run.path)

    @cached_property
    def _growth(self) -> Array:
        """The cost above the minimum, as a multiple of that at the start. With none, the distance gone, squared."""
        run = self.run
        if run.minimum is None:
            return np.asarray(np.abs((run.path - run.path[0]) / run.problem.scale(run.path[0])).max(axis=1) ** 2)
        heights = np.abs(run.costs - run.problem.sketch.cost(run.minimum))
        return np.asarray(heights / max(heights[0], 1e-300))


def styled_runs(
    recording: Recording, theme: Theme, colours: list[str], say: Say, notation: Notation
) -> tuple[StyledRun, ...]:
    runs = recording.runs
    colours = colours or _colours(recording, theme)
    shapes = SHAPES[:1] if recording.sweep else SHAPES
    return tuple(
        StyledRun(
            run, colours[index % len(colours)], shapes[index % len(shapes)], *_names(run, recording, say, notation)
        )
        for index, run in enumerate(runs)
    )


def naming(recording: Recording) -> list[str]:
    """The settings that tell the runs apart. A rate or a scaling that only follows another setting does not."""
    if recording.sweep:
        return [recording.sweep]
    leading = [name for name in recording.differing if name not in ("lr", "scale")]
    if "optimizer" in leading and "optimizer" in recording.picks and len(leading) > 1:
        leading.remove("optimizer")
    if "scale" in recording.differing and not (leading and "scale" in recording.picks):
        leading.append("scale")
    return leading or ["lr"]


def _colours(recording: Recording, theme: Theme) -> list[str]:
    if recording.sweep or len(recording.runs) == 1:
        return [theme.runs[0]]
    names = naming(recording)
    values = [run.settings[names[0]] for run in recording.runs]
    if len(names) > 1 or names[0] not in RISING or None in values or len(set(values)) < len(values):
        return list(theme.runs)
    ramp = theme.along_ramp(len(values))
    return [ramp[sorted(values).index(value)] for value in values]


def _names(run: Run, recording: Recording, say: Say, notation: Notation) -> tuple[str, str]:
    texts, leading = _settings(run, say, notation), naming(recording)
    if run.setup.optimizer is None:
        several = sum(other.setup.optimizer is None for other in recording.runs) > 1
        return run.label or (texts["replay"] if several else "") or say("replay"), ""
    usual = {"optimizer": "gd", "cost": "half-mse", "scale": "off", "batch": "all", "schedule": "constant"}
    unusual = [name for name, value in run.settings.items() if value and value != usual.get(name)]
    plain = ("model", "start", "scale") + (("cost",) if run.problem.task and run.problem.task.data.y.classes else ())
    details = [name for name in unusual if name not in plain or name in recording.differing]
    if len(recording.runs) > 1 and not recording.sweep:  # what all runs share is said once, in the header
        details = [name for name in details if name in recording.differing]

    def listed(names: list[str]) -> str:
        return say("comma").join(text for name, text in texts.items() if name in names and text)

    name = run.label or listed(leading) or texts["optimizer"]
    return name, listed([each for each in details if run.label or each not in leading])


def shared_settings(recording: Recording, say: Say, notation: Notation) -> list[str]:
    """What is worth saying of all the runs, the most important first."""
    run = next((run for run in recording.runs if run.setup.optimizer), None)
    if run is None:
        return [say("replay")]
    texts, settings, task = _settings(run, say, notation), run.settings, run.problem.task
    usual = {"optimizer": "gd", "batch": "all", "schedule": "constant", "cost": "half-mse"}
    order = ("optimizer", "lr", "batch", "l1", "l2", "schedule", "noise", "momentum", "beta2")
    shown = [name for name in order if settings[name] and settings[name] != usual.get(name)]
    shown += ["cost"] if task and not task.data.y.classes and task.loss.square is None else []
    shown += ["scale"] if run.problem.scaled else []
    mixed = {name for name in settings for other in recording.runs if other.settings[name] != settings[name]}
    if run.setup.optimizer and run.setup.optimizer.bounded and settings["momentum"] == USUAL_MOMENTUM:
        mixed.add("momentum")
    return [texts[name] for name in shown if name not in mixed]


def _settings(run: Run, say: Say, notation: Notation) -> dict[str, str]:
    """Each setting in words, or "" where the run has none."""
    settings, optimizer = run.settings, run.setup.optimizer
    numbers = {"lr": notation.rate, "momentum": "β", "beta2": "β₂", "l2": "λ", "l1": "λ", "noise": "σ"}
    if settings["l1"] and settings["l2"]:
        numbers |= {"l2": "λ₂", "l1": "λ₁"}
    texts = {}
    for name, value in settings.items():
        if value is None:
            texts[name] = ""
        elif name in numbers:
            texts[name] = f"{numbers[name]} = {brief(value, 6)}"
        elif name == "optimizer" and optimizer:
            texts[name] = say(f"name {optimizer.title}", or_else=optimizer.title)
        elif name == "batch":
            texts[name] = say("all rows") if value == "all" else say("batch", size=f"{value:,}")
        elif name == "scale":
            texts[name] = say(f"scale {value}")
        elif name == "start":
            point = ", ".join(map(brief, value[:3])) + (", …" if len(value) > 3 else "")
            texts[name] = say("from", point=f"({point})" if len(value) > 1 else point)
        elif name == "model" and value.startswith("poly:"):
            texts[name] = say("degree", degree=value.removeprefix("poly:"))
        else:
            texts[name] = say(f"name {value}", or_else=value)
    return texts
