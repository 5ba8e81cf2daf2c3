"""Everything that was computed: what pictures, frame data and summaries are made from."""

from dataclasses import dataclass
from functools import cached_property

from gdanim.fit.descent import Setup, Trajectory
from gdanim.fit.objectives import Array
from gdanim.fit.problem import Problem
from gdanim.fit.verdict import Outcome


@dataclass(frozen=True, eq=False)
class Run:
    setup: Setup
    trajectory: Trajectory
    outcome: Outcome
    minimum: Array | None  # the one that it is judged against, in its problem's coordinates
    label: str | None  # the user's own

    @property
    def problem(self) -> Problem:
        return self.setup.problem

    @property
    def path(self) -> Array:
        return self.trajectory.path

    @property
    def costs(self) -> Array:
        return self.trajectory.costs

    @property
    def last(self) -> int:
        return len(self.path) - 1

    @cached_property
    def params(self) -> Array:
        """The path in data units."""
        params = self.problem.to_data(self.path).copy()
        params[0] = self.setup.start  # as it was given, not as it comes back from scaling
        return params

    def predict(self, step: int, features: Array) -> Array:
        """The model's answer at a step, for rows of features in data units."""
        assert self.problem.model is not None
        return self.problem.model.predict(self.path[step], features)

    @property
    def settings(self) -> dict[str, object]:
        """What may tell it from the other runs, by option name."""
        setup = self.setup
        takes_momentum = setup.optimizer is not None and setup.optimizer.takes_momentum
        return {
            "optimizer": setup.optimizer.name if setup.optimizer else "replay",
            "lr": setup.lr,
            "momentum": setup.momentum if takes_momentum else None,
            "batch": setup.batch or "all",
            "scale": "on" if self.problem.scaled else "off",
            "start": tuple(setup.start.tolist()),
        }


@dataclass(frozen=True, eq=False)
class Recording:
    """The runs on one problem, and the steps that become frames."""

    problem: Problem  # in data units
    runs: tuple[Run, ...]
    snapshots: tuple[int, ...]

    @property
    def steps(self) -> int:
        return self.snapshots[-1]

    @cached_property
    def differing(self) -> tuple[str, ...]:
        """The settings in which the runs differ."""
        settings = [run.settings for run in self.runs]
        return tuple(name for name in settings[0] if len({each[name] for each in settings} - {None}) > 1)
