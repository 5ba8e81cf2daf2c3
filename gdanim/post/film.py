"""A post as one film."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self, Unpack

from gdanim.errors import SceneError
from gdanim.files import Batch
from gdanim.media import Clip
from gdanim.media.film import Film
from gdanim.media.outputs import STILL_SUFFIXES
from gdanim.media.variants import Version
from gdanim.options.delivery import Delivery
from gdanim.options.keywords import DeliveryOptions, SceneOptions
from gdanim.options.source import reading_once
from gdanim.post.figures import naming, read_post
from gdanim.post.inputs import inputs_of, refuse_missing
from gdanim.recording.frames.export import SceneRecording
from gdanim.scene import Scene, deliver

MOST_FIGURES = 50

Recorded = Callable[[str, SceneRecording], object]  # hears of a figure by its name, each time that it is run


@dataclass(frozen=True)
class Post:
    """Scenes by name, which play in order as the chapters of one film. It has the size of the first."""

    scenes: Mapping[str, Scene]

    def __post_init__(self) -> None:
        if not 0 < len(self.scenes) <= MOST_FIGURES:
            raise SceneError(f"A film has 1 to {MOST_FIGURES} figures, and this post has {len(self.scenes)}.")

    @classmethod
    def load(cls, path: str | os.PathLike[str], /, **options: Unpack[SceneOptions]) -> Self:
        """The figures of a .toml file, with any options laid over each."""
        return cls({figure.name: figure.scene for figure in read_post(Path(path), dict(options))})

    def film(self, recorded: Recorded = lambda name, recording: None) -> Film:
        """Checked and ready to draw."""
        from gdanim.media.join import joined  # Pillow loads here

        size = next(iter(self.scenes.values())).size

        def chapter(name: str, scene: Scene) -> Film:
            with naming(name):
                recorded(name, recording := scene.record())
                return (scene if scene.size == size else scene.replace(size=size)).film(recording)

        return joined([partial(chapter, *figure) for figure in self.scenes.items()])

    def save(self, path: str | os.PathLike[str], **delivery: Unpack[DeliveryOptions]) -> Clip:
        """Write a .mp4, .gif, .webp, .html or .vtt. Takes `max_size`, `site`, `variants` and `link_prefix`."""
        return self.render([Path(path)], Delivery(**dict[str, Any](delivery)))[0]

    def render(
        self,
        paths: Sequence[Path],
        delivery: Delivery,
        batch: Batch | None = None,
        recorded: Recorded = lambda name, recording: None,
    ) -> list[Clip]:
        """Write several files in one pass. They appear together, at the end of `batch` if there is one."""
        if stills := [path for path in paths if path.suffix.lower() in STILL_SUFFIXES]:
            first = next(iter(self.scenes))
            raise SceneError(f"{stills[0]} is a still, which shows one figure. Name that, as in POST.toml:{first}.")
        for name, scene in self.scenes.items():
            with naming(name):
                refuse_missing(scene)

        def film_of(version: Version) -> Film:
            return Post({name: scene.variant(version) for name, scene in self.scenes.items()}).film(recorded)

        with nullcontext(batch) if batch else Batch(self.inputs) as batch, reading_once():
            return deliver(film_of, paths, delivery, batch)

    @property
    def inputs(self) -> set[Path]:
        """Every file that it reads."""
        return inputs_of(*self.scenes.values())

    @property
    def publishing(self) -> dict[str, Any]:
        """The Publishing options that all its figures share."""
        first, *others = (scene.publishing for scene in self.scenes.values())
        return {key: value for key, value in first.items() if all(other.get(key) == value for other in others)}
