"""What can be measured of a run: by theory where it holds, and else by looking past the last frame."""

from functools import cached_property

import numpy as np

from gdanim.arrays import Array
from gdanim.fit.descent.loop import Descent, Trajectory
from gdanim.fit.optimum.minimise import Bottom, search_from
from gdanim.fit.problem.base import Problem
from gdanim.fit.verdict import arrival, digits, motion, stability
from gdanim.fit.verdict.arrival import PLAIN, SEEN

LOOK_AHEAD = (300, 2000)  # steps: as many again as were shown, within these
FORGETTING = 3000  # steps in which an adaptive optimizer forgets its first gradients, and may start to tremble
LOOK_WORK = 30_000_000  # steps × rows, past which the look is shorter
RESTING = 1e-9  # of the problem's scale
CLOSING = 0.7  # a mean squared distance that falls to this in a quarter of the run is still falling
SPENT = 0.002  # of its highest rate: a schedule that has come down to this takes a run no further
FEWEST_STEPS = 12  # in which hovering can be told from a swing


class Symptoms:
    """Each is measured once, when it is first asked for."""

    def __init__(self, descent: Descent, steps: int, look_ahead: bool = True) -> None:
        self.descent, self.steps, self._look_ahead = descent, steps, look_ahead
        self.setup = descent.setup
        self.problem: Problem = descent.setup.problem
        self.shown = descent.until(steps)

    # Theory

    @cached_property
    def growth(self) -> float | None:
        return stability.growth(self.setup, self.shown.path[-1])

    @property
    def unstable(self) -> bool:
        return self.growth is not None and self.growth > 1 + stability.ROUNDING

    @property
    def stable(self) -> bool:
        return self.growth is not None and self.growth < 1 - stability.ROUNDING and not self.setup.noisy

    # The longer look

    @cached_property
    def future(self) -> Trajectory:
        """The run from its start, and on past the last frame."""
        if not (self._look_ahead and self.descent.open_ended) or self.shown.cut_short or self.stable or self.unstable:
            return self.shown
        more = int(np.clip(self.steps, *LOOK_AHEAD))
        if self.setup.bounded and not self.problem.has_countless_minima:
            more = max(more, FORGETTING - self.steps)
        return self.descent.until(self.steps + min(more, max(LOOK_WORK // self.problem.work, 2 * FEWEST_STEPS)))

    @cached_property
    def bottom(self) -> Bottom | None:
        """Where the valley that it ends in leads. A run that blows up is judged against the one that it left."""
        problem, solution, path, costs = self.problem, self.problem.solution, self.future.path, self.future.costs
        w = path[-1] if costs[-1] <= costs[0] else path[costs.argmin()]
        known = solution.nearest(w)
        if solution.no_optimum == "separated":  # the gradient is zero just when no row is wrong
            return None if problem.gradient(last := self.shown.path[-1]).any() else Bottom(last, "minimum")
        if solution.convex:
            return None if known is None else Bottom(known, "minimum")
        if problem.has_countless_minima:
            return Bottom(w, "minimum") if self._slope_vanished(1e-6) else None
        is_checked = not (problem.rows and solution.no_optimum)  # a search's tie may be no minimum at all
        if known is not None and is_checked and arrival.distances(problem, w, known) < SEEN:
            return Bottom(known, "minimum")
        bottom = search_from(problem, w)
        known = solution.nearest(bottom.w)
        if known is not None and is_checked and arrival.distances(problem, bottom.w, known) < digits.TOLERANCE:
            return Bottom(known, "minimum")
        return bottom

    @property
    def minimum(self) -> Array | None:
        return self.bottom.w if self.bottom and self.bottom.kind == "minimum" else None

    @property
    def has_no_end(self) -> bool:
        """Whether its fit gets better for as long as its parameters grow."""
        reason = self.problem.solution.no_optimum
        return reason == "separable" or (reason == "tied" and self.bottom is not None and self.bottom.kind == "far")

    def _leads_to(self, kind: str) -> bool:
        """Of a function only: the cost of a table never falls below zero, and its plateaus mislead a search."""
        return bool(not self.problem.rows and self._look_ahead and self.bottom and self.bottom.kind == kind)

    # Arrival

    @cached_property
    def _left(self) -> Array:
        """At each point of the longer look. All of the way, if no minimum is known."""
        path = self.future.path
        return np.ones(len(path)) if self.minimum is None else arrival.left(self.problem, path, self.minimum)

    @cached_property
    def left(self) -> float:
        """The share of the way that is left in the last frame."""
        ends = self.shown.path[[0, -1]]
        return 1.0 if self.minimum is None else float(arrival.left(self.problem, ends, self.minimum)[-1])

    @property
    def arrived(self) -> bool:
        return self.left <= SEEN or self.converged

    @cached_property
    def converged(self) -> bool:
        w, cost = self.shown.path[-1], self.shown.costs[-1]
        return self.minimum is not None and digits.is_converged(self.problem, w, cost, self.minimum)

    @cached_property
    def levels_off(self) -> bool:
        """With no minimum to come to rest in, the fit has moved, and as many steps again would change nothing plain."""
        problem, last = self.problem, len(self.shown.path) - 1
        if not (problem.has_countless_minima or problem.kinked):
            return False
        path = self.future.path
        other = path[min(2 * last, len(path) - 1)] if len(path) > last + 1 else path[last // 2]
        come, to_come = problem.fit_gaps(np.array([path[0], other]), path[last])
        return bool(to_come < PLAIN * min(come, 1) and (problem.has_countless_minima or self.left < 2 * PLAIN))

    # Ways to go wrong

    @cached_property
    def diverges(self) -> bool:
        future = self.future
        if self.unstable or self.stable:
            return self.unstable
        if future.cut_short:
            return motion.climbs(future.costs, noisy=True) or (self._overflows and not self._falls_for_ever(future))
        return self._climbs(future)

    @property
    def leaves_domain(self) -> bool:
        return not self._overflows if self.future.cut_short else self._leads_to("edge")

    @cached_property
    def escapes(self) -> bool:
        """Down a slope with no bottom."""
        return self._falls_for_ever(self.future) or (self._leads_to("far") and not (self.stalls or self.wanders))

    @cached_property
    def stalls(self) -> bool:
        """It comes to rest, and not at a minimum."""
        path, costs, optimizer = self.future.path, self.future.costs, self.setup.optimizer
        if self.stable or self._left[-1] <= SEEN:
            return False
        if self.setup.settings.get("weight_decay"):  # it holds the run off the minimum, where Adam creeps on for ever
            return bool(np.ptp(self._left[len(path) // 2 :]) < self._left[-1] / 10)
        if optimizer and (optimizer.usual_rate or not optimizer.takes_rate) and len(path) > 2:
            return bool((np.abs(path[-1] - path[-2]) <= RESTING * self.problem.scale(path[-1])).all())
        if self.problem.solution.convex or self.setup.noisy:
            return False
        level = np.ptp(costs[len(costs) // 2 :]) <= 1e-4 * abs(costs[-1]) + 1e-10 * np.ptp(costs)
        if level and self._slope_vanished(1e-4):
            return self.minimum is None or np.linalg.eigvalsh(self.problem.hessian(path[-1]))[0] <= 0
        return self._leads_to("level")

    @cached_property
    def wanders(self) -> bool:
        """It has come as near as it will, and goes on moving to and fro for all to see."""
        path, setup = self.future.path, self.setup
        if self.stable or self.problem.solution.no_optimum == "separated":
            return False
        if self.growth is not None and not setup.noisy:
            return True
        if len(path) <= FEWEST_STEPS:
            return motion.flips(path)
        half = len(path) // 2
        centre = path[half:].mean(axis=0) if self.minimum is None else self.minimum
        offsets = (path - centre) / self.problem.scale(centre)
        earlier, late = np.array_split(offsets[half:], 2)
        late_radius = np.linalg.norm(late, axis=1).max()
        if np.ptp(late, axis=0).max() <= RESTING * max(float(np.linalg.norm(offsets[0])), 1):
            return False
        if setup.noisy and setup.schedule is None and self.left <= SEEN:
            return True
        if (self._left[half:] <= SEEN).all():
            return False
        still_closing_in = np.linalg.norm(offsets[len(self.shown.path) - 1]) > 3 * late_radius and self.left > SEEN
        if setup.bounded and self._left[:half].min() <= SEEN:  # it was there, and did not stay
            return not still_closing_in
        return not still_closing_in and motion.to_and_fro(late) and self._keeps_swinging(earlier, late)

    def _keeps_swinging(self, earlier: Array, late: Array) -> bool:
        """By the offsets from the centre in the last two quarters of its steps, and by theory where that holds."""
        setup, costs = self.setup, self.future.costs[len(self.future.costs) // 2 :]
        growth = None if self.minimum is None else stability.growth_near(setup, self.minimum)
        fading = (np.diff(motion.peaks(costs)) < 0).all()
        if growth is not None and (growth > 1 or fading):
            return growth > 1
        earlier_cost, late_cost = (part.mean() for part in np.array_split(costs, 2))
        if self.problem.has_countless_minima:  # it drifts along a valley that has no one bottom
            return bool(late_cost >= earlier_cost)
        circles = self.minimum is not None and np.linalg.norm(late.mean(axis=0)) < 2 * np.linalg.norm(late.std(axis=0))
        if circles and setup.noisy and setup.schedule is None:
            return True
        closing = np.square(late).mean() < CLOSING * np.square(earlier).mean()
        return bool(not closing and (circles or late_cost >= earlier_cost))

    @property
    def stays_high(self) -> bool:
        """Its late costs are over half way up from the minimum to the start."""
        costs = self.future.costs
        if self.minimum is None:
            floor = costs.min()
        elif self.setup.noisy and arrival.distances(self.problem, self.future.path[-1], self.minimum) < 0.5:
            return False  # noise jitters about the minimum even from a start that is on it
        else:
            floor = self.problem.cost(self.minimum)
        return bool(costs[-len(costs) // 4 :].mean() - floor >= 0.5 * (costs[0] - floor))

    @cached_property
    def overshoots(self) -> bool:
        return not self.setup.noisy and motion.overshoots(self.shown.path, self.shown.costs)

    @property
    def goes_no_further(self) -> bool:
        """`tol` has stopped it, or its schedule has run out."""
        if self.setup.settings.get("tol") and len(self.shown.path) <= self.steps:
            return True
        rates = self.shown.rates
        return self.setup.schedule is not None and bool(rates[-1] < SPENT * np.nanmax(rates))

    @property
    def visibly_gone(self) -> bool:
        """The frames themselves show it running away."""
        shown = self.shown
        return self.unstable or shown.cut_short or self._climbs(shown) or self._falls_for_ever(shown)

    @property
    def _overflows(self) -> bool:
        """It was cut short by the size of its numbers, and not by the edge of a domain."""
        beyond = self.future.rates[-1] == np.inf and self.bottom is not None and self.bottom.kind == "far"
        return bool(self.problem.is_defined_everywhere or beyond or self._ends_far_out(self.future.path))

    def _ends_far_out(self, path: Array) -> bool:
        return bool(np.abs(path[-1]).max() >= 1e6 * max(self.problem.scale(path[0]).max(), np.abs(path[0]).max()))

    def _climbs(self, trajectory: Trajectory) -> bool:
        """Where the slope or the step has a bound, a run may bounce high, but cannot grow without limit."""
        setup, problem = self.setup, self.problem
        follows_the_slope = setup.optimizer is not None and setup.optimizer.recurrence is not None
        is_bounded = setup.bounded or (follows_the_slope and problem.slope_has_a_bound(setup.lr or 0))
        if is_bounded and problem.rows and problem.solution.convex:
            return False
        is_flung_out = self._ends_far_out(trajectory.path) and trajectory.costs[-1] > 1e3 * abs(trajectory.costs[0])
        return bool(is_flung_out) or motion.climbs(trajectory.costs, noisy=setup.noisy or setup.bounded)

    def _falls_for_ever(self, trajectory: Trajectory) -> bool:
        path, costs = trajectory.path, trajectory.costs
        if self.problem.rows or self.minimum is not None:
            return False
        if trajectory.cut_short:
            return self._overflows and costs[-1] <= costs[0]
        return motion.runs_downhill(path, costs, self.problem.scale(path[0]))

    def _slope_vanished(self, share: float) -> bool:
        path = self.future.path
        first, last = np.abs(self.problem.gradient(path[[0, -1]]) * self.problem.scale(path[-1])).max(axis=1)
        return bool(last <= max(share * first, RESTING * abs(self.future.costs[-1])))
