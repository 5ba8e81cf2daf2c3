"""TOML text, read with a hint for the usual slips, and written."""

import json
import re
import tomllib
from collections.abc import Container, Mapping
from datetime import date
from pathlib import Path
from typing import Any

from gdanim.errors import SceneError

DEEPEST = 10  # lists and tables inside one another; no option needs half as many

# The usual slips, looked for in the line that TOML refuses.
HINTS = {
    r"\\": "Write a path with /, or in 'single quotes'.",
    r"^[^\"']*[\xa0\u3000＝“”]": "That line has a no-break or full-width space, or typeset quotes. Type plain ones.",
    r"^```": "Take out the Markdown fence.",
    r"= *(?!true|false)[^\W\d]": 'Put text in "quotes".',
}


def read_toml(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text("utf-8-sig")
        content = tomllib.loads(text)
        _limit_depth(content, DEEPEST)
    except OSError as error:
        raise SceneError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SceneError(f"{path} is not UTF-8, which TOML must be. Save it as UTF-8, or use gdanim show -o.") from None
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(at[1]) - 1] if at else ""
        hint = next((f" {hint}" for slip, hint in HINTS.items() if re.search(slip, line)), "")
        raise SceneError(f"{path} is not valid TOML: {error}.{hint}") from None
    except RecursionError:
        raise SceneError(f"{path} has lists or tables more than {DEEPEST} levels deep.") from None
    except ValueError as error:  # such as an integer of thousands of digits
        raise SceneError(f"Cannot read {path}: {str(error).partition(':')[0]}.") from None
    if not content:
        raise SceneError(f"{path} sets no options. Start from the output of: gdanim show")
    return content


def _limit_depth(value: Any, levels: int) -> None:
    if isinstance(value, dict | list):
        if not levels:
            raise RecursionError
        for item in value.values() if isinstance(value, dict) else value:
            _limit_depth(item, levels - 1)


def to_toml(options: Mapping[str, Any]) -> str:
    lines = [f"{name} = {_value(value)}\n" for name, value in options.items()]
    if odd := [line.strip() for line in lines if re.search("[\ud800-\udfff]", line)]:
        raise SceneError(f"TOML cannot hold a name that is not UTF-8: {odd[0]}. Rename it first.")
    return "".join(lines)


def post_to_toml(figures: Mapping[str, Mapping[str, Any]], shareable: Container[str]) -> str:
    """Those of the `shareable` options that are the same in every figure stand once, at the top."""
    first, *others = figures.values()
    alike = (
        name for name in first if all(name in each and _value(each[name]) == _value(first[name]) for each in others)
    )
    shared = {name: first[name] for name in alike if name in shareable}
    parts = [to_toml(shared)] if shared else []
    for name, options in figures.items():
        key = name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _value(name)
        parts.append(f"[figure.{key}]\n" + to_toml({name: options[name] for name in options if name not in shared}))
    return "\n".join(parts)


def _value(value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_value(str(key))} = {_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float):
        return repr(value)
    if not isinstance(value, str | int):
        raise SceneError(f"TOML cannot hold a {type(value).__name__}.")
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
