"""The scaling and the start of a fit, when no rate is given: plainly wrong at first, and able to arrive."""

import math
from collections.abc import Sequence

from gdanim.fit.descent.optimizers import REPLAY
from gdanim.fit.descent.setup import Setup
from gdanim.fit.optimum.conditioning import CRAWL, ENDLESS, plain_steps, slant, whitened_steps
from gdanim.fit.optimum.tables import Solver
from gdanim.fit.problem.scaling import SCALINGS
from gdanim.fit.problem.task import SAMPLE_ROWS
from gdanim.fit.verdict.arrival import PLAIN
from gdanim.fit.verdict.symptoms import Symptoms
from gdanim.lessons.picks.length import enough_steps
from gdanim.lessons.picks.picker import Picker
from gdanim.lessons.problems import can_start
from gdanim.options.settings import Request
from gdanim.options.values import Start

QUICK = 200  # steps, worth waiting for where each is costly or the valley is not the point
HOPELESS = 100_000  # steps. Whitening that would take so many is tried last.
MOST_STARTS = 5  # that are tried under each scaling
SLANTED = 0.6  # with less, a valley comes of the units alone, and a map draws it as a round bowl
TAME_Y = 4  # a network fits a y of about this size and spread as it is
WRONG = 0.45  # of the spread of y: a start that is this far from the best fit is visibly off the data


def outsets(requests: Sequence[Request], picker: Picker, patience: float = CRAWL) -> list[Request]:
    """Runs that are compared descend alike where they can: under one scaling, and each model from one start.

    A valley is kept if plain descent gets through it in about `patience` steps, because it is what there is to see.
    """
    solvers = [None if request["optimizer"] == REPLAY else picker.problems.solver(request) for request in requests]
    if any(request["batch"] != "all" for request in requests):  # its noise would swing far up a valley's steep sides
        patience = QUICK
    chosen: dict[tuple[Solver, str], Request] = {}
    for request, solver in zip(requests, solvers, strict=True):
        if solver and (solver, request["scale"]) not in chosen:
            chosen[solver, request["scale"]] = _outset(request, solver, picker, patience)
    picked = [each["scale"] for (solver, asked), each in chosen.items() if asked == "auto" and solver.task.model.linear]
    strongest = max(picked, key=SCALINGS.index, default="off")
    starts = {solver.task.model.name: each["start"] for (solver, _), each in chosen.items()}

    def alike(request: Request, solver: Solver) -> Request:
        can_share = request["scale"] == "auto" and solver.task.model.linear and strongest in solver.scalings
        scale = strongest if can_share else chosen[solver, request["scale"]]["scale"]
        return request | {"scale": scale, "start": request["start"] or starts[solver.task.model.name]}

    return [alike(request, solver) if solver else request for request, solver in zip(requests, solvers, strict=True)]


def _outset(request: Request, solver: Solver, picker: Picker, patience: float) -> Request:
    """The first that arrives or, if none does, the one that gets lowest."""

    def trial(choice: Request) -> Setup:
        return picker.problems.unchecked_setup(choice | {"batch": "all", "noise": 0}).on_sample

    def wait(start: Start | None) -> float:
        """Any that is quick will do, so those keep their order."""
        setup = trial(request | {"scale": "whiten", "start": start})
        return max(whitened_steps(setup.problem, setup.origin), QUICK)

    def under(scaling: str) -> list[Start | None]:
        """Whitening suits only the valley of the optimum, and the documented start may be anywhere."""
        return sorted(filter(None, starts), key=wait) if scaling == "whiten" and len(starts) > 1 else starts

    scalings = _scalings(solver, patience) if request["scale"] == "auto" else [request["scale"]]
    starts = [request["start"]] if request["start"] else wrong_starts(solver)
    if "whiten" in scalings[:-1] and HOPELESS < min(map(wait, filter(None, starts)), default=0) < math.inf:
        scalings.sort(key=lambda scaling: scaling == "whiten")
    choices = [request | {"scale": each, "start": start} for each in scalings for start in under(each)[:MOST_STARTS]]
    if None not in starts and not request["start"]:  # Newton's method, for one, may not survive a wrong start
        choices.append(request | {"scale": scalings[0]})
    possible = [choice for choice in choices if can_start(trial(choice))] or choices[:1]
    if len(possible) == 1 or solver.task.reducible or solver.task.loss.margin is not None:
        return possible[0]
    ends = []
    for choice in possible:
        run = _rehearsed(trial(choice), picker)
        # Classes pull far harder at the start than near the minimum, so a rate that suits the end may zigzag at first.
        zigzags = solver.task.loss.link.of_classes and run.setup.plain and choice["scale"] == "off" and run.overshoots
        if _arrives(run) and not zigzags:
            return choice
        ends.append(float(f"{run.shown.costs[-1]:.2g}"))
    return possible[ends.index(min(ends))]


