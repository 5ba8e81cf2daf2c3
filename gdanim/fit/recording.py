"""Everything that was computed: what pictures, frame data and summaries are made from."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from gdanim.fit.arrays import Array, Rows
from gdanim.fit.descent import Trajectory
from gdanim.fit.problem import Problem
from gdanim.fit.setup import Setup
from gdanim.fit.verdict import Verdict


@dataclass(frozen=True, eq=False)
class State:
    """A run at a moment. Only `position` glides; the rest is of the last whole step.

    Points and gradients are in the coordinates of the run's problem, and `params` in data units.
    """

    time: float  # in the run's own steps
    position: Array
    index: int  # the row of the path
    step: int
    w: Array
    params: Array
    cost: float
    validation: float | None
    # The step that leaves `w`, as it was taken. What the run does not have is None.
    next: Array | None
    lr: float | None
    gradient: Array | None  # of the batch, with any noise; without l1's part if the step shrinks instead
    rows: Rows | None  # the batch, as rows of the table
    velocity: Array | None  # as this step updated it
    squares: Array | None


@dataclass(frozen=True, eq=False)
class Run:
    setup: Setup
    trajectory: Trajectory
    settings: dict[str, Any]  # what may tell it from the other runs, by option name; None where it has none
    verdict: Verdict | None  # None if no step was asked for
    status: str  # converged, unfinished or diverged
    minimum: Array | None  # the one that it is judged against, in its problem's coordinates
    snapshots: tuple[int, ...]  # its own steps that are frames
    pace: Fraction  # its steps for each of the longest run's: less than 1 when runs keep pace by epoch
    label: str | None  # the user's own

    @property
    def problem(self) -> Problem:
        return self.setup.problem

    @property
    def steps(self) -> Rows:
        """The step of each row of the path. Only a replay skips any."""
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

    @cached_property
    def params(self) -> Array:
        """The path in data units."""
        params = self.problem.to_data(self.path).copy()
        params[0] = self.setup.start  # as it was given, not as it comes back from scaling
        return params

    @cached_property
    def validation(self) -> Array | None:
        """The cost of the held-out rows at each point."""
        with np.errstate(all="ignore"):
            return self.problem.costs(self.path, self.problem.validation) if self.problem.validation else None

    def state_at(self, time: float) -> State:
        """`time` counts the steps of the longest run. A run that has ended stays at its last step."""
        own = min(time * self.pace.numerator / self.pace.denominator, self.last)
        index = int(self.steps.searchsorted(own, "right")) - 1
        step, w, record = int(self.steps[index]), self.path[index], self.trajectory
        following = self.path[index + 1] if step < self.last else record.beyond
        position = w
        if own > step and following is not None:
            position = w + (following - w) * (own - step) / (self.steps[index + 1] - step)

        def recorded(values: Array | None) -> Any:
            return values[index] if values is not None and np.isfinite(values[index]).all() else None

        task = self.problem.task
        return State(
            time=own,
            position=position,
            index=index,
            step=step,
            w=w,
            params=self.params[index],
            cost=float(self.costs[index]),
            validation=recorded(self.validation),
            next=following,
            lr=recorded(record.rates),
            gradient=recorded(record.gradients),
            rows=task.training[self.setup.rows(step)] if task and self.setup.batch else None,
            velocity=recorded(record.velocities),
            squares=recorded(record.squares),
        )


@dataclass(frozen=True, eq=False)
class Recording:
    runs: tuple[Run, ...]
    snapshots: tuple[int, ...]  # the frames: steps of the longest run or, in a sweep, the numbers of the runs
    sweep: str | None  # the option that a sweep moves through
    steps_per_epoch: int | None  # of the longest run, if the runs keep pace by epoch
    picks: dict[str, Any]  # what was left open, as options that repeat the runs
    notes: tuple[str, ...]  # how replays were read

    @property
    def steps(self) -> int:
        return self.snapshots[-1]

    @cached_property
    def problem(self) -> Problem:
        """The first run's, in data units."""
        problem = self.runs[0].problem
        return problem.task.in_data_units(problem.scaling) if problem.task else problem

    @cached_property
    def differing(self) -> tuple[str, ...]:
        """The settings in which the runs differ."""
        settings = [run.settings for run in self.runs]
        return tuple(name for name in settings[0] if len({each[name] for each in settings} - {None}) > 1)

    @property
    def one_set_of_parameters(self) -> bool:
        return len({run.problem.parameters for run in self.runs}) == 1

    @property
    def one_cost(self) -> bool:
        """Whether all runs descend the same function. A penalty on standardised weights is not that on raw ones."""
        tasks = [run.problem.task for run in self.runs]
        penalised = tasks[0] is not None and bool(tasks[0].penalty)
        return len(set(tasks)) == 1 and not (penalised and len({run.problem.scaled for run in self.runs}) > 1)
