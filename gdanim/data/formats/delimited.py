"""The rows of a text file, split by the delimiter under which it has columns of numbers."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice

from gdanim.data.cells.kinds import Cell, is_value
from gdanim.data.formats.text import Text
from gdanim.data.layout.grid import Grid, Row, is_comment
from gdanim.data.table import MAX_BYTES
from gdanim.errors import SceneError

# The earlier wins a tie. Two spaces stand for a gutter of two or more, which lets cells hold single ones.
_DELIMITERS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", "  ": "spaces", " ": "spaces"}
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_GUTTER = re.compile(r"[ \t\u3000]{2,}")
_UNSPLIT = re.compile(r"\d[,;\t|]|[,;\t|]-?\d|\d +\W*\d")
_SCORED_ROWS = 200


def text_grid(text: Text, given: str | None) -> Grid:
    text.refuse_too_many_lines()
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))  # a quoted cell may be of any length
    if given is None:
        delimiter = max(_DELIMITERS, key=partial(_score, text))
    else:
        delimiter = _SPELLED.get(given.lower(), given)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise SceneError(f"--delimiter takes one character, tab or space, not {given!r}.")
    notes = text.notes
    if delimiter != ",":
        notes += (f"Columns are separated by {_DELIMITERS.get(delimiter, repr(delimiter))}.",)
    rows = _Splitter(text, delimiter).rows
    return Grid(text.source, rows, "line", text.data.count(b"\n"), delimiter, text.encoding, notes)


def _score(text: Text, delimiter: str) -> int:
    """How well a delimiter splits the top of a file into equal rows that hold numbers, each in one piece."""
    rows: list[Sequence[Cell]] = []
    with suppress(SceneError):  # reported if this delimiter wins all the same
        rows += islice((cells for _, cells in _Splitter(text, delimiter).rows() if not is_comment(cells)), _SCORED_ROWS)
    values = [len(list(islice(filter(is_value, cells), 2))) for cells in rows]
    widths = Counter(len(cells) for cells, count in zip(rows, values, strict=True) if count)
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    return sum(
        1 + 2 * count - any(_UNSPLIT.search(str(cell)) and not is_value(cell) for cell in cells)
        for cells, count in zip(rows, values, strict=True)
        if len(cells) == width > 1
    )


class _Splitter:
    """Splits rows as forgivingly as a spreadsheet does, but lets no stray quote swallow the rows under it."""

    def __init__(self, text: Text, delimiter: str) -> None:
        self._text, self._spelled = text, delimiter
        self._delimiter = "\t" if delimiter == "  " else delimiter

    def rows(self) -> Iterator[Row]:
        reader = csv.reader(self._lines(), delimiter=self._delimiter, skipinitialspace=True)
        line = 1
        for cells in reader:
            end = reader.line_num
            if end > line and any(map(self._swallows_rows, cells)):
                raise SceneError(
                    f"{self._text.source}, line {line}: a cell runs on and on. Close its quote, or take the quote out."
                )
            if any(cells):
                yield line, cells
            line = end + 1

    def _lines(self) -> Iterable[str]:
        lines = self._text.lines()
        if self._spelled == "  ":
            return (_GUTTER.sub("\t", line.strip()) + "\n" for line in lines)
        if self._spelled == " ":
            return (line.strip().replace("\u3000", " ") + "\n" for line in lines)
        return lines

    def _swallows_rows(self, cell: str) -> bool:
        """Whether a cell holds what look like rows of the table, and its quotes were not meant to enclose them."""
        lines = [line.split(self._delimiter) for line in cell.split("\n")]
        like_rows = [len(parts) > 1 and any(map(is_value, parts)) for parts in lines]
        if len(lines) > 1 and {cell[0], cell[-1]} in ({self._delimiter}, {self._delimiter, "\n"}):
            return any(like_rows)  # each quote stands alone in a cell, as a ditto mark does
        return any(like_rows[1:]) and not self._is_well_quoted

    @cached_property
    def _is_well_quoted(self) -> bool:
        """Whether every quote that opens a cell is closed at the end of one, as RFC 4180 asks."""
        try:
            deque(csv.reader(self._lines(), delimiter=self._delimiter, skipinitialspace=True, strict=True), maxlen=0)
        except csv.Error:
            return False
        return True
