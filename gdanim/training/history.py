"""A training run as plain numbers: all that its picture needs, with no model behind them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array, Mask, Rows
from gdanim.errors import SceneError, suggest
from gdanim.training.lattice import CUBIC, LINEAR, interpolated

MAX_STEP = 10**12


class Metric(NamedTuple):
    """A number, at the steps at which it is known."""

    steps: Rows
    values: Array

    def only(self, kept: Mask) -> "Metric":
        return Metric(self.steps[kept], self.values[kept])

    def at(self, steps: Rows) -> Array:
        """NaN where it is not known."""
        rows = np.minimum(self.steps.searchsorted(steps), len(self.steps) - 1)
        return np.where(self.steps[rows] == steps, self.values[rows], np.nan)


@dataclass(frozen=True, eq=False)
class Chart:
    """The cost on a lattice over a plane of the weights. The plane's origin is the best snapshot."""

    across: Array
    up: Array
    costs: Array  # by `across`, then by `up`
    in_log: bool  # whether its logarithm is the smoother
    share: float  # of the movement that lies in the plane
    sampled_rows: int  # 0 if it is the cost of all rows

    @np.errstate(all="ignore")
    def at(self, points: Array, order: int = CUBIC) -> Array:
        heights = np.log(self.costs) if self.in_log else self.costs
        heights = interpolated((self.across, self.up), heights, points.reshape(-1, 2), order).reshape(points.shape[:-1])
        return np.exp(heights) if self.in_log else heights


@dataclass(frozen=True, eq=False)
class Predictions:
    """What a model of one or two inputs gives on a lattice round its rows."""

    names: tuple[str, ...] | None  # of each input and then of y, if any has one; "" for those that have none
    x: Array  # a row for each row that is drawn
    y: Array  # numbers, or those of classes from 0
    held_out: Rows
    classes: tuple[str, ...]  # none for numbers
    knots: Array  # a row for each input
    outputs: Array  # by snapshot, by head and by knot. Of classes, they are log-odds.

    def at(self, snapshot: float, features: Array) -> Array:
        """By head and by row. Between two snapshots, the one fades into the other."""
        first = min(int(snapshot), len(self.outputs) - 1)
        outputs = self.outputs[first]
        if share := snapshot - first:
            outputs = outputs + share * (self.outputs[first + 1] - outputs)
        return interpolated(list(self.knots), outputs, features, LINEAR)


@dataclass(frozen=True, eq=False, kw_only=True)
class History:
    series: dict[str, Metric]  # by their names in frame data. It always has `cost`.
    blew_up: bool = False  # it went on, but not in finite numbers
    in_epochs: bool = False
    measure: str = ""  # the name of the number that stands for the cost, if the user chose one
    notes: tuple[str, ...] = ()
    # A log has none of these.
    weights: int = 0
    rows: int = 0
    places: Array = field(default_factory=lambda: np.zeros((0, 0)))  # on the chart, at each step of the cost
    chart: Chart | None = None
    is_off_the_chart: bool = False  # in a race: most of its own movement is in other directions
    predictions: Predictions | None = None

    @cached_property
    def steps(self) -> Rows:
        """Those that have a cost, or a held-out one."""
        costs = self.series["cost"]
        return costs.steps if self.chart else np.union1d(costs.steps, self.series.get("validation", costs).steps)

    def until(self, step: int) -> "History":
        cut = {name: each.only(each.steps <= step) for name, each in self.series.items()}
        return replace(
            self,
            series={name: each for name, each in cut.items() if len(each.steps)},
            blew_up=self.blew_up and step > self.steps[-1],
            places=self.places[: len(cut["cost"].steps)],
        )

    def about(self, name: object) -> "History":
        """The log of one of its numbers alone, if one is named."""
        if name is None:
            return self
        if (key := str(name)) not in self.series:
            raise SceneError(f"y: the run has logged no {key!r:.40}. {suggest(key, self.series)}")
        return History(series={"cost": self.series[key]}, measure=key, weights=self.weights)
