"""Which variables are x and y."""

from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from typing import NamedTuple

from gdanim.data.cells import fold, is_number, is_time, usual_unit
from gdanim.data.classes import MAX_CLASSES, are_plainly_classes, is_missing_word
from gdanim.data.keys import Key, Variable, columns_in, named, resolve
from gdanim.data.table import MAX_VARIABLES, Table
from gdanim.errors import SceneError, listing
from gdanim.formula import Formula
from gdanim.lists import split_list


class Wish(NamedTuple):
    """What the user asked for. Whatever is left open, the table must settle."""

    x: Sequence[Key] = ()
    y: Key | None = None
    classes: bool | None = False  # whether y must hold classes or numbers; None if its column decides
    models: Sequence[str] = ()  # a formula among them may name its columns
    where: Sequence[str] = ()
    by_hand: bool = False  # nothing is picked from the rows, so one is enough, and a feature may be constant

    @property
    def keys(self) -> list[str]:
        return [str(key) for key in (*self.x, self.y) if key is not None]


class Choice(NamedTuple):
    x: list[Variable]
    y: Variable
    rest: range = range(0)  # the places in x that `rest` stood for
    note: str = ""


def choose(table: Table, wish: Wish) -> Choice:
    keys = [part for key in wish.x for part in _listed(table, str(key))]
    rest_at = next((n for n, key in enumerate(keys) if key.lower() == "rest" and not named(table, key)), None)
    keys = [key for place, key in enumerate(keys) if place != rest_at]
    found = resolve(table, keys if wish.y is None else [*keys, str(wish.y)])
    y = [] if wish.y is None else found.pop()
    if len(y) > 1:
        raise SceneError(f"y: {wish.y} is {len(y)} columns, and a fit predicts one.")
    x = [variable for variables in found for variable in variables]
    model_x, model_y = _named_by_models(table, wish.models)
    y = y or [column for column in model_y if column not in x]

    place = sum(map(len, found[:rest_at]))
    rest = [] if rest_at is None else _rest(table, x, y)
    x[place:place] = rest
    x = x or [column for column in model_x if column not in y]
    is_guessed = not y
    if not x or not y:
        needed, y_may_be_labels = 1 if x or y else 2, wish.classes is not False and not y
        left = _left_over(table, columns_in([*x, *y]), needed, y_may_be_labels)
        x, y = x or [left[0]], y or [left[-1]]
    if len(x) > MAX_VARIABLES:
        raise SceneError(f"x: {len(x):,} columns are past the limit of {MAX_VARIABLES:,}. Choose fewer.")
    (key, uses), *_ = Counter(each if isinstance(each, int) else each.name for each in (*x, *y)).most_common(1)
    if uses > 1:
        raise SceneError(f"{table.source}: {table.title(key) if isinstance(key, int) else key} is given twice.")
    return Choice(x, y[0], range(place, place + len(rest)), _other_y(table, [*x, *y]) if is_guessed else "")


def _other_y(table: Table, taken: list[Variable]) -> str:
    """A last column of classes is often what the table is for."""
    last = len(table.names) - 1
    if last in (*columns_in(taken), *table.number_columns) or not are_plainly_classes(table.sample[last]):
        return ""
    return f"The classes in {table.title(last)} are not used. To predict them, give --y {last + 1}."


def _listed(table: Table, key: str) -> Sequence[str]:
    """A real name may have commas in it. Any other key with commas is a list."""
    parts = [key] if named(table, key) else split_list(key)
    mentioned = any("," in name and name in key for name in table.names)
    return [key] if mentioned else parts


def _rest(table: Table, x: list[Variable], y: list[Variable]) -> list[Variable]:
    if not y:
        raise SceneError("x: rest means every number column but y, so give --y too.")
    taken = set(columns_in([*x, *y]))
    rest: list[Variable] = [c for c in table.number_columns if c not in taken and c != table.index]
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
    others = sorted(set(range(len(table.names))) - {*taken, *table.number_columns})
    found = [column for column in table.number_columns if column not in taken]
    numeric = table.number_columns
    if not numeric or any(map(table.is_a_count, found)):  # an id is no better an x than an amount with its unit
        amounts = [column for column in others if usual_unit(table.sample[column])]
        found, numeric = sorted(found + amounts), sorted(numeric + amounts)
        others = sorted(set(others) - set(amounts))
    if len(found) > needed:
        found = [column for column in found if column != table.index]
    if len(found) > needed:
        found = [column for column in found if not any(map(is_time, table.sample[column]))] or found
    if len(found) == needed:
        return sorted(found, key=lambda column: _place(table, column))
    # Else words must fill the place: a column of two labels, or of a few, or the only one. Reading it tells more.
    counts = {column: len(set(filterfalse(is_missing_word, table.sample[column]))) for column in others}
    few = [column for column in others if 1 < counts[column] <= min(MAX_CLASSES, len(table.sample[0]) - 1)]
    labels = ([column for column in few if counts[column] == 2] or few) if y_may_be_labels else []
    for words in (labels, [column for column in others if table.names[column] or counts[column]]):
        if len(found) + len(words) == needed:
            return [*found, *words] if y_may_be_labels else sorted([*found, *words])
    listed = listing((f"{c + 1} {table.names[c]!r}" if table.names[c] else c + 1 for c in numeric), 30)
    if len(found) < needed:
        raise SceneError(
            f"{table.source} has too few number columns for both x and y: "
            f"{f'only column {listed}' if listed else 'none'}.\n"
            "Choose columns with --x and --y (--x row is the row's number), or check the delimiter."
        )
    raise SceneError(
        f"{table.source} has {len(numeric)} number columns: {listed}.\n"
        "Choose with --x and --y, by name or number. --x rest takes all but y."
    )


def _place(table: Table, column: int) -> tuple[bool, bool]:
    """A column named y is y. Else dates are x."""
    is_dates = not any(is_number(cell) or is_time(cell) for cell in table.sample[column])
    return fold(table.names[column]) == "y", not is_dates
