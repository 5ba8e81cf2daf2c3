"""One finished run, whoever took its steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gdanim.arrays import Array, Rows
from gdanim.fit.descent.loop import Trajectory as Trajectory
from gdanim.fit.verdict.table import ARRIVED as ARRIVED
from gdanim.fit.verdict.table import GONE as GONE
from gdanim.fit.verdict.table import SLOW as SLOW
from gdanim.fit.verdict.table import Verdict as Verdict
from gdanim.recording.equation import FEWEST_DIGITS
from gdanim.recording.fit import Fit

# How many times its starting cost a diverging run may reach and still be given room; more in its first step.
FRAMED_GROWTH, FIRST_GROWTH = 3.2, 40
GONE_GROWTH, EARLY_GONE_GROWTH, EARLY_STEPS = 100, 1e18, 3  # and likewise, past which it is followed no further


@dataclass(frozen=True, eq=False)
class State:
    """A run at a moment. `position`, `params` and the costs glide together; the rest is of the last whole step.

    Points and gradients are in the coordinates of the run's path, and `params` in data units.
    """

    time: float  # in the run's own steps
    position: Array
    index: int  # the row of the path
    step: int
    w: Array
    params: Array
    cost: float
    training: float  # without any penalty
    validation: float | None
    # The step that leaves `w`, as it was taken. What the run does not have is None.
    next: Array | None
    lr: float | None
    gradient: Array | None  # of the batch, with any noise; without l1's part if the step shrinks instead
    rows: Rows | None  # the batch, as rows of the table
    velocity: Array | None  # as this step updated it
    squares: Array | None


class Rule(NamedTuple):
    """How the steps were taken, as a book writes it."""

    title: str
    lines: tuple[str, ...]  # in TeX, of the gradient g; none for the user's own
    is_plain: bool  # gradient descent
    is_heavy: bool  # it steps along v := βv + g
    shrinks: bool  # it takes the proximal step of an l1 penalty
    schedule: str  # the factor on the rate, or ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Run:
    """Only the first four fields are needed. A picture shows whatever else a run has."""

    trajectory: Trajectory
    parameters: tuple[str, ...]
    snapshots: tuple[int, ...]  # its own steps that are frames
    status: str  # converged, unfinished or diverged
    settings: Mapping[str, Any] = field(default_factory=dict)  # those that it has, by the name of their option
    label: str | None = None  # the user's own
    pace: Fraction = Fraction(1)  # its steps for each of the longest run's: less than 1 when runs keep pace by epoch
    # What is concluded of it.
    verdict: Verdict | None = None  # None if no step was asked for, or nothing can be said
    called: str | None = None  # the key of its lesson's word for it, where that is not the verdict
    arrival: int | None = None  # in a race, the step from which it is at a minimum or, if it runs off, out of sight
    place: tuple[float, ...] = ()  # among runs that reach different minima, its own in data units
    help: tuple[str, ...] = ()  # whiten, or what was found from the answer: steps, start
    # What is known of its cost.
    minimum: Array | None = None  # the one that it is judged against
    lowest: float | None = None  # the lowest cost that there is
    no_optimum: str | None = None  # why there is no one lowest point
    critical_lr: float | None = None
    has_named_parameters: bool = False  # as a formula's are; the others are numbered
    shows_parameters: bool = True  # if not, they at most place it on a map, and are no model to write out
    model_size: int = 0  # the weights of a model that is not written out, if that is known
    fit: Fit | None = None
    rule: Rule | None = None
    noisy: bool = False

    @property
    def steps(self) -> Rows:
        """The step of each row of the path. It may skip some."""
        return self.trajectory.steps

    @property
    def path(self) -> Array:
        return self.trajectory.path

    @property
    def costs(self) -> Array:
        return self.trajectory.costs

    @property
    def rates(self) -> Array:
        """Of the step that leaves each point; NaN where there is none."""
        return self.trajectory.rates

    @property
    def last(self) -> int:
        return int(self.steps[-1])

    @property
    def scaling(self) -> str:
        return str(self.settings.get("scale") or "off")

    @property
    def scaled(self) -> bool:
        return self.scaling != "off"

    @cached_property
    def params(self) -> Array:
        """The path in data units."""
        return self.to_data(self.path)

    @cached_property
    def digits(self) -> list[int]:
        """That each parameter needs, where they are not written as a sum of terms."""
        return self.fit.digits() if self.fit and self.fit.form.formula else [FEWEST_DIGITS] * len(self.parameters)

    @cached_property
    def validation(self) -> Array | None:
        """The cost of the held-out rows at each point."""
        return None

    @cached_property
    def training(self) -> Array:
        """The cost at each point without any penalty, as the held-out one is."""
        return self.costs

    @cached_property
    def accuracy(self) -> Array | None:
        """At each point, the share of the training rows that it classifies rightly."""
        return None

    @cached_property
    def validation_accuracy(self) -> Array | None:
        return None

    def to_data(self, w: Array) -> Array:
        return w

    def gradient(self, w: Array) -> Array | None:
        """Of all the rows, at any point."""
        return None

    def costs_between(self, index: int, share: float) -> tuple[float, float, float | None]:
        """The cost, the training cost and the held-out one, that share of the way to the next row of the path."""

        def between(costs: Array) -> float:
            return float((1 - share) * costs[index] + share * costs[index + 1] if share else costs[index])

        return (
            between(self.costs),
            between(self.training),
            None if self.validation is None else between(self.validation),
        )

    def measures_at(self, steps: Rows) -> dict[str, Array]:
        """Its numbers at some of its steps, by their names in frame data. NaN where one was not measured."""
        return {"cost": self.costs[self.steps.searchsorted(steps)]}

    def batch_at(self, step: int) -> Rows | None:
        """The rows of the table whose gradient leads on from this step."""
        return None

    @cached_property
    def framed(self) -> int:
        """How many of its points a picture makes room for: all, or a diverging run's first overshoots."""
        if self.verdict not in GONE:
            return len(self.path)
        allowed = np.where(np.arange(len(self.path)) <= 1, FIRST_GROWTH, FRAMED_GROWTH)
        return int(np.logical_and.accumulate(self.growth <= allowed).sum()) or 1

    @cached_property
    def gone(self) -> int:
        """The point from which it is so far out that following it teaches nothing more."""
        allowed = np.where(np.arange(len(self.path)) < EARLY_STEPS, EARLY_GONE_GROWTH, GONE_GROWTH)
        if self.verdict in GONE and (far := self.growth > allowed).any():
            return max(int(far.argmax()), 1)
        return len(self.path)

    @cached_property
    def growth(self) -> Array:
        """The cost at each point, as a multiple of that at the start."""
        return np.asarray(np.abs(self.costs) / max(abs(self.costs[0]), 1e-300))

    def state_at(self, time: float) -> State:
        """`time` counts the steps of the longest run. A run waits at its first step, and stays at its last."""
        own = min(max(time * self.pace.numerator / self.pace.denominator, int(self.steps[0])), self.last)
        index = int(self.steps.searchsorted(own, "right")) - 1
        step, w, record = int(self.steps[index]), self.path[index], self.trajectory
        following = self.path[index + 1] if step < self.last else record.beyond
        share = (own - step) / float(self.steps[index + 1] - step) if own > step else 0
        position = w + share * (self.path[index + 1] - w) if share else w
        cost, training, validation = self.costs_between(index, share)

        def recorded(values: Array | None) -> Any:
            return values[index] if values is not None and np.isfinite(values[index]).all() else None

        return State(
            time=own,
            position=position,
            index=index,
            step=step,
            w=w,
            params=self.to_data(position) if share else self.params[index],
            cost=cost,
            training=training,
            validation=validation if validation is not None and np.isfinite(validation) else None,
            next=following,
            lr=recorded(record.rates),
            gradient=recorded(record.gradients),
            rows=self.batch_at(step),
            velocity=recorded(record.velocities),
            squares=recorded(record.squares),
        )
