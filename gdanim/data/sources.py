"""From a path or a Python object to a table."""

import os
from pathlib import Path

from gdanim.data.delimited import text_grid
from gdanim.data.layout import find_table
from gdanim.data.objects import columns_of, object_table, with_index
from gdanim.data.reading import Reading
from gdanim.data.table import MAX_BYTES, Table
from gdanim.errors import SceneError

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_table(source: object, reading: Reading, called: str = "the data") -> Table:
    """The table in a file, or in an object that messages know by the name `called`."""
    if not isinstance(source, str | os.PathLike):
        return object_table(called, columns_of(called, with_index(source)))
    path = Path(source)
    data = _read(path)
    if data.startswith(_WORKBOOK_SIGNATURES) or path.suffix.lower() == ".xlsx":
        from gdanim.data.workbook import workbook_table

        return workbook_table(str(path), data, reading.sheet)
    if reading.sheet is not None:
        raise SceneError(f"{path} is not a workbook, so it has no sheets. Leave out --sheet.")
    return find_table(text_grid(str(path), data, reading))


def _read(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise SceneError(f"{path} is a folder. Give a table in it, such as a CSV or .xlsx file.")
        size = path.stat().st_size
        with path.open("rb") as file:
            data = b"" if size > MAX_BYTES else file.read(MAX_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise SceneError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if max(size, len(data)) > MAX_BYTES:
        raise SceneError(f"{path} is past the limit of {MAX_BYTES // 10**6} MB. Use a sample of it.")
    if not data:
        raise SceneError(f"{path} is empty. Save or download it again.")
    return data
