"""Someone else's iterates: a row for each step and a column for each parameter."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from gdanim.arrays import Array
from gdanim.data.cells import is_gap, label
from gdanim.data.formats.objects import plain
from gdanim.data.log import MAX_STEPS, Iterates
from gdanim.data.parameters import displaces, names_a_line, names_layers, parameter_order
from gdanim.data.parsing import numbers
from gdanim.data.reading import Reading
from gdanim.data.sources import open_table
from gdanim.data.table import Cells, Table
from gdanim.errors import SceneError, listing

# Where a log has several of these, the earlier one counts the steps.
_COUNTERS = [
    re.compile(rf"(?:n_|num_)?(?:{name})[\W_]*(?:no\.?|num|number|count)?", re.IGNORECASE)
    for name in (r"(?:global.?)?steps?|ステップ", r"iter(?:ation)?s?|itr?|反復|回数", r"epochs?|エポック", "i")
]
_MEASURE = re.compile(
    r"(?:.*[ _/])?(?:loss|cost|error|r?mse|acc(?:uracy)?|lr|rate|time|norm)|grad(?:ient)?(?:[ _\d].*|[wb])?"
    r"|d[wb]\d*|損失|誤差",
    re.IGNORECASE,
)


def read_iterates(source: object, parameters: Sequence[str], intercept: bool = False) -> Iterates:
    """A log of `parameters`. With `intercept`, the first of them is a linear model's."""
    table = open_table(
        remembered(source) if isinstance(source, Iterator) else source, Reading(transpose=False), called="the replay"
    )
    counter, columns = _choose(table, parameters, intercept)
    cells = table.cells(table.load_all_rows(columns if counter is None else [*columns, counter]))
    loaded = [cells[column] for column in columns]
    values = np.column_stack([numbers(column).values for column in loaded])
    _refuse_gaps(values, loaded)
    counts = np.arange(len(values)) if counter is None else _counts(cells[counter])
    if counts[-1] - counts[0] > MAX_STEPS:
        raise _too_many_steps(table.source)

    roles = [f"{name} (the intercept)" if intercept and name == parameters[0] else name for name in parameters]
    mapping = listing((f"{role} is {table.title(c)}" for role, c in zip(roles, columns, strict=True)), 12)
    shifted = f" Its step {counts[0]:,.0f} is shown as step 0." if counts[0] else ""
    return Iterates((counts - counts[0]).astype(np.int64), values, f"In {table.source}, {mapping}.{shifted}")


def remembered(iterates: Iterator[object]) -> list[object]:
    """A copy of all that a generator yields. It can be read only once, and may change its arrays in place."""
    rows = [_named_weights(w) or plain(w) for w in islice(iterates, MAX_STEPS + 2)]
    if len(rows) > MAX_STEPS + 1:
        raise _too_many_steps("the replay")
    return rows


def by_layer(steps: object) -> object:
    """Steps that hold PyTorch's tensors as rows of named weights. Anything else stays as it is."""
    if isinstance(steps, list | tuple) and steps and _named_weights(steps[0]):
        return remembered(iter(steps))
    return steps


def _named_weights(step: object) -> dict[str, object]:
    """A state_dict, or the parameters of a model: for each layer, a matrix of weights and then a vector of biases."""
    if isinstance(step, list | tuple) and [getattr(part, "ndim", 0) for part in step] == [2, 1] * (len(step) // 2):
        step = {f"{n // 2}.{'bias' if n % 2 else 'weight'}": part for n, part in enumerate(step)}
    if not isinstance(step, Mapping) or not any("weight" in str(k) and np.ndim(plain(step[k])) == 2 for k in step):
        return {}
    return {f"{k}{list(at) or ''}": w for k, v in step.items() for at, w in np.ndenumerate(np.array(plain(v)))}


def _too_many_steps(source: str) -> SceneError:
    return SceneError(f"The limit is {MAX_STEPS:,} steps, and {source} has more. Replay fewer.")


def _choose(table: Table, parameters: Sequence[str], intercept: bool) -> tuple[int | None, list[int]]:
    """The column that counts the steps, if one does, and the column of each parameter."""
    names, own = table.names, set(parameters)
    columns = [column for column in range(len(names)) if _holds_numbers(table, column)]
    counters = [c for counter in _COUNTERS for c in columns if counter.fullmatch(names[c]) and names[c] not in own]
    columns = [column for column in columns if column not in counters]
    # A log may hold much else, so take the parameters' own names if they are all there. Beside a bias, w0 is a weight.
    chosen = [column for column in columns if not _MEASURE.fullmatch(names[column])]
    by_name = [column for column in columns if names[column] in own]
    if len(by_name) == len(parameters) and not (intercept and names_a_line([names[column] for column in chosen])):
        chosen = by_name
    if len(chosen) != len(parameters):
        raise SceneError(
            f"replay: this problem has the parameters {listing(parameters, 12)}, and got {len(chosen)} columns "
            f"from {table.source}. Give one for each, under the parameter's name."
        )
    try:
        order = _order([names[column] for column in chosen], parameters, intercept)
    except SceneError as error:
        raise SceneError(f"replay: in {table.source}, {error}") from None
    return next(iter(counters), None), [chosen[place] for place in order]


def _holds_numbers(table: Table, column: int) -> bool:
    """Every column does but an index, the empty, and named ones of text."""
    if column == table.index:
        return False
    if all(map(is_gap, table.sample[column])):
        return any(map(label, table.sample[column]))
    return column in table.number_columns or not table.names[column]


def _order(names: list[str], parameters: Sequence[str], intercept: bool) -> list[int]:
    """By name where the names tell. Else as they stand, unless that could swap two parameters."""
    as_they_stand = list(range(len(names)))
    if not any(names):
        return as_they_stand
    try:
        return parameter_order(names, parameters, intercept)
    except SceneError:
        # A formula's parameters go by the alphabet, so in m*x + c the slope is not the first.
        unplaced = names_a_line(names) and set(names).isdisjoint(parameters) and list(parameters) != ["x", "y"]
        if intercept or unplaced or names_layers(names) or displaces(as_they_stand, names, parameters):
            raise
    return as_they_stand


def _counts(counter: Cells) -> Array:
    counts = numbers(counter).values
    with np.errstate(invalid="ignore"):
        sound = (counts % 1 == 0) & (np.diff(counts, prepend=-np.inf) > 0)
    if not sound.all():
        raise counter.error(
            int(sound.argmin()), "does not count the steps upward. To show each row as one step, take this column out."
        )
    return counts


def _refuse_gaps(iterates: Array, loaded: list[Cells]) -> None:
    """NaN is an overflow only where it is written as such and no finite step comes after it."""
    finite = np.isfinite(iterates)
    if finite.all():
        return
    row = int(np.argwhere(~finite)[0, 0])
    recovers = finite[row:].all(axis=1).any()
    for column, value in zip(loaded, iterates[row], strict=True):
        if row == 0 and not np.isfinite(value):
            raise column.error(row, "is no place to start. Step 0 needs a number for every parameter.")
        if np.isnan(value) and (recovers or "nan" not in label(column.at(row)).lower()):
            raise column.error(row, "is a gap. Fill it in, or take the row out.")
