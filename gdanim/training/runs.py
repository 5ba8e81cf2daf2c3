"""A history as a run, and its chart as a landscape."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from gdanim.arrays import Array, Rows
from gdanim.data.dataset import Column, Dataset
from gdanim.fit.descent.optimizers import REPLAY
from gdanim.fit.problem.links import IDENTITY, SIGMOID, SOFTMAX
from gdanim.recording.fit import Fit
from gdanim.recording.landscape import Direction, Landscape
from gdanim.recording.run import GONE_GROWTH, Run, Trajectory, Verdict
from gdanim.training.history import Chart, History, Predictions

PARAMETERS = ("direction1", "direction2")
AGREES = 0.05  # of the cost: the most by which the chart under a marker may differ from it


@dataclass(frozen=True, eq=False, kw_only=True)
class Trained(Run):
    """A point of its path is its place on the chart, if it has one, and then the number of its snapshot."""

    history: History

    @classmethod
    def of(cls, history: History, snapshots: tuple[int, ...] = (), name: str | None = None) -> Self:
        steps, costs = history.steps, np.interp(history.steps, *history.series["cost"])
        places = history.places if history.chart else np.zeros((len(steps), 0))
        path = np.column_stack([places, np.arange(len(steps))]).astype(float)
        rates = np.interp(steps, *history.series["lr"]) if "lr" in history.series else np.full(len(steps), np.nan)
        diverges = history.blew_up or (not history.measure and costs[-1] > GONE_GROWTH * costs[0] > 0)
        return cls(
            history=history,
            trajectory=Trajectory(steps, path, costs, rates, None, None, None, None, cut_short=history.blew_up),
            parameters=PARAMETERS[: places.shape[1]],
            snapshots=snapshots,
            status="diverged" if diverges else "unfinished",
            settings={"optimizer": REPLAY},
            label=name,
            verdict=Verdict.DIVERGES if diverges else None,
            has_named_parameters=True,
            shows_parameters=False,
            model_size=history.weights,
            fit=_fit(history.predictions) if history.predictions else None,
        )

    def to_data(self, w: Array) -> Array:
        return w[..., :-1]

    @cached_property
    def validation(self) -> Array | None:
        return self._joined("validation")

    @cached_property
    def accuracy(self) -> Array | None:
        return self._joined("accuracy")

    @cached_property
    def validation_accuracy(self) -> Array | None:
        return self._joined("validation_accuracy")

    @cached_property
    def growth(self) -> Array:
        """A cost may fall below zero, and that is no growth."""
        return np.asarray(1 + (self.costs - self.costs[0]) / max(abs(self.costs[0]), 1e-300)).clip(0)

    def measures_at(self, steps: Rows) -> dict[str, Array]:
        return {name: series.at(steps) for name, series in self.history.series.items()}

    def _joined(self, name: str) -> Array | None:
        """By straight lines, from its first known value to its last."""
        series = self.history.series.get(name)
        return series and np.interp(self.steps, *series, left=np.nan, right=np.nan)


def framed_rows(runs: Sequence[Run]) -> list[int]:
    """How many points of each run a chart is for. If all blow up at once, it has their first steps."""
    return [run.framed if any(run.framed > 1 for run in runs) else 2 for run in runs]


def _fit(predictions: Predictions) -> Fit:
    usual = ["x", "y"] if predictions.x.shape[1] == 1 else ["x1", "x2", "y"]
    *names, y_name = (own or name for own, name in zip(predictions.names or usual, usual, strict=True))
    x = tuple(map(Column, names, predictions.x.T))
    heads = predictions.outputs.shape[1]

    def outputs(w: Array, features: Array) -> Array:
        values = np.array([predictions.at(snapshot, features) for snapshot in np.ravel(w[..., -1]).tolist()])
        return values.reshape(*w.shape[:-1], *[heads] * (heads > 1), len(features))

    return Fit(
        data=Dataset(x, Column(y_name, predictions.y.astype(float), classes=predictions.classes or None)),
        outputs=outputs,
        held_out=predictions.held_out,
        link=IDENTITY if not predictions.classes else SIGMOID if heads == 1 else SOFTMAX,
        heads=heads,
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Charted(Landscape):
    """It names no minimum: the lowest point of a plane is seldom one of the cost."""

    chart: Chart

    @classmethod
    def of(cls, chart: Chart, runs: Sequence[Run], dimensions: int) -> Self:
        return cls(
            chart=chart,
            runs=tuple(runs),
            directions=tuple(Direction("principal", number) for number in range(dimensions)),
            minima=np.zeros((0, dimensions)),
            anchor=np.zeros(dimensions),
            scale=np.full(dimensions, np.ptp(chart.across) / 10),
            units=np.ones(dimensions),
            share=chart.share,
        )

    def costs(self, points: Array) -> Array:
        return self.chart.at(points if points.shape[-1] == 2 else points * [1, 0])

    def place(self, run: Run, w: Array) -> Array:
        return w[..., : len(self.directions)]

    def hides(self, run: Run) -> bool:
        return isinstance(run, Trained) and run.history.is_off_the_chart

    def is_true_of(self, run: Run) -> bool:
        return run in self._agreeing

    @cached_property
    def _agreeing(self) -> set[Run]:
        def agrees(run: Run) -> bool:
            under, own = self.costs(self.path(run)[: run.framed]), run.costs[: run.framed]
            return np.allclose(under, own, rtol=AGREES, atol=1e-4 * np.ptp(own))

        return set(filter(agrees, self.runs))

    @cached_property
    def points(self) -> Array:
        return np.vstack([self.path(run)[:rows] for run, rows in zip(self.runs, framed_rows(self.runs), strict=True)])
