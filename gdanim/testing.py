"""Regression tests on a scene's numbers, for any test runner."""

import os
from contextlib import suppress
from pathlib import Path

from gdanim.errors import SceneError
from gdanim.files import Batch
from gdanim.numbers import as_flags
from gdanim.recording.frames import TOLERANCE
from gdanim.recording.frames.baseline import read_baseline
from gdanim.recording.frames.compare import Report, compare
from gdanim.recording.frames.keep import stored_picks
from gdanim.scene import Scene


def assert_frames_match(scene: Scene, path: str | os.PathLike[str], *, tolerance: float = TOLERANCE) -> None:
    """Raise AssertionError if the scene's frame data differs from the baseline at `path`.

    With GDANIM_UPDATE=1 in the environment, write the baseline instead. A missing or broken one raises
    `SceneError`.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    path = Path(path)
    if os.environ.get("GDANIM_UPDATE") == "1":
        with Batch(scene.inputs) as batch:
            write_baseline(scene, path, batch)
    elif not (report := check_frames(scene, path, tolerance)).matches:
        raise AssertionError(report.message(path))


def check_frames(scene: Scene, path: Path, tolerance: float) -> Report:
    """If only the picks have changed, the report gives the baseline's own, which it has tried."""
    baseline, recording = read_baseline(path), scene.record()
    report = compare(baseline, recording, tolerance)
    if report.matches or not (picks := stored_picks(baseline, recording, start_is_open=not scene.start)):
        return report
    with suppress(SceneError):
        if compare(baseline, scene.pinned(picks).record(), tolerance).matches:
            report.notes.append(f"Keep the stored figure with {as_flags(picks)}")
    return report


def write_baseline(scene: Scene, path: Path, batch: Batch) -> None:
    """A file that is not a whole baseline is never replaced."""
    batch.add(path)
    if (target := batch.target(path)).exists():
        read_baseline(path if path.exists() else target)  # a message gives the user's own name for it
    batch.write_text(path, scene.record().to_json())
