"""From the values of the flags that were typed to options and a scene."""

import os
from collections.abc import Sequence
from typing import Any

from gdanim.cli.flags import flag_name, only
from gdanim.lists import split_list
from gdanim.options.fields import REPEATED, Options
from gdanim.scene import Scene


def given(group: type[Options], values: dict[str, Any]) -> dict[str, Any]:
    """The flags of a group that were typed. A list may be built up by repeating its flag."""
    options = {}
    for name, field in group.model_fields.items():
        if isinstance(value := values.get(name), bool) or (value and REPEATED in field.metadata):
            options[name] = value
        elif value:
            is_list = isinstance(field.default, tuple) and name != "size"
            options[name] = ",".join(value) if is_list else only(flag_name(name), value)
    return options


def options_from(values: dict[str, Any]) -> dict[str, Any]:
    options = given(Scene, values)
    if "data" not in options and "x" in options and "y" in options:
        from gdanim.cli.typed import typed_values

        options |= typed_values(options["x"], options["y"])
    if isinstance(x := options.get("x"), tuple) and len(x) == 1:
        options["x"] = x[0]
    if "replay" in options:
        options["replay"] = [file for text in options["replay"] for file in _files(text)]
    return options


def as_typed(values: dict[str, Any]) -> dict[str, list[str]]:
    """The words of each flag that was typed, to show a command again."""
    words = {}
    for name, value in values.items():
        if isinstance(value, bool):
            words[name] = [flag_name(name if value else f"no_{name}")]
        elif value:
            words[name] = [word for text in value for word in (flag_name(name), text)]
    return words


def scene_from(source: str | None, values: dict[str, Any]) -> Scene:
    options = options_from(values)
    return Scene(**options) if source is None else Scene.load(source, **options)


def _files(text: str) -> Sequence[str]:
    """A file's own name may have a comma in it."""
    return [text] if os.path.exists(text) else split_list(text)  # noqa: PTH110 (never raises)
