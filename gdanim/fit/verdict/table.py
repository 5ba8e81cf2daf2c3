"""Name what a run does, from its symptoms, by one ordered table."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

from gdanim.fit.descent.loop import Descent
from gdanim.fit.descent.setup import Setup
from gdanim.fit.optimum.conditioning import CRAWL, plain_steps
from gdanim.fit.optimum.functions import lowest_around
from gdanim.fit.verdict.arrival import PLAIN
from gdanim.fit.verdict.symptoms import Symptoms

MUCH_LARGER = 5  # times the rate
FAIR_TRIAL = 50  # steps in which a larger rate can show that it is better


class Verdict(StrEnum):
    """The values are the words of the summary and the frame data. Each language has its own for the picture."""

    CONVERGES = "converges"
    OVERSHOOTS = "overshoots but converges"
    LOCAL_MINIMUM = "converges to a local minimum"
    LEVELS_OFF = "levels off"
    TOO_SMALL = "too small"
    CRAWLS = "crawls"
    NOT_THERE_YET = "not there yet"
    HOVERS = "hovers"
    NEVER_SETTLES = "never settles"
    STALLS = "stalls short of a minimum"
    NEVER_ARRIVES = "never arrives"
    DIVERGES = "diverges"
    RUNS_DOWNHILL = "runs off downhill"
    LEAVES_DOMAIN = "leaves the domain"
    # A lesson concludes these, from the held-out rows.
    FITS_BEST = "fits best"
    UNDERFITS = "underfits"
    OVERFITS = "overfits"


ARRIVED = (Verdict.CONVERGES, Verdict.OVERSHOOTS, Verdict.LOCAL_MINIMUM, Verdict.LEVELS_OFF)
SLOW = (Verdict.TOO_SMALL, Verdict.CRAWLS, Verdict.NOT_THERE_YET)
GONE = (Verdict.DIVERGES, Verdict.RUNS_DOWNHILL, Verdict.LEAVES_DOMAIN)


class Context(NamedTuple):
    """What a run is judged beside."""

    runs: Sequence[Symptoms]
    good_rate: Callable[[Setup], float]
    may_blame_rate: bool  # not where the runs differ in something else, which the words would seem to be about


def _may_not_be_the_lowest(run: Symptoms, context: Context) -> bool:
    problem, solution = run.problem, run.problem.solution
    if run.minimum is None or solution.convex:
        return False
    if solution.no_optimum == "unsure":
        return True
    own = float(problem.cost(run.minimum))
    peers = [other.minimum for other in context.runs if other.problem is problem and other.arrived]
    lowest = lowest_around(problem, run.minimum) if solution.lowest is None else solution.lowest
    lowest = min([lowest, *(float(problem.cost(w)) for w in peers if w is not None)])
    return bool(own - lowest > 1e-4 * abs(own) + 1e-9 * abs(run.shown.costs[0] - own))


def _too_small(run: Symptoms, context: Context) -> bool:
    """It is plainly short of its minimum, and a much larger rate does better."""
    setup = run.setup
    if setup.lr is None or not context.may_blame_rate or run.left <= PLAIN or run.overshoots:
        return False
    if run.minimum is None and not run.problem.rows:
        return False
    if setup.optimizer and setup.optimizer.custom:  # the user's code is not run at rates that nobody asked for
        alike = [other for other in context.runs if other.setup.optimizer == setup.optimizer and other.arrived]
        return any((other.setup.lr or 0) >= MUCH_LARGER * setup.lr for other in alike)
    if setup.lr >= (good := context.good_rate(setup)):
        return False
    steps = max(run.steps, FAIR_TRIAL) if run.descent.open_ended else run.steps
    fast = Symptoms(Descent(setup.but(lr=max(good, MUCH_LARGER * setup.lr))), steps, look_ahead=False)
    if fast.diverges or fast.shown.cut_short or (fast.wanders and not setup.noisy):
        return False
    # With no minimum to be short of, the cost has to show it.
    return bool(fast.shown.costs[-1] < run.descent.until(steps).costs[-1] / (2 if run.minimum is None else 1))


def _never_arrives(run: Symptoms, context: Context) -> bool:
    return run.problem.solution.no_optimum == "inseparable" or (run.has_no_end and not _too_small(run, context))


def _crawls(run: Symptoms, context: Context) -> bool:
    """Along a valley that scaling would make round."""
    problem = run.problem
    if not (run.setup.plain and problem.rows) or run.minimum is None or problem.scaling == "whiten":
        return False
    outrun = not problem.scaled and any(other.problem.scaled and other.arrived for other in context.runs)
    return outrun or plain_steps(problem) > CRAWL


RULES: tuple[tuple[Verdict, Callable[[Symptoms, Context], bool]], ...] = (
    (Verdict.DIVERGES, lambda run, _: run.diverges),
    (Verdict.LEAVES_DOMAIN, lambda run, _: run.leaves_domain),
    (Verdict.RUNS_DOWNHILL, lambda run, _: run.escapes),
    (Verdict.NEVER_ARRIVES, _never_arrives),
    (Verdict.CONVERGES, lambda run, _: run.problem.solution.no_optimum == "separated" and run.converged),
    (Verdict.NEVER_SETTLES, lambda run, _: run.wanders and run.stays_high),
    (Verdict.LEVELS_OFF, lambda run, _: run.levels_off and (run.problem.kinked or not run.converged)),
    (Verdict.HOVERS, lambda run, _: run.wanders),
    (Verdict.STALLS, lambda run, _: run.stalls),
    (Verdict.LOCAL_MINIMUM, lambda run, context: run.arrived and _may_not_be_the_lowest(run, context)),
    (Verdict.OVERSHOOTS, lambda run, _: run.arrived and run.overshoots),
    (Verdict.CONVERGES, lambda run, _: run.arrived),
    (Verdict.TOO_SMALL, _too_small),
    (Verdict.CRAWLS, _crawls),
    (Verdict.STALLS, lambda run, _: run.goes_no_further),
)


def judge(run: Symptoms, context: Context) -> Verdict:
    return next((verdict for verdict, applies in RULES if applies(run, context)), Verdict.NOT_THERE_YET)


def status(run: Symptoms, verdict: Verdict | None) -> str:
    """Unlike the verdict, it judges the last frame."""
    if verdict in GONE and run.visibly_gone:
        return "diverged"
    return "converged" if run.converged else "unfinished"
