"""The options that the author tries on the page, and what each takes with it."""

import math
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from gdanim.draw.style.theme import THEMES
from gdanim.fit.descent.optimizers import OPTIMIZERS, REPLAY
from gdanim.media.film import Film
from gdanim.options.conflicts import Layer
from gdanim.recording.recording import Recording
from gdanim.scene import Scene

Share = Annotated[float, Field(ge=0, le=1)]


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Click(Message):
    across: Share
    down: Share
    time: Annotated[float, Field(ge=0)]
    run: Annotated[int, Field(ge=0)] = 0


class Change(Message):
    """All that the page may set. None of it can name a file. `None` goes back to the saved value."""

    lr: list[float | str] | None = None
    steps: int | None = None
    optimizer: list[str] | None = None
    start: list[str] | None = None
    theme: Literal["light", "dark"] | None = None
    size: Literal["phone"] | None = None
    click: Click | None = None


@dataclass(frozen=True)
class Trial:
    chosen: Layer = field(default_factory=dict)
    # What gdanim had picked before a rate was tried. It would pick otherwise for a number, and change the lesson.
    picked: Layer = field(default_factory=dict)

    def changed(self, values: Layer, recording: Recording | None) -> "Trial":
        """`recording` is of the picture that the author sees."""
        merged = self.chosen | values  # in a fixed order below, since quick changes can arrive as one
        chosen = {name: merged[name] for name in Change.model_fields if merged.get(name) is not None}
        picked = self.picked if "lr" in self.chosen or recording is None else self.picked | _picked(recording)
        return Trial(chosen, {name: value for name, value in picked.items() if chosen and name not in values})

    def after_save(self, old: Scene, new: Scene) -> "Trial":
        """The author's last word holds: an option that the save changed is no longer tried.

        Nor is anything that was chosen for another problem, or for other runs.
        """
        before, after = old.given(), new.given()
        changed = {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}
        if changed & {"data", "x", "y", "function", "model", "sweep"} or len(old.requests()) != len(new.requests()):
            return Trial({name: value for name, value in self.chosen.items() if name in ("theme", "size")})
        changed |= {"steps"} if "epochs" in changed else set()
        chosen, picked = ({k: v for k, v in layer.items() if k not in changed} for layer in (self.chosen, self.picked))
        return Trial(chosen, picked)

    def options(self, saved: Scene) -> Layer:
        """To lay over the saved scene."""
        options = dict(self.chosen)
        if not any(map(_takes_rate, options.get("optimizer", ["gd"]))):
            options.pop("lr", None)
        elif "large" in saved.lr and "lr" in self.picked and any(map(_is_bounded, options.get("optimizer", []))):
            options.setdefault("lr", self.picked["lr"])  # no rate is large for it, so the numbers stay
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
