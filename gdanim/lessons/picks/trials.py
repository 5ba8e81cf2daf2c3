"""Trial runs, made so that every processor takes the same steps and so picks the same."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from gdanim.arrays import Array, Map, Mask
from gdanim.fit.descent.loop import Descent, take_steps
from gdanim.fit.descent.setup import Setup
from gdanim.fit.optimum.minimise import search_from
from gdanim.fit.verdict import arrival, digits
from gdanim.fit.verdict.symptoms import RESTING
from gdanim.progress import report

GRADIENT_BITS = 32
COARSE = (1, 1.5, 2, 3, 5, 7)
FINE = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3.2, 3.6, 4, 4.5, 5, 5.5, 6, 7, 8, 9)
TIE = 1e-11
MOST_CLIMB = 10  # times the start's height. A map that held a longer leap would show nothing else.
FIRST_STEPS, LATER_STEPS = 8, 40  # whose costs a trial looks at


class Trial:
    """The same run at many rates. `paths` is indexed by step, rate and parameter."""

    def __init__(self, setup: Setup, rates: Array, steps: int) -> None:
        self.setup, self.rates, self.paths = setup, rates, _paths(setup, rates, steps)

    @cached_property
    def _costs(self) -> Array:
        """The stride is odd, to catch both sides of a zigzag."""
        stride = (len(self.paths) // LATER_STEPS) | 1
        costs = self.setup.problem.costs(np.concatenate([self.paths[:FIRST_STEPS], self.paths[FIRST_STEPS::stride]]))
        return np.where(np.isfinite(costs), costs, np.inf)

    @cached_property
    def calm(self) -> Mask:
        """Whether the cost stays under the start's or, where it should fall at every step, does so."""
        costs, should_fall = (
            self._costs,
            self.setup.plain and self.setup.problem.smooth and not self.setup.problem.kinked,
        )
        ceiling = np.minimum.accumulate(costs) if should_fall else costs[0]
        calm = (costs <= ceiling + 1e-9 * np.abs(costs[0])).all(axis=0)
        return np.asarray(calm | ~calm.any())

    @cached_property
    def stable(self) -> Mask:
        """Whether no leap decides the run. Out of one bowl it cannot leap, so there it may climb a little."""
        if not self.setup.problem.solution.convex:
            return self.calm
        heights = self._costs - self._costs.min()
        return np.asarray((heights <= MOST_CLIMB * heights[0]).all(axis=0))

    @cached_property
    def late(self) -> Array:
        """The mean cost of the last quarter. Those that are lowest but for rounding are equal, so the gentlest wins."""
        late = self._costs[-LATER_STEPS // 4 :].mean(axis=0)
        return np.asarray(np.maximum(late, late.min() + TIE * (abs(late.min()) + TIE * abs(self._costs[0, 0]))))

    @property
    def _blown_up(self) -> Mask:
        """False of all if it is true of all, so that some are left to choose from."""
        is_gone = ~np.isfinite(self.paths[-1]).all(axis=1)
        return np.asarray(is_gone & ~is_gone.all())

    @property
    def lowest(self) -> float:
        """The calm rate that ends lowest."""
        return self.lowest_among(self.calm)

    def lowest_among(self, chosen: Mask | bool) -> float:
        return float(self.rates[np.where(chosen, self.late, np.inf).argmin()])

    def promising(self, rates: Array, among: Mask | bool = True) -> Array:
        """Those that are worth a longer trial. On a function's bumpy ground, any may be."""
        best, rates = self.lowest_among(among), rates[~np.isin(rates, self.rates[self._blown_up])]
        return rates[(best / 100 < rates) & (rates < 10 * best)] if self.setup.problem.rows else rates

    @cached_property
    def minima(self) -> list[Array]:
        """The known ones, and those that the lowest runs are bound for."""
        problem, paths = self.setup.problem, self.paths
        # On bumpy ground the lowest may all be hopping about, while a gentler one rests in a dip.
        resting = np.abs((paths[-1] - paths[-2]) / problem.scale(self.setup.origin)).max(axis=1) < RESTING
        kinds = [np.ones_like(self.calm), self.calm, *([] if problem.rows else [self.calm & resting])]
        ends = paths[-1, np.unique(np.where(kinds, self.late, np.inf).argmin(axis=1))]
        ends = ends[np.isfinite(ends).all(axis=1)]
        if problem.solution.convex:
            return [w for end in ends if (w := problem.solution.nearest(end)) is not None]
        minima = list(problem.solution.minima)
        for end in ends:
            is_known = any(arrival.distances(problem, end, w) < digits.TOLERANCE for w in minima)
            if not is_known and (bottom := search_from(problem, end)).kind == "minimum":
                minima.append(bottom.w)
        return minima

    @cached_property
    def left_on_map(self) -> Array:
        """To the nearest of the minima, by step and rate."""
        each = (arrival.left_on_map(self.setup.problem, self.paths, w) for w in self.minima)
        return np.asarray(np.min([np.full(self.paths.shape[:2], np.inf), *each], axis=0))


def rehearsal(setup: Setup) -> Descent:
    """A run to pick from: the run itself, unless its steps could differ between processors."""
    return Descent(setup, _coarse(setup) if setup.bounded else None)


def ladder(setup: Setup, mantissas: Sequence[float] = COARSE) -> Array:
    """Round rates over seven decades, about the one whose first step would cross the problem."""
    reach, steep = _reach_and_slope(setup)
    if setup.optimizer and setup.optimizer.custom:  # it may need the real cost
        first = (Descent(setup.but(lr=1e-6)).until(1).path[-1] - setup.origin) / 1e-6
    else:
        first = next(take_steps(setup, 0 * setup.origin, 1.0, lambda _: steep)).w
    crossing = (reach / np.abs(first)).min()
    decade = round(math.log10(crossing)) if 0 < crossing < np.inf else 0
    return np.array([float(f"{m}e{e}") for e in range(decade - 4, decade + 3) for m in mantissas])


def _paths(setup: Setup, rates: Array, steps: int) -> Array:
    paths, rounding = np.full((steps + 1, len(rates), len(setup.origin)), np.nan), _coarse(setup)
    paths[0] = setup.origin
    if setup.optimizer and setup.optimizer.custom:
        for index, lr in enumerate(rates.tolist()):
            path = Descent(setup.but(lr=lr), rounding).until(steps).path
            paths[: len(path), index] = path
        return paths
    for number, step in enumerate(islice(take_steps(setup, paths[0], rates[:, None], rounding), steps), start=1):
        report("trying rates", number, steps)
        paths[number] = step.w
    return paths


def _coarse(setup: Setup) -> Map:
    """Rounds a gradient to a fixed grid. RMSProp would otherwise magnify a processor's last bit into another path."""
    steep = _reach_and_slope(setup)[1]
    # The odd factor keeps a round slope from standing on the edge between two grids.
    grid = 2.0 ** (np.frexp(1.37 * np.where(steep > 0, steep, 1e-100))[1] - GRADIENT_BITS)
    # It is never zero, or a rate that magnifies any error would seem to rest at the minimum.
    return lambda gradient: (np.rint(gradient / grid) + 0.25) * grid


def _reach_and_slope(setup: Setup) -> tuple[Array, Array]:
    """For each parameter: how far it has to go, and how steep the cost can be on the way."""
    problem, w = setup.problem.sample, setup.origin
    minimum = problem.solution.nearest(w)
    reach = problem.scale(w) if minimum is None else np.maximum(problem.scale(minimum), np.abs(minimum - w))
    if len(w) > 500:  # a Hessian would cost more than the trials
        return reach, np.full(len(w), np.abs(problem.gradient(w) * reach).max()) / reach
    return reach, np.abs(problem.gradient(w)) + np.abs(problem.hessian(w)) @ reach
