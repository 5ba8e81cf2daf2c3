"""Flags made from the option fields. They only pass text on: the fields hold the defaults and the checks."""

import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import click

from gdanim.data.typed import typed_values
from gdanim.lists import split_list
from gdanim.numbers import flag_value
from gdanim.options.delivery import Delivery
from gdanim.options.fields import REPEATED, Options
from gdanim.options.look import Look
from gdanim.options.runs import PER_RUN, RunOptions
from gdanim.options.source import Source
from gdanim.scene import Scene

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

SECTIONS: dict[type[Options], str] = {Source: "Data", RunOptions: "Runs", Look: "Look", Delivery: "Publishing"}
# What --help lists first, in this order, each with a word for its value.
COMMON = {
    "x": "COLUMN",
    "y": "COLUMN",
    "model": "MODEL",
    "function": "FORMULA",
    "lr": "RATE",
    "steps": "N",
    "start": "VALUES",
    "optimizer": "NAME",
    "panels": "NAMES",
    "title": "TEXT",
    "size": "SIZE",
    "lang": "CODE",
}


class Flag(click.Option):
    def __init__(self, *args: Any, section: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.section = section


class Command(click.Command):
    """Lists its own flags and the common ones first, and then the others in sections."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        shared = {option.name: option for option in options if isinstance(option, Flag)}
        common = [shared.pop(name) for name in COMMON if name in shared]
        sections: dict[str, Sequence[click.Option]] = {
            "Common options": [*common, *(option for option in options if not isinstance(option, Flag))]
        }
        sections |= {title: [flag for flag in shared.values() if flag.section == title] for title in SECTIONS.values()}
        for title, members in sections.items():
            if records := [record for option in members if (record := option.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records, col_max=22)


def flag_name(option: str) -> str:
    return "--" + option.replace("_", "-")


def explain(option: str, field: "FieldInfo") -> str:
    """The help for one option, for --help and the reference page alike."""
    text = field.description or ""
    if field.default not in (None, ()) and "Default" not in text:
        text += f" Default: {flag_value(field.default)}."
    return text + (" Per run." if option in PER_RUN else "")


def flags(*groups: type[Options]) -> list[click.Parameter]:
    return [_flag(group, option) for group in groups for option in group.model_fields]


@cache  # the commands share them
def _flag(group: type[Options], option: str) -> Flag:
    field = group.model_fields[option]
    name, switch = flag_name(option), field.annotation in (bool, bool | None)
    return Flag(
        [f"{name}/--no-{name[2:]}" if switch else name],
        section=SECTIONS[group],
        default=None,
        multiple=not switch,
        metavar=None if switch else COMMON.get(option, "..."),
        help=explain(option, field),
    )


def given(group: type[Options], values: dict[str, Any]) -> dict[str, Any]:
    """The flags of a group that were typed. A list may be built up by repeating its flag."""
    options = {}
    for name, field in group.model_fields.items():
        if isinstance(value := values.get(name), bool) or (value and REPEATED in field.metadata):
            options[name] = value
        elif value:
            is_list = isinstance(field.default, tuple) and name != "size"
            options[name] = ",".join(value) if is_list else value[-1]
    return options


def options_from(values: dict[str, Any]) -> dict[str, Any]:
    options = given(Scene, values)
    if "data" not in options and "x" in options and "y" in options:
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
