"""NumPy's .npy and .npz. A pickle in them is never loaded."""

import io
from tokenize import TokenError

import numpy as np

from gdanim.data.formats.archives import DAMAGE, members
from gdanim.data.formats.objects import columns_of, object_table, table_of_arrays
from gdanim.data.table import Table
from gdanim.errors import SceneError


def holds_arrays(source: str, data: bytes) -> bool:
    names = members(source, data)
    return data.startswith(b"\x93NUMPY") or (bool(names) and all(name.endswith(".npy") for name in names))


def array_table(source: str, data: bytes) -> Table:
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
