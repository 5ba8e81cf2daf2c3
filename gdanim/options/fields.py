"""What every group of options shares: strict fields, lists typed with commas, and plain errors."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from gdanim.errors import SceneError, folded, suggest
from gdanim.lists import split_list


@dataclass(frozen=True)
class Written:
    """Marks a field that is stored in another form than users write it in."""

    form: Callable[[Any], Any]


ALONE = Written(lambda values: values[0] if len(values) == 1 else values)  # a list of one needs no brackets
REPEATED = object()  # marks a list whose values may hold commas, so that its flag is repeated instead


class Options(BaseModel):
    """An option is a field: its name is the keyword, the TOML key and the flag, its description the help."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, /, **options: Any) -> None:
        for name in options:
            if name not in type(self).model_fields:
                raise SceneError(f"Unknown option {name!r}. {suggest(name, type(self).model_fields)}")
        try:
            super().__init__(**{name: value for name, value in options.items() if value is not None})
        except ValidationError as error:
            raise SceneError(_explain(error.errors()[0])) from None

    def given(self) -> dict[str, Any]:
        """The options that were set, as a user would write them."""
        given = {}
        for name, field in type(self).model_fields.items():
            if name in self.model_fields_set:
                written = next((mark.form for mark in field.metadata if isinstance(mark, Written)), None)
                given[name] = written(getattr(self, name)) if written else getattr(self, name)
        return given


def _explain(error: Mapping[str, Any]) -> str:
    if cause := error.get("ctx", {}).get("error"):
        reason = str(cause)
    else:
        reason = f"{error['msg'].replace('Input should', 'must').partition(', ')[0]}, not {repr(error['input'])[:40]}."
    return f"{error['loc'][0]}: {reason}" if error["loc"] else reason


def several(value: Any) -> Any:
    """One value or many, as a tuple."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    values = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    if not values:
        raise SceneError("needs at least one value.")
    return values


def commas(value: Any) -> Any:
    """Like `several`, where text may hold a list."""
    return split_list(value) if isinstance(value, str) else several(value)


@dataclass(frozen=True, eq=False)
class OneOf:
    """A validator that names the nearest choice."""

    choices: Collection[str]

    def __call__(self, value: Any) -> str:
        word = folded(value)
        if word not in self.choices:
            raise ValueError(f"{value!r} is unknown. {suggest(word, self.choices)}")
        return word


def at_most(limit: int) -> Callable[[int], int]:
    """A validator for one of the stated limits."""

    def check(value: int) -> int:
        if value > limit:
            raise ValueError(f"{value:,} is past the limit of {limit:,}.")
        return value

    return check
