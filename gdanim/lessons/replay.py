"""Steps that were taken elsewhere, as runs beside gdanim's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from gdanim.data.log import Iterates
from gdanim.errors import SceneError
from gdanim.fit.descent.optimizers import REPLAY
from gdanim.fit.descent.setup import Log
from gdanim.lessons.problems import Problems
from gdanim.options.settings import Request
from gdanim.options.source import Source


@dataclass(frozen=True, eq=False)
class Replay:
    """It can be read only once the problem says what its columns stand for."""

    name: str
    reader: Callable[[Sequence[str], bool], Iterates]  # given the parameters, and whether the first is an intercept
    _logs: dict[tuple[str, ...], Log] = field(default_factory=dict, init=False)

    def read(self, parameters: Sequence[str], intercept: bool = False) -> Log:
        if (key := tuple(parameters)) not in self._logs:
            iterates = self.reader(parameters, intercept)
            if len(iterates.steps) < 2:
                raise SceneError("replay: needs at least two rows, the start and one step.")
            self._logs[key] = Log(self.name, iterates.steps, iterates.values, iterates.note)
        return self._logs[key]


def replays_of(source: Source) -> list[Replay]:
    return [
        Replay(each.stem if isinstance(each, Path) else f"replay {index + 1}", partial(source.iterates, index))
        for index, each in enumerate(source.replays)
    ]


def with_logs(requests: Sequence[Request], replays: Sequence[Replay], problems: Problems) -> list[Request]:
    """The replays go, in order, to the runs whose optimizer is `replay`. Other runs start where the first does."""
    places = [index for index, request in enumerate(requests) if request["optimizer"] == REPLAY]
    if len(places) != len(replays):
        raise SceneError(
            f"replay: the optimizer is {REPLAY} in {len(places)} of {len(requests)} runs, and {len(replays)} replays "
            "are given. Give one --replay for each, and one value of each other option for all runs or for each."
        )
    logged = {index: _logged(requests[index], replay, problems) for index, replay in zip(places, replays, strict=True)}
    if len(logged) == len(requests):  # then `scale` can only be meant for them: it gives the map of a scaled run
        logged |= {
            at: logged[at] | {"scale": each["scale"]} for at, each in enumerate(requests) if each["scale"] != "auto"
        }
    shared = next((request["start"] for request in logged.values()), None)
    return [logged.get(index) or each | {"start": each["start"] or shared} for index, each in enumerate(requests)]


def _logged(request: Request, replay: Replay, problems: Problems) -> Request:
    unscaled = request | {"scale": "off"}
    log = replay.read(problems.problem(unscaled).parameters, problems.has_intercept(unscaled))
    return unscaled | {"replay": log, "start": tuple(log.path[0].tolist())}
