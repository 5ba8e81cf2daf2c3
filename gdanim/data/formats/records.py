"""JSON and JSON Lines: a record for each row, or a list for each column."""

import json
import re
from dataclasses import replace
from itertools import islice
from typing import Any

from gdanim.data.cells import is_word, label
from gdanim.data.formats.objects import columns_of, object_table, table_of_arrays
from gdanim.data.formats.text import Utf8
from gdanim.data.table import MAX_ROWS, Table, too_many_rows
from gdanim.errors import SceneError

_START = re.compile(rb'\s*(?:\{\s*"|\[\s*[\[{])')
_BETWEEN_ROWS = re.compile(rb"[]}][\s,]*+[\[{]")
_SPACE = re.compile(r"\s*")


def is_json(suffix: str, text: Utf8) -> bool:
    return suffix in (".json", ".jsonl", ".ndjson") or bool(_START.match(text.data))


def json_table(text: Utf8) -> Table:
    # Decoded, JSON takes ten times its size, so the rows are counted first: in flat lists, and as records.
    flat = (each.span() for each in re.finditer(rb"\[[^][{}]{%d,}+" % MAX_ROWS, text.data))
    more_records = islice(_BETWEEN_ROWS.finditer(text.data), MAX_ROWS, None)
    if any(text.data.count(b",", *span) >= MAX_ROWS for span in flat) or any(more_records):
        raise too_many_rows(text.source)
    values = _decode(text)
    table = _table(text.source, values[0] if len(values) == 1 else values)
    return replace(table, notes=(*text.notes, *table.notes))


def _decode(text: Utf8) -> list[Any]:
    """Every value in the file: one for JSON, and one a line for JSON Lines."""
    decoder, document = json.JSONDecoder(parse_int=float), text.data.decode()
    values, end = [], 0
    try:
        while (space := _SPACE.match(document, end)) and space.end() < len(document):
            value, end = decoder.raw_decode(document, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise SceneError(f"{text.source}, line {error.lineno}: this is not valid JSON. {error.msg}.") from error
    except RecursionError:
        raise SceneError(f"{text.source} is nested too deeply to be a table.") from None
    return values


def _table(source: str, value: Any) -> Table:
    match value:
        case {"columns": [*names], "data": [[*_], *_] as rows}:  # pandas' orient="split"
            return _under_header(source, names, rows)
        case [[*names], [*_], *_] if all(isinstance(name, str) and is_word(name) for name in names):
            return _under_header(source, names, value[1:])
        case list():
            return object_table(source, columns_of(source, value))
        case dict() if (inner := _wrapped_table(value)) is not None:
            return _table(source, inner)
        case dict() if value and all(isinstance(part, dict) for part in value.values()):
            return _keyed_twice(source, value)
        case dict() if any(isinstance(part, list) for part in value.values()):
            return table_of_arrays(source, value)
    raise SceneError(f"{source} holds no table. Give a list of records, or a list for each column.")


def _wrapped_table(parts: dict[str, Any]) -> Any:
    """The table in {"unit": "m", "data": [...]}. Rows beside a list of the same length are none: they are X and y."""
    tables = [part for part in parts.values() if _is_table(part)]
    lengths = [len(part) for part in parts.values() if isinstance(part, list)]
    if len(tables) != 1 or (isinstance(tables[0], list) and lengths.count(len(tables[0])) > 1):
        return None
    return tables[0]


def _is_table(value: Any) -> bool:
    """Whether a value is a list of rows, or a list for each of several columns."""
    if isinstance(value, dict):
        is_schema = "fields" in value  # of pandas' orient="table"
        return len(value) > 1 and all(isinstance(part, list) for part in value.values()) and not is_schema
    return isinstance(value, list) and len(value) > 0 and isinstance(value[0], dict | list)


def _under_header(source: str, names: list[Any], rows: list[Any]) -> Table:
    columns = columns_of(source, rows)
    if len(columns) != len(names):
        raise SceneError(f"{source} has {len(names)} names over rows of {len(columns)} values. Give one for each.")
    return object_table(source, [(label(name), values) for name, (_, values) in zip(names, columns, strict=True)])


def _keyed_twice(source: str, value: dict[str, dict[str, Any]]) -> Table:
    """pandas keys each value by its column and by its row, in either order. The rows' keys are the more numerous."""
    inner = list(dict.fromkeys(key for part in value.values() for key in part))
    numbered_outside, numbered_inside = (not any(map(is_word, keys)) for keys in (value, inner))
    if (numbered_outside, len(value)) > (numbered_inside, len(inner)):
        return object_table(source, columns_of(source, list(value.values())))
    return object_table(source, [(name, [part.get(key) for key in inner]) for name, part in value.items()])
