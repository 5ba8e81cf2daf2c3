"""From a path or a Python object to a table."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from gdanim.data.formats import archives, delimited, foreign, records
from gdanim.data.formats.objects import columns_of, object_table, total_labels, with_index
from gdanim.data.formats.text import as_utf8
from gdanim.data.layout.direction import table_either_way, transposed_table
from gdanim.data.reading import Reading
from gdanim.data.table import MAX_BYTES, Table
from gdanim.errors import SceneError
from gdanim.files import STANDARD_INPUT
from gdanim.progress import report

_GZIP = b"\x1f\x8b"


def open_table(source: object, reading: Reading, asked: Collection[str] = (), called: str = "the data") -> Table:
    """The table in a file, or in an object that messages know as `called`.

    `asked` holds what the user gave as x and y, which can show that the variables run along rows.
    """
    if not isinstance(source, str | os.PathLike):
        return _turned(object_table(called, [*columns_of(called, with_index(source)), *total_labels(source)]), reading)
    path = Path(source)
    name = "standard input" if path == STANDARD_INPUT else str(path)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    report("reading")
    data = _read(name, path)
    foreign.refuse(name, suffix, data)

    if archives.holds_arrays(name, data):
        reading.refuse(f"{name} holds NumPy arrays", "sheet", "encoding", "delimiter")
        return _turned(archives.array_table(name, data), reading)
    if archives.is_workbook(name, suffix, data):
        from gdanim.data.formats.workbook import workbook_table

        reading.refuse(f"{name} is a workbook", "encoding", "delimiter")
        return workbook_table(name, data, reading, asked)
    reading.refuse(f"{name} is not a workbook", "sheet")
    text = as_utf8(name, data, reading.encoding)
    if records.is_json(suffix, text):
        reading.refuse(f"{name} is JSON", "delimiter")
        return _turned(records.json_table(text), reading)
    if delimited.is_arff(text):
        reading.refuse(f"{name} is ARFF", "delimiter")
        return table_either_way(delimited.arff_grid(text), reading.transpose, asked)
    return table_either_way(delimited.text_grid(text, reading.delimiter), reading.transpose, asked)


def _turned(table: Table, reading: Reading) -> Table:
    return transposed_table(table) if reading.transpose else table


def _read(name: str, path: Path) -> bytes:
    """The bytes of a file, unpacked."""
    try:
        if path == STANDARD_INPUT:
            data = _read_once(sys.stdin.buffer) if sys.stdin else b""
        elif path.is_dir():
            raise SceneError(f"{path} is a folder. Give a table in it, such as a CSV or .xlsx file.")
        elif path.stat().st_size > MAX_BYTES:
            raise _too_large(name)
        else:
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)  # a pipe has no size
        if data.startswith(_GZIP) and len(data) <= MAX_BYTES:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SceneError(f"{name} cannot be unpacked: it is broken or cut short. Download it again.") from error
    except OSError as error:
        raise SceneError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
    if len(data) > MAX_BYTES:
        raise _too_large(name)
    if not data:
        raise SceneError(f"{name} is empty. It needs a table with a row for each point.")
    return data


@lru_cache(maxsize=1)  # a scene may be recorded again, and a stream cannot go back
def _read_once(stream: BinaryIO) -> bytes:
    return stream.read(MAX_BYTES + 1)


def _too_large(name: str) -> SceneError:
    return SceneError(f"{name} is past the limit of {MAX_BYTES // 10**6} MB. Use a sample of it.")
