"""The rows of a text file: its encoding, and the delimiter under which it has columns of numbers."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from gdanim.data.cells import Cell, is_value
from gdanim.data.grid import Grid, Row, is_comment
from gdanim.data.reading import Reading
from gdanim.data.table import MAX_ROWS, SAMPLE_ROWS, too_many_rows
from gdanim.errors import SceneError

_PLAIN = ["ascii", "utf-8", "utf-8-sig"]
_ENCODINGS = [*_PLAIN, "utf-16", "utf-16-le", "utf-16-be", "cp932", "cp1252"]
# The earlier wins a tie. Two spaces stand for a gutter of two or more, which lets cells hold single ones.
_DELIMITERS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", "  ": "spaces", " ": "spaces"}
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_GUTTER = re.compile(r"[ \t\u3000]{2,}")
_UNSPLIT = re.compile(r"\d[,;\t|]|[,;\t|]-?\d|\d +\W*\d")


def text_grid(source: str, data: bytes, reading: Reading) -> Grid:
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_ROWS + SAMPLE_ROWS:
        raise too_many_rows(source)
    data, encoding = _as_utf8(source, data, reading.encoding)
    if reading.delimiter is None:
        delimiter = max(_DELIMITERS, key=partial(_score, data))
    else:
        delimiter = _SPELLED.get(reading.delimiter.lower(), reading.delimiter)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise SceneError(f"--delimiter takes one character, tab or space, not {reading.delimiter!r}.")
    notes = []
    if encoding:
        notes.append(f"The encoding is {encoding} (--encoding overrules).")
    if delimiter != ",":
        notes.append(f"Columns are separated by {_DELIMITERS.get(delimiter, repr(delimiter))}.")
    return Grid(source, partial(_rows, source, data, delimiter), "line", delimiter, encoding, tuple(notes))


def _as_utf8(source: str, data: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """The same text in UTF-8, and the encoding that it had if that was another."""
    import chardet

    encoding = encoding or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise SceneError(f"{source} is not text. Give a CSV or .xlsx file, or else its --encoding.")
    try:
        data = data.decode(encoding).removeprefix("\ufeff").encode()
    except UnicodeError as error:
        raise SceneError(f"{source} is not {encoding} text. Give its encoding with --encoding.") from error
    except (LookupError, ValueError) as error:
        raise SceneError(f"Unknown --encoding {encoding!r}. Try utf-8, utf-16, cp932 or cp1252.") from error
    name = codecs.lookup(encoding).name
    return data, None if name in _PLAIN else name


def _score(data: bytes, delimiter: str) -> int:
    """How well a delimiter splits the top of a file into equal rows that hold numbers, each in one piece."""
    rows: list[Sequence[Cell]] = []
    with suppress(SceneError):  # reported if this delimiter wins all the same
        rows += islice((cells for _, cells in _rows("", data, delimiter) if not is_comment(cells)), 200)
    values = [len(list(islice(filter(is_value, cells), 2))) for cells in rows]
    widths = Counter(len(cells) for cells, count in zip(rows, values, strict=True) if count)
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    return sum(
        1 + 2 * count - any(_UNSPLIT.search(str(cell)) and not is_value(cell) for cell in cells)
        for cells, count in zip(rows, values, strict=True)
        if len(cells) == width > 1
    )


def _rows(source: str, data: bytes, delimiter: str) -> Iterator[Row]:
    lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")
    if delimiter == "  ":
        lines, delimiter = (_GUTTER.sub("\t", line.strip()) + "\n" for line in lines), "\t"
    elif delimiter == " ":
        lines = (line.strip().replace("\u3000", " ") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            end = reader.line_num
            if end > line and any(_swallows_rows(cell, delimiter) for cell in cells):
                raise csv.Error
            if any(cells):
                yield line, cells
            line = end + 1
    except csv.Error as error:
        raise SceneError(
            f"{source}, line {line}: a cell runs on and on. Close its quote, or take the quote out."
        ) from error


def _swallows_rows(text: str, delimiter: str) -> bool:
    """Whether the line breaks inside quotes are followed by what look like rows of the table."""
    return any(delimiter in line and any(map(is_value, line.split(delimiter))) for line in text.split("\n")[1:])
