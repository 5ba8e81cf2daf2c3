"""What can be measured of a run: by theory where it holds, and else by looking past the last frame."""

from functools import cached_property

import numpy as np

from gdanim.fit import arrival, motion, stability
from gdanim.fit.arrays import Array
from gdanim.fit.descent import Descent, Trajectory
from gdanim.fit.minimise import Bottom, search_from
from gdanim.fit.models import Network

LOOK_AHEAD = (300, 2000)  # steps: as many again as were shown, within these
LOOK_WORK = 30_000_000  # steps × rows, past which the look is shorter
RESTING = 1e-9  # of the problem's scale
UNSEEN = 0.003  # of the way: an adaptive optimizer always trembles, and this little does not show
CLOSING = 0.7  # a mean squared distance that falls to this in a quarter of the run is still falling
NO_BETTER = 0.99  # of the cost a quarter of the run ago
SPENT = 0.002  # of its highest rate: a schedule that has come down to this takes a run no further
FEWEST_STEPS = 12  # in which hovering can be told from a swing


class Symptoms:
    """Each is measured once, when it is first asked for."""

    def __init__(self, descent: Descent, steps: int, look_ahead: bool = True) -> None:
        self.descent, self.steps, self._look_ahead = descent, steps, look_ahead
        self.setup, self.problem = descent.setup, descent.setup.problem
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
        more = min(int(np.clip(self.steps, *LOOK_AHEAD)), max(LOOK_WORK // self.problem.work, 2 * FEWEST_STEPS))
        return self.descent.until(self.steps + more)

    @cached_property
    def bottom(self) -> Bottom | None:
        """Where the valley that it ends in leads. A run that blows up is judged against the one that it left."""
        problem, path, costs = self.problem, self.future.path, self.future.costs
        w = path[-1] if costs[-1] <= costs[0] else path[costs.argmin()]
        solution, known = problem.solution, arrival.known_minimum(problem, w)
        if known is not None and solution.convex:
            return Bottom(known, "minimum")
        sure = problem.function or not solution.no_optimum
        if known is not None and sure and arrival.distances(problem, w, known) < arrival.NEARBY:
            return Bottom(known, "minimum")
        if self._is_network:  # too many minima to search among
            return Bottom(w, "minimum") if self._slope_vanished(1e-6) else None
        if solution.convex:
            return None
        bottom = search_from(problem, w)
        known = arrival.known_minimum(problem, bottom.w)
        if known is not None and problem.function and arrival.distances(problem, bottom.w, known) < arrival.TOLERANCE:
            return Bottom(known, "minimum")
        return bottom

    @property
    def minimum(self) -> Array | None:
        return self.bottom.w if self.bottom and self.bottom.kind == "minimum" else None

    def _leads_to(self, kind: str) -> bool:
        """Of a function only: the cost of a table never falls below zero, and its plateaus mislead a search."""
        return bool(self.problem.function and self._look_ahead and self.bottom and self.bottom.kind == kind)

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
        if self.stable or (self.minimum is not None and arrival.in_sight(self.problem, path, self.minimum)[-1]):
            return False
        if optimizer and (optimizer.usual_rate or not optimizer.takes_rate) and len(path) > 2:
            return bool((np.abs(path[-1] - path[-2]) <= RESTING * self.problem.scale(path[-1])).all())
        if self.problem.solution.convex or self.setup.noisy:
            return False
        level = np.ptp(costs[len(costs) // 2 :]) <= 1e-4 * abs(costs[-1]) + 1e-10 * np.ptp(costs)
        curves_up = self.minimum is not None and np.linalg.eigvalsh(self.problem.hessian(path[-1]))[0] > 0
        return bool((level and self._slope_vanished(1e-4) and not curves_up) or self._leads_to("level"))

    @cached_property
    def wanders(self) -> bool:
        """It has come as near as it will, and goes on moving to and fro."""
        path, setup = self.future.path, self.setup
        if self.stable:
            return False
        if self.growth is not None and not setup.noisy:
            return True
        if len(path) <= FEWEST_STEPS:
            return motion.flips(path)
        centre = path[len(path) // 2 :].mean(axis=0) if self.minimum is None else self.minimum
        offsets = (path - centre) / self.problem.scale(centre)
        earlier, late = np.array_split(offsets[len(path) // 2 :], 2)
        start_distance, shown_distance = np.linalg.norm(offsets[[0, len(self.shown.path) - 1]], axis=1)
        late_radius = np.linalg.norm(late, axis=1).max()
        if self._is_at_rest(late_radius, start_distance):
            return False
        if setup.noisy and setup.schedule is None and self.in_sight:
            return True
        still_closing_in = shown_distance > 3 * late_radius and not self.in_sight
        return not still_closing_in and motion.to_and_fro(late) and self._keeps_swinging(earlier, late)

    def _is_at_rest(self, late_radius: float, start_distance: float) -> bool:
        """An optimizer with bounded steps trembles for ever, which counts only if it can be seen."""
        setup = self.setup
        trembles = setup.optimizer and setup.optimizer.bounded and self.problem.smooth and not setup.noisy
        unseen = trembles and late_radius <= min(UNSEEN * start_distance, arrival.VISIBLE)
        return bool(late_radius <= RESTING * max(start_distance, 1) or unseen)

    def _keeps_swinging(self, earlier: Array, late: Array) -> bool:
        """By the offsets from the centre in the last two quarters of its steps, and by theory where that holds."""
        setup, costs = self.setup, self.future.costs[len(self.future.costs) // 2 :]
        growth = None if self.minimum is None else stability.growth_near(setup, self.minimum)
        fading = (np.diff(motion.peaks(costs)) < 0).all()
        if growth is not None and (growth > 1 or fading):
            return growth > 1
        earlier_cost, late_cost = (part.mean() for part in np.array_split(costs, 2))
        if self._is_network:  # it drifts along a valley that has no one bottom, so only its cost tells
            return bool(late_cost > NO_BETTER * earlier_cost)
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

    # Where the last frame stands

    @cached_property
    def left(self) -> float:
        """The share of the way that is left; all of it if no minimum is known."""
        ends = self.shown.path[[0, -1]]
        return 1.0 if self.minimum is None else float(arrival.remaining(self.problem, ends, self.minimum)[-1])

    @cached_property
    def in_sight(self) -> bool:
        ends = self.shown.path[[0, -1]]
        if arrival.has_learned(self.problem, self.shown.costs)[-1]:
            return True
        return self.minimum is not None and (bool(arrival.in_sight(self.problem, ends, self.minimum)[-1]) or self.exact)

    @cached_property
    def exact(self) -> bool:
        """Within 0.1% of the minimum."""
        problem, minimum = self.problem, self.minimum
        if minimum is None or not arrival.at_minimum(problem, self.shown.path[-1], minimum):
            return False
        return arrival.at_the_bottom(problem, self.shown.costs[-1], minimum)

    @cached_property
    def overshoots(self) -> bool:
        return not self.setup.noisy and motion.overshoots(self.shown.path, self.shown.costs)

    @property
    def rate_is_spent(self) -> bool:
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
        path, everywhere = self.future.path, self.problem.solution.convex or self._is_network
        beyond = self.future.rates[-1] == np.inf and self.bottom is not None and self.bottom.kind == "far"
        return bool(everywhere or beyond or np.abs(path[-1]).max() >= 1e6 * self.problem.scale(path[0]).max())

    @property
    def _is_network(self) -> bool:
        return self.problem.task is not None and isinstance(self.problem.task.model, Network)

    def _climbs(self, trajectory: Trajectory) -> bool:
        """Where the slope or the step has a bound, a run may bounce high, but cannot grow without limit."""
        optimizer, task = self.setup.optimizer, self.problem.task
        if optimizer and not optimizer.custom and task and self.problem.solution.convex:
            penalty_is_stable = (self.setup.lr or 0) * task.penalty.l2 < 1
            if optimizer.bounded or (optimizer.recurrence and task.loss.square is None and penalty_is_stable):
                return False
        return motion.climbs(trajectory.costs, noisy=self.setup.noisy or bool(optimizer and optimizer.bounded))

    def _falls_for_ever(self, trajectory: Trajectory) -> bool:
        path, costs = trajectory.path, trajectory.costs
        if self.problem.task or self.minimum is not None:
            return False
        if trajectory.cut_short:
            return self._overflows and costs[-1] <= costs[0]
        return motion.runs_downhill(path, costs, self.problem.scale(path[0]))

    def _slope_vanished(self, share: float) -> bool:
        path = self.future.path
        first, last = np.abs(self.problem.gradient(path[[0, -1]]) * self.problem.scale(path[-1])).max(axis=1)
        return bool(last <= max(share * first, RESTING * abs(self.future.costs[-1])))
