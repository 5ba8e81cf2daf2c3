"""The one description of a figure, behind Python, TOML and flags."""

import os
import reprlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from pydantic import PrivateAttr, model_validator

from gdanim import scenefile
from gdanim.data import read_iterates
from gdanim.delivery import Delivery
from gdanim.draw.look import Look
from gdanim.errors import SceneError
from gdanim.files import protect
from gdanim.film import Film, Pixels
from gdanim.fit.functions import FUNCTIONS
from gdanim.fit.optimizers import name_of
from gdanim.fit.options import PER_RUN, RunOptions
from gdanim.fit.record import record
from gdanim.fit.recording import Recording
from gdanim.frames.export import SceneRecording
from gdanim.media import Clip, check_outputs, publish
from gdanim.source import READING_OPTIONS, Source, are_values

# An option, those that cannot stand beside it, and why.
CONFLICTS = (
    ("function", ("data", "x", "y", "model", "cost", "batch", "predict"), "a function has no rows"),
    ("replay", ("lr", "start", "optimizer", "momentum", "batch", "scale"), "a replay's steps are already taken"),
    ("every", ("max_frames",), "each of them picks the frames"),
)


class Scene(Look, RunOptions, Source):
    """A figure of gradient descent, described by the options in docs/options.md.

    With no data, function or replay it starts from the built-in `line-fit`. Bad input raises `SceneError`.
    """

    _origin: Path | None = PrivateAttr(None)

    def __init__(self, /, **options: Any) -> None:
        if misplaced := [name for name in options if name in Delivery.model_fields]:
            raise SceneError(f"{misplaced[0]} is not part of a scene. Give it to render, build or save, or in a post.")
        origin = None
        if all(options.get(name) is None for name in ("data", "x", "y", "function", "replay")):
            origin = scenefile.locate(scenefile.DEFAULT_SCENE)
            options = scenefile.overlay(scenefile.read_scene(origin), options)
        super().__init__(**options)
        self._origin = origin

    @classmethod
    def load(cls, source: str | os.PathLike[str], /, **options: Any) -> Self:
        """A built-in scene, a .toml file or a table, with any options laid over it."""
        path = scenefile.locate(source if isinstance(source, str) else Path(source))
        layer = scenefile.read_scene(path)
        # A table is one more option among the others, not a layer that they may replace.
        is_table = path.suffix.lower() != ".toml"
        scene = cls(**(layer | options if is_table else scenefile.overlay(layer, options)))
        scene._origin = path
        return scene

    def record(self) -> SceneRecording:
        """Run the descent. Draws nothing, and never imports matplotlib."""
        data = None if self.function is not None else self.dataset(classes=self._classifies)
        recording = record(self, data, None if self.replay is None else partial(read_iterates, self.replay))
        return SceneRecording(recording.problem, recording.runs, recording.snapshots, self._plain_options())

    def film(self, recording: Recording | None = None) -> Film:
        """The animation, checked and ready to draw."""
        from gdanim.draw.direct import direct  # matplotlib loads here

        sample_data = isinstance(self.data, Path) and self.data.resolve().parent == scenefile.BUILT_IN
        return direct(recording or self.record(), self, sample_data)

    def images(self) -> Iterator[Pixels]:
        """An (H, W, 3) array for each frame, yours to keep."""
        film = self.film()
        return (frame[..., :3].copy() for frame in film.draw(film.steps, film.size))

    def save(self, path: str | os.PathLike[str], **delivery: Any) -> Clip:
        """Write one file, in the format of its suffix. Takes `max_size`, `site` and `at`."""
        return self.render([Path(path)], Delivery(**delivery))[1][0]

    def render(
        self, paths: Sequence[Path], delivery: Delivery, progress: Callable[[int, int], None] | None = None
    ) -> tuple[SceneRecording, list[Clip]]:
        """Write several files in one drawing pass."""
        check_outputs(paths, site=delivery.site, at=delivery.at or None)
        protect(self.inputs, paths)
        recording = self.record()
        film = self.film(recording)
        clips = publish(
            film, paths, max_size=delivery.max_size, site=delivery.site, at=delivery.at or None, progress=progress
        )
        return recording, [replace(clip, notes=film.notes + clip.notes) for clip in clips]

    def __repr__(self) -> str:
        return f"Scene({', '.join(f'{name}={reprlib.repr(value)}' for name, value in self._given().items())})"

    def to_toml(self) -> str:
        return scenefile.to_toml(self._given(), self._origin)

    @property
    def name(self) -> str:
        """What its file is called when no name is given."""
        if file := self._origin or next(iter(self.files), None):
            return file.stem
        if self.function is None:
            return "scene"
        return self.function if self.function in FUNCTIONS else "function"

    @property
    def inputs(self) -> list[Path]:
        return [*self.files, *([self._origin] if self._origin else [])]

    @property
    def _classifies(self) -> bool:
        return self.model.strip().lower() == "logistic"

    def _given(self) -> dict[str, Any]:
        """The options that were set, as a user would write them."""
        given = {name: getattr(self, name) for name in type(self).model_fields if name in self.model_fields_set}
        given |= {name: given[name][0] for name in (*PER_RUN, "predict") if len(given.get(name, ())) == 1}
        return given | ({"size": "{}x{}".format(*self.size)} if "size" in given else {})

    def _plain_options(self) -> dict[str, Any]:
        """As frame data shows them: no arrays, and files and generators by name only."""

        def plain(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return [plain(item) for item in value]
            return value.name if isinstance(value, Path) else name_of(value) if callable(value) else value

        arrays = {"x", "y"} if are_values(self.y) else set()
        arrays |= {name for name in ("data", "replay") if not isinstance(getattr(self, name), Path)}
        return {name: plain(value) for name, value in self._given().items() if name not in arrays}

    @model_validator(mode="after")
    def _no_conflicts(self) -> Self:
        given = self.model_fields_set
        for option, others, reason in CONFLICTS:
            if option in given and (other := next((name for name in others if name in given), None)):
                raise ValueError(f"{option} and {other} cannot go together: {reason}.")
        if self._classifies and "cost" in given:
            raise ValueError("cost and model logistic cannot go together: it always uses the mean log-loss.")
        if "replay" in given and not given & {"data", "x", "function"}:
            raise ValueError("replay needs the data or the function that its steps were taken on.")
        if not isinstance(self.data, Path) and (other := next((n for n in READING_OPTIONS if n in given), None)):
            raise ValueError(f"{other} says how to read a file, and data is not one.")
        return self
