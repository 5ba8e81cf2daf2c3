"""What a SCENE names: a built-in scene, a scene file, one figure of a post, or a table."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from gdanim.data.trainers import is_log, is_saved_run
from gdanim.errors import SceneError, suggest
from gdanim.files import STANDARD_INPUT
from gdanim.options.conflicts import Layer, overlay
from gdanim.options.delivery import Delivery
from gdanim.options.source import FILE_OPTIONS
from gdanim.options.tomltext import read_toml

# A wheel carries the scenes inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parents[1]
BUILT_IN = _PACKAGE / "_scenes" if (_PACKAGE / "_scenes").is_dir() else _PACKAGE.parent / "scenes"
FONT_SUFFIXES = (".ttf", ".otf", ".ttc")
DEFAULT_SCENE = "line-fit"
FIGURE_OF_POST = re.compile(r"(.+\.toml):([^/\\]*)", re.IGNORECASE | re.DOTALL)
LONGEST_CHAIN = 20  # of figures that each start from another


@dataclass(frozen=True)
class Stored:
    """A scene's options as they were found."""

    name: str
    options: Layer
    files: tuple[Path, ...] = ()  # the TOML files that they came from; none for a table
    publishing: Layer = field(default_factory=dict)  # a post's keys that are no part of a scene


def built_in_scenes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}


def describe(path: Path) -> str:
    """A built-in scene's first line, which is a comment that says what it shows."""
    return path.read_text("utf-8").partition("\n")[0].removeprefix("#").strip()


def read(source: str | Path, folder: Path = Path(), depth: int = 0) -> Stored:
    """Only text can name a built-in scene. A relative path starts from `folder`."""
    scenes, path = built_in_scenes(), folder / source
    if isinstance(source, str) and source in scenes:
        return _scene_file(scenes[source])
    if str(source) == str(STANDARD_INPUT):
        return Stored(table_name(STANDARD_INPUT), {"data": STANDARD_INPUT})
    if match := FIGURE_OF_POST.fullmatch(str(path)):
        return _figure(Path(match[1]), match[2], depth)
    if path.suffix.lower() == ".toml":
        return _scene_file(path)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        raise SceneError(f"{path} is a folder. Name a table, a scene file or a built-in scene.")
    if isinstance(source, str) and source == path.stem and not os.path.exists(path):  # noqa: PTH110 (never raises)
        raise SceneError(f"There is no scene or file called {source!r}. {suggest(source, scenes)}")
    return Stored(table_name(path), {"data": path})


def with_training_as_replay(options: Layer) -> Layer:
    """A saved run or a log may be named as a table is. A log is still a table to whoever gives an x or a model."""
    data, others = options.get("data"), options.get("replay")
    if not (isinstance(data, str | os.PathLike) and os.path.isfile(data)):  # noqa: PTH113 (never raises)
        return options
    if is_saved_run(Path(data)) or (options.get("x") is None and options.get("model") is None and is_log(Path(data))):
        replays = [] if others is None else others if isinstance(others, list | tuple) else [others]
        return options | {"data": None, "replay": [data, *replays]}
    return options


def table_name(path: Path) -> str:
    return "table" if path == STANDARD_INPUT else PurePath(path.name.removesuffix(".gz")).stem


def figure_names(path: Path) -> list[str]:
    """The figures of a post, in order. Any other file has none."""
    return list(_figures(path, read_toml(path))) if path.suffix.lower() == ".toml" else []


def portable(options: Layer, files: tuple[Path, ...], folder: Path) -> Layer:
    """For a file in `folder`. The paths are relative, and built-in data goes by its scene's name."""
    data = options.get("data")
    for name, path in built_in_scenes().items():
        if path in files and isinstance(data, Path) and data.as_posix() == read(name).options.get("data"):
            options = {"scene": name} | {key: value for key, value in options.items() if key != "data"}
    return _with_paths(options, Path(), lambda path: _relative(path, folder))


def _scene_file(path: Path) -> Stored:
    layer = _anchored(read_toml(path), path.parent)
    if names := list(_figures(path, layer)):
        raise SceneError(
            f"{path} is a whole post, which is for gdanim build, render or Post.load. Name a figure: {path}:{names[0]}"
        )
    if (base := layer.pop("scene", None)) is None:
        return Stored(path.stem, layer, (path,))
    if isinstance(base, dict):
        raise SceneError(f"{path}: options go at the top of the file. Take out the [scene] line.")
    if str(base) not in (scenes := built_in_scenes()):
        raise SceneError(f"{path}: there is no built-in scene {base!r}. {suggest(str(base), scenes)}")
    built_in = read(base)
    return Stored(path.stem, overlay(built_in.options, layer), (path, *built_in.files))


def _figures(path: Path, content: Layer) -> dict[str, Layer]:
    tables = content.get("figure", {})
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise SceneError(f"{path} is not a post: it needs a [figure.NAME] table for each figure.")
    return tables


def _figure(path: Path, name: str, depth: int) -> Stored:
    content = read_toml(path)
    if not (tables := _figures(path, content)):
        raise SceneError(f"{path} is not a post, so it has no figure {name!r}.")
    if name not in tables:
        raise SceneError(f"{path} has no figure {name!r}. {suggest(name, tables)}")
    if depth > LONGEST_CHAIN:
        raise SceneError(f"{path}: figure {name!r} starts from itself. Look at its `scene`.")
    shared = {key: value for key, value in content.items() if key != "figure"}
    base = (shared | tables[name]).get("scene")
    start = Stored(name, {}) if base is None else read(str(base), path.parent, depth + 1)
    options = overlay(start.options, _anchored(shared, path.parent), _anchored(tables[name], path.parent))
    options.pop("scene", None)
    publishing = {key: options.pop(key) for key in ("formats", *Delivery.model_fields) if key in options}
    return Stored(name, options, (path, *start.files), publishing)


def _anchored(layer: Layer, folder: Path) -> Layer:
    """With its paths made relative to the file that they were written in."""
    return _with_paths(layer, folder, lambda path: path if str(path).startswith("~") else folder / path)


def _with_paths(layer: Layer, folder: Path, change: Callable[[Path], PurePath]) -> Layer:
    """With `change` made to each value that names a file in `folder`."""

    def changed(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [changed(item) for item in value]
        if not isinstance(value, str | Path):
            return value
        return str(STANDARD_INPUT) if Path(value) == STANDARD_INPUT else change(Path(value)).as_posix()

    names = list(FILE_OPTIONS)
    if str(layer.get("font")).lower().endswith(FONT_SUFFIXES):
        names.append("font")
    if "data" not in layer and all(_is_file(layer.get(name), folder) for name in ("x", "y")):
        names += ["x", "y"]
    return layer | {name: changed(layer[name]) for name in names if name in layer}


def _is_file(value: Any, folder: Path) -> bool:
    if isinstance(value, list | tuple):
        return all(_is_file(item, folder) for item in value)
    return isinstance(value, str | Path) and os.path.isfile(folder / value)  # noqa: PTH113 (never raises)


def _relative(path: Path, folder: Path) -> PurePath:
    """The way from `folder` to `path`. It names no link's destination, unless that is the only way there."""
    try:
        way = os.path.relpath(path, folder)
        if os.path.realpath(folder / way) != os.path.realpath(path):
            way = os.path.relpath(os.path.realpath(path), os.path.realpath(folder))
    except ValueError:  # on another drive
        return path.absolute()
    return PurePath(way)
