"""Where does each start end? One rate, and the minimum that each run reaches."""

from collections.abc import Sequence
from dataclasses import replace

from gdanim.fit.verdict.table import ARRIVED, Verdict
from gdanim.lessons.lesson import Lesson
from gdanim.recording.descended import Descended


def _conclude(runs: Sequence[Descended]) -> list[Descended]:
    """Beside one that is caught in a local minimum, the others are called by the lowest."""
    if Verdict.LOCAL_MINIMUM not in (run.verdict for run in runs):
        return list(runs)
    lowest = [run.verdict in ARRIVED and run.verdict is not Verdict.LOCAL_MINIMUM for run in runs]
    return [
        replace(run, called="global minimum") if is_lowest else run for run, is_lowest in zip(runs, lowest, strict=True)
    ]


LESSON = Lesson(about=("start",), conclude=_conclude)
