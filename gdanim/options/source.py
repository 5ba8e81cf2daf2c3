"""The options that say where the rows come from."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from gdanim.data import Reading, read_table, read_values
from gdanim.data.dataset import Dataset
from gdanim.data.iterates import remembered
from gdanim.data.objects import is_table
from gdanim.errors import SceneError
from gdanim.options.fields import REPEATED, Options, several

FILE_OPTIONS = ("data", "replay")
READING_OPTIONS = ("sheet", "encoding", "delimiter", "decimal")


def _file(value: Any) -> Any:
    return Path(os.path.expanduser(value)) if isinstance(value, str | os.PathLike) else value  # noqa: PTH111


def _are_tables(value: Any) -> bool:
    """Whether a list holds several replays, and not the steps of one."""
    return isinstance(value, list | tuple) and len(value) > 0 and is_table(value[0])


def _replays(value: Any) -> Any:
    given = value if _are_tables(value) else [value]
    replays = [remembered(each) if isinstance(each, Iterator) else _file(each) for each in given]
    return replays if len(replays) > 1 else replays[0]


def are_values(y: object) -> bool:
    """Whether `y` holds the values themselves, not a column's name or number."""
    return y is not None and not isinstance(y, str | int)


class Source(Options):
    data: Annotated[Any, BeforeValidator(_file)] = Field(
        None, description="A table: CSV, TSV, columns of text or .xlsx. In Python also a DataFrame or a dict."
    )
    x: Annotated[Any, REPEATED] = Field(
        None,
        description="A column, by name or number from 1; repeat it for several features. "
        "Without data, the values themselves. Default: the first of the only two number columns.",
    )
    y: Any = Field(None, description="The column to predict, given like x.")
    sheet: str | int | None = Field(None, description="The sheet of a workbook, by name or number from 1.")
    encoding: str | None = Field(None, description="Overrule the encoding of the table, such as cp932.")
    delimiter: str | None = Field(None, description="Overrule the delimiter: a character, tab or space.")
    decimal: str | None = Field(None, description="Overrule the decimal mark: a point or a comma.")
    replay: Annotated[Any, BeforeValidator(_replays), REPEATED] = Field(
        None,
        description="Animate your own iterates: a table with a row per step and a column per parameter. "
        "Repeat it for several.",
    )

    @property
    def replays(self) -> tuple[Any, ...]:
        if self.replay is None:
            return ()
        return tuple(self.replay) if _are_tables(self.replay) else (self.replay,)

    @property
    def files(self) -> list[Path]:
        return [value for value in (self.data, *self.replays) if isinstance(value, Path)]

    def dataset(self, classes: bool | None) -> Dataset:
        """`classes` says whether y must hold classes or numbers. If it is None, the column decides."""
        if self.data is None:
            if self.x is None or not are_values(self.y):
                raise SceneError("x and y name columns of a table: give --data too, or both as lists of values.")
            return read_values(self.x, self.y, classes=classes)
        if are_values(self.y):
            raise SceneError("With data, x and y name its columns. Give either a table or the values, not both.")
        reading = Reading(**{name: getattr(self, name) for name in READING_OPTIONS})
        return read_table(self.data, None if self.x is None else several(self.x), self.y, reading, classes=classes)

    @model_validator(mode="after")
    def _reading_needs_a_file(self) -> Self:
        if not isinstance(self.data, Path) and (given := [n for n in READING_OPTIONS if n in self.model_fields_set]):
            raise ValueError(f"{given[0]} says how to read a file, and data is not one.")
        return self
