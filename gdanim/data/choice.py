"""Which variables are x and y."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from gdanim.data.cells.kinds import is_gap, is_number, is_time, label
from gdanim.data.classes import MAX_CLASSES
from gdanim.data.keys import Key, Variable, columns_in, named, resolve
from gdanim.data.table import Table
from gdanim.errors import SceneError, listing
from gdanim.formula import Formula
from gdanim.lists import split_list

REST = "rest"


class Wish(NamedTuple):
    """What the user asked for. Whatever is left open, the table must settle."""

    x: Sequence[Key] = ()
    y: Key | None = None
    classes: bool | None = False  # whether y must hold classes or numbers; None if its column decides
    models: Sequence[str] = ()  # a formula among them may name its columns

    @property
    def keys(self) -> list[str]:
        return [str(key) for key in (*self.x, self.y) if key is not None]


class Choice(NamedTuple):
    x: list[Variable]
    y: Variable
    rest: Sequence[Variable] = ()  # those of x that `rest` stood for


def choose(table: Table, wish: Wish) -> Choice:
    keys = [part for key in wish.x for part in _listed(table, str(key))]
    rest_at = next((n for n, key in enumerate(keys) if key.lower() == REST and not named(table, key)), None)
    if rest_at is not None:
        del keys[rest_at]
    found = resolve(table, keys if wish.y is None else [*keys, str(wish.y)])
    y = [] if wish.y is None else found.pop()
    if len(y) > 1:
        raise SceneError(f"y: {wish.y} is {len(y)} columns, and a fit predicts one.")
    x = [variable for variables in found for variable in variables]
    model_x, model_y = _named_by_models(table, wish.models)
    y = y or [column for column in model_y if column not in x]

    rest: list[Variable] = []
    if rest_at is not None:
        rest = _rest(table, x, y)
        place = sum(map(len, found[:rest_at]))
        x[place:place] = rest
    x = x or [column for column in model_x if column not in y]
    if not x or not y:
        needed, y_may_be_labels = 1 if x or y else 2, wish.classes is not False and not y
        left = _left_over(table, columns_in([*x, *y]), needed, y_may_be_labels)
        x, y = x or [left[0]], y or [left[-1]]
    _refuse_repeats(table, [*x, *y])
    return Choice(x, y[0], rest)


def is_index(table: Table, column: int) -> bool:
    """Whether a column is the unnamed, rising count that pandas and R write first."""
    if column > 0 or table.names[0] not in ("", "Unnamed: 0") or not any(table.names):
        return False
    labels = [label(cell) for cell in table.sample[0]]
    return all(text.isdecimal() for text in labels) and all(float(a) < float(b) for a, b in pairwise(labels))


def _listed(table: Table, key: str) -> Sequence[str]:
    """A real name may have commas in it. Any other key with commas is a list."""
    parts = [key] if named(table, key) else split_list(key)
    mentioned = any("," in name and name in key for name in table.names)
    return [key] if mentioned else parts


def _rest(table: Table, x: list[Variable], y: list[Variable]) -> list[Variable]:
    if not y:
        raise SceneError("x: rest means every number column but y, so give --y too.")
    taken = set(columns_in([*x, *y]))
    rest: list[Variable] = [c for c in table.number_columns if c not in taken and not is_index(table, c)]
    if not rest and not x:
        raise SceneError(f"x: {table.source} has no number column but y. For the row's number, give --x row.")
    return rest


def _named_by_models(table: Table, models: Sequence[str]) -> tuple[list[int], list[int]]:
    """The columns that a formula such as height = A*exp(-k*t) names as x, and as y."""
    for text in models:
        try:
            formula = Formula(text, ["x", *table.names], parameters=True)
        except SceneError:
            continue  # the name of a model, or a fault that is reported when the model is made
        if len(formula.names) < 2:
            continue
        y = named(table, formula.left or "")[:1]
        x = [column for column, name in enumerate(table.names) if name in formula.names and column not in y]
        # Beside x, any other name is a parameter, unless the table has columns to spare.
        if "x" in formula.names and ("x" not in table.names or len(table.number_columns) <= len(x)):
            x = [column for column in x if table.names[column] == "x"]
        return x, y
    return [], []


def _left_over(table: Table, taken: list[int], needed: int, y_may_be_labels: bool) -> list[int]:
    """The columns that are left to be x or y, if there are just as many as needed."""
    free = [column for column in range(len(table.names)) if column not in taken]
    found = [column for column in table.number_columns if column not in taken]
    if len(found) > needed:
        found = [column for column in found if not is_index(table, column)]
    if len(found) > needed:
        found = [column for column in found if not any(map(is_time, table.sample[column]))] or found
    labels = _label_columns(table, free) if y_may_be_labels else []
    if len(found) == needed:
        return sorted(found, key=lambda column: any(map(is_number, table.sample[column])))  # dates are x
    if len(found) + len(labels) == needed:
        return [*found, *labels]
    words = [c for c in free if c not in table.number_columns and (table.names[c] or _distinct(table, c))]
    if len(found) + len(words) == needed:  # if they will not do, reading them says why
        return [*found, *words] if y_may_be_labels else sorted([*found, *words])
    listed = listing((f"{c + 1} {table.names[c]!r}" if table.names[c] else c + 1 for c in table.number_columns), 30)
    if len(found) < needed:
        raise SceneError(
            f"{table.source} has too few number columns ({listed or 'none'}) for both x and y.\n"
            "Choose columns with --x and --y (--x row is the row's number), or check the delimiter."
        )
    raise SceneError(
        f"{table.source} has {len(table.number_columns)} number columns: {listed}.\n"
        "Choose with --x and --y, by name or number."
    )


def _distinct(table: Table, column: int) -> int:
    return len({cell for cell in table.sample[column] if not is_gap(cell)})


def _label_columns(table: Table, free: list[int]) -> list[int]:
    """The columns of two words, or else those of a few words that recur."""
    counts = {column: _distinct(table, column) for column in free if column not in table.number_columns}
    few = [column for column, count in counts.items() if 1 < count <= min(MAX_CLASSES, len(table.sample[0]) - 1)]
    return [column for column in few if counts[column] == 2] or few


def _refuse_repeats(table: Table, variables: list[Variable]) -> None:
    seen = set()
    for variable in variables:
        title = table.title(variable) if isinstance(variable, int) else variable.name
        if (key := variable if isinstance(variable, int) else title) in seen:
            raise SceneError(f"{table.source}: {title} is given twice. Give each column once.")
        seen.add(key)
