"""A table whose columns are known but not yet loaded, wherever it came from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from gdanim.data.cells import Cell, mostly_values
from gdanim.errors import SceneError

MAX_BYTES = 200_000_000
MAX_ROWS = 5_000_000
SAMPLE_ROWS = 500  # the top of a table, from which its layout is judged


@dataclass(frozen=True)
class Body:
    """All the cells of some columns."""

    columns: list[list[Cell]]
    lines: Sequence[int]  # where the user finds each row
    comments: Sequence[int] = ()
    footer: Sequence[tuple[int, Cell]] = ()  # the line and first cell of each total or footnote


@dataclass(frozen=True)
class Table:
    source: str  # what messages call it
    names: list[str]  # one for each column, empty where it has none
    sample: list[list[Cell]]  # the top of each column
    load: Callable[[Sequence[int]], Body]
    other_header_rows: Sequence[list[str]] = ()  # groups and units
    row_word: str = "row"
    delimiter: str | None = None
    encoding: str | None = None  # only if it is not UTF-8
    notes: tuple[str, ...] = ()

    @cached_property
    def number_columns(self) -> list[int]:
        return [column for column, cells in enumerate(self.sample) if mostly_values(cells)]

    def title(self, column: int) -> str:
        """A column as messages name it."""
        return f"column {self.names[column]!r}" if self.names[column] else f"column {column + 1}"

    def error(self, message: str) -> SceneError:
        """An error about a name or a cell, which a wrongly guessed encoding may be behind."""
        doubt = f"\nThe file was read as {self.encoding}; --encoding overrules that." if self.encoding else ""
        return SceneError(message + doubt)


def too_many_rows(source: str) -> SceneError:
    return SceneError(f"{source} is past the limit of {MAX_ROWS:,} rows. Use a sample of it.")


def listing(items: Iterable[object], most: int) -> str:
    """The first few items, for a message."""
    first = [str(item) for item in islice(items, most + 1)]
    return ", ".join(first[:most]) + (", …" if len(first) > most else "")
