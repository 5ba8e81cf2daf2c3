"""A figure on the page: what is saved, what is being tried, and what is on the screen."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gdanim.media.variants import Version
from gdanim.post.figures import Figure
from gdanim.preview.columns import Columns
from gdanim.preview.controls import problem_controls
from gdanim.preview.drawing import Drawing
from gdanim.preview.subject import Subject
from gdanim.preview.tryout import Click, Edit, Tryout
from gdanim.scene import Scene

Stamp = tuple[int, ...] | None


@dataclass(frozen=True)
class Save:
    """A figure as its files describe it."""

    subject: Subject  # with the flags that still hold for it
    source: str | None
    scene: Scene
    stamps: dict[Path, Stamp]  # of the tables that it reads

    def draws_as(self, other: "Save") -> bool:
        mine, its = (
            (each.subject, each.source, each.scene.given(), each.scene.publishing, each.stamps)
            for each in (self, other)
        )
        return mine == its

    def version_for(self, reader: Version) -> Version:
        """The variants that such a reader gets, which are only those that are published."""
        published = Figure.of(self.scene, {}).delivery.variants
        return tuple(variant for variant in reader if variant in published)


# By the figure's name. Text is the reason why a figure, or the whole file, cannot be read.
Saves = dict[str, Save | str] | str


@dataclass(eq=False)
class Card:
    name: str
    save: Save | None = None  # the last one that could be read
    fault: str = ""  # why a later one could not
    columns: Columns = field(default_factory=Columns)
    columns_are_of: Save | None = None
    tryout: Tryout = field(default_factory=Tryout)
    version: Version = ()  # the variant that is shown
    click: Click | None = None  # not yet turned into a start
    asked: int = 0  # counts the requests for a new picture
    answered: int = 0  # the request that was last drawn, or that failed
    shown: Drawing | None = None
    error: str = ""  # why the last request failed
    missed: bool = False  # whether the last click was on no map
    saved_still: bytes | None = None
    still_is_of: Save | None = None  # the save that `saved_still` was last drawn for, or that failed
    paused_at: float | None = None

    def read(self, save: Save | str) -> None:
        self.fault = save if isinstance(save, str) else ""
        if isinstance(save, Save) and (self.error or not (self.save and self.save.draws_as(save))):
            if self.save:
                self.tryout = self.tryout.after_save(self.save.scene, save.scene)
            self.save = save
            self._ask()

    def show_to(self, reader: Version) -> None:
        if self.save and self.version != (version := self.save.version_for(reader)):
            self.version = version
            self._ask()

    def edit(self, edit: Edit) -> None:
        if self.save is None:
            return
        self.missed = False
        if edit.click and self.shown:
            self.click = edit.click
        values = edit.model_dump(exclude_unset=True, exclude={"click", "reset", "lesson"})
        if edit.reset:
            self.tryout = Tryout()
        if values:
            self.tryout = self.tryout.changed(values, self.shown.recording if self.shown else None)
        if edit.lesson:
            self.tryout = self.tryout.of_lesson(edit.lesson, self.save.scene, self.columns)
        if values or edit.reset or edit.lesson:
            self._ask()

    def state(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "busy": self.answered < self.asked or self.click is not None,
            "fault": self.fault,
            "error": self.error,
            "missed": self.missed,
            "tried": list(self.tryout.chosen),
            "version": self.version,
            "problem": self.save and self._problem(self.save.scene),
            "drawing": self.shown and self.shown.state(),
        }

    def _problem(self, saved: Scene) -> dict[str, Any]:
        drawn = self.shown.recording.data if self.shown else None
        return problem_controls(saved, self.tryout.options(saved, self.columns), self.columns, drawn)

    def _ask(self) -> None:
        self.asked, self.error, self.missed = self.asked + 1, "", False
