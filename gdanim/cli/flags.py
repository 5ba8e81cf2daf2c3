"""Flags made from the option fields. They only pass text on: the fields hold the defaults and the checks."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import click
from pydantic.fields import FieldInfo

from gdanim.cli import slips
from gdanim.cli.completion import complete_scene, completer
from gdanim.draw.look import Look
from gdanim.errors import SceneError
from gdanim.numbers import flag_value
from gdanim.options.delivery import Delivery
from gdanim.options.fields import Options
from gdanim.options.runs import RunOptions
from gdanim.options.settings import PER_RUN
from gdanim.options.source import Source

SECTIONS: dict[type[Options], str] = {Source: "Data", RunOptions: "Runs", Look: "Look", Delivery: "Publishing"}
# What --help lists first, in this order, each with a word for its value. With -o, they are ten.
COMMON = {
    "x": "COLUMN",
    "y": "COLUMN",
    "model": "MODEL",
    "function": "FORMULA",
    "lr": "RATE",
    "steps": "N",
    "optimizer": "NAME",
    "title": "TEXT",
    "lang": "CODE",
}
FILE = click.Path(path_type=Path, readable=False)
SCENE_OPTIONS = Source, RunOptions, Look

optional_scene = click.argument("source", metavar="[SCENE]", required=False, shell_complete=complete_scene)
outputs_flag = partial(click.option, "-o", "--output", "outputs", type=FILE, multiple=True)
quiet_flag = click.option("-q", "--quiet", is_flag=True, help="Print no summary and no progress.")


def only(flag: str, values: Sequence[Any]) -> Any:
    """The value of a flag that takes one. Keeping the last of several would drop the others in silence."""
    if other := [value for value in values if value != values[0]]:
        raise SceneError(f"{flag} takes one value, and got {values[0]} and {other[0]}. Give it once.")
    return values[0]


class Once(click.Option):
    """A flag that takes one value."""

    def __init__(self, names: Sequence[str], default: Any = None, **kwargs: Any) -> None:
        super().__init__(names, multiple=True, callback=_once(default), **kwargs)


def _once(default: Any) -> Callable[[click.Context, click.Parameter, Sequence[Any]], Any]:
    return lambda context, flag, values: only(flag.opts[-1], values) if values else default


class Flag(click.Option):
    def __init__(self, *args: Any, section: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.section = section


class Command(click.Command):
    """Lists its own flags and the common ones first, and then the others in sections. It explains the usual slips."""

    allow_extra_args = True  # so that the message about them is ours

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            extra = super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            helps = {str(flag.name): flag.help or "" for flag in self.params if isinstance(flag, Flag)}
            if meant := slips.options_meant(error.option_name, helps):
                flags = " or ".join(map(flag_name, meant))
                raise SceneError(f"No such option {error.option_name!r}. Did you mean {flags}?") from None
            raise
        if not ctx.resilient_parsing:
            slips.refuse_strays(ctx.params.get("source"), extra)
        return extra

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        shared = {option.name: option for option in options if isinstance(option, Flag)}
        common = [shared.pop(name) for name in COMMON if name in shared]
        general = [option for option in options if {"--quiet", "--help"} & set(option.opts)]
        own = [option for option in options if not isinstance(option, Flag) and option not in general]
        sections: dict[str, Sequence[click.Option]] = {"Common options": [*common, *own]}
        sections |= {title: [flag for flag in shared.values() if flag.section == title] for title in SECTIONS.values()}
        for title, members in (*sections.items(), ("General", general)):
            if records := [record for option in members if (record := option.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records, col_max=22)


def flag_name(option: str) -> str:
    return "--" + option.replace("_", "-")


def explain(option: str, field: FieldInfo) -> str:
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
        multiple=True,
        callback=_once(None) if switch else None,
        metavar=None if switch else COMMON.get(option, "..."),
        help=explain(option, field),
        shell_complete=completer(option, field, explain(option, field)),
    )
