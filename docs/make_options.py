"""Write docs/options.md and the types of the keywords from the option fields:  python docs/make_options.py"""

import json
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import PlainValidator

from gdanim.cli.flags import SECTIONS, explain
from gdanim.options.delivery import Delivery
from gdanim.options.fields import OneOf

KEYWORDS = Path(__file__).parents[1] / "gdanim/options/keywords.py"

INTRODUCTION = """\
# Options

<!-- Written by make_options.py from the option fields. Edit those, not this page. -->

An option has one name everywhere: `max_frames=` in Python, `max_frames =` in a scene file and `--max-frames` as
a flag. A switch is turned off with `--no-`, as in `--no-loop`.

An option marked *per run* takes one value for all runs, or one for each: several values make a comparison. As
flags, lists take commas (`--lr 0.01,0.1`), except that `--start`, `--x` and `--label` are repeated.
The Publishing options belong to `render`, `build` and `Scene.save`, and not to a scene.
"""


def escaped(text):
    return text.replace("*", r"\*").replace("|", r"\|")


def page():
    sections = [INTRODUCTION]
    for group, title in SECTIONS.items():
        rows = [f"| `{name}` | {escaped(explain(name, field))} |\n" for name, field in group.model_fields.items()]
        sections.append(f"## {title}\n\n| Option | Meaning |\n| --- | --- |\n" + "".join(rows))
    return "\n".join(sections)


def typed(annotation, marks=()):
    """What a user may give for a field that holds this, as the members of a union."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    checks = [mark.func for mark in marks if isinstance(mark, PlainValidator)]
    if origin is Annotated:
        return typed(arguments[0], arguments[1:])
    if origin in (Union, UnionType):
        return [name for each in arguments if each is not NoneType for name in typed(each, marks)]
    if origin is tuple:  # one value, a list with commas, or any sequence
        return [*(name for name in typed(arguments[0]) if "Literal" not in name), "str", "Iterable[Any]"]
    if origin is dict:
        return [f"Mapping[{arguments[0].__name__}, str]", "str", "Iterable[str]"]
    if checks and isinstance(checks[0], OneOf):
        return [f"Literal[{', '.join(map(json.dumps, checks[0].choices))}]"]
    return ["str"] if origin is Literal else [annotation.__name__, *["str"] * (bool(checks) and annotation is not Any)]


def keywords():
    lines = [
        '"""The types of the keywords, for editors. docs/make_options.py writes this file from the option fields."""',
        "\nfrom collections.abc import Iterable, Mapping\nfrom typing import Any, Literal, TypedDict",
    ]
    for name, groups in ("Scene", [each for each in SECTIONS if each is not Delivery]), ("Delivery", [Delivery]):
        lines.append(f"\n\nclass {name}Options(TypedDict, total=False):")
        for option, field in (pair for group in groups for pair in group.model_fields.items()):
            members = dict.fromkeys([*typed(field.annotation, field.metadata), "None"])
            lines.append(f"    {option}: {'Any' if 'Any' in members else ' | '.join(members)}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("options.md").write_bytes(page().encode())
    KEYWORDS.write_bytes(keywords().encode())
