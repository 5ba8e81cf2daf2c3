"""Compare a recording with its baseline, and say where they part."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gdanim.errors import SceneError
from gdanim.fit.recording import Run
from gdanim.frames import baseline as stored
from gdanim.frames.export import SceneRecording
from gdanim.frames.table import TOLERANCE as TOLERANCE
from gdanim.frames.table import Frames, differing, field_names


@dataclass(frozen=True)
class Report:
    differences: list[str]
    notes: list[str]

    @property
    def matches(self) -> bool:
        return not self.differences

    def message(self, path: Path) -> str:
        verdict = f"The frames match {path}." if self.matches else f"The frames differ from {path}:"
        return "\n  ".join([verdict, *self.differences, *self.notes])


def compare(baseline: stored.Baseline, recording: SceneRecording, tolerance: float = TOLERANCE) -> Report:
    if not 0 <= tolerance < 1:
        raise SceneError(f"tolerance: must be at least 0 and less than 1, not {tolerance}.")
    parameters = list(recording.problem.parameters)
    if baseline.parameters != parameters:
        return Report([_change("the parameters", baseline.parameters, parameters)], [])
    differences, notes = list(_scene_differences(baseline, recording, tolerance)), []
    for number, (old, run) in enumerate(zip(baseline.runs, recording.runs, strict=False), start=1):
        name = f"run {number} ({old.label})"
        differences += [f"{name}: {text}" for text in _run_differences(old, run, recording, tolerance)]
        if old.reproducible_until is not None:
            notes.append(f"{name} is chaotic: the check stopped at step {old.reproducible_until}.")
    return Report(differences, notes)


def _change(what: str, old: object, new: object) -> str:
    return f"{what} was {old}, now {new}"


def _same(old: object, new: object, tolerance: float, noise: float = 0) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=tolerance, abs_tol=tolerance * noise)
    return old == new


def _scene_differences(baseline: stored.Baseline, recording: SceneRecording, tolerance: float) -> Iterator[str]:
    problem = recording.problem
    if len(baseline.runs) != len(recording.runs):
        yield _change("the number of runs", len(baseline.runs), len(recording.runs))
    if (old := baseline.data and baseline.data.rows) != (new := problem.model and problem.model.data.rows):
        yield _change("the number of rows", old, new)
    if baseline.optimum is None or problem.optimum is None:
        same = baseline.optimum is None and problem.optimum is None
    else:
        # The optimum of an ill-conditioned fit is known to fewer digits, and only as well as its largest parameter.
        scale = problem.scale(problem.optimum)
        noise = scale * (np.abs(problem.optimum) / scale).max(initial=1e-3)
        pairs = zip(baseline.optimum.params, problem.optimum.tolist(), noise, strict=True)
        root = (problem.standardised or problem).root
        known_to = 0 if root is None else min(1e-14 * float(np.linalg.cond(root)), 0.1)
        same = all(_same(a, b, max(tolerance, known_to), floor) for a, b, floor in pairs)
    if not same:
        now = None if problem.optimum is None else problem.optimum.tolist()
        yield _change("the optimum", baseline.optimum and baseline.optimum.params, now)


def _run_differences(old: stored.Run, run: Run, recording: SceneRecording, tolerance: float) -> Iterator[str]:
    header, new = recording.run_header(run), recording.frames(run)
    expected = Frames(
        [frame.step for frame in old.frames],
        np.array([[*frame.params, frame.cost, *frame.gradient] for frame in old.frames]),
    )
    # Past the point where a run turns chaotic, neither its end nor its status is repeatable.
    stable = old.reproducible_until is None
    for name in ("optimizer", "lr", "scaled", "critical_lr", *(["status"] if stable else [])):
        if not _same(getattr(old, name), header[name], tolerance):
            yield _change(name, getattr(old, name), header[name])
    until = math.inf if old.reproducible_until is None else old.reproducible_until
    ends_anywhere = not stable and "diverged" in (old.status, run.outcome.status)
    odd = [step for step in set(expected.steps) ^ set(new.steps) if step <= until or not ends_anywhere]
    if odd:
        where = "the baseline" if min(odd) in expected.steps else "the scene"
        yield (
            f"step {min(odd)} is a frame only in {where}; there were {len(expected.steps)} frames up to "
            f"step {expected.steps[-1]}, now {len(new.steps)} up to step {new.steps[-1]}"
        )
    steps, in_old, in_new = np.intersect1d([s for s in expected.steps if s <= until], new.steps, return_indices=True)
    if not len(steps):
        return
    before, after = expected.values[in_old], new.values[in_new]
    if (wrong := differing(recording.problem, before, after, tolerance)).any():
        frame, field = np.argwhere(wrong)[0]
        change = _change(field_names(recording.problem.parameters)[field], before[frame, field], after[frame, field])
        yield f"at step {steps[frame]}, {change}; {wrong.any(axis=1).sum()} of {len(steps)} frames differ"
