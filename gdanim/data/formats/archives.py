"""Files that are ZIP archives inside, as .xlsx, .ods and .npz are."""

import io
import zipfile
import zlib

from gdanim.data.table import MAX_BYTES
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
