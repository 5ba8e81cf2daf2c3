"""Steps that were taken elsewhere, as runs beside gdanim's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from gdanim.data import Iterates
from gdanim.errors import SceneError
from gdanim.fit.request import REPLAY, Problems, Request, has_intercept


@dataclass(frozen=True, eq=False)
class Replay:
    name: str
    reader: Callable[[Sequence[str], bool], Iterates]  # given the parameters, and whether the first is an intercept
    _read: dict[tuple[str, ...], Iterates] = field(default_factory=dict, init=False)

    def iterates(self, parameters: Sequence[str], intercept: bool = False) -> Iterates:
        if (key := tuple(parameters)) not in self._read:
            self._read[key] = self.reader(parameters, intercept)
        if len(self._read[key].steps) < 2:
            raise SceneError("replay: needs at least two rows, the start and one step.")
        return self._read[key]


def assign(requests: Sequence[Request], replays: Sequence[Replay]) -> list[Replay | None]:
    """The replay of each run: in their order, wherever the optimizer is `replay`."""
    places = sum(request.optimizer == REPLAY for request in requests)
    if places != len(replays):
        raise SceneError(
            f"replay: the optimizer is {REPLAY} in {places} of {len(requests)} runs, and {len(replays)} replays are "
            "given. Give one --replay for each, and one value of each other option for all runs or for each."
        )
    waiting = iter(replays)
    return [next(waiting) if request.optimizer == REPLAY else None for request in requests]


def read(request: Request, replay: Replay | None, problems: Problems) -> Iterates | None:
    if replay is None:
        return None
    problem = problems.problem(replace(request, scale="off"))
    return replay.iterates(problem.parameters, has_intercept(problem.task))


def with_starts(requests: Sequence[Request], logs: Sequence[Iterates | None]) -> list[Request]:
    """A replay starts at its first row. The runs beside it start there too, unless they were given a start."""
    firsts = [None if log is None else tuple(log.values[0].tolist()) for log in logs]
    shared = next(filter(None, firsts), None)
    return [
        replace(request, start=first, scale="off") if first else replace(request, start=request.start or shared)
        for request, first in zip(requests, firsts, strict=True)
    ]
