"""Compare a recording with its baseline, and say where they part."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gdanim.arrays import Array
from gdanim.errors import SceneError
from gdanim.fit.problem.table import TableProblem
from gdanim.fit.problem.task import Task
from gdanim.recording.descended import Descended
from gdanim.recording.frames import TOLERANCE
from gdanim.recording.frames.baseline import Baseline, Optimum, StoredRun
from gdanim.recording.frames.export import SceneRecording, optimum_of
from gdanim.recording.frames.rounding import SMALL, differing, rounding_of
from gdanim.recording.frames.table import ACCURACIES, field_names, frames_of, from_frame, values_of
from gdanim.recording.run import Run

TWINS = 3
SOLVED = 1e-13  # how well a closed form gives an optimum, times the condition number
SEARCHED = 1e-8  # and how well a search does


class Report(NamedTuple):
    differences: list[str]
    notes: list[str]

    @property
    def matches(self) -> bool:
        return not self.differences

    def message(self, path: Path) -> str:
        verdict = f"The frames match {path}." if self.matches else f"The frames differ from {path}:"
        return "\n  ".join([verdict, *self.differences, *self.notes])


def compare(baseline: Baseline, recording: SceneRecording, tolerance: float = TOLERANCE) -> Report:
    if not 0 <= tolerance < 1:
        raise SceneError(f"tolerance: must be at least 0 and less than 1, not {tolerance}.")
    differences, notes = [], []
    if len(baseline.runs) != len(recording.runs):
        differences.append(_change("the number of runs", len(baseline.runs), len(recording.runs)))
    if (old_rows := baseline.data and baseline.data.rows) != (rows := recording.data and recording.data.rows):
        differences.append(_change("the number of rows", old_rows, rows))
    for number, (old, run) in enumerate(zip(baseline.runs, recording.runs, strict=False), start=1):
        name = f"run {number} ({old.label})"
        if (before := baseline.parameters_of(old)) != (now := list(run.parameters)):
            differences.append(f"{name}: {_change('the parameters', before, now)}")
            continue
        found = list(_setting_differences(old, recording.run_header(run), tolerance))
        if isinstance(run, Descended) and not old.is_training:
            found += _optimum_differences(baseline.optimum or old.optimum, run, tolerance)
            found += _frame_differences(old, run, tolerance)
        else:
            found += _measured_differences(old, run, tolerance)
        differences += [f"{name}: {text}" for text in found]
        if (until := old.reproducible_until) is not None:
            notes.append(
                f"{name} is chaotic after step {until}: from there, each value is checked as far as it can be."
            )
    return Report(differences, notes)


def _change(what: str, old: object, new: object) -> str:
    return f"{what} was {old}, now {new}"


def _setting_differences(old: StoredRun, header: dict[str, object], tolerance: float) -> Iterator[str]:
    before = {name: getattr(old, name) for name in ("optimizer", "lr", "scaled", "critical_lr")} | old.settings
    assert isinstance(header["settings"], dict)
    now = header | header["settings"]
    for name, value in before.items():
        new = now.get(name)
        are_numbers = isinstance(value, float) and isinstance(new, float)
        if not (math.isclose(value, new, rel_tol=max(tolerance, 1e-12)) if are_numbers else value == new):  # type: ignore[arg-type]
            yield _change(name, value, new)


@np.errstate(all="ignore")
def _optimum_differences(old: Optimum | None, run: Descended, tolerance: float) -> Iterator[str]:
    """An optimum that the baseline did not know is no difference. Nor is another point of a loss's level floor."""
    problem, new = run.problem, optimum_of(run)
    if old is None:
        return
    if problem.rows and not problem.solution.convex:  # a later search may find a lower one, or doubt this one
        if not math.isclose(
            cost := float(problem.cost(problem.from_data(np.array(old.params)))),
            old.cost,
            rel_tol=max(tolerance, SEARCHED),
            abs_tol=SEARCHED**2 * run.costs[0],
        ):
            yield _change("the cost at the optimum", old.cost, cost)
        return
    if new is None or problem.optimum is None:
        yield _change("the optimum", old.params, None)
        return
    task = problem.task if isinstance(problem, TableProblem) else None
    scale, sizes = problem.data_scale(problem.optimum), np.abs(old.params)
    if task and task.loss.corner is not None:
        same = math.isclose(old.cost, new["cost"], rel_tol=max(tolerance, SEARCHED), abs_tol=SEARCHED * task.reach)
    else:
        known_to = SEARCHED
        if problem.quadratic:
            known_to = min(SOLVED * _condition(problem.quadratic.root, task), 0.1)
        # Far from zero, a millionth of an intercept can be more than the whole spread of y.
        allowed = tolerance * sizes.clip(SMALL * scale, scale) + known_to * (sizes / scale).max() * scale
        same = bool((np.abs(np.subtract(old.params, new["params"])) <= allowed).all())
    if not same:
        yield _change("the optimum", old.params, new["params"])


