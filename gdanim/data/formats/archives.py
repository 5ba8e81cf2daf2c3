"""NumPy's files, and the others that are ZIP archives inside, as .xlsx and .ods are."""

import io
import zipfile
import zlib
from tokenize import TokenError

import numpy as np

from gdanim.data.formats.objects import columns_of, object_table, table_of_arrays
from gdanim.data.table import MAX_BYTES, Table
from gdanim.errors import SceneError

ZIP = b"PK\x03\x04"
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_XLS = b"\xd0\xcf\x11\xe0"


def members(source: str, data: bytes) -> list[str]:
    """The names in an archive, which must unpack within the limit. Any other file has none."""
    if not data.startswith(ZIP):
        return []
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except DAMAGE as error:
        raise SceneError(f"{source} is broken or cut short. Save or download it again.") from error
    if sum(part.file_size for part in parts) > MAX_BYTES:
        raise SceneError(f"{source} unpacks past the limit of {MAX_BYTES // 10**6} MB. Use a sample of it.")
    return [part.filename for part in parts]


def is_workbook(source: str, suffix: str, data: bytes) -> bool:
    """An .xls that is really text, as many sites export, is none."""
    names = members(source, data)
    if names and not any(name.startswith("xl/") or name == "content.xml" for name in names):
        raise SceneError(f"{source} is a ZIP archive. Unpack it, and give the CSV or .xlsx file in it.")
    return bool(names) or data.startswith(_XLS) or suffix == ".xlsx"


def holds_arrays(source: str, data: bytes) -> bool:
    names = members(source, data)
    return data.startswith(b"\x93NUMPY") or (bool(names) and all(name.endswith(".npy") for name in names))


def array_table(source: str, data: bytes) -> Table:
    """Of an .npy or .npz. A pickle in it is never loaded."""
    try:
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        arrays = loaded if isinstance(loaded, np.ndarray) else dict(loaded)
    except (*DAMAGE, MemoryError, SyntaxError, TokenError, TypeError) as error:
        raise SceneError(
            f"{source} is broken, or holds pickled Python objects, which are not safe to load. "
            "Save an array of numbers, as with np.save(file, array.astype(float))."
        ) from error
    if isinstance(arrays, dict):
        return table_of_arrays(source, arrays)
    if arrays.ndim not in (1, 2):
        raise SceneError(f"{source} has the shape {arrays.shape}. Save an array of rows and columns.")
    return object_table(source, columns_of(source, arrays))