def _scalings(solver: Solver, patience: float) -> list[str]:
    """From the mildest that is worth a trial. A formula's valley may bend so that whitening fails, as on years."""
    task, (*milder, strongest) = solver.task, solver.scalings
    if solver.pose("on" if task.model.linear else "off").has_countless_minima:
        tame = 1 / TAME_Y < task.reach < TAME_Y and abs(task.y.mean()) < TAME_Y
        return ["on" if tame or not task.loss.link.is_identity else "whiten"]
    if task.loss.margin is not None and task.model.linear:  # it has no curvature to tell a valley by
        return ["on"]
    is_costly = not task.reducible and (len(task.training) > SAMPLE_ROWS or task.kinked or len(task.model.weights) > 3)

    def is_worth_a_trial(scaling: str) -> bool:
        problem = solver.pose(scaling)
        if scaling == "on" and task.loss.link.of_classes:  # the boundary is in place long before the weights are
            return True
        if not task.model.linear and problem.solution.no_optimum:  # there is no one bowl to make round
            return plain_steps(problem) > ENDLESS or plain_steps(problem) <= patience
        steps = plain_steps(problem)
        if steps > QUICK and problem.quadratic and len(problem.parameters) == 2 and slant(problem) < SLANTED:
            return False
        return steps <= (QUICK if is_costly else patience if scaling == "off" else CRAWL)

    return list(dict.fromkeys([*filter(is_worth_a_trial, milder), strongest, *([] if task.model.linear else milder)]))


def wrong_starts(solver: Solver) -> list[Start | None]:
    """The model's own, where they are visibly off the data. None stands for the documented start."""
    task, problem = solver.task, solver.pose("off")
    best = problem.solution.minima[0] if problem.solution.minima else None
    starts = task.model.wrong_starts(task.features[task.sample], task.y[task.sample], task.loss.link, best)
    if best is not None and len(starts) > 1:
        # One that is far out of the picture teaches nothing either.
        starts = [w for w in starts if WRONG <= problem.fit_gaps(w, best) <= 10 * WRONG] or starts
    return [None if (w == problem.start).all() else tuple(w.tolist()) for w in starts] or [None]


def _rehearsed(setup: Setup, picker: Picker) -> Symptoms:
    takes_rate = setup.optimizer is not None and setup.optimizer.takes_rate
    descent = picker.rehearsal(setup.but(lr=picker.good(setup) if takes_rate else None))
    return Symptoms(descent, enough_steps([descent]), look_ahead=False)


def _arrives(run: Symptoms) -> bool:
    """At the best fit that is known. Where that is no one point, the curve only has to look the same."""
    problem, solution = run.problem, run.problem.solution
    if solution.no_optimum == "separable":  # it never does, but a bent boundary should find its way between the rows
        return bool(problem.shows_parameters or run.shown.costs[-1] < PLAIN / 2)
    if not solution.minima:
        return run.arrived
    gap = problem.fit_gaps(run.shown.path[-1], solution.minima[0])
    has_no_rest = solution.no_optimum and run.minimum is None
    return bool(gap < (3 if has_no_rest else 1) * PLAIN and (run.arrived or run.levels_off or has_no_rest))