def _condition(root: Array, task: Task | None) -> float:
    """Of the standardised features, however the run itself is scaled."""
    if task:
        root = task.model.standardised(task.features)[0].inputs(task.features[task.sample])
    return float(np.linalg.cond(root))


@np.errstate(all="ignore")
def _frame_differences(old: StoredRun, run: Descended, tolerance: float) -> Iterator[str]:
    old_steps, values = [frame.step for frame in old.frames], values_of(run)
    steps, in_old, in_new = np.intersect1d(old_steps, run.snapshots, return_indices=True)
    before, after = np.array([from_frame(dict(frame)) for frame in old.frames])[in_old], values[in_new]
    if old.frames[0].accuracy is None:
        before[:, -len(ACCURACIES) :] = after[:, -len(ACCURACIES) :]
    odd = set(old_steps) ^ set(run.snapshots)
    if not (odd or old.status != run.status or differing(run, before, after, tolerance).any()):
        return
    rounding, unsure = rounding_of(run, values, TWINS)
    # Past the point where a run turns chaotic, neither its end nor its status is repeatable.
    if old.status != run.status and not unsure.any():
        yield _change("status", old.status, run.status)
    if unsure.any() and "diverged" in (old.status, run.status):
        odd = {step for step in odd if step < run.snapshots[max(int(unsure.argmax()) - 1, 0)]}
    if odd:
        yield _odd_frame(min(odd), old_steps, run)
    if (wrong := differing(run, before, after, tolerance, rounding[in_new])).any():
        frame, field = np.argwhere(wrong)[0]
        change = _change(field_names(run.problem.parameters)[field], before[frame, field], after[frame, field])
        yield f"at step {steps[frame]}, {change}; {wrong.any(axis=1).sum()} of {len(steps)} frames differ"


def _measured_differences(old: StoredRun, run: Run, tolerance: float) -> Iterator[str]:
    """Steps that were taken elsewhere cannot be taken again with noise, so only the tolerance is allowed."""
    before = {frame.step: frame.model_dump(exclude_none=True) for frame in old.frames}
    if old.status != run.status:
        yield _change("status", old.status, run.status)
    if odd := before.keys() ^ set(run.snapshots):
        yield _odd_frame(min(odd), list(before), run)
    reach = max((abs(value) for frame in old.frames for value in frame.params), default=0)

    def change_in(frame: dict[str, Any]) -> str | None:
        then, now = (
            each | dict(zip(run.parameters, each["params"], strict=True)) for each in (before[frame["step"]], frame)
        )
        for name in (name for name in then | now if name != "params"):
            a, b, least = then.get(name), now.get(name), tolerance * reach * (name in run.parameters)
            are_numbers = isinstance(a, float) and isinstance(b, float)
            if not (math.isclose(a, b, rel_tol=tolerance, abs_tol=least) if are_numbers else a == b):  # type: ignore[arg-type]
                return f"at step {frame['step']}, {_change(name, a, b)}"
        return None

    changes = [change_in(frame) for frame in frames_of(run) if frame["step"] in before]
    if wrong := list(filter(None, changes)):
        yield f"{wrong[0]}; {len(wrong)} of {len(changes)} frames differ"


def _odd_frame(step: int, old_steps: list[int], run: Run) -> str:
    return (
        f"step {step} is a frame only in the {'baseline' if step in old_steps else 'scene'}; there were "
        f"{len(old_steps)} frames up to step {old_steps[-1]}, now {len(run.snapshots)} up to step {run.last}"
    )
