"""Bytes as text."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import filterfalse, islice
from typing import NamedTuple

from gdanim.data.layout.grid import Block, Grid, Row
from gdanim.data.table import MAX_ROWS, TOP_ROWS, too_many_rows
from gdanim.errors import SceneError

# The earlier wins a tie. The wider cp949 and GBK would take almost any bytes, such as those of °C, for their own.
_CODE_PAGES = ["cp1252", "cp932", "cp1251", "euc_jp", "euc_kr", "gb2312"]
_WIDE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be"]  # for bytes with a NUL among them


class Utf8(NamedTuple):
    source: str
    data: bytes  # smaller than a str of the same text
    notes: tuple[str, ...]

    def lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8")

    def grid(self, parts: Callable[[], Iterator[Row | Block]], delimiter: str, *notes: str) -> Grid:
        length = max(self.data.count(end) if end in self.data else 0 for end in b"\n\r")
        if length > MAX_ROWS + TOP_ROWS:
            raise too_many_rows(self.source)
        return Grid(self.source, parts, "line", length, delimiter, (*self.notes, *notes))


def as_utf8(source: str, data: bytes, encoding: str | None) -> Utf8:
    encoding = encoding or _encoding(data)
    if encoding is None:
        raise SceneError(f"{source} is not text. Give a CSV or .xlsx file, or else its --encoding.")
    try:
        name = codecs.lookup(encoding).name
        data = data if name == "utf-8" and data.isascii() else data.decode(name).removeprefix("\ufeff").encode()
    except UnicodeError as error:
        raise SceneError(f"{source} is not {encoding} text. Give its encoding with --encoding.") from error
    except (LookupError, ValueError) as error:
        raise SceneError(f"Unknown --encoding {encoding!r}. Try utf-8, utf-16, cp932 or cp1252.") from error
    notes = () if name.startswith("utf-8") else (f"The encoding is {name} (--encoding overrules).",)
    return Utf8(source, data, notes)


def _encoding(data: bytes) -> str | None:
    """By itself the detector misreads some short UTF-8 tables, and about half of the short cp1252 ones."""
    with suppress(UnicodeError):
        if b"\0" not in data and (data.isascii() or data.decode()):
            return "utf-8"
    from charset_normalizer import from_bytes

    sample, names = (data, _WIDE) if b"\0" in data else (_words(data), _CODE_PAGES)
    matches = from_bytes(sample, cp_isolation=names, threshold=10)
    found = {name: match for match in matches for name in match.could_be_from_charset}

    def doubt(name: str) -> tuple[float, float]:
        """Other text seldom pairs up as cp932, which the detector doubts for any uncommon kanji."""
        paired = found[name].multi_byte_usage
        return found[name].chaos - 2 * paired * (name == "cp932"), -paired

    return min((name for name in names if name in found), key=doubt, default=None)


def _words(data: bytes) -> bytes:
    """The detector is made for prose: a table's numbers would drown its few words, and those are too few for it."""
    lines = islice(filterfalse(bytes.isascii, io.BytesIO(data)), TOP_ROWS)
    return 4 * (b" ".join(dict.fromkeys(re.findall(rb"[@-\xff]+", b"".join(lines)))) + b" ")
