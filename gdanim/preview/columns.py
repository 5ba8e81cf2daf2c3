"""The columns of a figure's table, for the page to choose from."""

from collections import Counter
from typing import NamedTuple

from gdanim.data.reading import Reading
from gdanim.data.sources import open_table
from gdanim.errors import SceneError
from gdanim.options.source import READING_OPTIONS
from gdanim.scene import Scene


class Columns(NamedTuple):
    """Each as `x` and `y` take it: by its name or, if that could mean another, by its number."""

    numbers: tuple[str, ...] = ()
    words: tuple[str, ...] = ()


def columns_of(scene: Scene) -> Columns:
    if scene.data is None:
        return Columns()
    try:
        table = open_table(scene.data, Reading(**{name: getattr(scene, name) for name in READING_OPTIONS}))
    except SceneError:  # drawing the figure will say why
        return Columns()
    uses, numbers = Counter(table.names), set(table.number_columns)
    keys = {
        column: name if name and uses[name] == 1 and not name.isdecimal() else str(column + 1)
        for column, name in enumerate(table.names)
        if column != table.index
    }
    return Columns(
        tuple(key for column, key in keys.items() if column in numbers),
        tuple(key for column, key in keys.items() if column not in numbers),
    )
