"""The rows of a text file, split by the delimiter under which it has columns of numbers. Weka's ARFF is one."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice, tee

import numpy as np

from gdanim.data.cells import Cell, is_value, unit_of
from gdanim.data.formats.text import Utf8
from gdanim.data.layout.grid import Block, Grid, Row, each_row, is_comment, top_rows
from gdanim.data.table import MAX_BYTES
from gdanim.errors import SceneError

# The earlier wins a tie. Two spaces stand for a gutter of two or more, which lets cells hold single ones.
_DELIMITERS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", "  ": "spaces", " ": "spaces"}
_DELIMITERS |= dict.fromkeys("，、", "full-width commas")
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_GUTTER = re.compile(r"[ \t\u3000]{2,}")
_UNSPLIT = re.compile(r"\d[,;\t|]|[,;\t|]-?\d|\d +\W*\d")
_SCORED_ROWS = 200
_FIRST_BLOCK, _BLOCK = 25, 500  # in lines; the top of a file is read many times

_RELATION = re.compile(rb"(?:\s*+%[^\r\n]*+)*+\s*+@relation", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", re.IGNORECASE)


def text_grid(text: Utf8, given: str | None) -> Grid:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))  # a quoted cell may be of any length
    if given is None:
        delimiter = max(_DELIMITERS, key=partial(_score, text))
    else:
        delimiter = _SPELLED.get(given.lower(), given)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise SceneError(f"--delimiter takes one character, tab or space, not {given!r}.")
    notes = [] if delimiter == "," else [f"Columns are separated by {_DELIMITERS.get(delimiter, repr(delimiter))}."]
    return text.grid(partial(_parts, text, delimiter), delimiter, *notes)


def _score(text: Utf8, delimiter: str) -> float:
    """How many of the top rows it splits into equal rows with a number. A header as wide speaks for it."""
    rows: list[Sequence[Cell]] = []
    with suppress(SceneError):  # reported if this delimiter wins all the same
        lines = (row for row in each_row(_parts(text, delimiter)) if not is_comment(row[1]))
        rows += (cells for _, cells in top_rows(lines, _SCORED_ROWS))
    if all(len(cells) == 1 for cells in rows):  # a whole line is slow to tell from a date or an amount
        return 0
    filled = [place for place, cells in enumerate(rows) if any(map(_is_measured, cells))]
    widths = Counter(len(rows[place]) for place in filled)
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    if not (body := [place for place in filled if len(rows[place]) == width > 1]):
        return 0
    unsplit = sum(any(_UNSPLIT.search(str(cell)) and not _is_measured(cell) for cell in rows[place]) for place in body)
    has_header = body[0] > 0 and len(rows[body[0] - 1]) == width
    return (len(body) - unsplit / 2) * (1.5 if has_header else 1)


def _is_measured(cell: Cell) -> bool:
    """A value or an amount. Under the wrong delimiter, 1;yes would pass for one."""
    return is_value(cell) or (bool(unit_of(cell)) and not set(str(cell)) & set("\t;|"))


def _parts(text: Utf8, delimiter: str) -> Iterator[Row | Block]:
    """As forgiving as a spreadsheet, but no stray quote may swallow the rows under it."""
    lines, delimiter = _unaligned(text.lines(), delimiter)
    line = 1
    while batch := list(islice(lines, _FIRST_BLOCK if line == 1 else _BLOCK)):
        start, end = line, line + len(batch)
        if (columns := _columns(batch, delimiter)) and len(columns[0]) == len(batch):
            yield Block(start, columns)
            line = end
            continue
        once, again = tee(chain(batch, lines))  # a quoted cell may run past the batch
        reader = csv.reader(once, delimiter=delimiter, skipinitialspace=True)
        while line < end:
            cells = next(reader)
            written = list(islice(again, start + reader.line_num - line))
            if len(written) > 1 and not _is_well_quoted(written, cells, delimiter):
                raise SceneError(f"{text.source}, line {line}: a cell runs on and on. Close its quote, or take it out.")
            if any(cells):
                yield line, cells
            line += len(written)


def _unaligned(lines: Iterator[str], delimiter: str) -> tuple[Iterator[str], str]:
    """The lines and their delimiter, in a form that the csv module can split if they are aligned with spaces."""
    if delimiter == "  ":
        return (_GUTTER.sub("\t", line.strip()) + "\n" for line in lines), "\t"
    if delimiter == " ":
        return (line.strip().replace("\u3000", " ") + "\n" for line in lines), " "
    return lines, delimiter


def _columns(lines: list[str], delimiter: str) -> list[Sequence[str]]:
    """There are none if the rows differ in length or leave a quote open. NumPy is faster, but skips no spaces."""
    text = "".join(lines)
    with suppress(ValueError, csv.Error):
        if '"' in text or " " in text or text.isspace():
            rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
            return list(zip(*rows, strict=True))
        return list(np.loadtxt(lines, object, delimiter=delimiter, comments=None, ndmin=2).T.tolist())
    return []


def _is_well_quoted(lines: list[str], cells: list[str], delimiter: str) -> bool:
    """Whether each quote that opens a cell closes at the end of one, and none stands alone, as a ditto mark does."""
    try:
        next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return not any("\n" in cell and {cell[0], cell[-1]} in ({delimiter}, {delimiter, "\n"}) for cell in cells)


def is_arff(text: Utf8) -> bool:
    return bool(_RELATION.match(text.data))


def arff_grid(text: Utf8) -> Grid:
    return text.grid(partial(_arff_rows, text), ",")


def _arff_rows(text: Utf8) -> Iterator[Row]:
    lines = ((number, line.strip()) for number, line in enumerate(text.lines(), 1))
    names = []
    for number, line in lines:
        if attribute := _ATTRIBUTE.match(line):
            names.append("".join(attribute.groups("")))
        elif line.lower().startswith("@data") and names:
            yield number, names
            break
    for number, line in lines:
        if line.startswith("{"):
            raise SceneError(f"{text.source} is sparse ARFF, which gdanim does not read. In Weka, save it as CSV.")
        if line and not line.startswith("%"):
            quote = next((character for character in line if character in "'\""), '"')
            yield number, next(csv.reader([line], quotechar=quote, escapechar="\\", skipinitialspace=True))
