"""The options that say where the rows come from. The readers are imported late, so that --help is quick."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from gdanim.data.dataset import Dataset
from gdanim.data.log import Iterates
from gdanim.data.reading import Reading
from gdanim.data.trainers import Recorded, is_saved_run
from gdanim.errors import SceneError
from gdanim.files import STANDARD_INPUT
from gdanim.options.fields import ALONE, REPEATED, Options, several

FILE_OPTIONS = ("data", "replay")
READING_OPTIONS = ("sheet", "encoding", "delimiter", "decimal", "transpose")
_NO_TABLE = "x and y name columns of a table: give --data too, or both as files or as lists of values."

_kept: ContextVar[dict[str, Dataset] | None] = ContextVar("kept", default=None)


@contextmanager
def reading_once() -> Iterator[None]:
    """Meanwhile the last table is kept, for figures that read the same one again and again."""
    token = _kept.set({} if (kept := _kept.get()) is None else kept)
    try:
        yield
    finally:
        _kept.reset(token)


def _file(value: Any) -> Any:
    return Path(os.path.expanduser(value)) if isinstance(value, str | os.PathLike) else value  # noqa: PTH111


def _names(value: Any) -> Any:
    """Paths as text, which is how x and y name files."""
    if isinstance(value, list | tuple) and value and isinstance(value[0], os.PathLike):
        return [_names(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _conditions(value: Any) -> Any:
    return () if isinstance(value, list | tuple) and not value else several(value)


def _are_tables(value: Any) -> bool:
    """Whether a list holds several replays, and not the steps of one."""
    from gdanim.data.formats.objects import is_table

    return isinstance(value, list | tuple) and bool(value) and (isinstance(value[0], Recorded) or is_table(value[0]))


def _replays(value: Any) -> Any:
    from gdanim.data.iterates import by_layer, remembered

    value = by_layer(value)
    given = value if _are_tables(value) else [value]
    replays = [remembered(each) if isinstance(each, Iterator) else _file(by_layer(each)) for each in given]
    return replays if len(replays) > 1 else replays[0]


def are_values(y: object) -> bool:
    """Whether `y` holds the values themselves, not a column's name or number."""
    return y is not None and not isinstance(y, str | int)


class Source(Options):
    data: Annotated[Any, BeforeValidator(_file)] = Field(
        None,
        description="A table: CSV or other text, a workbook, JSON or NumPy arrays; - is standard input. "
        "In Python also a DataFrame or a dict.",
    )
    x: Annotated[Any, BeforeValidator(_names), REPEATED] = Field(
        None,
        description="A column, by name or number from 1, or a formula of columns such as log(size). Repeat it for "
        "several features, or give a range such as 1-13, or rest; row is the row's number. "
        "With no table, it may be a file or a list of values. Default: if the table has just two columns of numbers, "
        "the first.",
    )
    y: Annotated[Any, BeforeValidator(_names)] = Field(
        None, description="The column to predict, given like x. Of a log, the one to draw."
    )
    where: Annotated[tuple[str, ...], BeforeValidator(_conditions), REPEATED, ALONE] = Field(
        (),
        description='Fit only the rows that meet a condition, such as "state = treated" or "year >= 2000", with =, !=, '
        "<, <=, > or >=. Repeat it for several, which must all hold.",
    )
    sheet: str | int | None = Field(None, description="The sheet of a workbook, by name or number from 1.")
    encoding: str | None = Field(None, description="Overrule the encoding of the table, such as cp932.")
    delimiter: str | None = Field(None, description="Overrule the delimiter: a character, tab or space.")
    decimal: str | None = Field(None, description="Overrule the decimal mark: a point or a comma.")
    transpose: bool | None = Field(
        None, description="Read each row of the table as a variable. Default: if each row starts with its name."
    )
    replay: Annotated[Any, BeforeValidator(_replays), REPEATED] = Field(
        None,
        description="Animate your own training: a saved run, a trainer's log, or in Python a Recorder. With data or a "
        "function, a table with a row per step and a column per parameter. Repeat it for several.",
    )

    @property
    def replays(self) -> tuple[Any, ...]:
        if self.replay is None:
            return ()
        return tuple(self.replay) if _are_tables(self.replay) else (self.replay,)

    def iterates(self, index: int, parameters: Sequence[str], intercept: bool) -> Iterates:
        """Of one of the replays."""
        from gdanim.data.iterates import read_iterates

        replay = self.replays[index]
        if isinstance(replay, Recorded) or (isinstance(replay, Path) and is_saved_run(replay)):
            raise SceneError("replay: a recorded run has its own model and rows. Give no data or function beside it.")
        return read_iterates(replay, parameters, intercept)

    @property
    def reading(self) -> Reading:
        return Reading(**{name: getattr(self, name) for name in READING_OPTIONS})

    @property
    def files(self) -> list[Path]:
        return [value for value in (self.data, *self._column_files, *self.replays) if isinstance(value, Path)]

    def dataset(self, classes: bool | None, models: Sequence[str] = (), by_hand: bool = False) -> Dataset:
        """`classes` says whether y must hold classes or numbers; if it is None, the column decides.

        A formula among `models` may name the columns that x and y leave open.
        """
        from gdanim.data.choice import Wish
        from gdanim.data.inputs import read_files, read_table, read_values

        reading = self.reading
        wish = Wish(classes=classes, models=models, where=self.where, by_hand=by_hand)
        if self.data is not None:
            if are_values(self.y):
                raise SceneError("With data, x and y name its columns. Give either a table or the values, not both.")
            wish = wish._replace(x=() if self.x is None else several(self.x), y=self.y)
            if (kept := _kept.get()) is None or not isinstance(self.data, Path):
                return read_table(self.data, wish, reading)
            if (key := repr((self.data, wish, reading))) not in kept:
                kept.clear()
                kept[key] = read_table(self.data, wish, reading)
            return kept[key]
        if self.x is not None and are_values(self.y):
            return read_values(self.x, self.y, wish)
        if not (files := self._column_files):
            raise SceneError(_NO_TABLE)
        if missing := [file for file in files if file != STANDARD_INPUT and not os.path.exists(file)]:  # noqa: PTH110 (never raises)
            raise SceneError(f"There is no file {missing[0]}. {_NO_TABLE}")
        return read_files(files[:-1], files[-1], wish, reading)

    @property
    def column_paths(self) -> dict[str, Any]:
        """The options x and y as paths, if they name files."""
        if not (files := self._column_files):
            return {}
        return {"x": files[0] if isinstance(self.x, str) else files[:-1], "y": files[-1]}

    @property
    def _column_files(self) -> list[Path]:
        """With no table, x and y may name files. That of y is the last."""
        if self.data is not None or self.x is None or not isinstance(self.y, str):
            return []
        names = [*several(self.x), self.y]
        return [_file(name) for name in names] if all(isinstance(name, str) for name in names) else []

    @model_validator(mode="after")
    def _reading_needs_a_file(self) -> Self:
        given = [name for name in READING_OPTIONS if name in self.model_fields_set]
        if self.data is not None and "transpose" in given:
            given.remove("transpose")  # an array or a frame can be turned too
        is_log = self.data is None and self.x is None and getattr(self, "function", None) is None and self.files
        if given and not (isinstance(self.data, Path) or self._column_files or is_log):
            raise ValueError(f"{given[0]} says how to read a file, and data is not one.")
        if self.files.count(STANDARD_INPUT) > 1:
            raise ValueError("Standard input holds one table, and - is given twice. Save one of them as a file.")
        return self
