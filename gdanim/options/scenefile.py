"""Scenes as TOML: find and read them, and write them back."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from gdanim.errors import SceneError, suggest
from gdanim.options.conflicts import Layer, overlay
from gdanim.options.source import FILE_OPTIONS

# A wheel carries the scenes inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parents[1]
BUILT_IN = _PACKAGE / "_scenes" if (_PACKAGE / "_scenes").is_dir() else _PACKAGE.parent / "scenes"
DEFAULT_SCENE = "line-fit"

# The usual slips, looked for in the line that TOML refuses.
TOML_HINTS = {
    r"\\": "Write a path with /, or in 'single quotes'.",
    r"^[^\"']*[\xa0\u3000＝“”]": "That line has a no-break or full-width space, or typeset quotes. Type plain ones.",
    r"^```": "Take out the Markdown fence.",
    r"= *(?!true|false)[^\W\d]": 'Put text in "quotes".',
}


def built_in_scenes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}


def describe(path: Path) -> str:
    """A built-in scene's first line, which is a comment that says what it shows."""
    return path.read_text("utf-8").partition("\n")[0].removeprefix("#").strip()


def read_toml(path: Path) -> Layer:
    try:
        text = path.read_text("utf-8-sig")
        layer = tomllib.loads(text)
    except OSError as error:
        raise SceneError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SceneError(f"{path} is not UTF-8, which TOML must be. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(at[1]) - 1] if at else ""
        hint = next((f" {hint}" for slip, hint in TOML_HINTS.items() if re.search(slip, line)), "")
        raise SceneError(f"{path} is not valid TOML: {error}.{hint}") from None
    if not layer:
        raise SceneError(f"{path} sets no options. Start from the output of: gdanim show")
    return layer


def anchored(layer: Layer, folder: Path) -> Layer:
    """With its paths made relative to the file that they were written in."""
    paths = {name: layer[name] for name in FILE_OPTIONS if isinstance(layer.get(name), str)}
    return layer | {name: path if path.startswith("~") else folder / path for name, path in paths.items()}


def locate(name: str | Path, folder: Path = Path()) -> Path:
    """The file behind a built-in name, a scene file or a table."""
    scenes, path = built_in_scenes(), folder / name
    if isinstance(name, str) and name in scenes:
        return scenes[name]
    if isinstance(name, str) and name == path.stem and not os.path.exists(path):  # noqa: PTH110 (never raises)
        raise SceneError(f"There is no scene or file called {name!r}. {suggest(name, scenes)}")
    return path


def read_scene(path: Path) -> Layer:
    if path.suffix.lower() != ".toml":
        return {"data": path}
    layer = anchored(read_toml(path), path.parent)
    if "figure" in layer:
        raise SceneError(f"{path} is a whole post. Use: gdanim build {path}")
    if (base := layer.pop("scene", None)) is None:
        return layer
    if isinstance(base, dict):
        raise SceneError(f"{path}: options go at the top of the file. Take out the [scene] line.")
    if str(base) not in (scenes := built_in_scenes()):
        raise SceneError(f"{path}: there is no built-in scene {base!r}. {suggest(str(base), scenes)}")
    return overlay(read_scene(scenes[base]), layer)


def to_toml(options: Mapping[str, Any], origin: Path | None) -> str:
    """Text that gives the same scene wherever it is saved: paths are absolute, and built-in data is named."""
    if origin and origin in built_in_scenes().values() and options.get("data") == read_scene(origin).get("data", False):
        options = {"scene": origin.stem} | {name: value for name, value in options.items() if name != "data"}
    return "".join(f"{name} = {_toml_value(value)}\n" for name, value in options.items())


def _toml_value(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml_value, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml_value(key)} = {_toml_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float):
        return repr(value)
    return json.dumps(value.resolve().as_posix() if isinstance(value, Path) else value, ensure_ascii=False).replace(
        "\x7f", r"\u007f"
    )
