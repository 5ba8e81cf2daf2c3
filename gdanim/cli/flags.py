"""Flags made from the option fields. They only pass text on: the fields hold the defaults and the checks."""

from collections.abc import Callable
from typing import Any, TypeVar

import click
from pydantic.fields import FieldInfo

from gdanim.numbers import flag_value
from gdanim.options.delivery import Delivery
from gdanim.options.fields import REPEATED, Options
from gdanim.options.look import Look
from gdanim.options.runs import PER_RUN, RunOptions
from gdanim.options.source import Source
from gdanim.scene import Scene

F = TypeVar("F", bound=Callable[..., Any])

SECTIONS: dict[type[Options], str] = {Source: "Data", RunOptions: "Runs", Look: "Look", Delivery: "Publishing"}


class Flag(click.Option):
    def __init__(self, *args: Any, section: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.section = section


class Command(click.Command):
    """Lists its flags in sections."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section in ("", *SECTIONS.values()):
            options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
            params = [option for option in options if getattr(option, "section", "") == section]
            if records := [record for param in params if (record := param.get_help_record(ctx))]:
                with formatter.section(section or "Options"):
                    formatter.write_dl(records, col_max=22)


def flag_name(option: str) -> str:
    return "--" + option.replace("_", "-")


def explain(option: str, field: FieldInfo) -> str:
    """The help for one option, for --help and the reference page alike."""
    text = field.description or ""
    if field.default not in (None, ()) and "Default" not in text:
        text += f" Default: {flag_value(field.default)}."
    return text + (" Per run." if option in PER_RUN else "")


def flags(*groups: type[Options]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for group in reversed(groups):
            for option, field in reversed(group.model_fields.items()):
                name, switch = flag_name(option), field.annotation in (bool, bool | None)
                command = click.option(
                    f"{name}/--no-{name[2:]}" if switch else name,
                    cls=Flag,
                    section=SECTIONS[group],
                    default=None,
                    multiple=not switch,
                    metavar=None if switch else "...",
                    help=explain(option, field),
                )(command)
        return command

    return decorate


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
    if len(options.get("x", ())) == 1:
        (options["x"],) = options["x"]
    if "data" not in options and (y := _numbers(options.get("y"))) and (x := _numbers(options.get("x"))):
        options |= {"x": x, "y": y}
    return options


def scene_from(source: str | None, values: dict[str, Any]) -> Scene:
    options = options_from(values)
    return Scene(**options) if source is None else Scene.load(source, **options)


def _numbers(text: object) -> list[float] | None:
    """Values typed in place of a column's name: --x 1,2,3."""
    try:
        return [float(part) for part in text.split(",")] if isinstance(text, str) and "," in text else None
    except ValueError:
        return None
