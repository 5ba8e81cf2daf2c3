"""From options to a recording: settle what was left open, take the steps, and judge the runs."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError
from gdanim.fit import pacing, rates
from gdanim.fit.descent import Descent, Setup
from gdanim.fit.functions import function_problem
from gdanim.fit.length import enough_steps
from gdanim.fit.models import model_problem
from gdanim.fit.objectives import Array
from gdanim.fit.optimizers import OPTIMIZERS, Optimizer, name_of
from gdanim.fit.problem import SAMPLE_ROWS, Problem
from gdanim.fit.recording import Recording, Run
from gdanim.fit.verdict import Outcome, judge
from gdanim.options.runs import RunOptions

CRAWL = 5000  # steps


@np.errstate(all="ignore")  # overflow is a result here
def record(
    options: RunOptions, data: Dataset | None, replay: Callable[[Sequence[str]], Array] | None = None
) -> Recording:
    """`replay` gives someone else's iterates, given the names of the parameters."""
    if data is None:
        problem = function_problem(options.function or "", options.start)
    else:
        problem = model_problem(options.model, data, options.cost)
    if replay is None:
        descents = [Descent(setup) for setup in _setups(options, problem)]
        steps = options.steps or enough_steps(descents)
    else:
        iterates = replay(problem.parameters)
        start = _checked(problem, iterates[0], "replay")
        problem = problem if data else function_problem(options.function or "", [start.tolist()])
        descents, steps = [Descent(Setup(problem, start), iter(iterates[1:]))], _replay_steps(options, iterates)
    snapshots = pacing.every_nth(steps, options.every) if options.every else pacing.paced(steps, options.max_frames)
    runs = [_run(descent, steps, options.of_run("label", index)) for index, descent in enumerate(descents)]
    return Recording(problem, tuple(_in_company(run, runs) for run in runs), snapshots)


def crawls(problem: Problem) -> bool:
    """Raw descent needs thousands of steps, and scaling would spare most of them."""
    if problem.standardised is None:
        return False
    # Where each step visits a large table, far fewer are worth waiting for.
    patience = CRAWL if problem.rows_per_cost <= SAMPLE_ROWS else CRAWL / 25
    return rates.plain_steps(problem) > max(patience, 3 * rates.plain_steps(problem.standardised))


def _replay_steps(options: RunOptions, replay: Array) -> int:
    if len(replay) < 2:
        raise SceneError("replay: needs at least two rows, the start and one step.")
    if options.steps and options.steps >= len(replay):
        raise SceneError(f"steps: the replay has only {len(replay) - 1:,} steps, not {options.steps:,}.")
    return options.steps or len(replay) - 1


def _checked(problem: Problem, start: Array, option: str) -> Array:
    names = problem.parameters
    if len(start) != len(names):
        raise SceneError(f"{option}: this problem has the parameters {', '.join(names)}, and got {len(start)} values.")
    if not (np.isfinite(problem.objective.cost(start)) and np.isfinite(problem.objective.gradient(start)).all()):
        at_every_x = " and check that the formula is defined at every x" * bool(problem.model and problem.formula)
        way_out = f"Give a start inside its domain{at_every_x}."
        raise SceneError(
            f"{option}: at ({', '.join(f'{value:g}' for value in start)}) the cost or its gradient is undefined "
            f"or too large to compute. {way_out}"
        )
    return start


def _setups(options: RunOptions, problem: Problem) -> list[Setup]:
    if "on" in options.scale and problem.standardised is None:
        raise SceneError("scale: only line, poly and logistic models have features to standardise.")
    auto = "on" if all(isinstance(lr, str) for lr in options.lr) and crawls(problem) else "off"
    rows = problem.model.data.rows if problem.model else 0
    setups = []
    words: dict[object, rates.Rates] = {}  # shared by the runs that differ only in their rate
    for run in range(options.runs):
        lr, start, method, batch, scale = (
            options.of_run(name, run) for name in ("lr", "start", "optimizer", "batch", "scale")
        )
        if batch != "all" and batch > rows:
            raise SceneError(f"batch: {batch:,} is more than the {rows:,} rows. Use 'all' for every row.")
        scaled = (auto if scale == "auto" else scale) == "on"
        setup = Setup(
            problem=problem.standardised if scaled and problem.standardised else problem,
            start=_checked(problem, problem.start if start is None else np.array(start), "start"),
            optimizer=Optimizer(method, name_of(method)) if callable(method) else OPTIMIZERS[method],
            momentum=options.of_run("momentum", run),
            batch=None if batch in ("all", rows) else batch,
            seed=options.seed,
        )
        settings = (start, id(method) if callable(method) else method, setup.momentum, setup.batch, scaled)
        meaning = words.setdefault(settings, rates.Rates(setup))
        setups.append(replace(setup, lr=meaning.named(lr) if isinstance(lr, str) else lr))
    if options.momentum and not any(setup.optimizer and setup.optimizer.takes_momentum for setup in setups):
        raise SceneError("momentum: no optimizer here has any. Add --optimizer momentum, nesterov or adam.")
    return setups


def _run(descent: Descent, steps: int, label: str | None) -> Run:
    trajectory = descent.until(steps)
    verdict = judge(descent.setup, trajectory)
    return Run(descent.setup, trajectory, verdict.outcome, verdict.minimum, label)


def _in_company(run: Run, runs: list[Run]) -> Run:
    """Say why a run is slow, where its problem or a faster rate beside it shows that."""
    if run.outcome is Outcome.TOO_SMALL and len(runs) > 1 and len({other.setup.lr for other in runs}) == 1:
        return replace(run, outcome=Outcome.ON_ITS_WAY)  # beside another batch size, it would seem to be about that
    if run.outcome is not Outcome.ON_ITS_WAY:
        return run
    for other in runs:
        alike = other.settings | {"lr": None} == run.settings | {"lr": None}
        faster, ahead = (other.setup.lr or 0) / (run.setup.lr or 1), other.costs[-1] < run.costs[-1]
        if alike and ahead and faster > (1 if other.outcome.status == "converged" else 9):
            return replace(run, outcome=Outcome.TOO_SMALL)
    rescued = any(other.problem.scaled and other.outcome.status == "converged" for other in runs)
    if run.setup.plain and run.problem.standardised and (rescued or crawls(run.problem)):
        return replace(run, outcome=Outcome.CRAWLS)
    return run
