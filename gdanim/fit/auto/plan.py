"""Fill in what the requests leave open: the optimizer, the scaling, the start and the rate."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from gdanim.fit.arrays import Array
from gdanim.fit.auto.picker import Picker
from gdanim.fit.auto.scaling import Choice, choose
from gdanim.fit.models import Linear, Network
from gdanim.fit.problem import Problem
from gdanim.fit.request import REPLAY, Problems, Request
from gdanim.fit.scaling import SCALINGS
from gdanim.fit.setup import Setup
from gdanim.fit.task import Task

SHARE_A_RATE = ("batch", "schedule", "noise")  # so that a comparison of these is not one of rates


class Planner:
    def __init__(self, problems: Problems, open_optimizer: bool) -> None:
        self.problems, self.picker, self._open_optimizer = problems, Picker(), open_optimizer

    def settle(self, requests: Sequence[Request], sharing: Sequence[str] = SHARE_A_RATE) -> list[Request]:
        """Runs that differ only in the `sharing` options get one rate. A numeric rate leaves nothing else to pick."""
        if all(isinstance(request.lr, str) for request in requests):
            requests = self._with_scalings([self._with_optimizer(request) for request in requests])
        requests = [replace(each, scale="off") if each.scale == "auto" else each for each in requests]
        rates = [self._rate(request) for request in requests]
        groups = [replace(request, label=None, **dict.fromkeys(sharing)) for request in requests]  # type: ignore[arg-type]

        def shared_rate(group: Request) -> float:
            """The one that keeps its meaning for every run of the group."""
            own = [rate for rate, other in zip(rates, groups, strict=True) if rate and other == group]
            return max(own) if group.lr == "large" else min(own)

        return [
            replace(request, lr=shared_rate(group)) if rate else request
            for request, rate, group in zip(requests, rates, groups, strict=True)
        ]

    def _rate(self, request: Request) -> float | None:
        setup = self.problems.setup(request)
        if setup.optimizer is None or not setup.optimizer.takes_rate:
            return None
        return self.picker.rate(request.lr, setup) if isinstance(request.lr, str) else request.lr

    def _with_optimizer(self, request: Request) -> Request:
        """Plain descent needs many thousands of steps to bend a network."""
        task = self.problems.task(request)
        is_network = task is not None and isinstance(task.model, Network)
        return replace(request, optimizer="adam") if is_network and self._open_optimizer else request

    def _with_scalings(self, requests: Sequence[Request]) -> list[Request]:
        tasks = [None if request.optimizer == REPLAY else self.problems.task(request) for request in requests]
        choices: dict[tuple[Task, str], Choice] = {}
        for request, task in zip(requests, tasks, strict=True):
            if task and (task, request.scale) not in choices:
                setup_for = partial(self._trial, request)
                choices[task, request.scale] = choose(
                    task, request.scale, request.start is None, setup_for, self.picker
                )
        # Runs that are compared descend alike where they can: under one scaling, and from one start.
        linear = [
            each[0] for (task, asked), each in choices.items() if asked == "auto" and isinstance(task.model, Linear)
        ]
        strongest = max(linear, key=SCALINGS.index, default="off")
        starts = {task.model.name: start for (task, _), (_, start) in choices.items() if start is not None}

        def scaled(request: Request, task: Task) -> Request:
            scaling = choices[task, request.scale][0]
            if request.scale == "auto" and isinstance(task.model, Linear) and not task.penalty.l1:
                scaling = strongest
            start = starts.get(task.model.name)
            return replace(request, scale=scaling, start=request.start if start is None else tuple(start.tolist()))

        return [scaled(request, task) if task else request for request, task in zip(requests, tasks, strict=True)]

    def _trial(self, request: Request, problem: Problem, start: Array | None) -> Setup:
        picked = request.start if start is None else tuple(start.tolist())
        return self.problems.unchecked_setup(replace(request, scale=problem.scaling, start=picked))


def picks(asked: Sequence[Request], settled: Sequence[Request], setups: Sequence[Setup]) -> dict[str, Any]:
    """What was left open, as options that repeat the runs."""
    descents = [(old, new) for old, new, setup in zip(asked, settled, setups, strict=True) if setup.optimizer]
    has_rows, by_words = setups[0].problem.task is not None, all(isinstance(each.lr, str) for each in asked)
    picked: dict[str, Any] = {}
    if any(old.start is None and (new.start or not has_rows) for old, new in descents):
        picked["start"] = _one_or_each([tuple(setup.start.tolist()) for setup in setups])
    if has_rows and by_words and any(old.scale == "auto" for old, _ in descents):
        picked["scale"] = _one_or_each([each.scale for each in settled], [new.scale for _, new in descents])
    if any(old.optimizer != new.optimizer for old, new in descents):
        picked["optimizer"] = _one_or_each([each.optimizer for each in settled])
    if any(old.lr != new.lr for old, new in descents):
        picked["lr"] = _one_or_each([each.lr for each in settled], [setup.lr for setup in setups if setup.lr])
    return picked


def _one_or_each(values: list[Any], in_use: list[Any] | None = None) -> list[Any]:
    """A run that has no rate or scaling of its own does not keep the others from sharing one value."""
    in_use = values if in_use is None else in_use
    return in_use[:1] if len(set(in_use)) == 1 else values
