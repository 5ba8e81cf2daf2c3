"""The one description of a figure, behind Python, TOML and flags."""

import os
import reprlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self, Unpack

from pydantic import PrivateAttr, model_validator

from gdanim.draw.look import Look
from gdanim.errors import SceneError
from gdanim.files import Batch
from gdanim.fit.problem.functions import FUNCTIONS
from gdanim.media import Clip, check_outputs, publish, variants
from gdanim.media.film import Film, Pixels
from gdanim.media.outputs import is_series
from gdanim.options import scenefile
from gdanim.options.conflicts import is_training, overlay, refuse_conflicts
from gdanim.options.delivery import Delivery
from gdanim.options.keywords import DeliveryOptions, SceneOptions
from gdanim.options.runs import RunOptions
from gdanim.options.source import Source, are_values
from gdanim.options.tomltext import to_toml
from gdanim.progress import report
from gdanim.recording.frames.export import SceneDescents, SceneRecording
from gdanim.recording.recording import Recording

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Scene(Look, RunOptions, Source):
    """A figure of gradient descent, described by the options in docs/options.md.

    With no data, function or replay it starts from the built-in `line-fit`. Bad input raises `SceneError`.
    """

    _stored: scenefile.Stored | None = PrivateAttr(None)

    def __init__(self, /, **keywords: Unpack[SceneOptions]) -> None:
        options: dict[str, Any] = dict(keywords)
        if misplaced := [name for name in options if name in Delivery.model_fields]:
            raise SceneError(f"{misplaced[0]} is not part of a scene. Give it to render, build or save, or in a post.")
        options, stored = scenefile.with_training_as_replay(options), None
        if all(options.get(name) is None for name in ("data", "x", "y", "function", "replay")):
            stored = scenefile.read(scenefile.DEFAULT_SCENE)
            options = overlay(stored.options, options)
        super().__init__(**options)
        self._stored = stored

    @classmethod
    def load(cls, source: str | os.PathLike[str], /, **options: Unpack[SceneOptions]) -> Self:
        """A built-in scene, a .toml file, `POST.toml:NAME` or a table, with any options laid over it."""
        stored = scenefile.read(source if isinstance(source, str) else Path(source))
        # A table is one more option among the others, not a layer that they may replace.
        if not stored.files and options.get("data") is not None:
            raise SceneError(f"Two tables are given: {source}, and another as data. Leave one out.")
        scene = cls(**(overlay(stored.options, dict(options)) if stored.files else stored.options | options))
        scene._stored = replace(stored, files=stored.files + scene._scene_files)
        return scene

    def replace(self, **options: Unpack[SceneOptions]) -> Self:
        """A new scene with these options laid over this one's. `None` takes an option out."""
        kept = {name: value for name, value in self.given().items() if options.get(name, value) is not None}
        scene = type(self)(**overlay(kept, dict(options)))
        scene._stored = self._stored
        return scene

    def pinned(self, picks: Mapping[str, Sequence[Any]] | None = None) -> Self:
        """The same scene with what gdanim picks for it written in, so that no later version draws other numbers."""
        picks = self.record().picks if picks is None else picks
        values: dict[str, Any] = {name: each[0] if len(each) == 1 else each for name, each in picks.items()}
        pinned = type(self)(**self.given() | values)
        pinned._stored = self._stored
        return pinned

    def record(self) -> SceneRecording:
        """Run the descent. Draws nothing, and never imports matplotlib."""
        report("reading" if self.files else "fitting")
        if is_training(self.given()):
            from gdanim.training.record import record_training

            return record_training(self, self, self._as_recorded())
        from gdanim.lessons.record import record

        return SceneDescents.of(record(self, self), self._as_recorded())

    def _as_recorded(self) -> dict[str, Any]:
        """The options for frame data: without arrays, and with every file as a path."""
        arrays = {"x", "y"} if are_values(self.y) else set()
        arrays |= set() if isinstance(self.data, Path) else {"data"}
        arrays |= set() if all(isinstance(each, Path) for each in self.replays) else {"replay"}
        font = {"font": Path(self.font)} if self.font and self.font.lower().endswith(scenefile.FONT_SUFFIXES) else {}
        return {name: value for name, value in (self.given() | self.column_paths | font).items() if name not in arrays}

    def film(self, recording: Recording | None = None) -> Film:
        """The animation, checked and ready to draw."""
        recording = recording or self.record()
        report("drawing")
        from gdanim.draw.animation import animate  # matplotlib loads here

        return animate(recording, self, self.has_sample_data)

    def images(self) -> Iterator[Pixels]:
        """An (H, W, 3) array for each snapshot, yours to keep."""
        film = self.film()
        return (frame[..., :3].copy() for frame in film.draw(film.snapshots, film.size))

    def figure(self, step: int | None = None) -> "Figure":
        """That step, by default the last, as an ordinary matplotlib figure, yours to change and save."""
        film = self.film()
        last = film.snapshots[-1]
        if step is not None and step not in range(last + 1):
            raise SceneError(f"There is no step {step!r}. Give a whole step from 0 to {last}.")
        return film.figure(last if step is None else int(step), film.size)

    def save(self, path: str | os.PathLike[str], **delivery: Unpack[DeliveryOptions]) -> Clip:
        """Write a file in the format of its suffix. Takes `max_size`, `site`, `at`, `variants` and `link_prefix`."""
        return self.render([Path(path)], Delivery(**dict[str, Any](delivery)))[1][0]

    def render(
        self, paths: Sequence[Path], delivery: Delivery, batch: Batch | None = None
    ) -> tuple[SceneRecording, list[Clip]]:
        """Write several files from one descent. They appear together, at the end of `batch` if there is one."""
        recording = cache(self.record)
        with nullcontext(batch) if batch else Batch(self.inputs) as batch:
            clips = deliver(lambda version: self.variant(version).film(recording()), paths, delivery, batch)
        return recording(), clips

    def variant(self, version: variants.Version) -> Self:
        options: dict[str, Any] = variants.options_of(version)
        return self.replace(**options) if version else self

    def to_toml(self, folder: Path = Path()) -> str:
        """The text of a scene file to be kept in `folder`."""
        return to_toml(self.as_stored(folder))

    def as_stored(self, folder: Path = Path()) -> dict[str, Any]:
        """Its options, for a file in `folder`."""
        return scenefile.portable(self.given(), self._scene_files, folder)

    def __repr__(self) -> str:
        return f"Scene({', '.join(f'{name}={reprlib.repr(value)}' for name, value in self.given().items())})"

    def _repr_html_(self) -> str:
        """The clip, for a notebook. No file is left behind."""
        with TemporaryDirectory() as folder:
            return self.save(Path(folder, "scene.gif"))._repr_html_()

    @property
    def name(self) -> str:
        """What its file is called when no name is given."""
        if self._stored:
            return self._stored.name
        if self.files:
            return scenefile.table_name(self.files[0])
        if self.function is None:
            return "scene"
        return self.function if self.function in FUNCTIONS else "function"

    @property
    def has_sample_data(self) -> bool:
        """Whether its table is that of a built-in scene."""
        return isinstance(self.data, Path) and self.data.resolve().parent == scenefile.BUILT_IN

    @property
    def inputs(self) -> list[Path]:
        """Every file that it reads."""
        return [*self.files, *self._scene_files]

    @property
    def publishing(self) -> dict[str, Any]:
        """The formats and the Publishing options of the post that it was loaded from."""
        return dict(self._stored.publishing) if self._stored else {}

    @property
    def _scene_files(self) -> tuple[Path, ...]:
        return self._stored.files if self._stored else ()

    @model_validator(mode="after")
    def _no_conflicts(self) -> Self:
        refuse_conflicts(self.given())
        return self


def deliver(
    film_of: Callable[[variants.Version], Film], paths: Sequence[Path], delivery: Delivery, batch: Batch
) -> list[Clip]:
    """Write a film and its variants to each path."""
    check_outputs(paths, site=delivery.site, at=delivery.at)
    names = {each: [variants.path_of(path, each) for path in paths] for each in variants.versions(delivery.variants)}
    check_outputs([path for files in names.values() for path in files])
    for path in (path for path in paths if not is_series(path)):
        batch.add(path)  # a name that cannot work is refused before the wait
    written = [_publish(film_of(version), files, version, delivery, batch) for version, files in names.items()]
    return [replace(plain, variants=tuple(others)) for plain, *others in zip(*written, strict=True)]


def _publish(film: Film, paths: list[Path], version: variants.Version, delivery: Delivery, batch: Batch) -> list[Clip]:
    clips = publish(film, paths, max_size=delivery.max_size, site=delivery.site, at=delivery.at, batch=batch)
    return [
        replace(clip, notes=film.notes + clip.notes, version=version, link_prefix=delivery.link_prefix)
        for clip in clips
    ]
