"""What a shell offers for a value when Tab is pressed."""

import glob
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import click
from click.shell_completion import CompletionItem
from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from gdanim.fit.problem.functions import FUNCTIONS
from gdanim.fit.problem.models import FAMILIES
from gdanim.options import scenefile
from gdanim.options.source import FILE_OPTIONS

Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]

# These also take any formula, so their checks cannot tell their names.
NAMES = {"function": list(FUNCTIONS), "model": [family.example for family in FAMILIES.values()]}


def complete_scene(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """A shell lists files only if it is offered nothing else, so beside a built-in scene they are listed here."""
    if scenes := [name for name in scenefile.built_in_scenes() if name.startswith(typed)]:
        files = sorted(file.name for file in Path().glob(f"{glob.escape(typed)}*") if not file.name.startswith("."))
        return [CompletionItem(name) for name in (*scenes, *files)]
    return [CompletionItem(typed, type="file")]


def completer(option: str, field: FieldInfo, help: str) -> Completer:
    def complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
        if option in (*FILE_OPTIONS, "font"):
            return [CompletionItem(typed, type="file")]
        before, comma, last = typed.rpartition(",")
        words = NAMES.get(option) or _choices(field, help)
        return [CompletionItem(before + comma + word) for word in words if word.startswith(last)]

    return complete


def _choices(field: FieldInfo, help: str) -> Sequence[str]:
    """The words of an option's help that the option takes, so that there is no second list to keep."""
    annotation: Any = Annotated[field.annotation, field]
    check = TypeAdapter(annotation)

    def takes(word: str) -> bool:
        try:
            check.validate_python(word)
        except ValidationError:
            return False
        return True

    if takes("any text?"):
        return []
    return [word for word in dict.fromkeys(re.findall(r"\b[a-z][a-z\d-]*", help)) if takes(word)]
