"""A figure on the page: what is saved, what is being tried, and what is on the screen."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gdanim.preview.drawing import Drawing
from gdanim.preview.trial import Change, Click, Trial
from gdanim.scene import Scene

Stamp = tuple[int, ...] | None


@dataclass(frozen=True)
class Save:
    """A figure as its files describe it."""

    source: str | None
    scene: Scene
    stamps: dict[Path, Stamp]  # of the tables that it reads

    def draws_as(self, other: "Save") -> bool:
        mine, its = ((each.source, each.scene.given(), each.scene.publishing, each.stamps) for each in (self, other))
        return mine == its


# By the figure's name. Text is the reason why a figure, or the whole file, cannot be read.
Saves = dict[str, Save | str] | str


@dataclass(eq=False)
class Card:
    name: str
    save: Save | None = None  # the last one that could be read
    trial: Trial = field(default_factory=Trial)
    click: Click | None = None  # not yet turned into a start
    asked: int = 0  # counts the requests for a new picture
    answered: int = 0  # the request that was last drawn, or that failed
    shown: Drawing | None = None
    error: str = ""
    hint: str = ""
    saved_still: bytes | None = None
    still_is_of: Save | None = None  # the save that `saved_still` was last drawn for, or that failed
    paused_at: float | None = None

    def read(self, save: Save | str) -> None:
        if isinstance(save, str):
            self.error = save
            self.asked = self.answered = self.asked + 1
        elif self.error or not (self.save and self.save.draws_as(save)):
            if self.save:
                self.trial = self.trial.after_save(self.save.scene, save.scene)
            self.save, self.hint = save, ""
            self.asked += 1

    def change(self, change: Change) -> None:
        self.hint = ""
        if change.click and self.shown:
            self.click = change.click
        if values := change.model_dump(exclude_unset=True, exclude={"click"}):
            self.trial = self.trial.changed(values, self.shown.recording if self.shown else None)
            self.asked += 1

    def state(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "busy": self.answered < self.asked or self.click is not None,
            "error": self.error,
            "hint": self.hint,
            "tried": list(self.trial.chosen),
            "drawing": self.shown and self.shown.state(),
        }
