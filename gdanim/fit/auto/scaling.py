"""The scaling, and for a formula the start, from which a fit arrives when no rate is given."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdanim.fit.arrays import Array
from gdanim.fit.auto.length import enough_steps
from gdanim.fit.auto.picker import Picker
from gdanim.fit.auto.start import crosswise_start, near_starts
from gdanim.fit.conditioning import CRAWL, WORTH_SCALING, plain_steps, scalings_after
from gdanim.fit.models import Linear, Network, Typed
from gdanim.fit.problem import SAMPLE_ROWS, Problem
from gdanim.fit.setup import Setup
from gdanim.fit.symptoms import Symptoms
from gdanim.fit.task import Task

QUICK = 200  # steps, worth waiting for where each is costly
EASY_STEPS = 1500  # steps: a convex fit that needs fewer arrives without a trial
HOPELESS = 30_000  # steps of plain descent; ten times as many with momentum
TAME_Y = 4  # a network fits a y of about this size and spread as it is

Choice = tuple[str, Array | None]  # a scaling, and a start if one is picked


def choose(
    task: Task, scaling: str, open_start: bool, setup_for: Callable[[Problem, Array | None], Setup], picker: Picker
) -> Choice:
    """The mildest choice that arrives or, if none does, the one that gets lowest. `scaling` may be `auto`."""
    if isinstance(task.model, Network):
        return _for_a_network(task) if scaling == "auto" else scaling, None
    tried: list[tuple[float, Choice]] = []
    scalings = _scalings(task) if scaling == "auto" else [scaling]
    choices = list(_with_starts(task, scalings, open_start))
    if scaling == "auto" and open_start and task.data.y.classes and isinstance(task.model, Linear):
        choices = [(name, crosswise_start(task, task.model) if name == "whiten" else None) for name in scalings]
    for choice in choices:
        problem, is_last = task.pose(choice[0]), choice is choices[-1]
        if is_last and not tried:
            return choice
        setup = replace(setup_for(problem, choice[1]), batch=None, noise=0, schedule=None)
        if not is_last and _hopeless(setup):
            continue
        if _sure(problem):
            return choice
        assert setup.optimizer is not None
        sample = replace(setup, problem=problem.sketch, lr=picker.good(setup) if setup.optimizer.takes_rate else None)
        descent = picker.rehearsal(sample)
        run = Symptoms(descent, enough_steps([descent]), look_ahead=False)
        if _arrives(run):
            return choice
        tried.append((float(run.shown.costs[-1]), choice))
    return min(tried, key=lambda trial: float(f"{trial[0]:.2g}"))[1]


def _scalings(task: Task) -> Sequence[str]:
    """From the mildest that is worth a trial."""
    first = task.pose("on" if task.penalty and isinstance(task.model, Linear) else "off")
    scalings = [first.scaling, *scalings_after(first)]
    model = task.model
    if not isinstance(model, Linear):
        return scalings
    while len(scalings) > 1 and _worth_skipping(task, model, *scalings[:2]):
        scalings.pop(0)
    return scalings


def _worth_skipping(task: Task, model: Linear, scaling: str, stronger: str) -> bool:
    """A long valley that descent can still follow is left as it is, because it is what there is to see."""
    problem = task.pose(scaling)
    is_straight = model.heads == 1 and model.powers.sum(axis=1).max() == 1
    cheap = task.reducible or (is_straight and task.loss.corner is None and len(task.training) <= SAMPLE_ROWS)
    if (steps := plain_steps(problem)) <= (CRAWL if cheap else QUICK):
        return False
    if stronger == "whiten" and cheap and problem.solution.minima:  # a trial tells whether it arrives
        return False
    return (stronger == "on" and not cheap) or steps > WORTH_SCALING * plain_steps(task.pose(stronger))


def _with_starts(task: Task, scalings: Sequence[str], open_start: bool) -> Iterator[Choice]:
    if not (open_start and isinstance(task.model, Typed) and task.pose("off").solution.minima):
        yield from ((scaling, None) for scaling in scalings)
        return
    if "off" in scalings:
        yield "off", None
    yield from ((scalings[-1], start) for start in near_starts(task.pose("off")))


def _for_a_network(task: Task) -> str:
    tame = 1 / TAME_Y < task.reach < TAME_Y and abs(task.y.mean()) < TAME_Y
    return "on" if task.data.y.classes or tame else "whiten"


def _hopeless(setup: Setup) -> bool:
    problem = setup.problem
    if not np.isfinite([problem.sketch.cost(setup.origin), *problem.sketch.gradient(setup.origin)]).all():
        return True
    if problem.task and problem.work > SAMPLE_ROWS and not problem.scaled and isinstance(problem.task.model, Typed):
        return plain_steps(problem) > QUICK
    return plain_steps(problem) > (HOPELESS if setup.plain else 10 * HOPELESS)


def _sure(problem: Problem) -> bool:
    solution, task = problem.solution, problem.task
    easy = solution.convex and task is not None and task.loss.corner is None and plain_steps(problem) <= EASY_STEPS
    return easy or solution.no_optimum == "separable"


def _arrives(run: Symptoms) -> bool:
    """At the lowest minimum: exactly or, where the steps never shrink, to the eye."""
    problem, optimizer = run.problem, run.setup.optimizer
    hovers = not problem.smooth or bool(problem.task and problem.task.sharp) or bool(optimizer and optimizer.bounded)
    if not (run.in_sight if hovers else run.exact) or run.minimum is None:
        return False
    lowest, rise = problem.solution.lowest, run.shown.costs[0] - run.shown.costs[-1]
    return lowest is None or bool(problem.cost(run.minimum) <= lowest * (1 + 1e-4) + 1e-15 * abs(rise))
