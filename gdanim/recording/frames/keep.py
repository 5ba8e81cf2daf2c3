"""What was picked when a baseline was written, so that a scene can keep its figure when the picks change."""

from collections.abc import Sequence
from typing import Any

from gdanim.options.settings import SWEPT
from gdanim.recording.frames.baseline import Baseline, StoredRun
from gdanim.recording.recording import Recording


def stored_picks(baseline: Baseline, recording: Recording, start_is_open: bool) -> dict[str, list[Any]]:
    """The baseline's values of the options that the scene leaves open."""
    runs, sweep = baseline.runs, recording.sweep
    has_moved = runs[0].frames[0].params != recording.runs[0].params[0].tolist()
    picks: dict[str, list[Any]] = {}
    for name in dict.fromkeys(["start"] * (start_is_open and has_moved) + list(recording.picks)):
        if name == "steps":
            picks[name] = [max(run.frames[-1].step for run in runs)]
        elif name == "epochs":
            picks[name] = [max(_epochs(run, baseline.data.rows if baseline.data else 0) for run in runs)]
        else:
            values = [_value(run, name) for run in runs]
            picks[name] = _ends(values, SWEPT[name]) if name == sweep else _one_or_each(values)
    return picks


def _value(run: StoredRun, name: str) -> Any:
    if name == "start":
        return tuple(run.frames[0].params)
    if name == "scale":  # the first baselines have no settings
        return run.settings.get("scale") or ("on" if run.scaled else "off")
    return getattr(run, name) if name in ("lr", "optimizer") else run.settings.get(name)


def _epochs(run: StoredRun, rows: int) -> int:
    batch, held_out = run.settings.get("batch"), run.settings.get("held_out")
    rows -= held_out if isinstance(held_out, int) else 0
    return run.frames[-1].step // (-(-rows // batch) if isinstance(batch, int) else 1)


def _ends(values: Sequence[Any], between: int) -> list[Any]:
    return [values[0], values[-1]] if len(values) == between else list(values)


def _one_or_each(values: Sequence[Any]) -> list[Any]:
    """A run that takes no rate has None, and any number serves in its place."""
    known = [value for value in values if value is not None] or [1]
    return known[:1] if len(set(known)) == 1 else [known[0] if value is None else value for value in values]
