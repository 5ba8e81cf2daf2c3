"""How far a run would be the same on another machine."""

from collections.abc import Sequence

import numpy as np

from gdanim.fit.descent import Descent
from gdanim.fit.objectives import Array
from gdanim.fit.problem import Problem
from gdanim.fit.recording import Run
from gdanim.frames.table import TOLERANCE, Frames, differing

NOISE = 1e-13  # some hundred last bits, so that the twin parts from the run before any machine would


@np.errstate(all="ignore")
def reproducible_until(problem: Problem, run: Run, frames: Frames, snapshots: Sequence[int]) -> int | None:
    """The last frame's step at which a twin with noisy gradients still agrees. None if it does to the end."""
    if run.setup.optimizer is None:
        return None
    gradient, random = run.setup.gradient(), np.random.RandomState(0)

    # A sum over rows that cancels to nothing keeps the noise of its terms, and Adam makes a full step of that.
    start, scale = run.path[0], run.problem.scale(run.path[0])
    terms = (
        np.abs(run.problem.sketch.gradient(start) * scale).max() / scale + np.abs(run.problem.hessian(start)) @ scale
    )
    floor = terms / 10 if problem.model else 0

    def noisy(w: Array) -> Array:
        before, after, added = NOISE * random.uniform(-1, 1, (3, len(w)))
        return np.asarray(gradient(w * (1 + before)) * (1 + after) + added * floor)

    trajectory = Descent(run.setup, run.setup.iterates(noisy)).until(snapshots[-1])
    twin = Frames.of(run.problem, run.setup.start, trajectory, snapshots)
    both = min(len(frames.steps), len(twin.steps))
    parted = differing(problem, frames.values[:both], twin.values[:both], TOLERANCE).any(axis=1)
    parted |= np.not_equal(frames.steps[:both], twin.steps[:both])
    return frames.steps[max(int(parted.argmax()) - 1, 0)] if parted.any() else None
