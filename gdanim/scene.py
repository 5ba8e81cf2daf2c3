"""The one description of a figure, behind Python, TOML and flags."""

import os
import reprlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from pydantic import PrivateAttr, model_validator

from gdanim.errors import SceneError
from gdanim.files import protect
from gdanim.fit.functions import FUNCTIONS
from gdanim.fit.recording import Recording
from gdanim.frames.export import SceneRecording
from gdanim.media import Clip, check_outputs, publish
from gdanim.media.film import Film, Pixels
from gdanim.options import scenefile
from gdanim.options.conflicts import overlay, refuse_conflicts
from gdanim.options.delivery import Delivery
from gdanim.options.look import Look
from gdanim.options.runs import RunOptions
from gdanim.options.source import Source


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
            options = overlay(scenefile.read_scene(origin), options)
        super().__init__(**options)
        self._origin = origin

    @classmethod
    def load(cls, source: str | os.PathLike[str], /, **options: Any) -> Self:
        """A built-in scene, a .toml file or a table, with any options laid over it."""
        path = scenefile.locate(source if isinstance(source, str) else Path(source))
        layer = scenefile.read_scene(path)
        # A table is one more option among the others, not a layer that they may replace.
        is_table = path.suffix.lower() != ".toml"
        scene = cls(**(layer | options if is_table else overlay(layer, options)))
        scene._origin = path
        return scene

    def record(self) -> SceneRecording:
        """Run the descent. Draws nothing, and never imports matplotlib."""
        return SceneRecording.of(self, self)

    def film(self, recording: Recording | None = None) -> Film:
        """The animation, checked and ready to draw."""
        from gdanim.draw.animation import animate  # matplotlib loads here

        sample_data = isinstance(self.data, Path) and self.data.resolve().parent == scenefile.BUILT_IN
        return animate(recording or self.record(), self, sample_data)

    def images(self) -> Iterator[Pixels]:
        """An (H, W, 3) array for each frame, yours to keep."""
        film = self.film()
        return (frame[..., :3].copy() for frame in film.draw(film.snapshots, film.size))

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
        return f"Scene({', '.join(f'{name}={reprlib.repr(value)}' for name, value in self.given().items())})"

    def to_toml(self) -> str:
        return scenefile.to_toml(self.given(), self._origin)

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

    @model_validator(mode="after")
    def _no_conflicts(self) -> Self:
        refuse_conflicts(self.given())
        return self
