"""How long the runs are, in steps or in epochs, and which steps become frames."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from gdanim.data.log import MAX_STEPS
from gdanim.errors import SceneError
from gdanim.fit.descent.setup import Setup
from gdanim.lessons.lesson import Lesson
from gdanim.lessons.picks.length import enough_epochs, most_steps, stretched
from gdanim.lessons.picks.picker import Picker
from gdanim.lessons.sweep import rehearsed
from gdanim.options.runs import RunOptions
from gdanim.recording import pacing

MAX_VALUES = 50_000_000  # steps × parameters, over all runs


class Duration(NamedTuple):
    steps: int  # of the longest run
    snapshots: tuple[int, ...]
    steps_per_epoch: int | None  # of the longest run, if the runs keep pace by epoch
    picked: dict[str, list[int]]  # the option that repeats this length, if it was left open

    def steps_of(self, setup: Setup) -> int:
        return self.steps // self.steps_per_epoch * setup.steps_per_epoch if self.steps_per_epoch else self.steps


def duration_of(options: RunOptions, setups: Sequence[Setup], lesson: Lesson, picker: Picker) -> Duration:
    logged = sorted({step for setup in setups if setup.log for step in setup.log.steps.tolist()})
    only_replays = all(setup.log for setup in setups)
    batches_differ = len({setup.batch for setup in setups}) > 1
    per_epoch, picked = None, {}
    if logged:
        steps = logged[-1] if options.steps is None else options.steps
        if steps > logged[-1] and only_replays:
            raise SceneError(f"steps: the replay has only {logged[-1]:,} steps, not {steps:,}.")
    elif options.epochs or (batches_differ and options.steps is None):
        epochs = options.epochs or enough_epochs([picker.rehearsal(setup) for setup in setups])
        per_epoch, picked = max(setup.steps_per_epoch for setup in setups), {"epochs": [epochs]}
        if (steps := epochs * per_epoch) > MAX_STEPS:
            raise SceneError(f"epochs: {epochs:,} of them are {steps:,} steps, past the limit of {MAX_STEPS:,}.")
    else:
        steps = _enough(options, setups, lesson, picker) if options.steps is None else options.steps
        picked = {"steps": [steps]}
    picked = {name: value for name, value in picked.items() if getattr(options, name) is None}
    duration = Duration(steps, (), per_epoch, picked)
    if (values := sum(duration.steps_of(setup) * len(setup.start) for setup in setups)) > MAX_VALUES:
        raise SceneError(f"steps: these runs would hold {values:,} values, past the limit of {MAX_VALUES:,}.")
    if options.tol and not logged:  # the clip ends with the last run that ends
        lengths = zip(setups, map(duration.steps_of, setups), strict=True)
        steps = max(int(picker.descent(setup, n).until(n).steps[-1]) * steps // (n or 1) for setup, n in lengths)
    return duration._replace(snapshots=_snapshots(options, steps, logged if only_replays else None))


def _snapshots(options: RunOptions, steps: int, logged: Sequence[int] | None) -> tuple[int, ...]:
    if options.sweep:
        return 0, steps
    if logged:
        return pacing.among([step for step in logged if step <= steps], options.every, options.max_frames)
    return pacing.every_nth(steps, options.every) if options.every else pacing.paced(steps, options.max_frames)


def _enough(options: RunOptions, setups: Sequence[Setup], lesson: Lesson, picker: Picker) -> int:
    setups = rehearsed(options.sweep, setups, picker) if options.sweep else setups
    length, timed = lesson.typed_length or lesson.length, setups
    if "good" in options.lr:  # beside it, the other words are not meant to arrive
        words = zip(setups, cycle(options.lr))
        length, timed = lesson.length, [setup for setup, lr in words if lr not in ("small", "large")] or setups
    most = min(most_steps(setup) for setup in setups)
    steps = min(length([picker.rehearsal(setup.on_sample) for setup in timed]), most)
    ends = [picker.descent(each, most).until(most) for each in setups if each.settings["tol"] and not each.schedule]
    steps = max((int(end.steps[-1]) for end in ends if end.steps[-1] < most and not end.cut_short), default=steps)
    return max(stretched(steps, setup.schedule, most) if setup.schedule else steps for setup in setups)
