"""The figures of a post, and the files that each is published as."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from gdanim.draw.look import Look
from gdanim.errors import SceneError, suggest
from gdanim.files import STANDARD_INPUT
from gdanim.media import SITES, variants
from gdanim.media.outputs import STILL_SUFFIXES
from gdanim.options import scenefile
from gdanim.options.conflicts import Layer
from gdanim.options.delivery import Delivery
from gdanim.options.fields import commas
from gdanim.options.source import Source
from gdanim.options.tomltext import post_to_toml
from gdanim.recording.frames.export import SceneRecording
from gdanim.scene import Scene

if TYPE_CHECKING:
    from gdanim.post.film import Post

# A name becomes a file in the output folder, on every system; Windows keeps some names for devices.
NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w[\w .()-]{0,79}", re.IGNORECASE)
Summarise = Callable[[Scene, SceneRecording], Iterable[str]]


class Figure(NamedTuple):
    scene: Scene
    delivery: Delivery
    files: tuple[Path, ...]  # without their folder and their variants

    @classmethod
    def of(cls, scene: Scene, flags: Layer) -> "Figure":
        """A scene as its post publishes it, if it has one, under the Publishing flags."""
        options = scene.publishing | flags
        suffixes = [str(suffix).lower().lstrip(".") for suffix in _formats(options.pop("formats", "gif"))]
        if odd := [suffix for suffix in suffixes if not suffix.isalnum()]:
            raise SceneError(f"formats: {odd[0]!r} is not a format such as gif or mp4.")
        if scene.publishing:
            _check_name(scene.name)
        return cls(scene, Delivery(**options), tuple(Path(f"{scene.name}.{suffix}") for suffix in suffixes))

    @property
    def name(self) -> str:
        return self.scene.name

    @property
    def every_file(self) -> list[Path]:
        versions = variants.versions(self.delivery.variants)
        return [variants.path_of(file, version) for file in self.files for version in versions]


def delivery_for(paths: Sequence[Path], scene: "Scene | Post", flags: Layer) -> Delivery:
    """For files named by hand. What the scene's post says holds for them too, wherever it can."""
    suffixes, options = {path.suffix.lower() for path in paths}, scene.publishing
    options.pop("formats", None)
    if (site := Delivery(**options).site) and not suffixes <= SITES[site].takes.keys():
        del options["site"]
    if suffixes.isdisjoint(STILL_SUFFIXES):
        options.pop("at", None)
    return Delivery(**options | flags)


@contextmanager
def naming(figure: str) -> Iterator[None]:
    try:
        yield
    except SceneError as error:
        raise SceneError(f"Figure {figure!r}: {error}") from None


def read_post(path: Path, flags: Layer, only: Collection[str] = ()) -> list[Figure]:
    """Every figure, or `only` some, with the flags laid over each."""
    if not (names := scenefile.figure_names(path)):
        raise SceneError(f"{path} is not a post: it needs a [figure.NAME] table for each figure.")
    if unknown := [name for name in only if name not in names]:
        raise SceneError(f"{path} has no figure {unknown[0]!r}. {suggest(unknown[0], names)}")
    publishing = {key: value for key, value in flags.items() if key in Delivery.model_fields}
    options = {key: value for key, value in flags.items() if key not in publishing}
    figures = []
    for number, name in enumerate(names):
        with naming(name):
            _check_name(name)
            if name.casefold() in map(str.casefold, names[:number]):
                raise SceneError("its name differs from another only in case, which many disks ignore.")
            if name in only or not only:
                figures.append(Figure.of(Scene.load(f"{path}:{name}", **options), publishing))
                if STANDARD_INPUT in figures[-1].scene.files:
                    raise SceneError("a post cannot read standard input. Save the table as a file.")
    return figures


def write_post(scenes: Mapping[str, Scene], folder: Path, publishing: Layer | None = None) -> str:
    """The text of a post in `folder`. No figure starts from another, so each keeps just the options that it has."""
    figures = {name: scene.as_stored(folder) | (publishing or scene.publishing) for name, scene in scenes.items()}
    return post_to_toml(figures, {"formats", *Source.model_fields, *Look.model_fields, *Delivery.model_fields})


def _formats(value: Any) -> tuple[Any, ...]:
    try:
        return tuple(commas(value))
    except SceneError as error:
        raise SceneError(f"formats: {error}") from None


def _check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise SceneError(f"{name!r} must be a plain file name: letters, digits, - and _.")
