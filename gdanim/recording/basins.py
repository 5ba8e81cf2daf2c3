"""The minimum that a start at each place of a map would reach, found by taking a run's own steps from there."""

from dataclasses import replace
from itertools import islice

import numpy as np

from gdanim.arrays import Array, Map, Mask, Rows
from gdanim.fit.descent.loop import take_steps
from gdanim.fit.descent.setup import Setup
from gdanim.fit.optimum.minimise import search_from
from gdanim.fit.problem.base import Problem
from gdanim.progress import report

NONE = -1  # in place of a minimum's number, for a start that reaches none
FEWEST_STEPS, MOST_STEPS, SLIDES = 300, 1500, 100
RESTING, NEAR, SWINGING = 1e-5, 0.02, 0.1  # distances, in units of the problem's scale
MOST_SEARCHES = 150


class Basins:
    """The minima are numbered as they are found."""

    def __init__(self, setup: Setup, steps: int) -> None:
        self.steps = steps if setup.schedule else int(np.clip(steps, FEWEST_STEPS, MOST_STEPS))
        self.setup = replace(setup.on_sample.but(tol=None), length=self.steps)
        self.minima = list(setup.problem.solution.minima)
        self._scale = setup.problem.scale(setup.origin)
        self._searched: dict[bytes, int] = {}

    @np.errstate(all="ignore")
    def over(self, lift: Map, corners: Array) -> Rows:
        """On an even mesh from the first corner to the second. It is made finer only along the borders."""
        is_quick = self._moves_many_at_once and self.setup.problem.work < 300
        found = np.full((49, 49) if is_quick else (17, 17), NONE)
        unsure = np.ones(found.shape, bool)
        for halving in range(4 if self._moves_many_at_once else 3):
            report("finding the basins", halving, 4)
            if halving:
                found, unsure = _finer(found)
            shares = np.argwhere(unsure)[:, ::-1] / (len(found) - 1)
            if len(shares):
                found[unsure] = self.reached_from(lift(corners[0] + shares * (corners[1] - corners[0])))
        return found

    def reached_from(self, starts: Array) -> Rows:
        each = [starts] if self._moves_many_at_once else starts
        before, ends = np.hstack([np.reshape(self._last_two(w), (2, -1, starts.shape[1])) for w in each])
        moves = np.abs((ends - before) / self._scale).max(axis=1)
        settles = np.isfinite(ends).all(axis=1) & ((moves < SWINGING) | self.setup.noisy)
        # One that is still on its way, or hovers, belongs to the valley that it is in.
        going = settles & (moves > RESTING)
        ends[going] = _slid(self.setup.problem, ends[going], self._scale)
        cells, firsts, which, counts = np.unique(
            np.rint(ends[settles] / self._scale / NEAR) + 0.0, True, True, True, axis=0
        )
        numbers, found, ends = np.full(len(cells), NONE), np.full(len(starts), NONE), ends[settles]
        for cell in np.argsort(-counts, kind="stable"):
            numbers[cell] = self._number(ends[firsts[cell]], cells[cell].tobytes())
        found[settles] = numbers[which.ravel()]
        return found

    def _number(self, w: Array, cell: bytes) -> int:
        if (known := self.number_of(w)) != NONE:
            return known
        if cell not in self._searched and len(self._searched) < MOST_SEARCHES:
            problem = self.setup.problem
            bottom = search_from(problem, w)
            is_level = np.abs(problem.gradient(w) * self._scale).max() <= 1e-9 * (1 + abs(problem.cost(w)))
            is_on_a_saddle = is_level and np.abs((bottom.w - w) / self._scale).max() > NEAR
            if bottom.kind != "minimum" or is_on_a_saddle:
                self._searched[cell] = NONE
                return NONE
            if self.number_of(bottom.w) == NONE:
                self.minima.append(bottom.w)
            self._searched[cell] = self.number_of(bottom.w)
        return self._searched.get(cell, NONE)

    def number_of(self, w: Array) -> int:
        """Of the minimum that it is at."""
        near = (np.abs((w - minimum) / self._scale).max() < NEAR for minimum in self.minima)
        return next((number for number, is_near in enumerate(near) if is_near), NONE)

    @property
    def _moves_many_at_once(self) -> bool:
        optimizer = self.setup.optimizer
        return bool(optimizer and not (optimizer.custom or optimizer.searches or "hessian" in optimizer.wants))

    def _last_two(self, w: Array) -> tuple[Array, Array]:
        before, resting = w, 0
        for step in islice(take_steps(self.setup, w, self.setup.lr), self.steps):
            before, w = w, step.w
            resting = 0 if (np.abs(w - before) > RESTING * self._scale).any() else resting + 1
            if resting > 1 or not np.isfinite(w).any():
                break
        return before, w


def _slid(problem: Problem, w: Array, scale: Array) -> Array:
    """Downhill, in steps too short to leave a valley."""
    lengths, costs = np.full((len(w), 1), NEAR), problem.costs(w)
    for _ in range(SLIDES if len(w) else 0):
        slopes = problem.gradient(w) * scale
        tried = w - lengths * scale * slopes / np.linalg.norm(slopes, axis=1, keepdims=True)
        is_lower = (lower := problem.costs(tried)) < costs
        w, costs = np.where(is_lower[:, None], tried, w), np.where(is_lower, lower, costs)
        lengths = np.minimum(lengths * np.where(is_lower, 1.5, 0.5)[:, None], NEAR)
    return w


def _finer(found: Rows) -> tuple[Rows, Mask]:
    """With a point between each two, and which of the new points lie between different basins."""
    below, above = np.arange(2 * len(found) - 1) // 2, np.arange(1, 2 * len(found)) // 2
    around = np.array([found[np.ix_(rows, columns)] for rows in (below, above) for columns in (below, above)])
    return around[0], (around != around[0]).any(axis=0)
