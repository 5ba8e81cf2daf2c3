"""From a recorder's snapshots to histories. All the model's work is done here, when a picture or a file is wanted."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gdanim.arrays import Array
from gdanim.data.trainers import Recorded
from gdanim.errors import SceneError
from gdanim.progress import report
from gdanim.progress_bar import progress_bar
from gdanim.training.classes import Classes
from gdanim.training.history import Chart, History, Metric, Predictions
from gdanim.training.models import Examples, UserModel, Weights, numbers_in
from gdanim.training.plane import PrincipalPlane
from gdanim.training.predicting import predictions_of
from gdanim.training.runs import Trained, framed_rows

FEWEST_ROWS, MOST_ROWS, MOST_INPUTS = 256, 2000, 1_000_000  # of the sample that the landscape is the cost of
FEWEST_COSTS, MOST_COSTS, WORK = 800, 3000, 1e9  # of a chart. The work is costs × rows × weights.
LARGEST_WEIGHT = 1e100  # whose square is still a number
MEASURES = (("cost", "accuracy"), ("validation", "validation_accuracy"))  # of the training and the held-out rows
FRAME_KEYS = ("step", "params", "gradient", "run")


@dataclass(eq=False)
class Snapshot:
    step: int
    weights: Weights
    logged: dict[str, float] = field(default_factory=dict)
    measures: dict[str, float] = field(default_factory=dict)  # once they are known

    @property
    def has_blown_up(self) -> bool:
        return not -LARGEST_WEIGHT < float(self.weights.flat.min()) <= float(self.weights.flat.max()) < LARGEST_WEIGHT


class Study:
    """A model on its rows, with the snapshots of one run."""

    def __init__(self, model: UserModel, training: Examples, held_out: Examples | None, first: Snapshot) -> None:
        """The start is tried at once, so that a mistake shows before the training and not after it."""
        self.model, self.training, self.held_out = model, training, held_out
        self.snapshots, self.history = [first], History(series={})
        self.known: tuple[list[list[Snapshot]], History] | None = None  # the last result, and the race that it was in
        with model.undisturbed():
            outputs = model.outputs(first.weights, training.x)
            if not np.isfinite(cost := model.cost(outputs, training.y)) or first.has_blown_up:
                raise SceneError(f"Recorder: the cost at the start is {cost}. Look for gaps in x, y and the weights.")
            self.classes = Classes.of(model, outputs, training.y)
            if held_out:
                model.cost(model.outputs(first.weights, held_out.x), held_out.y)

    def update(self, snapshots: list[Snapshot], logged: dict[str, Metric], notes: tuple[str, ...]) -> None:
        """Up to where the run blows up, if it does."""
        with self.model.undisturbed():
            for number, snapshot in enumerate(snapshots):
                report("measuring", number, len(snapshots))
                self._measure(snapshot)
        self.snapshots = [each for each in snapshots if np.isfinite(each.measures["cost"])]
        steps = np.array([each.step for each in self.snapshots])
        series = {
            name: Metric(steps, np.array([each.measures[name] for each in self.snapshots]))
            for name in snapshots[0].measures
        }
        series |= {f"logged {name}" if name in (*series, *FRAME_KEYS) else name: each for name, each in logged.items()}
        series = {
            name: each.only(np.isfinite(each.values) & (each.steps <= steps[-1])) for name, each in series.items()
        }
        self.history = History(
            series={name: each for name, each in series.items() if len(each.steps)},
            blew_up=self.snapshots[-1] is not snapshots[-1],
            notes=notes,
            weights=len(snapshots[0].weights.flat),
            rows=self.training.rows,
        )
        first = snapshots[0].weights.flat
        if len(snapshots) > 1 and all(np.array_equal(first, each.weights.flat) for each in snapshots):
            raise SceneError("The recorded weights never change. Give the Recorder the model that is being trained.")

    def _measure(self, snapshot: Snapshot) -> None:
        if not snapshot.measures and snapshot.has_blown_up:
            snapshot.measures = {"cost": np.nan}
        if not snapshot.measures:
            measures = {}
            for examples, (cost, accuracy) in zip((self.training, self.held_out), MEASURES, strict=True):
                if examples:
                    outputs = self.model.outputs(snapshot.weights, examples.x)
                    measures[cost] = self.model.cost(outputs, examples.y)
                    if self.classes:
                        measures[accuracy] = self.classes.accuracy(outputs, examples.y)
            snapshot.measures = measures

    def has_the_cost_of(self, other: "Study") -> bool:
        """Whether they are one model on the same rows, so that one landscape is true of both."""
        theirs, own = other.snapshots[-1], self.snapshots[0]
        shapes = [[each.shape for each in snapshot.weights.buffers] for snapshot in (theirs, own)]
        if self.model.shapes != other.model.shapes or shapes[0] != shapes[1]:
            return False
        if own.weights.flat.dtype != theirs.weights.flat.dtype:
            theirs = replace(
                theirs, weights=theirs.weights._replace(flat=theirs.weights.flat.astype(own.weights.flat.dtype))
            )
        with self.model.undisturbed():
            cost = self.model.cost(self.model.outputs(theirs.weights, self.training.x), self.training.y)
        return bool(np.isclose(cost, theirs.measures["cost"], rtol=1e-3, atol=0))

    def chart(self, plane: PrincipalPlane, origin: Weights, places: Array) -> Chart:
        with self.model.undisturbed():
            sample = self._sample()
            budget = int(np.clip(WORK / (sample.rows or MOST_ROWS) / len(origin.flat), FEWEST_COSTS, MOST_COSTS))
            chart = plane.chart(self.model.landscape(origin, sample), places, budget)
        return replace(chart, sampled_rows=0 if sample is self.training else sample.rows)

    def _sample(self) -> Examples:
        """Of many rows, always the same ones."""
        count = self.training.rows
        row = numbers_in(self.training.only(np.arange(1)).x) if count else None
        most = int(np.clip(MOST_INPUTS // (1 if row is None else row.size), FEWEST_ROWS, MOST_ROWS))
        if count <= most:
            return self.training
        sample = self.training.only(np.sort(np.random.RandomState(0).choice(count, most, replace=False)))
        try:
            self.model.cost(self.model.outputs(self.snapshots[0].weights, sample.x), sample.y)
        except (RuntimeError, ValueError, IndexError):  # the model or the loss needs all the rows
            return self.training
        return sample

    def predictions(self) -> Predictions | None:
        weights = [snapshot.weights for snapshot in self.snapshots]
        with self.model.undisturbed():
            return predictions_of(self.model, weights, self.training, self.held_out, self.classes)


class Studied(Recorded, ABC):
    """What a recording needs of a `Recorder`."""

    @abstractmethod
    def _study_so_far(self) -> Study: ...


def histories_of(recorders: Sequence[Studied]) -> list[History]:
    """This is the slow part, and no command is there to show how far it has come."""
    with progress_bar(quiet=not recorders):
        return _histories([recorder._study_so_far() for recorder in recorders])


def _histories(studies: Sequence[Study]) -> list[History]:
    """On one plane if they have one cost, and otherwise on a plane each."""
    race = [study.snapshots for study in studies]
    known = [study.known[1] for study in studies if study.known and study.known[0] == race]
    if len(known) == len(studies):
        return known
    if not all(studies[0].has_the_cost_of(other) for other in studies[1:]):
        return [_histories([study])[0] for study in studies]
    results = [
        replace(history, predictions=study.predictions())
        for study, history in zip(studies, _charted(studies), strict=True)
    ]
    for study, history in zip(studies, results, strict=True):
        study.known = race, history
    return results


@np.errstate(all="ignore")
def _charted(studies: Sequence[Study]) -> list[History]:
    """The far end of a run that blows up has no say in the plane."""
    counts = framed_rows([Trained.of(study.history) for study in studies])
    framed = {study: study.snapshots[:count] for study, count in zip(studies, counts, strict=True)}
    paths = {study: [each.weights.flat for each in snapshots] for study, snapshots in framed.items()}
    best = min((each for snapshots in framed.values() for each in snapshots), key=lambda each: each.measures["cost"])
    plane = PrincipalPlane.of(list(paths.values()), best.weights.flat)
    places = {study: plane.place([each.weights.flat for each in study.snapshots]) for study in studies}
    shown = np.vstack([places[study][: len(path)] for study, path in paths.items()])
    chart = next(study for study in studies if best in study.snapshots).chart(plane, best.weights, shown)
    return [
        replace(
            study.history,
            chart=chart,
            places=places[study],
            is_off_the_chart=len(studies) > 1 and plane.hides(paths[study]),
        )
        for study in studies
    ]
