"""Bytes as text."""

import codecs
import io
from typing import NamedTuple

from gdanim.data.table import MAX_ROWS, TOP_ROWS, too_many_rows
from gdanim.errors import SceneError
from gdanim.process import prepare_chardet

_PLAIN = ["ascii", "utf-8", "utf-8-sig"]
_ENCODINGS = [*_PLAIN, "utf-16", "utf-16-le", "utf-16-be", "cp932", "cp1252"]


class Text(NamedTuple):
    source: str
    data: bytes  # in UTF-8, which is smaller than a str of the same text
    encoding: str | None  # the one that the file had, if it was another

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"The encoding is {self.encoding} (--encoding overrules).",) if self.encoding else ()

    def lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8")

    def refuse_too_many_lines(self) -> None:
        if max(self.data.count(b"\n"), self.data.count(b"\r")) > MAX_ROWS + TOP_ROWS:
            raise too_many_rows(self.source)


def as_utf8(source: str, data: bytes, encoding: str | None) -> Text:
    import chardet

    prepare_chardet()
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
    return Text(source, data, None if name in _PLAIN else name)
