"""From recorders, saved runs and logs to a recording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gdanim.data.dataset import Dataset
from gdanim.data.trainers import is_saved_run
from gdanim.errors import SceneError
from gdanim.options.runs import MAX_RUNS, RunOptions
from gdanim.options.source import Source
from gdanim.recording.frames.export import SceneRecording
from gdanim.recording.landscape import Landscape
from gdanim.recording.pacing import among
from gdanim.recording.recording import Story
from gdanim.recording.run import Run
from gdanim.training.history import History
from gdanim.training.logs import read_log
from gdanim.training.measuring import Studied, histories_of
from gdanim.training.runs import Charted, Trained
from gdanim.training.stored import read_history


@dataclass(frozen=True, eq=False, kw_only=True)
class Training(SceneRecording):
    runs: tuple[Trained, ...]

    @property
    def data(self) -> Dataset | None:
        return _data(self.runs)

    @property
    def one_set_of_parameters(self) -> bool:
        """Unless they have a plane each."""
        return self.one_cost or not self.dimensions

    @property
    def one_cost(self) -> bool:
        return len({run.history.chart for run in self.runs}) == 1

    @property
    def dimensions(self) -> int:
        return _dimensions(self.runs)

    def landscape(self, runs: Sequence[Run], dimensions: int = 2, without_penalty: bool = False) -> Landscape:
        chart = next(run.history.chart for run in self.runs if run in runs)
        assert chart is not None
        return Charted.of(chart, [run for run in self.runs if run.history.chart is chart], dimensions)


@np.errstate(all="ignore")
def record_training(options: RunOptions, source: Source, given: dict[str, Any]) -> Training:
    """`given` are the scene's options, as frame data holds them."""
    names, histories = _names(source.replays, options.label), _histories(source)
    if options.steps is not None:
        histories = _cut(histories, options.steps)
    snapshots = _snapshots(histories, options)
    runs = tuple(Trained.of(each, _own(each, snapshots), name) for each, name in zip(histories, names, strict=True))
    return Training(
        runs=runs,
        snapshots=snapshots,
        story=Story("trainings" if len(runs) > 1 else "training", tuple(_panels(runs))),
        steps_per_epoch=1 if all(each.in_epochs for each in histories) else None,
        cost_name=histories[0].measure,
        notes=tuple(dict.fromkeys(_notes(histories))),
        options=given,
    )


def _histories(source: Source) -> list[History]:
    recorders = [each for each in source.replays if isinstance(each, Studied)]
    recorded = dict(zip(recorders, histories_of(recorders), strict=True))

    def history(replay: Any) -> History:
        if isinstance(replay, Studied):
            return recorded[replay].about(source.y)
        if isinstance(replay, Path) and is_saved_run(replay):
            source.reading.refuse(f"{replay} is a saved run", *vars(source.reading))
            return read_history(replay).about(source.y)
        return read_log(replay, source.y, source.reading)

    return [history(replay) for replay in source.replays]


def _names(replays: Sequence[Any], labels: Sequence[str]) -> Sequence[str | None]:
    """Trainers give every log one name, so it may be the folder that tells them apart."""
    if len(replays) > MAX_RUNS:
        raise SceneError(f"{len(replays)} runs are past the limit of {MAX_RUNS}.")
    if labels and len(labels) != len(replays):
        raise SceneError(f"label: give one for each replay: {len(replays)}, not {len(labels)}.")
    if labels or len(replays) == 1:
        return labels or [None]
    files = [each if isinstance(each, Path) else Path(f"run {number}") for number, each in enumerate(replays, 1)]
    choices = [[file.stem for file in files], *map(list, zip(*(file.parts[-2::-1] for file in files), strict=False))]
    choices += [[file.name for file in files], [f"run {number + 1}" for number in range(len(files))]]
    return next(names for names in choices if len(set(names)) == len(files))


def _cut(histories: Sequence[History], steps: int) -> list[History]:
    first, last = max(each.series["cost"].steps[0] for each in histories), max(each.steps[-1] for each in histories)
    if not first <= steps <= last:
        raise SceneError(f"steps: the replay has the steps {first:,} to {last:,}, not {steps:,}.")
    return [history.until(steps) for history in histories]


def _snapshots(histories: Sequence[History], options: RunOptions) -> tuple[int, ...]:
    """A recorder has chosen its own. Of a log, the few steps that have a held-out cost get up to half the frames."""
    steps = np.unique(np.concatenate([history.steps for history in histories])).tolist()
    every, frames = options.every, options.max_frames
    if all(each.chart for each in histories) and not {"every", "max_frames"} & options.model_fields_set:
        return tuple(max(histories, key=lambda each: each.steps[-1]).steps.tolist())
    held_out = sorted(
        {step for each in histories if "validation" in each.series for step in each.series["validation"].steps.tolist()}
    )
    if every or len(steps) <= frames or frames < 4 or not 0 < len(held_out) < len(steps) / 2:
        return among(steps, every, frames)
    rare = among(held_out, None, frames // 2)
    return tuple(sorted({*rare, *among(steps, None, frames - len(rare))}))


def _own(history: History, snapshots: Sequence[int]) -> tuple[int, ...]:
    """Its first step, and its latest at each frame."""
    rows = history.steps.searchsorted([0, *snapshots], "right") - 1
    return tuple(np.unique(history.steps[rows.clip(0)]).tolist())


def _data(runs: Sequence[Trained]) -> Dataset | None:
    """The first one's, if all have rows of that kind."""
    kinds = {run.fit and (len(run.fit.data.x), run.fit.data.y.classes) for run in runs}
    return runs[0].fit.data if runs[0].fit and len(kinds) == 1 else None


def _dimensions(runs: Sequence[Trained]) -> int:
    return min(2, *(run.history.weights if run.history.chart else 0 for run in runs))


def _panels(runs: Sequence[Trained]) -> Iterator[str]:
    """A plane for each run leaves room only for the cost."""
    dimensions = _dimensions(runs)
    has_room = not dimensions or len({run.history.chart for run in runs}) == 1
    if has_room and _data(runs):
        yield "fit"
    if dimensions:
        yield "contour" if dimensions == 2 else "bowl"
    yield "cost"
    if has_room and all(run.accuracy is not None or run.validation_accuracy is not None for run in runs):
        yield "accuracy"


def _notes(histories: Sequence[History]) -> Iterator[str]:
    for history in histories:
        yield from history.notes
        if chart := history.chart:
            yield f"The landscape is on the plane that holds {int(100 * chart.share + 1e-6)}% of the weights' movement."
            if chart.sampled_rows:
                yield f"It is the cost of one sample of {chart.sampled_rows:,} of the {history.rows:,} rows."
        if (fit := history.predictions) and (drawn := len(fit.y) - len(fit.held_out)) < history.rows:
            yield f"The fit shows {drawn:,} of the {history.rows:,} training rows."
    if len({history.in_epochs for history in histories}) > 1:
        yield "Some of these count epochs and some count steps. Each is drawn at its own numbers."
