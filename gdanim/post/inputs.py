"""The files that a command must leave alone."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gdanim.errors import SceneError
from gdanim.files import STANDARD_INPUT
from gdanim.options import scenefile
from gdanim.options.source import FILE_OPTIONS
from gdanim.options.tomltext import read_toml
from gdanim.scene import Scene

NAMING_FILES = {*FILE_OPTIONS, "x", "y", "scene"}


def inputs_of(*scenes: Scene) -> set[Path]:
    """What the scenes read, and what the other figures of their posts read, even those that have a mistake."""
    waiting = [file for scene in scenes for file in scene.inputs]
    found: dict[str, Path] = {}
    while waiting:
        file = waiting.pop()
        if (real := os.path.realpath(file)) not in found:
            found[real] = file
            with suppress(SceneError):
                waiting += _named_in(read_toml(file), file.parent) if file.suffix.lower() == ".toml" else []
    return set(found.values())


def refuse_missing(scene: Scene) -> None:
    if missing := [file for file in scene.files if file != STANDARD_INPUT and not os.path.exists(file)]:  # noqa: PTH110 (never raises)
        raise SceneError(f"There is no file {missing[0]}.")


def _named_in(value: object, folder: Path, key: str = "") -> Iterator[Path]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _named_in(item, folder, name)
    elif isinstance(value, list):
        for item in value:
            yield from _named_in(item, folder, key)
    elif isinstance(value, str) and key in NAMING_FILES:
        figure = scenefile.FIGURE_OF_POST.fullmatch(value)
        file = folder / os.path.expanduser(figure[1] if figure else value)  # noqa: PTH111 (never raises)
        if os.path.isfile(file):  # noqa: PTH113 (never raises)
            yield file
