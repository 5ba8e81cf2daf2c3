"""Weka's ARFF: comma-separated rows, under a line that names each column."""

import csv
import re
from collections.abc import Iterator
from functools import partial

from gdanim.data.formats.text import Text
from gdanim.data.layout.grid import Grid, Row
from gdanim.errors import SceneError

_START = re.compile(rb"(?:\s*+%[^\r\n]*+)*+\s*+@relation", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", re.IGNORECASE)


def is_arff(text: Text) -> bool:
    return bool(_START.match(text.data))


def arff_grid(text: Text) -> Grid:
    text.refuse_too_many_lines()
    return Grid(text.source, partial(_rows, text), "line", text.data.count(b"\n"), ",", text.encoding, text.notes)


def _rows(text: Text) -> Iterator[Row]:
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
