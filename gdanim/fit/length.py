"""How many steps it takes to show what the runs do."""

from collections.abc import Sequence

import numpy as np

from gdanim.fit.descent import Descent
from gdanim.fit.verdict import NEARBY, Outcome, arrived, judge, remaining, staying_from

ROUND_STEPS = (
    10,
    15,
    *(m * 10**e for e in range(3) for m in (20, 30, 40, 50, 60, 80, 100, 150) if m * 10**e <= 10_000),
)
LOOKS = (100, 200, 500, 1000, 2000, 5000, 10_000)


def enough_steps(descents: Sequence[Descent]) -> int:
    """Until the runs that get somewhere have, but not for one that is many times slower than the first."""
    race = len({descent.setup.optimizer for descent in descents}) > 1
    # On a quadratic, where steps cost next to nothing, a race waits for its stragglers.
    patience = 3 if descents[0].setup.problem.root is None else 30 if race else 5
    arrivals: list[int] = []
    others: list[int] = []
    going = list(descents)
    for look in LOOKS:
        horizon = min([look, *(patience * step for step in arrivals)])
        for descent in list(going):
            if end := _end(descent, horizon):
                step, arrives = end
                (arrivals if arrives else others).append(step)
                going.remove(descent)
        if not going or (arrivals and horizon >= patience * min(arrivals)):
            break
    if arrivals:
        needed = max(step for step in arrivals if step <= patience * min(arrivals))
    else:
        needed = horizon if going else max(others)
    return next((steps for steps in ROUND_STEPS if steps >= needed), ROUND_STEPS[-1])


def _end(descent: Descent, horizon: int) -> tuple[int, bool] | None:
    """The step by which a run has shown its outcome, and whether it got to a minimum. None if it has not yet."""
    problem, trajectory = descent.setup.problem, descent.until(horizon)
    path, verdict = trajectory.path, judge(descent.setup, trajectory)
    if verdict.outcome.status == "diverged":
        gone = np.abs((path - path[0]) / problem.scale(path[0])).max(axis=1)
        limit = 2 if verdict.outcome is Outcome.ESCAPES else 30 * max(gone[1:2].max(initial=0), 1)
        return (int(np.argmax(gone > limit)) or len(path)), False
    if verdict.minimum is not None:
        if (step := int(staying_from(arrived(problem, path, verdict.minimum)))) < len(path):
            return max(step, 1), True
        if verdict.outcome is Outcome.HOVERS:
            left = remaining(problem, path, verdict.minimum)
            return 2 * int(np.argmax(left <= max(NEARBY, np.median(left[len(left) // 2 :])))) + 20, True
    if verdict.outcome in (Outcome.BOUNCES, Outcome.STALLS, Outcome.NO_OPTIMUM) and horizon > LOOKS[0]:
        return (60 if verdict.outcome is Outcome.BOUNCES else horizon), False
    return (len(path), False) if len(path) <= horizon else None
