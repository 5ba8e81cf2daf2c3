"""A run as it appears in a picture, and how much of a diverging one is worth showing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.fit.objectives import Array
from gdanim.fit.problem import Problem
from gdanim.fit.recording import Run

# How many times its starting cost a diverging run may reach and still be given room; more in its first steps.
FRAMED_GROWTH, EARLY_GROWTH, EARLY_STEPS = 3.2, 40, 3
GONE_GROWTH = 300


@dataclass(frozen=True, eq=False)
class Actor:
    run: Run
    colour: str
    marker: str
    name: str
    details: str  # the settings that its name leaves out

    @property
    def diverges(self) -> bool:
        return self.run.outcome.status == "diverged"

    def at(self, step: int) -> int:
        """A run that has stopped stays at its last step."""
        return min(step, self.run.last)

    def path_in(self, problem: Problem) -> Array:
        return self.run.path if problem is self.run.problem else problem.from_data(self.run.params)

    @cached_property
    def framed(self) -> int:
        """How many of its steps the axes make room for: all, or a diverging run's first overshoots."""
        if not self.diverges:
            return self.run.last + 1
        allowed = np.where(np.arange(self.run.last + 1) < EARLY_STEPS, EARLY_GROWTH, FRAMED_GROWTH)
        return int(np.logical_and.accumulate(self._growth <= allowed).sum()) or 1

    @cached_property
    def gone(self) -> int:
        """The step from which it is so far out that following it teaches nothing more."""
        return self.passes(GONE_GROWTH)

    def passes(self, growth: float) -> int:
        """The step at which a diverging run's cost has grown so many times; past its end if never."""
        return int(far.argmax()) if self.diverges and (far := self._growth > growth).any() else self.run.last + 1

    @cached_property
    def _growth(self) -> Array:
        """The cost above the minimum, as a multiple of that at the start. With none, the distance gone, squared."""
        run = self.run
        if run.minimum is None:
            return np.asarray(np.abs((run.path - run.path[0]) / run.problem.scale(run.path[0])).max(axis=1) ** 2)
        heights = np.abs(run.costs - run.problem.sketch.cost(run.minimum))
        return np.asarray(heights / max(heights[0], 1e-300))
