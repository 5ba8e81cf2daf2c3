"""The logs of real trainers, which are ragged: a number is in some rows only, and a run may have been resumed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from gdanim.arrays import Array, Mask
from gdanim.data.cells import Cell, fold, label
from gdanim.data.formats.objects import object_table, plain
from gdanim.data.parsing import numbers
from gdanim.data.reading import Reading
from gdanim.data.sources import open_table
from gdanim.data.table import Cells, Table
from gdanim.data.trainers import EPOCHS, HELD_OUT, STEPS, counters, held_out_of, named, training_losses, words_of
from gdanim.errors import SceneError, listing, suggest
from gdanim.training.history import MAX_STEP, History, Metric

MOST_RESUMES = 200


def read_log(source: Any, y: object, reading: Reading) -> History:
    """`y` names the column to draw, if it is not the training loss."""
    source = _in_step(getattr(source, "history", source))  # Keras's fit returns an object that holds the dict
    table = open_table(source, replace(reading, transpose=bool(reading.transpose)), called="the log")
    table = _by_phase(table)
    candidates = _candidates(table, y)
    clocks = [*counters(table.names, STEPS), *counters(table.names, EPOCHS)]
    cells = _loaded(table, {*clocks, *(column for each in candidates.values() for column in each)})
    values = {column: numbers(each, reading.decimal).values for column, each in cells.items()}
    known = {column: np.isfinite(each) for column, each in values.items()}

    # Of a loss by step and a loss by epoch, the fuller one is drawn.
    candidates["cost"].sort(key=lambda column: -known[column].sum())
    filled = {name: [column for column in each if known[column].any()] for name, each in candidates.items()}
    chosen = {name: columns[0] for name, columns in filled.items() if columns}
    if "cost" not in chosen:
        raise SceneError(
            f"In {table.source}, {table.title(candidates['cost'][0])} has no numbers. Name another with --y."
        )
    for name in {"accuracy", "validation_accuracy"} & chosen.keys():
        values[chosen[name]] = values[chosen[name]] / (100 if np.nanmax(values[chosen[name]]) > 1 else 1)

    cost, held_out = chosen["cost"], chosen.get("validation")
    rows = known[cost] | known[cost if held_out is None else held_out]
    clock = next((column for column in clocks if _counts(values[column], rows, known[cost])), None)
    steps, resumed = _resumed(
        np.maximum(np.cumsum(known[cost]) - 1.0, 0) if clock is None else values[clock], known[cost]
    )
    series = {name: each for name, column in chosen.items() if len((each := _series(steps, values[column])).steps)}
    # With no count of its own, a log that has both losses in every row is one of epochs, as Keras's is.
    by_epoch = (
        held_out is not None and known[held_out].all() if clock is None else clock in counters(table.names, EPOCHS)
    )
    return History(
        series=series,
        blew_up=_blew_up(cells[cost], values[cost], rows),
        in_epochs=bool(by_epoch),
        measure="" if y is None else table.names[cost],
        notes=(" ".join([*_told(table, chosen, filled["validation"][1:], clock), *resumed]),),
    )


def _in_step(source: Any) -> Any:
    """In a dict of lists, a list with one number for each stretch of the longest has it at the end of that stretch."""
    if not isinstance(source, Mapping):
        return source
    lists = {name: plain(values) for name, values in source.items()}
    if not all(isinstance(each, list | tuple) for each in lists.values()):
        return source.get("log_history", source)
    longest = max(map(len, lists.values()), default=0)

    def spread(values: Sequence[Any]) -> Sequence[Any]:
        if len(values) == longest or longest % (len(values) or 1):
            return values
        return [cell for value in values or [None] for cell in [*[None] * (longest // (len(values) or 1) - 1), value]]

    return {name: spread(values) for name, values in lists.items()}


def _by_phase(table: Table) -> Table:
    """Where a column says train or val for each row, each measure gets a column for each phase."""
    column = next((column for column, cells in enumerate(table.sample) if _are_phases(cells)), None)
    if column is None:
        return table
    clocks = counters(table.names, STEPS) + counters(table.names, EPOCHS)
    cells = table.load({column, *clocks, *table.number_columns}).columns
    phases = [label(cell) for cell in cells[column]]
    columns = [(table.names[clock], list(cells[clock])) for clock in clocks]
    for phase in dict.fromkeys(map(label, table.sample[column])):
        for measure in (each for each in table.number_columns if each not in clocks):
            values = [value if own == phase else "" for value, own in zip(cells[measure], phases, strict=True)]
            columns.append((f"{phase} {table.names[measure]}", values))
    return object_table(table.source, columns)


def _are_phases(cells: Sequence[Cell]) -> bool:
    """Of its words, train says nothing."""
    words = [words_of(cell) for cell in set(cells) if isinstance(cell, str) and cell]
    return any(words) and not all(words) and all(each <= set(HELD_OUT) for each in words)


def _candidates(table: Table, y: object) -> dict[str, list[int]]:
    """The columns that may hold each measure."""
    names = table.names
    if y is not None:
        costs = [column for column, name in enumerate(names) if fold(str(y)) in (fold(name), str(column + 1))][:1]
        if not costs:
            raise SceneError(f"y: {table.source} has no column {y!r:.40}. {suggest(str(y), names)}")
        return {"cost": costs, "validation": held_out_of(names, words_of(names[costs[0]]))}
    if not (costs := training_losses(names)):
        raise SceneError(
            f"It is not plain which column of {table.source} is the training loss. Name one with --y: "
            f"{listing(map(table.title, table.number_columns), 12).replace('column ', '')}.\n"
            "A replay of parameters needs the data or the function that its steps were taken on."
        )
    return {
        "cost": costs,
        "validation": held_out_of(names, words_of(names[costs[0]])) or held_out_of(names, {"loss"}),
        "accuracy": named(names, "accuracy") or named(names, "categorical", "accuracy"),
        "validation_accuracy": held_out_of(names, {"accuracy"}),
        "lr": [column for column, name in enumerate(names) if "lr" in words_of(name)]
        or named(names, "learning", "rate"),
    }


def _loaded(table: Table, columns: set[int]) -> dict[int, Cells]:
    """Without the header, which a trainer writes again when it resumes."""
    cells = table.cells(table.load(columns))
    first = min(columns)
    kept = [not table.names[first] or cell != table.names[first] for cell in cells[first].cells]
    return {column: each.only(kept) for column, each in cells.items()}


def _counts(clock: Array, rows: Mask, costs: Mask) -> bool:
    """Whether it has a whole number in each of these rows, mostly a new one for each cost, and seldom goes back."""
    counts, moves = clock[rows], np.diff(clock[costs])
    is_whole = ((counts % 1 == 0) & (counts >= 0) & (counts <= MAX_STEP)).all()
    return bool(is_whole and 2 * np.count_nonzero(moves) >= len(moves) and (moves < 0).sum() <= MOST_RESUMES)


def _resumed(clock: Array, costs: Mask) -> tuple[Array, list[str]]:
    """The step of each row, or NaN if it was taken again later. A count that starts afresh is carried on."""
    own = np.flatnonzero(costs)
    steps, notes = clock.copy(), []
    for row in own[1:][np.diff(clock[own]) < 0]:
        before = steps[own[own < row]]
        if clock[row] <= clock[own[0]]:
            last = np.nanmax(before)
            steps[row:] = clock[row:] + last + (clock[row] == 0)
            notes.append(f"Its count starts again after {last:,.0f}, and is shown as going on from there.")
        else:
            steps[:row][steps[:row] >= steps[row]] = np.nan
            notes.append(f"It resumes at {steps[row]:,.0f}, so the later rows replace those from there on.")
    return steps, notes[:3]


def _series(steps: Array, values: Array) -> Metric:
    """The last value at each step."""
    rows = np.flatnonzero(np.isfinite(steps) & np.isfinite(values))[::-1]
    known, firsts = np.unique(steps[rows], return_index=True)
    return Metric(known.astype(np.intp), values[rows[firsts]])


def _blew_up(cells: Cells, costs: Array, rows: Mask) -> bool:
    """Whether it ends in nan or inf. A frame of pandas has nan for a gap too, but all along or beside other numbers."""
    end = np.flatnonzero(np.isfinite(costs))[-1] + 1
    last = [label(cell).lower().lstrip("+-") in ("nan", "inf", "infinity") for cell in islice(cells.cells, end, None)]
    has_gaps = np.isnan(costs[:end]).sum() > 1 and label(cells.at(int(np.isnan(costs).argmax()))).lower() == "nan"
    return any(last) and not has_gaps and not rows[end:][np.array(last)].any()


def _told(table: Table, chosen: dict[str, int], others: Sequence[int], clock: int | None) -> Iterator[str]:
    held_out = f", and the held-out one {table.title(chosen['validation'])}" if "validation" in chosen else ""
    by = "row, from 0" if clock is None else table.title(clock)
    yield f"In {table.source}, the cost is {table.title(chosen['cost'])}{held_out}, by {by}."
    if others:
        yield f"--y shows the others that are held out: {listing((table.names[column] for column in others), 6)}."
