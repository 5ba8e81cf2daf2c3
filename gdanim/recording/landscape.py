"""The cost over a line or a plane, and where the runs are on it: all that a map needs."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from gdanim.arrays import Array, Range, Rows
from gdanim.recording.run import EARLY_STEPS, GONE, Run


class Direction(NamedTuple):
    """What an axis stands for."""

    # `height` is that of a line at one x. `path`, `valley` and `principal` mix the parameters: along the runs'
    # one straight path, across the valley, and the directions in which the runs move most.
    kind: Literal["parameter", "height", "path", "valley", "principal"]
    number: int = 0  # of the parameter, or of the principal direction
    x: float = 0  # at which a height is taken: where the scaled x is zero
    is_mean: bool = True


class BasinMap(NamedTuple):
    numbers: Rows  # on an even mesh from the lower left: which of the minima a start there reaches, or −1
    minima: Array  # as rows
    of_runs: dict[Run, int]


@dataclass(frozen=True, eq=False, kw_only=True)
class Landscape(ABC):
    """Points are in the units of its one or two axes."""

    runs: tuple[Run, ...]  # those to make room for, so that columns on one landscape are framed alike
    directions: tuple[Direction, ...]
    minima: Array  # as rows
    anchor: Array  # the minimum that the runs head for, or the lowest point that they reach
    scale: Array  # how far a point must move along each axis to matter
    units: Array  # lengths along the axes that descent takes as equal
    share: float = 1  # of the runs' movement that lies in it
    window: tuple[Range, ...] = ()  # a named function's usual view
    is_convex: bool = False
    is_quadratic: bool = False
    is_quick: bool = True  # whether its cost can be had on a fine mesh
    without_penalty: bool = False

    @abstractmethod
    def costs(self, points: Array) -> Array: ...

    @abstractmethod
    def place(self, run: Run, w: Array) -> Array:
        """Points of a run's path."""

    def is_true_of(self, run: Run) -> bool:
        """Whether the run stays on it, so that the cost under its marker is its own."""
        return False

    def hides(self, run: Run) -> bool:
        """Whether most of the run's own movement is off it, whatever its share of all."""
        return False

    def is_descended_by(self, run: Run) -> bool:
        """Whether the run's gradient is its gradient too, when the axes are drawn in equal `units`."""
        return False

    def downhill(self, points: Array) -> Array:
        """Where a plain step at a rate of 1 would lead from each point."""
        return np.zeros_like(points)

    def start_at(self, point: Array) -> tuple[float, ...] | None:
        """The parameters there, in data units."""
        return None

    def basins(self, run: Run, corners: Array) -> BasinMap | None:
        """For starts between the lower left corner and the upper right, that take their steps as this run does."""
        return None

    def penalty_of(self, run: Run) -> Array | None:
        """The outline on which the run's penalty is as large as at its optimum."""
        return None

    @cached_property
    def unit_ring(self) -> Array | None:
        """The matrix that takes a circle to a contour close round the minimum, if that is an ellipse."""
        return None

    def path(self, run: Run) -> Array:
        return self.place(run, run.path)

    def heights(self, run: Run) -> Array:
        """The cost along a run."""
        return run.costs

    def framed(self, run: Run) -> int:
        """How many of its points to make room for. If all the runs diverge, their first swings crush nothing."""
        all_diverge = all(each.verdict in GONE for each in self.runs)
        return max(run.framed, min(EARLY_STEPS, run.gone)) if all_diverge else run.framed

    @cached_property
    def points(self) -> Array:
        """The steps to make room for."""
        return np.vstack([self.path(run)[: self.framed(run)] for run in self.runs])
