"""The options that the author tries on the page, and what each takes with it."""

import math
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from gdanim.draw.look import SIZES
from gdanim.draw.style.theme import THEMES
from gdanim.fit.descent.optimizers import OPTIMIZERS, REPLAY
from gdanim.media.film import Film
from gdanim.options.conflicts import Layer, overlay
from gdanim.options.fields import OneOf
from gdanim.preview.columns import Columns
from gdanim.preview.lessons import PRESETS, lesson_options, lessons_for
from gdanim.recording.recording import Recording
from gdanim.scene import Scene

COLUMNS, LOOK = ("x", "y"), ("theme", "size")
Share = Annotated[float, Field(ge=0, le=1)]


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Click(Message):
    across: Share
    down: Share
    time: Annotated[float, Field(ge=0)]
    run: Annotated[int, Field(ge=0)] = 0


class Edit(Message):
    """All that the page may set. None of it can name a file. `None` goes back to the saved value."""

    reset: bool = False  # every option goes back to its saved value
    x: Annotated[list[str], Field(min_length=1)] | None = None
    y: str | None = None
    model: Annotated[list[str], Field(min_length=1)] | None = None
    lesson: Annotated[str, AfterValidator(OneOf(PRESETS))] | None = None
    lr: list[float | str] | None = None
    steps: int | None = None
    optimizer: list[str] | None = None
    start: list[str] | None = None
    theme: Literal["light", "dark"] | None = None
    size: Annotated[str, AfterValidator(OneOf(SIZES))] | None = None
    click: Click | None = None


@dataclass(frozen=True)
class Tryout:
    chosen: Layer = field(default_factory=dict)
    # What gdanim had picked before a rate was tried. It would pick otherwise for a number, and change the lesson.
    picked: Layer = field(default_factory=dict)

    def changed(self, values: Layer, recording: Recording | None) -> "Tryout":
        """`recording` is of the picture that the author sees."""
        chosen, picked = self.chosen, self.picked
        has_numbers = any(not isinstance(rate, str) for rate in chosen.get("lr", ()))
        if values.keys() & {*COLUMNS, "model"}:  # the numbers that were tried suit another problem
            chosen, picked = _without(chosen, {"start", "steps", "lr" if has_numbers else ""}), {}
        elif recording and not has_numbers and (values.keys() & {"lr", "optimizer"} or "lr" not in chosen):
            picked = picked | _picked(recording)
        chosen = {name: value for name, value in (chosen | values).items() if value is not None}
        return Tryout(chosen, _without(picked, values) if chosen else {})

    def of_lesson(self, lesson: str, saved: Scene, columns: Columns) -> "Tryout":
        """A fresh tryout, of the same columns, model and look."""
        if lesson not in lessons_for(saved):
            return self
        model, *_ = self.options(saved, columns).get("model", saved.model)
        return Tryout(_only(self.chosen, {*COLUMNS, *LOOK}) | lesson_options(lesson, saved, model))

    def after_save(self, old: Scene, new: Scene) -> "Tryout":
        """The author's last word holds: an option that the save changed is no longer tried.

        Nor is anything that was chosen for another problem, or for other runs.
        """
        changed = set(differences(old.given(), new.given()))
        chosen = still_standing(self.chosen, old.given(), new.given())
        if changed & {"data", "function", *COLUMNS}:
            return Tryout(_only(chosen, LOOK))
        if changed & {"model", "sweep"} or len(old.requests()) != len(new.requests()):
            return Tryout(_only(chosen, {*COLUMNS, *LOOK}))
        return Tryout(chosen, still_standing(self.picked, old.given(), new.given()))

    def options(self, saved: Scene, columns: Columns) -> Layer:
        """To lay over the saved scene, whose table has these columns."""
        options = _without(self.chosen, COLUMNS if saved.data is None else ())  # with no table, they would name files
        if len(options.get("x", ())) == 1:
            (options["x"],) = options["x"]
        if options.get("y") in columns.words and "model" not in saved.given():
            options.setdefault("model", ["logistic"])
        if not any(map(_takes_rate, options.get("optimizer", ["gd"]))):
            options.pop("lr", None)
        elif "large" in options.get("lr", saved.lr) and any(map(_is_bounded, options.get("optimizer", []))):
            options["lr"] = self.picked.get("lr", ["good"])  # no rate is large for it, so the numbers stay
        if "lr" in options:
            options = self._kept(saved, options["lr"]) | options
        if "theme" in options and saved.background:  # which would overrule the theme
            options["background"] = THEMES[options["theme"]].ground
        return options

    def _kept(self, saved: Scene, rates: list[float | str]) -> Layer:
        kept, are_numbers = dict(self.picked), not any(isinstance(rate, str) for rate in rates)
        if "auto" not in saved.scale or (are_numbers and kept.get("scale") == ["off"]):
            kept.pop("scale", None)  # it holds without being said
        return kept


def differences(before: Layer, after: Layer) -> Layer:
    """The new values, with `None` for an option that is gone."""
    return {name: after.get(name) for name in before | after if before.get(name) != after.get(name)}


def still_standing(options: Layer, before: Layer, after: Layer) -> Layer:
    """Those of the options that a save from `before` to `after` neither sets nor conflicts with."""
    news = differences(before, after)
    return _without(_only(options, overlay(options, news)), news)


def _only(options: Layer, names: Container[str]) -> Layer:
    return {name: value for name, value in options.items() if name in names}


def _without(options: Layer, names: Container[str]) -> Layer:
    return {name: value for name, value in options.items() if name not in names}


def _takes_rate(optimizer: Any) -> bool:
    return optimizer != REPLAY and (optimizer not in OPTIMIZERS or OPTIMIZERS[optimizer].takes_rate)


def _is_bounded(optimizer: str) -> bool:
    return optimizer in OPTIMIZERS and OPTIMIZERS[optimizer].bounded


def start_under(click: Click, film: Film) -> list[float] | None:
    """With no more digits than it takes to tell one pixel from the next."""
    if (start := film.start_at(click.across, click.down, click.time)) is None:
        return None
    width, height = film.size
    near = (film.start_at(click.across + x, click.down + y, click.time) for x, y in ((1 / width, 0), (0, 1 / height)))
    moves = np.abs([np.subtract(each or start, start) for each in near])
    rounded = []
    for value, along in zip(start, moves.T, strict=True):
        real = along[along > 1e-9 * along.max()]
        rounded.append(round(value, -math.floor(math.log10(real.min()))) + 0.0 if real.size else value)
    return rounded


def _picked(recording: Recording) -> Layer:
    picked = {name: list(values) for name, values in recording.picks.items() if name in ("lr", "optimizer", "start")}
    if "steps" in recording.picks:
        (picked["steps"],) = recording.picks["steps"]
    if recording.data:
        scalings = [run.scaling for run in recording.runs]
        picked["scale"] = scalings[:1] if len(set(scalings)) == 1 else scalings
    return picked
