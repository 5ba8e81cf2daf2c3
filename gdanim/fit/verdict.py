"""Name what a run does, from its symptoms, by one ordered table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from gdanim.fit.conditioning import crawls
from gdanim.fit.descent import Descent
from gdanim.fit.setup import Setup
from gdanim.fit.symptoms import Symptoms

FAR_TO_GO = 0.1  # of the way
MUCH_LARGER = 5  # times the rate
FAIR_TRIAL = 50  # steps in which a larger rate can show that it is better


class Verdict(StrEnum):
    """The values are the words of the summary and the frame data. Each language has its own for the picture."""

    CONVERGES = "converges"
    OVERSHOOTS = "overshoots but converges"
    LOCAL_MINIMUM = "converges to a local minimum"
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


ARRIVED = (Verdict.CONVERGES, Verdict.OVERSHOOTS, Verdict.LOCAL_MINIMUM)
SLOW = (Verdict.TOO_SMALL, Verdict.CRAWLS, Verdict.NOT_THERE_YET)
GONE = (Verdict.DIVERGES, Verdict.RUNS_DOWNHILL, Verdict.LEAVES_DOMAIN)


class Context(NamedTuple):
    """What a run is judged beside."""

    runs: Sequence[Symptoms]
    good_rate: Callable[[Setup], float]


def _lower_is_known(run: Symptoms, context: Context) -> bool:
    problem = run.problem
    if run.minimum is None or problem.solution.convex:
        return False
    peers = [other for other in context.runs if other.problem is problem and other.in_sight]
    others = [float(problem.cost(other.minimum)) for other in peers if other.minimum is not None]
    own = float(problem.cost(run.minimum))
    lowest = min(others if problem.solution.lowest is None else [*others, problem.solution.lowest], default=own)
    return bool(own - lowest > 1e-4 * abs(own) + 1e-9 * abs(run.shown.costs[0] - own))


def _too_small(run: Symptoms, context: Context) -> bool:
    setup = run.setup
    # Beside runs with the same rate, these words would seem to be about what differs, such as the batch.
    one_rate = len(context.runs) > 1 and len({other.setup.lr for other in context.runs}) == 1
    if setup.lr is None or one_rate or run.minimum is None or run.left <= FAR_TO_GO or run.overshoots:
        return False
    if setup.optimizer and setup.optimizer.custom:  # the user's code is not run at rates that nobody asked for
        rates = [
            other.setup.lr or 0 for other in context.runs if other.setup.optimizer == setup.optimizer and other.in_sight
        ]
        return max(rates, default=0) >= MUCH_LARGER * setup.lr
    if setup.lr >= (good := context.good_rate(setup)):
        return False
    steps = max(run.steps, FAIR_TRIAL) if run.descent.open_ended else run.steps
    slow = Symptoms(run.descent, steps, look_ahead=False)
    fast = Symptoms(Descent(replace(setup, lr=max(good, MUCH_LARGER * setup.lr))), steps, look_ahead=False)
    if fast.diverges or fast.shown.cut_short or (fast.wanders and not fast.in_sight and not setup.noisy):
        return False
    floor = run.problem.cost(run.minimum)
    return bool(fast.left < 0.75 * slow.left or fast.shown.costs[-1] - floor < 0.5 * (slow.shown.costs[-1] - floor))


def _crawls(run: Symptoms, context: Context) -> bool:
    """Along a valley that scaling would make round."""
    if not run.setup.plain or run.problem.task is None or run.minimum is None:
        return False
    twins = [other for other in context.runs if other.problem.task is run.problem.task and other.problem.scaled]
    return (not run.problem.scaled and any(other.in_sight for other in twins)) or crawls(run.problem)


RULES: tuple[tuple[Verdict, Callable[[Symptoms, Context], bool]], ...] = (
    (Verdict.DIVERGES, lambda run, _: run.diverges),
    (Verdict.LEAVES_DOMAIN, lambda run, _: run.leaves_domain),
    (Verdict.RUNS_DOWNHILL, lambda run, _: run.escapes),
    (Verdict.NEVER_ARRIVES, lambda run, _: run.problem.solution.no_optimum == "separable"),
    (Verdict.NEVER_SETTLES, lambda run, _: run.wanders and run.stays_high),
    (Verdict.HOVERS, lambda run, _: run.wanders),
    (Verdict.STALLS, lambda run, _: run.stalls),
    (Verdict.LOCAL_MINIMUM, lambda run, context: run.in_sight and _lower_is_known(run, context)),
    (Verdict.OVERSHOOTS, lambda run, _: run.in_sight and run.overshoots),
    (Verdict.CONVERGES, lambda run, _: run.in_sight),
    (Verdict.TOO_SMALL, _too_small),
    (Verdict.CRAWLS, _crawls),
    (Verdict.STALLS, lambda run, _: run.rate_is_spent),
)


def judge(run: Symptoms, context: Context) -> Verdict:
    return next((verdict for verdict, applies in RULES if applies(run, context)), Verdict.NOT_THERE_YET)


def status(run: Symptoms, verdict: Verdict | None) -> str:
    """Unlike the verdict, it judges the last frame."""
    if verdict in GONE and run.visibly_gone:
        return "diverged"
    return "converged" if run.exact else "unfinished"
